//! The built-in `export`: what can be written in which format, and which options each takes.

use std::rc::Rc;

use super::data_files::{grid, json_text};
use crate::base::wording::{one_of, quoted};
use crate::base::{Result, error};
use crate::draw::svg::{Drawing, chart};
use crate::formats::table::TableFormat;
use crate::lang::eval::Parameter::*;
use crate::lang::eval::{Builtin, Call};
use crate::lang::value::Value;

pub const BUILTINS: &[Builtin] = &[Builtin {
    name: "export",
    parameters: &[
        Required("x"),
        Optional("file"),
        Named("format"),
        Named("view"),
        Named("arrows"),
        Named("start"),
        Named("title"),
        Named("caption"),
        Named("labels"),
        Named("grey"),
        Named("log"),
        Named("axes"),
        Named("columns"),
        Named("scale"),
        Named("headings"),
    ],
    summary: "Writes `x` to a file, in the format that the file's ending or `format:` names. Without a file, it gives the \
        text as a string. `\"svg\"`, `\"png\"`, `\"pdf\"` and `\"tikz\"` draw a position or a list of them, a table as a \
        chart, numbers as a plot, or groups as a lattice. `\"html\"` is a page that steps through a maneuver, from the \
        position `start:`. `\"csv\"`, `\"markdown\"`, `\"latex\"` and `\"json\"` hold a table's counts, or your own rows: a \
        list of records, or of lists under `headings:`. A string is written as it is. For a position, `view:` is `\"net\"`, \
        `\"3d\"`, `\"last_layer\"`, `\"oll\"` or `\"pll\"`, and `arrows:` says whether to draw where the pieces go. For a \
        group it is `\"normal\"`, `\"subgroups\"`, `\"classes\"` or `\"cayley\"`, and for numbers `\"bars\"`, `\"line\"` or \
        `\"points\"`. A picture takes a `title:`, a `caption:`, `labels:`, `grey: true` and a `scale:`; a plot also \
        `log: true` and the titles of its `axes:`.",
    examples: &[
        ("{export(distances(<R>), format: \"csv\")}", "{\"distance,positions\\n0,1\\n1,3\"}"),
        (
            "export({{move: m, order: order(m)} for m in {R, R U}}, format: \"csv\")",
            "move,order\nR,4\nR U,105",
        ),
    ],
    body: export,
}];

const PICTURES: [&str; 4] = ["svg", "png", "pdf", "tikz"];
const ROWS: [&str; 4] = ["csv", "markdown", "latex", "json"];

/// Other names and endings of formats.
const SYNONYMS: [(&str, &str); 4] =
    [("md", "markdown"), ("htm", "html"), ("tex", "latex"), ("txt", "text")];

/// What a format makes of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Positions,
    Page,
    Chart,
    Counts,
    Groups,
    Plot,
    Rows,
    Json,
    Text,
}

impl Output {
    /// The formats that `value` can be written in, each with what it then is.
    fn choices(value: &Value) -> Vec<(&'static str, Self)> {
        let pictures = |output| PICTURES.map(|format| (format, output)).to_vec();
        let rows = ROWS
            .map(|format| (format, if format == "json" { Self::Json } else { Self::Rows }))
            .to_vec();
        match value {
            Value::Table(_) => {
                [pictures(Self::Chart), ROWS.map(|format| (format, Self::Counts)).to_vec()].concat()
            }
            Value::Permutation(_) => {
                [pictures(Self::Positions), vec![("html", Self::Page)]].concat()
            }
            Value::Group(_) => pictures(Self::Groups),
            Value::Text(_) => vec![("text", Self::Text)],
            Value::List(items) => match items.first() {
                Some(Value::Permutation(_)) => [pictures(Self::Positions), rows].concat(),
                Some(Value::Group(_)) => [pictures(Self::Groups), rows].concat(),
                Some(_) => [pictures(Self::Plot), rows].concat(),
                None => rows,
            },
            Value::Map(_) => [pictures(Self::Plot), rows].concat(),
            _ => Vec::new(),
        }
    }

