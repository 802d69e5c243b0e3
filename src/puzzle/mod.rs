//! Puzzles: a permutation group on stickers, seen as pieces, moves and maneuvers.
//!
//! `model` defines a puzzle, `maneuver` sequences of its moves, and `state` its positions.
//! `geometry` builds a puzzle by cutting a solid, `dialects` reads and writes maneuvers as people do,
//! `steps` has the goals and cases of a solving method, and `explain` puts results into words. Each uses only those named before it.

mod dialects;
mod explain;
pub mod geometry;
mod maneuver;
mod model;
mod state;
pub mod steps;

pub use dialects::{Fit, ReadOptions, Reader};
pub use explain::{LetterScheme, RepairGoal};
pub use maneuver::{Axes, Element, Legend, Maneuver, Metric, Product, Stage, Subgroup, Weights};
pub use model::{
    Colour, Cost, DeclaredMetric, DeclaredStep, Draft, DraftMove, Layout, Markings, Move,
    NetPolygon, Outline, Owner, Piece, Puzzle, PuzzleBuilder, Role, Rule, RuleKind, Set,
    ShapeGraph, Shapes, Slot, WrittenCycles, twist_sign,
};
pub use state::{BandagedMoves, Blocks};
