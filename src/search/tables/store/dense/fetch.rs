//! Pulling when the rows that moves lead to may be on other ranks.
//!
//! A batch of rows is held open, and goes through its moves in rounds. In each round a rank works out
//! which rows it needs, asks their owners, answers what it is asked itself, and then pulls. An answer is one
//! bit for each position of a row, so wide rows make long messages.

use std::ops::Range;

use super::batch::Task;
use super::mover::{Edge, Mover, Neighbours, RowBits, TargetRow};
use super::planes::{Planes, Selection};
use super::scanner::ActiveBlock;
use super::shard::Shard;
use crate::base::{Budget, Parcels, Result};

/// The rows of one task, with their active blocks.
pub struct OpenRows<'a> {
    pub rows: Vec<OpenRow>,
    pub blocks: Vec<ActiveBlock>,
    /// The edges of this round, row by row.
    edges: Vec<Edge<'a>>,
    /// By rank, the first block of each row that is wanted from it.
    requests: Vec<Vec<u64>>,
    /// By rank, the number of its next answer for this task, among all the answers.
    next_answers: Vec<usize>,
}

pub struct OpenRow {
    /// Its number in its shard.
    pub number: u64,
    /// Where its blocks are in [`OpenRows::blocks`].
    pub blocks: Range<usize>,
    /// How many of those, from the first, want more moves.
    pub active: usize,
}

/// The neighbours of an open row in one round.
pub struct Fetched<'f, 'a, S> {
    mover: &'f mut Mover<'a>,
    planes: &'f Planes,
    selection: &'f S,
    /// The edges from this row and from the later ones.
    edges: &'f [Edge<'a>],

    answers: &'f [u64],
    next_answers: &'f mut [usize],
    /// How many of the edges have been passed.
    passed: usize,
}

/// The messages of a round. They are kept for the next, to spare allocations.
#[derive(Default)]
pub struct Fetcher {
    requests: Parcels<u64>,
    asked: Parcels<u64>,
    copies: Parcels<u64>,
    answers: Parcels<u64>,
}

impl OpenRows<'_> {
    pub fn new(ranks: usize) -> Self {
        let (rows, blocks, edges) = Default::default();
        Self {
            rows,
            blocks,
            edges,
            requests: vec![Vec::new(); ranks],
            next_answers: vec![0; ranks],
        }
    }
}

impl Task<'_> {
    /// Opens the rows of this task in which `lanes` selects something, in place of those before.
    pub fn open_rows(&mut self, lanes: impl Fn(u64) -> u64) {
        let OpenRows { rows, blocks, .. } = &mut self.open;
        rows.clear();
        blocks.clear();
        self.scanner.visit(&self.ranges, lanes, |number, active| {
            rows.push(OpenRow {
                number,
                blocks: blocks.len()..blocks.len() + active.len(),
                active: active.len(),
            });
            blocks.extend_from_slice(active);
        });
    }

    /// Finds the edges of `steps` from the rows that are still active, and what to ask other ranks for.
    fn plan(&mut self, steps: Range<usize>) {
        let (OpenRows { rows, edges, requests, .. }, mover) = (&mut self.open, &mut self.mover);
        edges.clear();
        requests.iter_mut().for_each(Vec::clear);
        for row in rows.iter().filter(|row| row.active > 0) {
            mover.go_to(row.number);
            for step in steps.clone() {
                let edge = mover.edge(step);
                requests[edge.to.rank].push(edge.to.block);
                edges.push(edge);
            }
        }
        requests[mover.stripes.rank].clear();
    }
}

