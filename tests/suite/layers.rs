//! In notation-core, a module uses only those before it, and names the module that defines what it uses.

use std::fs;
use std::path::Path;

/// The order of the architecture page.
const LAYERS: &str = "stack text code diagnostic simd chess epd values encoding shard syntax split copier options game record \
    main_line lint input private digest search collection diagram html arbitrary";

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| source_of(&entry.unwrap().path())).collect(),
        // Unit tests may use any module.
        Err(_) => fs::read_to_string(path).unwrap().split("#[cfg(test)]").next().unwrap().to_owned(),
    }
}

#[test]
fn each_module_uses_only_earlier_ones() {
    let layers: Vec<_> = LAYERS.split_whitespace().collect();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../notation-core/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let place = layers.iter().position(|layer| *layer == module).unwrap_or_else(|| panic!("{module} has no layer"));
        for line in source_of(&path).lines().filter(|line| !line.trim_start().starts_with("//")) {
            for rest in line.split("crate::").skip(1) {
                let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!(
                    layers[..=place].contains(&used.trim_start_matches('_')),
                    "{module} may not have `{}`",
                    line.trim()
                );
            }
        }
    }
}
