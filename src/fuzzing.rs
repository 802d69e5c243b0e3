//! Mutation fuzzing of every parser and file reader. Each gets damaged copies of valid files, and
//! must succeed, return an error or stop in time, and never panic.
//!
//! `TWYST_FUZZ` is the number of copies for each reader, and `TWYST_FUZZ_SEED` seeds the damage.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::DiagnosticKind::{Interrupted, OverBudget};
use crate::base::{Budget, Diagnostic, Result};
use crate::check::reader::NotationReader;
use crate::check::report::Report;
use crate::check::{code_blocks, document, program, scan, sheet};
use crate::lang::{Claim, Host, Interpreter, source_file};

use crate::session::analysis::{Analysis, Workspace};
use crate::syntax::quote;
use crate::testing::seeded;

const TIME_LIMIT: Duration = Duration::from_millis(50);
/// A reader that runs for this long has failed to poll its budget. The limit is far more than any
/// pause between polls, and a slow copy is retried, so that a busy machine causes no failure.
const OVERRUN_LIMIT: Duration = Duration::from_secs(1);
/// Text that is likely to upset a parser when it is spliced in.
const AWKWARD_TOKENS: [&str; 48] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    ",",
    ":",
    ";",
    "\"",
    "'",
    "\\",
    "$",
    "^",
    "-",
    "+",
    "*",
    "/",
    "=",
    ".",
    "..",
    "|",
    "#",
    "&",
    "\n",
    "\r",
    "\t",
    " ",
    "\0",
    "’",
    "“",
    "\u{FEFF}",
    "é",
    "漢",
    "\u{301}",
    "0",
    "1",
    "-1",
    "255",
    "65536",
    "4294967296",
    "99999999999999999999",
    "1e308",
    "End",
    "R",
    "uf",
];

/// A host that serves one file under every name, and keeps a report of the claims.
struct Sandbox {
    file: Vec<u8>,
    report: Report,
}

impl Host for Sandbox {
    fn read_file(&mut self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        Ok((path.to_owned(), self.file.clone()))
    }

    fn claim(&mut self, claim: &Claim) -> Result<()> {
        self.report.add_claim(claim);
        Ok(())
    }
}

/// The contents of these files of the repository, and of the files in these folders.
fn files(paths: &[&str]) -> Vec<Vec<u8>> {
    let read = |path: &&str| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        let entries = path.read_dir().map(|entries| entries.map(|entry| entry.unwrap().path()));
        let mut paths = entries.map_or(vec![path], Iterator::collect);
        paths.sort();
        paths.into_iter().filter_map(|path| std::fs::read(path).ok())
    };
    paths.iter().flat_map(read).collect()
}

fn lines(files: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    let lines = files.iter().flat_map(|file| file.split(|&byte| byte == b'\n'));
    lines.filter(|line| line.len() > 3).map(<[_]>::to_vec).collect()
}

fn mutate_text(bytes: &mut Vec<u8>, others: &[Vec<u8>], rng: &mut impl Rng) {
    let random_range_in = |length: usize, rng: &mut dyn Rng| {
        let start = rng.random_range(0..=length);
        start..length.min(start + [0, 1, 1, 2, 5, 30].choose(rng).unwrap())
    };
    let (range, other) = (random_range_in(bytes.len(), rng), others.choose(rng).unwrap());
    let new = match rng.random_range(0..20) {
        0 => return bytes.truncate(range.start),
        1 => vec![rng.random()],
        2 => bytes[range.clone()].repeat(*[2, 3, 40, 1500].choose(rng).unwrap()),
        3..6 => Vec::new(),
        6..11 => other[random_range_in(other.len(), rng)].to_vec(),
        _ => AWKWARD_TOKENS.choose(rng).unwrap().as_bytes().to_vec(),
    };
    bytes.splice(range, new);
}

/// Changes one number in a stored table of a single block, and recomputes the checksum so that the
/// table is still read.
fn mutate_table(bytes: &mut Vec<u8>, _: &[Vec<u8>], rng: &mut impl Rng) {
    let (start, end) = (24, bytes.len() - 8);
    let (numbers, _) = bytes[start..end].as_chunks_mut::<8>();
    let candidates = if rng.random() { numbers.len() } else { numbers.len().min(1500) };
    let number = &mut numbers[rng.random_range(0..candidates)];
    let old = u64::from_le_bytes(*number);
    let bit_flipped = old ^ 1 << rng.random_range(0..64);
    let new = [0, 1, 2, old.wrapping_add(1), old.wrapping_sub(1), bit_flipped, u64::MAX];
    *number = new.choose(rng).unwrap().to_le_bytes();
    let checksum = xxh3_64_with_seed(&bytes[start..end], 0);
    bytes.splice(end.., checksum.to_le_bytes());
}

type Mutator = fn(&mut Vec<u8>, &[Vec<u8>], &mut rand::rngs::ChaCha8Rng);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Answered,
    Refused,
    Stopped,
    SlowToStop,
    Panicked,
}

