//! A puzzle as ksolve, twsearch and cubing.js see it: sets of slots, each with a label and a twist.

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::{Owner, Puzzle, Role};
use crate::base::{Budget, Result};
use crate::perm::{Classes, Permutation, Point};

#[derive(Clone, Hash)]
pub struct Set {
    pub name: String,
    /// By slot, its stickers in the order of their twists.
    pub stickers: Vec<Vec<Point>>,
    pub solved: Vec<Slot>,
}

/// What a slot holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    /// From 0. Pieces with the same label look alike.
    pub label: u32,
    pub twist: usize,
    /// How many of the piece's twists can be told apart.
    pub seen: usize,
}

impl Set {
    pub fn twists(&self) -> usize {
        self.stickers[0].len()
    }

    /// For each slot, the slot that `permutation` fills it from, and the twist that it adds.
    pub fn rows(&self, permutation: &Permutation) -> Vec<(usize, usize)> {
        let mut landings = FxHashMap::default();
        for (slot, stickers) in self.stickers.iter().enumerate() {
            landings.insert(permutation.image(stickers[0]), slot);
        }
        let source = |stickers: &Vec<Point>| {
            let mut twists = stickers.iter().enumerate();
            twists.find_map(|(twist, sticker)| Some((*landings.get(sticker)?, twist)))
        };
        self.stickers.iter().map(|slot| source(slot).expect("the set is kept whole")).collect()
    }

    /// Where each sticker goes under such `rows`.
    pub fn landings(&self, rows: &[(usize, usize)]) -> impl Iterator<Item = (Point, Point)> {
        rows.iter().zip(&self.stickers).flat_map(|(&(source, twist), to)| {
            let turned = to.iter().cycle().skip(twist).copied();
            self.stickers[source].iter().copied().zip(turned)
        })
    }

    /// Rows that lead from the solved state to `state`, or the first slot with no piece left for it.
    pub fn rows_to(&self, state: &[Slot]) -> Result<Vec<(usize, usize)>, usize> {
        let mut homes = FxHashMap::<u32, VecDeque<usize>>::default();
        let is_settled = |slot: &usize| state[*slot].label == self.solved[*slot].label;
        for slot in (0..state.len()).filter(|slot| !is_settled(slot)) {
            homes.entry(self.solved[slot].label).or_default().push_back(slot);
        }
        let row = |(slot, held): (usize, &Slot)| {
            let other = || homes.get_mut(&held.label)?.pop_front();
            let home = Some(slot).filter(is_settled).or_else(other).ok_or(slot)?;
            Ok((home, (held.twist + self.twists() - self.solved[home].twist) % self.twists()))
        };
        state.iter().enumerate().map(row).collect()
    }

    /// The stickers that look alike, by the solved state.
    fn look_alikes(&self) -> impl Iterator<Item = Vec<Point>> {
        let mut classes = FxHashMap::<_, Vec<Point>>::default();
        for (stickers, slot) in self.stickers.iter().zip(&self.solved) {
            for (position, &sticker) in stickers.iter().enumerate() {
                let side = (position + stickers.len() - slot.twist) % slot.seen;
                classes.entry((slot.label, side)).or_default().push(sticker);
            }
        }
        classes.into_values()
    }
}

/// The pieces of each orbit, where `orbits` has the least sticker of each sticker's. Those that
/// never leave their slots come first, together.
fn by_orbit(mut pieces: Vec<Vec<Point>>, orbits: &[Point]) -> Vec<Vec<Vec<Point>>> {
    let orbit = |piece: &Vec<Point>| piece.iter().map(|&at| orbits[at as usize]).min();
    let mut sizes = FxHashMap::<_, usize>::default();
    pieces.iter().for_each(|piece| *sizes.entry(orbit(piece)).or_default() += 1);
    let kind = |piece: &Vec<Point>| orbit(piece).filter(|_| sizes[&orbit(piece)] > 1);
    pieces.sort_by_cached_key(kind);
    pieces.chunk_by(|a, b| kind(a) == kind(b)).map(<[_]>::to_vec).collect()
}

