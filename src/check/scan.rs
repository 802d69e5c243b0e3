//! Scans a document: reads its structure, chooses its puzzle, finds its claims and judges them.

use std::ops::Range;

use super::claims::directives::{self, Directive};
use super::claims::{self, Catalogue, stated};
use super::document::{Document, Part};
use super::verdict::conventions::{Basis, Choice, Convention};
use super::verdict::model::Model;
use super::verdict::{self, Judged, Settings, Verdicts};
use super::{Tally, Verdict};
use crate::base::wording::counted;
use crate::base::{At, Budget, Diagnostic, Result, Span, error};
use crate::lang::{Interpreter, library};
use crate::notation::Lower;
use crate::puzzle::Element;

/// What the command line says.
#[derive(Default)]
pub struct Options {
    /// The statement that chose the interpreter's puzzle, unless it is only on its first.
    pub puzzle: Option<String>,
    pub conventions: Vec<(Convention, String)>,
    pub lower: Option<Lower>,
}

/// A maneuver in the document.
pub struct Finding {
    pub span: Span,
    /// Its bytes in the document's text.
    pub range: Range<usize>,
    /// What the document calls it.
    pub name: Option<String>,
    pub maneuver: Element,
    /// The indices of the claims about it.
    pub claims: Vec<usize>,
    /// Whether a tested claim about another maneuver takes this one in, as a solution does its scramble.
    pub is_in_claim: bool,
}

pub struct Scan {
    pub document: Document,
    pub findings: Vec<Finding>,
    /// In the order of the document.
    pub claims: Vec<Judged>,
    /// The puzzle, and each convention that matters here.
    pub choices: Vec<Choice>,
    /// The statements that choose the puzzle in a program.
    pub use_statement: String,
    pub warnings: Vec<Diagnostic>,
}

pub fn scan(
    part: &Part,
    interpreter: Interpreter,
    options: &Options,
    budget: &Budget,
) -> Result<Scan> {
    let _task = budget.task("scanning");
    let (document, directives) = (Document::read(part, budget)?, directives::find(&part.source));
    let (mentions, subject) = stated::puzzles(&document);
    let commented = directives
        .iter()
        .find(|directive| directive.verb == "puzzle")
        .map(commented_puzzle)
        .transpose()?;
    let (model, basis) = match (&options.puzzle, commented.clone().or(subject.map(String::from))) {
        (Some(statement), _) => {
            (Model::new(interpreter, statement.clone(), options.lower, budget)?, Basis::Flag)
        }
        (None, Some(name)) => {
            let basis = if commented.is_some() { Basis::Comment } else { Basis::Document };
            (Model::of_source(format!("use {name}"), options.lower, budget)?, basis)
        }
        (None, None) => (
            Model::new(interpreter, crate::lang::FIRST_PUZZLE.into(), options.lower, budget)?,
            Basis::Default,
        ),
    };
    let mut settings = Settings {
        lower: options.lower,
        takes_other_puzzles: basis != Basis::Flag,
        may_be_cube2: basis == Basis::Default && stated::signs_of_edges(&document) == 0,
        ..Settings::default()
    };
    let is_other = |(name, _): &(&str, usize)| basis != Basis::Flag && *name != model.puzzle.name;
    settings.mentions = mentions.into_iter().filter(is_other).collect();
    settings.conventions.extend(
        options
            .conventions
            .iter()
            .map(|(convention, value)| (*convention, value.clone(), Basis::Flag)),
    );
    settings
        .conventions
        .extend(options.lower.map(|_| (Convention::Notation, "standard".into(), Basis::Flag)));
    for Directive { verb, argument, .. } in &directives {
        if let Some(convention) = Convention::named(verb) {
            convention.check_value(argument.text()).at(argument)?;
            (convention == Convention::Notation)
                .then(|| model.puzzle.dialect(argument.text()))
                .transpose()
                .at(argument)?;
            settings.conventions.push((convention, argument.text().into(), Basis::Comment));
        }
    }
    let notation =
        settings.conventions.iter().find(|(convention, ..)| *convention == Convention::Notation);
    let reader = model.reader(notation.map(|(_, name, _)| &**name))?;
    let catalogue = Catalogue::new(model.goals(budget)?);
    let found = claims::find(&document, &model.puzzle, &reader, &catalogue, &directives, budget)?;
    let (puzzle, use_statement) =
        (Choice { name: "puzzle", value: model.puzzle.name.clone(), basis }, model.source.clone());
    let Verdicts { judged, mut choices, maneuvers, mut warnings } =
        verdict::judge(&document, &found, model, &settings, budget)?;
    choices.insert(0, puzzle);
    warnings.extend(garbled_quote(&part.source));
    let mut claims_about = vec![Vec::new(); found.maneuvers.len()];
    judged.iter().enumerate().for_each(|(index, claim)| {
        claim.subject.into_iter().for_each(|subject| claims_about[subject].push(index))
    });
    let tested = judged.iter().filter(|judged| Verdict::of(&judged.claim) != Verdict::Unread);
    let mut covered = vec![false; document.text().len() + 1];
    for index in tested.flat_map(|judged| judged.subject.into_iter().chain(judged.object)) {
        covered.get_mut(found.maneuvers[index].range.clone()).unwrap_or_default().fill(true);
    }
    let finding = |(index, maneuver): (usize, Element)| {
        let (range, name) =
            (found.maneuvers[index].range.clone(), found.maneuvers[index].name.clone());
        Finding {
            span: document.span(&range),
            is_in_claim: covered[range.start],
            range,
            name,
            maneuver,
            claims: std::mem::take(&mut claims_about[index]),
        }
    };
    let findings = maneuvers.into_iter().map(finding).collect();
    Ok(Scan { document, findings, claims: judged, choices, use_statement, warnings })
}

