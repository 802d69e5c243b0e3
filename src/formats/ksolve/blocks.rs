//! The lines and blocks that ksolve's and twsearch's puzzle files and scramble files are made of.

use std::iter::Peekable;

use crate::base::wording::quoted;
use crate::base::{At, Budget, Result, Span, bail, error};
use crate::formats::import::{check_twist, entry, find_set, wrong_length};
use crate::puzzle::{Set, Slot};
use crate::syntax::characters::{is_line_end, is_space};

/// The words of a line, of which there is at least one.
pub type Line = Vec<Span>;

pub fn whole(words: &[Span]) -> Span {
    words[0].through(&words[words.len() - 1])
}

pub struct Reader<'a> {
    lines: Peekable<std::vec::IntoIter<Line>>,
    pub budget: &'a Budget,
}

/// What a block says of one set.
pub struct Rows {
    pub set: usize,
    pub pieces: Line,
    /// Empty when the row is left out.
    pub twists: Vec<Span>,
}

fn is_numeric(word: &Span) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || "?-+.".contains(c);
    word.text().chars().all(is_numeric)
}

impl<'a> Reader<'a> {
    pub fn new(source: &Span, budget: &'a Budget) -> Result<Self> {
        let mut lines = Vec::new();
        for line in source.words(is_line_end) {
            budget.allocate::<Span>(line.text().len() / 2)?;
            let words = line.words(|c| is_space(c) || c == ',' || c == ';');
            let words = Vec::from_iter(words.take_while(|word| !word.text().starts_with('#')));
            lines.extend(Some(words).filter(|words| !words.is_empty()));
        }
        Ok(Self { lines: lines.into_iter().peekable(), budget })
    }

    pub fn next(&mut self) -> Option<Line> {
        self.lines.next()
    }

    /// The lines between the `header` of a block and its `End`.
    pub fn body(&mut self, header: &[Span]) -> Result<Vec<Line>> {
        let starts_block = |line: &Line| {
            line.len() == 2 && ["Move", "MoveTransformation", "Scramble"].contains(&line[0].text())
        };
        let mut body = Vec::new();
        let title = quoted(whole(header).text());
        loop {
            match self.lines.next() {
                Some(line) if line[0].text() == "End" && line.len() == 1 => return Ok(body),
                Some(line) if starts_block(&line) => {
                    bail!(&whole(&line) => "{title} has no `End` before this line")
                }
                Some(line) => body.push(line),
                None => {
                    let last = whole(body.last().map_or(header, Vec::as_slice));
                    return Err(error!("the file ends inside {title}, which has no `End`")
                        .at(&last)
                        .note(format!("that block starts on line {}", header[0].line()))
                        .hint("the file may have been cut off"));
                }
            }
        }
    }

    /// A block of rows. In ksolve's files a row may run over several lines.
    pub fn rows(&mut self, header: &[Span], sets: &[Set]) -> Result<Vec<Rows>> {
        let mut parts: Vec<(usize, Span, Vec<Line>)> = Vec::new();
        for mut line in self.body(header)? {
            let is_name = sets.iter().any(|set| set.name == line[0].text());
            self.budget.spend(10 * sets.len())?;
            if parts.is_empty() || !is_numeric(&line[0]) && (is_name || line.len() == 1) {
                let name = line.remove(0);
                let set = find_set(sets, name.text(), &name)?;
                if parts.iter().any(|(earlier, ..)| *earlier == set) {
                    bail!(&name => "the set {} comes twice in this block", quoted(name.text()));
                }
                parts.push((set, name, Vec::new()));
            }
            if let Some((.., lines)) = parts.last_mut().filter(|_| !line.is_empty()) {
                lines.push(line);
            }
        }
        let split = |(set, name, lines): (usize, Span, Vec<Line>)| {
            let count = sets[set].stickers.len();
            let mut ends = Vec::new();
            lines.iter().for_each(|line| ends.push(ends.last().unwrap_or(&0) + line.len()));
            let is_whole = match ends[..] {
                [.., total] if total == count => true,
                [.., total] => total == 2 * count && (ends.len() == 1 || ends.contains(&count)),
                [] => bail!(&name => "the row of {} is missing", quoted(name.text())),
            };
            if !is_whole {
                return Err(match lines.iter().take(2).find(|line| line.len() != count) {
                    Some(odd) => wrong_length(&sets[set], odd.len(), &whole(odd)),
                    None => {
                        error!("a set has a row of pieces and a row of orientations, and no more")
                            .at(&whole(&lines[2]))
                    }
                });
            }
            let mut pieces = lines.concat();
            Ok(Rows { set, twists: pieces.split_off(count), pieces })
        };
        parts.into_iter().map(split).collect()
    }
}

impl Rows {
    /// The rows as a state, whose labels count from `first`. A `?` hides a twist.
    pub fn slots(&self, set: &Set, first: usize) -> Result<Vec<Slot>> {
        let slot = |(index, word): (usize, &Span)| {
            if word.text().starts_with('?') {
                bail!(word => "a `?` leaves this piece open, so this is not one position");
            }
            let Some(label) = entry(word.clone())?.0.checked_sub(first) else {
                bail!(word => "this block numbers its pieces from {first}");
            };
            let (twist, seen) = match self.twists.get(index) {
                None => (0, set.twists()),
                Some(word) if word.text().starts_with('?') => (0, 1),
                Some(word) => (check_twist(set, &entry(word.clone())?)?, set.twists()),
            };
            Ok(Slot { label: label as u32, twist, seen })
        };
        self.pieces.iter().enumerate().map(slot).collect()
    }
}
