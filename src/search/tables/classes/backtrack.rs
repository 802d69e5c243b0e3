//! A backtrack search for the positions that some transformation fixes.
//!
//! It chooses a position's digits one level of the index at a time, so each node is a coset of a
//! subgroup in the chain. It carries the transformations that may still fix a position in that
//! coset, and prunes the branch when none is left.

use std::ops::Range;

use super::{Coset, Count, Fixers, Model, PartialState, Tally, Transformation};
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::{Permutation, Point};
use crate::search::tables::index::{ChainLink, Level, stages};

/// A [`DigitFilter`] takes a word for each pair of points, so none is made for more points than
/// this.
const MAX_FILTER_DEGREE: usize = 128;

pub struct Backtrack<'a> {
    levels: Vec<Level>,
    /// What is known before each level, and after the last.
    known: Vec<PartialState>,
    /// By level, if it is small enough to have one.
    filters: Vec<Option<DigitFilter>>,
    count: &'a Count<'a>,
    budget: &'a Budget,
}

/// Rules out most of a small level's digits at once, which is far quicker than trying each.
struct DigitFilter {
    /// For each place and point, a bit for each digit whose representative takes a point of that
    /// kind to that place.
    digits: Vec<u64>,
    degree: usize,
}

/// A transformation that may fix a position in some coset.
#[derive(Clone, Copy)]
struct Candidate<'t> {
    map: &'t Transformation,
    /// A bit for each digit of the next level that may lead to such a position.
    digits: u64,
}

impl DigitFilter {
    /// `known` is what is known after `level`.
    fn new(level: &Level, known: &PartialState) -> Option<Self> {
        let degree = known.kinds.len();
        if level.size() > u64::from(u64::BITS) || degree > MAX_FILTER_DEGREE {
            return None;
        }
        let mut digits = vec![0; degree * degree];
        for digit in 0..level.size() {
            let inverse = level.inverse_rep(digit);
            for (place, row) in (0..).zip(digits.chunks_mut(degree)) {
                let found = known.kind(inverse.image(place));
                let cells = row.iter_mut().zip(&known.kinds);
                cells.for_each(|(cell, &kind)| *cell |= u64::from(kind == found) << digit);
            }
        }
        Some(Self { digits, degree })
    }

    /// The digits that meet the constraints from the settled points of `known`, which is what is
    /// known before the level.
    #[inline]
    fn allowed_digits(&self, map: &Transformation, known: &PartialState, coset: Coset) -> u64 {
        known.settled.iter().fold(u64::MAX, |digits, &point| {
            let (place, wanted) = map.constraint(point, coset.rep.image(point));
            let origin = coset.inverse.image(place);
            digits & self.digits[origin as usize * self.degree + wanted as usize]
        })
    }
}

impl<'a> Backtrack<'a> {
    pub fn new(model: &Model, count: &'a Count<'a>, budget: &'a Budget) -> Result<Self> {
        let (graph, inversion) = (&model.options.graph, model.request.inversion);
        let (mut levels, mut known) = (Vec::new(), Vec::new());
        for ChainLink { group, stage } in stages(graph, budget)? {
            levels.push(Level::new(&stage, graph.colouring.degree(), budget)?);
            known.push(PartialState::new(&group, &graph.colouring, inversion));
        }
        // The base points determine where the rest go, so only the last test needs to try every
        // point. The newest come first, since they are the likeliest to rule a transformation out.
        for depth in 1..known.len() {
            let base = levels[..depth].iter().rev().flat_map(|level| &level.base);
            let tried = base.chain(known[0].settled.first()).copied();
            let is_settled = |point: &Point| known[depth].settled.binary_search(point).is_ok();
            known[depth].settled = tried.filter(is_settled).collect();
        }
        known.push(PartialState::new(&Group::trivial(), &graph.colouring, false));
        let filters =
            levels.iter().zip(&known[1..]).map(|(level, known)| DigitFilter::new(level, known));
        Ok(Self { filters: filters.collect(), levels, known, count, budget })
    }

    /// Tallies the positions that any of `transformations` fixes, with one tally for each parallel
    /// task.
    pub fn tally(&self, transformations: &[Transformation]) -> Result<Vec<Tally>> {
        let identity = Permutation::identity();
        let root = Coset { rep: &identity, inverse: &identity };
        let maps = transformations.iter().filter(|map| map.may_fix(&self.known[0], root));
        let candidates = Vec::from_iter(maps.map(|map| Candidate { map, digits: u64::MAX }));
        // Each task takes a range of the first level's digits.
        let cosets = self.levels.first().map_or(1, Level::size);
        let size = cosets.div_ceil(256);
        self.budget.in_parallel((0..cosets).step_by(size as usize), |first| {
            let (mut tally, digits) = (Tally::default(), first..cosets.min(first + size));
            self.visit(0, digits, root, &mut candidates.clone(), 0, &mut tally)?;
            Ok(tally)
        })
    }

    /// Searches the children of `coset` that have the given `digits` at the level `depth`.
    /// `candidates` is a stack, whose entries from `first` on are those for `coset`.
    fn visit(
        &self,
        depth: usize,
        digits: Range<u64>,
        coset: Coset,
        candidates: &mut Vec<Candidate>,
        first: usize,
        tally: &mut Tally,
    ) -> Result<()> {
        let Some(level) = self.levels.get(depth) else {
            let fixers = Fixers::of(candidates[first..].iter().map(|entry| entry.map));
            return if fixers.total > 1 { (self.count)(tally, coset.rep, fixers) } else { Ok(()) };
        };
        // Checking the budget is slow while other threads do so too, so the last levels seldom
        // check it.
        if depth + 3 < self.levels.len() {
            self.budget.check()?;
        }
        if let Some(filter) = &self.filters[depth] {
            for Candidate { map, digits } in &mut candidates[first..] {
                *digits = filter.allowed_digits(map, &self.known[depth], coset);
            }
        }
        let any = candidates[first..].iter().fold(0, |any, entry| any | entry.digits);
        let (end, below) = (candidates.len(), self.levels.get(depth + 1).map_or(0, Level::size));
        for digit in digits.filter(|digit| any >> (digit % 64) & 1 == 1) {
            if digit % 1024 == 1023 {
                self.budget.check()?;
            }
            let inverse = &coset.inverse.then(&level.inverse_rep(digit));
            let child = Coset { rep: &level.rep(digit).then(coset.rep), inverse };
            for number in first..end {
                let Candidate { map, digits } = candidates[number];
                if digits >> (digit % 64) & 1 == 1 && map.may_fix(&self.known[depth + 1], child) {
                    candidates.push(Candidate { map, digits: u64::MAX });
                }
            }
            if candidates.len() > end {
                self.visit(depth + 1, 0..below, child, candidates, end, tally)?;
                candidates.truncate(end);
            }
        }
        Ok(())
    }
}
