//! The [`Transport`] of a cluster, by the `mpi` crate.
//!
//! MPI's blocking calls keep a core busy while they wait. That would slow a machine that has more ranks
//! than cores, and waste the cores of idle ranks. So this uses the other calls, and gives way between polls.

use std::thread;
use std::time::{Duration, Instant};

use mpi::datatype::{Partition, PartitionMut};
use mpi::environment::Universe;
use mpi::point_to_point::MatchedReceiveVec;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use mpi::{Count, Rank, Threading};

use crate::base::Transport;

/// A rank that has waited this long for a message sleeps between polls, for a share of the time so far.
const BUSY_WAIT: Duration = Duration::from_millis(2);
const LONGEST_SLEEP: Duration = Duration::from_millis(5);

/// All the ranks of the job. It holds no communicator, because one cannot be shared among threads.
pub struct World;

/// Starts MPI, which stays up until the universe is dropped.
pub fn start() -> Option<(Universe, World)> {
    mpi::initialize_with_threading(Threading::Serialized).map(|(universe, _)| (universe, World))
}

impl World {
    /// How many ranks share this machine. All ranks must ask together.
    pub fn ranks_here(&self) -> usize {
        SimpleCommunicator::world().split_shared(0).size() as usize
    }
}

/// MPI's counts and displacements for parts of these `lengths`.
fn partition(lengths: &[usize]) -> (Vec<Count>, Vec<Count>) {
    let count = |length: usize| Count::try_from(length).expect("a batch is far smaller");
    let starts = lengths.iter().scan(0, |end, length| Some(std::mem::replace(end, *end + length)));
    (lengths.iter().copied().map(count).collect(), starts.map(count).collect())
}

impl Transport for World {
    fn rank(&self) -> usize {
        SimpleCommunicator::world().rank() as usize
    }

    fn ranks(&self) -> usize {
        SimpleCommunicator::world().size() as usize
    }

    fn send(&self, rank: usize, message: &[u8]) {
        SimpleCommunicator::world().process_at_rank(rank as Rank).send(message);
    }

    fn receive(&self, rank: usize) -> Vec<u8> {
        let (world, start) = (SimpleCommunicator::world(), Instant::now());
        loop {
            if let Some(message) = world.process_at_rank(rank as Rank).immediate_matched_probe() {
                return message.matched_receive_vec().0;
            }
            match start.elapsed() {
                waited if waited < BUSY_WAIT => thread::yield_now(),
                waited => thread::sleep(LONGEST_SLEEP.min(waited / 32)),
            }
        }
    }

    fn all_to_all(&self, sent: (&[u64], &[usize]), received: (&mut [u64], &[usize])) {
        let ((counts, starts), world) = (partition(sent.1), SimpleCommunicator::world());
        // Empty vectors have the same address. Open MPI would take that for an exchange in place, skip it on this
        // rank alone, and be out of step from then on.
        let sent =
            Partition::new(if sent.0.is_empty() { &[0][..] } else { sent.0 }, counts, starts);
        let (counts, starts) = partition(received.1);
        let mut received = PartitionMut::new(received.0, counts, starts);
        mpi::request::scope(|scope| {
            let mut request = world.immediate_all_to_all_varcount_into(scope, &sent, &mut received);
            while let Err(unfinished) = request.test() {
                request = unfinished;
                thread::yield_now();
            }
        });
    }
}
