//! A search that adds moves at both ends of a solution, to rule out large subtrees of IDA*.
//!
//! If `p a X b` is solved, then so is `b p a X`, and the inverse of `X` solves the inverse of `b p a`. So a node has
//! two *ends*, a position and its inverse, and the distance of either bounds the length of `X`. That doubles the
//! views of the [`WindowTable`]. Besides, a view that needs every move that is left cannot be solved by a word whose
//! last move is hidden from it. So each end bars some moves at the other, and the search goes on at the end with fewer.
//!
//! It only says whether a subtree has a solution. [`Iteration`] still lists the solutions, so they come in the
//! same order with any tables. See Sebastiano Tronto, *The H48 optimal solver* (nissy-core, `doc/h48.md`).

use std::ops::ControlFlow;

use super::canonical::Transition;
use super::coset_problem::CosetProblem;
use super::iteration::{Iteration, Visitor};
use super::moves::SearchMoves;
use super::pruning::{Lookup, PruningTables, WindowTable};
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::perm::kernel::{Images, Kernel};
use crate::puzzle::Metric;

/// A bit for each move.
type MoveMask = u64;

/// Further views are left out.
const MAX_VIEWS: usize = 8;

/// Subtrees are tested once they are this many moves above the window's floor. That is high enough to fill the
/// batches, and low enough that testing the one with the solution again costs little.
const TESTED_HEIGHT: usize = 7;

/// About how many children are looked up at once. Few are left for the later views, and those must still overlap.
const BATCH_CHILDREN: usize = 1024;

/// The survivors that are gathered before the search goes on below them.
const BATCH_SURVIVORS: usize = 256;

pub struct BothEnds {
    pub table: WindowTable,
    /// By move.
    steps: Vec<Step>,
    /// The most probes that a move needs.
    rounds: usize,
    /// By view.
    hidden: Vec<MoveMask>,
    /// By state of the automaton, the moves that may come next, and by each of those the next state.
    canonical: Vec<(MoveMask, Vec<u16>)>,
}

/// What a move at one end does.
struct Step {
    effect: Images,
    inverse: Images,
    /// The views from which it is hidden. At the other end they do not change.
    unchanged: Vec<usize>,
    /// The views that do change. Those at the other end come first: they change most, and so prune most.
    /// The last is repeated to fill the array.
    probes: [Probe; 2 * MAX_VIEWS],
}

#[derive(Clone, Copy)]
struct Probe {
    view: u8,
    is_at_other_end: bool,
}

/// What is known of a node, without its permutations. Each array has an item for each end.
#[derive(Clone, Copy, Default)]
struct Outline {
    /// An index into the nodes of the layer above.
    parent: u32,
    /// The end at which the last move was made.
    end: u8,
    move_id: u8,
    /// Of the automaton of canonical sequences.
    states: [u16; 2],
    /// The moves that may come next.
    allowed: [MoveMask; 2],
    /// By view, a lower bound on the distance.
    bounds: [[u8; MAX_VIEWS]; 2],
}

struct Node {
    ends: [Images; 2],
    outline: Outline,
}

impl BothEnds {
    /// Whether a solution of the inverse gives one of the position, and the problem fits the search's arrays.
    pub fn suits(problem: &CosetProblem, moves: &SearchMoves) -> bool {
        problem.target.is_trivial()
            && problem.alphabet.metric != Metric::Forward
            && problem.goals.len() == 1
            && problem.alphabet.degree <= size_of::<Images>()
            && moves.has_inverses
            && moves.count() <= MoveMask::BITS as usize
    }

    pub fn new(table: WindowTable, problem: &CosetProblem, moves: &SearchMoves) -> Self {
        let mut hidden = table.hidden_moves(moves, problem.alphabet.degree);
        hidden.truncate(MAX_VIEWS);
        let step = |(move_id, effect): (usize, &Permutation)| {
            let (unchanged, changed) =
                (0..hidden.len()).partition::<Vec<_>, _>(|&view| hidden[view][move_id]);
            let probe =
                |is_at_other_end| move |view: usize| Probe { view: view as u8, is_at_other_end };
            let probes = Vec::from_iter(
                changed.into_iter().map(probe(true)).chain((0..hidden.len()).map(probe(false))),
            );

            let probes = std::array::from_fn(|round| probes[round.min(probes.len() - 1)]);
            Step {
                effect: effect.narrow_images(),
                inverse: effect.inverse().narrow_images(),
                unchanged,
                probes,
            }
        };
        let onward = |transitions: &Vec<Transition>| {
            let (mut allowed, mut states) = (0, vec![0; moves.count()]);
            for &Transition { move_id, state } in transitions {
                allowed |= 1 << move_id;
                states[usize::from(move_id)] = state as u16;
            }
            (allowed, states)
        };
        let mask = |hidden: &Vec<bool>| {
            hidden.iter().rfold(0, |mask, &is_hidden| 2 * mask + MoveMask::from(is_hidden))
        };
        let steps = Vec::from_iter(moves.effects.iter().enumerate().map(step));
        Self {
            table,
            rounds: steps
                .iter()
                .map(|step| 2 * hidden.len() - step.unchanged.len())
                .max()
                .unwrap_or(0),
            steps,
            hidden: hidden.iter().map(mask).collect(),
            canonical: moves.canonical.transitions.iter().map(onward).collect(),
        }
    }

