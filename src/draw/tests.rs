//! Checks pictures against independent facts: facelet strings, cut solids and rigid motions.

use std::rc::Rc;

use indexmap::IndexSet;

use super::Picture;
use super::palette::Palette;
use super::plane::polygon;
use super::plane::segments_cross;
use super::svg::{Renderer, View};
use super::symmetric_layout::symmetric_layout;
use crate::base::{Budget, Result};
use crate::group::CayleyGraph;
use crate::group::Mark;
use crate::lang::Interpreter;
use crate::perm::{Permutation, Point};
use crate::puzzle::geometry::Vector;
use crate::puzzle::{Puzzle, Role};
use crate::testing::{output_of, seeded};

const SOLIDS: [&str; 9] = [
    "cube2",
    "cube3",
    "cube(4)",
    "supercube3",
    "skewb",
    "pyraminx",
    "megaminx",
    "fto",
    "geometry(\"i f 0.8\")",
];
const OTHERS: [&str; 8] = [
    "m12",
    "m24",
    "topspin(20, 4)",
    "hungarian_rings(20, 5)",
    "pancake(40)",
    "alexanders_star",
    "skewb_joyner",
    "cube4d",
];

fn puzzle(name: &str) -> Result<Rc<Puzzle>> {
    let value = Interpreter::new().evaluate(&format!("use {name}; group()"))?;
    Ok(value.0.owner().0.expect("it has a puzzle"))
}

fn lines(puzzle: &Rc<Puzzle>, position: &Permutation, columns: usize) -> Result<Vec<String>> {
    Picture::of(puzzle, position, &Budget::default())?.lines(columns, false)
}

#[test]
fn a_cubes_net_spells_its_facelet_string() -> Result<()> {
    for size in 2..=7 {
        let cube = puzzle(&format!("cube({size})"))?;
        let position =
            cube.group(&[Role::Generator]).group.random(&mut seeded(1), &Budget::default())?;
        let mut rows =
            Vec::from_iter(lines(&cube, &position, 80)?.iter().map(|line| line.replace(' ', "")));
        rows.retain(|row| !row.is_empty());
        let face = |band: usize, column: usize| {
            let rows = &rows[band * size..][..size];
            String::from_iter(rows.iter().map(|row| &row[column * size..][..size]))
        };
        let read =
            [face(0, 0), face(1, 2), face(1, 1), face(2, 0), face(1, 0), face(1, 3)].concat();
        assert_eq!(read, cube.facelets(&position)?);
    }
    Ok(())
}

#[test]
fn the_usual_net_is_that_of_the_cut_solid() -> Result<()> {
    for (written, cut) in [("cube3", "c f 1/3"), ("cube2", "c f 0")] {
        let (written, cut) = (puzzle(written)?, puzzle(&format!("geometry(\"{cut}\")"))?);
        assert_eq!(written.net().len(), cut.net().len());
        for tile in written.net() {
            let place = cut.layout.place(&written.layout.sticker_name(tile.sticker));
            let other = cut.net().into_iter().find(|other| Some(other.sticker) == place).unwrap();
            let [a, b] = [tile, other].map(|tile| polygon(&tile.corners));
            assert!((a.centre() - b.centre()).length() + (a.area() - b.area()).abs() < 1e-4);
        }
    }
    Ok(())
}

#[test]
fn a_folded_net_turns_rigidly() -> Result<()> {
    for name in SOLIDS {
        let puzzle = puzzle(name)?;
        let mut centres = vec![Vector::default(); puzzle.layout.degree()];
        for (sticker, shape) in puzzle.body().unwrap().faces.iter().flat_map(|face| &face.stickers)
        {
            centres[*sticker as usize] = shape.centre();
        }
        for turn in puzzle.moves_of(Role::Generator).iter().take(4).map(|turn| &turn.permutation) {
            let apart = |a: u32, b: u32| (centres[a as usize] - centres[b as usize]).length();
            for (a, b) in turn.moved().flat_map(|a| turn.moved().map(move |b| (a, b))) {
                assert!((apart(a, b) - apart(turn.image(a), turn.image(b))).abs() < 1e-4, "{name}");
            }
        }
    }
    Ok(())
}

#[test]
fn every_move_shows_without_colour_and_the_picture_fits() -> Result<()> {
    for name in SOLIDS.into_iter().chain(OTHERS) {
        let puzzle = puzzle(name)?;
        for columns in [40, 80] {
            let solved = lines(&puzzle, &Permutation::identity(), columns)?;
            assert!(solved.iter().all(|line| line.chars().count() <= columns), "{name}");
            for turn in puzzle.moves_of(Role::Generator).iter().take(3) {
                assert_ne!(lines(&puzzle, &turn.permutation, columns)?, solved, "{name}");
            }
        }
    }
    Ok(())
}

#[test]
fn the_net_and_the_solid_show_each_facelet_once() -> Result<()> {
    let (budget, solved) = (Budget::default(), Permutation::identity());
    for name in SOLIDS {
        let puzzle = puzzle(name)?;
        let facelets = puzzle.facelets(&solved)?;
        let letters = if facelets.contains(' ') { 0 } else { facelets.len() };
        let count = facelets.split(' ').count().max(letters);
        for view in [View::Net, View::Solid] {
            let svg =
                Renderer::new(&puzzle, view, &budget)?.draw(&solved, &solved, None)?.into_svg("");
            assert_eq!(svg.matches("data-place").count(), count, "{name}");
        }
    }
    Ok(())
}

