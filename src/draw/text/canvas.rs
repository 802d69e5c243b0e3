//! A grid of characters, each with a colour for its upper half and one for its lower.

use unicode_width::UnicodeWidthChar;

use super::centred;
use crate::puzzle::Colour;

#[derive(Clone, Default)]
pub struct Canvas {
    rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    content: Content,
    halves: [Option<Colour>; 2],
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Content {
    #[default]
    Nothing,
    Character(char),
    /// It shows a shape where there is no colour to do so.
    Outline(char),
    /// The right half of a wide character.
    Covered,
}

impl Canvas {
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    fn cell(&mut self, column: usize, row: usize) -> &mut Cell {
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), Cell::default());
        &mut cells[column]
    }

    /// Colours half a character. Two halves make a row.
    pub fn dot(&mut self, column: usize, half_row: usize, colour: Colour) {
        self.cell(column, half_row / 2).halves[half_row % 2] = Some(colour);
    }

    pub fn outline(&mut self, column: usize, row: usize, character: char) {
        self.cell(column, row).content = Content::Outline(character);
    }

    pub fn caption(&mut self, mut column: usize, row: usize, text: &str) {
        // Control characters have no width, so they cannot steer the terminal.
        for (character, width) in text.chars().filter_map(|own| Some((own, own.width()?))) {
            for offset in (0..width).filter(|_| character != ' ') {
                let content =
                    if offset == 0 { Content::Character(character) } else { Content::Covered };
                self.cell(column + offset, row).content = content;
            }
            column += width;
        }
    }

    /// A label in the middle of `size` coloured columns.
    pub fn token(&mut self, column: usize, row: usize, size: usize, label: &str, colour: Colour) {
        (column..column + size).for_each(|own| self.cell(own, row).halves = [Some(colour); 2]);
        self.caption(column, row, &centred(label, size));
    }

    /// Whether `other` would cover or touch anything, if it were pasted there.
    pub fn touches(&self, other: &Self, column: usize, row: usize) -> bool {
        let is_used = |column: usize, row: usize| {
            let cell = self.rows.get(row).and_then(|cells| cells.get(column));
            cell.is_some_and(Cell::is_used)
        };
        other.used().any(|(x, y, _)| {
            ((column + x).saturating_sub(1)..=column + x + 1).any(|own| is_used(own, row + y))
        })
    }

    pub fn paste(&mut self, other: &Self, column: usize, row: usize) {
        other.used().for_each(|(x, y, cell)| *self.cell(column + x, row + y) = cell);
    }

    fn used(&self) -> impl Iterator<Item = (usize, usize, Cell)> {
        self.rows.iter().enumerate().flat_map(|(row, cells)| {
            let used = cells.iter().enumerate().filter(|(_, cell)| cell.is_used());
            used.map(move |(column, &cell)| (column, row, cell))
        })
    }

    pub fn lines(&self, colour: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for cells in &self.rows {
            let (mut line, mut pen) = (String::new(), String::new());
            for cell in cells.iter().filter(|cell| cell.content != Content::Covered) {
                let (codes, character) = if colour { cell.coloured() } else { cell.plain() };
                if codes != pen {
                    line += &format!("\x1b[0{codes}m");
                    pen = codes;
                }
                line.push(character);
            }
            lines.push(if pen.is_empty() { line.trim_end().to_owned() } else { line + "\x1b[0m" });
        }
        let first = lines.iter().position(|line| !line.is_empty()).unwrap_or(0);
        let last = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
        lines.drain(first..last).collect()
    }
}

impl Cell {
    fn is_used(&self) -> bool {
        self.content != Content::Nothing || self.halves != [None; 2]
    }

    fn plain(&self) -> (String, char) {
        (
            String::new(),
            if let Content::Character(own) | Content::Outline(own) = self.content {
                own
            } else {
                ' '
            },
        )
    }

    /// The ANSI codes that follow a reset, and the character.
    fn coloured(&self) -> (String, char) {
        let front = |colour: Colour| format!(";38;5;{}", nearest(colour));
        let both = |ink: Colour, back: Colour| format!("{};48;5;{}", front(ink), nearest(back));
        match (self.content, self.halves) {
            (Content::Character(own), [Some(back), _]) => (both(back.ink(), back), own),
            (Content::Character(own), _) => (";2".into(), own),
            (_, [Some(upper), Some(lower)]) if upper == lower => (both(upper.ink(), upper), ' '),
            (_, [Some(upper), Some(lower)]) => (both(upper, lower), '▀'),
            (_, [Some(upper), None]) => (front(upper), '▀'),
            (_, [None, Some(lower)]) => (front(lower), '▄'),
            (_, [None, None]) => (String::new(), ' '),
        }
    }
}

/// In the cube of 216 colours, which every colour terminal has and no theme changes.
fn nearest(colour: Colour) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let level = |channel: u8| (0..6).min_by_key(|&own| LEVELS[usize::from(own)].abs_diff(channel));
    let [red, green, blue] = colour.channels().map(|channel| level(channel).unwrap_or(0u8));
    16 + 36 * red + 6 * green + blue
}
