//! Numbered puzzles that are rings of tokens, as their moves show.

use std::f64::consts::{PI, TAU};

use super::area::at;
use crate::perm::{Permutation, Point};
use crate::puzzle::geometry::Vector;

/// Fewer tokens read better in a row, and more make a ring too large to take in.
const SIZES: std::ops::RangeInclusive<usize> = 5..=60;

/// Where each of `points` lies, with neighbours 1 apart, if they form one ring or two that cross.
pub fn find(points: &[Point], generators: &[Permutation]) -> Option<Vec<(Point, Vector)>> {
    if !SIZES.contains(&points.len()) {
        return None;
    }
    let cycles = generators.iter().filter_map(|turn| <[_; 1]>::try_from(turn.cycles()).ok());
    let cycles = Vec::from_iter(cycles.map(|[cycle]| cycle));
    let one = cycles.iter().find_map(|cycle| one_ring(points, cycle));
    one.or_else(|| crossing_rings(points.len(), <&[_; 2]>::try_from(&cycles[..]).ok()?))
}

fn radius(tokens: usize) -> f64 {
    0.5 / (PI / tokens as f64).sin()
}

/// Clockwise from the top.
fn on_circle(radius: f64, angle: f64) -> Vector {
    at(angle.sin(), -angle.cos()) * radius
}

/// A move turns the points in their own order. One that is left out lies above the ring.
fn one_ring(points: &[Point], cycle: &[Point]) -> Option<Vec<(Point, Vector)>> {
    let is_in_order = cycle.is_sorted() || cycle[1..].iter().rev().is_sorted();
    if !is_in_order || cycle.len() + 1 < points.len() {
        return None;
    }
    let (radius, step) = (radius(cycle.len()), TAU / cycle.len() as f64);
    let mut angles = (0..).map(|index| step * f64::from(index));
    let place = |&point: &Point| match cycle.contains(&point) {
        true => (point, on_circle(radius, angles.next().unwrap_or(0.0))),
        false => (point, on_circle(radius + 1.0, 0.0)),
    };
    Some(points.iter().map(place).collect())
}

/// Two rings of one size that turn the same way, and share two points.
fn crossing_rings(count: usize, [left, right]: &[Vec<Point>; 2]) -> Option<Vec<(Point, Vector)>> {
    let size = left.len();
    let shared = Vec::from_iter((0..size).filter(|&index| right.contains(&left[index])));
    let [mut upper, mut lower] = <[_; 2]>::try_from(shared).ok()?;
    if 2 * (lower - upper) > size {
        (upper, lower) = (lower, upper);
    }
    let (gap, start) =
        ((lower + size - upper) % size, right.iter().position(|&own| own == left[lower])?);
    if right.len() != size || count != 2 * size - 2 || right[(start + gap) % size] != left[upper] {
        return None;
    }
    let (radius, step) = (radius(size), TAU / size as f64);
    let half = step * gap as f64 / 2.0;
    let apart = at(2.0 * radius * half.cos(), 0.0);
    let place = |first: f64, index: usize| on_circle(radius, first - half + step * index as f64);
    let of_left = (0..size).map(|index| (left[(upper + index) % size], place(PI / 2.0, index)));
    let of_right = (1..size).filter(|&index| index != gap);
    let of_right =
        of_right.map(|index| (right[(start + index) % size], apart + place(1.5 * PI, index)));
    let tokens = Vec::from_iter(of_left.chain(of_right));
    // Rings that cross at a narrow angle would put tokens on top of one another.
    let is_clear = |(index, (_, own)): (usize, &(Point, Vector))| {
        tokens[..index].iter().all(|(_, other)| (*own - *other).length() > 0.7)
    };
    tokens.iter().enumerate().all(is_clear).then_some(tokens)
}
