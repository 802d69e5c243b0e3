//! Builds each computation's [`Budget`] from the flags, the machine's memory and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::Duration;

#[cfg(target_os = "linux")]
use rlimit::Resource;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::signals::Interrupt;
use super::style::{FAINT, painted};
use super::{Arguments, json, progress};
use crate::base::Budget;

/// The limits and the callbacks that every budget of this process gets.
pub struct Resources {
    pub interrupt: Interrupt,
    timeout: Option<Duration>,
    memory: Option<usize>,
    threads: Option<NonZeroUsize>,
    largest_tables: bool,
    pub heap_in_use: fn() -> usize,
    shows_progress: bool,
    logger: Option<fn(&str)>,
}

impl Resources {
    pub fn new(arguments: &Arguments, heap_in_use: fn() -> usize) -> Self {
        Self {
            interrupt: Interrupt::default(),
            timeout: arguments.timeout,
            memory: arguments.memory,
            threads: arguments.threads,
            largest_tables: arguments.largest_tables,
            heap_in_use,
            shows_progress: io::stderr().is_terminal() && !arguments.json,
            logger: arguments.verbose.then_some(if arguments.json { log_json } else { log_text }),
        }
    }

    /// A budget whose time starts now.
    pub fn budget(&self) -> Budget {
        let mut budget = Budget::default().with_cancel_flag(self.interrupt.pressed.clone());
        if self.shows_progress {
            progress::clear();
            budget = budget.with_watcher(progress::show);
        }
        budget = self.logger.into_iter().fold(budget, Budget::with_logger);
        budget = self.threads.into_iter().fold(budget, Budget::with_threads);
        budget.wants_largest_tables = self.largest_tables;
        static DEFAULT_LIMIT: LazyLock<usize> =
            LazyLock::new(|| usize::try_from(allowed_memory() / 2).unwrap_or(usize::MAX));
        budget = match self.memory {
            Some(limit) => budget.with_memory(limit, self.heap_in_use),
            None => budget.with_memory_from(|| *DEFAULT_LIMIT, self.heap_in_use),
        };
        self.timeout.into_iter().fold(budget, Budget::with_timeout)
    }
}

fn log_text(line: &str) {
    progress::clear();
    _ = writeln!(anstream::stderr(), "{}", painted(FAINT, &format!("// {line}")));
}

fn log_json(line: &str) {
    _ = writeln!(io::stderr(), "{}", json::log(line));
}

/// The machine's memory, and the least limit of the control groups that this process is in.
fn system_limits() -> Option<[Option<u64>; 2]> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, nothing);
    let cgroup = system.process(id).and_then(|process| process.cgroup_limits());
    Some([Some(system.total_memory()), cgroup.map(|cgroup| cgroup.total_memory)])
}

/// The least of what the machine, the container and `ulimit` allow.
fn allowed_memory() -> u64 {
    let limits = system_limits().into_iter().flatten().flatten();
    #[cfg(target_os = "linux")]
    let limits = limits
        .chain([Resource::AS, Resource::DATA].iter().filter_map(|limit| limit.get_soft().ok()));
    limits.filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}
