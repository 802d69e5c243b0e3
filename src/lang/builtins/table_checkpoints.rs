//! Running a distance table's breadth-first search with checkpoints. The file that `file:` names is
//! loaded if it exists, and is rewritten as the search goes on, so that a stopped search can
//! resume.

use std::any::Any;
use std::io;
use std::time::Duration;

use crate::base::wording::with_commas;
use crate::base::{Budget, Diagnostic, DiagnosticKind, Result, ShardAccess, cannot_read, error};
use crate::lang::eval::files::NamedFile;
use crate::lang::eval::host::Host;
use crate::search::space::is_table_file;
use crate::search::tables::{Bfs, BfsOptions};

/// The least time between two checkpoints. The finished table is always written, and so is every distance
/// on a cluster, where a job is more likely to lose a machine.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

impl NamedFile {
    /// Writes the table. It refuses to overwrite a file that is not a stored table.
    pub fn save(&self, bfs: &Bfs, host: &mut dyn Host, budget: &Budget) -> Result<()> {
        if host.open_file(&self.path).is_ok_and(|mut old| !is_table_file(&mut old)) {
            let refusal = error!("{} exists, and is not a stored table", self.name);
            return Err(self.blame(refusal.hint("name another file, or delete that one")));
        }
        let access = if bfs.is_sharded() { ShardAccess::Write } else { ShardAccess::Remove };
        let _shards = self.hold_shards(access, budget)?;
        self.write(host, |output| bfs.write(output, &self.path, budget))
    }

    /// Keeps other jobs from changing the table's shards, until the result is dropped.
    fn hold_shards(&self, access: ShardAccess, budget: &Budget) -> Result<Option<Box<dyn Any>>> {
        let hold = budget.shard_files.map(|files| files.hold(&self.path, access, budget));
        hold.transpose().map_err(|error| self.blame(error))
    }

    /// The stored search, or `None` if the file does not exist.
    fn load(
        &self,
        options: &BfsOptions,
        host: &mut dyn Host,
        budget: &Budget,
    ) -> Result<Option<Bfs>> {
        let reword = |error: Diagnostic| match error.is_mistake() {
            true => error!("cannot load {}: {}", self.name, error.message())
                .hint("name another file, or delete that one to have the table made anew"),
            false => error,
        };
        let _shards = self.hold_shards(ShardAccess::Read, budget)?;
        let bfs = match host.open_file(&self.path) {
            Ok(mut input) => {
                Bfs::read(options, &mut input, &self.path, budget).map(Some).map_err(reword)
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(cannot_read(&self.name, &error)),
        };
        bfs.map_err(|error| self.blame(error))
    }
}

/// Searches as far as `options` asks, resuming from `file` and keeping it up to date. If the file
/// cannot be written, it warns and goes on, and tries again later.
pub fn run_bfs(
    options: &BfsOptions,
    file: Option<&NamedFile>,
    host: &mut dyn Host,
    budget: &Budget,
) -> Result<Bfs> {
    let loaded = file.map(|file| file.load(options, host, budget)).transpose()?.flatten();
    let (mut is_written, mut written_at) = (loaded.is_some(), budget.now());
    let mut bfs = loaded.map_or_else(|| Bfs::new(options, budget), Ok)?;
    let mut has_warned = false;
    loop {
        let is_due = bfs.is_finished()
            || !options.cluster.is_alone()
            || budget.now().saturating_sub(written_at) >= CHECKPOINT_INTERVAL;
        if let Some(target) = file.filter(|_| is_due && !is_written) {
            match target.save(&bfs, host, budget) {
                Err(error) if error.is_mistake() => {
                    let note = match bfs.is_finished() {
                        true => Some("the table is made, but not kept"),
                        false if has_warned => None,
                        false => {
                            Some("the search goes on, and will try again after a later distance")
                        }
                    };
                    let warning =
                        |note| target.blame(Diagnostic::warning(error.message()).note(note));
                    note.into_iter().for_each(|note| host.warn(&warning(note)));
                    has_warned = true;
                }
                outcome => outcome?,
            }
            written_at = budget.now();
        }
        budget.log(|| {
            format!(
                "breadth-first search: {} at distance {}",
                with_commas(bfs.counts[bfs.depth()]),
                bfs.depth()
            )
        });
        if bfs.is_finished() {
            return Ok(bfs);
        }
        let reached = bfs.depth();
        let add_progress = |error: Diagnostic| match error.kind() {
            DiagnosticKind::OverBudget => error
                .note(format!("the table had reached distance {reached}"))
                .hint("`depth:` stops early, and `file:` keeps the work"),
            _ => error,
        };
        (bfs, is_written) = (bfs.advance(budget).map_err(add_progress)?, false);
    }
}
