//! Offsets in UTF-16 code units, which is how browsers and most editors count a text.

/// Converts between the byte offsets of one text and its UTF-16 offsets.
pub struct Utf16Offsets {
    /// Both offsets of the start of the text, and of the end of each character outside ASCII.
    marks: Vec<Mark>,
}

#[derive(Clone, Copy)]
struct Mark {
    bytes: usize,
    units: usize,
}

impl Utf16Offsets {
    pub fn of(text: &str) -> Self {
        let mut marks = vec![Mark { bytes: 0, units: 0 }];
        for (start, c) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
            let last = marks[marks.len() - 1];
            let units = last.units + (start - last.bytes) + c.len_utf16();
            marks.push(Mark { bytes: start + c.len_utf8(), units });
        }
        Self { marks }
    }

    pub fn units(&self, bytes: usize) -> usize {
        let mark = self.marks[self.marks.partition_point(|mark| mark.bytes <= bytes) - 1];
        mark.units + (bytes - mark.bytes)
    }

    /// The offset in `text`, which is the text that these offsets are of. It is always a character's boundary.
    pub fn bytes(&self, units: usize, text: &str) -> usize {
        let mark = self.marks[self.marks.partition_point(|mark| mark.units <= units) - 1];
        text.floor_char_boundary(mark.bytes.saturating_add(units - mark.units))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_agree_with_encoding_the_text() {
        let text = "R’ é😀😀 U\n′x";
        let offsets = Utf16Offsets::of(text);
        for bytes in (0..=text.len()).filter(|&bytes| text.is_char_boundary(bytes)) {
            let units = text[..bytes].encode_utf16().count();
            assert_eq!((offsets.units(bytes), offsets.bytes(units, text)), (units, bytes));
        }
        assert_eq!(offsets.bytes(999, text), text.len());
    }
}
