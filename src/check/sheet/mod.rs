//! Checks algorithm sheets in CSV or TSV files. Each algorithm is one claim: that it has the
//! effect, solves the case, and has the order and the length that the other cells of its row give.
//!
//! `columns` finds what each column holds, `dialects` finds how it writes
//! its moves, and `row` tests a row. `targets` and `grid` read the layouts of blindfold solvers, and
//! `sets` holds the rows to a goal or a set of cases. `scanned` adds what a scan finds in the sheet's words.

mod columns;
mod dialects;
mod grid;
mod row;
mod scanned;
mod sets;
mod targets;

use std::rc::Rc;

use super::document::cells::{Cell, Rows};
use super::document::headings::{ColumnKind, Headings, kind_of_heading};
use super::document::{Format, Part};
use super::reader::NotationReader;
use super::scan::Scan;
use crate::base::wording::{quoted, with_commas};
use crate::base::{At, Budget, Diagnostic, Result, Span, error, limits};
use crate::lang::{Claim, Host, Sides};
use crate::notation::Lower;
use crate::perm::{Permutation, Point};
use crate::puzzle::steps::Goal;
use crate::puzzle::{Metric, Reader};
use scanned::LazyScan;
pub use scanned::scan_any;
use sets::Coverage;

#[derive(Default)]
pub struct Options {
    /// The columns that the user has chosen by flags, each by its heading, number or letter.
    pub named: Vec<(ColumnKind, String)>,
    /// The sticker at which each 3-cycle starts.
    pub buffer: Option<String>,
    /// What a lower-case face letter means.
    pub lower: Option<Lower>,
    /// The metric of counts for which the sheet names none.
    pub metric: Option<Metric>,
    /// Whether a turn of `U` may come before an algorithm. AUF is "adjusting the U face".
    pub pre_auf: bool,
    /// Whether a turn of `U` may come after an algorithm.
    pub auf: bool,
    /// Whether an algorithm may leave the whole puzzle rotated.
    pub rotation: bool,
    /// The set of cases that the sheet is for, as it was typed.
    pub set: Option<String>,
    /// The goal that an algorithm must reach, as it was typed.
    pub to: Option<String>,
}

/// Whether a file looks like a sheet: it has a heading for algorithms, or is a grid.
pub fn has_headings(source: &Span) -> bool {
    let headings = Headings::find(source, &[]);
    let is_heading = |cell: &Cell| {
        kind_of_heading(&cell.text) == Some(ColumnKind::Algorithm)
            && !cell.text.contains(['=', '/', '"'])
    };
    headings.cells.iter().any(is_heading) || grid::find(source).is_some()
}

/// Whether a sheet is a grid of 3-cycles, or has a column of their targets.
pub fn is_blindfold(source: &Span) -> bool {
    let headings = Headings::find(source, &[]);
    let has_targets = |(column, heading): (usize, &Cell)| match kind_of_heading(&heading.text) {
        Some(ColumnKind::Case) => {
            headings.sample_of(column).any(|cell| targets::is_cycle(cell, false))
        }
        kind => kind == Some(ColumnKind::Target),
    };
    headings.cells.iter().enumerate().any(has_targets) || grid::find(source).is_some()
}

struct Sheet<'a, 's> {
    options: &'a Options,
    scan: Option<&'a LazyScan<'s>>,
    reader: NotationReader,
    /// For each column of moves, a reader that has settled on its dialect.
    column_readers: Vec<Option<Rc<Reader>>>,
    headings: Headings,
    columns: Vec<Option<ColumnKind>>,
    buffer: Option<Point>,
    /// The permutations that may precede an algorithm, including the identity.
    prefixes: Vec<Permutation>,
    /// The permutations that may follow an algorithm, including the identity.
    suffixes: Rc<[Permutation]>,
    /// For each column that states a position, the colour of each point.
    colourings: Vec<Rc<[Point]>>,
    /// For each column, the column of algorithms that it describes, or `None` if it describes all.
    subjects: Vec<Option<usize>>,
    /// The number of wrong effects so far, which limits the search for slips.
    wrong_effects: usize,
    /// What an algorithm must reach from its case, if that is less than the solved puzzle.
    goal: Option<Rc<Goal>>,
    coverage: Option<Coverage>,
    host: &'a mut dyn Host,
    budget: &'a Budget,
}

