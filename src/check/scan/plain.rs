//! A document without its markup, where each byte knows its place in the file.
//!
//! People mix the kinds, with LaTeX in HTML and HTML in Markdown, so one reader takes them all.

use crate::base::{Budget, Result, Span};
use crate::syntax::characters::{
    is_invisible, is_line_end, is_prime, is_space, prefix_length, superscript,
};

/// Stands where a formula, some code or a table's cell starts or ends. No maneuver crosses it.
pub const EDGE: char = '\u{1}';

const BLOCK_TAGS: &str = "p div li tr ul ol dl dt dd table h1 h2 h3 h4 h5 h6 blockquote hr title section article figure figcaption caption header footer";
const CODE_TAGS: &str = "code tt kbd samp math var";
/// Commands whose argument is still text, and those that stand for a character.
const STYLES: &str = "mathrm mathbf mathit mathsf mathtt text textbf textit texttt textrm textsf emph mbox operatorname boldsymbol bf it rm tt left right big Big bigl bigr displaystyle textstyle";
const SIGNS: [(&str, &str); 14] = [
    ("prime", "'"),
    ("textquotesingle", "'"),
    ("times", "×"),
    ("cdot", " "),
    ("quad", " "),
    ("qquad", " "),
    ("allowbreak", ""),
    ("neq", "≠"),
    ("ne", "≠"),
    ("mapsto", "→"),
    ("to", "→"),
    ("coloneqq", ":="),
    ("par", "\n\n"),
    ("item", "\n\n"),
];

/// From α on, with the final sigma in its place.
const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau upsilon phi chi psi omega";
/// An accent changes what a letter means, so it becomes a letter that no move has.
const ACCENTS: &str = "bar overline hat widehat tilde widetilde underline vec dot";

#[derive(Default)]
pub struct Plain {
    pub text: String,
    /// By byte.
    origins: Vec<u32>,
    marked: Vec<bool>,
}

struct Reader<'a> {
    source: &'a str,
    at: usize,
    is_html: bool,
    is_latex: bool,
    /// Where the formula or the code ends that is being read, and where its closing mark does.
    mark: Option<(usize, usize)>,
    /// Whether each open brace is kept.
    braces: Vec<bool>,
    in_code_tag: bool,
    plain: Plain,
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

/// `needle` within a bounded stretch, so that a mark that is never closed costs little.
fn find_near(text: &str, needle: &str) -> Option<usize> {
    text[..text.floor_char_boundary(4000)].find(needle)
}

impl Plain {
    pub fn new(source: &Span, budget: &Budget) -> Result<Self> {
        let (text, name) = (source.text(), source.source_name().to_lowercase());
        budget.reserve(text.len().saturating_mul(16))?;
        let start = text[..text.floor_char_boundary(2000)].to_lowercase();
        let mut reader = Reader {
            source: text,
            at: 0,
            is_html: [".html", ".htm", ".xhtml"].iter().any(|end| name.ends_with(end))
                || start.contains("<html"),
            is_latex: name.ends_with(".tex") || start.contains("\\documentclass"),
            mark: None,
            braces: Vec::new(),
            in_code_tag: false,
            plain: Self::default(),
        };
        while reader.at < text.len() {
            budget.spend(50)?;
            reader.step();
        }
        reader.plain.origins.push(text.len() as u32);
        Ok(reader.plain)
    }

    pub fn span(&self, range: &std::ops::Range<usize>, source: &Span) -> Span {
        let last = self.origins[range.end - 1] as usize;
        let end = last + source.text()[last..].chars().next().map_or(0, char::len_utf8);
        source.part(self.origins[range.start] as usize..end)
    }

    /// Whether the author set this byte as a formula or as code.
    pub fn is_marked(&self, at: usize) -> bool {
        self.marked[at]
    }
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// Puts `text` in the place of the next `length` bytes.
    fn put(&mut self, text: &str, length: usize) {
        let plain = &mut self.plain;
        plain.text += text;
        plain.origins.resize(plain.text.len(), self.at as u32);
        plain.marked.resize(plain.text.len(), self.mark.is_some() || self.in_code_tag);
        self.at += length;
    }

    fn put_edge(&mut self, length: usize) {
        self.put(EDGE.encode_utf8(&mut [0; 4]), length);
    }

    fn step(&mut self) {
        if let Some((_, after)) = self.mark.take_if(|(end, _)| *end <= self.at) {
            self.put_edge(0);
            self.at = self.at.max(after);
        } else if !(self.mark.is_none() && self.open_mark()
            || self.tag()
            || self.entity()
            || self.command())
        {
            let own = self.rest().chars().next().expect("it is not at the end");
            self.character(own, own.len_utf8());
        }
    }

