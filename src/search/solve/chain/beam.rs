//! Beam search down a subgroup chain.
//!
//! Solving each phase as cheaply as possible leaves the later ones a random position. Following
//! many ways at once comes upon some for which the later phases are short too. Nodes are expanded
//! in the order of their cost so far, and of each cost only the `width` most promising are kept.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{PhaseTable, SubgroupChain};
use crate::base::wording::with_commas;
use crate::base::{Budget, Result};
use crate::perm::Permutation;
use crate::perm::kernel::SCATTER;
use crate::search::solve::thresholds::BEAM_BRANCHING;
use crate::search::space::alphabet::{Alphabet, MacroMove, Word};

struct Node {
    position: Permutation,
    /// The index of the first phase that the position has yet to finish.
    phase: usize,
    from: Option<Edge>,
}

/// A node, and a macro move of its phase.
#[derive(Clone, Copy)]
struct Edge {
    parent: usize,
    macro_id: usize,
}

/// A node that may be made. The most promising sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// A guess at the cost still to come.
    estimate: u32,
    /// A hash, which breaks ties without favouring any move.
    tie_break: u32,
    phase: u32,
    parent: u32,
    macro_id: u32,
}

/// The candidates that have one cost so far.
#[derive(Default)]
struct Bucket {
    candidates: Vec<Candidate>,
    /// No candidate that is worse than this will be taken.
    cutoff: Option<Candidate>,
    /// The one that is farthest down the chain is taken in any case, so that the search ends.
    deepest: Option<Candidate>,
}

impl Bucket {
    #[inline]
    fn add(&mut self, new: Candidate, width: usize) {
        if self.deepest.is_none_or(|old| (new.phase, old.estimate) > (old.phase, new.estimate)) {
            self.deepest = Some(new);
        }
        if self.cutoff.is_none_or(|cutoff| new < cutoff) {
            self.candidates.push(new);
            if self.candidates.len() == 4 * width {
                self.cutoff = Some(*self.candidates.select_nth_unstable(2 * width).1);
                self.candidates.truncate(2 * width);
            }
        }
    }
}

struct Beam<'a> {
    tables: &'a [PhaseTable],
    width: usize,
    /// By phase, a guess at the cost of all later ones: the sum of their tenth-percentile
    /// distances.
    later_costs: Vec<u64>,
    nodes: Vec<Node>,
    /// By the cost so far.
    buckets: BTreeMap<u64, Bucket>,
}

impl SubgroupChain {
    /// A word that takes one of `starts` into the last subgroup. It expands about `nodes`
    /// positions.
    pub fn beam_search(
        &self,
        alphabet: &Alphabet,
        starts: &[Permutation],
        nodes: usize,
        budget: &Budget,
    ) -> Result<Word> {
        let greedy = self.descent(alphabet, &starts[0], budget)?;
        let greedy = alphabet.joined(greedy.iter().map(|macro_move| &macro_move.word));
        let (tables, bound) = (&self.tables[..], alphabet.cost(&greedy));
        let guesses = tables.iter().map(|table| table.tenth_percentile);
        let later_costs =
            (0..=tables.len()).map(|phase| guesses.clone().skip(phase + 1).sum()).collect();
        // The nodes are shared among the costs that a solution is likely to pass through.
        let likely_cost = guesses.map(|guess| guess + 1).sum::<u64>().max(bound / 8);
        let width = alphabet.scaled(nodes / likely_cost.max(1) as usize);
        let mut beam =
            Beam { tables, width, later_costs, nodes: Vec::new(), buckets: BTreeMap::new() };
        for start in starts {
            let (phase, _) = beam.unfinished_phase(start, 0);
            if phase == tables.len() {
                return Ok(Word::new());
            }
            beam.expand(Node { position: start.clone(), phase, from: None }, 0, budget)?;
        }
        let last_edge = beam.run(bound, budget)?;
        let (nodes, width) = (beam.nodes.len(), beam.width);
        budget.log(|| {
            format!("beam search: {} nodes, {} wide", with_commas(nodes), with_commas(width))
        });
        Ok(last_edge.map_or(greedy, |edge| beam.word(alphabet, edge)))
    }
}

