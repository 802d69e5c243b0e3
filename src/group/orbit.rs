//! Where a group can take each point. The work is linear in the size of the generators.

use super::Group;
use crate::perm::{Classes, Point};

impl Group {
    /// The orbits of two points or more, each ascending, in the order of their least points.
    pub fn orbits(&self) -> Vec<Vec<Point>> {
        let mut classes = Classes::new(self.width());
        for generator in &self.generators {
            generator.moved().for_each(|point| classes.join(point, generator.image(point)));
        }
        let mut points = self.moved();
        let least = classes.into_least();
        points.sort_by_key(|&point| least[point as usize]);
        points
            .chunk_by(|&a, &b| least[a as usize] == least[b as usize])
            .map(<[_]>::to_vec)
            .collect()
    }

    /// The points that some element moves, ascending.
    pub(crate) fn moved(&self) -> Vec<Point> {
        let mut is_moved = vec![false; self.width()];
        self.generators
            .iter()
            .flat_map(|g| g.moved())
            .for_each(|point| is_moved[point as usize] = true);
        (0..).zip(is_moved).filter_map(|(point, is_moved)| is_moved.then_some(point)).collect()
    }
}
