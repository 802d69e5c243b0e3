//! `solve` and `shortest` beside the programs that are written for one puzzle.

use std::path::Path;
use std::process::Command;

use crate::measure::{Row, TWYST, duration, file_of, lines_of, median_seconds, words_of};
use crate::solving::{Dialogue, bytes_in, empty_cache, random_positions, vcube};

/// Seconds for each position, and the mean length that they buy.
type Sample = (f64, f64);

/// The time at which the mean length comes down to `length`. Between two samples, the length is taken to fall
/// with the logarithm of the time.
fn time_to_reach(samples: &[Sample], length: f64) -> Option<f64> {
    let reached = samples.iter().position(|&(_, mean)| mean <= length)?;
    let ((earlier, longer), (later, shorter)) =
        (samples[reached.checked_sub(1)?], samples[reached]);
    Some(earlier * (later / earlier).powf((longer - length) / (longer - shorter)))
}

/// The program at `TWYST_ROB_TWOPHASE`, given so many `milliseconds` for each position.
fn rob_twophase(positions: &[String], milliseconds: u32) -> Option<Sample> {
    let program = std::fs::canonicalize(std::env::var_os("TWYST_ROB_TWOPHASE")?).ok()?;
    let file = file_of(&String::from_iter(positions.iter().map(|it| format!("solve {it}\n"))));
    let mut command = Command::new(&program);
    command.current_dir(program.parent()?).args(["-t", "1", "-m", &milliseconds.to_string()]);
    let output = command.stdin(file.reopen().expect("it opens")).output().expect("it runs").stdout;
    let output = String::from_utf8_lossy(&output);
    let mean = |number: fn(&str) -> Option<&str>| {
        let numbers =
            Vec::from_iter(output.lines().filter_map(|line| number(line)?.parse::<f64>().ok()));
        numbers.iter().sum::<f64>() / numbers.len() as f64
    };
    let length = mean(|line| Some(line.strip_suffix(')')?.rsplit_once('(')?.1));
    Some((mean(|line| line.strip_suffix("ms")) / 1000.0, length))
}

pub fn run_two_phase() {
    let (positions, cache) = (random_positions("cube3", "facelets", 300), empty_cache());
    let sample = |effort| {
        let mut twyst = Dialogue::twyst(&["--threads", "1", "--effort", effort], &cache);
        twyst.ask(&positions[..1]);
        twyst.ask_in_batches(&positions, positions.len())
    };
    let ours = ["1", "3", "5", "10", "16"].map(sample);
    let theirs = Vec::from_iter(
        [2, 3, 5, 10, 20, 40].into_iter().filter_map(|time| rob_twophase(&positions, time)),
    );
    for length in [19.4, 19.1] {
        let (work, peer) = (&format!("The cube, to a mean of {length} moves"), "rob-twophase");
        let seconds = time_to_reach(&ours, length).expect("the efforts span it");
        Row { work, seconds, remark: "", peer, peer_seconds: time_to_reach(&theirs, length) }
            .print();
    }
}

/// The solver in the folder `TWYST_TPR`, on so many of its own random positions.
fn tpr(count: usize) -> Option<Sample> {
    let mut command = Command::new("java");
    command.current_dir(std::env::var_os("TWYST_TPR")?).args([
        "-cp",
        ".:threephase.jar:twophase.jar",
        "test",
    ]);
    let lines = lines_of(command.arg(count.to_string()));
    let (length, milliseconds) = lines.last()?.split_once('\t')?;
    Some((milliseconds.parse::<f64>().ok()? / 1000.0, length.trim().parse().ok()?))
}

/// The time of the first answer from an empty cache, and the mean of `count` later ones, on one thread.
fn first_and_later(puzzle: &str, arguments: &[&str], count: usize) -> (f64, Sample) {
    let (positions, cache) = (random_positions(puzzle, "text", count + 1), empty_cache());
    let mut twyst =
        Dialogue::twyst(&[&["-p", puzzle, "--threads", "1"], arguments].concat(), &cache);
    (twyst.ask(&positions[..1]).0, twyst.ask(&positions[1..]))
}

pub fn run_big_puzzles() {
    let puzzles =
        [("cube(4)", "1", 40), ("cube(5)", "1", 10), ("cube(7)", "1", 8), ("megaminx", "1", 20)];
    for (puzzle, effort, count) in puzzles {
        let (first, (seconds, length)) = first_and_later(puzzle, &["--effort", effort], count);
        let theirs = if puzzle == "cube(4)" { Some(tpr(count)) } else { None };
        let peer = &match theirs {
            Some(Some((_, length))) => format!("TPR, {length:.1} moves,"),
            Some(None) => "TPR".into(),
            None => String::new(),
        };
        let work = &format!("`{puzzle}`, effort {effort}");
        let remark = &format!(", {length:.1} moves; the first {}", duration(first));
        Row { work, seconds, remark, peer, peer_seconds: theirs.flatten().map(|it| it.0) }.print();
    }
}

/// One position of each size, as a whole process, to show how the time and the length grow with the points.
pub fn run_sizes() {
    let cubes = [6, 9, 13, 19].map(|size| (format!("cube({size})"), 6 * size * size, "htm", "stm"));
    let globes = [(2, 16), (4, 32), (8, 50)]
        .map(|(rows, columns)| (format!("globe({rows}, {columns})"), rows * columns, "qtm", "qtm"));
    for (puzzle, points, metric, counted_in) in cubes.into_iter().chain(globes) {
        let source = &format!(
            "print(length(solve(random(group()), metric: {metric}), metric: {counted_in}))"
        );
        let (mut command, cache, mut words) = (Command::new(TWYST), empty_cache(), Vec::new());
        command.env("TWYST_CACHE", cache.path()).args(["--seed", "1", "-p", &puzzle, "-e", source]);
        let seconds = median_seconds(1, || words = words_of(&mut command));
        let remark = &format!(
            ", {} in `{counted_in}`; {} a point",
            words[0],
            duration(seconds / f64::from(points))
        );
        Row::alone(&format!("`{puzzle}`"), seconds, remark).print();
    }
}

/// The positions are the first few of nissy-core's benchmark, from the folder `TWYST_SCRAMBLES`.
pub fn run_deep() {
    let Some(folder) = std::env::var_os("TWYST_SCRAMBLES") else {
        return println!("| Depths 17 and 18 need nissy-core's scrambles |");
    };
    // This much memory allows a table of the size of vcube's.
    let (cache, arguments) =
        (empty_cache(), ["--shortest", "--largest-tables", "--memory", "1800M"]);
    let (making, _) = Dialogue::twyst(&arguments, &cache).ask(&["R U F D L B R U F"]);
    let remark =
        &format!(", {} MB made in {}", bytes_in(cache.path()) / 1_000_000, duration(making));
    for (depth, count) in [(17, 10), (18, 3)] {
        let text =
            std::fs::read_to_string(Path::new(&folder).join(format!("scrambles-{depth}.txt")))
                .expect("it is there");
        let positions = Vec::from_iter(text.lines().take(count));
        let mut twyst = Dialogue::twyst(&[&arguments[..], &["--threads", "1"]].concat(), &cache);
        twyst.ask(&["R U F D L B R U F"]);
        let (seconds, length) = twyst.ask(&positions);
        assert_eq!(length, f64::from(depth));
        drop(twyst);
        let (work, peer) = (&format!("Depth {depth}, tables ready"), "vcube, 1,300 MB,");
        Row {
            work,
            seconds,
            remark,
            peer,
            peer_seconds: vcube("304", &positions, &depth.to_string()),
        }
        .print();
    }
}