/// Tests every algorithm of `part`, and passes each claim to `host`. `scan` gives the scan of the same part.
///
/// A plain sheet with a column of algorithms is checked by its columns, and so is any sheet of 3-cycles or
/// one that flags describe. Workbooks and databases have all manner of layouts, so there the scan decides.
pub fn check(
    part: &Part,
    options: &Options,
    mut reader: NotationReader,
    scan: impl FnOnce() -> Result<Scan>,
    host: &mut dyn Host,
    budget: &Budget,
) -> Result<()> {
    let source = &part.source;
    if part.format == Format::Json {
        return scan()?.report(host);
    } else if options.set.is_some()
        || options.to.is_some()
        || options.buffer.is_some()
        || is_blindfold(source)
    {
        return check_columns(source, options, reader, None, host, budget);
    }
    let scan = LazyScan::new(scan);
    let is_described = !options.named.is_empty() || options.auf || options.rotation;
    let mut has_columns = || match Headings::find(source, &[]) {
        headings if headings.sample.iter().any(|row| grid::sole_invalid_label(row).is_some()) => {
            true
        }
        headings => headings
            .columns(&[], source)
            .is_ok_and(|columns| !is_in_shorthand(&headings, &columns, &mut reader, budget)),
    };
    let is_worksheet = part.format == Format::Worksheet;
    if !is_described
        && (is_worksheet || !has_columns())
        && let Some(scan) = scan.get()?.filter(|scan| is_worksheet || scan.has_algorithms())
    {
        return scan.report(host);
    }
    let scan = Some(&scan).filter(|_| source.text().len() <= limits::SCANNED_SHEET_BYTES);
    check_columns(source, options, reader, scan, host, budget)
}

/// Whether the columns of algorithms are in a shorthand of the author's own, which another column spells out.
fn is_in_shorthand(
    headings: &Headings,
    columns: &[Option<ColumnKind>],
    reader: &mut NotationReader,
    budget: &Budget,
) -> bool {
    let mut most_maneuvers = |kind: Option<ColumnKind>| {
        let of_kind =
            (0..columns.len().min(limits::SHEET_COLUMNS)).filter(|&column| columns[column] == kind);
        of_kind
            .map(|column| {
                headings
                    .sample_of(column)
                    .filter(|cell| move_count(cell, reader, budget) > 2)
                    .count()
            })
            .max()
            .unwrap_or(0)
    };
    let spelt_out = most_maneuvers(None);
    2 * spelt_out > headings.sample.len()
        && spelt_out > 2 * most_maneuvers(Some(ColumnKind::Algorithm))
}

/// The length of the maneuver in `cell`, or 0 if it holds none.
fn move_count(cell: &Cell, reader: &mut NotationReader, budget: &Budget) -> u64 {
    let element = reader.maneuver(&cell.text, &cell.span, &mut (), budget);
    element.ok().and_then(|element| element.maneuver).map_or(0, |moves| moves.expanded_length())
}

