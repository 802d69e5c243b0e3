//! Exported pictures: a user's text cannot become markup, and a failed export leaves the old file.

use std::fs;

use serde_json::Value as Json;

use crate::support::{Folder, run, twyst};

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.0.path().join(name)).unwrap()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn layouts_are_as_reviewed() {
    let puzzles = [
        "pyraminx",
        "skewb",
        "megaminx",
        "supercube3",
        "m24",
        "hungarian_rings(12, 3)",
        "skewb_joyner",
        "cube(12)",
    ];
    let drawn = |puzzle| {
        let program = "show(generators(group())[1] generators(group())[2])";
        format!("{puzzle}\n{}", run(twyst(["-p", puzzle, "-e", program]).env("COLUMNS", "80")).out)
    };
    insta::assert_snapshot!(puzzles.map(drawn).join("\n"));
}

#[test]
fn colour_is_only_where_it_is_wanted() {
    let is_coloured = |arguments: &[&str], forced| {
        run(twyst(arguments).env("CLICOLOR_FORCE", forced)).out.contains(['\x1b', '\\'])
    };
    assert!(is_coloured(&["-e", "show(R)"], "1") && !is_coloured(&["-e", "show(R)"], ""));
    let json = run(twyst(["--json", "-e", "show((1 2))"]).env("CLICOLOR_FORCE", "1"));
    json.prints(r#"{"type":"picture","text":"[2] [1]\n 1   2"}"#);
}

#[test]
fn a_users_text_stays_text() {
    let program = r#"
        puzzle odd { points 1..3; move "</script><b>&\u{1b}" = (1 2 3) }
        use odd
        let turn = generators(group())[1]
        export(turn, "a.svg"); export(turn, "a.html"); export(distances(group()), "t.svg"); export({group()}, "g.svg")
        check "</summary><b>&": turn == ()"#;
    let folder = Folder::with(&[("&b&.twy", program)]);
    assert_eq!(
        folder.twyst(&["check", "&b&.twy", "--report", "r.html"]).out,
        "0 passed, 1 failed\n"
    );
    for name in ["a.svg", "a.html", "t.svg", "r.html"] {
        let text = read(&folder, name);
        assert!(
            text.contains("&#60;b&#62;&#38;") && !text.contains("><b>&") && !text.contains('\x1b'),
            "{name}"
        );
    }
}

#[test]
fn a_page_holds_the_moves_and_needs_no_network() {
    let folder = Folder::with(&[(
        "a.twy",
        "use m12; export([M2, I], \"a.html\", start: M); print(board(M [M2, I]))",
    )]);
    let (board, page) = (folder.twyst(&["run", "a.twy"]).out, read(&folder, "a.html"));
    assert!(
        !page.replace("http://www.w3.org/2000/svg", "").contains("://") && !page.contains("src=")
    );
    let data: Json =
        serde_json::from_str(between(&page, "application/json\">", "</script>")).unwrap();
    let sequence = &data["sequence"];
    let mut sitting: Vec<usize> = serde_json::from_value(sequence["start"].clone()).unwrap();
    for step in sequence["steps"].as_array().unwrap() {
        let turn = &sequence["turns"][step["turn"].as_u64().unwrap() as usize];
        let cycles: Vec<Vec<usize>> = serde_json::from_value(turn["cycles"].clone()).unwrap();
        for cycle in cycles {
            for _ in 0..step["count"].as_i64().unwrap().rem_euclid(cycle.len() as i64) {
                cycle[1..].iter().for_each(|&place| sitting.swap(cycle[0], place));
            }
        }
    }
    assert_eq!(format!("{:?}\n", &sitting[1..]).replace('[', "{").replace(']', "}"), board);
}

#[test]
fn a_report_has_every_claim_and_draws_the_failures() {
    let program =
        "check \"one\": R4 == ()\ncheck \"two\": [R, U] == (ur ub fr)\ncheck order(R) == 5\nQ";
    let folder = Folder::with(&[("a.twy", program), ("b.csv", "Alg,Effect\nR U,U R\n")]);
    assert_eq!(folder.twyst(&["check", ".", "--report", "r.html"]).status, Some(2));
    let page = read(&folder, "r.html");
    let counts = ["class=\"passed\"", "class=\"failed\"", "class=\"error\"", "<svg"]
        .map(|needle| page.matches(needle).count());
    assert_eq!(counts, [1, 3, 1, 4]);
    assert!(between(&page, "<figcaption>claimed", "</figure>").contains(">(ur ub fr)<"));
    folder.twyst(&["check", "--report", "a.twy", "b.csv"]).refuses("ends in .html");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file() {
    let folder = Folder::with(&[("old.html", "old"), ("a.twy", "check R == U")]);
    let calls = [
        "-e 'export(R, \"old.html\")'",
        "check a.twy --report old.html",
        "export cube3 --to twy -o old.html",
    ];
    for call in calls {
        folder.shell(&format!("ulimit -f 1; twyst {call}")).refuses("cannot write old.html");
        assert_eq!(read(&folder, "old.html"), "old");
    }
}
