//! The standard library: the twyst sources in `stdlib/`, which are embedded in the binary and
//! parsed only when they are used.

/// One file of the standard library.
pub struct Module {
    /// The file's name without `.twy`. If it defines a puzzle, this is the puzzle's name too.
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
    "hungarian_rings",
    "square1",
    "bicube",
    "sliding",
    "clock",
    "cuboid",
    "dino",
    "redi",
    "ivy",
    "gear_cube",
    "helicopter",
    "pyramorphix",
    "trajbers_octahedron",
    "mickeys_challenge",
    "sudocube",
    "loopover",
    "globe",
    "burnt_pancake"
];

/// Files of macros, for `import`.
pub static MACROS: &[Module] = modules!["pll", "patterns", "triggers"];

/// The name in `use geometry("…")`, the only puzzle that is built by Rust code and not from source.
pub const GEOMETRY: &str = "geometry";

pub fn puzzle(name: &str) -> Option<&'static Module> {
    PUZZLES.iter().find(|module| module.name == name)
}

pub fn find(name: &str) -> Option<&'static Module> {
    PUZZLES.iter().chain(MACROS).find(|module| module.name == name)
}

/// The size of a cube written as `4x4x4` or `4x4`.
pub fn cube_size(puzzle: &str) -> Option<u32> {
    let (size, rest) = puzzle.split_once('x')?;
    size.parse().ok().filter(|_| rest == size || rest == format!("{size}x{size}"))
}

/// Whether the first release had this puzzle. A later name gives way to a file that is called so,
/// since a command may already mean that file by it.
pub fn was_in_first_release(name: &str) -> bool {
    const FIRST_LATER: &str = "square1";
    let mut released = PUZZLES.iter().take_while(|module| module.name != FIRST_LATER);
    name == GEOMETRY || released.any(|module| module.name == name)
}

/// The names that `use` accepts without quotes, besides the user's own puzzles.
pub fn puzzle_names() -> impl Iterator<Item = &'static str> + Clone {
    PUZZLES.iter().map(|module| module.name).chain([GEOMETRY])
}

impl Module {
    /// The comment on the file's first line, which says what it holds.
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
