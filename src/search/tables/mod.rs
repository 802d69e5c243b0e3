//! Distance tables, or God's algorithm: how many moves each position is from the goal.
//!
//! A [`Model`] turns a [`TableRequest`] into a plain [`graph`]. A breadth-first search ([`bfs`])
//! finds each distance in that graph and keeps it in a [`store`]. A dense store does so under the
//! number that an [`index`] gives the position, and leaves out those that [`symmetries`] give.
//! The finished [`Table`] answers queries, and counts symmetry [`classes`].

mod bfs;
mod classes;
mod forecast;
mod graph;
mod index;
mod model;
mod request;
mod soundness;
mod store;
mod symmetries;
mod table;
#[cfg(test)]
pub(super) mod tests;
mod up_to;

pub use bfs::{Bfs, BfsOptions};
pub use model::Model;
pub use request::{NotPreserved, Route, SymmetryFlaw, TableRequest};
pub use store::{dismiss, serve};
pub use table::{DistanceRow, Table};
