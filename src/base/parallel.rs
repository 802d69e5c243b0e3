//! Sharing work among the threads that the budget allows.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::wording::byte_size;
use super::{Budget, Diagnostic, DiagnosticKind, Result, error};

/// The stack of a thread that runs another crate's code, which may recurse as deep as its input nests.
const SUPERVISED_STACK: usize = 64 << 20;
/// A limit on threads that is above the number of cores is still honoured up to here.
const MAX_THREADS: usize = 256;

/// Locks `mutex` even if it is poisoned. A failure leaves the guarded value unchanged, so a panic
/// in another thread need not spread.
pub fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Budget {
    pub(crate) fn threads(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
        self.threads.map_or_else(|| *CORES, NonZeroUsize::get).min(MAX_THREADS)
    }

    /// Runs `work`, which is another crate's and knows no budget, on a thread of its own. If that
    /// takes more than `bytes` of memory, or the budget runs out, the thread is abandoned, and the
    /// error is one that ends the whole command.
    pub(crate) fn supervise<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnOnce() -> Result<T, String> + Send + 'static,
    ) -> Result<T> {
        // A browser's worker has no threads, but can itself be abandoned.
        if cfg!(target_family = "wasm") {
            return work().map_err(|cause| error!("{cause}"));
        }
        let (floor, (sender, receiver)) =
            (self.free_memory().saturating_sub(bytes), mpsc::channel());
        let worker = thread::Builder::new().stack_size(SUPERVISED_STACK);
        worker.spawn(move || sender.send(work())).map_err(|cause| error!("{cause}"))?;
        loop {
            match receiver.recv_timeout(Duration::from_millis(2)) {
                Ok(outcome) => return outcome.map_err(|cause| error!("{cause}")),
                Err(RecvTimeoutError::Disconnected) => return Err(error!("it is damaged")),
                Err(RecvTimeoutError::Timeout) if self.free_memory() < floor => {
                    let limit = byte_size(bytes);
                    let message = format!("it unpacks to more than the limit of {limit}");
                    return Err(Diagnostic::new(DiagnosticKind::OverBudget, message));
                }
                Err(RecvTimeoutError::Timeout) => self.check()?,
            }
        }
    }

    /// Applies `work` to each task, and returns the results in the order of the tasks. The budget
    /// is checked before each task.
    pub(crate) fn in_parallel<T: Send, R: Send>(
        &self,
        tasks: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let tasks = Vec::from_iter(tasks);
        let workers = if tasks.len() < 2 { 0 } else { self.threads().min(tasks.len()) - 1 };
        let waiting = Mutex::new(tasks.into_iter().enumerate());
        let queue = || locked(&waiting);
        let run_task = |(index, task)| self.check().and_then(|()| Ok((index, work(task)?)));
        let run = || {
            let done = std::iter::from_fn(|| queue().next()).map(run_task);
            // A failure empties the queue, which stops the other threads.
            done.collect::<Result<Vec<_>>>().inspect_err(|_| queue().by_ref().for_each(drop))
        };
        let mut results = thread::scope(|scope| {
            // Where the system refuses a thread, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, run).ok();
            let workers = Vec::from_iter((0..workers).filter_map(spawn));
            let mut results = run()?;
            for worker in workers {
                results.extend(worker.join().unwrap_or_else(|panic| resume_unwind(panic))?);
            }
            Ok(results)
        })?;
        results.sort_unstable_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
