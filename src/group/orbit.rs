//! Where a group can take each point.

use super::Group;
use crate::perm::Point;

impl Group {
    /// The orbits of two points or more, each ascending, in the order of their least points.
    pub fn orbits(&self) -> Vec<Vec<Point>> {
        let mut seen = vec![false; self.width()];
        let mut orbits = Vec::new();
        for start in self.moved() {
            if std::mem::replace(&mut seen[start as usize], true) {
                continue;
            }
            let mut orbit = vec![start];
            let mut next = 0;
            while let Some(&point) = orbit.get(next) {
                let images = self.generators.iter().map(|generator| generator.image(point));
                orbit.extend(images.filter(|&to| !std::mem::replace(&mut seen[to as usize], true)));
                next += 1;
            }
            orbit.sort_unstable();
            orbits.push(orbit);
        }
        orbits
    }

    /// The points that some element moves, ascending.
    pub(crate) fn moved(&self) -> Vec<Point> {
        let is_moved = |&point: &Point| self.generators.iter().any(|g| g.image(point) != point);
        (0..self.width() as Point).filter(is_moved).collect()
    }
}