fn check_columns(
    source: &Span,
    options: &Options,
    mut reader: NotationReader,
    scan: Option<&LazyScan>,
    host: &mut dyn Host,
    budget: &Budget,
) -> Result<()> {
    budget.reserve(source.text().len().saturating_mul(50))?;
    let grid = grid::find(source).filter(|_| options.named.is_empty());
    let is_grid = grid.is_some();
    let (headings, columns) = match grid {
        Some(headings) => (headings, grid::COLUMNS.map(Some).into()),
        None => {
            let headings = Headings::find(source, &options.named);
            let columns = headings.columns(&options.named, source)?;
            (headings, columns)
        }
    };
    if columns.len() > limits::SHEET_COLUMNS {
        let limit = with_commas(limits::SHEET_COLUMNS);
        let error = error!("this sheet has too many columns: the limit is {limit}");
        return Err(error.at(&source.subspan(0..0)));
    }
    let rows = Rows::new(source, headings.separator).with_columns(columns.clone());
    let rows = rows.skip(headings.header_rows());
    let puzzle = reader.puzzle.clone();
    let sticker = |name: &String| {
        targets::sticker(name, &puzzle).ok_or_else(|| {
            error!("{} has no sticker {} to be the buffer", puzzle.name, quoted(name))
                .hint("name it as in `UFR`")
        })
    };
    let stated = headings.titles.iter().rev().find_map(|row| targets::stated_buffer(row, &puzzle));
    let buffer = options.buffer.as_ref().map(sticker).transpose()?.or(stated);
    let u_turns = |is_allowed: bool| match puzzle.find_move("U") {
        _ if !is_allowed => Ok(vec![Permutation::identity()]),
        Some(turn) if turn.order <= 100.into() => {
            let powers = (0..).take_while(|&power| turn.order > power.into());
            Ok(powers.map(|power: i64| turn.permutation.repeated(power)).collect())
        }
        _ => Err(error!("{} has no face `U` to turn", puzzle.name)),
    };
    let rotations = match options.rotation {
        true => {
            puzzle.orientations(budget)?.into_iter().map(|rotation| rotation.permutation).collect()
        }
        false => vec![Permutation::identity()],
    };
    let (prefixes, aufs) = (u_turns(options.pre_auf)?, u_turns(options.auf)?);
    let suffixes = rotations.iter().flat_map(|rotation| aufs.iter().map(|auf| rotation.then(auf)));

    let set = options.set.as_ref().filter(|set| !sets::names_blindfold(set));
    let set = set.map(|set| reader.goal("--set", set, budget)).transpose()?;
    let step = set.as_ref().map(|set| set.as_set().cloned()).transpose()?;
    let coverage = options.set.as_ref().map(|_| Coverage::new(step, budget)).transpose()?;
    let goal = options.to.as_ref().map(|to| reader.goal("--to", to, budget)).transpose()?.or(set);

    let mut sheet = Sheet {
        options,
        scan,
        reader,
        column_readers: Vec::new(),
        headings,
        columns,
        buffer,
        prefixes,
        suffixes: suffixes.collect(),
        colourings: Vec::new(),
        subjects: Vec::new(),
        wrong_effects: 0,
        goal,
        coverage,
        host,
        budget,
    };
    sheet.reader.moves = sheet.new_reader(true)?.into();
    sheet.find_names_of_cases();
    sheet.resolve_case_columns()?;
    let algorithms = Vec::from_iter(sheet.columns_of(ColumnKind::Algorithm));
    sheet.subjects =
        (0..sheet.columns.len()).map(|column| sheet.subject(column, &algorithms)).collect();
    sheet.warn_of_unread_moves();
    sheet.colourings = (0..sheet.columns.len()).map(|column| sheet.colouring_for(column)).collect();
    if is_grid {
        return sheet.check_grid(source).and_then(|()| sheet.report_coverage(source));
    }
    sheet.settle_dialects(&sheet.headings.sample.clone())?;
    for row in rows {
        budget.spend(5000)?;
        sheet.report_unreadable(row, source)?.map_or(Ok(()), |cells| sheet.check_row(&cells))?;
    }
    sheet.report_coverage(source)
}

impl Sheet<'_, '_> {
    /// Returns the cells of `row`, or else reports its error as a claim and returns `None`.
    fn report_unreadable(
        &mut self,
        row: Result<Vec<Cell>>,
        source: &Span,
    ) -> Result<Option<Vec<Cell>>> {
        row.map(Some).or_else(|error| {
            let span = error.span().unwrap_or(source).clone();
            let claim = Claim {
                label: None,
                span,
                fault: Some(error),
                sides: Sides::default(),
                kind: "spelling",
            };
            self.host.claim(&claim).map(|()| None)
        })
    }

