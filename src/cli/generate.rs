//! `twyst generate`: writes the algorithms of each case as soon as that case is done.
//!
//! The output is CSV, whose first row names the format's version and the request. A file that has the
//! same first row is taken up where it stopped. Its last case is found again, since it may be cut short.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::arguments::{Arguments, GenerateArguments};
use super::console::Console;
use super::files::{is_stream, write_text};
use super::interpreter_on_puzzle;
use crate::base::wording::{all_of, counted, quoted, shorten};
use crate::base::{At, Budget, Diagnostic, Result, cannot_write, error};
use crate::check::document::cells::Rows;
use crate::formats::delimited;
use crate::lang::{Host, source_file};
use crate::puzzle::Weights;
use crate::puzzle::steps::Case;
use crate::session::generate::{Algorithm, Generator, Request};

const FORMAT: &str = "twyst generate 1";
/// The most algorithms for one case on a page.
const PRINTED: usize = 5;

type Found<'a> = Vec<(&'a Case, Vec<Algorithm>)>;

pub fn run(
    flags: &GenerateArguments,
    arguments: &Arguments,
    console: &mut Console,
    budget: &Budget,
) -> Result<()> {
    let mut interpreter = interpreter_on_puzzle(arguments, console, budget)?;
    let mut weights = Weights::default();
    flags.weights.iter().try_for_each(|(name, weight)| weights.set(name, *weight))?;
    let &GenerateArguments { metric, max, slack, limit, .. } = flags;
    let request = Request {
        set: &flags.set,
        using: flags.using.as_deref(),
        cases: &flags.cases,
        metric,
        max,
        slack,
        limit,
        weights,
    };
    let generator = Generator::new(&mut interpreter, &request, budget)?;
    let title = describe(flags, &interpreter.puzzle().expect("a program always has a puzzle").name);
    let length = format!("Length ({})", generator.metric.name());
    let header = row([&*format!("{FORMAT}: {title}")])
        + &row(["Name", "Before", "Algorithm", "After", &length, "Cost"]);
    let output = flags.output.as_deref();
    let mut found = match output
        .filter(|path| !is_stream(path) && path.metadata().is_ok_and(|file| file.len() > 0))
    {
        Some(path) => resume(path, &format!("{FORMAT}: {title}"), &generator, console, budget)?,
        None => Found::new(),
    };
    let rows = found.iter().map(|(case, algorithms)| rows(case, algorithms, budget));
    let start = header + &rows.collect::<Result<String>>()?;
    let is_quiet = output.is_some() || flags.html.is_some();
    match output {
        Some(path) => write_text(path, &start)?,
        None if is_quiet || arguments.json => {}
        None => console.line(start.trim_end())?,
    }
    let (task, done) = (
        budget.task("cases done"),
        rustc_hash::FxHashSet::from_iter(found.iter().map(|(case, _)| &case.name)),
    );
    for case in generator.cases.iter().filter(|case| !done.contains(&case.name)) {
        task.report(found.len());
        let mut algorithms = generator.algorithms(case, budget).map_err(|stop| {
            let hint = match output {
                Some(_) => "the same command goes on from there",
                None => "with `--output FILE`, a run can be taken up where it stopped",
            };
            if stop.is_mistake() {
                stop
            } else {
                stop.note(format!(
                    "{} of {} are done",
                    found.len(),
                    counted(generator.cases.len(), "case")
                ))
                .hint(hint)
            }
        })?;
        match output {
            Some(path) => append(path, &self::rows(case, &algorithms, &budget.untimed())?)?,
            None if arguments.json => {
                console.line(&as_json(case, &algorithms, &budget.untimed())?)?
            }
            None if is_quiet => {}
            None => console.line(self::rows(case, &algorithms, &budget.untimed())?.trim_end())?,
        }
        algorithms.truncate(PRINTED);
        found.push((case, algorithms));
    }
    let unsolved = Vec::from_iter(
        found.iter().filter(|(_, algorithms)| algorithms.is_empty()).map(|(case, _)| &case.name),
    );
    if !unsolved.is_empty() {
        let warning = Diagnostic::warning(format!(
            "found no algorithm for {}",
            counted(unsolved.len(), "case")
        ));
        console.warn(&warning.note(shorten(&all_of(unsolved), 400)).hint(if flags.max.is_some() {
            "a greater `--max`, or more moves in `--using`, may solve them"
        } else {
            "the moves of `--using` cannot solve them at any length"
        }));
    }
    let Some(path) = &flags.html else { return Ok(()) };
    found.iter_mut().for_each(|(_, algorithms)| algorithms.truncate(PRINTED));
    found.sort_by_cached_key(|(case, _)| {
        generator.cases.iter().position(|other| other.name == case.name)
    });
    write_text(path, &(generator.page(&title, &found, budget)? + "\n"))
}

