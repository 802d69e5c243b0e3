//! The shapes that some moves reach, and the moves between them. These form a groupoid.
//!
//! Take a spanning tree of the shapes, and let `t(s)` be the effect of its path from the root to
//! `s`. The maneuvers that return to the root form a group. By Schreier's lemma the elements
//! `t(s) m t(s')'` generate it, for the moves `m` from `s` to `s'`. Each position is one of its elements
//! followed by one `t(s)`, so every question about positions comes down to that ordinary group.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use num_bigint::BigInt;
use rand::{Rng, RngExt};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::mechanism::Labelling;
use super::shape_graph::{BLOCKED, Branch, ShapeGraph};
use super::{Mechanism, Motion, Shape};
use crate::base::wording::with_commas;
use crate::base::{Budget, Diagnostic, Result, error, limits, locked};
use crate::group::{Group, Mark};
use crate::perm::{Permutation, Point};
use crate::puzzle::model::Move;

/// How many lists of shapes a puzzle keeps.
const MOST_KEPT: usize = 4;

/// Up to this many generators of the loops, none is redundant. After that they join in batches,
/// since each batch needs the group's order proved again.
const FEW_LOOPS: usize = 16;

/// One move of a search: some turns in a row, made `repeats` times.
#[derive(Clone)]
pub struct ShapeStep {
    pub effect: Permutation,
    /// Empty for a bare permutation.
    pub turns: Vec<(Arc<Move>, BigInt)>,
    pub repeats: u64,
}

impl PartialEq for ShapeStep {
    fn eq(&self, other: &Self) -> bool {
        fn written(step: &ShapeStep) -> impl Iterator<Item = (&String, &BigInt)> {
            step.turns.iter().map(|(turn, count)| (&turn.name, count))
        }
        self.effect == other.effect
            && self.repeats == other.repeats
            && written(self).eq(written(other))
    }
}

/// The shapes that some steps reach from a root, numbered in the order of their distance from it.
pub struct Shapes {
    labelling: Labelling,
    /// The inverse of each is among them.
    pub steps: Vec<ShapeStep>,
    shapes: IndexSet<Shape, FxBuildHasher>,
    pub graph: Arc<ShapeGraph>,
    loops: OnceLock<Loops>,
}

/// Shapes are their graph, together with what each looks like.
impl Deref for Shapes {
    type Target = ShapeGraph;

    fn deref(&self) -> &ShapeGraph {
        &self.graph
    }
}

/// The maneuvers that return to the root.
pub struct Loops {
    pub group: Group,
    /// The steps of each of its generators.
    pub words: Vec<Vec<usize>>,
}

impl Mechanism {
    /// The shapes that `steps` reach from `position`, which must count as a position. The root is the
    /// solved shape if that is among them.
    pub fn shapes(
        &self,
        steps: &[ShapeStep],
        position: &Permutation,
        budget: &Budget,
    ) -> Result<Arc<Shapes>> {
        let listed_with = |position: &Permutation| {
            let fits =
                |known: &&Arc<Shapes>| known.number_of(position).is_some() && known.steps == steps;
            if let Some(known) = locked(&self.listed).iter().find(fits) {
                return Ok(known.clone());
            }
            let shapes = Arc::new(Shapes::new(self, steps, self.shape_of(position), budget)?);
            let mut listed = locked(&self.listed);
            listed.truncate(MOST_KEPT - 1);
            listed.insert(0, shapes.clone());
            Ok::<_, Diagnostic>(shapes)
        };
        let from_solved = listed_with(&Permutation::identity())?;
        if from_solved.number_of(position).is_some() {
            Ok(from_solved)
        } else {
            listed_with(position)
        }
    }

    fn motions(&self, step: &ShapeStep, budget: &Budget) -> Result<Vec<Motion>> {
        budget.allocate::<[u8; 16]>((1 + step.turns.len()) * step.effect.width())?;
        Ok(match &step.turns[..] {
            [] => vec![self.free_motion(step.effect.clone())],
            turns => turns.iter().map(|(turn, count)| self.motion(turn, count)).collect(),
        })
    }

    /// The shape after all of `motions`, if none is blocked and it counts as a position.
    fn after_all(&self, shape: &Shape, motions: &[Motion], repeats: u64) -> Option<Shape> {
        let mut motions = (0..repeats).flat_map(|_| motions);
        let first = self.after(shape, motions.next()?)?;
        let last = motions.try_fold(first, |shape, motion| self.after(&shape, motion))?;
        self.misplaced(&last).is_none().then_some(last)
    }
}

