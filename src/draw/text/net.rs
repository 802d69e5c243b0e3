//! A net in characters. Each face is drawn alone, and then they are set a little apart.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Picture;
use super::canvas::Canvas;
use crate::base::Result;
use crate::draw::area::{Area, at, contains, hull};
use crate::draw::plan::Tile;
use crate::puzzle::geometry::Vector;

/// A sticker that is no square needs about this many characters for its shape to show.
const ROOMY_STICKER: f64 = 11.0;

struct Face<'a> {
    name: &'a str,
    tiles: Vec<&'a Tile>,
    area: Area,
}

impl Face<'_> {
    fn sides(&self) -> Vec<(Vector, Vector)> {
        let shape = hull(self.tiles.iter().flat_map(|tile| tile.shape.0.iter().copied()).collect());
        shape
            .sides()
            .filter(|&(from, to)| (from - to).length() > 0.02 * self.area.width())
            .collect()
    }
}

impl Picture<'_> {
    /// The net if it fits, or else the faces in rows if they do.
    pub(super) fn net(
        &self,
        tiles: &[Tile],
        columns: usize,
        colour: bool,
    ) -> Result<Option<Canvas>> {
        let layout = &self.palette.puzzle.layout;
        let mut by_face = IndexMap::<_, Vec<&Tile>>::new();
        tiles
            .iter()
            .for_each(|tile| by_face.entry(layout.face_of(tile.place)).or_default().push(tile));
        by_face.sort_keys();
        let face = |(face, tiles): (Option<usize>, Vec<_>)| Face {
            name: face.map_or("", |face| layout.face_name(face)),
            area: Area::of(tiles.iter().map(|tile: &&Tile| &tile.shape)),
            tiles,
        };
        let faces = Vec::from_iter(by_face.into_iter().map(face));
        let label = self.label_width(tiles.iter().map(|tile| tile.place));
        let mut smallest = None;
        for (blocks, scale) in self.drawings(&faces, label, columns, colour)? {
            let net = assembled(&faces, &blocks, scale);
            if let Some(net) = net.filter(|net| net.width() <= columns) {
                return Ok(Some(net));
            }
            smallest = Some(blocks).filter(|own| own.iter().all(|block| block.width() <= columns));
            if smallest.is_some() && faces.iter().any(|face| face.tiles.len() > 100) {
                break;
            }
        }
        Ok(smallest.map(|blocks| in_rows(&faces, &blocks, columns)))
    }

    /// The faces at several sizes, the largest first, each with its columns and rows to a unit of the net.
    fn drawings(
        &self,
        faces: &[Face],
        label: usize,
        columns: usize,
        colour: bool,
    ) -> Result<Vec<(Vec<Canvas>, [f64; 2])>> {
        if let Some(grids) = faces.iter().map(grid).collect::<Option<Vec<_>>>() {
            let [across, down] = grids
                .iter()
                .flatten()
                .fold([0; 2], |most, spot| [0, 1].map(|own| most[own].max(spot[own] + 1)));
            let drawing = |size: usize| {
                let blocks =
                    faces.iter().zip(&grids).map(|(face, spots)| self.squares(face, spots, size));
                let area = faces[0].area;
                let scale =
                    [(across * size + 2) as f64 / area.width(), (down + 1) as f64 / area.height()];
                (blocks.collect(), scale)
            };
            self.budget.allocate::<[u8; 500]>(grids.iter().map(Vec::len).sum())?;
            return Ok([label + 2, label + 1, label].map(drawing).into());
        }
        let tiles = || faces.iter().flat_map(|face| &face.tiles);
        // Weighted by area, so that slivers do not make the picture huge.
        let sum = |power| tiles().map(|tile| tile.shape.area().powi(power)).sum::<f64>();
        let mean = (sum(2) / sum(1)).min(2.0 * sum(1) / sum(0));
        // Rounder faces stand apart by their shapes alone, if their labels are close together.
        let is_outlined = !colour && faces.iter().all(|face| face.sides().len() <= 4);
        let room = if is_outlined {
            1.5
        } else if colour {
            1.0
        } else {
            0.5
        };
        let roomy = (2.0 * room * ROOMY_STICKER / mean).sqrt();
        let widest = faces
            .iter()
            .map(|face| face.area.width().max(face.area.height() / 2.0))
            .fold(0.0, f64::max);
        let largest = columns as f64 / widest;
        let scales = std::iter::successors(Some(roomy / 2.0), |scale| Some(scale * 1.03));
        let mut drawings = Vec::new();
        for scale in scales.take_while(|&scale| scale <= largest) {
            if scale > roomy && !drawings.is_empty() {
                break;
            }
            self.budget.spend(2000 * tiles().count())?;
            let may_shift = scale > (1.6 * roomy).min(0.8 * largest);
            let spots = faces.iter().map(|face| label_spots(face, scale, label, may_shift));
            if let Some(spots) = spots.collect::<Option<Vec<_>>>() {
                self.budget
                    .allocate::<[u8; 500]>(faces.len() * (scale * widest).powi(2) as usize)?;
                let blocks = faces
                    .iter()
                    .zip(spots)
                    .map(|(face, spots)| self.shapes(face, &spots, scale, is_outlined));
                drawings.insert(0, (blocks.collect(), [scale, scale / 2.0]));
            }
        }
        Ok(drawings)
    }

    fn squares(&self, face: &Face, spots: &[[usize; 2]], size: usize) -> Canvas {
        let mut canvas = Canvas::default();
        for (tile, &[across, down]) in face.tiles.iter().zip(spots) {
            let (label, colour) = self.look_at(tile.place);
            canvas.token(across * size, down, size, &label, colour);
        }
        canvas
    }

    fn shapes(&self, face: &Face, spots: &[[usize; 2]], scale: f64, is_outlined: bool) -> Canvas {
        let (mut canvas, raster) = (Canvas::default(), Raster::new(face.area, scale));
        for tile in &face.tiles {
            let (area, (_, colour)) = (Area::of([&tile.shape]), self.look_at(tile.place));
            let ([left, top], [right, bottom]) =
                (raster.spot(at(area.left, area.top)), raster.spot(at(area.right, area.bottom)));
            for (column, half_row) in
                (left..=right).flat_map(|x| (2 * top..2 * bottom + 2).map(move |y| (x, y)))
            {
                if contains(&tile.shape, raster.point(column, half_row)) {
                    canvas.dot(column, half_row, colour);
                }
            }
        }
        if is_outlined {
            outline(face, &raster, &mut canvas);
        }
        for (tile, &[column, row]) in face.tiles.iter().zip(spots) {
            let (label, colour) = self.look_at(tile.place);
            let size = super::width(&label);
            canvas.token(column.saturating_sub(size / 2), row, size, &label, colour);
        }
        canvas
    }
}

