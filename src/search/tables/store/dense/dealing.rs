//! Loading a table that was stored by another number of ranks. Each stored shard is read once, by one rank,
//! which deals its words to those that now hold them.

use super::block_set::BlockSet;
use super::planes::Planes;
use super::shard::Shard;
use super::stripes::Stripes;
use crate::base::{Budget, Parcels, Result};
use crate::search::space::encoding::{Source, damaged};

/// The most words that a rank sends at a time.
const WORDS_PER_BATCH: usize = 1 << 18;

/// It sends runs of words. Each begins with three numbers: its list, which is a plane or else the set of
/// blocks; its place in that; and its length.
pub struct Dealer {
    /// By rank.
    waiting: Vec<Vec<u64>>,
    waiting_words: usize,
    words_per_batch: usize,
    sent: Parcels<u64>,
    received: Parcels<u64>,
}

impl Dealer {
    pub fn new(shard: &Shard, budget: &Budget) -> Result<Self> {
        let words_per_batch = WORDS_PER_BATCH.min(shard.cluster.least(budget.free_memory())? / 128);
        let (waiting, (sent, received)) =
            (vec![Vec::new(); shard.cluster.ranks], Default::default());
        Ok(Self { waiting, waiting_words: 0, words_per_batch, sent, received })
    }

    /// Deals out the words in `source`, which are those of the rank whose view is `stored`.
    pub fn deal(&mut self, shard: &mut Shard, source: &mut Source, stored: Stripes) -> Result<()> {
        let (lanes, spacing, planes) =
            (shard.index.lanes(), shard.planes.spacing, shard.planes.planes.len());
        // A run lies within one stripe, both as they were and as they are.
        let (run_blocks, mut run) =
            (stored.blocks_per_stripe().min(shard.stripes.blocks_per_stripe()), Vec::new());
        for list in 0..=planes {
            let (words_in, length): (&dyn Fn(u64) -> u64, _) = match list < planes {
                true => (
                    &|blocks| blocks / 64 * spacing.stride,
                    Planes::words(stored.blocks(), spacing),
                ),
                false => (
                    &|blocks| blocks / BlockSet::blocks_per_word(lanes),
                    BlockSet::words(stored.blocks(), lanes),
                ),
            };
            if source.number()? != length {
                return Err(damaged());
            }
            for (number, start) in (0..).zip((0..length).step_by(words_in(run_blocks) as usize)) {
                run.resize(words_in(run_blocks).min(length - start) as usize, 0);
                run.iter_mut().try_for_each(|word| source.number().map(|number| *word = number))?;
                // This leaves out the padding too.
                if run.iter().any(|&word| word != 0) {
                    let address = shard.stripes.address(stored.block(number * run_blocks));
                    let head = [list as u64, words_in(address.block), run.len() as u64];
                    self.waiting[address.rank].extend(head.iter().chain(&run));
                    self.waiting_words += head.len() + run.len();
                }
                if self.waiting_words > self.words_per_batch {
                    self.exchange(shard, true)?;
                }
            }
        }
        Ok(())
    }

    /// Sends the last words, and goes on receiving until every rank has finished.
    pub fn finish(mut self, shard: &mut Shard) -> Result<()> {
        while self.exchange(shard, false)? {}
        Ok(())
    }

    /// Returns whether any rank `has_more`.
    fn exchange(&mut self, shard: &mut Shard, has_more: bool) -> Result<bool> {
        self.sent.pack(shard.cluster.ranks, |rank| [&self.waiting[rank][..]]);
        self.waiting.iter_mut().for_each(Vec::clear);
        self.waiting_words = 0;
        shard.cluster.exchange(&self.sent, &mut self.received)?;
        let mut rest = &self.received.items[..];
        while let Some((&[list, start, length], tail)) = rest.split_first_chunk() {
            let (run, place) =
                (&tail[..length as usize], start as usize..(start + length) as usize);
            match shard.planes.planes.get_mut(list as usize) {
                Some(plane) => {
                    let words = plane.as_chunks_mut().0.get_mut(place).ok_or_else(damaged)?;
                    words.iter_mut().zip(run).for_each(|(word, new)| *word = new.to_le_bytes());
                }
                None => {
                    shard.last_blocks.words.get_mut(place).ok_or_else(damaged)?.copy_from_slice(run)
                }
            }
            rest = &tail[run.len()..];
        }
        shard.cluster.any(has_more)
    }
}
