//! Groups as a Hasse diagram: each above those that it holds, with the indices on the lines.

use num_bigint::BigUint;

use super::drawing::{Align, Drawing, pair};
use crate::base::wording::rough_count;
use crate::draw::area::{at, rectangle};
use crate::puzzle::geometry::Vector;

const FONT: f64 = 13.0;
const BOX_HEIGHT: f64 = 40.0;
const LEVEL_HEIGHT: f64 = 100.0;
const GAP: f64 = 28.0;
const SWEEPS: usize = 8;

pub struct Node {
    pub title: String,
    pub order: BigUint,
}

impl Node {
    fn width(&self) -> f64 {
        let lines = [&self.title, &rough_count(&self.order)];
        lines.map(|line| Drawing::length_of(line, FONT)).into_iter().fold(30.0, f64::max) + 16.0
    }
}

/// Each of `lines` is a group and one just above it.
pub fn lattice(nodes: &[Node], lines: &[[usize; 2]], what: &str) -> Drawing {
    let mut levels = levels(nodes, lines);
    // A line gets a stop of its own on each level that it passes, so that it runs behind no group.
    let mut route = |&[lower, upper]: &[usize; 2]| {
        let first = levels.len();
        levels.extend(levels[lower] + 1..levels[upper]);
        Vec::from_iter([lower].into_iter().chain(first..levels.len()).chain([upper]))
    };
    let routes = Vec::from_iter(lines.iter().map(&mut route));
    let xs = places(nodes, &routes, &levels);
    let centre = |stop: usize| at(xs[stop], -LEVEL_HEIGHT * levels[stop] as f64);
    let (mut drawing, mut indices) = (Drawing::default(), Vec::new());
    for (route, &[lower, upper]) in routes.iter().zip(lines) {
        let rim = at(0.0, BOX_HEIGHT / 2.0);
        let ends = |step: &[usize]| [centre(step[0]) - rim, centre(step[1]) + rim];
        let points = Vec::from_iter(route.windows(2).flat_map(ends));
        let path = format!("M{}", Vec::from_iter(points.iter().copied().map(pair)).join("L"));
        // Lines cross at their middles, so the index stands a little lower.
        indices
            .push((points[0] * 0.64 + points[1] * 0.36, &nodes[upper].order / &nodes[lower].order));
        drawing.path(&path, points, r##" fill="none" stroke="#8a94a6" stroke-width="1.5""##);
    }
    for (point, index) in indices {
        let halo = r##" fill="#444" stroke="#fff" stroke-width="4" paint-order="stroke""##;
        drawing.text(point, 11.0, Align::Middle, &rough_count(index), halo);
    }
    for (index, node) in nodes.iter().enumerate() {
        let (point @ Vector([x, y, _]), width) = (centre(index), node.width());
        let shape = rectangle(x - width / 2.0, y - BOX_HEIGHT / 2.0, width, BOX_HEIGHT);
        let tip = format!("order {}", node.order);
        drawing.polygon(&shape, r##" fill="#eef3fb" stroke="#2f6fd0" stroke-width="1.5""##, &tip);
        drawing.text(
            point - at(0.0, 8.0),
            FONT,
            Align::Middle,
            &node.title,
            r##" fill="#1a4a98""##,
        );
        drawing.text(point + at(0.0, 9.0), FONT, Align::Middle, &rough_count(&node.order), "");
    }
    drawing.caption(&format!("{what}, with their orders and indices"), r##" fill="#555""##);
    drawing
}

/// By group, the length of the longest chain below it.
fn levels(nodes: &[Node], lines: &[[usize; 2]]) -> Vec<usize> {
    let (mut levels, mut lines) = (vec![0; nodes.len()], lines.to_vec());
    lines.sort_by_key(|&[lower, _]| &nodes[lower].order);
    lines.iter().for_each(|&[lower, upper]| levels[upper] = levels[upper].max(levels[lower] + 1));
    levels
}

/// By stop, how far to the right it stands. Sorting each level by where its neighbours are,
/// upwards and downwards in turn, leaves few crossings.
fn places(nodes: &[Node], routes: &[Vec<usize>], levels: &[usize]) -> Vec<f64> {
    let mut rows = vec![Vec::new(); levels.iter().max().map_or(0, |top| top + 1)];
    levels.iter().enumerate().for_each(|(stop, &level)| rows[level].push(stop));
    // Those below each stop, and those above it.
    let mut neighbours = vec![[Vec::new(), Vec::new()]; levels.len()];
    for step in routes.iter().flat_map(|route| route.windows(2)) {
        neighbours[step[1]][0].push(step[0]);
        neighbours[step[0]][1].push(step[1]);
    }
    let room = |&stop: &usize| GAP + nodes.get(stop).map_or(0.0, Node::width);
    let mut xs = vec![0.0; levels.len()];
    for sweep in 0..SWEEPS {
        for row in &mut rows {
            row.sort_by_cached_key(|&stop| match &neighbours[stop][sweep % 2][..] {
                [] => xs[stop] as i64,
                pulls => {
                    (pulls.iter().map(|&own| xs[own]).sum::<f64>() / pulls.len() as f64) as i64
                }
            });
            let mut left = -row.iter().map(room).sum::<f64>() / 2.0;
            for stop in row {
                xs[*stop] = left + room(stop) / 2.0;
                left += room(stop);
            }
        }
        rows.reverse();
    }
    xs
}
