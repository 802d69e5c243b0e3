//! What a group is made of: its factors, normal subgroups and classes.

pub(super) mod classes;
mod describe;
mod lattice;
mod layer;
mod lifting;
mod names;
mod orders;
mod series;
mod simple;

pub use describe::Name;
