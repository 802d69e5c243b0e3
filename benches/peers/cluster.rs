//! Distance tables under `mpirun`, on this machine. This needs the `mpi` feature, Open MPI and GNU time.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::measure::{Row, TWYST, file_of, median_seconds, words_of};
use crate::tables::{counts_in, edges};

/// The corners that `<R, U, F>` moves and three of its edges. It has that group's moves and symmetries.
const PART_OF_RUF: &str = "<R, U, F>, only: corners + {ur, uf, fr}";

/// What a job did.
struct Job {
    seconds: f64,
    counts: Vec<u64>,
    /// The greatest of the ranks' peaks, in bytes.
    peak_memory: u64,
    bytes_exchanged: u64,
}

impl Job {
    /// Runs `source` on so many ranks of one thread.
    fn run(source: &str, ranks: usize) -> Self {
        let mut command = Command::new("mpirun");
        command.args(["-n", &ranks.to_string(), "--oversubscribe", "--allow-run-as-root"]);
        // On the standard error, the ranks' figures would be mixed up.
        let peaks = file_of("");
        command.args(["time", "--format", "%M", "--append", "--output"]).arg(peaks.path());
        command.args([TWYST, "--threads", "1", "-v", "-e", source]);
        let start = Instant::now();
        let output = command.stdin(Stdio::null()).output().expect("mpirun starts");
        let seconds = start.elapsed().as_secs_f64();
        assert!(output.status.success(), "{command:?} failed");
        let peaks = std::fs::read(peaks.path()).expect("GNU time has written it");
        let [list, log, peaks] = [output.stdout, output.stderr, peaks].map(|bytes| {
            Vec::from_iter(
                String::from_utf8_lossy(&bytes)
                    .split_whitespace()
                    .map(|word| word.replace(',', "")),
            )
        });
        let exchanged = Vec::from_iter(
            log.windows(2).filter(|pair| pair[0] == "exchanged").map(|pair| pair[1].clone()),
        );
        Self {
            seconds,
            counts: counts_in(&list),
            peak_memory: 1024 * counts_in(&peaks).into_iter().max().unwrap_or(0),
            bytes_exchanged: counts_in(&exchanged).iter().sum(),
        }
    }

    fn remark(&self) -> String {
        let per_position = self.bytes_exchanged as f64 / self.counts.iter().sum::<u64>() as f64;
        format!(
            ", {:.0} MB a rank, {per_position:.3} bytes a position",
            self.peak_memory as f64 / 1e6
        )
    }
}

pub fn run() {
    if !cfg!(feature = "mpi") {
        return println!("| Clusters | not built with `--features mpi` | | |");
    }
    let source = |table: &str| format!("counts(distances({table}))");
    let tables = [
        ("7 edges", edges(7)),
        ("`<U, D, R2, L2, F2, B2>`", "<U, D, R2, L2, F2, B2>".into()),
        ("Part of `<R, U, F>`", PART_OF_RUF.into()),
        ("Domino reduction", "to: \"dr\"".into()),
        ("12 edges", edges(12)),
    ];
    for (title, table) in tables {
        let job = Job::run(&source(&table), 2);
        let alone =
            || words_of(Command::new(TWYST).args(["--threads", "2", "-e", &source(&table)]));
        let peer_seconds = Some(median_seconds(1, || assert_eq!(counts_in(&alone()), job.counts)));
        let (work, remark) = (&format!("{title}, 2 ranks"), &job.remark());
        Row { work, seconds: job.seconds, remark, peer: "one process", peer_seconds }.print();
    }
    for ranks in [1, 4, 8] {
        let job = Job::run(&source(PART_OF_RUF), ranks);
        let work = format!("Part of `<R, U, F>`, {ranks} rank{}", if ranks > 1 { "s" } else { "" });
        Row::alone(&work, job.seconds, &job.remark()).print();
    }
}
