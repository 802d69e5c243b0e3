//! The command-line arguments. The doc comments on their definitions are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::Shell;

use crate::base::{Diagnostic, limits};
use crate::check::verdict::conventions::Convention;
use crate::formats::Format;
use crate::notation::Lower;
use crate::puzzle::Metric;

/// A language and REPL for permutation puzzles.
///
/// With no command it starts the REPL, or runs piped input as a program.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  twyst -e \"[R' D R, U]\"
  twyst -e 'order(<R, U>)'
  twyst -p m12 -e M2IM9
  twyst -e \"show(R U)\" -e 'export(R U, \"ru.svg\")'
  twyst solve scrambles.txt
  twyst scramble -p megaminx -n 5
  twyst check algorithms.csv --auf
  twyst check cmll.csv --set cmll
  twyst generate pll --using \"<R, U, F>\" --html pll.html
  twyst scan notes.pdf --report notes.html

Environment:
  TWYST_CACHE       the folder for the solvers' tables; if empty, none are kept
  TWYST_CACHE_SIZE  the most to keep there, as in 500M [default: 4G]
  TWYST_HISTORY     the file for the REPL's history; if empty, none is kept
  NO_COLOR          turns colour off

Exit status:
  0    fine
  1    a claim failed, or lint or scan found something wrong
  2    an error or a refusal
  130  interrupted"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Evaluate SOURCE and exit; may repeat, all in one scope
    #[arg(short = 'e', long = "eval", value_name = "SOURCE", allow_hyphen_values = true)]
    pub sources: Vec<String>,

    /// Start on this puzzle: whatever `use` takes, or a path [default: cube3]
    #[arg(short, long, global = true, value_hint = ValueHint::AnyPath)]
    pub puzzle: Option<String>,

    /// Load the bandaged puzzle that is given to -p or export with every move free
    #[arg(long, global = true)]
    pub unbandaged: bool,

    /// Read pasted maneuvers, and write scrambles, in this dialect of the puzzle, as in ns
    #[arg(long, global = true, value_name = "NAME")]
    pub notation: Option<String>,

    /// Write one JSON object for each result or diagnostic
    #[arg(long, global = true)]
    pub json: bool,

    /// Write each solver's plan, its tables and the nodes searched to the standard error
    #[arg(short, long, global = true)]
    pub verbose: bool,

    /// Make random choices repeatable
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,

    /// Use at most N threads
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// For shortest solutions, make the largest tables that fit in the memory at once
    #[arg(long, global = true)]
    pub largest_tables: bool,

    /// Refuse to use more memory than this, as in 500M or 2G [default: half of what there is]
    #[arg(long, global = true, value_name = "SIZE", value_parser = memory)]
    pub memory: Option<usize>,

    /// Give up after this long; in the REPL, on each entry
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
}

