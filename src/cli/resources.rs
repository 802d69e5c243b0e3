//! Making budgets from the flags, the machine's memory and Ctrl-C.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use sysinfo::{MemoryRefreshKind, System};

use super::{Arguments, progress};
use crate::base::Budget;

pub struct Resources {
    interrupted: Arc<AtomicBool>,
    timeout: Option<Duration>,
    memory: usize,
    threads: Option<NonZeroUsize>,
    heap_in_use: fn() -> usize,
    shows_progress: bool,
}

impl Resources {
    pub fn new(arguments: &Arguments, heap_in_use: fn() -> usize) -> Self {
        let memory = arguments
            .memory
            .unwrap_or_else(|| usize::try_from(allowed_memory() / 2).unwrap_or(usize::MAX));
        let shows_progress = io::stderr().is_terminal() && !arguments.json;
        Self {
            interrupted: Arc::default(),
            timeout: arguments.timeout,
            memory,
            threads: arguments.threads,
            heap_in_use,
            shows_progress,
        }
    }

    /// Makes Ctrl-C stop the work under way. With `second_exits`, pressing it again ends the
    /// process with that status. Where signals cannot be caught, they keep their usual effect.
    pub fn catch_interrupts(&self, second_exits: Option<u8>) {
        if let Some(status) = second_exits {
            _ = flag::register_conditional_shutdown(
                SIGINT,
                status.into(),
                self.interrupted.clone(),
            );
        }
        _ = flag::register(SIGINT, self.interrupted.clone());
    }

    pub fn forget_interrupt(&self) {
        self.interrupted.store(false, Ordering::Relaxed);
    }

    /// A budget whose time starts now.
    pub fn budget(&self) -> Budget {
        let mut budget = Budget::default().with_cancel_flag(self.interrupted.clone());
        if self.shows_progress {
            progress::clear();
            budget = budget.with_watcher(progress::show);
        }
        budget = self.threads.into_iter().fold(budget, Budget::with_threads);
        self.timeout
            .into_iter()
            .fold(budget.with_memory(self.memory, self.heap_in_use), Budget::with_timeout)
    }
}

/// The least of what the machine, the container and `ulimit` allow.
fn allowed_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let mut limits = vec![system.total_memory()];
    if system.total_memory() > 0 {
        limits.extend(system.cgroup_limits().map(|container| container.total_memory));
    }
    #[cfg(target_os = "linux")]
    limits.extend(
        [rlimit::Resource::AS, rlimit::Resource::DATA]
            .iter()
            .filter_map(|limit| limit.get_soft().ok()),
    );
    limits.into_iter().filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}
