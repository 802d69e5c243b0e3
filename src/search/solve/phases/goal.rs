//! The exact test of a phase's goal: whether some element of a group makes the points look as a position does.
//!
//! Features miss some ties between parities, such as that of the 4x4x4's corners to its paired edges. A position
//! that broke one would lure the next beam, and never be solved. The test sifts, as a stabiliser chain does: first
//! through the sets of points that look alike, and then through the other points.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Result};
use crate::group::{Group, Mark};
use crate::perm::{Permutation, Point};
use crate::search::space::domain::Domain;

pub struct GoalTest {
    domain: Domain,
    levels: Vec<Level>,
    /// The points that have a colour of their own.
    distinct: Vec<Point>,
    /// The elements that keep every level's set in place, as they act on those points.
    rest: Group,
}

struct Level {
    alike: Vec<Point>,
    /// By an image of those points, an element that takes it back, and keeps the earlier levels' sets in place.
    returns: FxHashMap<Vec<Point>, Permutation>,
}

fn image(points: &[Point], element: &Permutation) -> Vec<Point> {
    let mut image = Vec::from_iter(points.iter().map(|&point| element.image(point)));
    image.sort_unstable();
    image
}

impl GoalTest {
    /// It looks only at `domain`, and at the colours there. `generators` act on the whole problem.
    pub fn new(domain: Domain, generators: &[Permutation], budget: &Budget) -> Result<Self> {
        let mut group = Group::new(generators.iter().map(|it| domain.restricted(it)).collect());
        let (sets, singles): (Vec<_>, Vec<_>) =
            alike_sets(domain.colouring.colours()).into_iter().partition(|set| set.len() > 1);
        let mut levels = Vec::new();
        for alike in sets {
            let (mut returns, mut pending) = (FxHashMap::default(), vec![Permutation::identity()]);
            while let Some(element) = pending.pop() {
                budget.allocate::<Point>(element.width() + 100)?;
                returns.entry(image(&alike, &element)).or_insert_with(|| {
                    pending
                        .extend(group.generators().iter().map(|generator| element.then(generator)));
                    element.inverse()
                });
            }
            group = group.stabilizer_of(&Mark::set(&alike), budget)?;
            levels.push(Level { alike, returns });
        }
        let distinct = singles.concat();
        let rest = group.mapped(|element| element.restricted(&distinct), budget)?;
        Ok(Self { domain, levels, distinct, rest })
    }

    /// `position` is one of the whole problem.
    pub fn holds(&self, position: &Permutation, budget: &Budget) -> Result<bool> {
        let mut position = self.domain.restricted(position);
        for Level { alike, returns } in &self.levels {
            let Some(back) = returns.get(&image(alike, &position)) else { return Ok(false) };
            position.append(back);
        }
        self.rest.contains(&position.restricted(&self.distinct), budget)
    }
}

/// The points of each colour, in the order of their first points.
pub fn alike_sets(colours: &[u32]) -> Vec<Vec<Point>> {
    let mut by_colour = indexmap::IndexMap::<_, Vec<Point>>::default();
    (0..).zip(colours).for_each(|(point, colour)| by_colour.entry(colour).or_default().push(point));
    by_colour.into_values().collect()
}
