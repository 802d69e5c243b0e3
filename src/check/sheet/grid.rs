//! A blindfold solver's grid: a target heads each column and each row, and a cell solves that pair.

use super::cells::{Cell, Rows, SEPARATORS};
use super::columns::{FIRST_ROWS, Headings};
use super::targets::{cycle, is_target, sticker_in};
use super::{Column, Sheet};
use crate::base::{At, Result, Span, error};
use crate::lang::{Claim, Sides};

pub struct Grid {
    separator: u8,
    /// The rows down to that of the columns' targets, which is the last.
    top: Vec<Vec<Cell>>,
    /// The column of the rows' targets.
    side: usize,
}

impl Grid {
    pub fn find(source: &Span) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut rows = Vec::from_iter(
                Rows::new(source, separator).take(FIRST_ROWS).map(Result::unwrap_or_default),
            );
            let (at, side) = (0..rows.len()).find_map(|at| {
                let below =
                    rows[at + 1..].iter().find(|row| row.iter().any(|cell| !cell.is_empty()))?;
                let side = below.iter().position(|cell| !cell.is_empty())?;
                let heads = || rows[at].iter().skip(side + 1).filter(|cell| !cell.is_empty());
                let is_grid = is_target(&below[side].text)
                    && heads().count() > 1
                    && heads().all(|cell| is_target(&cell.text));
                is_grid.then_some((at, side))
            })?;
            rows.truncate(at + 1);
            Some(Self { separator, top: rows, side })
        })
    }

    /// Each cell is checked as a row of its own, with these columns.
    pub fn as_list(&self) -> (Headings, Vec<Option<Column>>) {
        let headings = Headings {
            separator: self.separator,
            titles: Vec::new(),
            cells: Vec::new(),
            sample: Vec::new(),
        };
        (
            headings,
            [Column::Name, Column::Algorithm, Column::Target, Column::Target].map(Some).into(),
        )
    }
}

impl Sheet<'_> {
    pub fn check_grid(&mut self, grid: &Grid, source: &Span) -> Result<()> {
        let (heads, titles) = grid.top.split_last().expect("a grid has a row of targets");
        let puzzle = self.reader.puzzle.clone();
        let texts = titles.iter().flatten().chain(heads.iter().take(grid.side + 1));
        let stated = sticker_in(
            &String::from_iter(texts.map(|cell| format!("{} ", cell.text))),
            &puzzle.layout,
        );
        self.buffer = self.buffer.or(stated);
        if self.buffer.is_none() {
            let error =
                error!("this grid does not name its buffer").at(&heads[0].span.whole_line());
            return Err(error.hint("write it in the top left cell, or give `--buffer UFR`"));
        }
        let mut cases = Vec::new();
        for row in Rows::new(source, grid.separator).skip(grid.top.len()) {
            let Some(row) = self.readable(row, source)? else { continue };
            for (at, cell) in
                row.iter().enumerate().skip(grid.side + 1).filter(|(_, cell)| !cell.is_empty())
            {
                self.budget.allocate::<[u8; 500]>(1)?;
                match heads.get(at).filter(|head| !head.is_empty()) {
                    Some(head) => cases.push([cell.clone(), head.clone(), row[grid.side].clone()]),
                    None => {
                        let fault = Some(error!("this cell has no target above it").at(&cell.span));
                        self.host.claim(&Claim {
                            label: None,
                            span: cell.span.clone(),
                            fault,
                            sides: Sides::default(),
                        })?;
                    }
                }
            }
        }
        // Sheets differ on whether the column or the row is the first target, so the cells decide.
        let mut lead_of_rows = 0;
        for [algorithm, column, row] in &cases {
            self.budget.spend(5000)?;
            let read = self.reader.maneuver(algorithm.with_span(), &mut (), self.budget);
            if let (Ok(read), Ok(cycle)) =
                (read, cycle(&[row, column], self.buffer, &puzzle.layout))
            {
                lead_of_rows += i64::from(read.permutation == cycle)
                    - i64::from(read.permutation == cycle.inverse());
            }
        }
        for [algorithm, column, row] in cases {
            let [first, second] = if lead_of_rows > 0 { [row, column] } else { [column, row] };
            let name =
                Cell { text: format!("{} to {}", first.text, second.text), ..algorithm.clone() };
            self.budget.spend(5000)?;
            self.check_row(&[name, algorithm, first, second])?;
        }
        Ok(())
    }
}
