//! Times twyst beside whichever peers are installed, and prints the table of `docs/benchmarks.md`.
//!
//! A row has a peer only where that does the same job. Both get the same input, and their answers
//! must agree.

mod bandaged;
mod checking;
mod cluster;
mod cubers;
mod groups;
mod loading;
mod maneuvers;
mod manhattan;
mod measure;
mod orders;
mod puzzles;
mod queries;
mod solving;
mod specialists;
mod startup;
mod sweep;
mod tables;

fn main() {
    // Any other argument picks the sections whose names hold it. Cargo itself passes `--bench`.
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let sections: [(&str, fn()); 27] = [
        ("startup", startup::run),
        ("loading", loading::run),
        ("maneuvers", maneuvers::run),
        ("cube", groups::run),
        ("orders", orders::run),
        ("queries", queries::run),
        ("larger", orders::run_larger),
        ("tables", tables::run),
        ("edges", tables::run_edges),
        ("cluster", cluster::run),
        ("solving", solving::run),
        ("imported", solving::run_imported),
        ("shortest", solving::run_shortest),
        ("twophase", specialists::run_two_phase),
        ("big", specialists::run_big_puzzles),
        ("sizes", specialists::run_sizes),
        ("deep", specialists::run_deep),
        ("steps", sweep::run_steps),
        ("niss", cubers::run_niss),
        ("pll", cubers::run_pll),
        ("insertions", cubers::run_insertions),
        ("methods", cubers::run_methods),
        ("bicube", bandaged::run_bicube),
        ("square1", bandaged::run_square1),
        ("sliding", bandaged::run_sliding),
        ("checking", checking::run),
        ("sweep", sweep::run),
    ];
    println!("| Work | twyst | Peer | Ratio |\n| --- | --- | --- | --- |");
    for (name, run) in sections {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word.as_str())) {
            run();
        }
    }
}
