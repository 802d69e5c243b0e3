//! One iteration of IDA*: a depth-first search through the canonical words of one length.
//!
//! A node is a word so far. Its children come from the canonical-sequence automaton, and a child is
//! pruned if any view of a pruning table needs more moves than remain. No permutation is multiplied
//! here: a node carries only its symmetry coordinates, which move tables update.
//!
//! A lookup in a large table waits on main memory. So each level of the stack holds a batch of
//! nodes, whose lookups overlap. The words still come out in the moves' lexicographic order.

use std::ops::ControlFlow;

use super::canonical::Transition;
use super::moves::SearchMoves;
use super::pruning::{PruningTables, SymCoordinate};
use crate::base::{Budget, Result};
use crate::perm::Permutation;

/// About how many nodes are looked up at once.
const BATCH_NODES: usize = 384;
/// The fixed cost of a batch, which is counted as this many nodes.
const BATCH_OVERHEAD: u64 = 4;
/// The budget is asked for time after every `1 << POLL_BITS` nodes.
const POLL_BITS: u32 = 16;

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// An index into the nodes of the layer above.
    pub parent: u32,
    /// The move from that parent.
    pub move_id: u16,
    /// The state of the canonical-sequence automaton after that move.
    pub state: u32,
}

/// One level of the depth-first search's stack: a batch of nodes at the same depth.
#[derive(Default)]
pub struct Layer {
    pub nodes: Vec<Node>,
    /// By view, and then by node.
    pub coordinates: Vec<Vec<SymCoordinate>>,
    /// The indices of the nodes that no view has pruned.
    pub live: Vec<u32>,
    /// By live node, a bit for each move that the first view may not prune, as that view conjugates the moves. It
    /// is empty if that is not known.
    pub promising: Vec<u32>,
    /// How many of the live nodes have been expanded, or in the last layer visited.
    expanded: usize,
}

impl Layer {
    /// Adds the children of the first live node that has not been expanded.
    #[inline(always)]
    fn add_next_children(&self, moves: &SearchMoves, children: &mut Vec<Node>) {
        let parent = self.live[self.expanded];
        let transitions = &moves.canonical.transitions[self.nodes[parent as usize].state as usize];
        let child = |&Transition { move_id, state }| Node { parent, move_id, state };
        let Some(&promising) = self.promising.get(self.expanded) else {
            return children.extend(transitions.iter().map(child));
        };
        let conjugates = moves.conjugates_by(self.coordinates[0][parent as usize].symmetry.into());
        let mut kept = 0u32;
        for transition in transitions.iter().rev() {
            kept = kept << 1 | promising >> (conjugates[usize::from(transition.move_id)] % 32) & 1;
        }
        while kept != 0 {
            children.push(child(&transitions[kept.trailing_zeros() as usize]));
            kept &= kept - 1;
        }
    }
}

/// Its buffers and its count of nodes carry over from one run to the next.
pub struct Iteration<'a> {
    moves: &'a SearchMoves,
    pruning: &'a PruningTables,
    layers: Vec<Layer>,
    path: Vec<u16>,
    pub nodes_visited: u64,
}

/// Receives the leaves of an iteration.
pub trait Visitor {
    /// Takes a path of the full length that was not pruned. The tables see only part of the puzzle,
    /// so the visitor must test whether it is a solution.
    fn visit(&mut self, path: &[u16]) -> Result<ControlFlow<()>>;

    /// Is told which root the next path starts from.
    fn set_root(&mut self, _root: usize) {}

    /// Is called now and then, with the number of nodes visited so far.
    fn should_stop(&mut self, _nodes: u64) -> bool {
        false
    }
}

impl<F: FnMut(&[u16]) -> Result<ControlFlow<()>>> Visitor for F {
    fn visit(&mut self, path: &[u16]) -> Result<ControlFlow<()>> {
        self(path)
    }
}

impl<'a> Iteration<'a> {
    pub fn new(moves: &'a SearchMoves, pruning: &'a PruningTables) -> Self {
        Self { moves, pruning, layers: Vec::new(), path: Vec::new(), nodes_visited: 0 }
    }

