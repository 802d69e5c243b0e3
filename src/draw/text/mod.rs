//! A position drawn with characters. Labels tell all that the colours do.

mod canvas;
mod face;
mod net;

use unicode_width::UnicodeWidthStr;

use super::area::Area;
use super::palette::Palette;
use super::plan::{Plan, Shelf};
use crate::base::wording::with_commas;
use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point};
use crate::puzzle::geometry::Vector;
use crate::puzzle::{Colour, Puzzle};
use canvas::Canvas;

/// Shelves are cut after this many lines.
const MOST_LINES: usize = 400;

/// A position, ready to be drawn with characters.
pub struct Picture<'a> {
    palette: Palette<'a>,
    plan: Plan,
    /// From each place to the sticker that sits there.
    sitting: Permutation,
    budget: &'a Budget,
}

pub fn width(text: &str) -> usize {
    text.width()
}

impl<'a> Picture<'a> {
    pub(crate) fn of(
        puzzle: &'a Puzzle,
        position: &Permutation,
        budget: &'a Budget,
    ) -> Result<Self> {
        let plan = Plan::of(puzzle, budget)?;
        Ok(Self { palette: Palette::of(puzzle), plan, sitting: position.inverse(), budget })
    }

    /// Its lines, for a terminal with this many `columns`. With `colour` they hold ANSI codes.
    pub fn lines(&self, columns: usize, colour: bool) -> Result<Vec<String>> {
        let columns = columns.clamp(20, 1_000);
        let canvas = match &self.plan {
            Plan::Net(tiles) => self.net(tiles, columns, colour)?,
            Plan::Rings(tokens) => self.rings(tokens, columns),
            Plan::Shelves(_) => None,
        };
        let canvas = match (canvas, &self.plan) {
            (Some(canvas), _) => canvas,
            (None, Plan::Shelves(shelves)) => self.shelves(shelves, columns)?,
            (None, _) => {
                self.shelves(&Plan::shelves(self.palette.puzzle, self.budget)?, columns)?
            }
        };
        Ok(canvas.lines(colour))
    }

    fn look_at(&self, place: Point) -> (String, Colour) {
        let sticker = self.sitting.image(place);
        (self.palette.label(sticker), self.palette.colour(sticker))
    }

    /// The widest label that any of `places` can show, if they are all the places of an orbit.
    fn label_width(&self, places: impl IntoIterator<Item = Point>) -> usize {
        places.into_iter().map(|place| self.palette.widest_label(place)).max().unwrap_or(1)
    }

    /// The smallest drawing in which no tokens touch, if it fits.
    fn rings(&self, tokens: &[(Point, Vector)], columns: usize) -> Option<Canvas> {
        let size = self.label_width(tokens.iter().map(|&(place, _)| place)) + 2;
        let area = Area::around(tokens.iter().map(|&(_, centre)| centre));
        let spots = |scale: f64| {
            let spot = |&(_, centre): &(Point, Vector)| {
                let Vector([x, y, _]) = (centre - area.centre()) * scale;
                let from_middle = |along: f64, span: f64| {
                    // Rounding away from the middle keeps the ring symmetric.
                    (along.round() + (span * scale / 2.0).round()) as usize
                };
                [from_middle(x, area.width()), from_middle(y / 2.0, area.height() / 2.0)]
            };
            Vec::from_iter(tokens.iter().map(spot))
        };
        let are_apart = |spots: &Vec<[usize; 2]>| {
            let touch =
                |a: &[usize; 2], b: &[usize; 2]| a[1] == b[1] && a[0].abs_diff(b[0]) <= size;
            (1..spots.len()).all(|one| !spots[..one].iter().any(|other| touch(&spots[one], other)))
        };
        let scales = (0..40).map(|step| size as f64 + 0.25 * f64::from(step));
        let mut canvas = Canvas::default();
        for (&(place, _), [column, row]) in tokens.iter().zip(scales.map(spots).find(are_apart)?) {
            let (label, colour) = self.look_at(place);
            canvas.token(column, row, size, &label, colour);
        }
        (canvas.width() <= columns).then_some(canvas)
    }

    /// Each piece stands above the name of its place.
    fn shelves(&self, shelves: &[Shelf], columns: usize) -> Result<Canvas> {
        let (mut canvas, mut row) = (Canvas::default(), 0);
        let mut left = shelves.iter().map(|shelf| shelf.pieces.len()).sum::<usize>();
        for Shelf { title, pieces } in shelves {
            self.budget.spend(200 * pieces.len())?;
            if !title.is_empty() && row < MOST_LINES {
                canvas.caption(0, row, title);
                row += 1;
            }
            let size = self.label_width(pieces.iter().flatten().copied()) + 2;
            let is_named = self.palette.puzzle.layout.is_named();
            let mut column = 0;
            for places in pieces {
                let name = is_named.then(|| self.palette.short_name(places[0]));
                let room = (size * places.len()).max(name.as_deref().map_or(0, width));
                if column > 0 && column + room > columns {
                    (column, row) = (0, row + 2);
                }
                if row >= MOST_LINES {
                    canvas.caption(0, row, &format!("… and {} more", with_commas(left)));
                    return Ok(canvas);
                }
                let start = column + (room - size * places.len()) / 2;
                for (&place, column) in places.iter().zip((start..).step_by(size)) {
                    let (label, colour) = self.look_at(place);
                    canvas.token(column, row, size, &label, colour);
                    if !is_named {
                        canvas.caption(column, row + 1, &centred(&place.to_string(), size));
                    }
                }
                canvas.outline(start, row, '[');
                canvas.outline(start + size * places.len() - 1, row, ']');
                name.iter().for_each(|name| canvas.caption(column, row + 1, &centred(name, room)));
                (column, left) = (column + room + 1, left - 1);
            }
            row += 2;
        }
        Ok(canvas)
    }
}

/// Behind as many spaces as put it in the middle of `room`.
fn centred(text: &str, room: usize) -> String {
    " ".repeat(room.saturating_sub(width(text)).div_ceil(2)) + text
}
