//! Loading the library's puzzles, as whole processes.

use std::process::Command;

use crate::measure::{Row, TWYST, gap, median_seconds, peak_memory, words_of};

pub fn run() {
    let cubing = std::env::var_os("TWYST_CUBING").map(|folder| {
        let script = ["--input-type=module", "-e", r#"import "cubing/puzzles""#];
        median_seconds(15, || words_of(Command::new("node").current_dir(&folder).args(script)))
    });
    let gap = gap().map(|mut gap| median_seconds(7, || words_of(&mut gap)));
    let rows = [
        ("megaminx", "node loading cubing.js", cubing, 1.0),
        ("cube(7)", "node loading cubing.js", cubing, 1.0),
        ("cube(33)", "GAP starting", gap, 0.1),
        ("dotto", "GAP starting", gap, 0.1),
    ];
    for (puzzle, peer, peer_seconds, target) in rows {
        let arguments = ["-p", puzzle, "-e", "order(R)"];
        let seconds = median_seconds(15, || words_of(Command::new(TWYST).args(arguments)));
        let (work, remark) = (&format!("`use {puzzle}`"), &peak_memory(&arguments));
        Row { work, seconds, remark, peer, peer_seconds, target: Some(target) }.print();
    }
}
