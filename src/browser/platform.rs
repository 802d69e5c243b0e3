//! Budgets in a browser's worker, which report progress to the page and ask it whether to stop.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::base::{Budget, Progress, system_clock};

/// The limit of every budget. It is the same on every device, since a solver's choices go by it.
const MEMORY: usize = 1 << 30;
/// Asking the page takes about a millisecond.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// What the worker supplies.
#[derive(Clone, Copy)]
pub struct Platform {
    /// The bytes that the module has allocated.
    pub heap_in_use: fn() -> usize,
    /// Sends the page some JSON while a request is under way.
    pub notify: fn(&str),
    /// Whether the page wants the request stopped.
    pub is_stopped: fn() -> bool,
}

// A budget's watcher is a plain function, so what it needs is kept here.
thread_local! {
    static PLATFORM: Cell<Option<Platform>> = const { Cell::new(None) };
    static POLLED_AT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}
static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

impl Platform {
    /// Begins a request.
    pub(super) fn start(self) {
        PLATFORM.set(Some(self));
        POLLED_AT.set(system_clock());
        CANCEL.store(false, Relaxed);
    }
}

fn platform() -> Platform {
    PLATFORM.get().expect("a request is under way")
}

pub fn notify(notice: &Json) {
    (platform().notify)(&notice.to_string());
}

/// A budget that the page can stop.
pub fn budget() -> Budget {
    unstoppable().with_cancel_flag(CANCEL.clone()).with_watcher(poll)
}

/// A budget for finishing off a request, even one that has been stopped.
pub fn unstoppable() -> Budget {
    Budget::default().with_memory(MEMORY, platform().heap_in_use).with_threads(NonZeroUsize::MIN)
}

fn poll(progress: Option<Progress>) {
    if system_clock() < POLLED_AT.get() + POLL_INTERVAL {
        return;
    }
    let Progress { activity, found, remaining } = progress.unwrap_or(Progress::of("working"));
    let seconds_left = remaining.map(|left| left.as_secs() + 1);
    notify(
        &json!({ "type": "progress", "activity": activity, "found": found, "secondsLeft": seconds_left, "bytes": (platform().heap_in_use)() }),
    );
    CANCEL.fetch_or((platform().is_stopped)(), Relaxed);
    POLLED_AT.set(system_clock());
}
