//! `twyst scan`: the maneuvers and the claims in a document, each with its line and its verdict.

use std::io;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::arguments::{Arguments, ScanArguments};
use super::choice::{is_path, use_statement};
use super::console::Console;
use super::files::{is_stream, open_document, read_source, write_text};
use super::style::{FAINT, FAULT, MOVE, painted, sanitised};
use super::{interpreter_on_puzzle, json};
use crate::base::wording::shorten;
use crate::base::{Budget, Diagnostic, Result, Span, error};
use crate::check::document::{self, Part};
use crate::check::program::program;

use crate::check::report::Report;
use crate::check::scan::{self, Finding, Scan, count_maneuvers, summary};
use crate::check::verdict::Judged;
use crate::check::verdict::conventions::{Choice, Convention};
use crate::check::{Tally, Verdict, sheet};
use crate::lang::{Claim, Host};
use crate::puzzle::Element;

const MAX_TEXT_LENGTH: usize = 400;
/// What JSON says of a printed effect that passed, passed in part, or failed.
const AGREEMENTS: [&str; 3] = ["agrees", "agrees in part", "disagrees"];

pub fn run(
    command: &ScanArguments,
    arguments: &Arguments,
    console: &mut Console,
    budget: &Budget,
) -> Result<()> {
    if let Some(output) =
        command.output.as_ref().filter(|output| output.exists() && !is_stream(output))
    {
        return Err(error!("{} is there already", output.display())
            .hint("it may hold your edits, so remove it or choose another name"));
    } else if command.report.as_ref().is_some_and(|report| {
        report
            .canonicalize()
            .is_ok_and(|report| command.file.canonicalize().is_ok_and(|file| file == report))
    }) {
        return Err(error!("the report would replace the document itself")
            .hint("choose another name for it"));
    }
    let parts = match command.file == Path::new("-") {
        true => {
            let bytes = read_source(io::stdin().lock())
                .map_err(|cause| error!("cannot read the standard input: {cause}"))?;
            document::open("<stdin>", bytes, budget)?
        }
        false => open_document(&command.file, console, budget)?,
    };
    let scans = parts
        .iter()
        .map(|part| scan_part(part, command, arguments, console, budget))
        .collect::<Result<Vec<_>>>()?;
    for scan in &scans {
        scan.warnings.iter().for_each(|warning| console.warn(warning));
        list(scan, arguments.json, console, budget)?;
    }
    for Judged { claim, .. } in scans.iter().flat_map(|scan| &scan.claims) {
        console.tally.add(claim);
        claim
            .fault
            .iter()
            .filter(|_| Verdict::of(claim) == Verdict::Failed)
            .for_each(|failure| console.report(failure));
    }
    if let [first, ..] = &scans[..]
        && scans.iter().all(|scan| scan.findings.is_empty() && scan.claims.is_empty())
    {
        let warning =
            Diagnostic::warning(format!("found no maneuvers of {}", first.choices[0].value));
        console.warn(&warning.hint("`-p` chooses another puzzle"));
    }
    if let Some(output) = &command.output {
        write_text(output, &program(&scans, budget)?)?;
    }
    if let Some(path) = &command.report {
        let mut report = Report::default();
        scans.iter().for_each(|scan| report.add_scan(scan));
        write_text(path, &(report.finish(&summary(&scans, console.tally), budget)? + "\n"))?;
    }
    match arguments.json {
        true => console.line(&summary_as_json(&scans, console.tally).to_string()),
        false => console.line(&summary(&scans, console.tally)),
    }
}

/// The options that every command which scans has. A path in the puzzle's `use` statement is made
/// absolute, since the program that it goes into may be kept in any folder.
pub fn options(arguments: &Arguments) -> scan::Options {
    let portable = |puzzle: &str| {
        let absolute = Path::new(puzzle).canonicalize().ok().filter(|_| is_path(puzzle));
        use_statement(
            &absolute.map_or(puzzle.into(), |path| path.display().to_string()),
            arguments.unbandaged,
        )
    };
    let conventions =
        arguments.notation.iter().map(|name| (Convention::Notation, name.clone())).collect();
    scan::Options { puzzle: arguments.puzzle.as_deref().map(portable), conventions, lower: None }
}

fn scan_part(
    part: &Part,
    command: &ScanArguments,
    arguments: &Arguments,
    console: &mut Console,
    budget: &Budget,
) -> Result<Scan> {
    let mut options = scan::Options { lower: command.lower, ..options(arguments) };
    options.conventions.extend(command.conventions());
    let interpreter = || interpreter_on_puzzle(arguments, console, budget);
    sheet::scan_any(part, interpreter, &options, command.buffer.clone(), budget)
}

