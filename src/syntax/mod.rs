//! The parser, which turns source text into a syntax tree with spans.
//!
//! pest generates a PEG parser from `grammar/twyst.pest`, and `build` and `expression` make the
//! tree from its output. Nothing here knows what a name stands for, so `RU` is still one word, and
//! `(ur uf)` has the same shape as `(R U)`.

mod block;
mod braces;
mod build;
pub mod characters;
mod decode;
mod errors;
mod expression;
pub mod recover;
pub mod split;
mod strings;
pub mod surroundings;
pub mod tokens;
pub mod tree;

use pest::Parser;

pub use decode::{Decoder, decode};
pub use strings::quote;

use crate::base::wording::with_commas;
use crate::base::{At, Budget, Result, Span, bail, limits, with_stack};
use tree::{Expr, Statement, StatementKind};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/twyst.pest"]
struct Grammar;

/// The first line of a program that twyst writes. The number is the version of the language.
pub const HEADER: &str = "// twyst 1";

/// The most stack that one level of nesting takes in the generated parser, in a debug build.
const STACK_PER_LEVEL: usize = 16 << 10;
/// The most memory that a token takes, in the parser and in the trees made from it.
const BYTES_PER_TOKEN: usize = 600;

/// Parses the whole of `source`.
pub fn parse(source: &Span, budget: &Budget) -> Result<Vec<Statement>> {
    let (text, start) = (source.text(), source.subspan(0..0));
    limits::check_text(text.len()).at(&start)?;
    // The generated parser cannot be interrupted, so a large source's cost is estimated first.
    if text.len() > 1 << 16 {
        let tokens = tokens::estimate_tokens(text);
        if tokens > limits::TOKENS {
            let limit = with_commas(limits::TOKENS);
            bail!(&start => "this source is too large: the limit is {limit} tokens besides plain moves");
        }
        budget.reserve(tokens * BYTES_PER_TOKEN)?;
    }
    // With this much stack, pest's overflow guard rejects only input beyond the nesting limit.
    let stack = STACK_PER_LEVEL * (text.len().min(limits::NESTING) + 32);
    match with_stack(stack, stack, || Grammar::parse(Rule::program, text)) {
        Ok(pairs) => build::Builder::new(source, budget).program(pairs),
        Err(error) => Err(errors::explain(&error, source).unreadable()),
    }
}

/// Parses `source`, which must be one expression.
pub fn parse_expression(source: &Span, budget: &Budget) -> Result<Expr> {
    match <[_; 1]>::try_from(parse(source, budget)?) {
        Ok([Statement { kind: StatementKind::Expression(expression), .. }]) => Ok(expression),
        _ => bail!(source => "expected one expression"),
    }
}

/// The source text for the move `name`: the name itself if it parses as that move, and otherwise
/// `move("…")`. A name with a layer prefix, such as `2R`, parses only if `R` is a move too.
pub fn spelling(name: &str, is_move: impl Fn(&str) -> bool) -> String {
    let unprefixed = name.trim_start_matches(|c: char| c.is_ascii_digit());
    match is_name(unprefixed) && (unprefixed == name || is_move(unprefixed)) {
        true => name.to_owned(),
        false => format!("move({})", quote(name)),
    }
}

/// Whether a program can write `text` as one name.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|pairs| pairs.as_str() == text)
}
