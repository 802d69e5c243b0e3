//! Writing SVG. A drawing keeps track of the area that it covers.

use std::fmt::Write;

use crate::draw::area::{Area, at};
use crate::draw::text::width;
use crate::puzzle::geometry::{Polygon, Vector};

const MARGIN: f64 = 12.0;
/// A larger drawing is scaled down to this many pixels.
const WIDEST: f64 = 1100.0;
/// A character's width, at a generous guess, as a share of the font's size.
const CHARACTER: f64 = 0.6;
const CAPTION: f64 = 14.0;

/// `text` as it must stand in XML or HTML, where it can then be nothing but text.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' => _ = write!(escaped, "&#{};", u32::from(character)),
            '\n' | '\t' => escaped.push(character),
            '\r' => {}
            // XML cannot hold these in any form.
            '\u{FFFE}' | '\u{FFFF}' => escaped.push('\u{FFFD}'),
            _ => escaped.push(if character.is_control() { '\u{FFFD}' } else { character }),
        }
    }
    escaped
}

fn number(value: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (value * 10.0).round() / 10.0 + 0.0
}

pub fn pair(Vector([x, y, _]): Vector) -> String {
    format!("{},{}", number(x), number(y))
}

#[derive(Clone, Copy)]
pub enum Align {
    Middle,
    Right,
}

/// In pixels. Each `attributes` is SVG, with a space before it.
pub struct Drawing {
    body: String,
    pub area: Area,
}

impl Default for Drawing {
    fn default() -> Self {
        Self { body: String::new(), area: Area::EMPTY }
    }
}

impl Drawing {
    fn cover(&mut self, points: impl IntoIterator<Item = Vector>) {
        self.area = points.into_iter().fold(self.area, Area::with);
    }

    /// What `draw` adds takes its `attributes` from the group.
    pub fn group<T>(&mut self, attributes: &str, draw: impl FnOnce(&mut Self) -> T) -> T {
        _ = writeln!(self.body, "<g{attributes}>");
        let outcome = draw(self);
        self.body += "</g>\n";
        outcome
    }

    fn element(&mut self, name: &str, attributes: &str, tip: &str) {
        _ = match tip {
            "" => writeln!(self.body, "<{name}{attributes}/>"),
            _ => {
                writeln!(self.body, "<{name}{attributes}><title>{}</title></{name}>", escaped(tip))
            }
        };
    }

    /// A browser shows the `tip` under the pointer.
    pub fn polygon(&mut self, shape: &Polygon, attributes: &str, tip: &str) {
        self.cover(shape.0.iter().copied());
        let points = Vec::from_iter(shape.0.iter().copied().map(pair)).join(" ");
        self.element("polygon", &format!(r#" points="{points}"{attributes}"#), tip);
    }

    /// The largest circle in the square `area`.
    pub fn disc(&mut self, area: Area, attributes: &str, tip: &str) {
        self.cover(area.shape().0);
        let ([x, y, _], radius) = (area.centre().0.map(number), number(area.width() / 2.0));
        self.element("circle", &format!(r#" cx="{x}" cy="{y}" r="{radius}"{attributes}"#), tip);
    }

    /// `reach` are its outermost points.
    pub fn path(&mut self, path: &str, reach: impl IntoIterator<Item = Vector>, attributes: &str) {
        self.cover(reach);
        self.element("path", &format!(r#" d="{path}"{attributes}"#), "");
    }

    /// One line, with `point` at half its height.
    pub fn text(&mut self, point: Vector, size: f64, align: Align, text: &str, attributes: &str) {
        let (anchor, before) = match align {
            Align::Middle => ("middle", 0.5),
            Align::Right => ("end", 1.0),
        };
        let length = Self::length_of(text, size);
        self.cover(
            [at(-before * length, -0.6 * size), at((1.0 - before) * length, 0.6 * size)]
                .map(|own| point + own),
        );
        let [x, y, _] = (point + at(0.0, 0.35 * size)).0.map(number);
        _ = writeln!(
            self.body,
            r#"<text x="{x}" y="{y}" font-size="{}" text-anchor="{anchor}"{attributes}>{}</text>"#,
            number(size),
            escaped(text)
        );
    }

    pub fn length_of(text: &str, size: f64) -> f64 {
        CHARACTER * size * width(text) as f64
    }

    /// Puts `text` under all that is drawn, in as many lines as it takes.
    pub fn caption(&mut self, text: &str, attributes: &str) {
        let size = CAPTION * (self.area.width() / WIDEST).max(1.0);
        let (middle, room) = (self.area.centre().0[0], self.area.width().max(200.0));
        let mut lines = Vec::<String>::new();
        // A cycle is broken only if it needs more than a line.
        let words = text.split_inclusive(')').flat_map(|part| {
            let is_long = Self::length_of(part, size) > room;
            part.split_inclusive(move |own| is_long && own == ' ')
        });
        for word in words {
            match lines.last_mut() {
                Some(line) if Self::length_of(&format!("{line}{word}"), size) <= room => {
                    *line += word
                }
                _ => lines.push(word.to_owned()),
            }
        }
        self.area.bottom += 0.5 * size;
        for line in lines {
            let point = at(middle, self.area.bottom + 0.7 * size);
            self.text(point, size, Align::Middle, line.trim(), attributes);
        }
    }

    /// The drawings in rows of `across`, with their tops level.
    pub fn grid(drawings: Vec<Self>, across: usize) -> Self {
        let room = drawings.iter().map(|own| own.area.width()).fold(0.0, f64::max) + 2.0 * MARGIN;
        let (mut whole, mut top) = (Self::default(), 0.0);
        for row in drawings.chunks(across) {
            for (part, column) in row.iter().zip(0..) {
                let shift =
                    at(room * f64::from(column) - part.area.centre().0[0], top - part.area.top);
                let attributes = format!(r#" transform="translate({})""#, pair(shift));
                whole.group(&attributes, |whole| whole.body += &part.body);
                whole.cover(part.area.shape().0.into_iter().map(|corner| corner + shift));
            }
            top = whole.area.bottom + 2.0 * MARGIN;
        }
        whole
    }

    /// A whole `<svg>` element, which is a file and can also stand in a page.
    pub fn finish(self, title: &str) -> String {
        let Area { left, top, .. } = self.area;
        let [x, y] = [left, top].map(|own| (own - MARGIN).floor());
        let [across, down] =
            [self.area.width(), self.area.height()].map(|own| (own + 2.0 * MARGIN).ceil());
        let [width, height] = [across, down].map(|own| (own * (WIDEST / across).min(1.0)).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x} {y} {across} {down}\" \
             width=\"{width}\" height=\"{height}\" role=\"img\" font-family=\"sans-serif\" \
             stroke-linejoin=\"round\" stroke-linecap=\"round\">\n<title>{}</title>\n\
             <rect x=\"{x}\" y=\"{y}\" width=\"{across}\" height=\"{down}\" fill=\"#fff\"/>\n{}</svg>",
            escaped(title),
            self.body
        )
    }
}
