//! The command line: arguments in, output and an exit status out.

mod arguments;
mod cache;
mod check;
mod choice;
mod console;
mod definitions;
mod diagnostics;
mod files;
mod generate;
mod job;
mod json;
mod lsp;
mod manual;
mod progress;
mod repl;
mod resources;
mod scan;
mod shard_files;
mod signals;
mod solve;
mod style;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use crate::base::{Budget, Cluster, DiagnosticKind, Result, Span, bail, error};
use crate::check::Tally;
use crate::lang::Interpreter;
use crate::search::solve::Solvers;
use crate::search::tables::serve;
use crate::session::Session;
use crate::syntax;
use arguments::{Arguments, Command};
use choice::use_statement;
use console::{Console, Mode};
use job::Job;
use resources::Resources;

const CLAIM_FAILED: u8 = 1;
const ERROR: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Runs the command. `heap_in_use` reports the bytes that the process has allocated.
pub fn main(heap_in_use: fn() -> usize) -> ExitCode {
    signals::catch_file_size_signal();
    let job = Job::join();
    let arguments = match Arguments::parse_with_tips() {
        Ok(arguments) => arguments,
        // Rank 0 says what is wrong, and dismisses the others.
        Err(error) => match job.to_serve() {
            Some(cluster) => return serve_rank_0(cluster, &Budget::default()),
            None => {
                drop(job);
                error.exit()
            }
        },
    };
    let resources = Resources::new(&arguments, &job, heap_in_use);
    if let Some(cluster) = job.to_serve() {
        return serve_rank_0(cluster, &resources.limits());
    }
    let mode = match &arguments.command {
        Some(Command::Check(_) | Command::Lint { .. } | Command::Export { .. }) => Mode::Check,
        None if arguments.sources.is_empty() && io::stdin().is_terminal() => Mode::Prompt,
        _ => Mode::Program,
    };
    let mut console = Console::new(mode, arguments.json);
    if job.cluster.is_some() {
        // Open MPI gives a rank a terminal of its own, even if the job's output goes to a file.
        anstream::ColorChoice::Never.write_global();
    }
    job.warning().inspect(|warning| console.report(warning));
    cache::size_limit().err().inspect(|warning| console.report(warning));
    let error = dispatch(&arguments, &resources, &mut console).err();
    progress::clear();
    let error = error.filter(|_| !console.is_closed()).inspect(|error| console.report(error));
    if mode != Mode::Prompt {
        resources.interrupt.reraise();
    }
    match (error, console.tally) {
        (Some(error), _) if error.kind() == DiagnosticKind::Interrupted => INTERRUPTED.into(),
        (Some(_), _) => ERROR.into(),
        _ if mode == Mode::Prompt => ExitCode::SUCCESS,
        (_, Tally { errors: 1.., .. }) => ERROR.into(),
        (_, Tally { failed: 1.., .. }) => CLAIM_FAILED.into(),
        _ => ExitCode::SUCCESS,
    }
}

/// All that a rank other than 0 does. It writes nothing, and leaves the exit status to rank 0.
fn serve_rank_0(cluster: &Arc<Cluster>, budget: &Budget) -> ExitCode {
    serve(cluster, budget);
    ExitCode::SUCCESS
}

