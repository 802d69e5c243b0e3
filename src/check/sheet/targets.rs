//! Blindfold solvers' cases: the 3-cycle from a buffer through two targets.

use super::cells::Cell;
use crate::base::wording::quoted;
use crate::base::{At, Result, error};
use crate::perm::{Permutation, Point};
use crate::puzzle::Layout;

/// The stickers of the letters A to X in the Speffz scheme, for corners and for edges.
const SPEFFZ: [&str; 2] = [
    "ubl ubr ufr ufl lub luf ldf ldb ful fur fdr fdl ruf rub rdb rdf bur bul bdl bdr dfl dfr dbr dbl",
    "ub ur uf ul lu lf ld lb fu fr fd fl ru rb rd rf bu bl bd br df dr db dl",
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|own: char| !own.is_alphanumeric() && own != '\'').filter(|word| !word.is_empty())
}

fn is_name(word: &str) -> bool {
    (2..=3).contains(&word.len()) && word.chars().all(|own| "UDLRFB".contains(own))
}

fn is_letter(word: &str) -> bool {
    matches!(word.as_bytes(), [b'A'..=b'X'])
}

/// `UBL`, `A` or `A (UBL)`.
pub fn is_target(text: &str) -> bool {
    match Vec::from_iter(words(text).take(3))[..] {
        [one] => is_name(one) || is_letter(one),
        [a, b] => [(a, b), (b, a)]
            .iter()
            .any(|&(name, letter)| is_name(name) && letter.chars().count() == 1),
        _ => false,
    }
}

/// The sticker that `text` names in capitals, if it names just one.
pub fn sticker_in(text: &str, layout: &Layout) -> Option<Point> {
    let mut names = words(text).filter(|word| is_name(word));
    let only = names.next().filter(|first| names.all(|other| other == *first))?;
    layout.place(&only.to_lowercase())
}

/// The cycle that some cells spell, in their order. They hold three stickers, or two targets.
pub fn cycle(cells: &[&Cell], buffer: Option<Point>, layout: &Layout) -> Result<Permutation> {
    let mut parts = Vec::new();
    for cell in cells {
        let text = cell.text.as_str();
        let own = match Vec::from_iter(words(text).take(4))[..] {
            // `UB` is a pair of letters only where no other cell can hold the second target.
            [pair]
                if pair.len() == 2
                    && std::ptr::eq(*cell, cells[cells.len() - 1])
                    && cells.len() + usize::from(buffer.is_some()) == 2 =>
            {
                pair.split_inclusive(|_| true).collect()
            }
            _ if is_target(text) => vec![text],
            ref several => several.to_vec(),
        };
        parts.extend(own.into_iter().map(|part| (part, &cell.span)));
    }
    let mut stickers = Vec::from_iter(buffer.filter(|_| parts.len() == 2));
    if stickers.len() + parts.len() != 3 {
        let hint = (parts.len() == 2).then_some("`--buffer UFR` names the buffer");
        return Err(error!("a case needs a buffer and two targets").maybe_hint(hint));
    }
    for (part, span) in parts {
        let lettered = || {
            let scheme = SPEFFZ[usize::from(layout.whole_place(*stickers.first()?).len() == 2)];
            let letter = Some(part).filter(|own| is_letter(own))?.as_bytes()[0];
            layout.place(scheme.split(' ').nth(usize::from(letter - b'A'))?)
        };
        let sticker = sticker_in(part, layout)
            .or_else(|| layout.place(&part.to_lowercase()))
            .or_else(lettered);
        stickers.push(sticker.ok_or_else(|| {
            error!("{} is no sticker", quoted(part))
                .at(span)
                .hint("name it as in `UBL`; a target may also be a letter of Speffz")
        })?);
    }
    Ok(Permutation::from_cycles(&layout.twisted_cycle(&stickers, 0)?))
}

/// The cycle in a cell that might also hold moves, which are in small letters or have primes.
pub fn cycle_if_any(cell: &Cell, buffer: Option<Point>, layout: &Layout) -> Option<Permutation> {
    let is_plain = cell.text.chars().all(|own| own.is_uppercase() || " ->→.".contains(own));
    is_plain.then(|| cycle(&[cell], buffer, layout).ok())?
}
