//! How each sticker looks: its colour, and the label that stands in where there is none.

use rustc_hash::FxHashMap;

use crate::base::wording::shorten;
use crate::perm::Point;
use crate::puzzle::{Colour, Puzzle, twist_sign};

/// Stickers that look alike are painted alike, so a position looks solved just when its picture does.
pub struct Palette<'a> {
    pub puzzle: &'a Puzzle,
    /// By face.
    pub colours: Vec<Colour>,
    /// By sticker, where it lies in the rainbow if it has no face.
    hues: Vec<f64>,
}

impl<'a> Palette<'a> {
    pub fn of(puzzle: &'a Puzzle) -> Self {
        let layout = &puzzle.layout;
        let mut hues = vec![0.0; layout.degree()];
        let mut spread = |places: &[Point]| {
            let mut ranks = FxHashMap::default();
            for &place in places.iter().filter(|&&place| puzzle.look(place) == place) {
                ranks.insert(place, ranks.len());
            }
            for (place, rank) in &ranks {
                let hue = *rank as f64 / ranks.len() as f64;
                layout.whole_place(*place).for_each(|sticker| hues[sticker as usize] = hue);
            }
        };
        match layout.is_named() {
            true => layout
                .family_names()
                .flat_map(|name| layout.family(name))
                .for_each(|own| spread(&own)),
            false => spread(layout.stickers()),
        }
        Self { puzzle, colours: puzzle.painted_colours(), hues }
    }

    pub fn face(&self, sticker: Point) -> Option<usize> {
        self.puzzle.layout.face_of(self.puzzle.look(sticker))
    }

    pub fn colour(&self, sticker: Point) -> Colour {
        let of_hue = || Colour::pastel(self.hues[self.puzzle.look(sticker) as usize]);
        self.face(sticker).map_or_else(of_hue, |face| self.colours[face])
    }

    /// Its face's name, and then its `mark`.
    pub fn label(&self, sticker: Point) -> String {
        let name = |face| shorten(self.puzzle.layout.face_name(face), 5).to_uppercase();
        self.face(sticker).map(name).unwrap_or_default() + &self.mark(sticker)
    }

    /// What its colour does not tell: the twist of a centre, or the name and twist of a piece without faces.
    pub fn mark(&self, sticker: Point) -> String {
        let (layout, look) = (&self.puzzle.layout, self.puzzle.look(sticker));
        let Some((piece, position)) = layout.slot(look).filter(|_| layout.is_named()) else {
            return look.to_string();
        };
        // This sticker is shown where the first belongs, so the piece has turned back by as much.
        let size = piece.stickers.len();
        let twist = twist_sign((size - position) % size, size).trim_end().to_owned();
        match piece.faces.is_empty() {
            true => self.short_name(look) + &twist,
            false if piece.is_centre() => twist,
            false => String::new(),
        }
    }

    /// The name of a place's piece, without that of its family: `corners3` is just `3`.
    pub fn short_name(&self, place: Point) -> String {
        let layout = &self.puzzle.layout;
        let Some((piece, _)) = layout.slot(place).filter(|_| layout.is_named()) else {
            return place.to_string();
        };
        let name = layout.piece_spelling(piece);
        let rest = name.strip_prefix(layout.family_name(piece)).unwrap_or_default();
        let number = rest.trim_start_matches(|own: char| !own.is_ascii_digit());
        shorten(if number.is_empty() { &name } else { number }, 12).into_owned()
    }

    /// The most columns that a label takes in `place`, so that a picture keeps its shape.
    pub fn widest_label(&self, place: Point) -> usize {
        let layout = &self.puzzle.layout;
        layout.whole_place(place).map(|own| super::text::width(&self.label(own))).max().unwrap_or(1)
    }
}
