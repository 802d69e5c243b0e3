//! A cluster whose ranks are threads, and whose disk is a map.

use std::any::Any;
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use crate::base::{
    Budget, Cluster, Diagnostic, Result, ShardAccess, ShardFiles, ShardName, Transport, locked,
};
use crate::lang::{Host, Interpreter};
use crate::search::tables::{dismiss, serve};

/// One rank's ends of a channel to each rank, and of one from each. A rank that panics drops them, which
/// stops the others.
struct Channels {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Mutex<Vec<Receiver<Vec<u8>>>>,
}

impl Transport for Channels {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.to.len()
    }

    fn send(&self, rank: usize, message: &[u8]) {
        _ = self.to[rank].send(message.to_vec());
    }

    fn receive(&self, rank: usize) -> Vec<u8> {
        locked(&self.from)[rank].recv().unwrap()
    }

    fn all_to_all(&self, mut sent: (&[u64], &[usize]), mut received: (&mut [u64], &[usize])) {
        for (rank, &length) in sent.1.iter().enumerate() {
            self.send(rank, bytemuck::cast_slice(sent.0.split_off(..length).unwrap()));
        }
        for (rank, &length) in received.1.iter().enumerate() {
            let words = received.0.split_off_mut(..length).unwrap();
            bytemuck::cast_slice_mut(words).copy_from_slice(&self.receive(rank));
        }
    }
}

#[derive(Debug, Default)]
pub struct Disk {
    pub files: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    /// Files whose names end so cannot be written.
    pub full_for: Mutex<Option<&'static str>>,
}

impl Disk {
    pub fn new() -> &'static Self {
        Box::leak(Box::default())
    }
}

impl ShardFiles for Disk {
    fn path(&self, shard: &ShardName) -> PathBuf {
        format!("{}-{}", shard.stamp, shard.number).into()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let bytes = locked(&self.files).get(path).cloned().ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(io::Cursor::new(bytes)))
    }

    fn write(
        &self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if locked(&self.full_for).is_some_and(|ending| path.to_string_lossy().ends_with(ending)) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        locked(&self.files).insert(path.to_owned(), bytes);
        Ok(())
    }

    fn hold(&self, _: &Path, _: ShardAccess, _: &Budget) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }
}

/// Rank 0's host, which keeps what it is told.
struct Transcript {
    disk: &'static Disk,
    lines: Vec<String>,
}

impl Host for Transcript {
    fn open_file(&mut self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.disk.open(path)
    }

    fn write_file(
        &mut self,
        path: &Path,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.disk.write(path, write)
    }

    fn warn(&mut self, warning: &Diagnostic) {
        self.lines.push(format!("warning: {}", warning.message()));
    }
}

/// Runs each of `programs` in one session, on a rank for each of the `memory_limits`. Returns a line for each
/// value, warning and error. Some ranks have two threads.
pub fn transcript(programs: &[&str], memory_limits: &[usize], disk: &'static Disk) -> Vec<String> {
    let mut ends = Vec::from_iter(memory_limits.iter().map(|_| (Vec::new(), Vec::new())));
    for from in 0..ends.len() {
        for to in 0..ends.len() {
            let (sender, receiver) = channel();
            ends[from].0.push(sender);
            ends[to].1.push(receiver);
        }
    }
    let mut ranks =
        ends.into_iter().zip(memory_limits).enumerate().map(|(rank, ((to, from), &limit))| {
            let threads = NonZeroUsize::new(1 + (rank + memory_limits.len()) % 2).unwrap();
            let mut budget = Budget::default().with_threads(threads).with_memory(limit, || 0);
            budget.shard_files = Some(disk);
            (Arc::new(Cluster::new(Channels { rank, to, from: Mutex::new(from) })), budget)
        });
    std::thread::scope(|scope| {
        let (cluster, mut budget) = ranks.next().unwrap();
        ranks.for_each(|(cluster, budget)| drop(scope.spawn(move || serve(&cluster, &budget))));
        budget.cluster = Some(cluster.clone());
        let (mut interpreter, mut host) =
            (Interpreter::new(), Transcript { disk, lines: Vec::new() });
        for program in programs {
            let text = interpreter
                .run("test", program, &mut host, &budget)
                .and_then(|value| value.text(&budget));
            host.lines.push(text.unwrap_or_else(|error| {
                format!("error: {}; {}", error.message(), error.hints().join("; "))
            }));
        }
        dismiss(&cluster);
        host.lines
    })
}
