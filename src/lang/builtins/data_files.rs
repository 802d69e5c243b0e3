//! A program's own data: reading text, CSV and JSON files, and the rows that `export` writes.

use std::rc::Rc;

use indexmap::IndexSet;

use crate::base::wording::{counted, quoted};
use crate::base::{At, Budget, Diagnostic, Result, Span, bail, cannot_read, deep, error};
use crate::formats::json::Json;
use crate::formats::rows::{Cell, Grid, Sheet};
use crate::lang::eval::Parameter::*;
use crate::lang::eval::{Builtin, Call};
use crate::lang::value::{Map, Number, Value};
use crate::syntax::characters::{is_line_end, is_space};
use crate::syntax::decode;

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "read_text",
        parameters: &[Required("file")],
        summary: "The text of a file, with `\\n` for each line end. `lines` makes a list of it.",
        examples: &[],
        body: |call| {
            Ok(source(call)?.text().replace("\r\n", "\n").replace(is_line_end, "\n").into())
        },
    },
    Builtin {
        name: "read_csv",
        parameters: &[
            Required("file"),
            Named("headings"),
            Named("separator"),
            Named("numbers"),
            Named("decimal"),
        ],
        summary: "The rows of a CSV file, each as a record with a field for each heading. With `headings: false`, each \
            is a list. The separator is found, unless it is given. A column that holds only numbers gives numbers, \
            unless `numbers: false`; any other cell is a string, which `alg` can read as moves. With `decimal: \",\"` or \
            `\".\"`, numbers have that mark, and may have their thousands separated.",
        examples: &[],
        body: read_csv,
    },
    Builtin {
        name: "read_json",
        parameters: &[Required("file")],
        summary: "The value in a JSON file. An object is a record, an array is a list, and `null` is `\"\"`, like an empty cell.",
        examples: &[],
        body: |call| from_json(&Json::parse(&source(call)?)?, 0, call.budget),
    },
];

/// Each level of JSON is parsed anew, so the depth must be small.
const MAX_JSON_DEPTH: usize = 100;

/// The text of the argument `file`.
fn source(call: &mut Call) -> Result<Span> {
    let file = call.file("file")?.expect("it is required");
    let (path, bytes) = call
        .evaluator
        .host
        .read_file(&file.path)
        .map_err(|cause| file.blame(cannot_read(&file.name, &cause)))?;
    // The file may have changed by the time a saved session is loaded.
    call.evaluator.is_unrepeatable = true;
    let text = decode(&bytes)
        .map_err(|error| file.blame(error.prefixed(&format!("cannot read {}", file.name))))?;
    Ok(Span::whole(&file.name, text, Some(path)))
}

fn read_csv(call: &mut Call) -> Result<Value> {
    let separator = match call.optional::<Rc<str>>("separator")?.as_deref().map(str::as_bytes) {
        None => None,
        Some(&[separator]) if !b"\"\r\n".contains(&separator) => Some(separator),
        Some(_) => {
            return Err(call.blame(
                "separator",
                error!("a separator is one plain character, such as \";\" or \"\\t\""),
            ));
        }
    };
    let mark = match call.optional::<Rc<str>>("decimal")?.as_deref() {
        None => None,
        Some(mark @ ("," | ".")) => mark.chars().next(),
        Some(_) => return Err(call.blame("decimal", error!("the decimal mark is \",\" or \".\""))),
    };
    let (has_headings, has_numbers) =
        (call.optional("headings")?.unwrap_or(true), call.optional("numbers")?.unwrap_or(true));
    let (Sheet { headings, rows }, budget) =
        (Sheet::read(&source(call)?, separator, has_headings, call.budget)?, call.budget);
    let columns = || 0..rows.first().map_or(0, Vec::len);
    let cells =
        |column: usize| rows.iter().map(move |row| &*row[column]).filter(|cell| !cell.is_empty());
    let is_numeric =
        |column: usize, mark| has_numbers && cells(column).all(|cell| number(cell, mark).is_some());
    // `1,200` has two readings, and in a file that has such numbers so does `1.200`.
    let is_doubtful = |&column: &usize| {
        mark.is_none()
            && !is_numeric(column, None)
            && [',', '.'].iter().any(|&mark| is_numeric(column, Some(mark)))
    };
    let doubtful = columns()
        .find(is_doubtful)
        .and_then(|column| cells(column).find(|cell| number(cell, None).is_none()));
    if let Some(cell) = doubtful {
        let warning = Diagnostic::warning(format!("the column with {} is read as strings, since such a number has two readings", quoted(cell)))
        .hint("say which mark comes before the decimals, by `decimal: \",\"` or `decimal: \".\"`; `numbers: false` keeps all cells as strings");
        call.warn(&call.blame("file", warning));
    }
    let has_one_reading = |column: usize| {
        doubtful.is_none()
            || !is_numeric(column, Some(','))
            || cells(column).all(|cell| !cell.contains('.'))
    };
    let numeric =
        Vec::from_iter(columns().map(|column| is_numeric(column, mark) && has_one_reading(column)));
    let headings = Vec::from_iter(headings.into_iter().map(Value::from));
    Value::try_list(rows.into_iter().map(|row| {
        budget.spend(200 * row.len())?;
        let cell = |(text, &is_numeric): (String, &bool)| {
            is_numeric
                .then(|| number(&text, mark))
                .flatten()
                .map_or_else(|| Value::from(text), Value::from)
        };
        let cells = row.into_iter().zip(&numeric).map(cell);
        if has_headings {
            Ok(Map::of(headings.iter().cloned().zip(cells), budget)?.into())
        } else {
            Value::list(cells)
        }
    }))
}

