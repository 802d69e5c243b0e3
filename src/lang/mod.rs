//! The language: what names stand for, and what programs compute.
//!
//! A statement is first resolved against the scope, which splits its words and fixes the meaning
//! of every name, and then evaluated.

mod advice;
mod alg;
#[cfg(feature = "cli")]
pub mod batch;
pub mod builtins;
mod define;
pub mod difference;
mod eval;
#[cfg(feature = "cli")]
pub mod examine;
#[cfg(feature = "cli")]
pub mod facts;
#[cfg(feature = "cli")]
pub mod game;
mod host;
mod interpreter;
#[cfg(feature = "cli")]
mod journal;
mod judge;
pub mod library;
mod load;
mod named_file;
mod public;
#[cfg(feature = "cli")]
pub mod reader;
mod resolve;
mod scope;
mod solving;
mod statement;
mod table_file;
mod term;
pub mod value;

pub use host::{Claim, Host};
#[cfg(feature = "cli")]
pub use host::{Side, Sides};
pub use interpreter::Interpreter;
#[cfg(feature = "cli")]
pub(crate) use interpreter::source_file;
#[cfg(feature = "cli")]
pub use load::{cannot_read, cannot_write};
pub use public::Value;
