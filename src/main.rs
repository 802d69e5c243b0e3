//! The `twyst` command.

use std::alloc::System;
use std::process::ExitCode;

use cap::Cap;

/// Counts the heap, so that the budget can refuse before memory runs out.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

fn main() -> ExitCode {
    twyst::cli::main(|| HEAP.allocated())
}