    /// Does what [`Iteration::run`] does, and returns the number of nodes. `pruning` serves below the window.
    pub fn search(
        &self,
        (moves, pruning): (&SearchMoves, &PruningTables),
        (start, state): (&Permutation, u32),
        length: usize,
        visitor: &mut impl Visitor,
        budget: &Budget,
    ) -> Result<u64> {
        let (iteration, path) = (Iteration::new(moves, pruning), Vec::new());
        let mut search = Search {
            both_ends: self,
            moves,
            iteration,
            path,
            visitor,
            is_stopped: false,
            spare: Vec::new(),
            budget,
        };
        search.list(start, state, length)?;
        Ok(search.iteration.nodes_visited)
    }

    /// Notes a view's bound at one end of a node, and says whether `remaining` moves may still do.
    #[inline(always)]
    fn note(&self, node: &mut Outline, end: usize, view: usize, bound: u8, remaining: u8) -> bool {
        node.bounds[end % 2][view % MAX_VIEWS] = bound;
        let allowed = &mut node.allowed[1 - end % 2];
        *allowed &= !(self.hidden[view] * MoveMask::from(bound == remaining));
        (bound <= remaining) & (*allowed != 0)
    }

    /// Adds the children at the end with fewer. Between equals, the farther end is likelier to lose them.
    #[inline(always)]
    fn add_children(
        &self,
        parent: usize,
        node: &Outline,
        remaining: u8,
        children: &mut Vec<Outline>,
    ) {
        let merit = |end: usize| {
            let distance = node.bounds[end].iter().map(|&bound| i32::from(bound)).sum::<i32>();
            (node.allowed[end].count_ones(), -distance)
        };
        let end = usize::from(merit(1) < merit(0));
        let (mut move_ids, other) = (node.allowed[end], 1 - end);
        let mut shared = Outline { parent: parent as u32, end: end as u8, ..Outline::default() };
        shared.states[other] = node.states[other];
        shared.allowed[other] = self.canonical[usize::from(node.states[other])].0;
        let next_states = &self.canonical[usize::from(node.states[end])].1;
        while move_ids != 0 {
            let move_id = move_ids.trailing_zeros() as usize;
            move_ids &= move_ids - 1;
            children.push(Outline { move_id: move_id as u8, ..shared });
            let child = children.last_mut().expect("it was just pushed");
            child.states[end] = next_states[move_id];
            child.allowed[end] = self.canonical[usize::from(next_states[move_id])].0;
            for &view in &self.steps[move_id].unchanged {
                self.note(child, other, view, node.bounds[other][view], remaining);
            }
        }
    }

    /// Two permutations whose product is one end of `child`.
    #[inline(always)]
    fn factors<'a>(
        &'a self,
        parents: &'a [Node],
        child: &Outline,
        is_other_end: bool,
    ) -> [&'a Images; 2] {
        let (ends, step) =
            (&parents[child.parent as usize].ends, &self.steps[usize::from(child.move_id)]);
        let end = usize::from(child.end) % 2;
        if is_other_end { [&step.inverse, &ends[1 - end]] } else { [&ends[end], &step.effect] }
    }

    /// Moves to `survivors` the children that no view prunes, and returns the number of lookups. This is the inner loop.
    fn prune(
        &self,
        parents: &[Node],
        children: &mut [Outline],
        remaining: u8,
        survivors: &mut Vec<Node>,
    ) -> usize {
        let (mut live, mut count) = (Vec::from_iter(0..children.len()), 0);
        let mut lookups = Vec::with_capacity(live.len());
        for round in 0..self.rounds {
            let probe = |child: &Outline| self.steps[usize::from(child.move_id)].probes[round];
            lookups.clear();
            for &index in &live {
                let Probe { view, is_at_other_end } = probe(&children[index]);
                lookups.push(Lookup::of_inverse(
                    self.factors(parents, &children[index], !is_at_other_end),
                    view.into(),
                ));
            }
            self.table.look_up(&mut lookups);
            let mut kept = 0;
            for (next, lookup) in lookups.iter().enumerate() {
                let child = &mut children[live[next]];
                let Probe { view, is_at_other_end } = probe(child);
                let end = usize::from(child.end) ^ usize::from(is_at_other_end);
                live[kept] = live[next];
                kept += usize::from(self.note(child, end, view.into(), lookup.bound(), remaining));
            }
            live.truncate(kept);
            count += lookups.len();
        }
        survivors.extend(live.iter().map(|&index| {
            let outline = children[index];
            let product = |end: u8| {
                let [first, second] = self.factors(parents, &outline, end != outline.end);
                let mut product = *first;
                Kernel::best().multiply(&mut product.0, &second.0);
                product
            };
            Node { ends: [product(0), product(1)], outline }
        }));
        count
    }
}

