//! Drawing positions in one view of a puzzle.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::str::FromStr;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::arrows;
use super::drawing::{Align, BOLD, Drawing, FAINT, brightness};
use super::layer::{is_in_layer, top_face};
use super::scene::{Caption, Scene, Style};
use crate::base::wording::{one_of, quoted, shorten, with_commas};
use crate::base::{Budget, Diagnostic, Result, bail, error, limits};
use crate::draw::palette::Palette;
use crate::draw::plan::{Plan, Tile};
use crate::draw::plane::{Bounds, polygon};
use crate::perm::{Permutation, Point};
use crate::puzzle::geometry::{Polygon, Vector};
use crate::puzzle::steps::Step;
use crate::puzzle::{Colour, Element, Outline, Puzzle};

/// More arrows than this hide the picture, so they are drawn only when asked for.
const MAX_ARROWS: usize = 40;
const MAX_CAPTION: usize = 300;
/// In pixels.
const ROW_WIDTH: f64 = 900.0;
const YELLOW: Colour = Colour::new(0xFFE010);
const GREY: Colour = Colour::new(0x909090);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Net,
    Solid,
    LastLayer,
    /// The OLL case that a maneuver solves, as on an algorithm sheet: yellow for the top colour, else grey.
    Orientation,
    /// The PLL case that a maneuver solves, as on an algorithm sheet.
    Permutation,
}

const VIEWS: [(&str, View); 5] = [
    ("net", View::Net),
    ("3d", View::Solid),
    ("last_layer", View::LastLayer),
    ("oll", View::Orientation),
    ("pll", View::Permutation),
];

impl FromStr for View {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self> {
        let spelling = name.replace([' ', '-'], "_");
        let known = VIEWS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&spelling));
        known.map(|&(_, view)| view).ok_or_else(|| {
            let names = one_of(VIEWS.map(|(name, _)| format!("\"{name}\"")));
            error!("there is no view {}", quoted(name)).hint(format!("`view:` takes {names}"))
        })
    }
}

/// Draws any number of positions of one puzzle in one view.
pub struct Renderer<'a> {
    puzzle: &'a Rc<Puzzle>,
    pub(crate) palette: Palette<'a>,
    pub(crate) scene: Scene,
    view: View,
    /// The face that a view of the last layer shows.
    top: Option<usize>,
    /// By sticker, whether it is drawn grey. It is empty if none is.
    is_masked: Vec<bool>,
    budget: &'a Budget,
}

impl<'a> Renderer<'a> {
    pub fn new(puzzle: &'a Rc<Puzzle>, view: View, budget: &'a Budget) -> Result<Self> {
        let layout = &puzzle.layout;
        if layout.stickers().len() > limits::DRAWN_STICKERS {
            let (name, limit) = (&puzzle.name, with_commas(limits::DRAWN_STICKERS));
            bail!("{name} is too large to draw: the limit is {limit} stickers");
        }
        budget.allocate::<[u8; 500]>(layout.degree())?;
        let (mut palette, mut top) = (Palette::of(puzzle), None);
        let body = || {
            puzzle.body().ok_or_else(|| {
                error!("{} has no shape in space, so it has just the view \"net\"", puzzle.name)
                    .hint("a puzzle has one if it is cut from a solid, or has that solid's `faces`")
            })
        };
        let scene = match view {
            View::Net => Scene::flat(Plan::of(puzzle, budget)?, &palette, ROW_WIDTH),
            View::Solid => Scene::solid(&body()?, layout),
            _ => {
                let body = body()?;
                let face = *top.insert(top_face(&body));
                if body.faces[face].stickers.is_empty() {
                    bail!("{} has no stickers on its top face", puzzle.name);
                }
                if view == View::Orientation {
                    palette.colours.fill(GREY);
                    palette.colours[face] = YELLOW;
                } else if view == View::Permutation && body.faces.len() == 6 {
                    // Speedcubers solve white first, so they see the last layer as after `z2`. That
                    // exchanges each face with its opposite, except for the front and the back.
                    let colours = palette.colours.clone();
                    let normals = || body.faces.iter().map(|face| face.normal);
                    for (index, normal) in normals().enumerate() {
                        if normal.0[2].abs() < 0.5 {
                            let opposite = normals().position(|other| other.dot(normal) < -0.5);
                            palette.colours[index] = colours[opposite.unwrap_or(index)];
                        }
                    }
                }
                Scene::last_layer(&body, layout)
            }
        };
        Ok(Self { puzzle, palette, scene, view, top, is_masked: Vec::new(), budget })
    }

