//! A puzzle's stickers, how they form pieces, and what they are called.

use std::collections::BTreeSet;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::wording::{counted, quoted, with_commas};
use crate::base::{Result, bail, error, limits};
use crate::perm::{Permutation, Point};

/// Either numbered points, which are their own stickers, or named pieces, whose stickers are
/// numbered from 0 in the order declared.
#[derive(Default)]
pub struct Layout {
    /// Ascending.
    stickers: Vec<Point>,
    faces: IndexSet<String, FxBuildHasher>,
    families: IndexMap<String, Range<usize>, FxBuildHasher>,
    pieces: Vec<Piece>,
    /// By sticker, its piece and its position on that piece.
    slots: Vec<Option<(u32, u32)>>,
    /// By sticker, its printed name. Empty on a numbered puzzle.
    names: IndexSet<String, FxBuildHasher>,
    /// Pieces by their family and their set of faces.
    by_faces: FxHashMap<(usize, Vec<usize>), usize>,
}

#[derive(Hash)]
pub struct Piece {
    pub family: usize,
    /// Clockwise.
    pub stickers: Vec<Point>,
    /// The face of each sticker. Empty when the piece has no faces.
    pub faces: Vec<usize>,
}

impl Layout {
    pub fn add_points(&mut self, points: &[Point]) -> Result<()> {
        if self.is_named() || !self.faces.is_empty() {
            bail!("a puzzle has numbered points or named pieces, not both");
        }
        self.stickers.extend(points);
        self.stickers.sort_unstable();
        match self.stickers.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => bail!("the point {} is declared twice", pair[0]),
            None => Ok(()),
        }
    }

    pub fn add_face(&mut self, name: &str) -> Result<()> {
        if !self.stickers.is_empty() {
            bail!("`faces` comes before `pieces`, and a puzzle with `points` has none");
        }
        if name.contains('.') {
            bail!("a face's name cannot hold a dot, since dots join the faces of a piece");
        }
        if !self.faces.insert(name.to_owned()) {
            bail!("the face {} is declared twice", quoted(name));
        }
        Ok(())
    }

    /// Starts the family that the next pieces join.
    pub fn add_family(&mut self, name: &str) -> Result<()> {
        if self.has_name(name) {
            bail!("{} already names a place or a family", quoted(name));
        }
        self.families.insert(name.to_owned(), self.pieces.len()..self.pieces.len());
        Ok(())
    }

    /// Joins some numbered points into a piece.
    pub fn add_numbered_piece(&mut self, stickers: Vec<Point>) -> Result<()> {
        if self.is_named() {
            bail!("a puzzle has numbered points or named pieces, not both");
        }
        if let Some(stranger) = stickers.iter().find(|&&point| !self.has_sticker(point)) {
            return Err(error!("this puzzle has no point {stranger}")
                .hint("declare the points first, as in `points 1..30`"));
        }
        self.add_piece(stickers, Vec::new())
    }

    /// Adds a piece that is spelt by its faces, or is a face's centre (`uc`), or has no faces.
    /// `twists` makes it one without faces, with that many stickers.
    pub fn add_named_piece(&mut self, name: &str, twists: Option<usize>) -> Result<()> {
        if !self.is_named() && !self.stickers.is_empty() {
            return Err(error!("a puzzle has numbered points or named pieces, not both")
                .hint("join numbered points into pieces like this: `pieces pairs = (1 2) (3 4)`"));
        }
        if self.stickers.len().saturating_add(twists.unwrap_or(1)) > limits::POINTS as usize {
            bail!("too many stickers: the limit is {}", with_commas(limits::POINTS));
        }
        let (faces, names) = match self.spelt_faces(name).filter(|_| twists.is_none()) {
            Some(faces) => {
                if !self.face_set(&faces).windows(2).all(|pair| pair[0] != pair[1]) {
                    bail!("the piece {} has the same face twice", quoted(name));
                }
                let names = (0..faces.len()).map(|first| self.spell(&faces, first)).collect();
                (faces, names)
            }
            None => {
                let centre = name.strip_suffix('c').and_then(|face| self.faces.get_index_of(face));
                let turned = (1..twists.unwrap_or(1)).map(|twist| format!("{name}_{twist}"));
                let names = Vec::from_iter(std::iter::once(name.to_owned()).chain(turned));
                (Vec::from_iter(centre.filter(|_| twists.is_none())), names)
            }
        };
        if let Some(taken) = names.iter().find(|name| self.has_name(name)) {
            bail!("the piece {} is declared twice", quoted(taken));
        }
        let first = self.stickers.len() as Point;
        let stickers = Vec::from_iter(first..first + names.len() as Point);
        self.stickers.extend(&stickers);
        self.names.extend(names);
        self.add_piece(stickers, faces)
    }

    fn add_piece(&mut self, stickers: Vec<Point>, faces: Vec<usize>) -> Result<()> {
        let (index, family) = (self.pieces.len(), self.families.len() - 1);
        if let Some(sibling) = self.pieces.last().filter(|piece| piece.family == family)
            && sibling.stickers.len() != stickers.len()
        {
            let (own, usual) = (counted(stickers.len(), "sticker"), sibling.stickers.len());
            let faces = Vec::from_iter(self.faces.iter().map(String::as_str)).join(" ");
            let hint = format!("a name that is not spelt with the faces `{faces}` has one sticker");
            return Err(error!("this piece has {own}, but the one before it has {usual}")
                .maybe_hint((!self.faces.is_empty()).then_some(hint)));
        }
        for (&sticker, position) in stickers.iter().zip(0..) {
            self.slots.resize(self.slots.len().max(sticker as usize + 1), None);
            if self.slots[sticker as usize].replace((index as u32, position)).is_some() {
                bail!("the point {sticker} is given to a piece twice");
            }
        }
        if !faces.is_empty()
            && self.by_faces.insert((family, self.face_set(&faces)), index).is_some()
        {
            bail!("another piece of this family has just the same faces");
        }
        self.pieces.push(Piece { family, stickers, faces });
        self.families[family].end = index + 1;
        Ok(())
    }

    fn has_long_faces(&self) -> bool {
        self.faces.iter().any(|face| face.chars().nth(1).is_some())
    }

    /// The faces that `name` lists, if it lists only faces.
    fn spelt_faces(&self, name: &str) -> Option<Vec<usize>> {
        if name.contains('.') || self.has_long_faces() {
            return name.split('.').map(|face| self.faces.get_index_of(face)).collect();
        }
        name.chars().map(|face| self.faces.get_index_of(face.encode_utf8(&mut [0; 4]))).collect()
    }

    fn spell(&self, faces: &[usize], first: usize) -> String {
        let names = faces[first..].iter().chain(&faces[..first]).map(|&face| self.face_name(face));
        Vec::from_iter(names).join(if self.has_long_faces() { "." } else { "" })
    }

    fn face_set(&self, faces: &[usize]) -> Vec<usize> {
        let mut set = faces.to_vec();
        set.sort_unstable();
        set
    }

    /// The sticker on the first of `faces`, of the piece of `family` that has just those faces.
    pub fn sticker_with_faces(&self, family: usize, faces: &[usize]) -> Option<Point> {
        let piece = &self.pieces[*self.by_faces.get(&(family, self.face_set(faces)))?];
        Some(piece.stickers[piece.faces.iter().position(|&face| face == faces[0])?])
    }

    /// The sticker that a place name means: the first face picks it, the rest come in any order.
    pub fn place(&self, name: &str) -> Option<Point> {
        if let Some(sticker) = self.names.get_index_of(name) {
            return Some(sticker as Point);
        }
        let faces = self.spelt_faces(name).filter(|faces| faces.len() > 1)?;
        (0..self.families.len()).find_map(|family| self.sticker_with_faces(family, &faces))
    }

    /// The places of a family: one for each named piece, or all the points of numbered ones.
    pub fn family(&self, name: &str) -> Option<Vec<Point>> {
        let pieces = self.pieces[self.families.get(name)?.clone()].iter();
        let taken = if self.is_named() { 1 } else { usize::MAX };
        Some(pieces.flat_map(|piece| piece.stickers.iter().take(taken)).copied().collect())
    }

    pub fn family_names(&self) -> impl Iterator<Item = &str> {
        self.families.keys().map(String::as_str)
    }

    pub fn family_name(&self, piece: &Piece) -> &str {
        self.families.get_index(piece.family).map_or("", |(name, _)| name)
    }

    /// How many pieces the family of `piece` has.
    pub fn family_size(&self, piece: &Piece) -> usize {
        self.families[piece.family].len()
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.families.contains_key(name) || self.place(name).is_some()
    }

    /// The families' names, then the stickers' printed names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.family_names().chain(self.names.iter().map(String::as_str))
    }

    pub fn is_named(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn stickers(&self) -> &[Point] {
        &self.stickers
    }

    /// One more than the last sticker.
    pub fn degree(&self) -> usize {
        self.stickers.last().map_or(0, |&last| last as usize + 1)
    }

    pub fn has_sticker(&self, point: Point) -> bool {
        self.stickers.binary_search(&point).is_ok()
    }

    pub fn sticker_name(&self, sticker: Point) -> String {
        self.names.get_index(sticker as usize).cloned().unwrap_or_else(|| sticker.to_string())
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The piece that a sticker is on, and its position there. Named stickers all have one.
    pub fn slot(&self, sticker: Point) -> Option<(&Piece, usize)> {
        let (piece, position) = (*self.slots.get(sticker as usize)?)?;
        Some((&self.pieces[piece as usize], position as usize))
    }

    /// The sticker `twist` steps clockwise from `sticker` on its piece.
    pub fn turned(&self, sticker: Point, twist: usize) -> Point {
        let Some((piece, position)) = self.slot(sticker) else { return sticker };
        piece.stickers[(position + twist) % piece.stickers.len()]
    }

    /// A named place's whole piece, clockwise from that sticker; a numbered point alone.
    pub fn whole_place(&self, sticker: Point) -> impl ExactSizeIterator<Item = Point> {
        let piece = self.slot(sticker).filter(|_| self.is_named());
        let size = piece.map_or(1, |(piece, _)| piece.stickers.len());
        (0..size).map(move |twist| self.turned(sticker, twist))
    }

    /// The pieces that `places` lie on, each once.
    pub fn pieces_at(&self, places: &[Point]) -> impl Iterator<Item = &Piece> {
        let slots = places.iter().filter_map(|&place| *self.slots.get(place as usize)?);
        BTreeSet::from_iter(slots.map(|(piece, _)| piece))
            .into_iter()
            .map(|piece| &self.pieces[piece as usize])
    }

    pub fn faces(&self) -> &IndexSet<String, FxBuildHasher> {
        &self.faces
    }

    pub fn face_name(&self, face: usize) -> &str {
        &self.faces[face]
    }

    pub fn face_of(&self, sticker: Point) -> Option<usize> {
        let (piece, position) = self.slot(sticker)?;
        piece.faces.get(position).copied()
    }

    pub fn piece_name(&self, piece: &Piece) -> String {
        if self.is_named() {
            return quoted(&self.sticker_name(piece.stickers[0]));
        }
        format!("({})", Vec::from_iter(piece.stickers.iter().map(Point::to_string)).join(" "))
    }

    /// The name of a piece whose stickers `permutation` does not keep on one piece of its family.
    pub fn torn_piece(&self, permutation: &Permutation) -> Option<String> {
        let landing = |sticker: Point| self.slot(permutation.image(sticker)).map(|slot| slot.0);
        let is_kept = |piece: &Piece| {
            landing(piece.stickers[0]).is_some_and(|first| {
                let joins = |&s: &Point| landing(s).is_some_and(|other| std::ptr::eq(other, first));
                first.family == piece.family && piece.stickers.iter().all(joins)
            })
        };
        self.pieces.iter().find(|piece| !is_kept(piece)).map(|piece| self.piece_name(piece))
    }

    /// The name of a piece whose stickers `permutation` does not keep in clockwise order.
    pub fn reflected_piece(&self, permutation: &Permutation) -> Option<String> {
        let keeps_next = |&sticker: &Point| {
            permutation.image(self.turned(sticker, 1)) == self.turned(permutation.image(sticker), 1)
        };
        let piece = self.pieces.iter().find(|piece| !piece.stickers.iter().all(keeps_next))?;
        Some(self.piece_name(piece))
    }

    /// Two corners of one family that cannot both be spelt clockwise: neighbours on a solid go
    /// along their shared edge in opposite directions.
    pub fn opposed_corners(&self) -> Option<(String, String)> {
        let mut edges = FxHashMap::default();
        for piece in self.pieces.iter().filter(|piece| piece.faces.len() > 2) {
            for (&from, &to) in piece.faces.iter().zip(piece.faces.iter().cycle().skip(1)) {
                if let Some(other) = edges.insert((piece.family, from, to), piece) {
                    return Some((self.piece_name(other), self.piece_name(piece)));
                }
            }
        }
        None
    }
}
