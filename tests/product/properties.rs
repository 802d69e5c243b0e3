//! Seeded properties, through the library.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use twyst::{Budget, Interpreter};

struct Trial {
    twyst: Interpreter,
    rng: ChaCha8Rng,
}

const CUBE_MOVES: &str = "U D R L F B M E S x y z r Rw 2R 2-3Uw";

impl Trial {
    fn on(set_up: &str) -> Self {
        let mut twyst = Interpreter::new();
        twyst.seed(1);
        twyst.evaluate(set_up).unwrap();
        Self { twyst, rng: ChaCha8Rng::seed_from_u64(1) }
    }

    #[track_caller]
    fn text(&mut self, source: &str) -> String {
        let value = self.twyst.evaluate(source).unwrap_or_else(|error| panic!("{source}: {error}"));
        value.text(&Budget::default()).unwrap()
    }

    #[track_caller]
    fn holds(&mut self, claim: &str) {
        assert_eq!(self.text(claim), "true", "{claim}");
    }

    fn pick<'a>(&mut self, choices: &'a str) -> &'a str {
        Vec::from_iter(choices.split(' ')).choose(&mut self.rng).unwrap()
    }

    fn maneuver(&mut self, moves: &str, depth: u32) -> String {
        let factors = (0..self.rng.random_range(1..4)).map(|_| {
            let base = match self.rng.random_range(0..if depth == 0 { 1 } else { 6 }) {
                3 => format!("({})", self.maneuver(moves, depth - 1)),
                4 => format!(
                    "[{}, {}]",
                    self.maneuver(moves, depth - 1),
                    self.maneuver(moves, depth - 1)
                ),
                5 => format!(
                    "[{}: {}]",
                    self.maneuver(moves, depth - 1),
                    self.maneuver(moves, depth - 1)
                ),
                _ => self.pick(moves).to_owned(),
            };
            base + self.pick("  ' ^2 ^-2 ^3 ^0 '^5")
        });
        Vec::from_iter(factors).join(" ")
    }

    /// The printed value is equal to the value, and prints the same again.
    #[track_caller]
    fn reads_back(&mut self, source: &str) {
        self.text(&format!("let value = {source}"));
        let printed = self.text("{value}");
        self.holds(&format!("{printed} == {{value}}"));
        assert_eq!(self.text(&printed), printed);
    }
}

#[test]
fn printed_values_read_back_on_every_puzzle() {
    let awkward = "puzzle p {
        faces f1 f2 f3 f4; pieces tips = f1.f2.f3.f4; pieces dials (twists: 6) = a b c
        move F = (+1 f1.f2.f3.f4)(a b); move F2 = (+2 a b_1 c); move \"1H\" = (-1 c); mirror X = stickers({a_1, a_5}, {a_2, a_4})
    }; use p";
    let puzzles = [
        ("use cube3", CUBE_MOVES),
        ("use cube2", "U R F x 2R mirror_lr"),
        ("use m12", "I M"),
        ("use m24", "R L S"),
        ("use skewb_schoenert", "RUF LDB r u"),
        (awkward, "F F2 move(\"1H\")"),
    ];
    for (set_up, moves) in puzzles {
        let mut trial = Trial::on(set_up);
        for _ in 0..40 {
            let [m, n] = [2, 1].map(|depth| trial.maneuver(moves, depth));
            trial.reads_back(&format!(
                "{{{m}, effect({m}), ({n})^({m}), <{n}, random(group())>, moved({n})}}"
            ));
            trial.reads_back("random(<group(), symmetries()>)");
        }
    }
}

#[test]
fn printed_numbers_and_strings_read_back() {
    let mut trial = Trial::on("");
    for _ in 0..200 {
        let [a, b] = [(); 2].map(|()| trial.rng.random_range(1..1000));
        let code = trial.pick("0 9 A D 22 27 5C 1B 7F 85 E9 200B 201C 2028 1F600");
        trial.reads_back(&format!("{{-{a}/{b}, (-{a})^{b}, log({a}/{b}), 1.5^-{b}, \"\\u{{{code}}}a\", {{}}, qtm, {a} < {b}}}"));
    }
}

#[test]
fn rewriting_a_maneuver_keeps_its_effect() {
    let mut trial = Trial::on("");
    for _ in 0..200 {
        let m = trial.maneuver(CUBE_MOVES, 2);
        trial.text(&format!("let m = {m}; fn replayed(n) = effect(alg(link(n)))"));
        trial.holds("replayed(m) == m and replayed(expand(m)) == m and replayed(simplify(m)) == m");
        trial.holds("replayed(mirror(m)) == m^mirror_lr");
        trial.holds("all({length(m, metric: k) == length(expand(m), metric: k) for k in {htm, qtm, etm, forward}})");
        trial.holds("text(simplify(m m')) == \"()\" and position(facelets(m)) == m and position(board(m)) == m");
        trial.holds(&format!("alg(\"{m}\") == m"));
    }
}