impl Puzzle {
    /// Keeps the sets of the file that the puzzle comes from, and takes its looks from them.
    pub fn adopt_sets(&self, sets: Vec<Set>) {
        self.merge_looks(sets.iter().flat_map(Set::look_alikes));
        self.declared.borrow_mut().sets = sets;
    }

    pub fn has_imported_sets(&self) -> bool {
        !self.declared().sets.is_empty()
    }

    /// The sets of the puzzle's file, or else one for each orbit of pieces. `fits` says whether a
    /// format can hold a set; for one that it cannot, each sticker becomes a piece.
    pub fn sets(&self, fits: impl Fn(&Set) -> bool, budget: &Budget) -> Result<Vec<Set>> {
        let (layout, imported) = (&self.layout, self.declared().sets.clone());
        let mut holds = !imported.is_empty();
        for set in &imported {
            // A puzzle that starts from an import may have made more pieces look alike.
            let now = self.labelled(&set.name, set.stickers.clone(), budget)?;
            holds &= fits(set) && now.look_alikes().count() == set.look_alikes().count();
        }
        if holds {
            return Ok(imported);
        }
        let singly = |stickers: Vec<Point>| Vec::from_iter(stickers.into_iter().map(|at| vec![at]));
        let mut families = Vec::new();
        for (name, pieces) in layout.families() {
            let stickers = Vec::from_iter(pieces.iter().map(|piece| piece.stickers.clone()));
            let is_whole = layout.is_cyclic(&pieces[0])
                && fits(&self.labelled(name, stickers.clone(), budget)?);
            families.push((
                name.to_uppercase(),
                if is_whole { stickers } else { singly(stickers.concat()) },
            ));
        }
        let loose = layout.stickers().iter().copied().filter(|&at| layout.slot(at).is_none());
        families.push(("POINTS".into(), singly(loose.collect())));

        let mut orbits = Classes::new(layout.degree());
        for turn in
            [Role::Generator, Role::Rotation].into_iter().flat_map(|role| self.moves_of(role))
        {
            budget.spend(5 * layout.degree())?;
            orbits.follow(&turn.permutation);
        }
        let (orbits, mut sets) = (orbits.into_least(), IndexMap::new());
        for (family, pieces) in families {
            for pieces in by_orbit(pieces, &orbits) {
                let numbered = (sets.len() + 1..).map(|number| format!("{family}{number}"));
                let name = [family.clone()]
                    .into_iter()
                    .chain(numbered)
                    .find(|name| !sets.contains_key(name));
                let set = self.labelled(&name.unwrap_or_default(), pieces, budget)?;
                sets.insert(set.name.clone(), set);
            }
        }
        Ok(sets.into_values().collect())
    }

    /// A set of these pieces, in which those that look alike have the same label.
    fn labelled(&self, name: &str, stickers: Vec<Vec<Point>>, budget: &Budget) -> Result<Set> {
        let mut labels = IndexSet::new();
        let slot = |piece: &Vec<Point>| {
            budget.spend(100 + piece.len().pow(2))?;
            let looks = Vec::from_iter(piece.iter().map(|&sticker| self.look(sticker)));
            let from = |twist: usize| looks[twist..].iter().chain(&looks[..twist]);
            let twist = (0..looks.len()).min_by(|&a, &b| from(a).cmp(from(b))).unwrap_or(0);
            let seen = (1..looks.len()).find(|&step| from(step).eq(&looks)).unwrap_or(looks.len());
            let (label, _) = labels.insert_full(Vec::from_iter(from(twist).copied()));
            Ok(Slot { label: label as u32, twist, seen })
        };
        Ok(Set {
            name: name.to_owned(),
            solved: stickers.iter().map(slot).collect::<Result<_>>()?,
            stickers,
        })
    }

    /// The position with these `landings`, or one that looks like it and that the moves reach.
    pub fn reachable_position(
        self: &Rc<Self>,
        landings: Vec<(Point, Point)>,
        budget: &Budget,
    ) -> Result<Permutation> {
        let position = self.layout.arrangement(landings)?;
        match Owner::of(self).looks() {
            Some(looks) => self.reachable_like(position, &looks, budget),
            None => Ok(position),
        }
    }
}
