//! Syntax highlighting, and the preview of a result, for an entry that is still being typed.

use super::Session;
use super::markup::{Markup, Tag};
use crate::base::Budget;
use crate::base::wording::shorten;
use crate::lang::value::Value;
use crate::syntax::characters::DECLARATIONS;
use crate::syntax::tokens::{Imbalance, Token, TokenKind, imbalance, tokens};

impl Tag {
    /// The tag of a word that stands for `value`.
    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Permutation(_) => Self::Move,
            Value::Place(..) => Self::Place,
            Value::Function(_) => Self::Function,
            _ => Self::Plain,
        }
    }
}

impl Session {
    /// `entry` with each token tagged by its meaning in the current scope.
    pub fn highlighted(&mut self, entry: &str, budget: &Budget) -> Markup {
        let stray_bracket = match imbalance(entry) {
            Some(Imbalance::Unmatched { close, .. }) => Some(close.start),
            _ => None,
        };
        let (mut markup, mut tag, mut starts_declaration) = (Markup::default(), Tag::Plain, false);
        for token in tokens(entry) {
            tag = match token.kind {
                _ if stray_bracket == Some(token.start) => Tag::Fault,
                // A prime is part of its move.
                TokenKind::Suffix => tag,
                TokenKind::Word if starts_declaration && DECLARATIONS.contains(&token.text) => {
                    Tag::Keyword
                }
                _ => self.tag_of(&token, budget),
            };
            markup = markup + tag.on(token.text);
            if token.kind != TokenKind::Space {
                starts_declaration =
                    token.kind == TokenKind::LineEnd || matches!(token.text, "{" | ";");
            }
        }
        markup
    }

    fn tag_of(&mut self, token: &Token, budget: &Budget) -> Tag {
        match token.kind {
            TokenKind::Keyword => Tag::Keyword,
            TokenKind::Comment { .. } => Tag::Note,
            TokenKind::String { .. } | TokenKind::Number => Tag::Literal,
            TokenKind::Word => {
                let value = self.lookup(token.text).or_else(|| self.preview(token.text, budget));
                value.as_ref().map_or(Tag::Plain, Tag::of)
            }
            _ => Tag::Plain,
        }
    }

    /// The order of the maneuver or group that `entry` gives. It is written as a comment, so that it
    /// reads right where there are no colours.
    pub fn order_preview(&mut self, entry: &str, budget: &Budget) -> Option<String> {
        let order = match self.preview(entry, budget)? {
            Value::Permutation(element) => element.permutation.order(),
            Value::Group(subgroup) => {
                subgroup.group.order(budget).ok().filter(|order| order.bits() < 10_000)?
            }
            _ => return None,
        };
        Some(format!("   // order {}", shorten(&order.to_string(), 70)))
    }
}
