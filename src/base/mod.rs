//! What every layer shares: source positions, diagnostics, limits and the budget.

mod breadth_first;
mod budget;
mod cluster;
mod diagnostic;
mod file_errors;
pub mod limits;
mod minimise;
pub mod numbers;
mod parallel;
mod partial_results;
pub mod primes;
mod shard_files;
mod source;
mod stack;
pub mod wording;

pub use breadth_first::breadth_first;
pub use budget::{Budget, Progress, system_clock};
#[cfg(any(test, feature = "mpi"))]
pub use cluster::Transport;
pub use cluster::{Cluster, Parcels};
pub use diagnostic::{At, Diagnostic, DiagnosticKind, Result};
pub(crate) use diagnostic::{Fix, bail, error};
pub use file_errors::{cannot_read, cannot_write};
pub use minimise::minimise;
pub use parallel::locked;
pub use partial_results::PartialResults;
pub use shard_files::{ShardAccess, ShardFiles, ShardName};
pub use source::Span;
pub use stack::{Deep, deep, with_stack};
