//! `twyst lsp`, through the protocol and in Neovim.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value as Json, json};
use url::Url;

use crate::command_line::ENDLESS;
use crate::support::{Folder, twyst};

/// An editor with one file open.
struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    folder: Folder,
    uri: String,
    text: String,
    problems: Vec<Json>,
}

impl Editor {
    /// Opens the first of `files`.
    fn open(files: &[(&str, &str)]) -> Self {
        let folder = Folder::with(files);
        let mut server =
            twyst(["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let uri = Url::from_file_path(folder.0.path().join(files[0].0)).unwrap().to_string();
        let mut editor =
            Self { server, output, folder, uri, text: files[0].1.into(), problems: Vec::new() };
        editor.ask("initialize", json!({ "capabilities": {} }));
        let item =
            json!({ "uri": editor.uri, "languageId": "twyst", "version": 1, "text": editor.text });
        editor.tell("textDocument/didOpen", json!({ "textDocument": item }));
        editor
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, parameters: Json) {
        self.send(Notification::new(method.into(), parameters).into());
    }

    fn ask(&mut self, method: &str, parameters: Json) -> Json {
        self.send(Request::new(1.into(), method.into(), parameters).into());
        loop {
            match Message::read(&mut self.output).unwrap().expect("the server is running") {
                Message::Response(response) => {
                    return response.response_result.unwrap_or_else(|error| error.code.into());
                }
                Message::Notification(sent) => {
                    self.problems = sent.params["diagnostics"].as_array().unwrap().clone()
                }
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    fn edit(&mut self, text: &str) {
        self.text = text.into();
        let changed = json!({ "uri": self.uri, "version": 2 });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": changed, "contentChanges": [{ "text": text }] }),
        );
    }

    /// Asks about the place of the `|` in `marked`, which is otherwise a part of the text.
    fn ask_at(&mut self, method: &str, marked: &str) -> Json {
        let offset = self.text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap();
        let lines = Vec::from_iter(self.text[..offset].split('\n'));
        let position = json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count() });
        let range = json!({ "start": position, "end": position });
        let parameters = json!({ "textDocument": { "uri": self.uri }, "position": position, "range": range, "context": { "diagnostics": [], "triggerKind": 1 } });
        self.ask(&format!("textDocument/{method}"), parameters)
    }

    fn offset(&self, position: &Json) -> usize {
        let [line, character] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start = self.text.split_inclusive('\n').take(line).map(str::len).sum::<usize>();
        let units = Vec::from_iter(self.text[start..].encode_utf16().take(character));
        start + String::from_utf16(&units).unwrap().len()
    }

    fn bytes(&self, range: &Json) -> std::ops::Range<usize> {
        self.offset(&range["start"])..self.offset(&range["end"])
    }

    /// Each problem as its line, its severity, its text and the first line of its message.
    fn problems(&mut self) -> String {
        self.ask_at("definition", "|");
        let line = |problem: &Json| {
            let (number, text) = (
                problem["range"]["start"]["line"].as_u64().unwrap() + 1,
                &self.text[self.bytes(&problem["range"])],
            );
            let severity = ["error", "warning", "information"]
                [problem["severity"].as_u64().unwrap() as usize - 1];
            format!(
                "{number} {severity} [{text}] {}\n",
                problem["message"].as_str().unwrap().lines().next().unwrap()
            )
        };
        self.problems.iter().map(line).collect()
    }

    fn hover(&mut self, marked: &str) -> String {
        self.ask_at("hover", marked)["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// Makes the first quick fix at a place.
    fn fix(&mut self, marked: &str) {
        let actions = self.ask_at("codeAction", marked);
        let (edit, mut text) = (&actions[0]["edit"]["changes"][&self.uri][0], self.text.clone());
        text.replace_range(self.bytes(&edit["range"]), edit["newText"].as_str().expect(marked));
        self.edit(&text);
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.ask("shutdown", Json::Null);
        self.tell("exit", Json::Null);
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn every_problem_is_reported_and_none_of_their_consequences() {
    let program = "let a = (R U\nlet b = R Q U W\ncheck a b == ()\ncheck order(R’ U’) == 104\n\
        let c = 1\nlet c = 1 / 0\ncheck c == 2\nimport \"bad.twy\"\ncheck from_bad == 1\n\
        use nothing\ncheck order(M) == 11\nuse m12\ncheck order(M) == 10\nlet d = $\n\
        puzzle p {\n  points 1..4\n  move A = (1 5)\n  move B = (2 6)\n}\n";
    let mut editor = Editor::open(&[("a.twy", program), ("bad.twy", "\nlet from_bad = 1 +")]);
    let folder = editor.folder.0.path().canonicalize().unwrap().display().to_string();
    insta::assert_snapshot!(editor.problems().replace(&folder, "").replace('\\', "/"));
}

#[test]
fn unknown_names_are_found_in_functions_that_are_never_called() {
    let program = "fn g(k) = ordr(k) + later(k)\nfn later(k) = 1\nlet pasted = Ri Ui Fi\n";
    let mut editor = Editor::open(&[("a.twy", program)]);
    assert_eq!(
        editor.problems().lines().map(|line| &line[..7]).collect::<Vec<_>>(),
        ["1 error", "3 error"]
    );
    editor.fix("|ordr");
    editor.fix("|Ri");
    assert_eq!(
        editor.text,
        program.replace("ordr", "order").replace("Ri Ui Fi", "alg(\"Ri Ui Fi\")")
    );
}

#[test]
fn quick_fixes_mend_claims_names_and_definitions() {
    let slip = "puzzle p {\n  points 1..8\n  move A = (1 2 3 4)(5 6 7 8)\n  move B = (1 5 8 4)(2 6 7 4)\n}";
    let claims = "let sune = R U R' U R U2 R\r\n/* 😀 */ check sune == (-urf lbu)(+ufl ubr)(ur ub ul)\r\nordr(R)\r\n";
    let mut editor = Editor::open(&[("a.twy", claims)]);
    editor.fix("check |sune");
    editor.fix("|ordr");
    assert_eq!(editor.text, claims.replace("U2 R\r", "U2 R'\r").replace("ordr", "order"));
    assert_eq!(editor.problems(), "");

    editor.edit(slip);
    assert!(editor.problems().contains("should probably be"));
    let place = editor.bytes(&editor.problems[0]["range"]).start;
    editor.fix(&format!("{}|", &slip[..place]));
    assert_eq!(editor.problems(), "");
}

#[test]
fn markdown_has_its_blocks_and_its_prose_checked() {
    let page = "# Notes\n\nThe sequence `R U` has order 104.\n\n| Case | Algorithm |\n| - | - |\n\
        | H perm | M2 U M2 U2 M2 U M2 |\n| Ua perm | M2 U M U2 M' U M2 |\n| T perm | R U R' U' R' F R2 U' R' U R U R' F' |\n\n\
        > ```twyst\n> let é = R Q\n> check order(F) == 3\n> ```\n";
    let mut editor = Editor::open(&[("a.md", page)]);
    insta::assert_snapshot!(editor.problems());
    assert!(editor.hover("`R |U`").contains("order   105"));
    assert_eq!(editor.ask_at("completion", "has ord|er"), Json::Null);
    assert_eq!(editor.ask_at("completion", "check ord|er")[0]["label"], "order");
    editor.fix("R' |F R2");
    assert!(editor.text.contains("R' F R2 U' R' U' R U R' F' |"));
}

#[test]
fn hovering_goes_by_the_names_and_the_puzzle_of_that_place() {
    let program = "let a = R U\norder([a, F] D)\nfn f(x) = x R\nlet a = F2\na a'\nalg(\"Ri Ui\")\n\
        use m12\nM2IM9\npuzzle p {\n  points 1..3\n  move T = cycle(1..3)\n}";
    let mut editor = Editor::open(&[("a.twy", program)]);
    let expected = [
        ("let |a = R", "order   105"),
        ("[|a, F]", "moves   R U F U' R' F' D  (7)"),
        ("|order", "order(x)"),
        ("|a a'", "moves   F2 F2'"),
        ("Ri |Ui", "moves   R' U'"),
        ("M2|IM9", "effect  (1 4)(2 5)(3 6)(7 10)(8 11)(9 12)"),
        ("move |T", "effect  (1 2 3)"),
    ];
    for (marked, line) in expected {
        let hover = editor.hover(marked);
        assert!(hover.contains(line), "{marked}: {hover}");
    }
    assert_eq!(editor.hover("= |x R"), "", "the parameter is not the rotation");
}

#[test]
fn definitions_are_found_here_and_in_other_files() {
    let program = "import \"lib.twy\"\nlet a = R\nfn f(a) = a later(a)\nfn later(k) = k\nRa sune\n\
        puzzle p {\n  points 1..3\n  move T = (1 2)\n}\nuse p\nT2";
    let mut editor = Editor::open(&[("a.twy", program), ("lib.twy", "\n/* é */ let sune = R U")]);
    let expected = [
        ("= |a later", "a.twy 2:5"),
        ("a |later", "a.twy 3:3"),
        ("R|a sune", "a.twy 1:4"),
        ("Ra s|une", "lib.twy 1:12"),
        ("\"|lib", "lib.twy 0:0"),
        ("use |p", "a.twy 5:7"),
        ("|T2", "a.twy 7:7"),
    ];
    for (marked, place) in expected {
        let found = editor.ask_at("definition", marked);
        let (file, start) = (
            found["uri"].as_str().expect(marked).rsplit('/').next().unwrap(),
            &found["range"]["start"],
        );
        assert_eq!(format!("{file} {}:{}", start["line"], start["character"]), place, "{marked}");
    }
    assert_eq!(editor.ask_at("definition", "= |R"), Json::Null);
}

#[test]
fn completion_knows_the_names_of_a_file_that_does_not_parse() {
    let mut editor =
        Editor::open(&[("a.twy", "let sexy = [R, U]\nfn f(setup) = (se"), ("mine.twy", "")]);
    let labels = |items: Json| {
        Vec::from_iter(items.as_array().unwrap().iter().map(|item| item["label"].to_string()))
            .join(" ")
    };
    let offered = labels(editor.ask_at("completion", "= (se|"));
    assert!(offered.contains("\"sexy\"") && offered.contains("\"setup\""), "{offered}");
    editor.edit("import \"mi");
    assert_eq!(labels(editor.ask_at("completion", "\"mi|")), "\"mine.twy\"");
}

#[test]
fn long_work_is_given_up_and_nothing_is_written() {
    let program = format!(
        "export(\"R U\", \"out.txt\")\ncheck read_text(\"out.txt\") != \"\"\n\
        distances(<R2, U2>, file: \"t.table\")\n{ENDLESS}\ncheck R == U"
    );
    let mut editor = Editor::open(&[("a.twy", &program)]);
    let problems = editor.problems();
    assert!(problems.starts_with("4 information [slow(100)] not checked"), "{problems}");
    assert!(problems.ends_with("5 error [R == U] check failed\n"), "{problems}");
    assert_eq!(editor.folder.0.path().read_dir().unwrap().count(), 1);
}

#[test]
fn odd_requests_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::open(&[("a.twy", "R // ’\n/* a\nb */ U")]);
    assert_eq!(editor.ask("textDocument/rename", json!({})), -32601);
    assert_eq!(editor.ask("textDocument/hover", json!({ "position": 3 })), -32602);
    let far = json!({ "textDocument": { "uri": editor.uri }, "position": { "line": 9, "character": u32::MAX } });
    assert_eq!(editor.ask("textDocument/hover", far.clone()), Json::Null);
    let tokens = editor.ask("textDocument/semanticTokens/full", far);
    assert_eq!(
        tokens["data"],
        json!([0, 0, 1, 1, 0, 0, 2, 4, 5, 0, 1, 0, 4, 5, 0, 1, 0, 4, 5, 0, 0, 5, 1, 1, 0])
    );
}

#[cfg(unix)]
#[test]
#[ignore = "it needs Neovim 0.11 or later"]
fn neovim_works_with_the_set_up_in_the_manual() {
    let folder = Folder::with(&[
        ("init.lua", crate::docs::blocks("lua").concat()),
        ("drive.lua", include_str!("neovim.lua").into()),
        (
            "a.twy",
            "let sune = R U R' U R U2 R\ncheck sune == (-urf lbu)(+ufl ubr)(ur ub ul)\nlet odd = R Q\nsu".into(),
        ),
        ("a.md", "The sequence `R U` has order 104.\n".into()),
    ]);
    let outcome =
        folder.shell("XDG_STATE_HOME=. nvim --headless -n -i NONE -u init.lua -l drive.lua");
    assert_eq!((outcome.status, outcome.out.as_str()), (Some(0), "all served"), "{}", outcome.err);
}
