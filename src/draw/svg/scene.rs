//! A puzzle's places laid out in pixels: as its plan has them, or as a solid is seen.

use crate::draw::area::{Area, at, polygon, rectangle};
use crate::draw::palette::Palette;
use crate::draw::plan::{Plan, Shelf, Tile, tiles};
use crate::puzzle::geometry::{Body, Frame, Polygon, Vector};
use crate::puzzle::{Layout, Puzzle};

use super::drawing::{Align, Drawing};

/// The side of a square as large as the usual sticker.
pub const STICKER: f64 = 40.0;
const SHELF_WIDTH: f64 = 900.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Polygons that cover a body.
    Stickers,
    /// Labelled discs.
    Tokens,
    /// Labelled rectangles in rows.
    Boxes,
}

pub struct Scene {
    pub style: Style,
    /// Where arrows may end.
    pub tiles: Vec<Tile>,
    /// Tiles that are seen from the edge.
    pub sides: Vec<Tile>,
    /// The faces behind the stickers.
    pub faces: Vec<Polygon>,
    pub captions: Vec<(Vector, Align, String)>,
    /// How far an arrow bows out, as a share of its length.
    pub bow: f64,
}

impl Scene {
    pub fn new(style: Style, tiles: Vec<Tile>, bow: f64) -> Self {
        Self { style, tiles, bow, sides: Vec::new(), faces: Vec::new(), captions: Vec::new() }
    }

    pub fn flat(plan: Plan, palette: &Palette) -> Self {
        match plan {
            Plan::Net(tiles) => Self::net(tiles, palette.puzzle),
            Plan::Rings(tokens) => {
                let disc = |(place, centre): (_, Vector)| {
                    let Vector([x, y, _]) = centre * (1.5 * STICKER);
                    Tile { place, shape: rectangle(x, y, STICKER, STICKER) }
                };
                Self::new(Style::Tokens, tokens.into_iter().map(disc).collect(), 0.1)
            }
            Plan::Shelves(shelves) => Self::shelves(&shelves, palette),
        }
    }

    fn net(tiles: Vec<Tile>, puzzle: &Puzzle) -> Self {
        let mut scene = Self::new(Style::Stickers, tiles, 0.2);
        if let Some(body) = puzzle.body() {
            // Each face shrinks a little, so that the folds show.
            let faces = Vec::from_iter(body.faces.iter().map(|face| polygon(&face.flat)));
            let shrunk = |shape: &Polygon, face: &Polygon| {
                let centre = face.centre();
                shape.map(|corner| centre + (corner - centre) * 0.94)
            };
            for tile in &mut scene.tiles {
                let face = puzzle.layout.face_of(tile.place).expect("a body's stickers have faces");
                tile.shape = shrunk(&tile.shape, &faces[face]);
            }
            scene.faces = faces.iter().map(|face| shrunk(face, face)).collect();
        }
        scene.scaled()
    }

    /// From above the front, and from the opposite side. So each sticker is seen once.
    pub fn solid(body: &Body, layout: &Layout) -> Self {
        let towards = match body.faces.len() {
            4 => [0.75, 0.35, 0.6],
            6 => [0.55, 0.5, 0.8],
            8 => [0.15, 0.55, 1.0],
            12 => [0.0, 0.5, 1.0],
            _ => [0.0, 0.2, 1.0],
        };
        let reach = body.faces[0].shape.0[0].length();
        let (mut shapes, mut faces, mut captions) = (Vec::new(), Vec::new(), Vec::new());
        for (way, caption) in [(1.0, "front"), (-1.0, "back")] {
            let eye = Vector(towards).unit() * way;
            let frame = Frame::new(eye, Vector([0.0, 1.0, 0.0]));
            let seen = |corner: Vector| {
                let [x, y, _] = frame.coordinates(corner);
                at(x - way * 1.02 * reach, -y)
            };
            for face in body.faces.iter().filter(|face| face.normal.dot(eye) > 0.0) {
                faces.push(face.shape.map(seen));
                shapes.extend(face.stickers.iter().map(|(place, shape)| (*place, shape.map(seen))));
            }
            captions.push((seen(Vector::default()), Align::Middle, caption.to_owned()));
        }
        let scene = Self::new(Style::Stickers, tiles(layout, shapes), 0.12);
        let mut scene = Self { faces, captions, ..scene }.scaled();
        let bottom = Area::of(&scene.faces).bottom;
        scene.captions.iter_mut().for_each(|(point, ..)| point.0[1] = bottom + 16.0);
        scene
    }

    /// So that the usual sticker has its size, and a puzzle with few is not tiny.
    pub fn scaled(mut self) -> Self {
        let mean =
            self.tiles.iter().map(|tile| tile.shape.area()).sum::<f64>() / self.tiles.len() as f64;
        let few = (24.0 / self.tiles.len() as f64).clamp(1.0, 1.4);
        let scale = |corner: Vector| corner * (few * STICKER / mean.sqrt());
        let tiles = self.tiles.iter_mut().chain(&mut self.sides).map(|tile| &mut tile.shape);
        tiles.chain(&mut self.faces).for_each(|shape| *shape = shape.map(scale));
        self.captions.iter_mut().for_each(|(point, ..)| *point = scale(*point));
        self
    }

    fn shelves(shelves: &[Shelf], palette: &Palette) -> Self {
        let (mut scene, mut top) = (Self::new(Style::Boxes, Vec::new(), 0.2), 0.0);
        let is_named = palette.puzzle.layout.is_named();
        for Shelf { title, pieces } in shelves {
            scene.captions.push((at(-12.0, top + STICKER / 2.0), Align::Right, title.clone()));
            let label = pieces.iter().flatten().map(|&place| palette.widest_label(place)).max();
            let size = Drawing::length_of(&"0".repeat(label.unwrap_or(1) + 1), 16.0).max(STICKER);
            let mut left = 0.0;
            for places in pieces {
                let room = size * places.len() as f64;
                if left > 0.0 && left + room > SHELF_WIDTH {
                    (left, top) = (0.0, top + 2.5 * STICKER);
                }
                let mut name = |x: f64, place| {
                    scene.captions.push((
                        at(x, top + STICKER + 11.0),
                        Align::Middle,
                        palette.short_name(place),
                    ))
                };
                let lefts = (0..).map(|index| left + size * f64::from(index));
                match is_named {
                    true => name(left + room / 2.0, places[0]),
                    false => places
                        .iter()
                        .zip(lefts.clone())
                        .for_each(|(&own, x)| name(x + size / 2.0, own)),
                }
                let tile = |(&place, x)| Tile { place, shape: rectangle(x, top, size, STICKER) };
                scene.tiles.extend(places.iter().zip(lefts).map(tile));
                left += room + 10.0;
            }
            top += 3.0 * STICKER;
        }
        scene
    }
}