    fn columns_of(&self, kind: ColumnKind) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(move |&column| self.columns[column] == Some(kind))
    }

    /// Whether the cells of `column` are claims about the algorithms in `algorithm_column`.
    fn describes(&self, column: usize, algorithm_column: usize) -> bool {
        self.subjects[column].is_none_or(|subject| subject == algorithm_column)
    }

    /// The one column of `algorithms` that `column` describes, or `None` if it describes them all.
    /// If its heading occurs once for each column of algorithms, as with tables side by side, they
    /// pair up in order. Otherwise a count or an order describes the nearest algorithm on its left.
    fn subject(&self, column: usize, algorithms: &[usize]) -> Option<usize> {
        let kind = self.columns[column].filter(|_| algorithms.len() > 1)?;
        let heading = |column: usize| self.headings.cells.get(column).map(|cell| &cell.text);
        let is_namesake = |&other: &usize| heading(other) == heading(column);
        let namesakes = Vec::from_iter(self.columns_of(kind).filter(is_namesake));
        let count_on_left = |columns: &[usize]| columns.partition_point(|&other| other < column);
        let index = match kind {
            _ if namesakes.len() == algorithms.len() => count_on_left(&namesakes),
            ColumnKind::Count | ColumnKind::Order => count_on_left(algorithms).saturating_sub(1),
            _ => return None,
        };
        Some(algorithms[index])
    }

    /// The colour of each point, for comparing with the positions in `column`. It is empty if the
    /// column states none. If the heading names families, as "Corner cycles" does, all other points
    /// get the colour `Point::MAX`.
    fn colouring_for(&self, column: usize) -> Rc<[Point]> {
        if !self.columns[column].is_some_and(ColumnKind::states_position) {
            return Rc::default();
        }
        let (puzzle, heading) = (&self.reader.puzzle, self.headings.cells.get(column));
        let heading = heading.map(|cell| cell.text.to_lowercase()).unwrap_or_default();
        let is_named = |(name, _): &(&str, _)| heading.contains(name.trim_end_matches('s'));
        let families = Vec::from_iter(puzzle.layout.families().filter(is_named));
        if families.is_empty() {
            return (0..puzzle.layout.degree() as Point)
                .map(|point| puzzle.colour_class(point))
                .collect();
        }
        let mut colours = vec![Point::MAX; puzzle.layout.degree()];
        let pieces = families.iter().flat_map(|(_, pieces)| pieces.iter());
        for &sticker in pieces.flat_map(|piece| &piece.stickers) {
            colours[sticker as usize] = puzzle.colour_class(sticker);
        }
        colours.into()
    }

    /// Warns of each ignored column that mostly holds maneuvers.
    fn warn_of_unread_moves(&mut self) {
        let is_ignored = |&column: &usize| self.columns[column].is_none();
        for column in Vec::from_iter((0..self.headings.cells.len()).filter(is_ignored)) {
            let sample = Vec::from_iter(self.headings.sample_of(column).cloned());
            let maneuvers = sample
                .iter()
                .filter(|cell| move_count(cell, &mut self.reader, self.budget) > 2)
                .count();
            if 2 * maneuvers > sample.len() && self.options.named.is_empty() {
                let warning = Diagnostic::warning("this column holds moves, but is passed over")
                    .hint("a heading with `Algorithm`, `Scramble` or `Effect` says what they are");
                self.host.warn(&warning.at(&self.headings.cells[column].span));
            }
        }
    }

    /// Decides whether each column of cases holds targets, positions or just the names of the
    /// cases. It warns if that leaves nothing to check.
    fn resolve_case_columns(&mut self) -> Result<()> {
        // A single column of targets holds the buffers, so the targets are in the column of cases.
        if let [_] = Vec::from_iter(self.columns_of(ColumnKind::Target))[..] {
            let case = self.columns_of(ColumnKind::Case).next();
            case.into_iter().for_each(|column| self.columns[column] = Some(ColumnKind::Target));
        }

        let is_named = self.options.named.iter().any(|(kind, _)| *kind == ColumnKind::Case);
        let is_case = |column: &usize| {
            let heading = self.headings.cells[*column].text.to_lowercase();
            ["case", "pair", "letters"].iter().any(|word| heading.contains(word))
        };
        let cases =
            Vec::from_iter(self.columns_of(ColumnKind::Case).filter(|_| !is_named).filter(is_case));
        for column in cases {
            let sample = Vec::from_iter(self.headings.sample_of(column).cloned());
            let has_names = self.are_names_of_cases(&sample) || self.are_names_to_scan(&sample)?;
            let holds_position = |cell: &&Cell| {
                let mut read =
                    || self.reader.position(&cell.text, &cell.span, &mut (), self.budget);
                targets::is_cycle(cell, self.buffer.is_some())
                    || cell.text.len() > 2
                        && read().is_ok_and(|case| !case.permutation.is_identity())
            };
            let has_cycles =
                self.buffer.is_some() && sample.iter().any(|cell| targets::is_cycle(cell, true));
            if has_names
                || 2 * sample.iter().filter(holds_position).count() <= sample.len() && !has_cycles
            {
                self.columns[column] = Some(ColumnKind::Name);
                let has_positions =
                    self.columns.iter().flatten().any(|kind| kind.states_position());
                if !sample.is_empty()
                    && !has_positions
                    && self.goal.is_none()
                    && !self.tests_names()?
                {
                    let warning = Diagnostic::warning("these cases are read as names, so nothing says what an algorithm should do")
                        .hint(format!("`--case {}` reads them as positions", column + 1))
                        .hint("`--set` says which set they are names in, as in `--set pll`")
                        .maybe_hint(self.buffer.is_none().then_some("`--buffer UFR` reads pairs of Speffz letters as 3-cycles"));
                    self.host.warn(&warning.at(&self.headings.cells[column].span));
                    return Ok(());
                }
            }
        }
        let is_claim =
            |kind: &ColumnKind| !matches!(kind, ColumnKind::Algorithm | ColumnKind::Name);
        if !self.columns.iter().flatten().any(is_claim)
            && self.goal.is_none()
            && !self.tests_names()?
        {
            let message = "no column says what an algorithm should do, so each is only read";
            let hint = "`--effect`, `--case`, `--order` and `--count` name such columns";
            let warning = Diagnostic::warning(message).hint(hint);
            self.host.warn(&match self.headings.cells.first() {
                Some(cell) => warning.at(&cell.span.whole_line()),
                None => warning,
            });
        }
        Ok(())
    }
}
