//! The language: what names stand for, and what programs compute.
//!
//! `interpreter` is the entry point, and `program` runs one statement at a time. Each expression is
//! first resolved against the scope (`resolve`), which splits its words and fixes the meaning of
//! every name, and is then evaluated (`eval`).

pub mod builtins;
pub mod eval;
mod interpreter;
pub mod library;
pub mod program;
pub mod resolve;
pub mod value;

pub use eval::host::{Captioned, Claim, Host, Sides};
pub use interpreter::{FIRST_PUZZLE, Interpreter, source_file};
pub use value::public::Value;
