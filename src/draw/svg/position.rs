//! Drawing positions in one view of a puzzle.

use std::rc::Rc;
use std::str::FromStr;

use super::arrows;
use super::drawing::{Align, Drawing};
use super::layer::{is_in_layer, top_face};
use super::scene::{Scene, Style};
use crate::base::wording::{one_of, quoted, shorten, with_commas};
use crate::base::{Budget, Diagnostic, Result, error, limits};
use crate::draw::area::Area;
use crate::draw::palette::Palette;
use crate::draw::plan::{Plan, Tile};
use crate::perm::{Permutation, Point};
use crate::puzzle::{Colour, Element, Puzzle};

/// More arrows than this hide the picture, so they are drawn only when asked for.
const MOST_ARROWS: usize = 40;
const LONGEST_CAPTION: usize = 300;
const YELLOW: Colour = Colour::new(0xFFE010);
const GREY: Colour = Colour::new(0x909090);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Net,
    Solid,
    LastLayer,
    /// These two draw the case that a maneuver solves, as algorithm sheets do.
    Orientation,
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
        let known =
            VIEWS.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name.replace([' ', '-'], "_")));
        known.map(|&(_, view)| view).ok_or_else(|| {
            let names = one_of(VIEWS.map(|(name, _)| format!("\"{name}\"")));
            error!("there is no view {}", quoted(name)).hint(format!("`view:` takes {names}"))
        })
    }
}

pub struct Artist<'a> {
    puzzle: &'a Rc<Puzzle>,
    pub(crate) palette: Palette<'a>,
    scene: Scene,
    view: View,
    /// The face that a view of the last layer shows.
    top: Option<usize>,
    budget: &'a Budget,
}

impl<'a> Artist<'a> {
    pub fn new(puzzle: &'a Rc<Puzzle>, view: View, budget: &'a Budget) -> Result<Self> {
        let layout = &puzzle.layout;
        if layout.stickers().len() > limits::DRAWN_STICKERS {
            let limit = with_commas(limits::DRAWN_STICKERS);
            return Err(error!(
                "{} is too large to draw: the limit is {limit} stickers",
                puzzle.name
            ));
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
            View::Net => Scene::flat(Plan::of(puzzle, budget)?, &palette),
            View::Solid => Scene::solid(&body()?, layout),
            _ => {
                let body = body()?;
                let face = *top.insert(top_face(&body));
                if body.faces[face].stickers.is_empty() {
                    return Err(error!("{} has no stickers on its top face", puzzle.name));
                }
                if view == View::Orientation {
                    palette.colours.fill(GREY);
                    palette.colours[face] = YELLOW;
                } else if view == View::Permutation && body.faces.len() == 6 {
                    // Speedcubers start with white, so they hold the cube as after `z2`.
                    let colours = palette.colours.clone();
                    for (own, face) in body
                        .faces
                        .iter()
                        .enumerate()
                        .filter(|(_, face)| face.normal.0[2].abs() < 0.5)
                    {
                        let opposite = body
                            .faces
                            .iter()
                            .position(|other| other.normal.dot(face.normal) < -0.5);
                        palette.colours[own] = colours[opposite.unwrap_or(own)];
                    }
                }
                Scene::last_layer(&body, layout)
            }
        };
        Ok(Self { puzzle, palette, scene, view, top, budget })
    }

