//! A packed table in a file. It brings its own layout, so a later way of choosing one still reads it.

use std::io;

use super::Packed;
use crate::base::{Budget, Result};
use crate::perm::kernel::Picks;
use crate::search::file::{Sink, Source, damaged};
use crate::search::graph::Graph;
use crate::search::index::{Index, Layout, Stage, Subsets};

impl Packed {
    pub fn write(&self, sink: &mut Sink) -> io::Result<()> {
        let Layout { rows, columns } = &self.index.layout;
        sink.list(rows, write_stage)?;
        write_stage(sink, columns)?;
        sink.number(self.planes.is_exact.into())?;
        sink.list(&self.planes.planes, |sink, plane| sink.numbers(&plane[..self.planes.words]))?;
        sink.numbers(&self.frontier.words)
    }

    pub fn read(source: &mut Source, graph: &Graph, spare: usize) -> Result<Self> {
        let (degree, budget): (_, &Budget) = (graph.colouring.degree(), source.budget);
        let rows = source.list(|source| read_stage(source, degree))?;
        let columns = read_stage(source, degree)?;
        let size = rows.iter().try_fold(columns.size, |size, stage| size.checked_mul(stage.size));
        let is_narrow =
            columns.size <= Picks::MOST_BITS as u64 && columns.every_subset_of.is_none();
        if rows.is_empty() || !is_narrow || size.map(Into::into).as_ref() != Some(&graph.size) {
            return Err(damaged());
        }
        let index = Index::new(Layout { rows, columns }, &graph.colouring, budget)?;
        let mut own = Self::new(index, spare, budget)?;
        own.planes.is_exact = source.below(2)? == 1;
        let planes = source.below(if own.planes.is_exact { 40 } else { 3 })?;
        for at in 0..planes {
            if at == own.planes.planes.len() {
                own.planes.add_plane(budget)?;
            }
            source.fill(&mut own.planes.planes[at][..own.planes.words])?;
        }
        source.fill(&mut own.frontier.words).map(|()| own)
    }
}

fn write_stage(sink: &mut Sink, stage: &Stage) -> io::Result<()> {
    sink.number(stage.size)?;
    sink.list(&stage.marks, |sink, set| sink.numbers(set))?;
    sink.list(&stage.generators, Sink::permutation)?;
    sink.numbers(stage.every_subset_of.as_deref().unwrap_or_default())
}

fn read_stage(source: &mut Source, degree: usize) -> Result<Stage> {
    let stage = Stage {
        size: source.number()?,
        marks: source.list(|source| source.points(degree))?,
        generators: source.list(|source| source.permutation(degree))?,
        every_subset_of: Some(source.points(degree)?).filter(|places| !places.is_empty()),
    };
    let is_sound = stage.every_subset_of.as_ref().is_none_or(|places| {
        Subsets::new(&stage.marks.concat(), places, degree)
            .is_some_and(|own| own.count() == stage.size)
    });
    is_sound.then_some(stage).ok_or_else(damaged)
}
