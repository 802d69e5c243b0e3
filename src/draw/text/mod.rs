//! A position drawn with characters. The labels carry all the information, so colour is optional.

mod canvas;
mod face;
mod net;

use std::rc::Rc;

use unicode_width::UnicodeWidthStr;

use super::palette::Palette;
use super::plan::{PieceRow, Plan, Token};
use super::plane::Bounds;
use super::svg::{Renderer, View};

use crate::base::wording::with_commas;
use crate::base::{Budget, Result};
use crate::perm::{Permutation, Point};
use crate::puzzle::Puzzle;
use canvas::Canvas;
use face::Raster;

/// Rows of pieces are cut off after this many lines.
const MAX_LINES: usize = 400;

/// A position, ready to be drawn with characters.
pub struct Picture<'a> {
    puzzle: &'a Rc<Puzzle>,
    palette: Palette<'a>,
    plan: Plan,
    /// From each place to the sticker that sits there.
    sticker_at: Permutation,
    budget: &'a Budget,
}

/// The number of terminal columns that `text` takes.
pub fn width(text: &str) -> usize {
    text.width()
}

impl<'a> Picture<'a> {
    pub(crate) fn of(
        puzzle: &'a Rc<Puzzle>,
        position: &Permutation,
        budget: &'a Budget,
    ) -> Result<Self> {
        let plan = Plan::of(puzzle, budget)?;
        Ok(Self {
            puzzle,
            palette: Palette::of(puzzle),
            plan,
            sticker_at: position.inverse(),
            budget,
        })
    }

    /// Its lines, for a terminal with this many `columns`. With `colour` they hold ANSI codes.
    pub fn lines(&self, columns: usize, colour: bool) -> Result<Vec<String>> {
        let columns = columns.clamp(20, 1_000);
        let canvas = match &self.plan {
            Plan::Net(tiles) => self.net(tiles, columns, colour)?,
            Plan::Rings(tokens) => self.rings(tokens, columns),
            Plan::Rows(piece_rows) => Some(self.piece_rows(piece_rows, columns)?),
        };
        // A net or a ring that does not fit is drawn as rows of pieces.
        let as_rows = || self.piece_rows(&Plan::rows(self.puzzle, self.budget)?, columns);
        Ok(canvas.map_or_else(as_rows, Ok)?.lines(colour))
    }

    /// The same position as SVG, for a host that can show that.
    pub(crate) fn svg(&self) -> Result<String> {
        let (renderer, position) =
            (Renderer::new(self.puzzle, View::Net, self.budget)?, self.sticker_at.inverse());
        Ok(renderer.draw(&position, &position, Some(false))?.into_svg(&self.puzzle.name))
    }

    /// Draws the sticker that sits in `place`, as its label on `size` columns of its colour.
    fn draw_sticker(&self, canvas: &mut Canvas, place: Point, cell: [usize; 2], size: usize) {
        let (sticker, [column, row]) = (self.sticker_at.image(place), cell);
        canvas.token(column, row, size, &self.palette.label(sticker), self.palette.colour(sticker));
    }

    /// The widest label that any of `places` can show, if they are all the places of an orbit.
    fn label_width(&self, places: impl IntoIterator<Item = Point>) -> usize {
        places.into_iter().map(|place| self.palette.widest_label(place)).max().unwrap_or(1)
    }

    /// The smallest drawing in which no tokens touch, if it fits.
    fn rings(&self, tokens: &[Token], columns: usize) -> Option<Canvas> {
        let size = self.label_width(tokens.iter().map(|token| token.place)) + 2;
        let bounds = Bounds::around(tokens.iter().map(|token| token.centre));
        let cells = |scale: f64| {
            let raster = Raster::new(bounds, scale);
            Vec::from_iter(tokens.iter().map(|token| raster.cell(token.centre)))
        };
        let touch = |a: [usize; 2], b: [usize; 2]| a[1] == b[1] && a[0].abs_diff(b[0]) <= size;
        let are_apart = |cells: &Vec<[usize; 2]>| {
            (1..cells.len()).all(|last| !cells[..last].iter().any(|&cell| touch(cells[last], cell)))
        };
        let scales = (0..40).map(|step| size as f64 + 0.25 * f64::from(step));
        let mut canvas = Canvas::default();
        for (token, cell) in tokens.iter().zip(scales.map(cells).find(are_apart)?) {
            self.draw_sticker(&mut canvas, token.place, cell, size);
        }
        (canvas.width() <= columns).then_some(canvas)
    }

    /// Draws rows of pieces, with each piece above the name of its place.
    fn piece_rows(&self, piece_rows: &[PieceRow], columns: usize) -> Result<Canvas> {
        let (mut canvas, mut row) = (Canvas::default(), 0);
        let mut remaining = piece_rows.iter().map(|row| row.pieces.len()).sum::<usize>();
        for PieceRow { title, pieces } in piece_rows {
            self.budget.spend(200 * pieces.len())?;
            if !title.is_empty() && row < MAX_LINES {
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
                if row >= MAX_LINES {
                    canvas.caption(0, row, &format!("… and {} more", with_commas(remaining)));
                    return Ok(canvas);
                }
                let start = column + (room - size * places.len()) / 2;
                for (&place, column) in places.iter().zip((start..).step_by(size)) {
                    self.draw_sticker(&mut canvas, place, [column, row], size);
                    if !is_named {
                        canvas.caption(column, row + 1, &centred(&place.to_string(), size));
                    }
                }
                canvas.border(start, row, '[');
                canvas.border(start + size * places.len() - 1, row, ']');
                name.iter().for_each(|name| canvas.caption(column, row + 1, &centred(name, room)));
                (column, remaining) = (column + room + 1, remaining - 1);
            }
            row += 2;
        }
        Ok(canvas)
    }
}

/// `text` with enough spaces before it to centre it in `room` columns.
fn centred(text: &str, room: usize) -> String {
    " ".repeat(room.saturating_sub(width(text)).div_ceil(2)) + text
}
