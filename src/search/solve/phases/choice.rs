//! Choosing the features of a phase, from what the group of its goal preserves.
//!
//! That group keeps each point within a *zone*, allows each colour only some patterns there, keeps some pieces
//! together in *bundles*, leaves some at home, and has only some parities. Each of those gives features.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::feature::{Feature, Features, Joint, key_term};
use super::goal::alike_sets;
use super::plan::arrangements;
use super::space::Space;
use crate::base::{Budget, Result};
use crate::group::Group;
use crate::perm::{Permutation, Point, UnionFind};
use crate::search::solve::coset_problem::CosetProblem;
use crate::search::solve::moves::SearchMoves;
use crate::search::solve::thresholds::*;
use crate::search::space::coset_hash::colouring_of;

/// The most orbits whose parities are followed.
const MAX_SIGNS: usize = 12;

pub struct Chooser<'a> {
    /// Its group is that of the phase's moves.
    pub problem: &'a CosetProblem,
    /// Those of the whole puzzle, which show which pieces are neighbours.
    pub generators: &'a [Permutation],
    pub moves: &'a SearchMoves,
    pub goal: &'a Group,
    /// The phase's moves that lie in the goal.
    pub goal_moves: &'a [usize],
    pub colours: &'a [u32],
    /// Those made so far, each with the images of its cells' points.
    pub spaces: Vec<(Arc<Space>, Vec<Point>)>,
    pub budget: &'a Budget,
}

