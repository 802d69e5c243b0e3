//! `twyst solve`: a line of output for each line of input, as soon as it can be given.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use super::arguments::{Arguments, SolveArguments};
use super::console::Console;
use super::{interpreter_on_puzzle, json};
use crate::base::{Budget, Result, Span, cannot_read, limits};
use crate::formats::is_comment_or_blank;
use crate::puzzle::Element;
use crate::session::batch::{Batch, Flags};
use crate::syntax::Decoder;

/// Lines are solved in parallel, in batches of up to this many for each thread.
const LINES_PER_THREAD: usize = 32;

pub fn run(
    flags: &SolveArguments,
    arguments: &Arguments,
    console: &mut Console,
    budget: &Budget,
) -> Result<()> {
    let interpreter = interpreter_on_puzzle(arguments, console, budget)?;
    let options = [&flags.free, &flags.goals, &flags.up_to, &flags.metric, &flags.only];
    let effort = (!flags.shortest).then_some(flags.effort);
    let options = Flags {
        using: flags.using.as_deref(),
        options: options.map(Option::as_deref),
        to: flags.to.as_deref(),
        steps: flags.steps.as_deref(),
        niss: flags.niss,
        effort,
    };
    let mut batch = Batch::new(interpreter, &options, budget)?;
    let mut input = Input::open(flags.file.as_deref().filter(|&file| file != Path::new("-")))?;
    let max_batch_size = if flags.shortest || flags.to.is_some() || flags.steps.is_some() {
        1
    } else {
        LINES_PER_THREAD * budget.threads()
    };
    // Batches start small, so that the first answers come early, and double only while they take
    // under a second, so that the answers for a slow puzzle do not wait long for each other.
    let mut batch_size = 1;
    while let Some(lines) = input.next(budget)? {
        let mut lines = &lines[..];
        while !lines.is_empty() {
            let current = lines.split_off(..batch_size.min(lines.len())).unwrap_or_default();
            let start = Instant::now();
            let positions = current.iter().filter(|line| !is_comment_or_blank(line.text()));
            let positions = Vec::from_iter(positions.cloned());
            let mut answers = batch.solve(&positions, console, budget).into_iter();
            for line in current {
                let answer = if is_comment_or_blank(line.text()) { None } else { answers.next() };
                // An answer that is finished is written, even if the budget has run out since.
                write(answer, line, arguments.json, console, &budget.untimed())?;
            }
            let is_fast = start.elapsed().as_secs() < 1;
            let next_size = if is_fast { 2 * batch_size } else { batch_size.max(budget.threads()) };
            batch_size = next_size.min(max_batch_size);
        }
    }
    // The process is about to exit, and freeing the tables would only delay that.
    std::mem::forget(batch);
    Ok(())
}

/// Writes the output for one line of input. `answer` is `None` for a comment or a blank line.
fn write(
    answer: Option<Result<Element>>,
    line: &Span,
    as_json: bool,
    console: &mut Console,
    budget: &Budget,
) -> Result<()> {
    match answer {
        None if as_json => Ok(()),
        None => console.line(""),
        Some(Ok(solution)) if as_json => {
            console.line(&json::solution(line, Ok(&solution), budget)?.to_string())
        }
        Some(Ok(solution)) => console.line(&solution.usual_text(budget)?),
        Some(Err(stop)) if !stop.is_mistake() => Err(stop),
        Some(Err(error)) => {
            console.tally.errors += 1;
            console.report(&error);
            match as_json {
                true => console.line(&json::solution(line, Err(&error), budget)?.to_string()),
                false if io::stdout().is_terminal() && io::stderr().is_terminal() => Ok(()),
                false => {
                    console.line(&format!("error: {}", error.message().replace(['\n', '\r'], " ")))
                }
            }
        }
    }
}

/// The lines to solve. A separate thread reads them, so that waiting for one can be interrupted.
struct Input {
    name: String,
    chunks: Receiver<io::Result<Vec<u8>>>,
    decoder: Decoder,
    /// The text received that does not yet make a whole line.
    pending: String,
    lines_read: usize,
}

impl Input {
    fn open(file: Option<&Path>) -> Result<Self> {
        let name = file.map_or("<stdin>".into(), |file| file.display().to_string());
        let mut reader: Box<dyn Read + Send> = match file {
            Some(file) => Box::new(File::open(file).map_err(|cause| cannot_read(&name, &cause))?),
            None => Box::new(io::stdin()),
        };
        let (sender, chunks) = sync_channel(1);
        let read = move || {
            loop {
                let mut chunk = vec![0; 1 << 20];
                let chunk = reader.read(&mut chunk).map(|length| chunk[..length].to_vec());
                if chunk.as_ref().is_ok_and(Vec::is_empty) || sender.send(chunk).is_err() {
                    break;
                }
            }
        };
        std::thread::Builder::new().spawn(read).map_err(|cause| cannot_read(&name, &cause))?;
        Ok(Self {
            name,
            chunks,
            decoder: Decoder::default(),
            pending: String::new(),
            lines_read: 0,
        })
    }

    /// Waits for at least one whole line, and returns all that have arrived, or `None` at the end.
    fn next(&mut self, budget: &Budget) -> Result<Option<Vec<Span>>> {
        let end = loop {
            budget.check()?;
            limits::check_text(self.pending.len())?;
            let searched = self.pending.len();
            match self.chunks.recv_timeout(Duration::from_millis(50)) {
                Ok(chunk) => {
                    let chunk = chunk.map_err(|cause| cannot_read(&self.name, &cause))?;
                    self.pending += &self.decoder.decode(&chunk, false)?;
                }
                Err(RecvTimeoutError::Timeout) => super::progress::clear(),
                Err(RecvTimeoutError::Disconnected) => {
                    self.pending += &std::mem::take(&mut self.decoder).decode(&[], true)?;
                    break self.pending.len();
                }
            }
            if let Some(last) = self.pending[searched..].rfind('\n') {
                break searched + last + 1;
            }
        };
        if end == 0 {
            return Ok(None);
        }
        let text = String::from_iter(self.pending.drain(..end));
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        // Empty lines stand in for those already read, so that errors have the right line numbers.
        let source = Span::whole(&self.name, "\n".repeat(self.lines_read) + &text, None);
        let lines = source.text()[self.lines_read..].lines();
        let lines = Vec::from_iter(lines.map(|line| source.of_slice(line.trim())));
        self.lines_read += lines.len();
        Ok(Some(lines))
    }
}
