//! Distance tables in files: saving, loading, resuming, and all that can go wrong.

use std::fs;

use crate::support::{Folder, ROOT, run, twyst};

const CROSS: &str = "group(), only: {dr, df, dl, db}";
const CROSS_COUNTS: &str = "{1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102}";

fn names(folder: &Folder) -> Vec<String> {
    let entries = folder.0.path().read_dir().unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().display().to_string()));
    names.sort();
    names
}

fn counts_with_file(folder: &Folder, options: &str) -> crate::support::Outcome {
    folder.twyst(&["-e", &format!("counts(distances({options}, file: \"t\"))")])
}

#[test]
fn a_search_goes_on_from_its_file() {
    let (folder, whole) = (Folder::empty(), Folder::empty());
    counts_with_file(&folder, &format!("{CROSS}, depth: 3")).prints("{1, 15, 158, 1394}");
    counts_with_file(&folder, CROSS).prints(CROSS_COUNTS);
    counts_with_file(&folder, &format!("{CROSS}, depth: 2")).prints("{1, 15, 158}");
    whole.twyst(&["-e", &format!("save(distances({CROSS}), \"t\")")]).prints("");
    let bytes = |folder: &Folder| fs::read(folder.0.path().join("t")).unwrap();
    assert!(bytes(&folder) == bytes(&whole));
    assert_eq!(names(&folder), ["t"]);
}

#[test]
fn a_file_of_something_else_is_refused_and_kept() {
    let folder = Folder::with(&[("notes", "mine")]);
    counts_with_file(&folder, CROSS).prints(CROSS_COUNTS);
    let path = folder.0.path().join("t");
    let good = fs::read(&path).unwrap();
    counts_with_file(&folder, &format!("{CROSS}, metric: qtm")).refuses("other moves");
    counts_with_file(&folder, "group(), only: {ur, uf, ul, ub}").refuses("other moves");
    folder.twyst(&["-e", "save(distances(<R>), \"notes\")"]).refuses("not a stored table");
    assert_eq!(fs::read(folder.0.path().join("notes")).unwrap(), b"mine");

    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    let faults = [
        (changed(good.len() / 2), "damaged"),
        (good[..good.len() - 9].to_vec(), "cut off"),
        (changed(12), "format 3"),
        (Vec::new(), "not a stored table"),
    ];
    for (bytes, cause) in faults {
        fs::write(&path, &bytes).unwrap();
        counts_with_file(&folder, CROSS).refuses(cause);
        assert!(fs::read(&path).unwrap() == bytes);
    }
}

/// These files must never be regenerated: they stand for what users have stored.
#[test]
fn files_of_format_1_open() {
    let cases = [
        ("packed", "<R, U>, only: corners", "path(t, [R, U]2)", "14", "29160"),
        ("listed", "group(), depth: 2", "path(t, R U2)", "2", "262"),
    ];
    for (name, options, path, last, total) in cases {
        let stored = fs::read(format!("{ROOT}/tests/files/tables/{name}-1.table")).unwrap();
        let questions = format!("{{size(counts(t)) - 1, sum(counts(t)), {path}, outward(t, 1)}}");
        let answers = |file: &str| {
            let program = format!("let t = distances({options}{file}); {questions}");
            Folder::with(&[("t", &stored)]).twyst(&["-e", &program])
        };
        let fresh = answers("").out;
        assert!(fresh.starts_with(&format!("{{{last}, {total}, ")), "{fresh}");
        answers(", file: \"t\"").prints(fresh.trim_end());
    }
}

/// Nor must these. Each is stored by classes as far as distance 5, and the second in the shards of three ranks.
#[test]
fn files_of_format_2_open() {
    for name in ["classes-2.table", "shards-2.table"] {
        let (stored, folder) = (format!("{ROOT}/tests/files/tables/{name}"), Folder::empty());
        fs::copy(&stored, folder.0.path().join("t")).unwrap();
        for shard in fs::read_dir(stored + ".shards").into_iter().flatten().map(Result::unwrap) {
            let shards = folder.0.path().join("t.shards");
            fs::create_dir_all(&shards).unwrap();
            fs::copy(shard.path(), shards.join(shard.file_name())).unwrap();
        }
        counts_with_file(&folder, CROSS).is_quiet().prints(CROSS_COUNTS);
    }
}

/// The counts are published ones. Two bits for each of the 88,179,840 positions would take 21 MiB.
#[test]
fn symmetries_let_a_table_fit() {
    let program = "counts(distances(group(), only: corners))";
    run(&mut twyst(["--memory", "12M", "-e", program])).prints(
        "{1, 18, 243, 2874, 28000, 205416, 1168516, 5402628, 20776176, 45391616, 15139616, 64736}",
    );
}

#[test]
fn no_result_depends_on_the_threads() {
    let tables = ["<R, U, F>, only: corners, depth: 7", "group(), metric: qtm, depth: 5"];
    for options in tables {
        let program = format!(
            "let t = distances({options}); save(t, \"t\"); at_distance(t, 3); outward(t, 4)"
        );
        let outcomes = ["1", "5"].map(|threads| {
            let folder = Folder::empty();
            let said = folder.twyst(&["--threads", threads, "-e", &program]).out;
            (said, fs::read(folder.0.path().join("t")).unwrap())
        });
        assert!(outcomes[0] == outcomes[1], "{options}");
    }
}

#[test]
fn processes_may_share_a_file() {
    let folder = Folder::empty();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| counts_with_file(&folder, CROSS).prints(CROSS_COUNTS));
        }
    });
    counts_with_file(&folder, CROSS).prints(CROSS_COUNTS);
    assert_eq!(names(&folder), ["t"]);
}

/// A limit on the size of files stands for a full disk.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_old_file() {
    let folder = Folder::empty();
    counts_with_file(&folder, &format!("{CROSS}, depth: 1")).prints("{1, 15}");
    let old = fs::read(folder.0.path().join("t")).unwrap();
    let full =
        folder.shell(&format!("ulimit -f 20; twyst -e 'counts(distances({CROSS}, file: \"t\"))'"));
    full.prints(CROSS_COUNTS);
    assert!(full.err.contains("made, but not kept") && names(&folder) == ["t"], "{full:?}");
    assert!(fs::read(folder.0.path().join("t")).unwrap() == old);
}

#[test]
fn exports_hold_the_counts() {
    let folder = Folder::empty();
    let table = "let t = distances(<R2, U2>, inversion: true, depth: 2)";
    let exports = r#"export(t, "t.csv"); export(t, "t.MD"); export(t, "t.json")"#;
    folder.twyst(&["-e", table, "-e", exports]).prints("");
    let text = |name| fs::read_to_string(folder.0.path().join(name)).unwrap();
    assert_eq!(text("t.csv"), "distance,positions,classes\n0,1,1\n1,2,2\n2,2,1\n");
    assert!(text("t.MD").ends_with("|    total |         5 |       4 |\n"), "{}", text("t.MD"));
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let shown = json(&folder.twyst(&["--json", "-e", table, "-e", "t"]).out);
    assert_eq!(json(&text("t.json")), shown);
    assert_eq!(shown["rows"][2]["class_sizes"], json(r#"[{"size": 2, "classes": 1}]"#));
}

#[test]
fn what_a_refusal_suggests_fits() {
    let with_limit = |options: &str| {
        let program = format!("size(counts(distances(group(){options})))");
        run(&mut twyst(["--memory", "20M", "-e", &program]))
    };
    with_limit("").refuses("`depth: 5` would fit");
    with_limit(", depth: 5").prints("6");
    with_limit(", depth: 6").refuses("needs about");
}