    /// A renderer for the cases of `step`. It shows just the last layer if all that matters is there,
    /// and makes grey each sticker whose colour does not matter.
    pub fn for_step(step: &'a Step, budget: &'a Budget) -> Result<Self> {
        let (puzzle, colours) = (step.puzzle(), &step.target.statement(budget)?.colours);
        let premise = step.premise.as_ref().map(|premise| premise.group(budget)).transpose()?;
        let mut in_play = premise.map_or(Vec::new(), |premise| premise.moved());
        in_play.retain(|&sticker| colours[sticker as usize] != 0);
        let mut renderer = match Self::new(puzzle, View::Permutation, budget) {
            Ok(top) if !in_play.iter().any(|&sticker| top.is_below_last_layer(sticker)) => top,
            _ => Self::new(puzzle, View::Net, budget)?,
        };
        let (mut faces, layout) = (FxHashMap::default(), &puzzle.layout);
        for (sticker, colour) in (0..).zip(colours) {
            let face = layout.face_of(sticker);
            faces
                .entry(colour)
                .and_modify(|shared| *shared = face.filter(|_| face == *shared))
                .or_insert(face);
        }
        let has_faces = !layout.faces().is_empty();
        renderer.is_masked = colours
            .iter()
            .map(|colour| *colour == 0 || has_faces && faces[colour].is_none())
            .collect();
        Ok(renderer)
    }

    /// Writes on each sticker what `label` gives for it, if anything.
    pub fn set_labels(
        &mut self,
        mut label: impl FnMut(Point) -> Result<Option<String>>,
    ) -> Result<()> {
        for &sticker in self.puzzle.layout.stickers() {
            self.palette.markings.labels.extend(label(sticker)?.map(|text| (sticker, text)));
        }
        Ok(())
    }

    /// Gives the faces evenly spaced greys, in the order of their colours' brightness. Greys alone are hard to tell
    /// apart, so with `is_lettered` each sticker also gets the name of its face.
    pub fn make_grey(&mut self, is_lettered: bool) {
        let colours = self.palette.colours.clone();
        let lightness = |colour: &Colour| (brightness(&colour.code()[1..]), colour.code());
        let ranks = Vec::from_iter(BTreeSet::from_iter(colours.iter().map(lightness)));
        if is_lettered && ranks.len() > 2 {
            let labels = self
                .puzzle
                .layout
                .stickers()
                .iter()
                .map(|&sticker| (sticker, self.palette.label(sticker)));
            self.palette.markings.labels = labels.collect();
        }
        let grey = |colour: &Colour| {
            let lighter = ranks.iter().filter(|&other| *other > lightness(colour)).count();
            Colour::new(0x010101 * (255 - 170 * lighter / (ranks.len() - 1).max(1)) as u32)
        };
        self.palette.colours = colours.iter().map(grey).collect();
    }

    /// Draws a case. Where it only permutes the last layer, arrows show where each piece must go.
    pub fn draw_case(&self, position: &Permutation) -> Result<Drawing> {
        let layout = &self.puzzle.layout;
        let is_plain = |sticker: Point| {
            let is_on_top = |sticker| layout.face_of(sticker) == self.top;
            !self.is_masked[sticker as usize]
                && is_on_top(sticker) == is_on_top(position.image(sticker))
        };
        self.draw(
            position,
            &position.inverse(),
            Some(self.top.is_some() && position.moved().all(is_plain)),
        )
    }

