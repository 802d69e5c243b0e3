//! Pictures: positions as text and as SVG, charts, lattices, and pages for a browser.
//!
//! A *place* is where a sticker can sit. A `Plan` lays the places out, for the cube as a net of 54
//! squares, and a `Palette` gives each sticker a colour and a label. `text` and `svg` draw a position by
//! painting each place like the sticker that sits there, `page` wraps SVG in HTML, and `print` converts it for paper.
//! `animation` describes a puzzle to the player that moves it in a browser.

pub mod animation;
mod latex;
pub mod page;
mod palette;
mod plan;
mod plane;
#[cfg(feature = "print")]
pub mod print;
mod rings;
pub mod svg;
mod symmetric_layout;
#[cfg(test)]
mod tests;
mod text;

pub use latex::latex_text;
pub use text::Picture;
