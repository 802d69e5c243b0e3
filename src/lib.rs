//! A language for permutation puzzles.
//!
//! An [`Interpreter`] runs programs, and a [`Host`] gives them files and takes their output.
//! [`Permutation`] and [`Group`] can also be used on their own.
//!
//! ```
//! use twyst::{Budget, Interpreter};
//!
//! let mut twyst = Interpreter::new();
//! let effect = twyst.evaluate("effect([R' D R, U])")?;
//! assert_eq!(effect.text(&Budget::default())?, "(urf ubr lfd)");
//!
//! let two_faces = twyst.evaluate("<R, U>")?;
//! let group = two_faces.as_group().unwrap();
//! assert_eq!(group.order(&Budget::default())?, 73_483_200u32.into());
//! # Ok::<(), twyst::Diagnostic>(())
//! ```
#![deny(unsafe_code)]
#![warn(missing_docs)]
// Some of `session` and `check` serves only the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod base;
#[doc(hidden)]
pub mod browser;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod draw;
mod formats;
#[cfg(test)]
mod fuzzing;
mod group;
mod lang;
mod lint;
mod notation;
mod perm;
mod puzzle;
mod search;
mod session;
mod syntax;
#[cfg(test)]
mod testing;

pub use base::{Budget, Diagnostic, DiagnosticKind, Span};
pub use draw::Picture;
pub use group::Group;
pub use lang::{Claim, Host, Interpreter, Value};
pub use num_bigint::{BigInt, BigUint};
pub use perm::{Permutation, Point};