fn outcome(bytes: &[u8], read: &impl Fn(&mut Sandbox, &Budget) -> Result<()>) -> Outcome {
    let budget = Budget::default().with_timeout(TIME_LIMIT).with_memory(1 << 28, || 0);
    let mut host = Sandbox { file: bytes.to_vec(), report: Report::default() };
    let start = Instant::now();
    let result = catch_unwind(AssertUnwindSafe(|| {
        read(&mut host, &budget)?;
        std::mem::take(&mut host.report).finish("", &budget)
    }));
    match result {
        Err(_) => Outcome::Panicked,
        _ if start.elapsed() > OVERRUN_LIMIT => Outcome::SlowToStop,
        Ok(Ok(_)) => Outcome::Answered,
        Ok(Err(error)) if matches!(error.kind(), OverBudget | Interrupted) => Outcome::Stopped,
        Ok(Err(_)) => Outcome::Refused,
    }
}

fn fuzz(samples: &[Vec<u8>], mutate: Mutator, read: impl Fn(&mut Sandbox, &Budget) -> Result<()>) {
    let setting = |name| std::env::var(name).ok().and_then(|value| value.parse().ok());
    let (copies, mut rng) =
        (setting("TWYST_FUZZ").unwrap_or(150), seeded(setting("TWYST_FUZZ_SEED").unwrap_or(0)));
    let (mut answered, mut stopped) = (0, 0);
    for _ in 0..copies {
        let mut bytes = samples.choose(&mut rng).unwrap().clone();
        (0..rng.random_range(1..4)).for_each(|_| mutate(&mut bytes, samples, &mut rng));
        let shown = bytes[..bytes.len().min(3000)].escape_ascii();
        let mut tries = (0..3).map(|_| outcome(&bytes, &read));
        match tries.find(|&outcome| outcome != Outcome::SlowToStop) {
            None => panic!("slow to stop on {shown}"),
            Some(Outcome::Panicked) => panic!("a panic on {shown}"),
            Some(Outcome::Answered) => answered += 1,
            Some(Outcome::Stopped) => stopped += 1,
            Some(_) => {}
        }
    }
    println!("of {copies} copies, {answered} were read whole and {stopped} were stopped");
    assert!(2 * stopped < copies, "most copies ran out of time, so little was tested");
    assert!(answered > 0, "no copy was read whole, so the samples are no longer sound");
}

#[test]
#[should_panic(expected = "slow to stop")]
fn a_reader_that_ignores_its_budget_is_caught() {
    fuzz(&[b"R U".into()], mutate_text, |_, _| {
        std::thread::sleep(OVERRUN_LIMIT + TIME_LIMIT);
        Ok(())
    });
}

#[test]
#[should_panic(expected = "ran out of time")]
fn a_reader_that_never_finishes_is_caught() {
    fuzz(&[b"R U".into()], mutate_text, |_, _| Err(Diagnostic::new(OverBudget, "timeout")));
}

fn run(source: &str, host: &mut Sandbox, budget: &Budget) -> Result<()> {
    Interpreter::new().run("fuzz", source, host, budget).map(drop)
}

#[test]
fn programs() {
    let statements = lines(files(&["tests/diagnostics", "tests/programs"]));
    for samples in [statements, files(&["stdlib", "tests/programs", "examples"])] {
        fuzz(&samples, mutate_text, |host, budget| run("import \"file\"", host, budget));
    }
}

/// An editor's workspace with no other files, and little time for each statement. It cancels an
/// analysis that goes on long after this instant.
struct Alone(Instant);