    fn character(&mut self, own: char, length: usize) {
        let (last, rest) = (self.plain.text.chars().next_back(), &self.rest()[length..]);
        let is_raised = |own: Option<char>| own.is_some_and(|own| superscript(own).is_some());
        let is_lowered = |own: char| ('₀'..='₉').contains(&own);
        let text = match own {
            '%' if self.is_latex => {
                // The comment takes its line end with it.
                return self.put("", rest.find('\n').map_or(self.rest().len(), |end| end + 2));
            }
            '\r' if rest.starts_with('\n') => "",
            '{' => {
                let is_kept = last == Some('^') && !rest.trim_start().starts_with("\\prime");
                self.braces.push(is_kept);
                if is_kept { "{" } else { "" }
            }
            '}' => {
                if self.braces.pop() == Some(true) {
                    "}"
                } else {
                    ""
                }
            }
            '^' if ["\\prime", "{\\prime", "'"].iter().any(|prime| rest.starts_with(prime)) => "",
            // Stars for emphasis, but not the one of `(R U)*3` or `R*U`.
            '*' if rest.starts_with('*')
                || last.is_none_or(char::is_whitespace) && !rest.starts_with(' ') =>
            {
                return self.put("", 1 + prefix_length(rest, |own| own == '*'));
            }
            '_' if last.is_none_or(char::is_whitespace)
                || !rest.starts_with(|own: char| own == '{' || own.is_alphanumeric()) =>
            {
                ""
            }
            '&' if self.is_latex && self.mark.is_some() => "",
            '\t' | '|' | '&' => return self.put_edge(length),
            '~' if self.is_latex || self.mark.is_some() => " ",
            // The marks of a quotation, in mail and in Markdown.
            '>' if last.is_none_or(|own| own == '\n') => {
                return self.put("", length + prefix_length(rest, |own| own == ' '));
            }
            '·' | '⋅' => " ",
            '−' | '\u{2010}'..='\u{2013}' => "-",
            '‘' if last.is_none_or(|own| !own.is_alphanumeric() && own != ')') => "‘",
            _ if is_invisible(own) => "",
            _ if is_prime(own) => "'",
            _ if is_line_end(own) => "\n",
            _ if is_space(own) => " ",
            _ if let Some(digit) = superscript(own) => {
                let opens =
                    if is_raised(self.source[..self.at].chars().next_back()) { "" } else { "^{" };
                let closes = if is_raised(rest.chars().next()) { "" } else { "}" };
                &format!("{opens}{digit}{closes}")
            }
            _ if is_lowered(own) => {
                let opens = if self.source[..self.at].ends_with(is_lowered) { "" } else { "_" };
                &format!("{opens}{}", own as u32 - '₀' as u32)
            }
            _ => &own.to_string(),
        };
        self.put(text, length);
    }

    fn open_mark(&mut self) -> bool {
        const MARKS: [(&str, &str); 8] = [
            ("$latex ", "$"),
            ("$$", "$$"),
            ("$", "$"),
            ("\\(", "\\)"),
            ("\\[", "\\]"),
            ("\\verb|", "|"),
            ("``", "``"),
            ("`", "`"),
        ];
        let rest = self.rest();
        if rest.starts_with("```") {
            self.put("\n\n", rest.find('\n').unwrap_or(rest.len()));
            return true;
        }
        let environment = ["equation", "equation*", "align", "align*", "displaymath", "gather"]
            .iter()
            .filter(|_| rest.starts_with("\\begin{"))
            .map(|name| (format!("\\begin{{{name}}}"), format!("\\end{{{name}}}")))
            .find(|(open, _)| rest.starts_with(open));
        let environment = environment.iter().map(|(open, close)| (&**open, &**close));
        let Some((open, close)) =
            MARKS.into_iter().chain(environment).find(|(open, _)| rest.starts_with(open))
        else {
            return false;
        };
        // After a move, a backtick is a prime. In Markdown, `\[R, U\]` is a commutator.
        let is_prime =
            open.starts_with('`') && self.plain.text.ends_with(|own: char| own.is_alphanumeric());
        let inside = find_near(&rest[open.len()..], close).map(|end| &rest[open.len()..][..end]);
        let is_escaped = |inside: &&str| {
            open == "\\["
                && !self.is_latex
                && inside.contains([',', ':'])
                && !inside.contains(['[', '(', '\\'])
        };
        match inside.filter(|inside| !is_prime && !inside.contains("\n\n") && !is_escaped(inside)) {
            Some(inside) => {
                self.put_edge(open.len());
                self.mark = Some((self.at + inside.len(), self.at + inside.len() + close.len()));
                true
            }
            None => false,
        }
    }

