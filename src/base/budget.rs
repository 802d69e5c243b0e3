//! The limits on time, memory and threads, and the cancel flag, which all long-running work polls.
//! The budget also carries progress reports and log lines back to the front end.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::Duration;

use web_time::Instant;

use super::wording::byte_size;
use super::{Cluster, Diagnostic, DiagnosticKind, Result, ShardFiles};

/// Work is counted in rough nanoseconds, so the clock is read every tenth of a millisecond or so.
const WORK_BETWEEN_CHECKS: usize = 100_000;

/// When a computation must give up. The default budget never does.
#[derive(Debug, Default)]
pub struct Budget {
    cancel: Option<Arc<AtomicBool>>,
    timeout: Option<Timeout>,
    /// The clock of the host that the work is for.
    clock: OnceLock<Clock>,
    memory: Option<Memory>,
    pub(super) threads: Option<NonZeroUsize>,
    /// Whether searches should make the largest tables that fit at once, and not wait until those pay.
    pub(crate) wants_largest_tables: bool,
    /// The ranks that a distance table may be shared among, if there are several.
    pub(crate) cluster: Option<Arc<Cluster>>,
    pub(crate) shard_files: Option<&'static dyn ShardFiles>,
    work: AtomicUsize,
    watcher: Option<fn(Option<Progress>)>,
    progress: Mutex<Option<Progress>>,
    logger: Option<fn(&str)>,
}

/// Tells the time since some fixed moment.
type Clock = fn() -> Duration;

pub fn system_clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

#[derive(Clone, Copy, Debug)]
struct Timeout {
    clock: Clock,
    start: Duration,
    limit: Duration,
}

/// What a long computation is doing.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub activity: &'static str,
    /// How many things it has found, if it counts any.
    pub found: Option<usize>,
    /// A guess at how long it will go on, if it can tell.
    pub remaining: Option<Duration>,
}

impl Progress {
    pub fn of(activity: &'static str) -> Self {
        Self { activity, found: None, remaining: None }
    }
}

/// Names the work under way until it is dropped. A task that starts within another has no effect.
pub struct Task<'a>(Option<&'a Budget>);

