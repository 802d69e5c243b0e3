//! From starting the process to its exit.

use std::process::Command;

use crate::measure::{Row, TWYST, gap, median_seconds, peak_memory, words_of};

pub fn run() {
    let arguments = ["-e", "R U"];
    Row {
        work: "Start, answer `R U`, exit",
        seconds: median_seconds(201, || words_of(Command::new(TWYST).args(arguments))),
        remark: &peak_memory(&arguments),
        peer: "GAP",
        peer_seconds: gap().map(|mut gap| median_seconds(7, || words_of(&mut gap))),
        target: Some(50.0),
    }
    .print();
}
