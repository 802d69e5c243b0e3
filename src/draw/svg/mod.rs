//! Pictures as SVG.
//!
//! For a position, `scene` and `layer` lay the places out in pixels, `position` paints them, and `arrows`
//! adds the cycles. `chart` draws distance tables, `plot` any numbers, and `lattice` and `cayley` groups. All write
//! through a `Drawing`.

mod arrows;
mod cayley;
mod chart;
mod drawing;
mod lattice;
mod layer;
mod plot;
mod position;
mod scene;

pub use cayley::cayley;
pub use chart::chart;
pub use drawing::{Align, Drawing, FAINT, escaped};
pub use lattice::{LatticeNode, lattice};
pub use plot::{Plot, PlotStyle, Series};
pub use position::{Renderer, View};
pub use scene::{Scene, Style, viewpoint};