impl Fetcher {
    /// One round, which all ranks must do together. It calls `visit` with each active row of `tasks`, its
    /// blocks, and its neighbours by `steps`. It returns what the calls made of each task's accumulator.
    pub fn round<'a, S: Selection, A: Default + Send>(
        &mut self,
        shard: &Shard,
        tasks: &mut [Task<'a>],
        steps: Range<usize>,
        selection: &S,
        visit: impl Fn(&mut A, &mut OpenRow, &mut [ActiveBlock], &mut Fetched<S>) + Sync,
        budget: &Budget,
    ) -> Result<Vec<A>> {
        let cluster = &shard.cluster;
        budget.in_parallel(&mut *tasks, |task| {
            task.plan(steps.clone());
            Ok(())
        })?;
        self.requests.pack(cluster.ranks, |rank| {
            tasks.iter().map(move |task| &task.open.requests[rank][..])
        });
        cluster.exchange(&self.requests, &mut self.asked)?;
        self.answer(shard, selection, budget)?;
        cluster.exchange(&self.copies, &mut self.answers)?;
        // With this padding, the last answer too can be read as a row of the greatest size.
        self.answers.items.extend([0; size_of::<RowBits>() / 8]);

        // The answers come in the order of the requests.
        let mut count = 0;
        for rank in 0..cluster.ranks {
            for task in &mut *tasks {
                task.open.next_answers[rank] = count;
                count += task.open.requests[rank].len();
            }
        }

        budget.in_parallel(tasks, |Task { open, mover, .. }| {
            let mut neighbours = Fetched {
                mover,
                planes: &shard.planes,
                selection,
                edges: &open.edges,

                answers: &self.answers.items,
                next_answers: &mut open.next_answers,
                passed: 0,
            };
            let mut accumulator = A::default();
            for row in open.rows.iter_mut().filter(|row| row.active > 0) {
                visit(&mut accumulator, row, &mut open.blocks[row.blocks.clone()], &mut neighbours);
                neighbours.end_row(steps.len());
            }
            Ok(accumulator)
        })
    }

    /// Copies the selected positions of the rows that this rank was asked for.
    fn answer(&mut self, shard: &Shard, selection: &impl Selection, budget: &Budget) -> Result<()> {
        let (asked, row_words) = (&self.asked.items, shard.row_words());
        self.copies.lengths = self.asked.lengths.iter().map(|rows| rows * row_words).collect();
        self.copies.items.resize(asked.len() * row_words, 0);
        let rows_per_task = asked.len() / budget.threads() + 1;
        let tasks = asked
            .chunks(rows_per_task)
            .zip(self.copies.items.chunks_mut(rows_per_task * row_words));
        let copy = |(firsts, copies): (&[u64], &mut [u64])| {
            shard.planes.copy_rows(selection, firsts, bytemuck::cast_slice_mut(copies));
            Ok(())
        };
        budget.in_parallel(tasks, copy).map(drop)
    }
}

impl<'a, S> Fetched<'_, 'a, S> {
    /// Passes the next edge, and returns it with the number of its answer.
    #[inline]
    fn pass(&mut self) -> (Edge<'a>, usize) {
        let edge = self.edges[self.passed];
        self.passed += 1;
        self.next_answers[edge.to.rank] += 1;
        (edge, self.next_answers[edge.to.rank] - 1)
    }

    /// Passes whichever of this row's edges were not needed after all.
    #[inline]
    fn end_row(&mut self, edge_count: usize) {
        while self.passed < edge_count {
            self.pass();
        }
        (self.edges, self.passed) = (&self.edges[edge_count..], 0);
    }
}

impl<S: Selection> Neighbours for Fetched<'_, '_, S> {
    #[inline]
    fn pull(
        &mut self,
        _step: usize,
        blocks: &mut [ActiveBlock],
        take: impl FnMut(&mut ActiveBlock, u64) -> bool,
    ) -> usize {
        let (edge, answer) = self.pass();
        if let Some(&next) = self.edges.get(self.passed) {
            self.mover.prefetch(next, self.planes);
        }
        let row = if edge.to.rank == self.mover.stripes.rank {
            TargetRow::Here(self.selection)
        } else {
            let bytes: &[u8] = bytemuck::cast_slice(&self.answers[answer * self.mover.row_words..]);
            TargetRow::Fetched(bytes.first_chunk().expect("the answers are padded"))
        };
        self.mover.pull(edge, self.planes.spacing, row, blocks, take)
    }
}
