//! What rank 0 may ask of the other ranks, and the loop in which they obey.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::expansion::Expansion;
use super::file::Contents;
use super::shard::Shard;
use super::stripes::Stripes;
use crate::base::{Budget, Cluster, Result};
use crate::puzzle::ShapeGraph;
use crate::search::tables::index::{Index, Layout, Moves};

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Work out together the least memory that a rank has free.
    Room,
    /// Make a shard of a new table, which is to have this number.
    Open(u64, Box<Recipe>),
    /// Do some work together on the table of this number.
    Work(u64, Work),
    /// Answer with [`Planes::excerpt`](super::planes::Planes::excerpt).
    Excerpt {
        table: u64,
        blocks: Range<u64>,
    },
    /// Answer with [`Shard::list`].
    List {
        table: u64,
        distance: usize,
        blocks: Range<u64>,
    },
    Close(u64),
    Quit,
}

#[derive(Serialize, Deserialize)]
pub enum Work {
    Expand(Expansion),
    Outward {
        moves: Moves,
        distance: usize,
    },
    /// Write this rank's shard of the stored table at this path.
    Save {
        path: PathBuf,
        stamp: u64,
    },
    /// Read a stored table's shards, if it has any. Otherwise rank 0 reads the table, and deals it out.
    Load {
        path: PathBuf,
        stamp: u64,
        contents: Contents,
    },
}

/// All that a rank needs to make its empty shard of a table.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recipe {
    pub layout: Layout,
    pub degree: usize,
    pub shapes: Option<Arc<ShapeGraph>>,
    /// See [`Shard::new`].
    pub spare_bytes: usize,
}

impl Recipe {
    pub fn shard(self, cluster: &Arc<Cluster>, budget: &Budget) -> Result<Shard> {
        let index = Index::new(self.layout, self.degree, self.shapes, budget)?;
        let stripes = Stripes::new(&index, cluster.rank, cluster.ranks);
        Shard::new(index, cluster.clone(), stripes, self.spare_bytes, budget)
    }
}

/// The least memory that any rank has free, if rank 0 has `room`.
pub fn least_room(cluster: &Cluster, room: usize) -> Result<usize> {
    cluster.lead(&Order::Room, || cluster.least(room))
}

/// On rank 0, makes the other ranks return from [`serve`].
pub fn dismiss(cluster: &Cluster) {
    cluster.tell(&Order::Quit, true);
}

/// On any other rank, holds shards and obeys orders until it is dismissed.
pub fn serve(cluster: &Arc<Cluster>, budget: &Budget) {
    let mut shards = FxHashMap::<u64, Shard>::default();
    // An error in work that is done together has been passed to rank 0, which reports it.
    loop {
        match cluster.receive(0) {
            Order::Room => drop(cluster.together(|| cluster.least(budget.free_memory()))),
            Order::Open(table, recipe) => {
                shards.extend(cluster.together(|| Ok((table, recipe.shard(cluster, budget)?))));
            }
            Order::Work(table, work) => {
                let shard = shards.get_mut(&table).expect("the table is open");
                drop(cluster.together(|| work.follow(shard, budget)));
            }
            Order::Excerpt { table, blocks } => {
                cluster.send(0, &shards[&table].planes.excerpt(blocks))
            }
            Order::List { table, distance, blocks } => {
                cluster.send(0, &shards[&table].list(distance, blocks))
            }
            Order::Close(table) => drop(shards.remove(&table)),
            Order::Quit => return,
        }
    }
}

impl Work {
    /// Does the part of a rank other than 0.
    fn follow(&self, shard: &mut Shard, budget: &Budget) -> Result<()> {
        match self {
            Self::Expand(expansion) => shard.expand(expansion, &|_, _| {}, budget).map(drop),
            Self::Outward { moves, distance } => shard.outward(moves, *distance, budget).map(drop),
            Self::Save { path, stamp } => shard.save(path, *stamp, budget),
            Self::Load { path, stamp, contents } => {
                shard.load(contents, path, *stamp, None, budget)
            }
        }
    }
}