impl Arguments {
    /// Parses the arguments of this process. An unknown command gets tips on what may have been meant.
    pub fn parse_with_tips() -> Result<Self, clap::Error> {
        Self::try_parse().map_err(|mut error| {
            if error.kind() == ErrorKind::InvalidSubcommand
                && error.get(ContextKind::SuggestedSubcommand).is_none()
            {
                let tips = ["to run a file: twyst run FILE", "to evaluate: twyst -e \"R U\""];
                let tips = ContextValue::StyledStrs(tips.map(Into::into).into());
                error.insert(ContextKind::Suggested, tips);
            }
            error
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a program
    Run {
        /// A .twy file, or - for the standard input
        file: PathBuf,
    },
    /// Run the claims in programs, Markdown and algorithm sheets, and report on them
    Check(CheckArguments),
    /// Find the maneuvers and the claims in a document, and test the claims
    Scan(ScanArguments),
    /// Solve one position on each line, and answer with a line for each
    Solve(SolveArguments),
    /// Find the algorithms for each case of a set, and rank them by how easy they are to turn
    Generate(GenerateArguments),
    /// Write scrambles, one on each line, in the form of the puzzle's WCA event
    Scramble {
        /// How many
        #[arg(short = 'n', long, default_value = "1", value_name = "N")]
        count: u64,
    },
    /// Serve an editor by the Language Server Protocol, for .twy files and Markdown
    Lsp {
        /// Some editors pass this. The standard input and output are always used
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// List or clear the tables that solvers have stored
    Cache {
        #[arg(value_enum, default_value = "list")]
        action: CacheAction,
    },
    /// Look for likely slips in puzzle definitions; exits with 1 if it finds any
    Lint {
        /// Files in any format that `use` reads, folders to search for .twy files, or puzzles
        #[arg(required = true, value_name = "FILES")]
        targets: Vec<String>,
    },
    /// Write a puzzle for another program, or as one twyst definition
    Export {
        /// Whatever `use` takes, or a path
        #[arg(value_name = "PUZZLE")]
        target: String,
        /// twy, tws (twsearch), kpuzzle (cubing.js) or gap [default: by the ending of --output]
        #[arg(long, value_name = "FORMAT", value_parser = parsed::<Format>, required_unless_present_any = ["output", "derive"])]
        to: Option<Format>,
        /// Add the pieces, rotations and mirrors that the moves of a numbered puzzle show
        #[arg(long)]
        derive: bool,
        /// Write to this file instead of the standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Write a script that lets a shell complete twyst's arguments
    Completions { shell: Shell },
    /// Write the man page
    Man,
}

#[derive(Args)]
pub struct CheckArguments {
    /// .twy, .md, .csv and .tsv files, and folders to search for them; also .xlsx, .ods and .json files
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Also write a page with every claim, and pictures of those that fail
    #[arg(long, value_name = "FILE.html", value_parser = html_path, value_hint = ValueHint::FilePath)]
    pub report: Option<PathBuf>,
    #[command(
        flatten,
        next_help_heading = "Sheets (a COLUMN is a heading, a number, a letter or none)"
    )]
    pub sheet: SheetArguments,
}

#[derive(Args)]
pub struct ScanArguments {
    /// Text, mail, Markdown, reStructuredText, HTML, LaTeX, PDF, a notebook, a sheet or JSON; - is the standard input
    pub file: PathBuf,
    /// Write the claims to a new .twy file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Also write the document as a page, with each verdict in its place
    #[arg(long, value_name = "FILE.html", value_parser = html_path, value_hint = ValueHint::FilePath)]
    pub report: Option<PathBuf>,
    /// The sticker at which each 3-cycle of a blindfold sheet starts, as in UFR
    #[arg(long, value_name = "STICKER")]
    pub buffer: Option<String>,
    /// What `r` means: wide, slice, face or inverse
    #[arg(long, value_name = "MEANING", value_parser = parsed::<Lower>, help_heading = CONVENTIONS)]
    pub lower: Option<Lower>,
    /// Whether [A, B] is A B A' B' or A' B' A B
    #[arg(long, value_name = "ORDER", value_parser = values(Convention::Commutator), help_heading = CONVENTIONS)]
    commutator: Option<String>,
    /// Which factor of a product acts first
    #[arg(long, value_name = "ORDER", value_parser = values(Convention::Product), help_heading = CONVENTIONS)]
    product: Option<String>,
    /// How moves are counted
    #[arg(long, value_parser = values(Convention::Metric), help_heading = CONVENTIONS)]
    metric: Option<String>,
    /// Whether a first turn in brackets counts in a length
    #[arg(long, value_name = "HOW", value_parser = values(Convention::FirstTurn), help_heading = CONVENTIONS)]
    first_turn: Option<String>,
    /// Whether cycles say how the pieces twist
    #[arg(long, value_name = "HOW", value_parser = values(Convention::Twists), help_heading = CONVENTIONS)]
    twists: Option<String>,
    /// Whether cases have cubers' usual numbers
    #[arg(long, value_name = "WHOSE", value_parser = values(Convention::Numbers), help_heading = CONVENTIONS)]
    numbers: Option<String>,
}

const CONVENTIONS: &str = "Conventions (each is worked out from the document, unless it is given)";

fn values(convention: Convention) -> PossibleValuesParser {
    PossibleValuesParser::new(convention.values())
}

impl ScanArguments {
    /// The conventions that are given, each with its value.
    pub fn conventions(&self) -> impl Iterator<Item = (Convention, String)> {
        let given = [
            &None,
            &self.commutator,
            &self.product,
            &self.metric,
            &self.first_turn,
            &self.twists,
            &self.numbers,
        ];
        Convention::ALL
            .into_iter()
            .zip(given)
            .filter_map(|(convention, value)| Some((convention, value.clone()?)))
    }
}

#[derive(Args)]
pub struct SheetArguments {
    /// The column of algorithms
    #[arg(long, alias = "alg", value_name = "COLUMN")]
    pub algorithm: Option<String>,
    /// The column of their names
    #[arg(long, value_name = "COLUMN")]
    pub name: Option<String>,
    /// The column of what each should do
    #[arg(long, value_name = "COLUMN")]
    pub effect: Option<String>,
    /// The column of cases or scrambles that each should solve
    #[arg(long, alias = "scramble", value_name = "COLUMN")]
    pub case: Option<String>,
    /// The column of orders
    #[arg(long, value_name = "COLUMN")]
    pub order: Option<String>,
    /// The column of move counts
    #[arg(long, alias = "length", value_name = "COLUMN")]
    pub count: Option<String>,
    /// The sticker at which each 3-cycle of a blindfold sheet starts, as in UFR
    #[arg(long, value_name = "STICKER")]
    pub buffer: Option<String>,
    /// What `r` means: wide, slice (as on big cubes in blindfold sheets), face or inverse
    #[arg(long, value_name = "MEANING", value_parser = parsed::<Lower>)]
    pub lower: Option<Lower>,
    /// How moves are counted where the sheet does not say: htm, qtm, stm, etm, obtm, btm or forward [default: as most rows have it]
    #[arg(long, value_parser = metric)]
    pub metric: Option<Metric>,
    /// Allow a last turn of U
    #[arg(long)]
    pub auf: bool,
    /// Allow a first turn of U as well as a last
    #[arg(long)]
    pub pre_auf: bool,
    /// Allow an algorithm to leave the whole puzzle turned
    #[arg(long)]
    pub rotation: bool,
    /// The set of cases that the sheet is for, as in cmll, or blindfold; missing and repeated cases are reported
    #[arg(long, value_name = "SET", conflicts_with = "to")]
    pub set: Option<String>,
    /// The goal that an algorithm must reach from its scramble, as in f2l
    #[arg(long, value_name = "GOAL")]
    pub to: Option<String>,
}

#[derive(Args)]
pub struct SolveArguments {
    /// Lines of moves, cycles, facelets, Reid strings or boards [default: the standard input]
    pub file: Option<PathBuf>,
    /// Find solutions that are proved to be shortest
    #[arg(long, alias = "optimal", conflicts_with = "effort")]
    pub shortest: bool,
    /// Work this many times as long, for shorter solutions
    #[arg(long, default_value = "1", value_name = "N", value_parser = effort)]
    pub effort: f64,
    /// The group whose generators are the moves, as in "<R, U>"
    #[arg(long, value_name = "GROUP")]
    pub using: Option<String>,
    /// htm, qtm, forward, obtm or btm [default: htm; obtm on big cubes, but for --shortest]
    #[arg(long)]
    pub metric: Option<String>,
    /// Follow just these pieces, as in corners or "{df, dr, db, dl}"
    #[arg(long, value_name = "PLACES")]
    pub only: Option<String>,
    /// A group that the puzzle may be left in, as in "<U>"
    #[arg(long, value_name = "GROUP")]
    pub up_to: Option<String>,
    /// Positions to reach instead of the solved one, as a list or a group
    #[arg(long, value_name = "POSITIONS")]
    pub goals: Option<String>,
    /// Moves that cost nothing, as in "{U}"
    #[arg(long, value_name = "MOVES")]
    pub free: Option<String>,
    /// A goal to reach instead, as in cross or "eo on any"
    #[arg(long, value_name = "GOAL", conflicts_with_all = ["only", "up_to", "goals", "free"])]
    pub to: Option<String>,
    /// A method to follow, as in cfop or '{"eo", "dr", "solved"}'
    #[arg(long, value_name = "METHOD", conflicts_with_all = ["only", "up_to", "goals", "free", "to", "shortest"])]
    pub steps: Option<String>,
    /// Let the steps use the inverse position too
    #[arg(long, requires = "steps")]
    pub niss: bool,
}

#[derive(Args)]
pub struct GenerateArguments {
    /// A set of cases, as in zbll, or a goal that has `from:`
    pub set: String,
    /// The group whose generators are the moves, as in "<R, U, D>"
    #[arg(long, value_name = "GROUP")]
    pub using: Option<String>,
    /// Find all of up to this many moves [default: just the shortest]
    #[arg(long, value_name = "N")]
    pub max: Option<usize>,
    /// Find those that are up to this much longer than the shortest
    #[arg(long, value_name = "N")]
    pub slack: Option<usize>,
    /// Keep only this many of the easiest for each case
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// htm, qtm, forward, obtm or btm [default: htm]
    #[arg(long, value_parser = metric)]
    pub metric: Option<Metric>,
    /// Just these cases, as in Ua,Ub
    #[arg(long = "case", value_name = "NAMES", value_delimiter = ',')]
    pub cases: Vec<String>,
    /// What the hands' efforts cost, as in regrip=4,overwork=2; see `hand_cost`
    #[arg(long, value_name = "NAME=COST", value_delimiter = ',', value_parser = weight)]
    pub weights: Vec<(String, f64)>,
    /// Write the CSV to this file, and go on from where it stopped if it is there
    #[arg(short, long, value_name = "FILE.csv", value_parser = csv_path, value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Write a printable sheet with a picture of each case
    #[arg(long, value_name = "FILE.html", value_parser = html_path, value_hint = ValueHint::FilePath)]
    pub html: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum CacheAction {
    List,
    Clear,
}

/// Requiring the extension keeps `--report a.twy b.twy` from overwriting a program.
fn html_path(text: &str) -> Result<PathBuf, String> {
    let is_page = [".html", ".htm"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    is_page.then(|| text.into()).ok_or_else(|| "expected a name that ends in .html".into())
}

fn csv_path(text: &str) -> Result<PathBuf, String> {
    html_path(text)
        .map_or(Ok(text.into()), |_| Err("this writes CSV; `--html` writes a page".into()))
}

fn weight(text: &str) -> Result<(String, f64), String> {
    let weight = text
        .split_once('=')
        .and_then(|(name, cost)| Some((name.trim().into(), cost.trim().parse().ok()?)));
    weight.ok_or_else(|| "expected a name and a number, as in regrip=4".into())
}

fn effort(text: &str) -> Result<f64, String> {
    let effort = text.parse().ok().filter(|&effort| effort > 0.0 && effort <= limits::EFFORT);
    effort.ok_or_else(|| "expected a number above 0, and at most a million".into())
}

fn metric(name: &str) -> Result<Metric, String> {
    let metric = Metric::ALL.into_iter().find(|metric| metric.name().eq_ignore_ascii_case(name));
    metric.ok_or_else(|| "expected htm, qtm, stm, etm, obtm, btm or forward".into())
}

fn parsed<T: FromStr<Err = Diagnostic>>(name: &str) -> Result<T, String> {
    name.parse().map_err(|error: Diagnostic| error.message().to_owned())
}

/// Bytes, from text such as `500M` or `2 GiB`. A kilobyte is 1,024 of them.
pub fn parse_bytes(text: &str) -> Option<usize> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim()).ok()?;
    Some(bytes.try_into().unwrap_or(usize::MAX))
}

fn memory(text: &str) -> Result<usize, String> {
    let bytes = parse_bytes(text).filter(|&bytes| bytes >= 1 << 20);
    bytes.ok_or_else(|| "expected a size of at least 1M, such as 500M or 2G".into())
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "expected a positive number of seconds".into())
}