impl Beam<'_> {
    /// The last edge of the first solution, if there is one that costs less than `bound`.
    fn run(&mut self, bound: u64, budget: &Budget) -> Result<Option<Edge>> {
        let mut seen = FxHashSet::default();
        while let Some((cost, mut bucket)) =
            self.buckets.pop_first().filter(|&(cost, _)| cost < bound)
        {
            bucket.candidates.sort_unstable();
            let max_nodes = self.nodes.len() + self.width;
            for candidate in bucket.deepest.into_iter().chain(bucket.candidates) {
                let (parent, phase) = (candidate.parent as usize, candidate.phase as usize);
                let edge = Edge { parent, macro_id: candidate.macro_id as usize };
                if phase == self.tables.len() {
                    return Ok(Some(edge));
                } else if self.nodes.len() > max_nodes {
                    break;
                }
                let position = self.nodes[parent].position.then(&self.macro_of(edge).effect);
                if seen.insert(FxBuildHasher.hash_one(&position)) {
                    self.expand(Node { position, phase, from: Some(edge) }, cost, budget)?;
                }
            }
        }
        Ok(None)
    }

    fn macro_of(&self, edge: Edge) -> &MacroMove {
        &self.tables[self.nodes[edge.parent].phase].macros[edge.macro_id]
    }

    /// The first phase from `first` on that `position` has yet to finish, and its distance there.
    fn unfinished_phase(&self, position: &Permutation, first: usize) -> (usize, u64) {
        let mut distances = self.tables.iter().enumerate().skip(first).map(|(phase, table)| {
            let entry = table.entry(table.hasher.of(position));
            (phase, entry.map_or(u32::MAX.into(), |entry| entry.distance()))
        });
        distances.find(|&(_, distance)| distance > 0).unwrap_or((self.tables.len(), 0))
    }

    /// Adds `node`, which was reached at `cost`, and puts its children in their buckets.
    fn expand(&mut self, node: Node, cost: u64, budget: &Budget) -> Result<()> {
        let table = &self.tables[node.phase];
        budget.spend(BEAM_BRANCHING * table.hasher.nanoseconds() + 4 * node.position.width())?;
        let images = table.images_under(&node.position);
        // It tries the cheapest macro moves, and the one that the table says leads nearer.
        let nearer = table.entry(table.hasher.of(&node.position)).map(|entry| entry.macro_id());
        let cheapest = 0..table.macros.len().min(BEAM_BRANCHING);
        let tried = cheapest.chain(nearer.filter(|&macro_id| macro_id >= BEAM_BRANCHING));
        let keyed = |macro_id: usize| {
            let key = table.hasher.after(&images, &table.macros[macro_id].effect);
            table.prefetch(key);
            (macro_id, key)
        };
        let parent = self.nodes.len() as u32;
        for (macro_id, key) in Vec::from_iter(tried.map(keyed)) {
            let MacroMove { effect, cost: macro_cost, .. } = &table.macros[macro_id];
            let (phase, distance) = match table.entry(key).map(|entry| entry.distance()) {
                Some(0) => self.unfinished_phase(&node.position.then(effect), node.phase + 1),
                Some(distance) => (node.phase, distance),
                None => continue,
            };
            let estimate = u32::try_from(distance + self.later_costs[phase]).unwrap_or(u32::MAX);
            let tie_break = ((key ^ u64::from(parent)).wrapping_mul(SCATTER) >> 32) as u32;
            let (phase, macro_id) = (phase as u32, macro_id as u32);
            let candidate = Candidate { estimate, tie_break, phase, parent, macro_id };
            self.buckets.entry(cost + macro_cost).or_default().add(candidate, self.width);
        }
        budget.push(&mut self.nodes, node)
    }

    /// The word of the path that ends with the edge `last`.
    fn word(&self, alphabet: &Alphabet, last: Edge) -> Word {
        let edges = std::iter::successors(Some(last), |edge| self.nodes[edge.parent].from);
        let words = Vec::from_iter(edges.map(|edge| &self.macro_of(edge).word));
        alphabet.joined(words.into_iter().rev())
    }
}
