//! Set-up moves: a short maneuver that conjugates one permutation to another.

use indexmap::IndexMap;
use num_traits::ToPrimitive;
use rustc_hash::FxBuildHasher;

use super::{Element, Product, Subgroup};
use crate::base::{Budget, Result};
use crate::perm::Permutation;

/// The search gives up once its conjugates have this many images between them.
const MOST_IMAGES: usize = 8_000_000;
/// The powers of a generator that count as one turn go up to this.
const LARGEST_TURN: i64 = 6;

/// Each conjugate, with the conjugate and the turn that led to it.
type Conjugates = IndexMap<Permutation, (usize, usize), FxBuildHasher>;

impl Subgroup {
    /// A short maneuver `c` in the generators with `from^c == to`, if a breadth-first search from
    /// both ends soon finds one.
    pub fn setup(&self, from: &Element, to: &Element, budget: &Budget) -> Result<Option<Element>> {
        let ends = [&from.permutation, &to.permutation];
        if self.generators.iter().any(|generator| generator.maneuver.is_none()) {
            return Ok(None);
        }
        let mut turns = Vec::new();
        for generator in &self.generators {
            let order = generator.permutation.order().to_i64().unwrap_or(i64::MAX);
            let powers = (-(order - 1) / 2).max(-LARGEST_TURN)..=(order / 2).min(LARGEST_TURN);
            turns.extend(
                powers.rev().filter(|&power| power != 0).map(|power| generator.pow(&power.into())),
            );
        }
        let inverses = Vec::from_iter(turns.iter().map(|turn| turn.permutation.inverse()));
        let mut found = ends.map(|end| Conjugates::from_iter([(end.clone(), (0, 0))]));
        let (mut done, mut met) = ([0, 0], (ends[0] == ends[1]).then(|| ends[0].clone()));
        while met.is_none() {
            let side = usize::from(found[1].len() < found[0].len());
            let layer = std::mem::replace(&mut done[side], found[side].len())..found[side].len();
            let width = ends[0].width().max(ends[1].width());
            if layer.is_empty() || layer.len() * turns.len() * width > MOST_IMAGES {
                return Ok(None);
            }
            for (parent, turn) in
                layer.flat_map(|parent| (0..turns.len()).map(move |turn| (parent, turn)))
            {
                budget.spend(4 * width)?;
                let known =
                    found[side].get_index(parent).map(|(known, _)| known).expect("it is listed");
                let next = inverses[turn].then(known).then(&turns[turn].permutation);
                found[side].entry(next.clone()).or_insert((parent, turn));
                if found[1 - side].contains_key(&next) {
                    met = Some(next);
                    break;
                }
            }
        }
        let [forth, back] = found.each_ref().map(|found| {
            let last = met.as_ref().and_then(|met| found.get_index_of(met));
            let path = std::iter::successors(last, |&index| Some(found[index].0));
            Vec::from_iter(path.take_while(|&index| index > 0).map(|index| &turns[found[index].1]))
        });
        let mut product = Product::default();
        forth.into_iter().rev().try_for_each(|turn| product.push(turn, budget))?;
        back.into_iter().try_for_each(|turn| product.push(&turn.inverse(), budget))?;
        Ok(Some(Element { owner: self.owner.clone(), ..product.finish() }))
    }
}
