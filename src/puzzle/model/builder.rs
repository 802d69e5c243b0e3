//! Making a puzzle. A [`PuzzleBuilder`] takes one declaration at a time, and is then frozen.
//!
//! Each line of a definition computes with the lines above it, as `move L = [y2: R]` does. So the
//! builder lends out the puzzle so far, for values to belong to. Only the builder can add to that
//! puzzle, and freezing consumes the builder.

use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::layers::LayerStyle;
use super::puzzle::{Declared, DeclaredStep};
use super::{Colour, DeclaredMetric, LayerRange, Layout, Move, NetPolygon, Puzzle, Role, Set};
use crate::base::wording::{counted, quoted};
use crate::base::{Budget, Result, bail, error};
use crate::notation::Dialect;
use crate::perm::{Permutation, Point, UnionFind};

pub struct PuzzleBuilder {
    puzzle: Rc<Puzzle>,
}

impl Deref for PuzzleBuilder {
    type Target = Rc<Puzzle>;

    /// The puzzle as far as it has been declared.
    fn deref(&self) -> &Rc<Puzzle> {
        &self.puzzle
    }
}

impl Puzzle {
    /// The puzzle to draw a plain permutation on: `current` if it has all the `moved` points, or else a row of numbers.
    pub fn holding(current: Option<&Rc<Self>>, moved: &[Point]) -> Result<Rc<Self>> {
        let fitting = current.filter(|puzzle| puzzle.check_points(moved.iter().copied()).is_ok());
        fitting.cloned().map_or_else(|| Self::numbered_board(moved.iter().copied().chain([1])), Ok)
    }

    /// A puzzle with no moves, whose points run from 1, or from 0, to the last of `points`.
    pub fn numbered_board(points: impl Iterator<Item = Point>) -> Result<Rc<Self>> {
        let (first, last) =
            points.fold((1, 0), |(first, last), point| (point.min(first), point.max(last)));
        let mut layout = Layout::default();
        layout.add_points(&Vec::from_iter(first..=last))?;
        Ok(PuzzleBuilder::new("a permutation".into(), layout).freeze())
    }
}

impl PuzzleBuilder {
    pub fn new(name: String, layout: Layout) -> Self {
        let puzzle = Rc::new(Puzzle::undeclared(name, layout));
        let mut builder = Self { puzzle: puzzle.clone() };
        puzzle.layout.names().for_each(|name| builder.note_name(name));
        builder
    }

    /// Ends the definition. From here on the puzzle is the same as any other defined alike.
    pub fn freeze(self) -> Rc<Puzzle> {
        self.puzzle.seal();
        self.puzzle
    }

    pub(super) fn edit<T>(&mut self, change: impl FnOnce(&mut Declared) -> T) -> T {
        change(Arc::make_mut(&mut self.puzzle.declared_so_far()))
    }

    pub fn add_move(&mut self, turn: Move, budget: &Budget) -> Result<()> {
        budget.allocate::<Point>(self.layout.degree())?;
        let name = quoted(&turn.name);
        if self.find_move(&turn.name).is_some() {
            bail!("the move {name} is declared twice");
        }
        if self.layout.has_name(&turn.name) {
            bail!("{name} names a place or a family, so it cannot name a move");
        }
        let may_reflect = matches!(turn.role, Role::Mirror | Role::Alias);
        self.layout.check_solid(&name, &turn.permutation, may_reflect)?;
        self.note_name(&turn.name);
        self.puzzle.forget_derived();
        self.edit(|declared| declared.moves.insert(turn.name.clone(), Arc::new(turn)));
        Ok(())
    }

    /// Declares the layers behind the move `face`, and with them its wide moves.
    pub fn add_layers(
        &mut self,
        face: &str,
        layers: Vec<Permutation>,
        budget: &Budget,
    ) -> Result<()> {
        let Some(outer) = self.find_move(face) else {
            bail!("declare the move {} before its layers", quoted(face));
        };
        if layers.first() != Some(&outer.permutation) {
            bail!("the first of the layers must be {} itself", quoted(face));
        }
        let has_wide_moves = layers.len() > 2;
        if self.edit(|declared| declared.layers.insert(face.to_owned(), layers)).is_some() {
            bail!("the layers of {} are declared twice", quoted(face));
        }
        for style in [LayerStyle::Wide, LayerStyle::Lower].into_iter().filter(|_| has_wide_moves) {
            // This fails only where the name is taken: on a pyraminx `r` is a tip, and on a
            // megaminx `br` is an edge.
            let range = LayerRange { face: face.to_owned(), first: 1, last: 2, style };
            let wide = self.layer_range_move(range).ok();
            if let Some(wide) = wide.filter(|wide| self.find_move(&wide.name).is_none()) {
                self.add_move(wide, budget)?;
            }
        }
        Ok(())
    }

    /// Records a name of the puzzle, so that no move followed by a count is printed as that name.
    pub fn note_name(&mut self, name: &str) {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem != name {
            self.edit(|declared| declared.stems.insert(stem.to_owned()));
        }
    }

