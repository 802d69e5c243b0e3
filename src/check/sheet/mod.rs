//! Algorithm sheets: each algorithm in a row is a claim, of whatever the other cells say about it.

mod cells;
mod columns;
mod row;

use std::rc::Rc;

use crate::base::{At, Budget, Diagnostic, Result, Span, error};
use crate::lang::reader::Reader;
use crate::lang::{Claim, Host};
use crate::perm::{Permutation, Point};
use crate::puzzle::Metric;
use cells::{Cell, Rows};
pub use columns::Column;
use columns::{Headings, column_of};

pub struct Options {
    /// The columns that the user has named.
    pub named: Vec<(Column, String)>,
    pub metric: Metric,
    /// Whether a turn of `U` may come before an algorithm, and after it, and a rotation after it.
    pub first_turn: bool,
    pub last_turn: bool,
    pub rotation: bool,
}

pub fn has_headings(source: &Span) -> bool {
    let headings = Headings::find(source, &[]);
    let is_heading = |cell: &Cell| {
        column_of(&cell.text) == Some(Column::Algorithm) && !cell.text.contains(['=', '/', '"'])
    };
    headings.cells.iter().any(is_heading)
}

struct Sheet<'a> {
    options: &'a Options,
    reader: Reader,
    headings: Headings,
    columns: Vec<Option<Column>>,
    /// What may come before an algorithm, and after it.
    firsts: Vec<Permutation>,
    lasts: Rc<[Permutation]>,
    looks: Rc<[Point]>,
    diagnoses: usize,
    host: &'a mut dyn Host,
    budget: &'a Budget,
}

pub fn check(
    source: &Span,
    options: &Options,
    reader: Reader,
    host: &mut dyn Host,
    budget: &Budget,
) -> Result<()> {
    budget.reserve(source.text().len().saturating_mul(50))?;
    let headings = Headings::find(source, &options.named);
    let columns = headings.columns(&options.named, source)?;
    let rows = Rows::new(source, headings.separator).skip(headings.skipped);
    let puzzle = reader.puzzle.clone();
    let turns = |is_allowed: bool| match puzzle.find_move("U") {
        _ if !is_allowed => Ok(vec![Permutation::identity()]),
        Some(turn) if turn.order <= 100.into() => {
            let powers = (0..).take_while(|&power| turn.order > power.into());
            Ok(powers.map(|power: i64| turn.permutation.repeated(power)).collect())
        }
        _ => Err(error!("{} has no face `U` to turn", puzzle.name)),
    };
    let holds = match options.rotation {
        true => puzzle.holds(budget)?.into_iter().map(|hold| hold.permutation).collect(),
        false => vec![Permutation::identity()],
    };
    let (firsts, lasts) = (turns(options.first_turn)?, turns(options.last_turn)?);
    let lasts = holds.iter().flat_map(|hold| lasts.iter().map(|turn| hold.then(turn))).collect();
    let looks = (0..puzzle.layout.degree() as Point).map(|point| puzzle.look(point)).collect();
    let mut sheet = Sheet {
        options,
        reader,
        headings,
        columns,
        firsts,
        lasts,
        looks,
        diagnoses: 0,
        host,
        budget,
    };
    sheet.settle_columns();
    for row in rows {
        budget.spend(5000)?;
        match row {
            Ok(cells) => sheet.check_row(&cells)?,
            Err(error) => {
                let span = error.span().unwrap_or(source).clone();
                sheet.host.claim(&Claim { label: None, span, fault: Some(error) })?;
            }
        }
    }
    Ok(())
}

impl Sheet<'_> {
    fn places(&self, column: Column) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(move |&at| self.columns[at] == Some(column))
    }

    /// A column of cases often holds just their names. It warns of whatever goes unchecked.
    fn settle_columns(&mut self) {
        let is_named = self.options.named.iter().any(|(column, _)| *column == Column::Case);
        let is_case = |at: &usize| self.headings.cells[*at].text.to_lowercase().contains("case");
        let cases = Vec::from_iter(self.places(Column::Case).filter(|_| !is_named).filter(is_case));
        for at in cases {
            let sample = Vec::from_iter(self.headings.sample_of(at).cloned());
            let mut is_position = |cell: &&Cell| {
                cell.text.len() > 2
                    && (self.sticker_cycle(cell).is_some()
                        || self
                            .reader
                            .position(cell.with_span(), &mut (), self.budget)
                            .is_ok_and(|own| !own.permutation.is_identity()))
            };
            if 2 * sample.iter().filter(&mut is_position).count() <= sample.len() {
                self.columns[at] = Some(Column::Name);
                if !sample.is_empty()
                    && self.places(Column::Case).chain(self.places(Column::Effect)).next().is_none()
                {
                    let warning = Diagnostic::warning("these cases are read as names, so nothing says what an algorithm should do")
                        .hint(format!("`--case {}` reads them as positions", at + 1));
                    return self.host.warn(&warning.at(&self.headings.cells[at].span));
                }
            }
        }
        let is_claim = |column: &Column| !matches!(column, Column::Algorithm | Column::Name);
        if !self.columns.iter().flatten().any(is_claim) {
            let warning = Diagnostic::warning(
                "no column says what an algorithm should do, so each is only read",
            )
            .hint("`--effect`, `--case`, `--order` and `--count` name such columns");
            self.host.warn(&match self.headings.cells.first() {
                Some(cell) => warning.at(&cell.span.whole_line()),
                None => warning,
            });
        }
    }
}
