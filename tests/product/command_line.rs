//! Flags, exit statuses, output streams and budgets.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Outcome, piped, run, twyst};

pub const ENDLESS: &str = "fn slow(n) = if n == 0 then 0 else slow(n - 1) + slow(n - 1); slow(100)";

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_projects_own_programs_pass_their_claims() {
    for paths in [vec!["stdlib".into()], crate::support::examples(), vec!["tests/programs".into()]]
    {
        let outcome = run(twyst(["--seed", "1", "check"]).args(paths));
        assert!(
            outcome.status == Some(0) && outcome.out.ends_with(" passed, 0 failed\n"),
            "{}",
            outcome.err
        );
    }
}

#[test]
fn sources_share_a_scope_and_only_expressions_display() {
    run(&mut twyst(["-p", "m12", "-e", "let a = M2", "-e", "order(a); print(a)", "-e", "-3"]))
        .prints("11\nM2\n-3");
    piped(&[], "let a = (R\n  U)\norder(a)\n\"a\"").prints("105\n\"a\"");
    piped(&["run", "-"], "1 + 1").prints("2");
    piped(&[], "").prints("");
}

#[test]
fn an_unfinished_last_line_is_an_error() {
    piped(&[], "R\n[R, U").refuses("unclosed");
}

#[test]
fn a_failed_claim_goes_on_but_an_error_stops() {
    let failed = piped(&[], "check 1 == 2; print(3)");
    assert_eq!((failed.status, failed.out.as_str()), (Some(1), "3\n"));
    let stopped = piped(&[], "print(1); refute Q == R; print(2)");
    assert_eq!((stopped.status, stopped.out.as_str()), (Some(2), "1\n"));
}

#[test]
fn bad_flags_are_refused() {
    run(&mut twyst(["--memory", "lots"])).refuses("500M");
    run(&mut twyst(["--timeout", "0"])).refuses("positive");
    run(&mut twyst(["-p", "cub3", "-e", "1"])).refuses("did you mean `cube3`");
    run(&mut twyst(["-e", "1", "run", "a.twy"])).refuses("does not go with");
}

#[test]
fn a_file_or_a_maneuver_without_its_command_gets_a_tip() {
    let outcome = run(&mut twyst(["R U"]));
    assert!(outcome.status == Some(2) && outcome.err.contains("twyst -e"), "{}", outcome.err);
}

#[test]
fn a_seed_makes_chance_repeatable() {
    let drawn = |seed| run(&mut twyst(["--seed", seed, "-e", "random(group())"])).out;
    assert_eq!(drawn("1"), drawn("1"));
    assert_ne!(drawn("1"), drawn("2"));
}

#[test]
fn json_has_an_object_for_each_result_and_diagnostic() {
    let source = "[R, U]2; <R2>; 2^70; {true, 1/2, {\"a\"}}; print(1); check \"c\": true; use m12; effect(I)\n R′";
    let outcome = run(&mut twyst(["--json", "-e", source]));
    let results = objects(&outcome.out);
    assert_eq!(
        results[2],
        json!({"type": "integer", "text": "1180591620717411303424", "value": "1180591620717411303424"})
    );
    assert_eq!(
        objects(&outcome.err)[0]["location"],
        json!({"source": "<-e>", "line": 2, "column": 2, "length": 1})
    );
    insta::assert_snapshot!(outcome.out + &outcome.err);
}

#[test]
fn colour_is_only_where_it_is_wanted() {
    let has_colour =
        |outcome: Outcome| [outcome.out, outcome.err].map(|text| text.contains('\u{1b}'));
    let command = || twyst(["-e", "R", "-e", "Q"]);
    assert_eq!(has_colour(run(&mut command())), [false, false]);
    assert_eq!(has_colour(run(command().env("CLICOLOR_FORCE", "1"))), [true, true]);
    assert_eq!(
        has_colour(run(command().env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"))),
        [false, false]
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut command = twyst(["-e", "{print(n) for n in 1..1000000}"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "1");
    let outcome = Outcome::from(child.wait_with_output().unwrap());
    assert_eq!((outcome.status, outcome.err.as_str()), (Some(0), ""));
}

#[test]
fn the_time_limit_holds_in_each_kind_of_work() {
    let large_group = "order(<cycle(1..2000), (1 3)>)";
    let long_gcd = "gcd(3^2000000, 7^1000000)";
    for source in [ENDLESS, large_group, long_gcd, &format!("refute ({}) == 0", large_group)] {
        run(&mut twyst(["--timeout", "0.2", "-e", source])).refuses("time limit");
    }
}

#[test]
fn the_memory_limit_holds_in_each_kind_of_work() {
    let sources = [
        "1..10000000",
        "{R^n for n in 1..1000000}",
        "expand((R U)^10000000)",
        "{(1, 2000000 - n) for n in 1..3000}",
        "let n = 10^99999; gcd({n for k in 1..200000})",
        "puzzle p { points 1..200000; move R = (1 2); layers R = {R for n in 1..10000} }",
        "fold(1..26, \"a\", fn(s, n) => s + s)",
        "order(<cycle(1..2000), (1 3)>)",
    ];
    for source in sources {
        run(&mut twyst(["--memory", "40M", "-e", source])).refuses("memory limit of 40 MiB");
    }
}

#[test]
fn completions_and_the_man_page_have_every_command_and_flag() {
    let written =
        [&["man"][..], &["completions", "bash"], &["completions", "zsh"], &["completions", "fish"]];
    let written = written.map(|call| run(&mut twyst(call)).out.replace("\\-", "-"));
    for word in [
        "check", "scan", "solve", "cache", "lint", "export", "pre-auf", "timeout", "report",
        "shortest",
    ] {
        assert!(written.iter().all(|text| text.contains(word)), "{word}");
    }
}