impl Shapes {
    /// Lists the shapes by breadth-first search.
    fn new(
        mechanism: &Mechanism,
        steps: &[ShapeStep],
        root: Shape,
        budget: &Budget,
    ) -> Result<Self> {
        let (task, labelling) = (budget.task("listing shapes"), mechanism.labelling.clone());
        let motions =
            steps.iter().map(|step| mechanism.motions(step, budget)).collect::<Result<Vec<_>>>()?;
        let cost = steps.len() * 8 + labelling.place_count() * steps.len().min(32);
        let limit = limits::SHAPES.min(limits::SHAPE_WORK / cost.max(1));
        let (outward, homeward) = Default::default();
        let mut tree = vec![Branch { parent: 0, step: 0, depth: 0, outward, homeward }];
        let (mut shapes, mut targets) =
            (IndexSet::<_, FxBuildHasher>::from_iter([root]), Vec::new());
        let mut source = 0;
        while let Some(shape) = shapes.get_index(source).cloned() {
            for (number, (step, motions)) in (0..).zip(steps.iter().zip(&motions)) {
                budget.spend(
                    labelling.place_count().saturating_mul(motions.len() * step.repeats as usize),
                )?;
                let target = mechanism
                    .after_all(&shape, motions, step.repeats)
                    .map(|next| shapes.insert_full(next));
                budget.push(&mut targets, target.map_or(BLOCKED, |(target, _)| target as u32))?;
                if let Some((_, true)) = target {
                    budget.allocate::<[Point; 3]>(step.effect.width())?;
                    let outward = tree[source].outward.then(&step.effect);
                    let (depth, homeward) = (tree[source].depth + 1, outward.inverse());
                    budget.push(
                        &mut tree,
                        Branch { parent: source as u32, step: number, depth, outward, homeward },
                    )?;
                }
            }
            if shapes.len() > limit {
                return Err(error!(
                    "there are too many shapes to list: the limit for these moves is {}",
                    with_commas(limit)
                )
                .note("maneuvers can still be made, tested and drawn")
                .hint("fewer moves reach fewer shapes, as in `<R, U>`"));
            }
            source += 1;
            if source % 1024 == 0 {
                task.report(shapes.len());
            }
        }
        let effects = steps.iter().map(|step| step.effect.clone()).collect();
        let graph = Arc::new(ShapeGraph { effects, targets, tree });
        Ok(Self { labelling, steps: steps.to_vec(), shapes, graph, loops: OnceLock::new() })
    }

    /// Whether both have the same root. Under the same steps they are then the same list.
    pub fn has_root_of(&self, other: &Self) -> bool {
        self.shapes[0] == other.shapes[0]
    }

    /// Whether there is one shape and no step is blocked in it, so that the positions are a group.
    pub fn is_group(&self) -> bool {
        self.targets.iter().all(|&target| target == 0)
    }

    /// Whether positions that look alike under these `colours` of the stickers have one shape.
    pub fn are_shown_by(&self, colours: &[u32]) -> bool {
        self.labelling.is_shown_by(colours)
    }

    /// The number of the shape of `position`, if it is listed.
    pub fn number_of(&self, position: &Permutation) -> Option<usize> {
        self.number_undone_by(&position.inverse())
    }

    /// The same for the position whose inverse is `inverse`.
    #[inline]
    pub fn number_undone_by(&self, inverse: &Permutation) -> Option<usize> {
        self.shapes.get_index_of(&self.labelling.shape_undone_by(inverse))
    }

    /// The shapes on the way from `shape` to the root, which is left out.
    fn ancestry(&self, shape: usize) -> impl Iterator<Item = usize> {
        let parent = |&shape: &usize| Some(self.tree[shape].parent as usize);
        std::iter::successors(Some(shape), parent).take_while(|&shape| shape > 0)
    }

    /// The steps of a shortest path from the root to `shape`.
    pub fn path_to(&self, shape: usize) -> Vec<usize> {
        let mut steps =
            Vec::from_iter(self.ancestry(shape).map(|shape| self.tree[shape].step as usize));
        steps.reverse();
        steps
    }

    /// The steps of that path backwards.
    pub fn path_from(&self, shape: usize) -> Vec<usize> {
        self.ancestry(shape)
            .map(|shape| self.undoing(shape, self.tree[shape].step as usize))
            .collect()
    }

    /// The step that undoes `step`, which has just led to `shape`.
    pub fn undoing(&self, shape: usize, step: usize) -> usize {
        let inverse = self.steps[step].effect.inverse();
        let mut exits = self.exits(shape).map(|(step, _)| step);
        exits.find(|&step| self.steps[step].effect == inverse).expect("every step can be undone")
    }

