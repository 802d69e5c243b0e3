//! Short and shortest solutions, through `twyst solve`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::{TempDir, tempdir};

use crate::measure::{Row, TWYST, file_of, median_seconds, twsearch, words_of};

const DEPTH_15: [&str; 3] = [
    "U' L2 F2 R2 B2 L F2 D B' U' D2 F D' R' F",
    "R2 U2 L2 U' L' D R2 U2 F L U2 F D' F' U",
    "U2 L' U2 D' F2 L2 D L D' B2 D B U L2 F'",
];
const DEPTH_16: [&str; 3] = [
    "R L2 D' F' R' U' F' B D R2 U2 B' R D F' B'",
    "D R' U2 B' L F R' F2 L' F L' U L D2 R2 L2",
    "F L2 D2 F' U2 D L' U2 D2 F' R' F' B' L2 B' D",
];

const KOCIEMBA: &str = "
import kociemba, sys, time
lines = open(sys.argv[1]).read().split()
kociemba.solve(lines[0])
start = time.perf_counter()
moves = sum(len(kociemba.solve(line).split()) for line in lines)
print(time.perf_counter() - start, moves / len(lines))";

/// A running program that answers a line at a time.
pub struct Dialogue {
    child: Child,
    output: BufReader<ChildStdout>,
    is_answer: fn(&str) -> bool,
}

