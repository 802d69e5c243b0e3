//! What the player in `web/src/player/` needs in order to move a puzzle: a model of it, and the
//! turns of a maneuver. `web/src/player/model.ts` describes the JSON.
//!
//! A puzzle declares only permutations and a flat net. Its solid is that net folded up, or for the
//! likes of Square-1 built from `wedges`, and `layers` works out how a move turns it.

mod layers;
#[cfg(test)]
mod tests;
mod wedges;

use std::rc::Rc;

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::palette::Palette;
use super::plan::{Plan, Tile, tiles};

use super::svg::{Align, Renderer, Scene, Style, View, viewpoint};
use crate::base::wording::{shorten, with_commas};
use crate::base::{Budget, Result, bail, limits};
use crate::perm::{Permutation, Point};
use crate::puzzle::geometry::{Body, Frame, Polygon, Vector};
use crate::puzzle::{Element, Layout, Puzzle};
use layers::{Motion, Surface};
use wedges::Wedges;

const MAX_MOVE_LENGTH: usize = 200;
/// A player is nearly square, so its rows of pieces are short: twelve at least, or about twice as many as there are rows.
const MIN_ROW_WIDTH: f64 = 600.0;

pub struct Animator {
    pub puzzle: Rc<Puzzle>,
    pub model: Json,
    /// `None` if the puzzle is shown flat.
    surface: Option<Surface>,
}

impl Animator {
    /// Without a `view`, the model has the solid, if there is one, and the net.
    pub fn new(puzzle: &Rc<Puzzle>, view: Option<View>, budget: &Budget) -> Result<Self> {
        let Renderer { palette, mut scene, .. } = Renderer::new(puzzle, flat_view(view), budget)?;
        budget.allocate::<[u8; 4000]>(puzzle.layout.degree())?;
        if scene.style == Style::Boxes {
            let width = MIN_ROW_WIDTH.max(90.0 * (scene.tiles.len() as f64).sqrt());
            scene = Scene::flat(Plan::of(puzzle, budget)?, &palette, width);
        }
        let (palette, scene) = (&palette, &scene);
        let in_space = || match puzzle.body() {
            Some(body) => Some(solid(&body, &puzzle.layout)),
            None => Wedges::of(palette).map(|wedges| (wedges.json(), wedges.surface)),
        };
        let (solid, surface) =
            view.is_none_or(|view| view == View::Solid).then(in_space).flatten().unzip();
        if view == Some(View::Solid) && solid.is_none() {
            // This refuses, and says why.
            Renderer::new(puzzle, View::Solid, budget)?;
        }
        let views = solid.into_iter().chain((view != Some(View::Solid)).then(|| flat(scene)));
        let looks = (0..puzzle.layout.degree() as Point).map(|sticker| look(palette, sticker));
        let model = json!({ "name": puzzle.name, "looks": Json::from_iter(looks), "views": Json::from_iter(views) });
        Ok(Self { puzzle: puzzle.clone(), model, surface })
    }

    /// The turns of `element`, made from the position `start`. A bare permutation is one step.
    pub fn sequence(
        &self,
        element: &Element,
        start: &Permutation,
        budget: &Budget,
    ) -> Result<Json> {
        let (mut turns, mut steps) = (IndexSet::new(), Vec::new());
        let mut add = |turn: &Permutation, count: i64, text: &str| {
            let turn =
                turns.get_index_of(turn).unwrap_or_else(|| turns.insert_full(turn.clone()).0);
            steps.push(
                json!({ "turn": turn, "count": count, "text": shorten(text, MAX_MOVE_LENGTH) }),
            );
        };
        match &element.maneuver {
            None => add(&element.permutation, 1, &element.effect_text()),
            Some(maneuver) if maneuver.expanded_length() > limits::PAGE_MOVES => {
                let limit = with_commas(limits::PAGE_MOVES);
                bail!("this maneuver is too long to step through: the limit is {limit} moves");
            }
            Some(maneuver) => maneuver.for_each_turn(budget, &mut |turn, count| {
                budget.spend(10 * turn.permutation.width())?;
                let step = Element::of_move(&self.puzzle, turn).pow(&count);
                let text = step.usual_text(budget)?;
                match i32::try_from(count % &turn.order) {
                    Ok(count) => add(&turn.permutation, count.into(), &text),
                    Err(_) => add(&step.permutation, 1, &text),
                }
                Ok(())
            })?,
        }
        let turn = |turn: &Permutation| {
            budget.allocate::<[u8; 200]>(turn.width())?;
            let motion = self.surface.as_ref().and_then(|surface| surface.motion(turn));
            let motion = motion.map(|Motion { axis, cuts, angles }| json!({ "axis": axis.0, "cuts": cuts, "angles": angles }));
            Ok(json!({ "cycles": turn.cycles(), "motion": motion }))
        };
        let (sticker_at, places) = (start.inverse(), 0..self.puzzle.layout.degree() as Point);
        Ok(json!({
            "start": Json::from_iter(places.map(|place| sticker_at.image(place))),
            "turns": turns.iter().map(turn).collect::<Result<Json>>()?,
            "steps": steps,
        }))
    }
}

