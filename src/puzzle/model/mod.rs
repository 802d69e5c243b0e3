//! What a puzzle is: stickers gathered into pieces, the named moves that permute them, and colours.

mod appearance;
mod bandaging;
mod builder;
mod colouring;
mod draft;
mod inherit;
mod layers;
mod layout;
mod markings;
mod moves;
mod owner;
mod puzzle;
mod sets;

pub use appearance::{Colour, NetPolygon};
pub use bandaging::{
    Bandaging, Mechanism, Obstacle, Rule, RuleKind, ShapeGraph, ShapeStep, Shapes,
};
pub use builder::PuzzleBuilder;
pub use draft::{Draft, DraftMove, WrittenCycles};
pub use layers::{LayerRange, LayerStyle};
pub use layout::{Layout, Piece, twist_sign};
pub use markings::{Markings, Outline};
pub use moves::{Cost, DeclaredMetric, Move, Role};
pub use owner::Owner;
pub use puzzle::{DeclaredStep, Puzzle};
pub use sets::{Set, Slot};