    /// The group of the maneuvers that return to the root, with the shortest Schreier generators
    /// that generate it.
    pub fn loops(&self, budget: &Budget) -> Result<&Loops> {
        if let Some(loops) = self.loops.get() {
            return Ok(loops);
        }
        let (_task, mut edges) =
            (budget.task("finding the maneuvers that keep the shape"), Vec::new());
        for source in 0..self.count() {
            // An edge and its inverse give inverse generators.
            for (step, target) in self.exits(source).filter(|&(_, target)| source <= target) {
                let length = self.tree[source].depth + self.tree[target].depth;
                budget.push(&mut edges, [length, source as u32, step as u32, target as u32])?;
            }
        }
        edges.sort_unstable();
        let (mut group, mut batch, mut words) = (Group::trivial(), Vec::new(), Vec::new());
        let joined =
            |group: &Group, batch: &[Permutation]| Group::new([group.generators(), batch].concat());
        for [_, source, step, target] in
            edges.into_iter().map(|edge| edge.map(|number| number as usize))
        {
            budget.spend(4 * self.steps[step].effect.width())?;
            let (_, generator) = self.schreier_generator(source, step).expect("it is an exit");
            if generator.is_identity()
                || batch.contains(&generator)
                || group.contains(&generator, budget)?
            {
                continue;
            }
            words.push([self.path_to(source), vec![step], self.path_from(target)].concat());
            batch.push(generator);
            if words.len() <= FEW_LOOPS || 2 * batch.len() >= words.len() {
                group = joined(&group, &std::mem::take(&mut batch));
            }
        }
        let group = if batch.is_empty() { group } else { joined(&group, &batch) };
        Ok(self.loops.get_or_init(|| Loops { group, words }))
    }

    /// Whether the steps reach exactly `position` from solved, which must be the root.
    pub fn contains(&self, position: &Permutation, budget: &Budget) -> Result<bool> {
        let Some(shape) = self.number_of(position) else { return Ok(false) };
        self.loops(budget)?.group.contains(&position.then(self.homeward(shape)), budget)
    }

    /// A position that the steps reach from solved, each being equally likely.
    pub fn random(&self, rng: &mut impl Rng, budget: &Budget) -> Result<Permutation> {
        let shape = rng.random_range(0..self.count() as u32) as usize;
        Ok(self.loops(budget)?.group.random(rng, budget)?.then(self.outward(shape)))
    }

    /// A loop after which `from` looks like `to` under `colours`, if there is one.
    pub fn transporter(
        &self,
        from: &Permutation,
        to: &Permutation,
        colours: &Mark,
        budget: &Budget,
    ) -> Result<Option<Permutation>> {
        let (loops, exact) = (&self.loops(budget)?.group, from.inverse().then(to));
        if loops.contains(&exact, budget)? {
            return Ok(Some(exact));
        }
        loops.transporter(&colours.image_under(from), &colours.image_under(to), budget)
    }

    /// The positions that look like `goal` under `colours`, and that the steps reach from `start`:
    /// one in each shape that has any. The shape of `start` must be listed.
    pub fn look_alikes(
        &self,
        start: &Permutation,
        goal: &Permutation,
        colours: &[u32],
        budget: &Budget,
    ) -> Result<Vec<Permutation>> {
        let candidates = match self.are_shown_by(colours) {
            true => Vec::from_iter(self.number_of(goal)),
            false => Vec::from_iter(0..self.count()),
        };
        let start = start.then(self.homeward(self.number_of(start).expect("the shape is listed")));
        // No loop changes how many stickers of each colour an orbit has, which rules most shapes out.
        let mut orbit_of = Vec::from_iter(0..colours.len() as Point);
        for orbit in self.loops(budget)?.group.orbits() {
            orbit.iter().for_each(|&point| orbit_of[point as usize] = orbit[0]);
        }
        let census = |position: &Permutation| {
            let mut counts = FxHashMap::<_, u32>::default();
            for (sticker, &colour) in (0..).zip(colours) {
                *counts.entry((orbit_of[position.image(sticker) as usize], colour)).or_default() +=
                    1;
            }
            counts
        };
        let (wanted, mark, mut found) =
            (census(&start), Mark::Colours(colours.to_vec()), Vec::new());
        for shape in candidates {
            budget.spend(20 * colours.len())?;
            let at_root = goal.then(self.homeward(shape));
            if census(&at_root) == wanted
                && let Some(way) = self.transporter(&start, &at_root, &mark, budget)?
            {
                budget.push(&mut found, start.then(&way).then(self.outward(shape)))?;
            }
        }
        Ok(found)
    }

    /// Adds which step leads where to `hasher`, in a form that is the same on every machine.
    pub fn hash_into(&self, hasher: &mut xxhash_rust::xxh3::Xxh3Default) {
        self.targets.iter().for_each(|target| hasher.update(&target.to_le_bytes()));
    }
}