/// The number in a cell. If its decimal `mark` is known, its digits may be in groups of three.
fn number(cell: &str, mark: Option<char>) -> Option<Number> {
    let (whole, rest) = cell
        .split_once(mark.unwrap_or('.'))
        .map_or((cell, String::new()), |(whole, rest)| (whole, format!(".{rest}")));
    let groups = Vec::from_iter(
        whole.split(|c: char| mark.is_some() && (matches!(c, ',' | '.') || is_space(c))),
    );
    let first = groups[0].trim_start_matches('-');
    let is_grouped = groups.len() == 1
        || first.len() <= 3 && first != "0" && groups[1..].iter().all(|group| group.len() == 3);
    // A leading zero or a bare letter marks a code, such as `007` or `1e5`, which a number would not keep.
    let is_code = first.len() > 1 && first.starts_with(['0', '+'])
        || first.contains(['e', 'E']) && !first.contains(['-', '+']);
    Number::parse(&(groups.concat() + &rest)).filter(|_| is_grouped && !is_code)?.ok()
}

fn from_json(json: &Json, depth: usize, budget: &Budget) -> Result<Value> {
    let text = json.span.text();
    budget.spend(100 + text.len())?;
    if depth > MAX_JSON_DEPTH {
        bail!(&json.span.subspan(0..1) => "this JSON is nested too deep: the limit is {MAX_JSON_DEPTH} levels");
    }
    let inner = |json: &Json| deep(|| from_json(json, depth + 1, budget));
    match text.as_bytes()[0] {
        b'[' => Value::try_list(json.items(budget)?.iter().map(inner)),
        b'{' => {
            let fields =
                json.object()?.fields.into_iter().map(|(name, value)| Ok((name, inner(&value)?)));
            Ok(Map::of(fields.collect::<Result<Vec<_>>>()?, budget)?.into())
        }
        b'"' => json.text().map(Value::from),
        b'n' => Ok(String::new().into()),
        letter @ (b't' | b'f') => Ok((letter == b't').into()),
        _ => Number::parse(text)
            .unwrap_or_else(|| Err(error!("this number is too large")))
            .map(Value::from)
            .at(&json.span),
    }
}

/// `value` as JSON. An integer keeps all its digits, and what JSON has no form for is written as its text.
pub fn json_text(value: &Value, budget: &Budget) -> Result<String> {
    let string = |value: &Value| Ok(serde_json::Value::String(value.text(budget)?).to_string());
    let enclosed = |open: char, parts: Result<Vec<String>>, close: char| {
        let parts = parts?;
        let total = parts.iter().map(String::len).sum::<usize>();
        Value::check_text_size(total, budget)?;
        Ok(if total < 72 {
            format!("{open}{}{close}", parts.join(", "))
        } else {
            format!("{open}\n  {}\n{close}", parts.join(",\n").replace('\n', "\n  "))
        })
    };
    budget.spend(100)?;
    deep(|| match value {
        Value::List(items) => {
            enclosed('[', items.iter().map(|item| json_text(item, budget)).collect(), ']')
        }
        Value::Map(map) => enclosed(
            '{',
            map.iter()
                .map(|(key, value)| Ok(format!("{}: {}", string(key)?, json_text(value, budget)?)))
                .collect(),
            '}',
        ),
        Value::Boolean(_) => value.text(budget),
        Value::Number(number) if number.is_integer() || number.is_decimal() => value.text(budget),
        _ => string(value),
    })
}

/// The rows of `value`: a list of records, of lists or of single values, or a map, which has a row for each key.
pub fn grid(value: &Value, headings: Option<Vec<String>>, budget: &Budget) -> Result<Grid> {
    let mut bytes = 0;
    let mut cell = |value: &Value| {
        let text = value.text(budget)?;
        bytes += 10 + text.len();
        budget.spend(100).and_then(|()| Value::check_text_size(bytes, budget))?;
        Ok(Cell { text, is_number: matches!(value, Value::Number(_)) })
    };
    let (mut rows, mut fields) = (Vec::<Vec<Cell>>::new(), IndexSet::new());
    match value {
        Value::Map(map) => {
            rows = map
                .iter()
                .map(|(key, value)| Ok(vec![cell(key)?, cell(value)?]))
                .collect::<Result<_>>()?
        }
        Value::List(items) => {
            let are_records = items.iter().all(|item| matches!(item, Value::Map(_)));
            for item in items.iter() {
                let mut row = Vec::new();
                match item {
                    Value::Map(record) if are_records => {
                        for (name, value) in record.iter() {
                            let column = fields.insert_full(name.text(budget)?).0;
                            budget.allocate::<Cell>(column)?;
                            row.resize_with(row.len().max(column + 1), Cell::default);
                            row[column] = cell(value)?;
                        }
                    }
                    Value::List(values) => {
                        row = values.iter().map(&mut cell).collect::<Result<_>>()?
                    }
                    single => row.push(cell(single)?),
                }
                budget.push(&mut rows, row)?;
            }
        }
        _ => return Err(value.mismatch("a list of rows, or a map")),
    }
    let headings = headings.or((!fields.is_empty()).then(|| fields.into_iter().collect()));
    let widest = rows.iter().map(Vec::len).max();
    let width = headings.as_ref().map(Vec::len).or(widest).unwrap_or(0);
    if let Some(widest) = widest.filter(|&widest| widest != width) {
        bail!("this gives {} for {}", counted(width, "heading"), counted(widest, "column"));
    }
    budget.allocate::<Cell>(width.saturating_mul(rows.len()))?;
    rows.iter_mut().for_each(|row| row.resize_with(width, Cell::default));
    Ok(Grid { headings, rows })
}
