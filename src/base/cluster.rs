//! The processes that share a distance table, which MPI calls ranks, and the few ways in which they talk.
//!
//! Rank 0 runs the program, and sends orders to the others. Some orders are questions for one rank. The
//! rest are work that all do [together](Cluster::together), in step. Each step begins with one number from
//! every rank to every other, and a rank that has failed says so there, so that none is left waiting.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Diagnostic, DiagnosticKind, Result, locked};

/// What a rank sends, in place of a number, when it has failed.
const FAILED: u64 = u64::MAX;

/// What a cluster needs of MPI. A lost rank ends the whole job, so nothing here can fail. Only one thread
/// calls it at a time.
pub trait Transport: Send + Sync + RefUnwindSafe {
    fn rank(&self) -> usize;
    fn ranks(&self) -> usize;
    fn send(&self, rank: usize, message: &[u8]);
    fn receive(&self, rank: usize) -> Vec<u8>;
    /// `MPI_Alltoallv`. Each slice comes with the length of each rank's part of it.
    fn all_to_all(&self, sent: (&[u64], &[usize]), received: (&mut [u64], &[usize]));
}

/// The transport of a process that works by itself.
struct Alone;

impl Transport for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn ranks(&self) -> usize {
        1
    }

    fn send(&self, _: usize, _: &[u8]) {
        unreachable!("there is no other rank")
    }

    fn receive(&self, _: usize) -> Vec<u8> {
        unreachable!("there is no other rank")
    }

    fn all_to_all(&self, (sent, _): (&[u64], &[usize]), (received, _): (&mut [u64], &[usize])) {
        received.copy_from_slice(sent);
    }
}

/// One rank's view of them all. By default it is the only one.
pub struct Cluster {
    transport: Box<dyn Transport>,
    pub rank: usize,
    pub ranks: usize,
    /// Held by the thread of rank 0 that is talking to the others. It says whether they have been dismissed.
    turn: Mutex<bool>,
    /// Whether this rank has seen, in the present work, that some rank failed.
    is_abandoned: AtomicBool,
    bytes_sent: AtomicU64,
}

/// Items for each rank, or from each, in the order of the ranks.
#[derive(Default)]
pub struct Parcels<T> {
    pub items: Vec<T>,
    /// By rank, how many of the items are its.
    pub lengths: Vec<usize>,
}

impl<T: Copy> Parcels<T> {
    /// Replaces the contents. `parts` gives the slices that make up the parcel of a rank.
    pub fn pack<'p, P: IntoIterator<Item = &'p [T]>>(
        &mut self,
        ranks: usize,
        parts: impl Fn(usize) -> P,
    ) where
        T: 'p,
    {
        self.items.clear();
        self.lengths.clear();
        for rank in 0..ranks {
            let before = self.items.len();
            parts(rank).into_iter().for_each(|part| self.items.extend_from_slice(part));
            self.lengths.push(self.items.len() - before);
        }
    }
}

impl Default for Cluster {
    fn default() -> Self {
        Self::new(Alone)
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "rank {} of {}", self.rank, self.ranks)
    }
}

impl Cluster {
    pub fn new(transport: impl Transport + 'static) -> Self {
        let (rank, ranks) = (transport.rank(), transport.ranks());
        let (turn, is_abandoned, bytes_sent) = Default::default();
        Self { transport: Box::new(transport), rank, ranks, turn, is_abandoned, bytes_sent }
    }

    /// Whether there is no other rank. A browser never has one, so its build leaves out their code.
    #[inline]
    pub fn is_alone(&self) -> bool {
        cfg!(target_family = "wasm") || self.ranks == 1
    }

    /// Sends `order` to the other ranks, and does rank 0's part of it with `work`.
    pub fn lead<T>(&self, order: &impl Serialize, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.is_alone() {
            return work();
        }
        let _turn = locked(&self.turn);
        (1..self.ranks).for_each(|rank| self.send(rank, order));
        self.together(work)
    }

    /// Sends `question` to one rank, and waits for its answer.
    pub fn ask<A: DeserializeOwned>(&self, rank: usize, question: &impl Serialize) -> A {
        let _turn = locked(&self.turn);
        self.send(rank, question);
        self.receive(rank)
    }

