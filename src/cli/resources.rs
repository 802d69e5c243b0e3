//! Builds each computation's [`Budget`] from the flags, the machine's memory and Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

#[cfg(target_os = "linux")]
use rlimit::Resource;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::job::Job;
use super::shard_files::DiskShards;
use super::signals::Interrupt;
use super::style::{FAINT, painted};
use super::{Arguments, json, progress};
use crate::base::{Budget, Cluster};

/// How many ranks share this machine's memory.
static RANKS_HERE: OnceLock<usize> = OnceLock::new();

/// The limits and the callbacks that every budget of this process gets.
pub struct Resources {
    pub interrupt: Interrupt,
    timeout: Option<Duration>,
    memory: Option<usize>,
    threads: Option<NonZeroUsize>,
    cluster: Option<Arc<Cluster>>,
    largest_tables: bool,
    pub heap_in_use: fn() -> usize,
    shows_progress: bool,
    logger: Option<fn(&str)>,
}

impl Resources {
    pub fn new(arguments: &Arguments, job: &Job, heap_in_use: fn() -> usize) -> Self {
        RANKS_HERE.get_or_init(|| job.ranks_here);
        Self {
            interrupt: Interrupt::default(),
            timeout: arguments.timeout,
            memory: arguments.memory,
            threads: arguments.threads.or_else(|| share_of_cores(job.ranks_here)),
            cluster: job.cluster.clone(),
            largest_tables: arguments.largest_tables,
            heap_in_use,
            shows_progress: io::stderr().is_terminal() && !arguments.json,
            logger: arguments.verbose.then_some(if arguments.json { log_json } else { log_text }),
        }
    }

    /// A budget with the limits on memory and threads, and no more.
    pub fn limits(&self) -> Budget {
        static DEFAULT_LIMIT: LazyLock<usize> =
            LazyLock::new(|| usize::try_from(allowed_memory() / 2).unwrap_or(usize::MAX));
        let mut budget = self.threads.into_iter().fold(Budget::default(), Budget::with_threads);
        budget.shard_files = Some(&DiskShards { may_delete: true });
        match self.memory {
            Some(limit) => budget.with_memory(limit, self.heap_in_use),
            None => budget.with_memory_from(|| *DEFAULT_LIMIT, self.heap_in_use),
        }
    }

    /// A budget whose time starts now.
    pub fn budget(&self) -> Budget {
        let mut budget = self.limits().with_cancel_flag(self.interrupt.pressed.clone());
        if self.shows_progress {
            progress::clear();
            budget = budget.with_watcher(progress::show);
        }
        budget = self.logger.into_iter().fold(budget, Budget::with_logger);
        (budget.wants_largest_tables, budget.cluster) = (self.largest_tables, self.cluster.clone());
        self.timeout.into_iter().fold(budget, Budget::with_timeout)
    }
}

/// The threads for one of several ranks on a machine: its share of the cores, or those that the launcher has
/// bound it to if they are fewer.
fn share_of_cores(ranks_here: usize) -> Option<NonZeroUsize> {
    let mut system = (ranks_here > 1).then(System::new)?.ok()?;
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    let share = NonZeroUsize::new(system.cpus().len() / ranks_here).unwrap_or(NonZeroUsize::MIN);
    Some(share.min(std::thread::available_parallelism().ok()?))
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

/// The least of what `ulimit` allows, and of this rank's share of the machine and of the container.
fn allowed_memory() -> u64 {
    let ranks_here = RANKS_HERE.get().map_or(1, |&ranks| ranks as u64);
    let limits = system_limits().into_iter().flatten().flatten().map(|limit| limit / ranks_here);
    #[cfg(target_os = "linux")]
    let limits = limits
        .chain([Resource::AS, Resource::DATA].iter().filter_map(|limit| limit.get_soft().ok()));
    limits.filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}