    /// Whether it takes the option `name`.
    fn takes(self, name: &str, format: &str) -> bool {
        match name {
            "title" | "caption" | "grey" => PICTURES.contains(&format),
            "scale" => PICTURES[1..].contains(&format),
            "view" => matches!(self, Self::Positions | Self::Page | Self::Groups | Self::Plot),
            "labels" => matches!(self, Self::Positions | Self::Groups),
            "arrows" | "columns" => self == Self::Positions,
            "start" => self == Self::Page,
            "log" => matches!(self, Self::Chart | Self::Plot),
            "axes" => self == Self::Plot,
            "headings" => self == Self::Rows,
            _ => true,
        }
    }
}

fn export(call: &mut Call) -> Result<Value> {
    let (value, budget) = (call.get::<Value>("x")?, call.budget);
    let (format, output) = call.export_format(&value)?;
    let mut names = call.parameters.iter().map(|parameter| parameter.name());
    if let Some(name) = names.find(|name| call.given(name).is_some() && !output.takes(name, format))
    {
        return Err(
            call.blame(name, error!("`{name}:` does not go with {} as {format}", value.kind()))
        );
    }
    let (file, _task) = (call.file("file")?, budget.task("drawing"));
    let text = match (output, &value) {
        (Output::Text, _) => value.text(budget)?,
        (Output::Json, _) => json_text(&value, budget)?,
        (Output::Page, _) => call.stepper_page(call.get("x")?)?,
        (Output::Counts, Value::Table(distances)) => {
            budget.allocate::<[u8; 1000]>(distances.table.rows.len())?;
            TableFormat::from_name(format)
                .expect("a table has each format for rows")
                .write(&distances.table, &distances.text)
        }
        (Output::Rows, _) => {
            let headings =
                call.given("headings").map(|_| call.items::<Rc<str>>("headings")).transpose()?;
            let headings =
                headings.map(|headings| headings.iter().map(ToString::to_string).collect());
            let grid =
                grid(&value, headings, budget).map_err(|error| call.blame("headings", error))?;
            match format {
                "csv" => grid.csv(),
                "markdown" => grid.markdown(),
                _ => grid.latex(),
            }
        }
        _ => call.figure(output, &value)?,
    };
    let is_binary = matches!(format, "png" | "pdf");
    if is_binary && file.is_none() {
        return Err(call
            .blame("format", error!("{} is not text, so it needs a file", format.to_uppercase())));
    }
    let bytes = if PICTURES[1..].contains(&format) {
        call.printed(&text, format)?
    } else {
        text.into_bytes()
    };
    let Some(file) = file else {
        Value::check_text_size(bytes.len(), budget)?;
        return Ok(String::from_utf8_lossy(&bytes).into_owned().into());
    };
    let line_end: &[u8] = if is_binary || bytes.ends_with(b"\n") { b"" } else { b"\n" };
    file.write(call.evaluator.host, |output| {
        output.write_all(&bytes).and_then(|()| output.write_all(line_end))
    })?;
    Ok(Value::Nothing)
}

