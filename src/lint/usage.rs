//! How regularly the generators use the points.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Case;
use super::changes::points;
use crate::base::Result;
use crate::perm::Point;
use crate::puzzle::Role;

/// Grows slowly with how many others there are.
fn commonness(others: i32) -> i32 {
    (others.max(0) + 1).ilog2() as i32
}

/// Which generators name or move each point.
#[derive(Default)]
pub struct Usage {
    users: FxHashMap<Point, Vec<usize>>,
    /// How many points have just these users, and how many have this number of users.
    together: FxHashMap<Vec<usize>, i32>,
    as_often: FxHashMap<usize, i32>,
    /// How many points two generators share, and how many pairs share this many.
    shared: FxHashMap<(usize, usize), i32>,
    sharing: FxHashMap<i32, i32>,
}

impl Usage {
    pub fn of(case: &Case) -> Result<Self> {
        let mut usage = Self::default();
        for (number, turn) in case.with_role(Role::Generator) {
            let used: FxHashSet<Point> = match turn.written {
                Some(written) => points(written).map(|(point, _)| *point).collect(),
                None => turn.permutation.moved().collect(),
            };
            used.into_iter().for_each(|point| usage.users.entry(point).or_default().push(number));
        }
        for own in usage.users.values() {
            case.budget.allocate::<[usize; 3]>(own.len().pow(2))?;
            *usage.together.entry(own.clone()).or_default() += 1;
            *usage.as_often.entry(own.len()).or_default() += 1;
            let pairs = own.iter().flat_map(|&a| own.iter().map(move |&b| (a, b)));
            pairs
                .filter(|(a, b)| a != b)
                .for_each(|pair| *usage.shared.entry(pair).or_default() += 1);
        }
        let pairs = case.with_role(Role::Generator).count().pow(2) - usage.shared.len();
        usage.sharing.insert(0, pairs as i32);
        usage.shared.values().for_each(|&count| *usage.sharing.entry(count).or_default() += 1);
        Ok(usage)
    }

    pub fn users(&self, point: Point) -> &[usize] {
        self.users.get(&point).map_or(&[], Vec::as_slice)
    }

    /// How much better `point` would fit in, if `turn` began or ceased to use it.
    pub fn gain(&self, point: Point, turn: usize) -> i32 {
        let (now, mut then) = (self.users(point), self.users(point).to_vec());
        match then.binary_search(&turn) {
            Ok(index) => _ = then.remove(index),
            Err(index) => then.insert(index, turn),
        }
        // A point counts itself among those like it, as it is now.
        let fit = |users: &[usize], own: i32| {
            let counts = [self.together.get(users), self.as_often.get(&users.len())];
            let [mates, peers] = counts.map(|count| count.unwrap_or(&0) - own);
            3 * i32::from(mates > 0) + commonness(peers)
        };
        fit(&then, 0) - fit(now, 1)
    }

    /// How much more usual the overlaps of `turn` would be with `to` in the place of `from`.
    pub fn overlap_gain(&self, turn: usize, from: Option<Point>, to: Point) -> i32 {
        let (lost, won) = (from.map_or(&[][..], |from| self.users(from)), self.users(to));
        let losses = lost
            .iter()
            .filter(|other| **other != turn && !won.contains(other))
            .map(|&other| (other, -1));
        let wins = won.iter().filter(|other| !lost.contains(other)).map(|&other| (other, 1));
        let gain = |(other, step): (usize, i32)| {
            let now = self.shared.get(&(turn, other)).copied().unwrap_or(0);
            let pairs = |count: i32| self.sharing.get(&count).copied().unwrap_or(0);
            // Each pair is counted in both orders.
            commonness(pairs(now + step) / 2) - commonness(pairs(now) / 2 - 1)
        };
        losses.chain(wins).map(gain).sum()
    }
}