impl Chooser<'_> {
    /// There are none if one would be too large.
    pub fn features(&mut self) -> Result<Option<Features>> {
        let alike = alike_sets(self.colours);
        let is_distinct =
            |points: &Vec<Point>| points.iter().all(|&point| alike.contains(&vec![point]));
        let mut bundles = self.goal.pieces(self.budget)?;
        let bundles_before = self.problem.group.pieces(self.budget)?;
        bundles.retain(|bundle| {
            bundle.len() > 1 && is_distinct(bundle) && !bundles_before.contains(bundle)
        });

        let (mut features, mut patterns) = (Vec::new(), Vec::new());
        // One point of such a piece says where all of it is. These features come first, and none is idle.
        let in_play = self.goal.moved();
        let is_placed = |points: &&Vec<Point>| {
            is_distinct(points) && points.iter().all(|point| !in_play.contains(point))
        };
        let placed = Vec::from_iter(bundles_before.iter().filter(is_placed).map(|piece| piece[0]));
        for &point in &placed {
            features.push(self.set_feature(&[point], point)?);
        }
        let relations = self.relations(&bundles);
        for bundle in &bundles {
            let key = |images: &[Point]| {
                let placed = || bundle.iter().zip(images);
                let pairs = placed()
                    .flat_map(|(a, at)| placed().map(move |(b, other)| ([*a, *b], at, other)));
                pairs
                    .map(|(pair, at, other)| key_term((relations[&pair], at, other)))
                    .fold(0, u64::wrapping_add)
            };
            features
                .push(self.feature(&Vec::from_iter(bundle.iter().map(|&point| vec![point])), key)?);
        }
        let (bundled, orbits, mut zones) =
            (bundles.concat(), self.problem.group.orbits(), self.zones(&alike));
        zones.retain(|zone| zone.len() > 1);
        for zone in zones.iter().filter(|zone| !bundled.contains(&zone[0])) {
            let colours =
                Vec::from_iter(alike.iter().filter(|set| zone.contains(&set[0])).cloned());
            // Where one or two zones fill what is left of an orbit, the rest of it says where the larger is.
            let is_beside = |other: &&Vec<Point>| {
                orbits.iter().any(|orbit| orbit.contains(&zone[0]) && orbit.contains(&other[0]))
            };
            let rivals = Vec::from_iter(zones.iter().filter(is_beside));
            if rivals.len() > 2
                || rivals.iter().any(|other| (other.len(), other[0]) > (zone.len(), zone[0]))
            {
                self.add_zone(&colours, zone[0], &mut features)?;
            }
            // The pattern of a colour matters unless the goal allows every way to spread it over the zone.
            for set in colours.iter().skip(1).filter(|set| set.len() > 1) {
                let ways = (0..set.len())
                    .map(|at| (zone.len() - at) as f64 / (at + 1) as f64)
                    .product::<f64>();
                if self.size(self.goal, std::slice::from_ref(set))? < ways.round() {
                    patterns.push(self.set_feature(set, set[0])?);
                }
            }
        }
        let [features, patterns] = [features, patterns].map(Option::<Vec<Feature>>::from_iter);
        let (Some(mut list), Some(mut patterns)) = (features, patterns) else { return Ok(None) };
        let signs = Space::of_signs(
            orbits.into_iter().filter(is_distinct).take(MAX_SIGNS).collect(),
            self.moves,
        );
        let keys = (0..signs.size()).map(key_term).collect();
        list.retain(|feature| !feature.is_idle);
        patterns.retain(|feature| !feature.is_idle);
        list.push(Feature::new(
            signs.into(),
            Permutation::identity(),
            keys,
            self.goal_moves,
            self.budget,
        )?);
        let first_pattern = list.len();
        list.extend(patterns);
        Ok(Some(Features { joints: self.joints(&placed, &list)?, list, first_pattern }))
    }

    /// A joint for each two of the `placed` points that enough generators move both of.
    fn joints(&self, placed: &[Point], list: &[Feature]) -> Result<Vec<Joint>> {
        let pairs =
            (0..placed.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let are_neighbours = |pair: &[usize; 2]| {
            let moves_both = |generator: &&Permutation| {
                pair.iter().all(|&at| generator.image(placed[at]) != placed[at])
            };
            self.generators.iter().filter(moves_both).count() >= JOINT_GENERATORS
        };
        pairs
            .filter(are_neighbours)
            .map(|pair| Joint::new(list, pair, self.goal_moves, self.budget))
            .collect()
    }

    /// The orbits of the goal, with those joined that share a colour.
    fn zones(&self, alike: &[Vec<Point>]) -> Vec<Vec<Point>> {
        let mut zones = UnionFind::new(self.colours.len());
        self.goal.generators().iter().for_each(|generator| zones.join_cycles(generator));
        alike.iter().for_each(|set| set.iter().for_each(|&point| _ = zones.join(set[0], point)));
        zones.gather((0..self.colours.len() as Point).collect())
    }

    /// For each pair of points in a bundle, the first pair of its orbit under the goal.
    fn relations(&self, bundles: &[Vec<Point>]) -> FxHashMap<[Point; 2], [Point; 2]> {
        let mut relations = FxHashMap::default();
        for bundle in bundles {
            for first in bundle.iter().flat_map(|&a| bundle.iter().map(move |&b| [a, b])) {
                let mut pending = vec![first];
                while let Some(pair) = pending.pop() {
                    relations.entry(pair).or_insert_with(|| {
                        pending.extend(
                            self.goal.generators().iter().map(|it| pair.map(|at| it.image(at))),
                        );
                        first
                    });
                }
            }
        }
        relations
    }

    /// Adds where the points of some `colours` are, as one feature if that is small enough, or else by halves.
    fn add_zone(
        &mut self,
        colours: &[Vec<Point>],
        zone: Point,
        features: &mut Vec<Option<Feature>>,
    ) -> Result<()> {
        match self.set_feature(&colours.concat(), zone)? {
            None if colours.len() > 1 => {
                let (first, second) = colours.split_at(colours.len() / 2);
                self.add_zone(first, zone, features)?;
                self.add_zone(second, zone, features)?;
            }
            feature => features.push(feature),
        }
        Ok(())
    }

    /// Where `points` are, as a set. The key does not tell them from other points with this `label`.
    fn set_feature(&mut self, points: &[Point], label: Point) -> Result<Option<Feature>> {
        let key = |images: &[Point]| {
            images.iter().map(|at| key_term((label, at))).fold(0, u64::wrapping_add)
        };
        self.feature(&[points.to_vec()], key)
    }

    fn size(&self, group: &Group, cells: &[Vec<Point>]) -> Result<f64> {
        arrangements(group, &colouring_of(cells, self.colours.len()), self.budget)
    }

    /// `key` is given the images of the points of `cells`.
    fn feature(
        &mut self,
        cells: &[Vec<Point>],
        key: impl Fn(&[Point]) -> u64,
    ) -> Result<Option<Feature>> {
        let degree = self.colours.len();
        if !self.spaces.iter().any(|(space, _)| space.renaming(cells, degree).is_some()) {
            let size = self.size(&self.problem.group, cells)?;
            if size > PHASES_FEATURE_VALUES {
                return Ok(None);
            }
            let (space, images) = Space::of_cells(
                cells.to_vec(),
                size as usize,
                &self.problem.alphabet,
                self.moves,
                self.budget,
            )?;
            self.spaces.push((space.into(), images));
        }
        let feature = |(space, images): &(Arc<Space>, Vec<Point>)| {
            let renaming = space.renaming(cells, degree)?;
            let keys = images.chunks(images.len() / space.size()).map(&key).collect();
            Some(Feature::new(space.clone(), renaming, keys, self.goal_moves, self.budget))
        };
        self.spaces.iter().find_map(feature).transpose()
    }
}