impl Dialogue {
    fn new(command: &mut Command, is_answer: fn(&str) -> bool) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = piped.spawn().expect("it starts");
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        Self { child, output, is_answer }
    }

    pub fn twyst(arguments: &[&str], cache: &TempDir) -> Self {
        let mut command = Command::new(TWYST);
        Self::new(command.env("TWYST_CACHE", cache.path()).arg("solve").args(arguments), |_| true)
    }

    fn twsearch() -> Option<Self> {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).to_string();
        let arguments = ["--nowrite", "-M", "2048", "-t", &threads, "-s", "symm/3x3x3.tws"];
        Some(Self::new(twsearch()?.args(arguments), |line| line.starts_with(' ')))
    }

    /// The mean time and the mean length of the answers. Each question waits for the previous answer.
    pub fn ask(&mut self, questions: &[impl AsRef<str>]) -> (f64, f64) {
        self.ask_in_batches(questions, 1)
    }

    /// The same, with `size` questions at a time. They must fit in a pipe.
    pub fn ask_in_batches(&mut self, questions: &[impl AsRef<str>], size: usize) -> (f64, f64) {
        let mut moves = 0;
        let seconds = median_seconds(1, || {
            for batch in questions.chunks(size) {
                let input = self.child.stdin.as_mut().expect("it is piped");
                batch.iter().for_each(|question| {
                    writeln!(input, "{}", question.as_ref()).expect("it reads")
                });
                let lines = (&mut self.output).lines().map_while(Result::ok);
                let answers =
                    Vec::from_iter(lines.filter(|line| (self.is_answer)(line)).take(batch.len()));
                assert_eq!(answers.len(), batch.len());
                for answer in answers {
                    assert!(!answer.starts_with("error"), "{answer}");
                    // A rotation is free.
                    let is_turn =
                        |word: &&str| !word.starts_with(['x', 'y', 'z']) && !word.contains('v');
                    moves += answer.split_whitespace().filter(is_turn).count();
                }
            }
        });
        (seconds / questions.len() as f64, moves as f64 / questions.len() as f64)
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn empty_cache() -> TempDir {
    tempdir().expect("a temporary folder")
}

/// Random positions as text. `form` names the twyst function that writes them.
pub fn random_positions(puzzle: &str, form: &str, count: usize) -> Vec<String> {
    let source = format!("print({form}(random(group())));").repeat(count);
    let output = Command::new(TWYST).args(["--seed", "1", "-p", puzzle, "-e", &source]).output();
    String::from_utf8_lossy(&output.expect("it runs").stdout).lines().map(String::from).collect()
}

pub fn run() {
    let (positions, cache) = (random_positions("cube3", "facelets", 200), empty_cache());
    let file = file_of(&positions.join("\n"));
    let is_installed = Command::new("python3").args(["-c", "import kociemba"]).output();
    let theirs = is_installed.is_ok_and(|output| output.status.success()).then(|| {
        let words = words_of(Command::new("python3").args(["-c", KOCIEMBA]).arg(file.path()));
        [0, 1].map(|at| words[at].parse::<f64>().expect("a number"))
    });
    let peer = &theirs.map_or("kociemba".into(), |[_, mean]| format!("kociemba, {mean:.2} moves,"));
    let peer_seconds = theirs.map(|[seconds, _]| seconds);

    let (seconds, _) = Dialogue::twyst(&[], &cache).ask(&positions[..1]);
    Row::alone("First answer, empty cache", seconds, "").print();

    let mut command = Command::new(TWYST);
    command.env("TWYST_CACHE", cache.path()).args(["solve", "--threads", "1"]).arg(file.path());
    let mut moves = 0;
    let seconds = median_seconds(3, || moves = words_of(&mut command).len());
    let (work, remark) =
        ("200 positions, one thread", &format!(", {:.2} moves", moves as f64 / 200.0));
    Row { work, seconds, remark, peer, peer_seconds }.print();
}

/// The mean time for a position of depth 15, with a new process for each.
fn from_nothing(start: impl Fn() -> Option<(Dialogue, Option<TempDir>)>) -> Option<f64> {
    let time = |position: &str| {
        let (seconds, length) = start()?.0.ask(&[position]);
        assert_eq!(length, 15.0);
        Some(seconds / DEPTH_15.len() as f64)
    };
    DEPTH_15.into_iter().map(time).sum()
}

/// The puzzles are twsearch's own files, which hold nothing but the moves.
pub fn run_imported() {
    let Some(peer) = twsearch() else { return println!("| Imported puzzles need twsearch |") };
    let samples = peer.get_current_dir().expect("it is set").join("main");
    for (name, count) in [("3x3x3", 20), ("megaminx", 20), ("4x4x4", 20), ("5x5x5", 4)] {
        let file = samples.join(name).with_extension("tws").display().to_string();
        let (positions, cache) = (random_positions(&file, "text", count + 1), empty_cache());
        let mut twyst = Dialogue::twyst(&["-p", &file], &cache);
        let (seconds, _) = twyst.ask(&positions[..1]);
        let work = &format!("Imported {name}: first answer");
        Row::alone(work, seconds, "").print();
        let (seconds, mean) = twyst.ask(&positions[1..]);
        let work = &format!("Imported {name}: each later one");
        let remark = &format!(", {mean:.1} moves");
        Row::alone(work, seconds, remark).print();
    }
}

pub fn bytes_in(folder: &Path) -> u64 {
    let files = folder.read_dir().expect("it is a folder").flatten();
    files.flat_map(|file| file.metadata()).map(|file| file.len()).sum()
}

/// The mean of the times that the program at `TWYST_VCUBE` reports, on one thread with the given `table`.
pub fn vcube(table: &str, positions: &[&str], length: &str) -> Option<f64> {
    let mut command = Command::new(std::env::var_os("TWYST_VCUBE")?);
    let file = file_of(&(positions.join("\n") + "\n"));
    command.args(["-c", table, "-w", "1"]).stdin(file.reopen().expect("it opens"));
    let output = String::from_utf8(command.output().expect("it runs").stdout).expect("text");
    let seconds = |line: &str| {
        let words = Vec::from_iter(line.split_whitespace());
        assert_eq!(words[2], length);
        words[1].parse::<f64>().expect("a time")
    };
    Some(output.lines().map(seconds).sum::<f64>() / positions.len() as f64)
}

pub fn run_shortest() {
    let fresh = || {
        let cache = empty_cache();
        Some((Dialogue::twyst(&["--shortest"], &cache), Some(cache)))
    };
    let (work, seconds) = ("Depth 15, empty cache", from_nothing(fresh).expect("twyst is there"));
    let (peer, peer_seconds) = ("twsearch", from_nothing(|| Some((Dialogue::twsearch()?, None))));
    Row { work, seconds, remark: "", peer, peer_seconds }.print();

    // Tables grow with the need, and this much memory stops them at the size of vcube's.
    let (cache, limited) = (empty_cache(), ["--shortest", "--memory", "800M"]);
    let mut twyst = Dialogue::twyst(&limited, &cache);
    while bytes_in(cache.path()) < 200_000_000 {
        twyst.ask(&DEPTH_16);
    }
    let ready = |mut dialogue: Dialogue| {
        dialogue.ask(&DEPTH_16);
        let (seconds, length) = dialogue.ask(&DEPTH_16);
        assert_eq!(length, 16.0);
        seconds
    };
    let remark = &format!(", {} MB cached", bytes_in(cache.path()) / 1_000_000);
    let (work, seconds) = ("Depth 16, tables ready", ready(twyst));
    let peer_seconds = Dialogue::twsearch().map(ready);
    Row { work, seconds, remark, peer, peer_seconds }.print();
    let seconds = ready(Dialogue::twyst(&[&limited[..], &["--threads", "1"]].concat(), &cache));
    let (work, peer) = ("The same, one thread", "vcube");
    Row { work, seconds, remark, peer, peer_seconds: vcube("204", &DEPTH_16, "16") }.print();
}