impl Call<'_, '_> {
    /// The format that `format:` names, or else the file's ending.
    fn export_format(&self, value: &Value) -> Result<(&'static str, Output)> {
        let (choices, kind) = (Output::choices(value), value.kind());
        if choices.is_empty() {
            return Err(
                self.mismatch("x", "a position, a table, a group, a list, a map or a string")
            );
        }
        let hint = format!(
            "{kind} is written as {}",
            one_of(choices.iter().map(|(format, _)| format!("\"{format}\"")))
        );
        let named = |name: &str| choices.iter().copied().find(|&(format, _)| format == name);
        let find = |name: &str| {
            let name = name.to_lowercase();
            let synonym =
                SYNONYMS.iter().find(|(synonym, _)| *synonym == name).map(|&(_, format)| format);
            // The ending of LaTeX means a table, unless there are no rows or the options are a picture's.
            let is_picture = || {
                named("latex").is_none()
                    || ["view", "title", "grey", "log", "axes", "scale"]
                        .iter()
                        .any(|option| self.given(option).is_some())
            };
            if name == "tex" && is_picture() {
                named("tikz")
            } else {
                named(synonym.unwrap_or(&name))
            }
        };
        match (self.optional::<Rc<str>>("format")?, self.optional::<Rc<str>>("file")?) {
            (Some(name), _) => find(&name).ok_or_else(|| {
                self.blame(
                    "format",
                    error!("there is no format {} for {kind}", quoted(&name)).hint(hint),
                )
            }),
            (None, Some(file)) => {
                named("text").or_else(|| find(file.rsplit_once('.')?.1)).ok_or_else(|| {
                    let save = matches!(value, Value::Table(_))
                        .then_some("`save` stores the table itself");
                    self.blame(
                        "file",
                        error!("this file's ending names no format for {kind}")
                            .hint(hint)
                            .maybe_hint(save),
                    )
                })
            }
            (None, None) => Err(error!("`export` needs a file or a `format:`").hint(hint)),
        }
    }

    /// The picture of `value`, as SVG.
    fn figure(&mut self, output: Output, value: &Value) -> Result<String> {
        let (mut drawing, name): (Drawing, String) = match (output, value) {
            (_, Value::Table(distances)) => {
                self.budget.allocate::<[u8; 1000]>(distances.table.rows.len())?;
                let is_logarithmic = self.optional("log")?.unwrap_or(false);
                (
                    chart(
                        &distances.table,
                        &distances.text,
                        is_logarithmic,
                        self.caption()?.as_deref(),
                    ),
                    distances.text.clone(),
                )
            }
            (_, Value::Permutation(position)) => {
                self.positions_figure(std::slice::from_ref(position))?
            }
            (Output::Positions, _) => self.positions_figure(&self.items("x")?)?,
            (Output::Groups, _) => self.groups_figure(value)?,
            _ => (self.plot_figure(value)?, "A plot".into()),
        };
        let title = self
            .optional::<Value>("title")?
            .map(|title| self.figure_text("title", &title))
            .transpose()?;
        title.iter().for_each(|title| drawing.title(title));
        if self.is_grey()? {
            drawing.make_grey();
        }
        Ok(drawing.into_svg(&title.unwrap_or(name)))
    }

    /// The picture `svg` as PNG, PDF or TikZ.
    #[cfg(feature = "print")]
    fn printed(&mut self, svg: &str, format: &str) -> Result<Vec<u8>> {
        use crate::base::Diagnostic;
        use crate::draw::print::Printable;
        use crate::lang::value::Number;

        let scale =
            self.optional::<Number>("scale")?.map_or(Ok(1.0), |scale| scale.try_to_f64())? as f32;
        if !(0.05..=20.0).contains(&scale) {
            return Err(self.blame("scale", error!("`scale:` is from 0.05 to 20")));
        }
        let picture = Printable::new(svg, self.budget)?;
        if let Some(text) = picture.missing_text().filter(|_| format != "tikz") {
            let warning = Diagnostic::warning(format!(
                "the built-in font lacks a character of {}",
                quoted(text)
            ));
            self.warn(&self.blame("file", warning.hint("SVG and TikZ use the reader's fonts")));
        }
        match format {
            // Twice the SVG's pixels are 192 to the inch, which is sharp on paper.
            "png" => picture.png(2.0 * scale, self.budget),
            "pdf" => picture.pdf(scale),
            _ => Ok(picture.tikz(scale).into_bytes()),
        }
    }

    #[cfg(not(feature = "print"))]
    fn printed(&mut self, _svg: &str, format: &str) -> Result<Vec<u8>> {
        Err(error!("this build of twyst cannot write {format}")
            .hint("SVG needs nothing more; the `twyst` command has the feature `print`, which writes this"))
    }
}