    /// The position after `element`, with its moves and its cycles in words. `arrows` overrules the
    /// choice of whether to draw those.
    pub fn captioned(&self, element: &Element, arrows: Option<bool>) -> Result<Drawing> {
        let is_case = matches!(self.view, View::Orientation | View::Permutation);
        let effect =
            if is_case { self.upright(&element.permutation)? } else { element.permutation.clone() };
        let arrows = arrows.or((self.view == View::Orientation).then_some(false));
        let position = if is_case { effect.inverse() } else { effect.clone() };
        let mut drawing = self.draw(&position, &effect, arrows)?;
        if element.maneuver.is_some() || is_case {
            let text = element
                .text(self.budget)
                .or_else(|why| if why.is_mistake() { Ok("…".into()) } else { Err(why) })?;
            drawing.caption(&shorten(&text, LONGEST_CAPTION), r#" font-weight="bold""#);
        }
        let layout = &self.puzzle.layout;
        if !is_case {
            drawing.caption(
                &shorten(&layout.cycles_text(&effect), LONGEST_CAPTION),
                r##" fill="#555""##,
            );
        }
        let is_hidden = |own: Point| {
            self.top.is_some_and(|top| !is_in_layer(layout, top, own))
                && self.puzzle.look(effect.image(own)) != self.puzzle.look(own)
        };
        if effect.moved().any(is_hidden) {
            drawing.caption("also moves pieces that are not shown", r##" fill="#c01818""##);
        }
        Ok(drawing)
    }

    /// With the rotation after it that leaves the most at home below the last layer.
    fn upright(&self, effect: &Permutation) -> Result<Permutation> {
        let is_below =
            |&own: &Point| self.top.is_some_and(|top| !is_in_layer(&self.puzzle.layout, top, own));
        let held =
            self.puzzle.holds(self.budget)?.into_iter().map(|hold| effect.then(&hold.permutation));
        Ok(held
            .min_by_key(|own| own.moved().filter(is_below).count())
            .unwrap_or_else(|| effect.clone()))
    }

    /// The colours of `position`, and the arrows of `effect`.
    pub fn draw(
        &self,
        position: &Permutation,
        effect: &Permutation,
        arrows: Option<bool>,
    ) -> Result<Drawing> {
        let (scene, layout, sitting) = (&self.scene, &self.puzzle.layout, position.inverse());
        self.budget.allocate::<[u8; 1000]>(layout.degree())?;
        let mut drawing = Drawing::default();
        drawing.group(r##" stroke="#222" stroke-width="2""##, |drawing| {
            scene.faces.iter().for_each(|face| drawing.polygon(face, r##" fill="#444""##, ""));
            for Tile { place, shape } in scene.tiles.iter().chain(&scene.sides) {
                self.budget.spend(3000)?;
                let colour = self.palette.colour(sitting.image(*place));
                let attributes = format!(r#" fill="{}" data-place="{place}""#, colour.code());
                match scene.style {
                    Style::Tokens => {
                        drawing.disc(Area::of([shape]), &attributes, &layout.sticker_name(*place))
                    }
                    _ => drawing.polygon(shape, &attributes, &layout.sticker_name(*place)),
                }
            }
            Result::<_>::Ok(())
        })?;
        let trails =
            if arrows == Some(false) { Vec::new() } else { arrows::trails(scene, layout, effect) };
        let count = trails.iter().map(|trail| trail.places.len() - 1).sum::<usize>();
        let has_arrows = count > 0 && arrows.unwrap_or(count <= MOST_ARROWS);
        if has_arrows {
            self.budget.allocate::<[u8; 2000]>(count)?;
            arrows::draw(&mut drawing, scene, layout, &trails, self.budget)?;
        }
        for Tile { place, shape } in &scene.tiles {
            self.budget.spend(2000)?;
            let is_labelled =
                layout.whole_place(*place).any(|own| !self.palette.mark(own).is_empty());
            // The label of a centre is its twist, which the arrows tell too.
            let is_told = has_arrows
                && scene.style == Style::Stickers
                && layout
                    .slot(*place)
                    .is_some_and(|(piece, _)| piece.is_centre() && piece.number == 0);
            if is_labelled && !is_told {
                let (sticker, size) = (sitting.image(*place), (0.45 * shape.width()).min(16.0));
                let ink = self.palette.colour(sticker).ink().code();
                let attributes =
                    format!(r#" fill="{ink}" data-label="{place}" pointer-events="none""#);
                drawing.text(
                    shape.centre(),
                    size,
                    Align::Middle,
                    &self.palette.mark(sticker),
                    &attributes,
                );
            }
        }
        for (point, align, text) in scene.captions.iter().filter(|(.., text)| !text.is_empty()) {
            let halo = r##" fill="#555" stroke="#fff" stroke-width="3" paint-order="stroke""##;
            drawing.text(*point, 12.0, *align, text, halo);
        }
        Ok(drawing)
    }
}
