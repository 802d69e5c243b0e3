//! The symmetries by which a table can store fewer positions: those whose conjugation is an automorphism
//! of its graph.
//!
//! The candidates are declared by the puzzle or the request, or else derived from the moves. Each is tested
//! here, so a wrong one can cost memory but cannot change a distance.

use std::sync::OnceLock;

use super::graph::Graph;
use super::index::{Layout, MAX_SYMMETRIES};
use super::up_to::elements_of;
use crate::base::{Budget, Result};
use crate::group::{Group, Symmetry};
use crate::perm::Permutation;
use crate::search::space::domain::Domain;

/// These guard the time that the planning takes. Larger problems do without symmetries, or without
/// derived ones.
const MOST_POINTS: usize = 1_000;
const MOST_POINTS_TO_DERIVE: usize = 160;
const MOST_STEPS_TO_DERIVE: usize = 64;

/// What is known of a graph's symmetries. It is worked out only when a table is large enough to need it.
pub struct Symmetries {
    /// Generators of the declared ones, on all the points of the puzzle.
    declared: Vec<Permutation>,
    domain: Domain,
    automorphisms: OnceLock<Vec<Permutation>>,
    layout: OnceLock<Option<Layout>>,
}

impl Symmetries {
    /// There are none for a bandaged puzzle, or for more positions than can be counted in a word.
    pub fn new(graph: &Graph, declared: Vec<Permutation>, domain: &Domain) -> Option<Self> {
        let is_usable = graph.shapes.is_none()
            && graph.size.bits() < 64
            && graph.colouring.degree() <= MOST_POINTS;
        let (automorphisms, layout) = Default::default();
        is_usable.then(|| Self { declared, domain: domain.clone(), automorphisms, layout })
    }

    /// The elements of the largest group of automorphisms that is found, the identity first.
    pub fn automorphisms(&self, graph: &Graph, budget: &Budget) -> Result<&[Permutation]> {
        if let Some(known) = self.automorphisms.get() {
            return Ok(known);
        }
        let declared = few_elements(Group::new(self.declared.clone()), budget)?;
        let declared =
            graph.automorphisms_among(self.domain.symmetries(&declared), |by| by, budget)?;
        let derived = derived(graph, budget)?;
        Ok(self
            .automorphisms
            .get_or_init(|| if derived.len() > declared.len() { derived } else { declared }))
    }

    /// The layout that leaves rows out by them, if there is one.
    pub fn layout(&self, graph: &Graph, budget: &Budget) -> Result<Option<&Layout>> {
        if let Some(known) = self.layout.get() {
            return Ok(known.as_ref());
        }
        let layout = Layout::reduced(graph, self.automorphisms(graph, budget)?, budget)?;
        Ok(self.layout.get_or_init(|| layout).as_ref())
    }
}

/// The elements of a group of automorphisms that the steps show.
fn derived(graph: &Graph, budget: &Budget) -> Result<Vec<Permutation>> {
    let (degree, mut found) = (graph.colouring.degree(), Vec::new());
    if degree <= MOST_POINTS_TO_DERIVE && graph.steps.len() <= MOST_STEPS_TO_DERIVE {
        found = Group::new(graph.steps.clone()).move_symmetries(degree, budget)?;
    }
    let mut found = graph.automorphisms_among(found, |symmetry| &symmetry.on_points, budget)?;
    found.sort_by_cached_key(|symmetry| (symmetry.reversals > 0, symmetry.rank()));
    let generators = Symmetry::generators(found.iter(), budget)?;
    few_elements(
        Group::new(generators.iter().map(|symmetry| symmetry.on_points.clone()).collect()),
        budget,
    )
}

/// The elements of `group`, or of the stabiliser of some points if it is too large.
fn few_elements(mut group: Group, budget: &Budget) -> Result<Vec<Permutation>> {
    while group.order(budget)? > MAX_SYMMETRIES.into() {
        let shortest =
            group.orbits().into_iter().min_by_key(Vec::len).expect("it moves some points");
        group = group.stabilizer(&shortest[..1], budget)?;
    }
    elements_of(&group, budget)
}

impl Graph {
    /// Those `candidates` whose permutation is an automorphism. A test goes through all the starts, so a product of
    /// those that have passed is spared it.
    pub fn automorphisms_among<T>(
        &self,
        candidates: Vec<T>,
        permutation: impl Fn(&T) -> &Permutation,
        budget: &Budget,
    ) -> Result<Vec<T>> {
        let (mut kept, mut passed) = (Vec::new(), Group::trivial());
        for candidate in candidates {
            let symmetry = permutation(&candidate);
            if !passed.contains(symmetry, budget)? {
                if !self.has_automorphism(symmetry, budget)? {
                    continue;
                }
                passed = passed.joined(std::slice::from_ref(symmetry), budget)?;
            }
            kept.push(candidate);
        }
        Ok(kept)
    }

    /// Whether conjugation by `symmetry` permutes the positions, the moves, the free steps and the starts.
    /// Then it changes no distance, and no count of the moves that lead farther.
    fn has_automorphism(&self, symmetry: &Permutation, budget: &Budget) -> Result<bool> {
        let (colouring, inverse) = (&self.colouring, symmetry.inverse());
        budget.spend(10 * colouring.degree() * (self.steps.len() + self.starts.len()))?;
        let conjugate = |element: &Permutation| inverse.then(element).then(symmetry);
        let permutes = |steps: &[Permutation]| {
            let (mut steps, mut images) =
                (steps.to_vec(), Vec::from_iter(steps.iter().map(conjugate)));
            steps.sort_unstable();
            images.sort_unstable();
            steps == images
        };
        let (moves, free) = self.steps.split_at(self.move_count);
        Ok(colouring.preserves_blanks(symmetry)
            && colouring.preserves_classes(symmetry)
            && permutes(moves)
            && permutes(free)
            && self
                .starts
                .values()
                .all(|start| self.starts.contains_key(&self.state(&conjugate(start))))
            && Group::new(vec![symmetry.clone()]).normalises(&self.group, budget)?)
    }
}