/// One thread's search of one subtree.
struct Search<'a, V> {
    both_ends: &'a BothEnds,
    moves: &'a SearchMoves,
    /// It finishes each way that comes below the window, and counts all the nodes.
    iteration: Iteration<'a>,
    /// The moves from the subtree's root to the node that is being listed.
    path: Vec<u16>,
    visitor: &'a mut V,
    is_stopped: bool,
    /// Buffers that are not in use.
    spare: Vec<(Vec<Outline>, Vec<Node>)>,
    budget: &'a Budget,
}

impl<V: Visitor> Search<'_, V> {
    /// Visits the solutions of `position` with `remaining` moves, in order.
    fn list(&mut self, position: &Permutation, state: u32, remaining: usize) -> Result<()> {
        let (floor, path) = (self.both_ends.table.floor(), &self.path);
        if remaining <= floor + 1 {
            let mut visit = |rest: &[u16]| self.visitor.visit(&[path, rest].concat());
            let flow =
                self.iteration.run_from(position, state, remaining, &mut visit, self.budget)?;
            self.is_stopped |= flow.is_break();
            return Ok(());
        }
        if remaining <= floor + TESTED_HEIGHT {
            let states = [state as u16, 0];
            let allowed = states.map(|state| self.both_ends.canonical[usize::from(state)].0);
            let outline = Outline { states, allowed, ..Outline::default() };
            let root = Node {
                ends: [position.narrow_images(), position.inverse().narrow_images()],
                outline,
            };
            if !self.has_solution(&[root], remaining)? {
                return Ok(());
            }
        }
        for &Transition { move_id, state } in &self.moves.canonical.transitions[state as usize] {
            if !self.is_stopped {
                self.path.push(move_id);
                self.list(&position.then(self.moves.effect(move_id)), state, remaining - 1)?;
                self.path.pop();
            }
        }
        Ok(())
    }

    /// Whether some of `nodes` is solved by `remaining` moves, or the search is to stop.
    fn has_solution(&mut self, nodes: &[Node], remaining: usize) -> Result<bool> {
        let (both_ends, budget) = (self.both_ends, self.budget);
        if remaining <= both_ends.table.floor().max(1) {
            for Node { ends, outline } in nodes {
                let (position, state) =
                    (Permutation::from_bytes(&ends[0].0), outline.states[0].into());
                let mut test = |path: &[u16]| {
                    let is_solved = self.moves.after(&position, path).is_identity();
                    Ok(if is_solved { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
                };
                if self
                    .iteration
                    .run_from(&position, state, remaining, &mut test, budget)?
                    .is_break()
                {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let (mut children, mut survivors) = self.spare.pop().unwrap_or_default();
        let (left, mut is_found) = (u8::try_from(remaining - 1).unwrap_or(u8::MAX), false);
        for (parent, node) in nodes.iter().enumerate() {
            both_ends.add_children(parent, &node.outline, left, &mut children);
            let is_last = parent + 1 == nodes.len();
            if children.len() >= BATCH_CHILDREN || is_last {
                self.iteration.nodes_visited +=
                    both_ends.prune(nodes, &mut children, left, &mut survivors) as u64;
                children.clear();
            }
            if survivors.len() >= BATCH_SURVIVORS || is_last {
                budget.check()?;
                self.is_stopped |= self.visitor.should_stop(self.iteration.nodes_visited);
                is_found = self.is_stopped || self.has_solution(&survivors, remaining - 1)?;
                survivors.clear();
                if is_found {
                    break;
                }
            }
        }
        children.clear();
        self.spare.push((children, survivors));
        Ok(is_found)
    }
}
