//! Positions as people list them: what sits in each place, and facelet strings.

use super::layout::Piece;
use super::{Layout, Puzzle};
use crate::base::wording::{counted, one_of, quoted};
use crate::base::{Result, bail, error};
use crate::perm::{Permutation, Point};

impl Layout {
    /// The places of a board: every numbered point, or each named piece as it was declared.
    fn board_places(&self) -> Vec<Point> {
        if !self.is_named() {
            return self.stickers().to_vec();
        }
        self.pieces().iter().map(|piece| piece.stickers[0]).collect()
    }

    /// What sits in each place after `permutation`.
    pub fn board(&self, permutation: &Permutation) -> Result<Vec<Point>> {
        if self.is_named() && self.reflected_piece(permutation).is_some() {
            return Err(error!("a board cannot show reflected pieces").hint("`facelets` can"));
        }
        let home = permutation.inverse();
        Ok(self.board_places().into_iter().map(|place| home.image(place)).collect())
    }

    /// The permutation after which the places hold `board`.
    pub fn board_position(&self, board: &[Point]) -> Result<Permutation> {
        let places = self.board_places();
        if board.len() != places.len() {
            let (given, wanted) = (counted(board.len(), "item"), counted(places.len(), "place"));
            bail!("this board has {given}, but the puzzle has {wanted}");
        }
        let family = |sticker| self.slot(sticker).filter(|_| self.is_named()).map(|s| s.0.family);
        let mut landings = Vec::new();
        for (&sitting, &place) in board.iter().zip(&places) {
            if family(sitting) != family(place) {
                let [sitting, place] = [sitting, place].map(|s| quoted(&self.sticker_name(s)));
                bail!("{sitting} does not fit in the place {place}");
            }
            landings.extend(self.whole_place(sitting).zip(self.whole_place(place)));
        }
        self.arrangement(landings)
    }

    /// The permutation that takes each sticker to its landing place. Every place is given once.
    fn arrangement(&self, landings: Vec<(Point, Point)>) -> Result<Permutation> {
        let mut images = Vec::from_iter(0..self.degree() as Point);
        let mut placed = vec![false; images.len()];
        for (sticker, place) in landings {
            if std::mem::replace(&mut placed[sticker as usize], true) {
                bail!("{} comes twice in this position", quoted(&self.sticker_name(sticker)));
            }
            images[sticker as usize] = place;
        }
        Ok(Permutation::from_valid_images(images))
    }
}

impl Puzzle {
    /// Adds `stickers` to the order that facelet strings follow.
    pub fn add_facelets(&self, stickers: &[Point]) -> Result<()> {
        if !self.layout.is_named() {
            bail!("only a puzzle with faces has facelets");
        }
        self.declared.borrow_mut().facelets.extend(stickers);
        Ok(())
    }

    /// Refuses a declared facelet order that does not list each sticker once.
    pub fn check_facelets(&self) -> Result<()> {
        let listed = &self.declared().facelets;
        let mut times = vec![0; self.layout.stickers().len()];
        listed.iter().for_each(|&sticker| times[sticker as usize] += 1);
        match times.iter().position(|&times| times != 1).filter(|_| !listed.is_empty()) {
            None => Ok(()),
            Some(sticker) => {
                let name = quoted(&self.layout.sticker_name(sticker as Point));
                bail!(
                    "`facelets` must list each sticker once, but has {name} {}",
                    counted(times[sticker], "time")
                )
            }
        }
    }

    /// The declared order, or else face by face.
    fn facelet_order(&self) -> Result<Vec<Point>> {
        let layout = &self.layout;
        if !layout.is_named() || layout.pieces().iter().any(|piece| piece.faces.is_empty()) {
            return Err(error!(
                "{} has stickers without faces, so it has no facelet string",
                self.name
            )
            .hint("`board` lists what sits in each place, and `position` takes such a list"));
        }
        self.check_facelets()?;
        let mut order = self.declared().facelets.clone();
        if order.is_empty() {
            order = layout.stickers().to_vec();
            order.sort_by_key(|&sticker| layout.face_of(sticker));
        }
        Ok(order)
    }

    /// What stands for each face in a facelet string, and whether those need spaces between them.
    fn facelet_letters(&self) -> (Vec<String>, bool) {
        let faces = self.layout.faces();
        let is_lower_case = faces.iter().all(|face| *face == face.to_lowercase());
        let letter = |face: &String| if is_lower_case { face.to_uppercase() } else { face.clone() };
        let letters = Vec::from_iter(faces.iter().map(letter));
        let spaced = letters.iter().any(|letter| letter.chars().count() > 1);
        (letters, spaced)
    }

    /// For each place in facelet order, the home face of the sticker that `permutation` puts there.
    pub fn facelets(&self, permutation: &Permutation) -> Result<String> {
        let (home, (letters, spaced)) = (permutation.inverse(), self.facelet_letters());
        let order = self.facelet_order()?.into_iter();
        let faces = order.filter_map(|place| self.layout.face_of(home.image(place)));
        Ok(Vec::from_iter(faces.map(|face| letters[face].as_str())).join(if spaced {
            " "
        } else {
            ""
        }))
    }

    /// The permutation that shows the facelet string `text`.
    pub fn facelet_position(&self, text: &str) -> Result<Permutation> {
        let (layout, order, (letters, spaced)) =
            (&self.layout, self.facelet_order()?, self.facelet_letters());
        let words: Vec<&str> = match spaced {
            true => text.split_whitespace().take(2 * order.len()).collect(),
            false => text.matches(|c: char| !c.is_whitespace()).take(2 * order.len()).collect(),
        };
        if words.len() != order.len() {
            let given =
                if words.len() < 2 * order.len() { &words.len().to_string() } else { "far more" };
            bail!(
                "a facelet string of {} has {} letters, but this has {given}",
                self.name,
                order.len()
            );
        }
        let mut shown = vec![0; order.len()];
        for (index, (word, &place)) in words.iter().zip(&order).enumerate() {
            let exact = letters.iter().position(|letter| letter == word);
            let Some(face) =
                exact.or_else(|| letters.iter().position(|l| *l == word.to_uppercase()))
            else {
                return Err(error!("facelet {} is {}, which is no face", index + 1, quoted(word))
                    .hint(format!("name each sticker by its home face: {}", one_of(&letters))));
            };
            shown[place as usize] = face;
        }
        let mut landings = Vec::new();
        for piece in layout.pieces() {
            let mut faces =
                Vec::from_iter(piece.stickers.iter().map(|&place| shown[place as usize]));
            for &place in &piece.stickers {
                let Some(sticker) = layout.sticker_with_faces(piece.family, &faces) else {
                    let colours = Vec::from_iter(faces.iter().map(|&face| letters[face].as_str()));
                    let (place, colours) = (layout.piece_name(piece), colours.join(" "));
                    bail!("the place {place} shows {colours}, but no piece has those colours");
                };
                landings.push((sticker, place));
                faces.rotate_left(1);
            }
        }
        let position = layout.arrangement(landings)?;
        // A mirror reflects every corner. Anything between is a misread sticker.
        let is_reflected = |piece: &&Piece| {
            let first = piece.stickers[0];
            position.image(layout.turned(first, 1)) != layout.turned(position.image(first), 1)
        };
        let corners = layout.pieces().iter().filter(|piece| piece.stickers.len() > 2);
        if !corners.clone().all(|piece| is_reflected(&piece))
            && let Some(piece) = corners.into_iter().find(is_reflected)
        {
            bail!("the colours of the piece {} go round the wrong way", layout.piece_name(piece));
        }
        Ok(position)
    }
}
