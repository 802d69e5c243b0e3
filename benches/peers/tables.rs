//! Whole distance tables, as whole processes.

use std::process::Command;

use crate::measure::{Row, TWYST, median_seconds, peak_memory, twsearch, words_of};

/// The title, twyst's puzzle and table, and twsearch's arguments. twsearch counts no classes under
/// these symmetries.
const TABLES: [(&str, &str, &str, &str); 7] = [
    ("2x2x2", "cube2", "<U, R, F>", "--moves U,R,F main/2x2x2.tws"),
    ("Skewb", "skewb", "group()", "--moves DFR,UBR,UFL,DBL main/skewb.tws"),
    ("Corners", "cube3", "group(), only: corners", "main/2x2x2.tws"),
    ("`<R, U>`", "cube3", "<R, U>", "-F --moves U,R symm/3x3x3.tws"),
    ("M24", "m24", "group(), metric: qtm", "-F -q main/m24conway.tws"),
    (
        "Classes of the 2x2x2",
        "cube2",
        "<U, R, F>, up_to: rotations(), symmetry: symmetries(), inversion: true",
        "",
    ),
    ("Classes of the corners", "cube2", "group(), symmetry: symmetries(), inversion: true", ""),
];

/// twyst's time, its peak memory, and the counts in its table.
fn twyst(puzzle: &str, table: &str, repeats: usize) -> (f64, String, Vec<u64>) {
    let arguments = ["-p", puzzle, "-e", &format!("counts(distances({table}))")];
    let mut words = Vec::new();
    let seconds = median_seconds(repeats, || words = words_of(Command::new(TWYST).args(arguments)));
    (seconds, peak_memory(&arguments), counts_in(&words))
}

/// The numbers of a list that twyst has printed.
pub fn counts_in(words: &[String]) -> Vec<u64> {
    words.iter().map(|word| word.trim_matches(['{', ',', '}']).parse().expect("a count")).collect()
}

pub fn run() {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).to_string();
    for (work, puzzle, table, options) in TABLES {
        let (seconds, remark, counts) = &twyst(puzzle, table, 7);
        let peer_seconds = twsearch().filter(|_| !options.is_empty()).map(|mut peer| {
            peer.args(["--nowrite", "-M", "8192", "-t", &threads, "-g"]).args(options.split(' '));
            median_seconds(if options.contains("-F") { 1 } else { 5 }, || {
                let words = words_of(&mut peer);
                // With symmetry, twsearch's `cnt` counts classes and not positions.
                let key = if words.contains(&"scnt".into()) { "scnt" } else { "cnt" };
                let theirs = words.windows(2).filter(|pair| pair[0] == key && pair[1] != "0");
                assert!(theirs.map(|pair| pair[1].parse()).eq(counts.iter().map(|&n| Ok(n))));
            })
        });
        let peer = if options.is_empty() { "" } else { "twsearch" };
        Row { work, seconds: *seconds, remark, peer, peer_seconds }.print();
    }
}

/// The options for a table of the first `count` of the cube's edges.
pub fn edges(count: usize) -> String {
    let edges = ["ur", "uf", "ul", "ub", "dr", "df", "dl", "db", "fr", "fl", "br", "bl"];
    format!("group(), only: {{{}}}", edges[..count].join(", "))
}

/// Shows how time and memory grow with the count. The released twyst takes too long on more than 8.
pub fn run_edges() {
    for count in [6, 7, 8, 12] {
        let (seconds, remark, counts) = &twyst("cube3", &edges(count), 1);
        // The last edge's flip follows from the others', if all are there.
        let positions = (13 - count as u64..=12).product::<u64>() << count.min(11);
        assert_eq!(counts.iter().sum::<u64>(), positions);
        let released = std::env::var_os("TWYST_RELEASED").filter(|_| count <= 8);
        let peer_seconds = released.map(|program| {
            let source = format!("counts(distances({}))", edges(count));
            median_seconds(1, || {
                assert_eq!(
                    counts_in(&words_of(Command::new(&program).args(["-e", &source]))),
                    *counts
                )
            })
        });
        let work = &format!("{count} edges, {:.2} ns each", 1e9 * seconds / positions as f64);
        let peer = if count <= 8 { "the released twyst" } else { "" };
        Row { work, seconds: *seconds, remark, peer, peer_seconds }.print();
    }
}
