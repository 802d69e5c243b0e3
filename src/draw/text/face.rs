//! Where one face's stickers, labels and sides fall among the characters.

use rustc_hash::FxHashSet;

use super::canvas::Canvas;
use crate::draw::area::{Area, at, hull};
use crate::draw::plan::Tile;
use crate::puzzle::geometry::Vector;

pub struct Face<'a> {
    pub name: &'a str,
    pub tiles: Vec<&'a Tile>,
    pub area: Area,
}

impl Face<'_> {
    pub fn sides(&self) -> Vec<(Vector, Vector)> {
        let shape = hull(self.tiles.iter().flat_map(|tile| tile.shape.0.iter().copied()).collect());
        shape
            .sides()
            .filter(|&(from, to)| (from - to).length() > 0.02 * self.area.width())
            .collect()
    }
}

pub fn outline(face: &Face, raster: &Raster, canvas: &mut Canvas) {
    for (from, to) in face.sides() {
        let [[x, y], [far_x, far_y]] = [from, to].map(|end| raster.spot(end).map(|own| own as f64));
        let (across, down) = (far_x - x, far_y - y);
        let (character, steps) = match (across == 0.0, down == 0.0) {
            (_, true) => ('-', across.abs()),
            (true, _) => ('|', down.abs()),
            _ => (if across * down > 0.0 { '\\' } else { '/' }, down.abs()),
        };
        canvas.outline(x as usize, y as usize, '+');
        for part in (1..steps as u32).map(|step| f64::from(step) / steps) {
            canvas.outline(
                (x + across * part).round() as usize,
                (y + down * part).round() as usize,
                character,
            );
        }
    }
}

/// The column and row of each tile, if all are upright rectangles and no two share those.
pub fn grid(face: &Face) -> Option<Vec<[usize; 2]>> {
    let areas = Vec::from_iter(face.tiles.iter().map(|tile| Area::of([&tile.shape])));
    let is_full =
        |(tile, area): (&&Tile, &Area)| tile.shape.area() > 0.999 * area.width() * area.height();
    let [columns, rows] = [0, 1].map(|axis| {
        let span = [face.area.width(), face.area.height()][axis];
        let mut lines = Vec::from_iter(areas.iter().map(|area| area.centre().0[axis]));
        lines.sort_by(f64::total_cmp);
        lines.dedup_by(|later, first| *later - *first < 1e-4 * span);
        lines
    });
    let spot = |area: &Area| {
        let line = |lines: &[f64], axis: usize| {
            lines.partition_point(|&own| own <= area.centre().0[axis]) - 1
        };
        [line(&columns, 0), line(&rows, 1)]
    };
    let spots = Vec::from_iter(areas.iter().map(spot));
    let is_grid = face.tiles.iter().zip(&areas).all(is_full)
        && columns.len() * rows.len() <= 4 * spots.len()
        && FxHashSet::from_iter(&spots).len() == spots.len();
    is_grid.then_some(spots)
}

/// A face's characters, with its middle in the middle of one.
pub struct Raster {
    centre: Vector,
    scale: f64,
    middle: [f64; 2],
}

impl Raster {
    pub fn new(area: Area, scale: f64) -> Self {
        let middle = [area.width() / 2.0, area.height() / 4.0].map(|span| (span * scale).round());
        Self { centre: area.centre(), scale, middle }
    }

    /// Its column and row. Rounding away from the middle keeps a face symmetric.
    pub fn spot(&self, point: Vector) -> [usize; 2] {
        let Vector([x, y, _]) = (point - self.centre) * self.scale;
        [x.round() + self.middle[0], (y / 2.0).round() + self.middle[1]].map(|own| own as usize)
    }

    pub fn point(&self, column: usize, half_row: usize) -> Vector {
        // The small shift keeps a point off the line between two stickers.
        let (x, y) = (column as f64 - self.middle[0], half_row as f64 - 0.5 - 2.0 * self.middle[1]);
        self.centre + at(x + 0.001, y) * self.scale.recip()
    }
}

/// Where each tile's label goes, if none touch. Those of very small stickers `may_shift` aside.
pub fn label_spots(
    face: &Face,
    scale: f64,
    label: usize,
    may_shift: bool,
) -> Option<Vec<[usize; 2]>> {
    let (raster, reach) = (Raster::new(face.area, scale), isize::from(may_shift));
    let mut shifts = Vec::from_iter(
        (-2 * reach..=2 * reach)
            .flat_map(|down| (-4 * reach..=4 * reach).map(move |across| [across, down])),
    );
    shifts.sort_by_key(|[across, down]| across.pow(2) + 4 * down.pow(2));
    let mut taken = FxHashSet::default();
    let mut place = |tile: &&Tile| {
        let [column, row] = raster.spot(tile.shape.centre());
        let shifted = |&[across, down]: &[isize; 2]| {
            Some([column.checked_add_signed(across)?, row.checked_add_signed(down)?])
        };
        let cells =
            |[column, row]: [usize; 2]| (column..=column + label).map(move |own| [own, row]);
        let is_free = |&spot: &[usize; 2]| {
            spot[0] >= label / 2 && cells(spot).all(|cell| !taken.contains(&cell))
        };
        let spot = shifts.iter().filter_map(shifted).find(is_free)?;
        taken.extend(cells(spot));
        Some(spot)
    };
    face.tiles.iter().map(&mut place).collect()
}
