//! What a picture of a puzzle needs: the colours of its faces, and a flat net of its stickers.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::Puzzle;
use crate::base::wording::{counted, did_you_mean, quoted};
use crate::base::{Diagnostic, Result, bail, error};
use crate::perm::Point;

const NAMED: [(&str, u32); 20] = [
    ("white", 0xFFFFFF),
    ("red", 0xD62020),
    ("green", 0x10A040),
    ("yellow", 0xFFE010),
    ("orange", 0xFF8410),
    ("blue", 0x1850D8),
    ("purple", 0x8030C0),
    ("gray", 0x909090),
    ("pink", 0xFF90D0),
    ("cream", 0xF0E8A8),
    ("lime", 0x98E830),
    ("sky", 0x60C0FF),
    ("brown", 0x885028),
    ("teal", 0x108888),
    ("navy", 0x102068),
    ("maroon", 0x781028),
    ("olive", 0x787810),
    ("magenta", 0xE820C8),
    ("mint", 0xA8F8D0),
    ("black", 0x202020),
];

/// Red, green and blue, a byte each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(u32);

impl FromStr for Colour {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let named = NAMED.iter().find(|(name, _)| *name == text).map(|&(_, value)| value);
        let is_hex =
            |digits: &&str| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit());
        let written = || u32::from_str_radix(text.strip_prefix('#').filter(is_hex)?, 16).ok();
        named.or_else(written).map(Self).ok_or_else(|| {
            let hint = did_you_mean(text, NAMED.map(|(name, _)| name));
            error!("{} is no colour", quoted(text))
                .hint(hint.unwrap_or(r##"write one as "red" or as "#d62020""##.into()))
        })
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match NAMED.iter().find(|&&(_, value)| value == self.0) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "#{:06x}", self.0),
        }
    }
}

/// Where a sticker lies in the net: its corners, with x to the right and y downwards.
#[derive(Clone)]
pub struct Outline {
    pub sticker: Point,
    pub corners: Vec<[f64; 2]>,
}

impl Hash for Outline {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.sticker.hash(state);
        self.corners.iter().for_each(|corner| corner.map(f64::to_bits).hash(state));
    }
}

impl Puzzle {
    pub fn set_colours(&self, colours: Vec<Colour>) -> Result<()> {
        let faces = self.layout.faces().len();
        if colours.len() != faces {
            let (given, wanted) = (counted(colours.len(), "colour"), counted(faces, "face"));
            bail!("this list has {given}, but the puzzle has {wanted}");
        }
        self.declared.borrow_mut().colours = colours;
        Ok(())
    }

    /// By face. Empty when none are declared.
    pub fn colours(&self) -> Vec<Colour> {
        self.declared().colours.clone()
    }

    pub fn set_net(&self, net: Vec<Outline>) {
        self.declared.borrow_mut().net = net;
    }

    /// Empty when there is none.
    pub fn net(&self) -> Vec<Outline> {
        self.declared().net.clone()
    }
}