    fn command(&mut self) -> bool {
        let Some(rest) = self.rest().strip_prefix('\\') else { return false };
        let name = &rest[..prefix_length(rest, |own| own.is_ascii_alphabetic())];
        let spaces = prefix_length(&rest[name.len()..], |own| own == ' ');
        match (name, rest.chars().next()) {
            ("", Some(',' | ';' | ':' | ' ')) => self.put(" ", 2),
            ("", Some('!' | '-' | '/')) => self.put("", 2),
            ("", Some('\\')) if rest[1..].trim_start_matches([' ', '\r']).starts_with('\n') => {
                self.put("", 2)
            }
            ("", Some('\\')) => self.put("\n", 2),
            ("", Some(own)) if own.is_ascii_punctuation() => self.put(&own.to_string(), 2),
            ("", _) => self.put("", 1),
            ("textsuperscript", _) => self.put("^", 1 + name.len()),
            _ if let Some((letter, _)) =
                ('α'..).zip(GREEK.split(' ')).find(|&(_, own)| own == name) =>
            {
                self.put(&letter.to_string(), 1 + name.len());
            }
            _ if is_among(ACCENTS, name) => self.put("ˉ", 1 + name.len() + spaces),
            _ if is_among(STYLES, name) => self.put("", 1 + name.len() + spaces),
            _ if let Some((_, sign)) = SIGNS.iter().find(|(own, _)| *own == name) => {
                self.put(sign, 1 + name.len())
            }
            _ => self.put_edge(1 + name.len()),
        }
        true
    }

    fn entity(&mut self) -> bool {
        let Some(rest) = self.rest().strip_prefix('&') else { return false };
        let length = prefix_length(rest, |own| own == '#' || own.is_ascii_alphanumeric());
        let Some(written) = self.rest().get(..length + 2).filter(|own| own.ends_with(';')) else {
            return false;
        };
        let Ok(own) = html_escape::decode_html_entities(written).parse() else { return false };
        self.character(own, written.len());
        true
    }

    fn tag(&mut self) -> bool {
        let Some(rest) = self.rest().strip_prefix('<') else { return false };
        let (is_closing, inside) = (rest.starts_with('/'), rest.trim_start_matches('/'));
        let written = &inside[..prefix_length(inside, |own| own.is_ascii_alphanumeric())];
        let name = &*written.to_lowercase();
        let skipped_to = match name {
            "script" | "style" if !is_closing => Some(format!("</{written}")),
            "sup"
                if ["<a ", "["].iter().any(|note| {
                    rest.split_once('>').is_some_and(|own| own.1.starts_with(note))
                }) && !is_closing =>
            {
                Some(format!("</{written}"))
            }
            _ => rest.starts_with("!--").then(|| "--".into()),
        };
        if let Some(close) = skipped_to.filter(|_| !self.is_latex) {
            let end =
                rest[3..].find(&close).and_then(|at| Some(at + rest[3 + at..].find('>')? + 5));
            self.put("", end.unwrap_or(rest.len() + 1));
            return true;
        }
        // Elsewhere `<U>` and `<R, U>` are groups.
        let is_tag = written.starts_with(char::is_alphabetic)
            && inside[written.len()..].starts_with(['>', '/', ' ', '\n', '\r'])
            && !self.is_latex
            && (self.is_html || name == written && self.mark.is_none());
        let Some(length) = find_near(rest, ">").filter(|_| is_tag).map(|end| end + 2) else {
            return false;
        };
        match name {
            "sup" => self.put(if is_closing { "}" } else { "^{" }, length),
            "sub" => self.put(if is_closing { "" } else { "_" }, length),
            "br" => self
                .put(if rest[length - 1..].starts_with(['\r', '\n']) { "" } else { "\n" }, length),
            "td" | "th" => self.put_edge(length),
            "img" => self.image(&self.rest()[..length]),
            "pre" => self.put("\n\n", length),
            _ if is_among(BLOCK_TAGS, name) => self.put("\n\n", length),
            _ if is_among(CODE_TAGS, name) => {
                self.put_edge(length);
                self.in_code_tag = !is_closing;
            }
            _ => self.put("", length),
        }
        true
    }

    /// Blogs show a formula as a picture, with its LaTeX as the alternative text.
    fn image(&mut self, tag: &str) {
        let start = tag.find("alt=\"").map(|at| at + 5).filter(|_| self.mark.is_none());
        match start.and_then(|start| Some((start, tag[start..].find('"')?))) {
            Some((start, length)) => {
                let after = self.at + tag.len();
                self.put_edge(start);
                self.mark = Some((self.at + length, after));
            }
            None => self.put_edge(tag.len()),
        }
    }
}