    /// Visits the words of `length` that may solve each of `roots` in turn. A root has a coordinate for each view.
    /// The automaton starts in `state`.
    pub fn run(
        &mut self,
        roots: &[impl AsRef<[SymCoordinate]>],
        state: u32,
        length: usize,
        visitor: &mut impl Visitor,
        budget: &Budget,
    ) -> Result<ControlFlow<()>> {
        let views = self.pruning.view_count();
        while self.layers.len() <= length {
            budget.allocate::<SymCoordinate>(2 * BATCH_NODES * (1 + views))?;
            self.layers.push(Layer { coordinates: vec![Vec::new(); views], ..Layer::default() });
        }
        let top = &mut self.layers[0];
        for (view, in_view) in top.coordinates.iter_mut().enumerate() {
            in_view.clear();
            in_view.extend(roots.iter().map(|root| root.as_ref()[view]));
        }
        top.nodes.clear();
        top.nodes.resize(roots.len(), Node { state, ..Node::default() });
        top.live.clear();
        top.live.extend(
            (0..roots.len() as u32)
                .filter(|&root| PruningTables::bound(roots[root as usize].as_ref()) <= length),
        );
        top.expanded = 0;
        let mut depth = 0;
        loop {
            let layer = &mut self.layers[depth];
            if layer.expanded == layer.live.len() {
                let Some(above) = depth.checked_sub(1) else {
                    return Ok(ControlFlow::Continue(()));
                };
                depth = above;
            } else if depth == length {
                layer.expanded += 1;
                visitor.set_root(self.trace_path(length));
                if visitor.visit(&self.path)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            } else {
                let nodes_before = self.nodes_visited;
                depth += 1;
                self.expand(depth, length - depth);
                if nodes_before >> POLL_BITS != self.nodes_visited >> POLL_BITS {
                    budget.check()?;
                }
                if visitor.should_stop(self.nodes_visited) {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
    }

    /// The same, from a position.
    pub fn run_from(
        &mut self,
        position: &Permutation,
        state: u32,
        length: usize,
        visitor: &mut impl Visitor,
        budget: &Budget,
    ) -> Result<ControlFlow<()>> {
        let coordinates = Vec::from_iter(self.pruning.coordinates(self.moves, position));
        self.run(&[coordinates], state, length, visitor, budget)
    }

    /// Fills the layer at `depth` with the children of the next few live nodes above it, and prunes
    /// those that `remaining` moves cannot solve.
    fn expand(&mut self, depth: usize, remaining: usize) {
        let [above, layer] = self.layers.get_disjoint_mut([depth - 1, depth]).expect("they differ");
        layer.nodes.clear();
        while above.expanded < above.live.len() && layer.nodes.len() < BATCH_NODES {
            above.add_next_children(self.moves, &mut layer.nodes);
            above.expanded += 1;
        }
        let count = layer.nodes.len();
        layer.live.clear();
        layer.live.extend(0..count as u32);
        for (view, parents) in above.coordinates.iter().enumerate() {
            let children = &mut layer.coordinates[view];
            children.resize(children.len().max(count), SymCoordinate::default());
            self.pruning.prune_by_view(view, self.moves, parents, layer, remaining);
        }
        self.pruning.prune_by_last_move(layer, remaining);
        self.pruning.recall_moves(layer, remaining, self.moves);
        layer.expanded = 0;
        self.nodes_visited += count as u64 + BATCH_OVERHEAD;
    }

    /// Sets `path` to the moves of the leaf that was just taken, by following its parents. It returns the root.
    fn trace_path(&mut self, length: usize) -> usize {
        self.path.resize(length, 0);
        let mut index = self.layers[length].live[self.layers[length].expanded - 1];
        for (move_id, layer) in self.path.iter_mut().zip(&self.layers[1..]).rev() {
            let node = layer.nodes[index as usize];
            (*move_id, index) = (node.move_id, node.parent);
        }
        index as usize
    }
}