/// The number of maneuvers, and the number of them of which no claim was tested.
pub fn count_maneuvers(scans: &[Scan]) -> (usize, usize) {
    let is_tested = |scan: &Scan, finding: &Finding| {
        finding.is_in_claim
            || finding
                .claims
                .iter()
                .any(|&index| Verdict::of(&scan.claims[index].claim) != Verdict::Unread)
    };
    let all = Vec::from_iter(
        scans.iter().flat_map(|scan| scan.findings.iter().map(|finding| is_tested(scan, finding))),
    );
    (all.len(), all.iter().filter(|is_tested| !**is_tested).count())
}

pub fn summary(scans: &[Scan], Tally { passed, failed, unread, .. }: Tally) -> String {
    let (maneuvers, untested) = count_maneuvers(scans);
    let untested = if untested > 0 { format!(", {untested} only read") } else { String::new() };
    let claims = counted(passed + failed + unread, "claim");
    format!(
        "{}{untested}; {claims}: {passed} passed, {failed} failed, {unread} unread",
        counted(maneuvers, "maneuver")
    )
}

/// The puzzle that a comment names. It must be the library's, so that scanning a file opens no other.
fn commented_puzzle(Directive { argument, .. }: &Directive) -> Result<String> {
    let name = argument.text();
    let known =
        library::puzzle(name).map(|module| module.name).or(stated::puzzles_named(name).pop());
    known.map(String::from).ok_or_else(|| {
        error!("expected a puzzle of the library, such as `megaminx` or `4x4x4`").at(argument)
    })
}

/// A warning if `source` has curly quotes of UTF-8 that were decoded as something else. Each such
/// prime would end its maneuver early.
fn garbled_quote(source: &Span) -> Option<Diagnostic> {
    let garbled = source.of_slice(source.text().matches("â€").next()?);
    let warning = Diagnostic::warning(
        "this file mixes UTF-8 with another encoding, so its primes are garbled",
    );
    Some(warning.at(&garbled).hint("mend its accented letters, and save it as UTF-8"))
}