impl Task<'_> {
    /// Records how many things the task has found so far.
    pub fn report(&self, found: usize) {
        self.estimate(found, None);
    }

    /// Like `report`, with an estimate of the time left.
    pub fn estimate(&self, found: usize, remaining: Option<Duration>) {
        if let Some(Ok(mut progress)) = self.0.map(|budget| budget.progress.lock()) {
            *progress = progress.map(|old| Progress { found: Some(found), remaining, ..old });
        }
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        if let Some(Ok(mut progress)) = self.0.map(|budget| budget.progress.lock()) {
            *progress = None;
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Memory {
    /// This much is allowed in any case.
    assured: usize,
    /// Gives the limit, if that is more than what is assured and takes time to find out.
    look_up: Option<fn() -> usize>,
    in_use: fn() -> usize,
}

impl Memory {
    fn limit(&self) -> usize {
        self.look_up.map_or(self.assured, |look_up| look_up().max(self.assured))
    }
}

impl Budget {
    /// Gives up once `flag` is set, as by a Ctrl-C handler.
    pub fn with_cancel_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Gives up after `timeout`, counted from now.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        let clock = self.clock();
        Self { timeout: Some(Timeout { clock, start: clock(), limit: timeout }), ..self }
    }

    /// Like [`Self::with_timeout`], unless it has a time limit already.
    pub(crate) fn or_timeout(self, timeout: Duration) -> Self {
        if self.timeout.is_some() { self } else { self.with_timeout(timeout) }
    }

    /// Tells the time by `clock` from here on, unless the budget has a clock already.
    pub(crate) fn adopt_clock(&self, clock: Clock) {
        self.clock.get_or_init(|| clock);
    }

    fn clock(&self) -> Clock {
        self.clock.get().copied().unwrap_or(system_clock)
    }

    /// The time since some fixed moment.
    pub(crate) fn now(&self) -> Duration {
        self.clock()()
    }

    /// Gives up when `in_use`, which reports the program's heap in bytes, would pass `limit`.
    pub fn with_memory(self, limit: usize, in_use: fn() -> usize) -> Self {
        Self { memory: Some(Memory { assured: limit, look_up: None, in_use }), ..self }
    }

    /// The same, but `look_up` gives the limit. It is not called while the heap is small, since asking the
    /// system would take a sixth of the time of a short run.
    pub(crate) fn with_memory_from(self, look_up: fn() -> usize, in_use: fn() -> usize) -> Self {
        Self { memory: Some(Memory { assured: 8 << 20, look_up: Some(look_up), in_use }), ..self }
    }

    /// Uses at most this many threads, instead of one for each core. No result depends on it.
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Calls `watcher` every so often, with the task under way if there is one.
    pub(crate) fn with_watcher(self, watcher: fn(Option<Progress>)) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// Gives `logger` a line for each plan, table and search.
    pub(crate) fn with_logger(self, logger: fn(&str)) -> Self {
        Self { logger: Some(logger), ..self }
    }

    /// The line is made only if there is a logger to take it.
    pub(crate) fn log(&self, line: impl FnOnce() -> String) {
        if let Some(logger) = self.logger {
            logger(&line());
        }
    }

    /// Starts a task, which the watcher sees as `activity`.
    pub(crate) fn task(&self, activity: &'static str) -> Task<'_> {
        match self.progress.lock().as_deref_mut() {
            Ok(idle @ None) => {
                *idle = Some(Progress::of(activity));
                Task(Some(self))
            }
            _ => Task(None),
        }
    }

    /// Accounts for about `nanoseconds` of work. Cheap enough for an inner loop.
    #[inline]
    pub(crate) fn spend(&self, nanoseconds: usize) -> Result<()> {
        // Not one atomic step: an update lost between threads only delays a check.
        let work = self.work.load(Relaxed).saturating_add(nanoseconds);
        if work < WORK_BETWEEN_CHECKS {
            self.work.store(work, Relaxed);
            return Ok(());
        }
        self.work.store(0, Relaxed);
        self.check()
    }

    /// Fails if the work has been cancelled, or has run out of time or memory.
    pub(crate) fn check(&self) -> Result<()> {
        self.reserve(0)
    }

    /// Checks the whole budget now, and that `bytes` more would fit in it.
    pub(crate) fn reserve(&self, bytes: usize) -> Result<()> {
        if self.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            return Err(Diagnostic::new(DiagnosticKind::Interrupted, "interrupted"));
        }
        if let Some(Timeout { clock, start, limit }) = self.timeout
            && clock().saturating_sub(start) > limit
        {
            let message = format!("timeout: the time limit of {} s is up", limit.as_secs_f64());
            return Err(Diagnostic::new(DiagnosticKind::OverBudget, message));
        }
        if let Some(memory) = self.memory
            && let needed = (memory.in_use)().saturating_add(bytes)
            && needed > memory.assured
            && needed > memory.limit()
        {
            let limit = byte_size(memory.limit());
            let message = format!("this needs more than the memory limit of {limit}");
            return Err(Diagnostic::new(DiagnosticKind::OverBudget, message));
        }
        if let Some(watcher) = self.watcher {
            watcher(self.progress.lock().ok().and_then(|progress| *progress));
        }
        Ok(())
    }

    /// The same memory, with no deadline and no cancelling, for handing over a finished result.
    pub(crate) fn untimed(&self) -> Self {
        Self { memory: self.memory, clock: self.clock.clone(), ..Self::default() }
    }

    /// A budget of one more second, for converting and printing the results of a stopped search.
    pub(crate) fn grace(&self) -> Self {
        self.untimed().with_timeout(Duration::from_secs(1))
    }

    /// Any choice that can change a result must depend on this limit, and not on how much of it is
    /// free, which varies with whatever else is in memory.
    pub(crate) fn memory_limit(&self) -> Option<usize> {
        self.memory.map(|memory| memory.limit())
    }

    /// How many more bytes may be used.
    pub(crate) fn free_memory(&self) -> usize {
        let left = |memory: &Memory| memory.limit().saturating_sub((memory.in_use)());
        self.memory.as_ref().map_or(isize::MAX as usize, left)
    }

    /// Accounts for filling a new vector with `count` items.
    #[inline]
    pub(crate) fn allocate<T>(&self, count: usize) -> Result<()> {
        let bytes = count.saturating_mul(size_of::<T>());
        if bytes < WORK_BETWEEN_CHECKS { self.spend(bytes) } else { self.reserve(bytes) }
    }

    /// Pushes onto a vector that may grow large, asking before it doubles.
    #[inline]
    pub(crate) fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<()> {
        if items.len() == items.capacity() && items.len() > 1 << 12 {
            self.reserve(2 * size_of_val(items.as_slice()))?;
        }
        items.push(item);
        Ok(())
    }
}
