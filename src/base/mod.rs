//! What every layer shares: source positions, diagnostics, limits and the budget.

mod breadth_first;
mod budget;
mod diagnostic;
pub mod limits;
mod minimise;
pub mod numbers;
mod parallel;
mod partial_results;
pub mod primes;
mod source;
mod stack;
pub mod wording;

pub use breadth_first::breadth_first;
pub use budget::{Budget, Progress, system_clock};
pub use diagnostic::{At, Diagnostic, DiagnosticKind, Result};
pub(crate) use diagnostic::{Fix, bail, error};
pub use minimise::minimise;
pub use parallel::locked;
pub use partial_results::PartialResults;
pub use source::Span;
pub use stack::{Deep, deep, with_stack};
