//! Text tagged by meaning. Each front end decides how a tag looks, as the terminal does with colours.

use std::ops::{Add, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Plain,
    /// A title, or the name that a line describes.
    Heading,
    /// A label, a comment or a note beside the result.
    Note,
    Keyword,
    Move,
    Place,
    Function,
    Literal,
    Fault,
}

/// A line of text, as a sequence of tagged segments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markup {
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub tag: Tag,
    pub text: String,
}

impl Tag {
    /// `text` with this tag.
    pub fn on(self, text: impl Into<String>) -> Markup {
        Markup { segments: vec![Segment { tag: self, text: text.into() }] }
    }
}

impl Markup {
    /// The text without its tags.
    pub fn text(&self) -> String {
        self.segments.iter().map(|segment| &*segment.text).collect()
    }

    /// The bytes of each segment that is not plain, if the text is at the offset `start`.
    pub fn ranges(&self, mut start: usize) -> impl Iterator<Item = (Range<usize>, Tag)> {
        let ranges = self.segments.iter().map(move |Segment { tag, text }| {
            start += text.len();
            (start - text.len()..start, *tag)
        });
        ranges.filter(|(_, tag)| *tag != Tag::Plain)
    }
}

impl From<String> for Markup {
    fn from(text: String) -> Self {
        Tag::Plain.on(text)
    }
}

impl From<&str> for Markup {
    fn from(text: &str) -> Self {
        Tag::Plain.on(text)
    }
}

impl<T: Into<Self>> Add<T> for Markup {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.segments.extend(more.into().segments);
        self
    }
}
