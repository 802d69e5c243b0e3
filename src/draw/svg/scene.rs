//! A puzzle's places laid out in pixels: flat as in its `Plan`, or as a projection of its solid.

use crate::draw::palette::Palette;
use crate::draw::plan::{PieceRow, Plan, Tile, Token, tiles};
use crate::draw::plane::{Bounds, polygon, rectangle, xy};
use crate::puzzle::geometry::{Body, Frame, Polygon, Vector};
use crate::puzzle::{Layout, Puzzle};

use super::drawing::{Align, Drawing};

/// The side, in pixels, of a square with the area of an average sticker.
pub const STICKER: f64 = 40.0;

/// The direction of the light on a solid, as the viewer has it: from above, a little to the left.
const LIGHT: Vector = Vector([-0.35, 0.75, 0.56]);
/// The opacity of the darkest shade. More would change a sticker's colour into another's.
const MAX_SHADE: f64 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Polygons that cover a body.
    Stickers,
    /// Labelled discs.
    Tokens,
    /// Labelled rectangles in rows.
    Boxes,
}

pub struct Caption {
    pub point: Vector,
    pub align: Align,
    pub text: String,
}

/// The orthographic projection of `point` on to the screen that `frame` describes.
pub fn projected(frame: Frame, point: Vector) -> Vector {
    let [x, y, _] = frame.coordinates(point);
    xy(x, -y)
}

/// The direction from which `body` is best seen: from above its front.
pub fn viewpoint(body: &Body) -> Vector {
    let towards = match body.faces.len() {
        4 => [0.75, 0.35, 0.6],
        6 => [0.55, 0.5, 0.8],
        8 => [0.15, 0.55, 1.0],
        12 => [0.0, 0.5, 1.0],
        _ => [0.0, 0.2, 1.0],
    };
    Vector(towards).unit()
}

/// The shapes of a picture, which are the same for every position.
pub struct Scene {
    pub style: Style,
    /// The tiles that get labels and arrows.
    pub tiles: Vec<Tile>,
    /// The strips round a last layer, which get only a colour.
    pub sides: Vec<Tile>,
    /// The faces behind the stickers.
    pub faces: Vec<Polygon>,
    /// In a view of the solid, how dark the shade on each of `faces` is, from 0 to 1.
    pub shades: Vec<f64>,
    pub captions: Vec<Caption>,
    /// How far an arrow bows out, as a share of its length.
    pub bow: f64,
    /// The pixels for each unit of the net.
    pub scale: f64,
}

impl Scene {
    pub fn new(style: Style, tiles: Vec<Tile>, bow: f64) -> Self {
        Self {
            style,
            tiles,
            bow,
            scale: 1.0,
            sides: Vec::new(),
            faces: Vec::new(),
            shades: Vec::new(),
            captions: Vec::new(),
        }
    }