fn outline(face: &Face, raster: &Raster, canvas: &mut Canvas) {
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
fn grid(face: &Face) -> Option<Vec<[usize; 2]>> {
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
struct Raster {
    centre: Vector,
    scale: f64,
    middle: [f64; 2],
}

impl Raster {
    fn new(area: Area, scale: f64) -> Self {
        let middle = [area.width() / 2.0, area.height() / 4.0].map(|span| (span * scale).round());
        Self { centre: area.centre(), scale, middle }
    }

    /// Its column and row. Rounding away from the middle keeps a face symmetric.
    fn spot(&self, point: Vector) -> [usize; 2] {
        let Vector([x, y, _]) = (point - self.centre) * self.scale;
        [x.round() + self.middle[0], (y / 2.0).round() + self.middle[1]].map(|own| own as usize)
    }

    fn point(&self, column: usize, half_row: usize) -> Vector {
        // The small shift keeps a point off the line between two stickers.
        let (x, y) = (column as f64 - self.middle[0], half_row as f64 - 0.5 - 2.0 * self.middle[1]);
        self.centre + at(x + 0.001, y) * self.scale.recip()
    }
}

/// Where each tile's label goes, if none touch. Those of very small stickers `may_shift` aside.
fn label_spots(face: &Face, scale: f64, label: usize, may_shift: bool) -> Option<Vec<[usize; 2]>> {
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

/// The faces where the net has them, spread until none touch.
fn assembled(faces: &[Face], blocks: &[Canvas], scale: [f64; 2]) -> Option<Canvas> {
    let spread = |factor: f64| {
        let corner = |(face, block): (&Face, &Canvas)| {
            let Vector([x, y, _]) = (face.area.centre() - faces[0].area.centre()) * factor;
            let [across, down] = [block.width(), block.height()].map(|span| (span / 2) as f64);
            at((x * scale[0]).round() - across, (y * scale[1]).round() - down)
        };
        let corners = Vec::from_iter(faces.iter().zip(blocks).map(corner));
        let (area, mut canvas) = (Area::around(corners.iter().copied()), Canvas::default());
        for (Vector([x, y, _]), block) in corners.into_iter().zip(blocks) {
            let (column, row) = ((x - area.left) as usize, (y - area.top) as usize);
            if column.max(row) > 2_000 || canvas.touches(block, column, row) {
                return None;
            }
            canvas.paste(block, column, row);
        }
        Some(canvas)
    };
    (0..30).find_map(|step| spread(1.0 + 0.02 * f64::from(step)))
}

/// Each face under its name.
fn in_rows(faces: &[Face], blocks: &[Canvas], columns: usize) -> Canvas {
    let (mut canvas, mut column, mut row) = (Canvas::default(), 0, 0);
    for (face, block) in faces.iter().zip(blocks) {
        if column + block.width() > columns {
            (column, row) = (0, canvas.height());
        }
        canvas.caption(column, row, &format!("{}:", face.name));
        canvas.paste(block, column, row + 1);
        column += block.width().max(super::width(face.name)) + 2;
    }
    canvas
}
