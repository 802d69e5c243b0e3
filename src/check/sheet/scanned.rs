//! What a scan of the same sheet adds to the check of its columns: the claims that names and titles make,
//! and the conventions that most rows bear out.

use std::cell::LazyCell;

use super::{Options, Sheet};
use crate::base::{Budget, Diagnostic, Result, Span};
use crate::check::Verdict;
use crate::check::document::Part;
use crate::check::document::cells::Cell;
use crate::check::reader::NotationReader;
use crate::check::scan::{self, Finding, Scan};
use crate::check::verdict::Judged;
use crate::lang::{Claim, Host, Interpreter, Sides};

/// A file with no column of algorithms is taken for a list of them if it has a maneuver this long.
const SHORTEST_ALGORITHM: u64 = 5;

/// The scan of a sheet. It takes ten times as long as the check of the columns, so it is made only when
/// those leave something open.
pub struct LazyScan<'a>(LazyCell<Result<Scan>, Box<dyn FnOnce() -> Result<Scan> + 'a>>);

impl<'a> LazyScan<'a> {
    pub fn new(scan: impl FnOnce() -> Result<Scan> + 'a) -> Self {
        Self(LazyCell::new(Box::new(scan)))
    }

    /// There is none if the sheet cannot be scanned, in which case its columns still can be checked.
    pub fn get(&self) -> Result<Option<&Scan>> {
        match &*self.0 {
            Err(stop) if !stop.is_mistake() => Err(stop.clone()),
            scan => Ok(scan.as_ref().ok()),
        }
    }
}

impl<'a> Sheet<'a, '_> {
    pub fn scan(&self) -> Result<Option<&'a Scan>> {
        self.scan.map_or(Ok(None), LazyScan::get)
    }

    /// Whether the scan has passed a claim of this kind within `span`.
    pub fn scan_passes(&self, span: &Span, kind: &str) -> Result<bool> {
        Ok(self.scan()?.is_some_and(|scan| scan.passes(span, kind)))
    }

    /// Whether the name or the section of any algorithm is tested.
    pub fn tests_names(&self) -> Result<bool> {
        let is_of_name = |judged: &Judged| matches!(judged.claim.kind, "case" | "section");
        Ok(self.scan()?.is_some_and(|scan| scan.claims.iter().any(is_of_name)))
    }

    /// Whether `sample`, from the first rows of a column, holds names that most algorithms bear out.
    pub fn are_names_to_scan(&self, sample: &[Cell]) -> Result<bool> {
        if sample.iter().any(|cell| cell.text.contains(['\'', '('])) {
            return Ok(false);
        }
        let Some(scan) = self.scan()? else { return Ok(false) };
        let is_named = |row: &&Vec<Cell>| row.iter().any(|cell| scan.passes(&cell.span, "case"));
        Ok(2 * self.headings.sample.iter().filter(is_named).count() > sample.len())
    }
}

/// Scans a part of any file. A blindfold solver's sheet, whose cycles start at `buffer`, gets the claims
/// of the sheet's own check. `interpreter` makes a new one on the puzzle.
pub fn scan_any(
    part: &Part,
    mut interpreter: impl FnMut() -> Result<Interpreter>,
    options: &scan::Options,
    buffer: Option<String>,
    budget: &Budget,
) -> Result<Scan> {
    let mut scan = scan::scan(part, interpreter()?, options, budget)?;
    if part.format.is_sheet() && super::is_blindfold(&part.source) {
        let options = Options { buffer, lower: options.lower, ..Options::default() };
        scan.take_claims_of_sheet(&options, NotationReader::new(interpreter()?)?, budget)?;
    }
    Ok(scan)
}

#[derive(Default)]
struct Collected {
    claims: Vec<Claim>,
    warnings: Vec<Diagnostic>,
}

impl Host for Collected {
    fn warn(&mut self, warning: &Diagnostic) {
        self.warnings.push(warning.clone());
    }

    fn claim(&mut self, claim: &Claim) -> Result<()> {
        let fault = claim
            .fault
            .clone()
            .map(|fault| if fault.is_mistake() { fault.into_warning() } else { fault });
        let (label, span, sides) =
            (claim.label.clone(), claim.span.clone(), Sides(claim.sides.0.clone()));
        self.claims.push(Claim { label, span, fault, sides, kind: claim.kind });
        Ok(())
    }
}

impl Scan {
    /// The claims that stand within `span`.
    pub fn claims_in(&self, span: &Span) -> impl Iterator<Item = &Claim> + Clone {
        let first = self
            .claims
            .partition_point(|judged| judged.claim.span.range().start < span.range().start);
        let claims = self.claims[first..].iter().map(|judged| &judged.claim);
        claims.take_while(|claim| claim.span.range().start < span.range().end)
    }

    pub fn findings_in(&self, span: &Span) -> &[Finding] {
        let [first, last] = [span.range().start, span.range().end].map(|offset| {
            self.findings.partition_point(|finding| finding.span.range().start < offset)
        });
        &self.findings[first..last]
    }

    /// Replaces the claims by those of the sheet's own check, which knows the layouts of blindfold solvers.
    /// What that cannot read is unread.
    fn take_claims_of_sheet(
        &mut self,
        options: &Options,
        reader: NotationReader,
        budget: &Budget,
    ) -> Result<()> {
        let mut collected = Collected::default();
        match super::check_columns(
            &self.document.source,
            options,
            reader,
            None,
            &mut collected,
            budget,
        ) {
            Err(error) if error.is_mistake() => collected.warnings = vec![error.into_warning()],
            outcome => outcome?,
        }
        self.warnings.extend(collected.warnings);
        self.findings.iter_mut().for_each(|finding| finding.claims.clear());
        let judged = |claim: Claim| {
            let range = self.document.offset_of(claim.span.range().start)
                ..self.document.offset_of(claim.span.range().end);
            Judged::without_subject(claim, range)
        };
        self.claims = collected.claims.into_iter().map(judged).collect();
        for (index, Judged { range, .. }) in self.claims.iter().enumerate() {
            let first = self.findings.partition_point(|finding| finding.range.start < range.start);
            let inside = self.findings[first..]
                .iter_mut()
                .take_while(|finding| finding.range.start < range.end);
            inside.enumerate().for_each(|(rank, finding)| {
                if rank == 0 { finding.claims.push(index) } else { finding.is_in_claim = true }
            });
        }
        Ok(())
    }

    /// Whether a claim of this kind within `span` has passed.
    fn passes(&self, span: &Span, kind: &str) -> bool {
        self.claims_in(span)
            .any(|claim| claim.kind == kind && Verdict::of(claim) == Verdict::Passed)
    }

    pub fn has_algorithms(&self) -> bool {
        let moves = self.findings.iter().filter_map(|finding| finding.maneuver.maneuver.as_ref());
        moves.into_iter().any(|moves| moves.expanded_length() >= SHORTEST_ALGORITHM)
    }

    /// Passes each claim to `host`. A maneuver of which nothing is claimed passes for its spelling.
    pub fn report(&self, host: &mut dyn Host) -> Result<()> {
        let spelt =
            self.findings.iter().filter(|finding| finding.claims.is_empty()).map(|finding| {
                let (label, span) = (finding.name.clone(), finding.span.clone());
                Claim { label, span, fault: None, sides: Sides::default(), kind: "spelling" }
            });
        let spelt = Vec::from_iter(spelt);
        let mut claims =
            Vec::from_iter(self.claims.iter().map(|judged| &judged.claim).chain(&spelt));
        claims.sort_by_key(|claim| claim.span.range().start);
        claims.into_iter().try_for_each(|claim| host.claim(claim))
    }
}
