//! Running as one of the processes that `mpirun` starts.

#[cfg(feature = "mpi")]
mod mpi;

use std::sync::Arc;

use crate::base::{Cluster, Diagnostic};
use crate::search::tables::dismiss;

/// The variables in which Open MPI, MPICH and Slurm give a process its rank, and the number of ranks.
const LAUNCHERS: [(&str, Option<&str>); 3] = [
    ("OMPI_COMM_WORLD_RANK", Some("OMPI_COMM_WORLD_SIZE")),
    ("PMI_RANK", Some("PMI_SIZE")),
    ("PMIX_RANK", None),
];

/// This process's place among the others. MPI is shut down when it is dropped.
pub struct Job {
    /// There is none if the process works alone.
    pub cluster: Option<Arc<Cluster>>,
    /// How many ranks share this machine.
    pub ranks_here: usize,
    /// What shuts MPI down.
    session: Option<Box<dyn std::any::Any>>,
}

/// The rank that a launcher has given this process, unless it is known to be the only one.
fn launched_rank() -> Option<usize> {
    let number = |name: &str| std::env::var(name).ok()?.parse().ok();
    let (rank, ranks) = LAUNCHERS
        .iter()
        .find_map(|&(rank, ranks)| Some((number(rank)?, ranks.and_then(number))))?;
    (ranks != Some(1)).then_some(rank)
}

impl Job {
    /// Starting MPI takes a good part of a second, so it is done only under a launcher.
    pub fn join() -> Self {
        #[cfg(feature = "mpi")]
        if launched_rank().is_some()
            && let Some((session, world)) = mpi::start()
        {
            let ranks_here = world.ranks_here();
            let cluster = Some(Arc::new(Cluster::new(world))).filter(|cluster| !cluster.is_alone());
            return Self { cluster, ranks_here, session: Some(Box::new(session)) };
        }
        Self { cluster: None, ranks_here: 1, session: None }
    }

    /// The cluster, if this process is to serve rank 0 and not to run the program.
    pub fn to_serve(&self) -> Option<&Arc<Cluster>> {
        self.cluster.as_ref().filter(|cluster| cluster.rank > 0)
    }

    /// If several processes were started but cannot work together, the second of them has this warning.
    pub fn warning(&self) -> Option<Diagnostic> {
        launched_rank().filter(|&rank| rank == 1 && self.cluster.is_none())?;
        let (cause, hint) = match cfg!(feature = "mpi") {
            true => (
                "with another MPI than the one that started it",
                "start it with the `mpirun` of that MPI, or build it again",
            ),
            false => {
                ("without MPI", "to share tables among them, build twyst with `--features mpi`")
            }
        };
        let message = format!(
            "this twyst was built {cause}, so each process runs the whole program by itself"
        );
        Some(Diagnostic::warning(message).hint(hint))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // Shutting down would wait for the other ranks. Exiting without it makes the launcher end them.
            std::mem::forget(self.session.take());
        } else if let Some(cluster) = self.cluster.as_ref().filter(|cluster| cluster.rank == 0) {
            dismiss(cluster);
        }
    }
}
