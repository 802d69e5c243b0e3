//! Checks that turning the slabs of a motion carries each tile to where the permutation sends it.

use super::*;
use crate::lang::Interpreter;
use crate::puzzle::Role;

fn animator(name: &str) -> Result<Animator> {
    let value = Interpreter::new().evaluate(&format!("use {name}; rotations()"))?;
    Animator::new(&value.0.owner().0.expect("it has a puzzle"), None, &Budget::default())
}

/// Rodrigues' formula.
fn turned(point: Vector, axis: Vector, angle: f64) -> Vector {
    point * angle.cos()
        + axis.cross(point) * angle.sin()
        + axis * (axis.dot(point) * (1.0 - angle.cos()))
}

#[test]
fn every_move_of_a_solid_turns_its_layers() -> Result<()> {
    let cut = [
        "t e 0",
        "t v 1/3 v 5/3",
        "c e 0.9 f 0.2",
        "o v 0.5",
        "d v 1.05",
        "d f 0.4",
        "i f 0.8",
        "i e 0.95",
    ];
    let named = "cube2 cube3 cube(4) cube(7) supercube3 skewb pyraminx megaminx fto helicopter dino \
        cuboid(2,2,3) cuboid(3,3,1) cuboid(2,3,4) cuboid(1,1,2) square1";
    let names =
        named.split(' ').map(String::from).chain(cut.map(|cuts| format!("geometry(\"{cuts}\")")));
    for name in names {
        let Animator { puzzle, surface, .. } = animator(&name)?;
        let surface = surface.unwrap_or_else(|| panic!("{name} has a solid"));
        for turn in puzzle.moves().iter().filter(|turn| turn.role != Role::Mirror) {
            let motion = surface.motion(&turn.permutation);
            let Motion { axis, cuts, angles } =
                motion.unwrap_or_else(|| panic!("{name}: {}", turn.name));
            for (&place, (shape, centre)) in &surface.tiles {
                let slab = cuts.partition_point(|&cut| cut < centre.dot(axis));
                let (target, _) = &surface.tiles[&turn.permutation.image(place)];
                let lands = |&corner: &Vector| {
                    target
                        .0
                        .iter()
                        .any(|&other| (turned(corner, axis, angles[slab]) - other).length() < 1e-3)
                };
                assert!(shape.0.iter().all(lands), "{name}: {} at {place}", turn.name);
            }
        }
    }
    Ok(())
}

#[test]
fn a_face_turns_clockwise_and_a_reflection_not_at_all() -> Result<()> {
    let Animator { puzzle, surface, .. } = animator("cube3")?;
    let motion = |name| surface.as_ref()?.motion(&puzzle.find_move(name)?.permutation);
    let Motion { axis, cuts, angles } = motion("R").unwrap();
    assert!(axis.is_near(Vector([1.0, 0.0, 0.0])) && (cuts[0] - 1.0 / 3.0).abs() < 1e-4);
    assert_eq!(Vec::from_iter(angles.iter().map(|angle| angle.to_degrees().round())), [0.0, -90.0]);
    assert!(motion("mirror_lr").is_none());
    Ok(())
}

#[test]
fn square1_has_sixteen_pieces_and_an_equator_and_m12_is_flat() -> Result<()> {
    let prisms = animator("square1")?.model["views"][0]["prisms"].clone();
    let colours = |prism: &Json| {
        prism["faces"].as_array().unwrap().iter().filter(|face| face["fill"].is_string()).count()
    };
    let walls = |prism: &Json| prism["faces"].as_array().unwrap().len() - 2;
    assert_eq!(prisms.as_array().unwrap().iter().map(walls).sum::<usize>(), 8 * 3 + 10 * 4);
    let mut counts = Vec::from_iter(prisms.as_array().unwrap().iter().map(colours));
    counts.sort();
    assert_eq!(counts, [[2; 8].as_slice(), &[3; 10]].concat());
    assert_eq!(animator("m12")?.model["views"][0]["kind"], "flat");
    Ok(())
}
