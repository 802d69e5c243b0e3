//! A folder of `src/` uses only those that `docs/architecture.md` lists below it.

use std::fs::read_to_string;
use std::path::Path;

use crate::support::ROOT;

/// All the code below `path`, but for its tests.
fn code(path: &Path) -> String {
    match path.read_dir() {
        _ if path.file_stem().is_some_and(|name| name == "tests") => String::new(),
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) => read_to_string(path).unwrap().split("mod tests {").next().unwrap().to_owned(),
    }
}

#[test]
fn no_folder_uses_one_above_it() {
    let page = read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let table = page.split("\n## ").next().unwrap().lines();
    let layers =
        Vec::from_iter(table.filter_map(|row| Some(row.strip_prefix("| `")?.split_once("/`")?.0)));
    let source = Path::new(ROOT).join("src");
    assert_eq!(
        layers.len(),
        source.read_dir().unwrap().filter(|own| own.as_ref().unwrap().path().is_dir()).count()
    );
    for (index, layer) in layers.iter().enumerate() {
        let code = code(&source.join(layer));
        for above in &layers[..index] {
            assert!(!code.contains(&format!("crate::{above}::")), "{layer} uses {above}");
        }
    }
}
