//! Parsing a description such as `c f 0.5 f 0`, the 4x4x4: a solid, and then each cut's kind and
//! distance. The notation is that of cubing.js, `src/cubing/puzzle-geometry/PGPuzzles.ts`.

use std::fmt;

use super::distance;
use super::named::{named_description, names};
use super::solid::{GripKind, SOLIDS, Solid};
use crate::base::wording::{did_you_mean, one_of, quoted};
use crate::base::{At, Result, Span, bail, error, limits};

const EXAMPLE: &str = "a description is a solid and its cuts: `d f 0.7` is a megaminx";

pub struct Description {
    pub solid: Solid,
    pub cuts: Vec<Cut>,
}

/// A plane across every face, every edge or every vertex, at `distance` from the solid's centre.
pub struct Cut {
    pub kind: GripKind,
    pub distance: f64,
    /// The text of the distance.
    pub written: Span,
}

impl Description {
    pub fn read(source: &Span) -> Result<Self> {
        if let Some(named) = named_description(source.text()) {
            return Self::read(&Span::whole("the description", named, None));
        }
        let mut words = source.words(char::is_whitespace).peekable();
        let first = words.next().unwrap_or_else(|| source.clone());
        let Some(spec) = SOLIDS.iter().find(|spec| spec.letter.eq_ignore_ascii_case(first.text()))
        else {
            let solids = SOLIDS.iter().map(|spec| format!("`{}` ({})", spec.letter, spec.noun));
            let error = error!("expected a solid: {}", one_of(solids));
            return Err(error
                .at(&first)
                .maybe_hint(did_you_mean(source.text(), names()))
                .hint(EXAMPLE));
        };
        let (solid, mut cuts) = (Solid::new(spec), Vec::new());
        while let Some(word) = words.next() {
            let (kind, noun) = match word.text() {
                "f" | "F" => (GripKind::Face, "face"),
                "e" | "E" => (GripKind::Edge, "edge"),
                "v" | "V" => (GripKind::Vertex, "vertex"),
                _ => {
                    let error = error!("expected a cut: `f` (face), `e` (edge) or `v` (vertex)");
                    return Err(error
                        .at(&word)
                        .hint("each cut has its own letter: `c f 0.6 f 0.2`"));
                }
            };
            let Some(mut written) = words.next() else {
                let error = error!("this cut's distance from the centre is missing");
                return Err(error.at(&word).hint(EXAMPLE));
            };
            // A distance may have spaces in it, but only round its operators and brackets.
            let continues = |before: &Span, next: &Span| {
                before.text().ends_with(['+', '-', '*', '/', '('])
                    || next.text().starts_with(['+', '*', '/', '(', ')'])
                    || next.text() == "-"
            };
            while let Some(next) = words.next_if(|next| continues(&written, next)) {
                written = written.through(&next);
            }
            let Some(distance) = distance::evaluate(written.text()) else {
                bail!(&written => "expected a distance such as 0.7, 1/3 or 1/sqrt(3), but found {}", quoted(written.text()));
            };
            let [ahead, behind] = solid.extent(kind);
            if !(-behind + 1e-9..ahead - 1e-9).contains(&distance) {
                let note = format!("{noun} cuts lie between {:.4} and {ahead:.4}", -behind);
                return Err(error!("this cut misses the {}", spec.noun).at(&written).note(note));
            }
            if cuts.len() == limits::CUTS {
                bail!(&word => "too many cuts: the limit is {}", limits::CUTS);
            }
            cuts.push(Cut { kind, distance, written });
        }
        if cuts.is_empty() {
            return Err(error!("this {} has no cuts", spec.noun).at(source).hint(EXAMPLE));
        }
        Ok(Self { solid, cuts })
    }
}

/// As Twizzle writes it: in decimals of 15 digits. The cuts are sorted, so that the text depends
/// only on the puzzle.
impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.solid.spec.letter)?;
        self.sorted_cuts().into_iter().try_for_each(|(letter, distance)| {
            write!(f, " {letter} {}", format!("{distance:.14e}").parse().unwrap_or(distance))
        })
    }
}

impl Description {
    fn of_text(text: &str) -> Option<Self> {
        Self::read(&Span::whole("description", text.to_owned(), None)).ok()
    }

    /// Each cut as its letter and its distance.
    fn sorted_cuts(&self) -> Vec<(char, f64)> {
        let mut cuts =
            Vec::from_iter(self.cuts.iter().map(|cut| (cut.kind.letter(), cut.distance)));
        cuts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        cuts
    }
}

/// `text` as Twizzle writes it, if it is a description.
pub fn normalised_description(text: &str) -> Option<String> {
    (text.contains(' ') && named_description(text).is_none())
        .then(|| Description::of_text(text))?
        .map(|cuts| cuts.to_string())
}

/// Whether two descriptions have the same solid, and the same cuts to three decimal places.
pub fn describe_alike(a: &str, b: &str) -> bool {
    let Some((a, b)) = Description::of_text(a).zip(Description::of_text(b)) else { return false };
    let mut pairs = a.sorted_cuts().into_iter().zip(b.sorted_cuts());
    a.solid.spec.letter == b.solid.spec.letter
        && a.cuts.len() == b.cuts.len()
        && pairs.all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-3)
}
