//! Small helpers for writing messages.

use std::borrow::Cow;

/// `text` cut to `length` characters, with an ellipsis where it was cut.
pub fn shorten(text: &str, length: usize) -> Cow<'_, str> {
    match text.char_indices().nth(length) {
        Some((cut, _)) => format!("{}…", text[..cut].trim_end()).into(),
        None => text.into(),
    }
}

/// The user's text as it is quoted in a message: in backticks, short, and on one line.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shorten(text, 60).replace(char::is_control, " "))
}

/// `1 move`, `2 moves`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `1,000,000`
pub fn with_commas(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1,000,000`, or `2.5 × 10^67` for a number too long to read.
pub fn rough_count(number: impl ToString) -> String {
    match number.to_string() {
        digits if digits.len() <= 21 => with_commas(digits),
        digits => format!("{}.{} × 10^{}", &digits[..1], &digits[1..2], digits.len() - 1),
    }
}

/// `⁻¹²` for `-12`
pub fn in_superscript(integer: &str) -> String {
    let raised = |c: char| {
        c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻')
    };
    integer.chars().map(raised).collect()
}

/// `1.5 GiB`
pub fn byte_size(bytes: usize) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = (bytes.max(1).ilog(1024) as usize).min(units.len() - 1);
    let amount = bytes as f64 / 1024f64.powi(unit as i32);
    format!("{} {}", (amount * 10.0).round() / 10.0, units[unit])
}

/// `a, b or c`
pub fn one_of<S: AsRef<str>>(choices: impl IntoIterator<Item = S>) -> String {
    join_list(choices, "or")
}

/// `a, b and c`
pub fn all_of<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    join_list(items, "and")
}

fn join_list<S: AsRef<str>>(choices: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let mut choices: Vec<String> = choices.into_iter().map(|s| s.as_ref().to_owned()).collect();
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} {conjunction} {last}", choices.join(", ")) }
}

/// A hint that names the closest of `names` to `word`, if one is close enough to suggest a typo.
pub fn did_you_mean<S: AsRef<str>>(
    word: &str,
    names: impl IntoIterator<Item = S>,
) -> Option<String> {
    closest(word, names).map(|name| format!("did you mean `{}`?", name.as_ref()))
}

/// The name that [`did_you_mean`] suggests.
pub fn closest<S: AsRef<str>>(word: &str, names: impl IntoIterator<Item = S>) -> Option<S> {
    let allowed = word.len() / 3;
    let lower = word.to_lowercase();
    let distance = |name: &str| {
        let near = name != word && name.len().abs_diff(word.len()) <= allowed;
        near.then(|| strsim::osa_distance(&lower, &name.to_lowercase())).filter(|&d| d <= allowed)
    };
    let close = names.into_iter().filter_map(|name| Some((distance(name.as_ref())?, name)));
    close.min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// Whether `word` is in `list`, whose words are separated by spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    // Scanning a document asks this of every word many times, and the first byte rules most out.
    list.split(|&byte| byte == b' ').any(|listed| listed.first() == word.first() && listed == word)
}
