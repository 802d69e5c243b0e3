//! Writing and reading the distances of a dense store: in the table's own file, or in a file for each shard.
//!
//! Shards are written before the table's file is replaced, and under new names. So that one renaming
//! switches from the old table to the new, and until then the old is whole.

use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Dense;
use super::dealing::Dealer;
use super::orders::{Order, Work};
use super::shard::Shard;
use super::stripes::Stripes;
use crate::base::{Budget, Result, ShardFiles, ShardName, cannot_read, cannot_write, error};
use crate::search::space::encoding::{Sink, Source, damaged};

/// The version of the format that has shards.
const SHARDS_VERSION: u32 = 2;
/// These bounds are far above any that a table has.
const MOST_PLANES: usize = 40;
const MOST_SHARDS: usize = 1 << 24;
const MOST_SHIFT: usize = 24;

/// What a stored table says of its distances, before it gives them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Contents {
    is_exact: bool,
    planes: usize,
    /// The number of shards, and their [`Stripes::shift`], unless the distances are in the table's own file.
    shards: Option<(usize, u32)>,
}

impl Dense {
    /// Writes the rest of the stored table at `path`, and its shards if it has any.
    pub fn write(&self, mut sink: Sink, path: &Path, budget: &Budget) -> io::Result<()> {
        let Shard { index, cluster, stripes, planes, .. } = &self.shard;
        index.layout.write(&mut sink)?;
        sink.number(planes.is_exact.into())?;
        sink.number(planes.planes.len() as u64)?;
        if !self.is_sharded() {
            return self.shard.write_words(&mut sink).and_then(|()| sink.finish()).map(drop);
        }
        sink.number(stripes.ranks as u64)?;
        sink.number(stripes.shift.into())?;
        let (path, stamp) = (std::path::absolute(path)?, sink.finish()?);
        let order = Order::Work(self.number, Work::Save { path: path.clone(), stamp });
        cluster.lead(&order, || self.shard.save(&path, stamp, budget)).map_err(io::Error::other)
    }

    /// Reads the rest of the stored table at `path` into a new store.
    pub fn read(mut self, mut source: Source, is_sharded: bool, path: &Path) -> Result<Self> {
        let (budget, is_exact) = (source.budget, source.number_below(2)? == 1);
        let planes = source.number_below(if is_exact { MOST_PLANES } else { 3 })?;
        let (shards, stamp, whole) = if is_sharded {
            let shards =
                (source.number_below(MOST_SHARDS)?, source.number_below(MOST_SHIFT)? as u32);
            if shards.0 == 0 || shards.1 < Stripes::least_shift(&self.shard.index) {
                return Err(damaged());
            }
            (Some(shards), source.finish()?, None)
        } else {
            (None, 0, Some(source))
        };
        let (contents, cluster) =
            (Contents { is_exact, planes, shards }, self.shard.cluster.clone());
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let order = Order::Work(self.number, Work::Load { path: path.clone(), stamp, contents });
        cluster.lead(&order, || self.shard.load(&contents, &path, stamp, whole, budget))?;
        Ok(self)
    }
}

fn shard_files(budget: &Budget) -> Result<&'static dyn ShardFiles> {
    budget
        .shard_files
        .ok_or_else(|| error!("it is in shards, which only the `twyst` command can use"))
}

impl Shard {
    fn write_words(&self, sink: &mut Sink) -> io::Result<()> {
        for plane in &self.planes.planes {
            sink.list(plane.as_chunks().0, |sink, &word| sink.number(u64::from_le_bytes(word)))?;
        }
        sink.numbers(&self.last_blocks.words)
    }

    fn read_words(&mut self, source: &mut Source) -> Result<()> {
        for plane in &mut self.planes.planes {
            source.fill(plane.as_chunks_mut().0, u64::to_le_bytes)?;
        }
        source.fill(&mut self.last_blocks.words, u64::from)
    }

    /// Writes this rank's shard of the stored `table`.
    pub fn save(&self, table: &Path, stamp: u64, budget: &Budget) -> Result<()> {
        let (files, number) = (shard_files(budget)?, self.cluster.rank);
        let mut write = |output: &mut dyn Write| {
            let mut sink = Sink::new(output, SHARDS_VERSION, budget)?;
            sink.numbers(&[stamp, number as u64])?;
            self.write_words(&mut sink).and_then(|()| sink.finish()).map(drop)
        };
        let path = files.path(&ShardName { table, stamp, number });
        files.write(&path, &mut write).map_err(|cause| {
            let name = path.display().to_string();
            match cause.downcast() {
                Ok(stop) => stop,
                // Rank 0 has just made the folder.
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                    error!("cannot write {name}: its folder is not on a file system that all ranks share")
                }
                Err(cause) => cannot_write(&name, &cause),
            }
        })
    }

    /// Fills this shard from a stored `table`, together with the other ranks. They take turns at its shards.
    /// If it has none, rank 0 has the source of the `whole`.
    pub fn load(
        &mut self,
        contents: &Contents,
        table: &Path,
        stamp: u64,
        whole: Option<Source>,
        budget: &Budget,
    ) -> Result<()> {
        self.planes.is_exact = contents.is_exact;
        while self.planes.planes.len() < contents.planes {
            self.planes.add_plane(budget)?;
        }
        let (stripes, cluster) = (self.stripes, self.cluster.clone());
        let (count, shift) = contents.shards.unwrap_or((1, stripes.shift));
        let mut dealer = Dealer::new(self, budget)?;
        let mut read = |shard: &mut Self, mut source: Source, number| {
            match count == cluster.ranks && shift == stripes.shift {
                true => shard.read_words(&mut source)?,
                false => {
                    dealer.deal(shard, &mut source, stripes.of(number, count).with_shift(shift))?
                }
            }
            source.finish().map(drop)
        };
        whole.map(|source| read(self, source, 0)).transpose()?;
        for number in
            (cluster.rank..count).step_by(cluster.ranks).filter(|_| contents.shards.is_some())
        {
            let files = shard_files(budget)?;
            let path = files.path(&ShardName { table, stamp, number });
            let mut input = files
                .open(&path)
                .map_err(|cause| cannot_read(&path.display().to_string(), &cause))?;
            let outcome = open_shard(&mut input, [stamp, number as u64], budget)
                .and_then(|source| read(self, source, number));
            outcome.map_err(|error| match error.is_mistake() {
                true => error.prefixed(&path.display().to_string()),
                false => error,
            })?;
        }
        dealer.finish(self)
    }
}

/// Starts to read a shard, which must have this stamp and number.
fn open_shard<'a>(
    input: &'a mut dyn Read,
    name: [u64; 2],
    budget: &'a Budget,
) -> Result<Source<'a>> {
    let mut source = Source::new(input, budget)?;
    if source.list(Source::number)? == name {
        Ok(source)
    } else {
        Err(error!("it is another shard than its name says"))
    }
}
