//! Tests of the whole product, in one binary so that it is linked once.

mod bandaging;
mod checking;
#[cfg(target_os = "linux")]
mod cluster;
mod command_line;
mod data;
mod diagnostics;
mod docs;
mod files;
mod formats;
mod gap;
mod geometry;
mod layers;
mod lint;
mod lsp;
mod notation;
mod peers;
mod pictures;
mod properties;
mod released;
#[cfg(unix)]
mod repl;
mod scanning;
mod solving;
mod steps;
mod support;
#[cfg(target_os = "linux")]
mod system;
mod tables;
