//! Checking a pasted or dropped document, into the page that `twyst scan --report` writes.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::platform;
use crate::base::{Budget, Diagnostic, Result, Span};
use crate::check::document::{self, Format, Part};
use crate::check::report::Report;
use crate::check::{FileKind, Tally, code_blocks, scan, sheet};
use crate::lang::{Claim, Host, Interpreter};

/// Later claims of programs are counted, but not listed.
const MAX_LISTED_CLAIMS: usize = 5_000;

#[derive(Deserialize)]
pub struct Request {
    /// The name of the file. Pasted text has none.
    name: Option<String>,
    /// What `use` takes. Without it, the document says which puzzle it is about.
    puzzle: Option<String>,
}

/// The host of a document's programs, which have no files.
#[derive(Default)]
struct Verdicts {
    report: Report,
    tally: Tally,
}

impl Host for Verdicts {
    fn warn(&mut self, warning: &Diagnostic) {
        self.report.add_diagnostic(warning);
    }

    fn claim(&mut self, claim: &Claim) -> Result<()> {
        self.tally.add(claim);
        // A loop may make claims without end.
        if self.tally.passed + self.tally.failed + self.tally.errors <= MAX_LISTED_CLAIMS {
            self.report.add_claim(claim);
        }
        Ok(())
    }
}

impl Verdicts {
    /// Runs `blocks` in one scope, and goes on after an error with the next.
    fn run(
        &mut self,
        blocks: &[Span],
        mut interpreter: Interpreter,
        budget: &Budget,
    ) -> Result<()> {
        for block in blocks {
            match interpreter.run_source(block, self, budget) {
                Err(error) if error.is_mistake() => {
                    self.tally.errors += 1;
                    self.report.add_diagnostic(&error);
                }
                outcome => drop(outcome?),
            }
        }
        Ok(())
    }
}

pub fn check(Request { name, puzzle }: Request, bytes: Vec<u8>) -> Result<Json> {
    let (budget, mut verdicts, mut scans) = (&platform::budget(), Verdicts::default(), Vec::new());
    let options = scan::Options {
        puzzle: puzzle.map(|puzzle| format!("use {puzzle}")),
        ..scan::Options::default()
    };
    let interpreter = || {
        let mut interpreter = Interpreter::new();
        interpreter.run(
            "<puzzle>",
            options.puzzle.as_deref().unwrap_or_default(),
            &mut (),
            budget,
        )?;
        Ok(interpreter)
    };
    let is_program =
        name.as_deref().and_then(|name| FileKind::of(Path::new(name))) == Some(FileKind::Program);
    for mut part in document::open(name.as_deref().unwrap_or("Pasted text"), bytes, budget)? {
        if name.is_none() {
            part.format = format_of_paste(&part);
        }
        if is_program {
            verdicts.run(&[part.source], interpreter()?, budget)?;
            continue;
        }
        let scan = sheet::scan_any(&part, interpreter, &options, None, budget)?;
        scan.claims.iter().for_each(|judged| verdicts.tally.add(&judged.claim));
        scan.warnings.iter().for_each(|warning| verdicts.warn(warning));
        verdicts.report.add_scan(&scan);
        scans.push(scan);
        if part.format == Format::Markdown {
            verdicts.run(&code_blocks::blocks(&part.source, budget)?, interpreter()?, budget)?;
        }
    }
    let Verdicts { report, tally } = verdicts;
    let summary = if is_program { tally.to_string() } else { scan::summary(&scans, tally) };
    let Tally { passed, failed, errors, unread, .. } = tally;
    Ok(json!({
        "page": report.finish(&summary, budget)?,
        "maneuvers": scan::count_maneuvers(&scans).0,
        "passed": passed,
        "failed": failed,
        "errors": errors,
        "unread": unread,
    }))
}

/// Pasted text has no name to tell its format by. Cells that are copied from a spreadsheet have tabs
/// between them.
fn format_of_paste(Part { source, format }: &Part) -> Format {
    let text = source.text().trim_start();
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_markdown = |line: &str| {
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        (is_heading || line.starts_with("```") || line.contains("-|") || line.contains("- |"))
            && !line.contains('\t')
    };
    let is_copied = 2 * lines().filter(|line| line.contains('\t')).count() > lines().count();
    match format {
        Format::Text
            if text.starts_with(['[', '{']) && serde_json::from_str::<Json>(text).is_ok() =>
        {
            Format::Json
        }
        Format::Text if lines().any(is_markdown) => Format::Markdown,
        Format::Text
            if ["</p>", "</td>", "</div>", "</li>"].iter().any(|tag| text.contains(tag)) =>
        {
            Format::Html
        }
        Format::Text if is_copied || sheet::has_headings(source) => Format::Sheet,
        other => *other,
    }
}
