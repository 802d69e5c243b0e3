//! The standard library: twyst source, embedded, and parsed only when it is used.

pub struct Module {
    /// Also the name of the puzzle that it defines, if it defines one.
    pub name: &'static str,
    pub source: &'static str,
}

macro_rules! modules {
    ($($name:literal),+) => {
        &[$(Module { name: $name, source: include_str!(concat!("../../stdlib/", $name, ".twy")) }),+]
    };
}

pub static PUZZLES: &[Module] = modules![
    "cube3",
    "cube2",
    "cube",
    "supercube3",
    "skewb",
    "pyraminx",
    "megaminx",
    "fto",
    "m12",
    "m24",
    "skewb_schoenert",
    "superskewb_schoenert",
    "skewb_joyner",
    "pyraminx_joyner",
    "megaminx_joyner",
    "impossiball",
    "alexanders_star",
    "christophs_jewel",
    "cube4d",
    "dotto",
    "topspin",
    "pancake",
    "lrx",
    "hungarian_rings"
];

/// Files of macros, for `import`.
pub static MACROS: &[Module] = modules!["pll", "patterns"];

/// The one puzzle that is no twyst source.
pub const GEOMETRY: &str = "geometry";

pub fn puzzle(name: &str) -> Option<&'static Module> {
    PUZZLES.iter().find(|module| module.name == name)
}

pub fn find(name: &str) -> Option<&'static Module> {
    PUZZLES.iter().chain(MACROS).find(|module| module.name == name)
}

/// All that `use` takes without quotes, besides the user's own puzzles.
pub fn puzzle_names() -> impl Iterator<Item = &'static str> + Clone {
    PUZZLES.iter().map(|module| module.name).chain([GEOMETRY])
}

impl Module {
    /// The first line says what the file holds.
    pub fn summary(&self) -> &'static str {
        self.source.lines().next().unwrap_or_default().trim_start_matches("// ")
    }

    /// The puzzle's name with its parameters.
    pub fn signature(&self) -> &'static str {
        let head =
            self.source.lines().find_map(|line| line.strip_prefix("puzzle ")?.strip_suffix(" {"));
        head.unwrap_or(self.name)
    }
}