/// The view of a player that is not in space.
pub fn flat_view(view: Option<View>) -> View {
    view.filter(|&view| view != View::Solid).unwrap_or(View::Net)
}

fn look(palette: &Palette, sticker: Point) -> Json {
    if !palette.puzzle.layout.has_sticker(sticker) {
        return Json::Null;
    }
    let colour = palette.colour(sticker);
    json!({
        "kind": palette.puzzle.colour_class(sticker),
        "fill": colour.code(),
        "ink": colour.ink().code(),
        "mark": palette.annotation(sticker),
        "block": palette.block(sticker),
    })
}

/// Rounded, to keep a page small.
fn point(Vector(coordinates): Vector) -> Json {
    json!(coordinates.map(|along| (along * 1e4).round() / 1e4))
}

fn corners(shape: &Polygon) -> Json {
    shape.0.iter().copied().map(point).collect()
}

fn tile(Tile { place, shape }: &Tile) -> Json {
    json!({ "place": place, "corners": corners(shape) })
}

fn flat(scene: &Scene) -> Json {
    let captions =
        scene.captions.iter().filter(|caption| !caption.text.is_empty()).map(|caption| {
            let align = if matches!(caption.align, Align::Right) { "right" } else { "center" };
            json!({ "at": point(caption.point), "align": align, "text": caption.text })
        });
    let style = match scene.style {
        Style::Stickers => "stickers",
        Style::Tokens => "discs",
        Style::Boxes => "boxes",
    };
    json!({
        "kind": "flat",
        "style": style,
        "faces": Json::from_iter(scene.faces.iter().map(corners)),
        "tiles": Json::from_iter(scene.tiles.iter().chain(&scene.sides).map(tile)),
        "captions": Json::from_iter(captions),
    })
}

/// The view of a convex solid, and its surface.
fn solid(body: &Body, layout: &Layout) -> (Json, Surface) {
    let (mut faces, mut surface) = (Vec::new(), Surface::default());
    for face in &body.faces {
        // The tiles are merged in the plane of their face.
        let frame = Frame::new(face.normal, face.shape.0[0] - face.shape.centre());
        let flattened = face
            .stickers
            .iter()
            .map(|(place, shape)| (*place, shape.map(|corner| Vector(frame.coordinates(corner)))));
        let mut tiles = tiles(layout, flattened);
        for Tile { place, shape } in &mut tiles {
            *shape = shape.map(|corner| frame.point(corner.0));
            let is_merged = layout.piece_of(*place).is_some_and(|piece| piece.is_centre());
            let places = layout.place_stickers(*place).filter(|other| is_merged || other == place);
            places.for_each(|place| surface.add_tile(place, shape));
        }
        surface.axes.push(face.normal);
        surface
            .axes
            .extend(face.shape.sides().flat_map(|(from, to)| [from.unit(), (from + to).unit()]));
        faces.push(json!({ "corners": corners(&face.shape), "tiles": Json::from_iter(tiles.iter().map(tile)) }));
    }
    (json!({ "kind": "solid", "eye": point(viewpoint(body)), "faces": faces }), surface)
}
