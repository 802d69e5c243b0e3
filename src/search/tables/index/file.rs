//! Writing and reading a layout. A stored table has its own, so it can still be read if the way of
//! choosing layouts changes.

use std::io;

use super::stages::size_of_stages;
use super::{Layout, MAX_BLOCKS, MAX_LANES, MAX_SYMMETRIES, MAX_VALUES, Reduction, Stage, Subsets};
use crate::base::Result;
use crate::perm::Permutation;
use crate::search::space::encoding::{Sink, Source, damaged};
use crate::search::tables::graph::Graph;

impl Layout {
    pub fn write(&self, sink: &mut Sink) -> io::Result<()> {
        sink.list(Vec::from_iter(self.stages()), write_stage)?;
        let Some(Reduction { symmetries, stages, classes }) = &self.reduction else {
            return Ok(());
        };
        sink.list(symmetries, Sink::permutation)?;
        sink.number(*stages as u64)?;
        sink.number(*classes)
    }

    /// Reads a layout, and checks that it fits `graph`.
    pub fn read(source: &mut Source, is_reduced: bool, graph: &Graph) -> Result<Self> {
        let mut rows = source.list(|source| read_stage(source, graph.colouring.degree()))?;
        let size = rows
            .iter()
            .try_fold(graph.shape_count() as u64, |size, stage| size.checked_mul(stage.size));
        let mut last = |most: usize| {
            let fits = |stage: &Stage| stage.size <= most as u64 && stage.every_subset_of.is_none();
            rows.pop().filter(fits).ok_or_else(damaged)
        };
        let (lanes, blocks) = (last(MAX_LANES)?, last(MAX_BLOCKS)?);
        if rows.is_empty() || size.map(Into::into).as_ref() != Some(&graph.size) {
            return Err(damaged());
        }
        let reduction = is_reduced.then(|| read_reduction(source, &rows, graph)).transpose()?;
        Ok(Self { rows, blocks, lanes, reduction })
    }
}

fn read_reduction(source: &mut Source, rows: &[Stage], graph: &Graph) -> Result<Reduction> {
    let symmetries = source.list(|source| source.permutation(graph.colouring.degree()))?;
    let (stages, classes) = (source.number_below(rows.len() + 1)?, source.number()?);
    let values = size_of_stages(&rows[..stages]);
    let is_sound = graph.shapes.is_none()
        && symmetries.first().is_some_and(Permutation::is_identity)
        && symmetries.len() <= MAX_SYMMETRIES
        && (1..=values).contains(&classes)
        && values <= MAX_VALUES
        && graph.automorphisms_among(symmetries.clone(), |by| by, source.budget)? == symmetries;
    if is_sound { Ok(Reduction { symmetries, stages, classes }) } else { Err(damaged()) }
}

fn write_stage(sink: &mut Sink, stage: &Stage) -> io::Result<()> {
    sink.number(stage.size)?;
    sink.list(&stage.sets, |sink, set| sink.numbers(set))?;
    sink.list(&stage.generators, Sink::permutation)?;
    sink.numbers(stage.every_subset_of.as_deref().unwrap_or_default())
}

fn read_stage(source: &mut Source, degree: usize) -> Result<Stage> {
    let stage = Stage {
        size: source.number()?,
        sets: source.list(|source| source.points(degree))?,
        generators: source.list(|source| source.permutation(degree))?,
        every_subset_of: Some(source.points(degree)?).filter(|places| !places.is_empty()),
    };
    let count = |places| Some(Subsets::new(&stage.sets.concat(), places, degree)?.count());
    let is_sound = |places| count(places) == Some(stage.size);
    if stage.every_subset_of.as_deref().is_none_or(is_sound) { Ok(stage) } else { Err(damaged()) }
}
