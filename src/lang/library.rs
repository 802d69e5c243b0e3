//! The standard library: twyst source, embedded, and parsed only when it is used.

pub struct Module {
    /// Also the name of the puzzle that it defines.
    pub name: &'static str,
    pub source: &'static str,
}

macro_rules! modules {
    ($($name:literal),+) => {
        [$(Module { name: $name, source: include_str!(concat!("../../stdlib/", $name, ".twy")) }),+]
    };
}

pub static MODULES: &[Module] = &modules!["cube3", "cube2", "m12", "m24", "skewb_schoenert"];

pub fn find(name: &str) -> Option<&'static Module> {
    MODULES.iter().find(|module| module.name == name)
}
