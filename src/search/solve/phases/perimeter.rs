//! The positions nearest to a phase's goal, with their distances.
//!
//! Scores lead a beam to positions with few pieces wrong, but the last few are put right only by making others wrong
//! for a while. The perimeter knows those ways. It ignores the patterns, which would make it many times larger, so
//! a way through it may end in a wrong one.

use super::feature::{Features, Keys};
use super::key_table::KeyTable;
use super::space::Value;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::search::solve::thresholds::*;

pub struct Perimeter {
    /// By the key of a coset. The greatest distance may be incomplete.
    pub distances: KeyTable,
    pub radius: usize,
    /// The whole keys of the goals.
    goals: KeyTable,
    move_count: usize,
}

/// The children of the positions in `layer` that are new to `table`, where they are put with `distance`. There
/// are none once it is full.
fn expand(
    layer: &[Value],
    (features, move_ids): (&Features, &[usize]),
    (table, key_of): (&mut KeyTable, fn(Keys) -> u64),
    distance: u8,
    budget: &Budget,
) -> Result<Vec<Value>> {
    let (count, mut next, mut children, mut keys) =
        (features.list.len(), Vec::new(), Vec::new(), Vec::new());
    for values in layer.chunks(count) {
        budget.spend(move_ids.len() * (20 + 4 * count))?;
        children.clear();
        keys.splice(
            ..,
            move_ids.iter().map(|&move_id| key_of(features.step(values, move_id, &mut children))),
        );
        keys.iter().for_each(|&key| table.prefetch(key));
        for (&key, child) in keys.iter().zip(children.chunks(count)) {
            // There would be no room for the children of any more than these.
            if table.insert(key, distance) && 4 * next.len() < count * table.room {
                child.iter().try_for_each(|&value| budget.push(&mut next, value))?;
            }
        }
        if table.room == 0 {
            return Ok(Vec::new());
        }
    }
    Ok(next)
}

impl Perimeter {
    /// It has up to `size` positions, found by breadth-first search, from all that `goal_moves` reach.
    pub fn new(
        size: usize,
        features: &Features,
        move_count: usize,
        goal_moves: &[usize],
        budget: &Budget,
    ) -> Result<Self> {
        let solved =
            features.values(&Permutation::identity()).expect("each feature starts from it");
        let closure = |room, key_of: fn(Keys) -> u64| {
            let (mut table, mut all, mut newest) =
                (KeyTable::new(room, budget)?, Vec::new(), solved.clone());
            table.insert(key_of(features.keys(&solved)), 0);
            while !newest.is_empty() {
                all.extend(&newest);
                newest = expand(&newest, (features, goal_moves), (&mut table, key_of), 0, budget)?;
            }
            Result::Ok((table, all))
        };
        let (goals, _) = closure(PHASES_GOALS, |keys| keys.whole)?;
        let (mut distances, mut layer) = closure(size, |keys| keys.coset)?;
        let (all_moves, mut radius) = (Vec::from_iter(0..move_count), 0);
        while !layer.is_empty() && radius < KeyTable::MAX_NUMBER {
            radius += 1;
            layer = expand(
                &layer,
                (features, &all_moves),
                (&mut distances, |keys| keys.coset),
                radius,
                budget,
            )?;
        }
        Ok(Self { distances, radius: radius.into(), goals, move_count })
    }

    /// The moves of a shortest way through the perimeter from these `values`, if one ends in a goal. `work` counts
    /// the steps that are tried.
    pub fn descent(
        &self,
        features: &Features,
        values: &[Value],
        keys: Keys,
        work: &mut usize,
    ) -> Option<Vec<usize>> {
        let Some(nearer) = self.distances.get(keys.coset)?.checked_sub(1) else {
            return self.goals.get(keys.whole).map(|_| Vec::new());
        };
        let mut children = Vec::with_capacity(self.move_count * values.len());
        let keys = Vec::from_iter(
            (0..self.move_count).map(|move_id| features.step(values, move_id, &mut children)),
        );
        keys.iter().for_each(|keys| self.distances.prefetch(keys.coset));
        *work += self.move_count;
        keys.into_iter().zip(children.chunks(values.len())).enumerate().find_map(
            |(move_id, (keys, child))| {
                self.distances.get(keys.coset).filter(|&distance| distance == nearer)?;
                let mut path = self.descent(features, child, keys, work)?;
                path.insert(0, move_id);
                Some(path)
            },
        )
    }
}