/// All of the request that bears on the rows, as in `zbll on cube3, using <R, U, D>, max 15`.
fn describe(flags: &GenerateArguments, puzzle: &str) -> String {
    let number = |number: Option<usize>| number.map(|number| number.to_string());
    let options = [
        ("using", flags.using.clone()),
        ("metric", flags.metric.map(|metric| metric.name().into())),
        ("max", number(flags.max)),
        ("slack", number(flags.slack)),
        ("limit", number(flags.limit)),
        ("cases", (!flags.cases.is_empty()).then(|| flags.cases.join(" "))),
    ];
    let options =
        options.into_iter().filter_map(|(name, value)| Some(format!(", {name} {}", value?)));
    let weights = flags.weights.iter().map(|(name, weight)| format!(", {name} {weight}"));
    format!("{} on {puzzle}{}", flags.set, String::from_iter(options.chain(weights)))
}

/// A line of CSV. A cell that a spreadsheet would take for a formula gets a quote in front.
fn row<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    delimited::line(cells.into_iter().map(delimited::guarded)) + "\n"
}

/// A case with no algorithms has a row with just its name.
fn rows(case: &Case, algorithms: &[Algorithm], budget: &Budget) -> Result<String> {
    let line = |texts: [String; 5]| row([&case.name].into_iter().chain(&texts).map(String::as_str));
    match algorithms {
        [] => Ok(line(Default::default())),
        _ => algorithms.iter().map(|algorithm| algorithm.texts(budget).map(line)).collect(),
    }
}

fn as_json(case: &Case, algorithms: &[Algorithm], budget: &Budget) -> Result<String> {
    let entry = |algorithm: &Algorithm| {
        let [before, moves, after, length, _] = algorithm.texts(budget)?;
        Ok(
            json!({ "before": before, "moves": moves, "after": after, "length": length, "cost": algorithm.cost }),
        )
    };
    let algorithms = algorithms.iter().map(entry).collect::<Result<Vec<_>>>()?;
    Ok(json!({ "type": "case", "name": case.name, "algorithms": algorithms }).to_string())
}

fn append(path: &Path, text: &str) -> Result<()> {
    if is_stream(path) {
        return write_text(path, text);
    }
    let written = File::options()
        .append(true)
        .open(path)
        .and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|cause| cannot_write(&path.display().to_string(), &cause))
}

/// The finished cases in the file at `path`. Each algorithm is checked again.
fn resume<'a>(
    path: &Path,
    first_cell: &str,
    generator: &'a Generator,
    console: &mut Console,
    budget: &Budget,
) -> Result<Found<'a>> {
    let source = source_file(path, console)?;
    let rows_after_title = |separator| {
        let mut rows = Rows::new(&source, separator);
        rows.next()?.ok()?.first().filter(|cell| cell.text == first_cell)?;
        // A spreadsheet may have saved the file with another separator, which the headings show.
        rows.next()
            .is_none_or(|headings| {
                headings.is_ok_and(|cells| cells.len() > 1 || source.text().lines().count() == 2)
            })
            .then_some(rows)
    };
    let Some(rows) = [b',', b';', b'\t'].into_iter().find_map(rows_after_title) else {
        return Err(error!(
            "{} is not the output of this command, so it is left as it is",
            path.display()
        )
        .note(format!("to be taken up, it must start with {}", quoted(first_cell)))
        .hint("choose another name for `--output`"));
    };
    let mut rows = rows.collect::<Result<Vec<_>>>()?;
    rows.retain(|cells| cells.iter().any(|cell| !cell.is_empty()));
    // A last line with no line end may have lost part of its name.
    rows.truncate(rows.len().saturating_sub(usize::from(!source.text().ends_with(['\n', '\r']))));
    let last = rows.last().map(|cells| cells[0].text.clone());
    let mut found = indexmap::IndexMap::<&str, (&Case, Vec<Algorithm>)>::new();
    for cells in rows.iter().filter(|cells| Some(&cells[0].text) != last.as_ref()) {
        let changed = |what: &str| {
            error!("this row {what}, so the file cannot be taken up")
                .at(&cells[0].span)
                .hint("take the row out, or choose another name for `--output`")
        };
        budget.spend(20 * generator.cases.len())?;
        let is_named =
            |case: &&Case| case.name == cells[0].text.strip_prefix('\'').unwrap_or(&cells[0].text);
        let case = generator.cases.iter().find(is_named).ok_or_else(|| changed("names no case"))?;
        if cells.iter().skip(6).any(|cell| !cell.is_empty()) {
            return Err(changed("has a cell that would be lost"));
        }
        let (_, algorithms) = found.entry(&case.name).or_insert((case, Vec::new()));
        if let Some(cell) = cells.get(2).filter(|cell| !cell.is_empty()) {
            let algorithm = generator
                .read(case, &cell.text, budget)
                .map_err(|error| error.within(&cell.span))?;
            budget
                .push(algorithms, algorithm.ok_or_else(|| changed("does not solve its case"))?)?;
        }
    }
    Ok(found.into_values().collect())
}