/// Writes each maneuver with the claims about it, and each other claim, in the order of the document.
fn list(scan: &Scan, is_json: bool, console: &mut Console, budget: &Budget) -> Result<()> {
    let mut is_listed = vec![false; scan.claims.len()];
    scan.findings
        .iter()
        .flat_map(|finding| &finding.claims)
        .for_each(|&index| is_listed[index] = true);
    let others = scan.claims.iter().zip(is_listed).filter(|(_, is_listed)| !is_listed);
    let mut entries = Vec::from_iter(
        scan.findings.iter().map(|finding| (finding.range.start, Some(finding), None)),
    );
    entries.extend(others.map(|(judged, _)| (judged.range.start, None, Some(judged))));
    entries.sort_by_key(|(start, ..)| *start);
    for (_, finding, other) in entries {
        budget.spend(10_000)?;
        let about =
            finding.iter().flat_map(|finding| &finding.claims).map(|&index| &scan.claims[index]);
        let claims = Vec::from_iter(about.chain(other));
        if is_json {
            let finding =
                finding.map(|finding| finding_as_json(finding, &claims, budget)).transpose()?;
            let objects =
                finding.into_iter().chain(claims.iter().map(|judged| json::claim(&judged.claim)));
            objects.into_iter().try_for_each(|object| console.line(&object.to_string()))?;
            continue;
        }
        let mut lines = match finding {
            Some(finding) => finding_as_lines(finding, budget)?,
            None => vec![format!(
                "{} {}",
                location(&claims[0].claim.span),
                brief(
                    &claims[0]
                        .subject_text
                        .clone()
                        .unwrap_or_else(|| scan.document.quotation(&claims[0].range))
                )
            )],
        };
        lines.extend(claims.iter().map(|judged| claim_as_line(&judged.claim)));
        console.styled_line(&lines.join("\n"))?;
    }
    for Choice { name, value, basis } in
        scan.choices.iter().filter(|_| !is_json && scan.findings.len() + scan.claims.len() > 0)
    {
        console.styled_line(&painted(
            FAINT,
            &format!("{name}: {}, {}", brief(value), basis.reason()),
        ))?;
    }
    Ok(())
}

fn brief(text: &str) -> String {
    sanitised(&shorten(text, MAX_TEXT_LENGTH))
}

fn location(span: &Span) -> String {
    painted(FAINT, &sanitised(&format!("{}:{}:", span.source_name(), span.line())))
}

/// On a bandaged puzzle, a maneuver may have none.
fn order_of(maneuver: &Element, budget: &Budget) -> Result<Option<String>> {
    Ok(maneuver.blocked_repeat(budget)?.is_none().then(|| maneuver.permutation.order().to_string()))
}

fn finding_as_lines(
    Finding { span, name, maneuver, .. }: &Finding,
    budget: &Budget,
) -> Result<Vec<String>> {
    let name = name.as_ref().map_or(String::new(), |name| format!("{name} = "));
    Ok(vec![
        format!(
            "{} {}{}",
            location(span),
            brief(&name),
            painted(MOVE, &brief(&maneuver.usual_text(budget)?))
        ),
        format!("  effect   {}", brief(&maneuver.effect_text())),
        format!(
            "  order    {}",
            order_of(maneuver, budget)?
                .as_deref()
                .unwrap_or("none  (it is blocked when it is repeated from solved)")
        ),
    ])
}

fn claim_as_line(claim: &Claim) -> String {
    let (verdict, label) =
        (Verdict::of(claim), brief(claim.label.as_deref().unwrap_or(claim.kind)));
    match &claim.fault {
        None => format!("  passed   {label}"),
        Some(reason) if verdict == Verdict::Unread => {
            format!("  unread   {label}\n           {}", painted(FAINT, &brief(reason.message())))
        }
        Some(_) => format!("  {}   {label}", painted(FAULT, verdict.name())),
    }
}

/// The index in `AGREEMENTS` of the verdict on a printed effect that was tested.
fn agreement(judged: &Judged) -> Option<usize> {
    judged.printed.as_ref()?;
    match Verdict::of(&judged.claim) {
        Verdict::Passed => Some(judged.is_partial.into()),
        Verdict::Failed => Some(2),
        _ => None,
    }
}

fn finding_as_json(finding: &Finding, claims: &[&Judged], budget: &Budget) -> Result<Json> {
    let printed = |judged: &&Judged| {
        let notes =
            judged.claim.fault.iter().flat_map(|fault| fault.notes().iter().chain(fault.hints()));
        Some(json!({
            "text": judged.printed,
            "location": json::location(&judged.claim.span),
            "verdict": AGREEMENTS[agreement(judged)?],
            "notes": Vec::from_iter(notes),
        }))
    };
    Ok(json!({
        "type": "finding",
        "location": json::location(&finding.span),
        "name": finding.name,
        "text": finding.maneuver.text(budget)?,
        "effect": finding.maneuver.effect_text(),
        "order": order_of(&finding.maneuver, budget)?,
        "printed": Vec::from_iter(claims.iter().filter_map(printed)),
    }))
}

fn summary_as_json(scans: &[Scan], Tally { passed, failed, unread, .. }: Tally) -> Json {
    let (maneuvers, untested) = count_maneuvers(scans);
    let mut agreements = [0; 3];
    scans
        .iter()
        .flat_map(|scan| &scan.claims)
        .filter_map(agreement)
        .for_each(|index| agreements[index] += 1);
    let choice = |Choice { name, value, basis }: &Choice| json!({ "name": name, "value": value, "basis": basis.name() });
    json!({
        "type": "scan",
        "maneuvers": maneuvers,
        "agree": agreements[0],
        "agree_in_part": agreements[1],
        "disagree": agreements[2],
        "only_read": untested,
        "passed": passed,
        "failed": failed,
        "unread": unread,
        "conventions": Vec::from_iter(scans.iter().flat_map(|scan| &scan.choices).map(choice)),
    })
}
