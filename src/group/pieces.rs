//! Finding a puzzle's pieces from its moves alone.

use rustc_hash::FxHashMap;

use super::Group;
use crate::base::{Budget, Result};
use crate::perm::Point;

impl Group {
    /// The moved points, gathered into those that go together: wherever they are taken, each
    /// generator moves all of them or none.
    pub(crate) fn pieces(&self, budget: &Budget) -> Result<Vec<Vec<Point>>> {
        let mut points = self.moved();
        let (mut kinds, mut count) = (vec![0u32; self.width()], 0);
        // Splitting goes on until the generators keep the kinds, as when an automaton is minimised.
        while count < points.len() {
            let before = count;
            for generator in self.generators() {
                budget.spend(20 * points.len())?;
                let mut finer = FxHashMap::default();
                let split = |&point: &Point| {
                    let image = generator.image(point);
                    let (key, next) = (
                        (kinds[point as usize], kinds[image as usize], image == point),
                        finer.len(),
                    );
                    *finer.entry(key).or_insert(next as u32)
                };
                let new = Vec::from_iter(points.iter().map(split));
                points.iter().zip(new).for_each(|(&point, kind)| kinds[point as usize] = kind);
                count = finer.len();
            }
            if count == before {
                break;
            }
        }
        points.sort_by_key(|&point| kinds[point as usize]);
        Ok(points
            .chunk_by(|&a, &b| kinds[a as usize] == kinds[b as usize])
            .map(<[_]>::to_vec)
            .collect())
    }
}
