//! Other programs' files. The order of a group hides an inverted move or a misread row of twists,
//! so these tests compare exact states.

use std::fs;
use std::path::Path;

use crate::support::{Folder, ROOT, run, transcript, twyst};

/// Every file in `tests/files/sound` is the same puzzle. By hand: `A` fills the slot 1 from 2, and
/// that piece gains the twist 2; it fills 2 from 3, and 3 from 1, which gains 1.
const QUESTION: &str =
    r#"print(effect(A), board(A), effect(move("1H")), effect(B), group(), rotations())"#;
const ANSWER: &str = r#"(c1 c3_1 c2_1) {c2_1, c3, c1_2, c4, e1, e2} (+e1 e2) (c1 c4_1 c2_1) <A, move("1H"), B> <Fv>"#;

fn sound_files() -> Vec<(String, String)> {
    let entries = Path::new(ROOT).join("tests/files/sound").read_dir().unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap().replace("\r\n", "\n");
        (entry.file_name().into_string().unwrap(), text)
    };
    entries.map(read).collect()
}

#[test]
fn every_format_gives_the_same_states_however_it_was_saved() {
    let files = sound_files();
    assert_eq!(files.len(), 6);
    for (_, text) in files {
        let variants = [
            text.clone().into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\u{FEFF}{}", text.replace('\n', " \r\n")).into_bytes(),
            text.replace(' ', "\u{A0}").replace('"', "”").replace('\'', "’").into_bytes(),
            text.chars().map(|c| c as u8).collect(),
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        for variant in variants {
            // The ending says nothing.
            Folder::with(&[("p.txt", variant)])
                .twyst(&["-p", "p.txt", "-e", QUESTION])
                .prints(ANSWER);
        }
    }
}

#[test]
fn gap_files_say_where_points_go() {
    let question = "print({effect(g) for g in generators(group())}, positions(group()))";
    let files = [
        "M_M_a:=(1,2,3);\nM_M_b:=(3,4);\nGen:=[\nM_M_a,M_M_b\n];\n# Size(Group(Gen));\n",
        "G := Group( ( 1, 2, 3), ( 3, 4) );; Size(G);",
        "[ (1,2,3), (3,4) ]",
        "Print(\"\\\"\"); a := PermList([2,3,1,4..6]); b := (3,4);",
        "x := Inverse((1,3,2));; y := (3,4);; G := Group(x, y);; n := Size(G);",
        "a := PermList([2,3,1]);; t := (1,4);; b := t^(a^-1);; G := Group([a, b]);;",
        "a := (1,2,\\\n3);\nb := (1,3)*(1,4)*(1,3);\nPrint(\"a; b\");",
    ];
    for file in files {
        Folder::with(&[("p", file)])
            .twyst(&["-p", "p", "-e", question])
            .prints("{(1 2 3), (3 4)} 24");
    }
    // Three edges that cannot flip, of which two are alike. `ip` names one sticker of each.
    let alike = "a := (1,3)(2,4); b := (3,5)(4,6); ip := [[1,3],[5]];";
    Folder::with(&[("p", alike)])
        .twyst(&["-p", "p", "-e", "print(positions(group()), solved(a))"])
        .prints("3 true");
}

#[test]
fn a_file_cut_off_anywhere_loads_or_gets_a_located_error() {
    struct File(Vec<u8>);

    impl twyst::Host for File {
        fn read_file(&mut self, path: &Path) -> std::io::Result<(std::path::PathBuf, Vec<u8>)> {
            Ok((path.to_owned(), self.0.clone()))
        }
    }

    let (mut twyst, gap) =
        (twyst::Interpreter::new(), run(&mut twyst(["export", "skewb", "--to", "gap"])).out);
    for (name, text) in sound_files().into_iter().chain([("skewb.gap".into(), gap)]) {
        for length in 0..text.trim_end().len() {
            let mut file = File(text.as_bytes()[..length].to_vec());
            match twyst.run("test", "use \"p\"", &mut file, &twyst::Budget::default()) {
                Ok(_) => assert!(!name.ends_with("json"), "{name} at {length}"),
                Err(error) => assert!(error.span().is_some(), "{name} at {length}"),
            }
        }
    }
}

#[test]
fn faulty_files_get_their_line_and_cause() {
    insta::glob!("..", "files/faulty/*", |path| {
        let mut command =
            twyst(["-p".as_ref(), path.file_name().unwrap(), "-e".as_ref(), "1".as_ref()]);
        command.current_dir(path.parent().unwrap());
        let (said, status) = transcript(command);
        assert_eq!(status, Some(2));
        insta::assert_snapshot!(said);
    });
}

#[test]
fn a_program_is_not_taken_for_another_format() {
    let program = "/* First:\nSet up 3 pairs\n*/\nlet s = \"a := b\"";
    Folder::with(&[("a", program)]).twyst(&["-e", "import \"a\"; print(s)"]).prints("a := b");
}

#[test]
fn gap_lists_cannot_nest_without_end() {
    let chain = String::from_iter((1..50_000).map(|n| format!("l{n} := [l{}];", n - 1)));
    let file = format!("a := (1,2); Gen := [a]; l0 := []; {chain}");
    Folder::with(&[("a", file)]).twyst(&["-p", "a", "-e", "order(a)"]).prints("2");
}

#[test]
fn a_bandaged_puzzle_loads_only_when_asked() {
    let file = "tests/files/faulty/bandaged.tws";
    run(&mut twyst(["--unbandaged", "-p", file, "-e", "order(A)"])).prints("3");
    run(&mut twyst(["-e", &format!("use \"{file}\" (unbandaged: true); order(A)")])).prints("3");
    run(&mut twyst(["export", file, "--to", "gap"])).refuses("bandaged");
}

#[test]
fn exports_read_back_as_the_same_puzzle() {
    let question = "let g = generators(group()); let p = product(g) g[1]
        print(order(group()), positions(group()), order(rotations()), cycle_type(p), period(p), period(g[1] g[2]'))";
    let own = "puzzle odd {
        pieces dials (twists: 4) = a b c; pieces tiles = m n o
        move x = (a b_1)(m n); move \"R' #\\n\" = (+1 b c)(n o); rotation spin = (a c)(m o)
        alike {a, a_2}; alike {b, c_1}; alike {m, n} }";
    let puzzles = "own.twy cube3 cube(4) supercube3 pyraminx megaminx fto alexanders_star cube4d m24 skewb_schoenert";
    let folder = Folder::with(&[("own.twy", own)]);
    for puzzle in puzzles.split(' ') {
        let answer = folder.twyst(&["-p", puzzle, "-e", question]).out;
        for file in ["out.twy", "out.tws", "out.json", "out.gap"] {
            folder.twyst(&["export", puzzle, "-o", file]).prints("");
            folder.twyst(&["-p", file, "-e", question]).prints(answer.trim_end());
        }
    }
    folder.twyst(&["export", "own.twy", "-o", "own.twy"]).refuses("the file being read");
    folder.twyst(&["export", "topspin(300, 4)", "--to", "tws"]).refuses("255 pieces");
}

#[test]
fn an_export_to_twyst_keeps_names_layers_and_looks() {
    let folder = Folder::with(&[("a", "")]);
    let question = "let m = 2-3Rw M u' x; print(m, effect(m), length(m), mirror(m), facelets(m), color(uc1), net()[9], link(m))";
    folder.twyst(&["export", "cube(5)", "-o", "out.twy"]).prints("");
    let answer = folder.twyst(&["-p", "cube(5)", "-e", question]).out;
    assert!(answer.contains("5x5x5"));
    folder.twyst(&["-p", "out.twy", "-e", question]).prints(answer.trim_end());
}

#[test]
fn an_export_has_the_rows_that_were_read() {
    let folder = Folder::with(&[("a", "")]);
    let written = folder
        .twyst(&["export", &format!("{ROOT}/tests/files/sound/kpuzzle_2023.json"), "--to", "tws"])
        .out;
    assert!(written.contains("Move A\nC\n2 3 1 4\n1 2 0 0\nEnd"), "{written}");
    let written = folder
        .twyst(&["export", &format!("{ROOT}/tests/files/sound/by_source.tws"), "--to", "kpuzzle"])
        .out;
    assert!(
        written.contains(r#""permutation": [1, 2, 0, 3], "orientationDelta": [2, 0, 1, 0]"#),
        "{written}"
    );
}

#[test]
fn scramble_files_give_positions() {
    let puzzle = fs::read_to_string(format!("{ROOT}/tests/files/sound/by_source.tws")).unwrap();
    let folder = Folder::with(&[
        ("p.tws", puzzle.as_str()),
        (
            "a.scr",
            "MaxDepth 9\nScramble one\nC\n2 3 1 4\n2 0 1 0\nEnd\nScrambleState two\nC\n1 2 0 3\n2 0 1 0\nEnd\nScrambleAlg three\nB' 1H4\nB A\nEnd\n",
        ),
        (
            "a.json",
            r#"{"C": {"pieces": [1, 2, 0, 3], "orientation": [2, 0, 1, 0]}, "E": {"pieces": [0, 1]}}"#,
        ),
        ("twice.scr", "Scramble one\nC\n2 2 1 4\nEnd\n"),
        ("open.scr", "Scramble one\nC\n2 ? 1 4\nEnd\n"),
        ("beads.tws", "Set P 4 1\nSolved\nP\n7 5 5 2\nEnd\nMove T\nP\n2 3 4 1\nEnd\n"),
        ("faces.txt", "UFUF\nRRRR\nFDFD\nDBDB\nLLLL\nUBUB\n"),
        ("beads.scr", "Scramble s\nP\n5 2 7 5\nEnd\n"),
        (
            "cube.txt",
            "# Today's\n1. R\n\nUUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB\nUF FR UB UL DF BR DB DL DR FL UR BL FDR FRU UBL ULF BRD DFL DLB BUR\n",
        ),
    ]);
    let on = |puzzle: &str, source: &str| folder.twyst(&["-p", puzzle, "-e", source]);
    on("p.tws", r#"scrambles("a.scr") + scrambles("a.json") == {A, A, A, A}"#).prints("true");
    on("p.tws", r#"scrambles("twice.scr")"#).refuses("twice.scr:3:1");
    on("p.tws", r#"scrambles("open.scr")"#).refuses("not one position");
    on("cube2", r#"scrambles("a.json")"#).refuses("comes from none");
    on("cube2", r#"scrambles("faces.txt") == {R}"#).prints("true");
    on("beads.tws", r#"scrambles("beads.scr") == {T2}"#).prints("true");
    on("cube3", r#"scrambles("cube.txt") == {R, R, R}"#).prints("true");
}
