//! Cycles as documents print them.

use crate::puzzle::Layout;
use crate::syntax::characters::{is_word_char, prefix_length};

/// The cycles that `text` starts with, as the language writes them, and the length that they take.
pub fn read(text: &str, layout: &Layout) -> Option<(String, usize)> {
    let (mut all, mut end, mut is_sure) = (String::new(), 0, false);
    let mut next = 0;
    while let Some((cycle, length, is_proper)) = one(&text[next..], layout) {
        (all, end, is_sure) = (all + &cycle, next + length, is_sure || is_proper);
        let rest = text[end..].trim_start_matches([' ', ',', super::plain::EDGE]);
        let rest = rest.strip_prefix("and ").or(rest.strip_prefix('\n')).unwrap_or(rest);
        let rest = rest.trim_start_matches([' ', super::plain::EDGE]);
        // A line that starts with a cycle goes on only from one that ends in mid-product.
        let (gap, _) = text[end..].split_at(text.len() - end - rest.len());
        if gap.contains('\n') && (end < 40 || gap.contains(super::plain::EDGE)) {
            break;
        }
        next = end + gap.len();
    }
    is_sure.then_some((all, end))
}

/// It also says whether this can only be a cycle, and not the number of a formula.
fn one(text: &str, layout: &Layout) -> Option<(String, usize, bool)> {
    let inside = text.strip_prefix('(')?;
    let inside =
        &inside[..prefix_length(inside, |own| is_word_char(own) || " ,.+-\n".contains(own))];
    let after = text[1 + inside.len()..].strip_prefix(')')?;
    let places = inside.trim_start().trim_start_matches(['+', '-']);
    let mut sign = &inside.trim_start()[..inside.trim_start().len() - places.len()];
    let mut length = inside.len() + 2;
    // Some write the twist behind: `(urf ubr)+`.
    if let Some(mark) = ["+", "-", "_+", "_-", "^+", "^-", "^{+}", "^{-}"]
        .iter()
        .find(|&mark| after.starts_with(mark))
        && layout.is_named()
        && !after[mark.len()..].starts_with(is_word_char)
    {
        (sign, length) = (if mark.contains('+') { "+" } else { "-" }, length + mark.len());
    }
    let places = places.split([' ', ',', '\n']).filter(|word| !word.is_empty());
    let places = Vec::from_iter(places.map(str::to_lowercase));
    let is_place = |word: &String| match layout.is_named() {
        true => layout.place(word).is_some(),
        false => {
            word.parse::<u16>().is_ok_and(|point| usize::from(point) < 2 * layout.degree() + 100)
        }
    };
    // A piece with many stickers has a count on its sign.
    let counts = usize::from(!sign.is_empty() && places.first()?.parse::<u32>().is_ok());
    // A misspelt place should be reported, and not hide its cycle.
    let is_misspelt = !inside.contains(char::is_uppercase)
        && layout.is_named()
        && places.iter().all(|word| word.len() == places[0].len())
        && 2 * places.iter().filter(|word| is_place(word)).count() >= places.len();
    let is_cycle = places.len() > counts && (is_misspelt || places[counts..].iter().all(is_place));
    let is_proper = places.len() > 1 || !sign.is_empty();
    is_cycle.then(|| (format!("({sign}{})", places.join(" ")), length, is_proper))
}