    /// Makes the pieces at `places` look alike, sticker by sticker as they are spelt.
    pub fn set_alike(&mut self, places: &[Point]) -> Result<()> {
        let mut sizes = places.iter().map(|&place| self.layout.place_stickers(place).len());
        let size = sizes.next().unwrap_or(0);
        if sizes.any(|other| other != size) {
            bail!("pieces that look alike must have the same number of stickers");
        }
        let places = FxHashSet::from_iter(places);
        let turned = |twist| {
            places.iter().map(|&&place| self.layout.twisted_sticker(place, twist)).collect()
        };
        self.merge_colour_classes(Vec::from_iter((0..size).map(turned)));
        Ok(())
    }

    /// Makes the twists of the pieces at `places` invisible.
    pub fn hide_twists(&mut self, places: &[Point]) -> Result<()> {
        if let Some(loose) = places.iter().find(|&&place| self.layout.locate(place).is_none()) {
            bail!("the point {loose} is on no piece, so it has no twist to hide");
        }
        let pieces = self.layout.pieces_at(places).map(|piece| piece.stickers.clone());
        self.merge_colour_classes(Vec::from_iter(pieces));
        Ok(())
    }

    /// Makes the stickers of each class look alike, joining any colour classes that they are in.
    pub fn merge_colour_classes(&mut self, classes: impl IntoIterator<Item = Vec<Point>>) {
        let mut classes = classes.into_iter().filter(|class| class.len() > 1).peekable();
        if classes.peek().is_none() {
            return;
        }
        let mut merged = match self.edit(|declared| std::mem::take(&mut declared.colouring)) {
            empty if empty.is_empty() => UnionFind::new(self.layout.degree()),
            known => UnionFind::from_least(known),
        };
        classes
            .for_each(|class| class.windows(2).for_each(|pair| _ = merged.join(pair[0], pair[1])));
        self.edit(|declared| declared.colouring = merged.into_least());
    }

    /// Keeps the sets of the file that the puzzle comes from, and takes its colouring from them.
    pub fn adopt_sets(&mut self, sets: Vec<Set>) {
        self.merge_colour_classes(sets.iter().flat_map(Set::look_alikes));
        self.edit(|declared| declared.sets = sets);
    }

    /// Adds `stickers` to the order that facelet strings follow.
    pub fn add_facelets(&mut self, stickers: &[Point]) -> Result<()> {
        if !self.layout.is_named() {
            bail!("only a puzzle with faces has facelets");
        }
        self.edit(|declared| declared.facelets.extend(stickers));
        Ok(())
    }

    pub fn set_colours(&mut self, colours: Vec<Colour>) -> Result<()> {
        let (faces, classes) = (self.layout.faces().len(), self.distinct_places().len());
        let (wanted, noun) = if faces > 0 { (faces, "face") } else { (classes, "different look") };
        if colours.len() != wanted {
            let (given, wanted) = (counted(colours.len(), "colour"), counted(wanted, noun));
            let error = error!("this list has {given}, but the puzzle has {wanted}");
            let hint = (faces == 0).then_some("without faces, each set that is `alike` takes a colour, and so does each other piece");
            return Err(error.maybe_hint(hint));
        }
        self.edit(|declared| declared.colours = colours);
        Ok(())
    }

    pub fn set_net(&mut self, net: Vec<NetPolygon>) {
        self.edit(|declared| declared.net = net);
    }

    pub fn take_net(&mut self) -> Vec<NetPolygon> {
        self.edit(|declared| std::mem::take(&mut declared.net))
    }

    pub fn set_twizzle_name(&mut self, name: &str) {
        self.edit(|declared| declared.twizzle_name = Some(name.to_owned()));
    }

    pub fn set_twizzle_description(&mut self, description: String) {
        self.edit(|declared| declared.twizzle_description = Some(description));
    }

    /// Adds `step`, in the place of any of the same name.
    pub fn set_step(&mut self, step: DeclaredStep) {
        self.edit(|declared| {
            let is_same = |other: &&mut DeclaredStep| other.name.eq_ignore_ascii_case(&step.name);
            match declared.steps.iter_mut().find(is_same) {
                Some(other) => *other = step,
                None => declared.steps.push(step),
            }
        });
    }

    /// Adds `metric`, in the place of any of the same name.
    pub fn set_metric(&mut self, metric: DeclaredMetric) -> Result<()> {
        let (names, moves) =
            ([metric.together.concat(), metric.free.clone()].concat(), self.moves());
        if let Some(twice) = names
            .iter()
            .enumerate()
            .find_map(|(index, name)| names[..index].contains(name).then_some(name))
        {
            bail!("the move {} comes twice in this metric", quoted(twice));
        }
        for set in &metric.together {
            let set = Vec::from_iter(moves.iter().filter(|turn| set.contains(&turn.name)));
            if !set.iter().all(|turn| {
                set.iter().all(|other| turn.permutation.commutes_with(&other.permutation))
            }) {
                bail!("moves that are made together must commute");
            }
        }
        self.edit(|Declared { metrics, .. }| {
            metrics.retain(|other| !other.name.eq_ignore_ascii_case(&metric.name));
            metrics.push(metric);
        });
        Ok(())
    }

    /// Adds `dialect`, in the place of any that has the same name.
    pub fn set_dialect(&mut self, dialect: Arc<Dialect>) {
        self.edit(|Declared { dialects, .. }| {
            match dialects.iter_mut().find(|old| old.name == dialect.name) {
                Some(old) => *old = dialect,
                None => dialects.push(dialect),
            }
        });
    }
}
