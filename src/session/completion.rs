//! Tab completion of names, commands and file paths.

use std::rc::Rc;

use super::help::COMMANDS;
use super::markup::Tag;
use super::notation::AUTOMATIC;
use super::{Session, help};
use crate::lang::eval::Builtin;
use crate::lang::value::{Function, Value};
use crate::lang::{builtins, library};
use crate::syntax::characters::{KEYWORDS, is_word_char};
use crate::syntax::tokens::{TokenKind, tokens};

/// Lists the names in a folder, with a slash after those of subfolders.
pub type ListFolder<'a> = dyn Fn(&str) -> Vec<String> + 'a;

#[derive(Default)]
pub struct Completions {
    /// The offset of the unfinished word, which a candidate replaces.
    pub start: usize,
    pub candidates: Vec<String>,
}

/// What a menu shows beside a candidate.
pub struct Description {
    pub tag: Tag,
    /// A function's signature, or the kind of a value.
    pub detail: String,
    pub summary: &'static str,
}

impl Session {
    pub fn describe(&self, candidate: &str) -> Description {
        let module = library::find(candidate).map(|module| (module.signature(), module.summary()));
        let command = COMMANDS.iter().find(|command| command.name == candidate);
        let (detail, summary) = module
            .or(command.map(|command| (command.argument, command.summary)))
            .unwrap_or_default();
        match self.lookup(candidate) {
            Some(Value::Function(function)) => {
                let summary = match &*function {
                    Function::Builtin(builtin, _) => Builtin::of(*builtin).summary,
                    _ => summary,
                };
                Description { tag: Tag::Function, detail: function.signature(), summary }
            }
            Some(value) => {
                Description { tag: Tag::of(&value), detail: value.kind().into(), summary: "" }
            }
            None if KEYWORDS.contains(&candidate) => {
                Description { tag: Tag::Keyword, detail: String::new(), summary }
            }
            None => Description { tag: Tag::Plain, detail: detail.into(), summary },
        }
    }

    /// The ways to complete the word at the end of `typed`.
    pub fn complete(&self, typed: &str, list_folder: &ListFolder) -> Completions {
        if let Some((":load" | ":save" | ":save!", path)) = typed.trim_start().split_once(' ') {
            return paths(typed, path.trim_start_matches([' ', '"', '\'']), list_folder);
        }
        let significant = Vec::from_iter(tokens(typed).filter(|token| !token.is_blank()));
        if let [.., before, string] = &significant[..]
            && string.kind == (TokenKind::String { closed: false })
        {
            return match before.text {
                "use" | "import" => {
                    paths(typed, string.text.trim_start_matches(['"', '“']), list_folder)
                }
                _ => Completions::default(),
            };
        }
        let before = typed.trim_end_matches(|c| is_word_char(c) || c == '.');
        // The start of a range (`1..`) and a layer prefix (the 2 of `2R`) are not part of the name.
        let word = typed[before.len()..].rsplit("..").next().unwrap_or("");
        let word = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let puzzles = || {
            let defined = self.defined_puzzles().map(|(name, _)| name.to_owned());
            library::puzzle_names().map(String::from).chain(defined)
        };
        let record = word.rsplit_once('.').and_then(|(name, _)| Some((name, self.lookup(name)?)));
        let mut names: Vec<String> = match before.trim() {
            _ if let Some((name, Value::Map(record))) = &record => {
                let field = |(key, _): (&Value, _)| {
                    Some(format!("{name}.{}", key.clone().get::<Rc<str>>().ok()?))
                };
                record.iter().filter_map(field).collect()
            }
            ":" => COMMANDS.map(|command| command.name.to_owned()).into(),
            ":notation" => {
                let dialects = self.puzzle().dialects().into_iter();
                dialects.map(|dialect| dialect.name.clone()).chain([AUTOMATIC.to_owned()]).collect()
            }
            ":play" => puzzles().collect(),
            ":help" => help::topics()
                .chain(builtins::names())
                .chain(library::PUZZLES.iter().chain(library::MACROS).map(|module| module.name))
                .map(String::from)
                .collect(),
            before if before.rsplit(|c| !is_word_char(c)).next() == Some("use") => {
                puzzles().collect()
            }
            before => {
                let starts_argument = before.ends_with(',') && before.contains('(');
                let options = builtins::option_names().filter(|_| starts_argument);
                let options = options.map(|name| format!("{name}: "));
                let has_help = |keyword: &&str| help::topics().any(|topic| topic == *keyword);
                let keywords = KEYWORDS.into_iter().filter(has_help);
                self.names().into_iter().chain(keywords.map(String::from)).chain(options).collect()
            }
        };
        names.retain(|name| name.starts_with(word));
        names.sort();
        names.dedup();
        Completions { start: typed.len() - word.len(), candidates: names }
    }
}

/// Completes the last component of `path`. Hidden files are offered only once their dot is typed.
fn paths(typed: &str, path: &str, list_folder: &ListFolder) -> Completions {
    let (folder, prefix) =
        path.split_at(path.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let mut names = list_folder(if folder.is_empty() { "." } else { folder });
    names.retain(|name| name.starts_with(prefix) && (!name.starts_with('.') || !prefix.is_empty()));
    names.sort();
    Completions { start: typed.len() - prefix.len(), candidates: names }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn completed(typed: &str) -> Vec<String> {
        let mut session = Session::default();
        session
            .interpreter
            .evaluate("let row = {name: 1, n: 2}; let sexy = [R, U]; puzzle mine { points 1..2 }")
            .unwrap();
        let list_folder = |folder: &str| match folder {
            "stdlib/" => vec!["m12.twy".into(), "m24.twy".into()],
            _ => vec!["grammar/".into(), "src/".into()],
        };
        let Completions { start, candidates } = session.complete(typed, &list_folder);
        candidates.iter().map(|candidate| format!("{}{candidate}", &typed[..start])).collect()
    }

    #[test]
    fn each_context_offers_the_names_that_fit_it() {
        assert_eq!(completed("F sex"), ["F sexy"]);
        assert_eq!(completed("row.n"), ["row.n", "row.name"]);
        assert_eq!(completed("2R"), ["2R", "2Rw"]);
        assert_eq!(completed("(+ul"), ["(+ul", "(+ulb"]);
        assert_eq!(completed("1..orde"), ["1..order"]);
        assert_eq!(completed("length(R, met"), ["length(R, metric: "]);
        assert_eq!(
            completed("R; use m"),
            [
                "R; use m12",
                "R; use m24",
                "R; use megaminx",
                "R; use megaminx_joyner",
                "R; use mickeys_challenge",
                "R; use mine"
            ]
        );
        assert_eq!(completed(":pu"), [":puzzles"]);
        assert_eq!(completed(":help simp"), [":help simplify"]);
        assert_eq!(completed("import \"stdlib/m1"), ["import \"stdlib/m12.twy"]);
        assert_eq!(completed(":load gram"), [":load grammar/"]);
        assert!(completed("alg(\"R").is_empty());
    }
}