impl Workspace for Alone {
    fn read_file(&self, _: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn budget(&self) -> Budget {
        let is_late = self.0.elapsed() > 4 * TIME_LIMIT;
        Budget::default()
            .with_memory(1 << 28, || 0)
            .with_timeout(TIME_LIMIT)
            .with_cancel_flag(Arc::new(is_late.into()))
    }
}

#[test]
fn files_in_an_editor() {
    let samples = files(&[
        "tests/programs/blocks.twy",
        "tests/programs/names.twy",
        "tests/programs/repair.twy",
        "tests/files/slips",
        "examples/floppy.twy",
    ]);
    fuzz(&samples, mutate_text, |host, budget| {
        let source = source_file(Path::new("file"), host)?;
        let mut analysis = Analysis::of_program(&source, &Alone(Instant::now()))?;
        analysis.highlights(budget);
        for (offset, _) in source.text().char_indices().step_by(1 + source.text().len() / 12) {
            analysis.hover(offset, budget);
            analysis.definition(offset);
            analysis.complete(&source, offset, &|_| Vec::new());
        }
        Ok(())
    });
}

#[test]
fn pasted_text() {
    let samples = lines(files(&["tests/programs/pasted.twy", "tests/diagnostics/pasted.txt"]));
    let inside = |line: &Vec<u8>| Some(line.split(|&byte| byte == b'"').nth(1)?.to_vec());
    fuzz(&Vec::from_iter(samples.iter().filter_map(inside)), mutate_text, |host, budget| {
        let text = quote(&String::from_utf8_lossy(&host.file).replace("\\n", "\n"));
        run(&format!("link(alg({text}))"), host, budget)
    });
}

#[test]
fn puzzle_files_and_their_pictures() {
    let samples = files(&[
        "tests/files/sound",
        "tests/files/slips",
        "tests/files/faulty",
        "examples/floppy.twy",
        "stdlib/cube2.twy",
    ]);
    fuzz(&samples, mutate_text, |host, budget| {
        let examined = Interpreter::new().examine_file(Path::new("file"), host, budget)?;
        examined.drafts.iter().try_for_each(|draft| crate::lint::slips(draft, budget).map(drop))?;
        let pictures =
            r#"show(p); export(p, format: "svg", arrows: true); export(p, format: "html")"#;
        let program = format!("use \"file\"; let p = product(generators(group())); {pictures}");
        run(&program, host, budget)
    });
}

#[test]
fn scramble_files() {
    let rows =
        "Scramble one\ncorners\n2 1 3 4 5 6 7 8\n1 2 0 0 0 0 0 0\nEnd\nScrambleAlg two\nR U\nEnd\n";
    let pattern = r#"{"corners": {"pieces": [1, 0, 2, 3, 4, 5, 6, 7], "orientation": [1, 2, 0, 0, 0, 0, 0, 0]}}"#;
    let samples =
        [files(&["examples/other-formats/scrambles.txt"]), vec![rows.into(), pattern.into()]]
            .concat();
    fuzz(&samples, mutate_text, |host, budget| {
        run("scrambles(\"file\", exported: true)", host, budget)
    });
}

#[test]
fn reconstructions() {
    fuzz(&files(&["tests/files/solves"]), mutate_text, |host, budget| {
        let text = crate::syntax::quote(source_file(Path::new("file"), host)?.text());
        Interpreter::new().run("test", &format!("reconstruction({text})"), host, budget).map(drop)
    });
}

#[test]
fn sheets() {
    let samples = files(&[
        "tests/files/documents/sheet.csv",
        "examples/algorithms.csv",
        "examples/corners.csv",
        "tests/files/blindfold",
    ]);
    let options = sheet::Options { auf: true, ..sheet::Options::default() };
    fuzz(&samples, mutate_text, |host, budget| {
        let part = &document::open("file.csv", host.file.clone(), budget)?[0];
        let scan = || scan::scan(part, Interpreter::new(), &scan::Options::default(), budget);
        sheet::check(part, &options, NotationReader::new(Interpreter::new())?, scan, host, budget)
    });
}

#[test]
fn data_files_and_their_exports() {
    let sheets = files(&[
        "tests/files/documents/sheet.csv",
        "examples/algorithms.csv",
        "tests/files/blindfold",
    ]);
    for (samples, reader) in [
        (sheets, "read_csv"),
        (files(&["tests/files/claims/cases.json", "tests/files/released/table.json"]), "read_json"),
    ] {
        let program = format!(
            r#"let data = {reader}("file"); for ending in {{"csv", "md", "tex", "json"}} {{ export(data, format: ending) }}"#
        );
        fuzz(&samples, mutate_text, |host, budget| run(&program, host, budget));
    }
}

/// Scans the host's file as one with this ending, and writes all that can be made of a scan.
fn scan_as(ending: &str, host: &mut Sandbox, budget: &Budget) -> Result<()> {
    for part in document::open(&format!("file.{ending}"), host.file.clone(), budget)? {
        let scan = scan::scan(&part, Interpreter::new(), &scan::Options::default(), budget)?;
        host.report.add_scan(&scan);
        program::program(&[scan], budget)?;
    }
    Ok(())
}

#[test]
fn documents() {
    let samples = files(&["tests/files/documents", "tests/files/claims", "examples/article.tex"]);
    fuzz(&samples, mutate_text, |host, budget| {
        let endings = ["md", "tex", "html", "txt", "rst", "csv", "eml"];
        scan_as(endings[host.file.len() % endings.len()], host, budget)?;
        let mut interpreter = Interpreter::new();
        code_blocks::blocks(&source_file(Path::new("file"), host)?, budget)?
            .iter()
            .for_each(|block| _ = interpreter.run_source(block, host, budget));
        Ok(())
    });
}

#[test]
fn notebooks_and_databases() {
    for (name, ending) in [("session", "ipynb"), ("cases", "json")] {
        let samples = files(&[&format!("tests/files/claims/{name}.{ending}")]);
        fuzz(&samples, mutate_text, |host, budget| scan_as(ending, host, budget));
    }
}

#[test]
fn stored_tables() {
    for (name, options) in [("packed", "<R, U>, only: corners"), ("listed", "group(), depth: 2")] {
        let questions =
            "counts(t); path(t, R U); outward(t, 1); at_distance(t, 2); export(t, format: \"svg\")";
        let program = format!("let t = distances({options}, file: \"file\"); {questions}");
        let samples = files(&[&format!("tests/files/tables/{name}-1.table")]);
        fuzz(&samples, mutate_table, |host, budget| run(&program, host, budget));
    }
}