fn dispatch(arguments: &Arguments, resources: &Resources, console: &mut Console) -> Result<()> {
    if arguments.command.is_some() && !arguments.sources.is_empty() {
        bail!("`-e` does not go with a command such as `run` or `check`");
    }
    if console.mode == Mode::Prompt {
        resources.interrupt.catch();
        let mut session = Session::new(new_interpreter(arguments));
        if let Some(statement) = puzzle_statement(arguments) {
            session.run(&statement, console, &resources.budget())?;
        }
        arguments.notation.iter().try_for_each(|name| session.choose_notation(name).map(drop))?;
        return repl::run(session, resources, console);
    }
    if let Some(Command::Lsp { .. }) = arguments.command {
        return lsp::run(arguments.memory, resources.heap_in_use);
    }
    let reads_input = match &arguments.command {
        Some(Command::Run { file }) => file == Path::new("-"),
        other => other.is_none() && arguments.sources.is_empty(),
    };
    // The input is read before Ctrl-C is caught, so that Ctrl-C can still end a wait for it.
    let input = reads_input.then(read_input).transpose()?;
    resources.interrupt.catch_first();
    let budget = &resources.budget();
    match &arguments.command {
        Some(Command::Check(command)) => check::run(command, arguments, console, budget),
        Some(Command::Scan(command)) => scan::run(command, arguments, console, budget),
        Some(Command::Lint { targets }) => definitions::lint(targets, arguments, console, budget),
        Some(Command::Export { target, to, derive, output }) => definitions::export(
            target,
            (*to, *derive),
            output.as_deref(),
            arguments,
            console,
            budget,
        ),
        Some(Command::Solve(command)) => solve::run(command, arguments, console, budget),
        Some(Command::Generate(command)) => generate::run(command, arguments, console, budget),
        Some(Command::Scramble { count }) => {
            let mut interpreter = interpreter_on_puzzle(arguments, console, budget)?;
            (0..*count).try_for_each(|_| match interpreter.scramble(console, budget)? {
                text if arguments.json => console.line(&json::scramble(&text).to_string()),
                text => console.line(&text),
            })
        }
        Some(Command::Cache { action }) => cache::run(*action, arguments.json, console),
        Some(Command::Completions { shell }) => {
            console.line(manual::completions(*shell).trim_end())
        }
        Some(Command::Man) => console.line(manual::man_page().trim_end()),
        Some(Command::Lsp { .. }) => unreachable!("it is served above, where Ctrl-C is not caught"),
        Some(Command::Run { .. }) | None => run_program(input, arguments, console, budget),
    }
}

/// Runs the piped `input`, the file of `twyst run`, or the sources of `-e`.
fn run_program(
    input: Option<String>,
    arguments: &Arguments,
    console: &mut Console,
    budget: &Budget,
) -> Result<()> {
    let mut interpreter = interpreter_on_puzzle(arguments, console, budget)?;
    match (input, &arguments.command) {
        (Some(input), _) => drop(interpreter.run("<stdin>", &input, console, budget)?),
        (None, Some(Command::Run { file })) => drop(interpreter.run_file(file, console, budget)?),
        _ => {}
    }
    let mut session = Session::new(interpreter);
    for (source, number) in arguments.sources.iter().zip(1..) {
        let name =
            if arguments.sources.len() == 1 { "<-e>".to_owned() } else { format!("<-e {number}>") };
        match session.in_special_notation(&Span::whole(&name, source.clone(), None), budget) {
            Some(call) => drop(session.interpreter.run_source(&call, console, budget)?),
            None => drop(session.interpreter.run(&name, source, console, budget)?),
        }
    }
    // The process is about to exit, and freeing a large scope would only delay that.
    std::mem::forget(session);
    Ok(())
}

fn read_input() -> Result<String> {
    let bytes = files::read_source(io::stdin().lock());
    syntax::decode(&bytes.map_err(|cause| error!("cannot read the standard input: {cause}"))?)
}

/// An interpreter with the seed of `--seed` and the table cache.
fn new_interpreter(arguments: &Arguments) -> Interpreter {
    let mut interpreter = Interpreter::new();
    arguments.seed.into_iter().for_each(|seed| interpreter.seed(seed));
    if let Some(cache) = cache::DiskCache::from_environment() {
        interpreter.solvers = Solvers::with_cache(Arc::new(cache));
    }
    interpreter
}

/// A new interpreter that has loaded the puzzle of `-p`, and reads in the dialect of `--notation`.
fn interpreter_on_puzzle(
    arguments: &Arguments,
    console: &mut Console,
    budget: &Budget,
) -> Result<Interpreter> {
    let mut interpreter = new_interpreter(arguments);
    if let Some(statement) = puzzle_statement(arguments) {
        interpreter.run_source(&statement, console, budget)?;
    }
    interpreter.notation = arguments.notation.clone();
    Ok(interpreter)
}

/// The `use` statement that `-p` stands for.
fn puzzle_statement(arguments: &Arguments) -> Option<Span> {
    let statement = use_statement(arguments.puzzle.as_deref()?, arguments.unbandaged);
    Some(Span::whole("<-p>", statement, None))
}
