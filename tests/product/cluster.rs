//! Jobs under Open MPI's `mpirun`. Most need a twyst that was built with the `mpi` feature, which is the one
//! at `TWYST_MPI` or else the one under test:
//!
//! ```sh
//! cargo test --features mpi --test product cluster -- --ignored
//! ```

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{Folder, ROOT, run, twyst};

const SIX_EDGES: &str = "group(), only: {ur, uf, ul, ub, dr, fl}";

/// Each rank writes its process number to a file before it becomes twyst.
const RANK: [&str; 4] = ["sh", "-c", "echo $$ > pid$OMPI_COMM_WORLD_RANK; exec \"$@\"", "sh"];

/// Where the ranks of a job run.
enum Network {
    Loopback,
    /// Each is in a network namespace of its own, as if on another machine.
    Namespaces,
}

fn mpirun(network: &Network, ranks: usize, folder: &Folder, arguments: &[&str]) -> Command {
    let mut command = match network {
        Network::Loopback => Command::new("mpirun"),
        Network::Namespaces => Command::new(format!("{ROOT}/tests/product/mpirun-in-namespaces")),
    };
    let program = std::env::var("TWYST_MPI").unwrap_or(env!("CARGO_BIN_EXE_twyst").into());
    command.args(["-n", &ranks.to_string(), "--oversubscribe", "--allow-run-as-root"]);
    // Ranks that are out of step would wait for ever.
    command.args(["--timeout", "300"]);
    command.args(RANK).arg(program).args(arguments);
    command.current_dir(&folder.0).stdin(Stdio::null()).env("TWYST_CACHE", "");
    command
}

fn shard_count(folder: &Folder) -> usize {
    let entries = folder.0.path().join("t.shards").read_dir().unwrap();
    entries.filter(|entry| entry.as_ref().unwrap().file_name() != "lock").count()
}

#[test]
fn processes_that_cannot_work_together_say_so_once() {
    let as_rank = |rank| run(twyst(["-e", "order(R)"]).env("PMI_RANK", rank).env("PMI_SIZE", "2"));
    as_rank("0").is_quiet().prints("4");
    as_rank("1").warns("each process runs the whole program").prints("4");
}

/// The table is small and the ranks are three, so that in some exchanges only one of them has nothing to send
/// or receive. The transport must keep Open MPI in step then.
#[test]
#[ignore = "it needs MPI"]
fn a_job_prints_what_one_process_does() {
    let program = "let t = distances(<R, U, F>, only: {ur, uf, ul, fr}, file: \"t\")
        t; path(t, R U F); outward(t, 3); at_distance(t, 2); check diameter(t) == 1";
    let alone = Folder::with(&[("job.twy", program)]).twyst(&["run", "job.twy"]);
    let folder = Folder::with(&[("job.twy", program)]);
    let job = run(&mut mpirun(&Network::Loopback, 3, &folder, &["run", "job.twy"]));
    assert_eq!((job.status, &job.out), (Some(1), &alone.out), "{}", job.err);
    assert_eq!(job.err.matches(&alone.err).count(), 1, "{}", job.err);
    assert_eq!(shard_count(&folder), 3);

    let misuse = run(&mut mpirun(&Network::Loopback, 2, &folder, &["--no-such-flag"]));
    assert_eq!((misuse.status, misuse.err.matches("Usage:").count()), (Some(2), 1));
}

fn kill_a_rank_and_resume(network: &Network) {
    let (folder, table) = (Folder::empty(), format!("distances({SIX_EDGES}, file: \"t\")"));
    let mut job =
        mpirun(network, 3, &folder, &["-v", "-e", &table]).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(job.stderr.take().unwrap()).lines().map(Result::unwrap);
    log.find(|line| line.ends_with("at distance 4")).expect("the job gets so far");
    let rank = fs::read_to_string(folder.0.path().join("pid1")).unwrap();
    run(Command::new("kill").args(["-KILL", rank.trim()])).prints("");
    log.for_each(drop);
    assert!(!job.wait().unwrap().success());

    let counts = |file| format!("counts(distances({SIX_EDGES}, depth: 6{file}))");
    let expected = folder.twyst(&["-e", &counts("")]).out;
    let resumed = run(&mut mpirun(network, 2, &folder, &["-v", "-e", &counts(", file: \"t\"")]));
    resumed.prints(expected.trim_end());
    assert!(
        resumed.err.contains("at distance") && !resumed.err.contains("at distance 3"),
        "{}",
        resumed.err
    );

    // One process reads the shards, and makes one file of them.
    let whole = format!("save(distances({SIX_EDGES}, depth: 6, file: \"t\"), \"t\")");
    folder.twyst(&["-e", &whole]).is_quiet().prints("");
    assert_eq!(shard_count(&folder), 0);
    folder.twyst(&["-e", &counts(", file: \"t\"")]).prints(expected.trim_end());
}

#[test]
#[ignore = "it needs MPI"]
fn a_killed_job_resumes_on_loopback() {
    kill_a_rank_and_resume(&Network::Loopback);
}

#[test]
#[ignore = "it needs MPI, and root to make network namespaces"]
fn a_killed_job_resumes_across_namespaces() {
    kill_a_rank_and_resume(&Network::Namespaces);
}
