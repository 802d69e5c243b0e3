//! The shapes of a bandaged puzzle as bare numbers: which step leads where, and a path to each. That is
//! all that filling a distance table needs to know of them.

use serde::{Deserialize, Serialize};

use crate::perm::Permutation;

/// The target of a step that is blocked.
pub(super) const BLOCKED: u32 = u32::MAX;

#[derive(Serialize, Deserialize)]
pub struct ShapeGraph {
    /// The effect of each step.
    pub(super) effects: Vec<Permutation>,
    /// By shape and then by step, the shape that it leads to.
    pub(super) targets: Vec<u32>,
    /// By shape, its place in the spanning tree.
    pub(super) tree: Vec<Branch>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Branch {
    pub parent: u32,
    pub step: u32,
    pub depth: u32,
    /// The effect of the path from the root, and its inverse.
    pub outward: Permutation,
    pub homeward: Permutation,
}

impl ShapeGraph {
    pub fn count(&self) -> usize {
        self.tree.len()
    }

    /// The shape that `step` leads to, unless it is blocked.
    #[inline]
    pub fn after(&self, shape: usize, step: usize) -> Option<usize> {
        Some(self.targets[shape * self.effects.len() + step])
            .filter(|&target| target != BLOCKED)
            .map(|target| target as usize)
    }

    /// Each step that `shape` allows, with the shape that it leads to.
    pub fn exits(&self, shape: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..self.effects.len()).filter_map(move |step| Some((step, self.after(shape, step)?)))
    }

    /// The effect of a shortest path from the root to `shape`.
    pub fn outward(&self, shape: usize) -> &Permutation {
        &self.tree[shape].outward
    }

    /// The effect of that path backwards.
    pub fn homeward(&self, shape: usize) -> &Permutation {
        &self.tree[shape].homeward
    }

    /// The shape that `step` leads to, and the loop that goes out to `shape`, makes it, and comes home.
    pub fn schreier_generator(&self, shape: usize, step: usize) -> Option<(usize, Permutation)> {
        let target = self.after(shape, step)?;
        Some((target, self.outward(shape).then(&self.effects[step]).then(self.homeward(target))))
    }
}
