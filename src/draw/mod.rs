//! Pictures: positions as text and as SVG, charts, lattices, and pages for a browser.
//!
//! A `Plan` says where a puzzle's places lie, and a `Palette` how each sticker looks. A picture of a
//! position paints each place like the sticker that sits there.

mod area;
pub mod page;
mod palette;
mod plan;
mod rings;
pub mod svg;
#[cfg(test)]
mod tests;
mod text;

pub use text::Picture;