    /// Rows of pieces wrap at `row_width` pixels.
    pub fn flat(plan: Plan, palette: &Palette, row_width: f64) -> Self {
        match plan {
            Plan::Net(tiles) => Self::net(tiles, palette.puzzle),
            Plan::Rings(tokens) => {
                let disc = |Token { place, centre }| {
                    let Vector([x, y, _]) = centre * (1.5 * STICKER);
                    Tile { place, shape: rectangle(x, y, STICKER, STICKER) }
                };
                Self::new(Style::Tokens, tokens.into_iter().map(disc).collect(), 0.1)
            }
            Plan::Rows(rows) => Self::rows(&rows, palette, row_width),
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
                if let Some(face) = puzzle.layout.face_of(tile.place) {
                    tile.shape = shrunk(&tile.shape, &faces[face]);
                }
            }
            scene.faces = faces.iter().map(|face| shrunk(face, face)).collect();
        }
        scene.scaled()
    }

    /// Two views side by side, from above the front and from the opposite side, so each sticker shows once.
    /// The first lies left of x = 0. Perspective and shading keep a solid from looking hollow.
    pub fn solid(body: &Body, layout: &Layout) -> Self {
        let radius = body.faces[0].shape.0[0].length();
        let (mut shapes, mut faces, mut shades, mut captions) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (sign, caption) in [(1.0, "front"), (-1.0, "back, turned over")] {
            let eye = viewpoint(body) * sign;
            // Seen from below, a solid looks like the inside of a room. So the back is turned to be seen from above.
            let frame = Frame::new(eye, Vector([0.0, sign, 0.0]));
            let visible = || body.faces.iter().filter(|face| face.normal.dot(eye) > 0.0);
            // From nearer than this, the eye would be almost in the plane of some face.
            let distance = visible()
                .map(|face| 3.0 * face.normal.dot(face.shape.0[0]) / face.normal.dot(eye))
                .fold(6.0 * radius, f64::max);
            let project = |corner: Vector| {
                projected(frame, corner) * (distance / (distance - corner.dot(eye)))
                    - xy(sign * 1.08 * radius, 0.0)
            };
            for face in visible() {
                faces.push(face.shape.map(project));
                shades.push(
                    MAX_SHADE
                        * (0.85 - Vector(frame.coordinates(face.normal)).dot(LIGHT))
                            .clamp(0.0, 1.0),
                );
                let stickers = face.stickers.iter();
                shapes.extend(stickers.map(|(place, shape)| (*place, shape.map(project))));
            }
            let point = project(Vector::default());
            captions.push(Caption { point, align: Align::Middle, text: caption.to_owned() });
        }
        let scene = Self::new(Style::Stickers, tiles(layout, shapes), 0.12);
        let mut scene = Self { faces, shades, captions, ..scene }.scaled();
        let bottom = Bounds::of(&scene.faces).bottom;
        scene.captions.iter_mut().for_each(|caption| caption.point.0[1] = bottom + 16.0);
        scene
    }

    /// Scales the scene so that an average sticker has the size `STICKER`, or more if there are few.
    pub fn scaled(mut self) -> Self {
        let mean =
            self.tiles.iter().map(|tile| tile.shape.area()).sum::<f64>() / self.tiles.len() as f64;
        let enlargement = (24.0 / self.tiles.len() as f64).clamp(1.0, 1.4);
        self.scale = enlargement * STICKER / mean.sqrt();
        let scale = |corner: Vector| corner * self.scale;
        let tiles = self.tiles.iter_mut().chain(&mut self.sides).map(|tile| &mut tile.shape);
        tiles.chain(&mut self.faces).for_each(|shape| *shape = shape.map(scale));
        self.captions.iter_mut().for_each(|caption| caption.point = scale(caption.point));
        self
    }

    fn rows(rows: &[PieceRow], palette: &Palette, row_width: f64) -> Self {
        let (mut scene, mut top) = (Self::new(Style::Boxes, Vec::new(), 0.2), 0.0);
        let is_named = palette.puzzle.layout.is_named();
        for PieceRow { title, pieces } in rows {
            let point = xy(-12.0, top + STICKER / 2.0);
            scene.captions.push(Caption { point, align: Align::Right, text: title.clone() });
            let label = pieces.iter().flatten().map(|&place| palette.widest_label(place)).max();
            let size = Drawing::text_width(&"0".repeat(label.unwrap_or(1) + 1), 16.0).max(STICKER);
            let mut left = 0.0;
            for places in pieces {
                let room = size * places.len() as f64;
                if left > 0.0 && left + room > row_width {
                    (left, top) = (0.0, top + 2.5 * STICKER);
                }
                let mut name = |x: f64, place| {
                    let (point, text) = (xy(x, top + STICKER + 11.0), palette.short_name(place));
                    scene.captions.push(Caption { point, align: Align::Middle, text });
                };
                if is_named {
                    name(left + room / 2.0, places[0]);
                }
                for (&place, index) in places.iter().zip(0..) {
                    let x = left + size * f64::from(index);
                    if !is_named {
                        name(x + size / 2.0, place);
                    }
                    scene.tiles.push(Tile { place, shape: rectangle(x, top, size, STICKER) });
                }
                left += room + 10.0;
            }
            top += 3.0 * STICKER;
        }
        scene
    }
}
