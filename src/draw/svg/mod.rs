//! Pictures as SVG.

mod arrows;
mod chart;
mod drawing;
mod lattice;
mod layer;
mod position;
mod scene;

pub use chart::chart;
pub use drawing::{Drawing, escaped};
pub use lattice::{Node, lattice};
pub use position::{Artist, View};