    /// Draws the position after `element`, with its maneuver and its cycles as captions, unless a `caption` is given. By default the
    /// cycles also get arrows if there are few; `arrows` overrides that.
    pub fn draw_with_captions(
        &self,
        element: &Element,
        arrows: Option<bool>,
        caption: Option<&str>,
    ) -> Result<Drawing> {
        let is_case = matches!(self.view, View::Orientation | View::Permutation);
        let effect =
            if is_case { self.upright(&element.permutation)? } else { element.permutation.clone() };
        let arrows = arrows.or((self.view == View::Orientation).then_some(false));
        let position = if is_case { effect.inverse() } else { effect.clone() };
        let mut drawing = self.draw(&position, &effect, arrows)?;
        drawing.captions(caption, &[]);
        if caption.is_none() && (element.maneuver.is_some() || is_case) {
            let text = match element.usual_text(self.budget) {
                Err(error) if error.is_mistake() => "…".into(),
                text => text?,
            };
            drawing.caption(&shorten(&text, MAX_CAPTION), BOLD);
        }
        if caption.is_none() && !is_case {
            let cycles = self.puzzle.layout.cycles_text(&effect);
            drawing.caption(&shorten(&cycles, MAX_CAPTION), FAINT);
        }
        let is_hidden = |sticker: Point| {
            self.is_below_last_layer(sticker)
                && self.puzzle.colour_class(effect.image(sticker))
                    != self.puzzle.colour_class(sticker)
        };
        if effect.moved().any(is_hidden) {
            drawing.caption("also moves pieces that are not shown", r##" fill="#c01818""##);
        }
        Ok(drawing)
    }

    /// Always false in a view of the whole puzzle.
    fn is_below_last_layer(&self, sticker: Point) -> bool {
        self.top.is_some_and(|top| !is_in_layer(&self.puzzle.layout, top, sticker))
    }

    /// `effect` followed by the rotation that leaves the fewest stickers moved below the last layer.
    /// That undoes any net rotation in an algorithm.
    fn upright(&self, effect: &Permutation) -> Result<Permutation> {
        let rotations = self.puzzle.orientations(self.budget)?;
        let rotated = rotations.iter().map(|rotation| effect.then(&rotation.permutation));
        let moved_below = |rotated: &Permutation| {
            rotated.moved().filter(|&sticker| self.is_below_last_layer(sticker)).count()
        };
        Ok(rotated.min_by_key(moved_below).unwrap_or_else(|| effect.clone()))
    }

    /// The scene's tiles, each in the outline that is declared for the sticker at its place, if one is.
    fn tiles_showing(&self, sticker_at: &Permutation) -> Vec<Tile> {
        let mut tiles = self.scene.tiles.clone();
        let is_flat = self.view == View::Net && self.scene.style == Style::Stickers;
        for Outline { stickers, polygon: outline } in
            self.palette.markings.outlines.iter().filter(|_| is_flat)
        {
            if stickers.contains(&sticker_at.image(outline.sticker))
                && let Some(tile) = tiles.iter_mut().find(|tile| tile.place == outline.sticker)
            {
                tile.shape = polygon(&outline.corners).map(|corner| corner * self.scene.scale);
            }
        }
        tiles
    }

    /// Paints over the line between two tiles of one colour whose pieces are glued together.
    fn join_glued(
        &self,
        tiles: &[Tile],
        sticker_at: &Permutation,
        drawing: &mut Drawing,
    ) -> Result<()> {
        let mut by_look = IndexMap::<_, Vec<&Tile>>::new();
        for tile in tiles {
            let sticker = sticker_at.image(tile.place);
            self.palette.block(sticker).inspect(|&block| {
                by_look.entry((block, self.palette.colour(sticker))).or_default().push(tile)
            });
        }
        for ((_, colour), alike) in by_look {
            self.budget.spend(100 * alike.len().pow(2))?;
            for (first, second) in alike
                .iter()
                .enumerate()
                .flat_map(|(index, first)| alike[..index].iter().map(move |second| (first, second)))
            {
                let is_shared = |corner: Vector| {
                    second.shape.0.iter().any(|&other| (corner - other).length() < 0.5)
                };
                for (from, to) in first.shape.sides().filter(|&(from, to)| {
                    is_shared(from) && is_shared(to) && (to - from).length() > 6.0
                }) {
                    let inset = (to - from).unit() * 2.6;
                    drawing.polygon(
                        &Polygon(vec![from + inset, to - inset]),
                        &format!(r#" stroke="{}" stroke-width="3""#, colour.code()),
                        "",
                    );
                }
            }
        }
        Ok(())
    }

    /// Draws the colours of `position` and the arrows of `effect`, without captions below.
    pub fn draw(
        &self,
        position: &Permutation,
        effect: &Permutation,
        arrows: Option<bool>,
    ) -> Result<Drawing> {
        let (scene, layout, sticker_at) = (&self.scene, &self.puzzle.layout, position.inverse());
        self.budget.allocate::<[u8; 1000]>(layout.degree())?;
        let (mut drawing, tiles) = (Drawing::default(), self.tiles_showing(&sticker_at));
        drawing.group(r##" stroke="#222" stroke-width="2""##, |drawing| {
            scene.faces.iter().for_each(|face| drawing.polygon(face, r##" fill="#444""##, ""));
            for Tile { place, shape } in tiles.iter().chain(&scene.sides) {
                self.budget.spend(3000)?;
                let sticker = sticker_at.image(*place);
                let is_masked = self.is_masked.get(sticker as usize) == Some(&true);
                let colour = if is_masked { GREY } else { self.palette.colour(sticker) };
                let attributes = format!(r#" fill="{}" data-place="{place}""#, colour.code());
                let tip = layout.sticker_name(*place);
                match scene.style {
                    Style::Tokens => drawing.disc(Bounds::of([shape]), &attributes, &tip),
                    _ => drawing.polygon(shape, &attributes, &tip),
                }
            }
            Result::<_>::Ok(())
        })?;
        self.join_glued(&tiles, &sticker_at, &mut drawing)?;
        for (face, shade) in scene.faces.iter().zip(&scene.shades) {
            drawing.polygon(face, &format!(r##" fill="#000" fill-opacity="{shade:.2}" stroke="#222" stroke-width="3.5" pointer-events="none""##), "");
        }
        let paths = match arrows {
            Some(false) => Vec::new(),
            _ => arrows::cycle_paths(scene, layout, effect),
        };
        let count = paths.iter().map(|path| path.places.len() - 1).sum::<usize>();
        let has_arrows = count > 0 && arrows.unwrap_or(count <= MAX_ARROWS);
        let has_labels = layout.faces().is_empty() || !self.palette.markings.labels.is_empty();
        let may_number = arrows.is_none() && self.top.is_none() && scene.style == Style::Stickers;
        let (paths, tangled) = if has_arrows && may_number {
            arrows::untangled(scene, layout, paths)
        } else {
            (paths, Vec::new())
        };
        if has_arrows {
            self.budget.allocate::<[u8; 2000]>(count)?;

            arrows::draw(&mut drawing, scene, layout, &paths, has_labels, self.budget)?;
        }
        for Tile { place, shape } in &tiles {
            self.budget.spend(2000)?;
            let has_text = |sticker| !self.palette.annotation(sticker).is_empty();
            let is_labelled = layout.place_stickers(*place).any(has_text)
                || !self.palette.markings.labels.is_empty();
            // An unnumbered centre's label is only its twist, which the arrows show already.
            let piece = layout.locate(*place).map(|(piece, _)| piece);
            let is_plain_centre = piece.is_some_and(|piece| piece.is_centre() && piece.number == 0)
                && self.palette.markings.labels.is_empty();
            if is_labelled && !(has_arrows && scene.style == Style::Stickers && is_plain_centre) {
                let (sticker, text) =
                    (sticker_at.image(*place), self.palette.annotation(sticker_at.image(*place)));
                let size = (0.45 * shape.width())
                    .min(16.0)
                    .min(0.85 * Bounds::of([shape]).width() / Drawing::text_width(&text, 1.0));
                let ink = self.palette.colour(sticker).ink().code();
                // An edge in the sticker's colour keeps the label readable where an arrow passes under it.
                let paint = self.palette.colour(sticker).code();
                let halo = if has_arrows {
                    format!(r#" stroke="{paint}" stroke-width="3" paint-order="stroke""#)
                } else {
                    String::new()
                };
                let attributes =
                    format!(r#" fill="{ink}"{halo} data-label="{place}" pointer-events="none""#);
                drawing.text(shape.centre(), size, Align::Middle, &text, &attributes);
            }
        }
        for Caption { point, align, text } in scene.captions.iter().filter(|c| !c.text.is_empty()) {
            let halo = r##" fill="#555" stroke="#fff" stroke-width="3" paint-order="stroke""##;
            drawing.text(*point, 12.0, *align, text, halo);
        }
        arrows::draw_numbered(&mut drawing, scene, layout, &tangled, has_labels);
        Ok(drawing)
    }
}
