//! A net in characters. Each face is drawn alone, and then they are set a little apart.

use indexmap::IndexMap;

use super::Picture;
use super::canvas::Canvas;
use super::face::{Face, Raster, grid, label_spots, outline};
use crate::base::Result;
use crate::draw::area::{Area, at, contains};
use crate::draw::plan::Tile;
use crate::puzzle::geometry::Vector;

/// A sticker that is no square needs about this many characters for its shape to show.
const ROOMY_STICKER: f64 = 11.0;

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