#[test]
fn arrows_and_twists_follow_the_cycles() {
    let counts = |arguments: &str| {
        let svg = output_of(&format!("export({arguments}, format: \"svg\")"));
        ["class=\"arrow\"", "class=\"twist\"", "not shown"]
            .map(|needle| svg.matches(needle).count())
    };
    assert_eq!(counts("(urf ubr lfd)(ur ul)(+uf)(+ub), arrows: true"), [4, 2, 0]);
    assert_eq!(counts("R U, arrows: false"), [0, 0, 0]);
    assert_eq!(counts("x R' U R' D2 R U' R' D2 R2, view: \"pll\""), [3, 0, 0]);
    assert_eq!(counts("(ur ul df), view: \"last_layer\""), [1, 0, 1]);
}

#[test]
fn a_cycle_is_numbered_where_its_arrows_would_tangle() {
    let counts = |source: &str| {
        let svg = output_of(source);
        ["class=\"arrow\"", "class=\"numbered\""].map(|needle| svg.matches(needle).count())
    };
    assert_eq!(counts(r#"export((ur uf ul)(urf dbl), format: "svg", view: "3d")"#), [3, 2]);
    assert_eq!(
        counts(r#"export((ur uf ul)(urf dbl), format: "svg", view: "3d", arrows: true)"#),
        [4, 0]
    );
}

#[test]
fn a_planar_cayley_graph_is_drawn_without_crossings() -> Result<()> {
    let budget = Budget::default();
    // The truncated octahedron, the truncated icosahedron and a prism.
    for source in ["<(1 2 3 4), (1 2)>", "<(1 2 3 4 5), (1 2)(3 4)>", "<(1 2 3 4 5), (2 5)(3 4)>"] {
        let value = Interpreter::new().evaluate(source)?;
        let graph =
            &CayleyGraph::new(value.as_group().expect("it is a group"), usize::MAX, &budget)?;
        let points = symmetric_layout(graph, &budget)?;
        let ends = |from: usize| {
            (0..graph.letters.len())
                .filter_map(move |letter| Some([from, graph.end(from, letter)?]))
        };
        let edges = Vec::from_iter(
            (0..points.len()).flat_map(ends).map(|edge| edge.map(|end| points[end])),
        );
        assert!(
            edges.iter().all(|&edge| edges.iter().all(|&other| !segments_cross(edge, other))),
            "{source}"
        );
        assert!(
            points.iter().all(|&point| points
                .iter()
                .filter(|&&other| (point - other).length() < 0.5)
                .count()
                == 1)
        );
    }
    Ok(())
}

#[test]
fn a_case_is_the_inverse_of_its_algorithm() {
    let yellow = |view: &str, maneuver: &str| {
        let svg = output_of(&format!("export({maneuver}, format: \"svg\", view: \"{view}\")"));
        let tiles = svg.lines().filter(|line| line.contains("#ffe010"));
        let names = tiles.filter_map(|line| line.split("title>").nth(1));
        let mut names = Vec::from_iter(names.map(|name| name.trim_end_matches("</").to_owned()));
        names.sort();
        names.join(" ")
    };
    // The Sune's case has the front left corner right, and the other three turned clockwise.
    assert_eq!(yellow("oll", "R U R' U R U2 R'"), "bul fur rub ub uc uf ufl ul ur");
}

#[test]
fn only_what_looks_solved_is_drawn_solved() -> Result<()> {
    let variants = [
        "from cube2; unseen {ufl, ubr, dfr, dbl}",
        "from cube3; unseen edges; alike {urf, dfr}",
        "from supercube3; unseen {uc, rc}",
        "from geometry(\"c f 0.5 f 0\", marked: true); alike {uc1, uc2}; alike {uc3, uc4}",
        "from geometry(\"d f 0.64 f 0.82\", marked: true)",
    ];
    let variants = variants.map(|body| format!("cube3; puzzle variant {{ {body} }}; use variant"));
    for name in variants.iter().map(String::as_str).chain(SOLIDS).chain(OTHERS) {
        let (puzzle, budget) = (puzzle(name)?, Budget::default());
        let (palette, stickers) = (Palette::of(&puzzle), 0..puzzle.layout.degree() as Point);
        let mut paints = IndexSet::new();
        let paint = |sticker| {
            paints.insert_full((palette.colour(sticker), palette.label(sticker))).0 as u32
        };
        let painted = Mark::Colours(stickers.map(paint).collect());
        let drawn_solved =
            puzzle.group(&[Role::Generator]).group.stabilizer_of(&painted, &budget)?;
        for position in drawn_solved.generators() {
            let looks_home = |sticker| {
                puzzle.colour_class(position.image(sticker)) == puzzle.colour_class(sticker)
            };
            assert!(position.moved().all(looks_home), "{name}");
        }
    }
    Ok(())
}