#[test]
fn simplify_matches_merging_by_hand() {
    let mut trial = Trial::on("");
    for _ in 0..300 {
        // A turn is a face and a count. Opposite faces differ in the last bit.
        let mut turns = Vec::from_iter(
            (0..20).map(|_| (trial.rng.random_range(0..4), trial.rng.random_range(1..4))),
        );
        let written = Vec::from_iter(
            turns.iter().map(|&(face, count)| format!("{}{count}", ["U", "D", "R", "L"][face])),
        );
        let merges = |turns: &[(usize, usize)], i: usize, j: usize| {
            turns[i].0 == turns[j].0
                && turns[i..j].iter().all(|between| between.0 / 2 == turns[i].0 / 2)
        };
        while let Some((i, j)) = (0..turns.len())
            .flat_map(|j| (0..j).map(move |i| (i, j)))
            .find(|&(i, j)| merges(&turns, i, j))
        {
            turns[i].1 += turns.remove(j).1;
            turns.retain(|(_, count)| count % 4 != 0);
        }
        assert_eq!(
            trial.text(&format!("length(simplify({}))", written.join(" "))),
            turns.len().to_string()
        );
    }
}

#[test]
fn solved_and_period_match_their_definitions() {
    let mut trial = Trial::on(
        "puzzle p { points 1..7; alike {1, 3, 4}; alike {2, 6}; move T = cycle(1..7); move X = (1 2) }; use p
         let colours = {1, 2, 1, 1, 3, 2, 4}
         fn looks_solved(p) = colours[board(p)] == colours",
    );
    for _ in 0..150 {
        trial.text("let p = random(group()); let h = random(group())^random(1..3); let powers = {h^k for k in 1..order(h)}");
        trial.holds("solved(p) == looks_solved(p)");
        trial.holds("solved(p, up_to: <h>) == any({looks_solved(p g) for g in powers})");
        trial.holds("period(p) == min({k for k in 1..12 if looks_solved(p^k)})");
        trial.holds("period(p, up_to: <h>) == min({k for k in 1..12 for g in powers if looks_solved(p^k g)})");
    }
}

#[test]
fn no_jumble_of_tokens_panics_or_goes_unlocated() {
    let pieces = "R U x r 2R 2-3Rw ur urf é ′ ' ² ⁻ 0 1 2 1.5 ( ( ) ) [ ] { } < > , : ; \n ^ ^ * / % + - ! = == .. |> => \" \"\"\" \\ $ . # /* \
                  let fn if then else in for not use check puzzle points move faces pieces order alg cycle map i w (3f) \u{200B} \u{558}";
    let mut trial = Trial::on("");
    let budget = || Budget::default().with_timeout(std::time::Duration::from_secs(1));
    for _ in 0..10_000 {
        let length = trial.rng.random_range(1..9);
        let text = String::from_iter((0..length).map(|_| {
            format!("{}{}", trial.pick(pieces), [" ", ""].choose(&mut trial.rng).unwrap())
        }));
        for source in [format!("alg(\"\"\"{text} \"\"\")"), text] {
            let outcome = trial.twyst.run("jumble", &source, &mut (), &budget());
            assert!(outcome.err().is_none_or(|error| error.span().is_some()), "{source}");
        }
    }
}

#[test]
fn no_odd_argument_to_a_group_function_panics() {
    let functions = "index elements image set_image orbit set_orbit orbits stabilizer set_stabilizer action restrict \
        on_pieces blocks on_blocks is_primitive transitivity minimal_degree cosets on_cosets intersection centralizer \
        center normalizer normal_closure is_normal derived_series is_conjugate conjugator describe is_solvable is_simple \
        composition_factors normal_subgroups inclusions quotient conjugacy_classes element_orders positions why";
    let groups = "<> <()> <R2,U2> <x,y> <mirror_lr> <(1,2),(0,1,2)> <(300,301),(1,2,300)> <(7,2000)> <(1,2),()>";
    let others = "() R2 (1,2) (0,700) (+urf) {} {{}} 0 1 9000 -1 ur {ur,ru} centers {1,1} {1,2} {{1},{2}} {()} {<>} \"a\"";
    let mut trial = Trial::on("");
    for _ in 0..6000 {
        let mut arguments = vec![trial.pick(&format!("{groups} {groups} {others}")).to_owned()];
        for _ in 0..trial.rng.random_range(0..3) {
            let label = ["", "", "", "", "", "using: ", "up_to: "].choose(&mut trial.rng).unwrap();
            arguments.push(format!("{label}{}", trial.pick(&format!("{groups} {others}"))));
        }
        let source = format!("text({}({}))", trial.pick(functions), arguments.join(", "));
        let outcome = trial.twyst.evaluate(&source);
        assert!(outcome.err().is_none_or(|error| error.span().is_some()), "{source}");
    }
}

#[test]
fn a_statement_that_fails_changes_nothing() {
    let mut trial = Trial::on("let a = R; 7");
    for failing in [
        "let a = 1 / 0",
        "use m12(1)",
        "puzzle p { points 1..2; let a = 1; move X = Q }",
        "1 / 0",
        "check a == U",
    ] {
        assert!(trial.twyst.evaluate(failing).is_err());
        assert_eq!(trial.text("ans"), "7");
        trial.twyst.evaluate("check a == R").unwrap();
    }
    assert!(trial.twyst.evaluate("use p").is_err());
}