    /// Sends the other ranks an order that has no answer. After the one that `is_last`, none is sent.
    pub fn tell(&self, order: &impl Serialize, is_last: bool) {
        let mut are_dismissed = locked(&self.turn);
        if !self.is_alone() && !*are_dismissed {
            (1..self.ranks).for_each(|rank| self.send(rank, order));
            *are_dismissed = is_last;
        }
    }

    pub fn send(&self, rank: usize, message: &impl Serialize) {
        self.transport.send(rank, &postcard::to_allocvec(message).expect("it is plain data"));
    }

    pub fn receive<T: DeserializeOwned>(&self, rank: usize) -> T {
        postcard::from_bytes(&self.transport.receive(rank)).expect("all ranks run the same twyst")
    }

    /// Does `work`, which every rank must be doing. If it fails on one it fails on all, and rank 0 is
    /// told why.
    pub fn together<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let error = match work().and_then(|value| self.gather(0).map(|_| value)) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let is_cause = !self.is_abandoned.load(Relaxed);
        if is_cause {
            _ = self.gather(FAILED);
        }
        self.is_abandoned.store(false, Relaxed);
        if self.rank > 0 {
            self.send(0, &is_cause.then(|| (error.is_mistake(), error.message())));
            return Err(error);
        }
        let cause_on = |rank| {
            let (is_mistake, message) = self.receive::<Option<(bool, String)>>(rank)?;
            let kind = if is_mistake { DiagnosticKind::Error } else { DiagnosticKind::OverBudget };
            Some(Diagnostic::new(kind, format!("{message}, on rank {rank}")))
        };
        let causes = Vec::from_iter((1..self.ranks).filter_map(cause_on));
        Err(causes.into_iter().next().filter(|_| !is_cause).unwrap_or(error))
    }

    /// Sends each rank its one of `numbers`, and returns those that the ranks sent here.
    fn trade(&self, numbers: &[u64]) -> Result<Vec<u64>> {
        let (mut received, lengths) = (vec![0; self.ranks], vec![1; self.ranks]);
        self.all_to_all((numbers, &lengths), (&mut received, &lengths));
        if received.contains(&FAILED) {
            self.is_abandoned.store(true, Relaxed);
            return Err(Diagnostic::new(DiagnosticKind::Interrupted, "another rank has failed"));
        }
        Ok(received)
    }

    fn all_to_all(&self, sent: (&[u64], &[usize]), received: (&mut [u64], &[usize])) {
        self.bytes_sent.fetch_add(8 * (sent.0.len() - sent.1[self.rank]) as u64, Relaxed);
        self.transport.all_to_all(sent, received);
    }

    /// Every rank's `number`. This and the methods below are steps of work that is done together.
    pub fn gather(&self, number: u64) -> Result<Vec<u64>> {
        self.trade(&vec![number; self.ranks])
    }

    pub fn sum(&self, number: u64) -> Result<u64> {
        Ok(self.gather(number)?.iter().sum())
    }

    pub fn least(&self, number: usize) -> Result<usize> {
        let numbers = self.gather(number.min(isize::MAX as usize) as u64)?;
        Ok(numbers.into_iter().fold(number, |least, other| least.min(other as usize)))
    }

    /// Whether `holds` is true on some rank.
    pub fn any(&self, holds: bool) -> Result<bool> {
        Ok(self.sum(holds.into())? > 0)
    }

    /// Sends each rank its parcel, and fills `received` with those for this one. An item must be made of words.
    pub fn exchange<T: Pod>(&self, sent: &Parcels<T>, received: &mut Parcels<T>) -> Result<()> {
        let lengths =
            self.trade(&Vec::from_iter(sent.lengths.iter().map(|&length| length as u64)))?;
        received.lengths = lengths.into_iter().map(|length| length as usize).collect();
        received.items.resize(received.lengths.iter().sum(), T::zeroed());
        let [sent_words, received_words] = [&sent.lengths, &received.lengths].map(|lengths| {
            Vec::from_iter(lengths.iter().map(|length| length * size_of::<T>() / 8))
        });
        self.all_to_all(
            (bytemuck::cast_slice(&sent.items), &sent_words),
            (bytemuck::cast_slice_mut(&mut received.items), &received_words),
        );
        Ok(())
    }

    /// The bytes that this rank has sent to others, in all its steps so far.
    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent.load(Relaxed)
    }
}
