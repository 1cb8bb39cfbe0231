use std::collections::HashMap;

/// File systems allow 255, and a number and an extension may follow.
const LONGEST_BYTES: usize = 100;

/// Makes file names out of any text, such as the events of a collection.
///
/// A name is never a path, a hidden file or a Windows device, and differs from every earlier one in
/// more than its letter case. It has no extension.
///
/// ```
/// let mut names = notation_core::collection::FileNames::new();
/// assert_eq!(names.add("../Riga Open"), "Riga_Open");
/// assert_eq!(names.add("RIGA OPEN"), "RIGA_OPEN~2");
/// ```
#[derive(Clone, Debug, Default)]
pub struct FileNames {
    /// How often each name has been given out, by its form without case.
    uses: HashMap<String, u64>,
}

impl FileNames {
    /// No names yet.
    pub fn new() -> FileNames {
        FileNames::default()
    }

    /// A new name that looks like `text`; `unknown` if nothing in it can be used.
    pub fn add(&mut self, text: &str) -> String {
        let words = text.split(|c: char| !c.is_alphanumeric() && !"-.+".contains(c)).filter(|word| !word.is_empty());
        let mut name = words.collect::<Vec<_>>().join("_").trim_start_matches(['.', '-', '_']).to_owned();
        while name.len() > LONGEST_BYTES || name.ends_with(['.', '_']) {
            name.pop();
        }
        if name.is_empty() {
            name = "unknown".into();
        } else if is_device(&name) {
            name.insert(0, '_');
        }
        // Both ways, as `ß` and `ς` only meet their twins so.
        let uses = self.uses.entry(name.to_lowercase().to_uppercase()).or_default();
        *uses += 1;
        // No text gives a `~`, so the numbered name is free.
        if *uses == 1 { name } else { format!("{name}~{uses}") }
    }
}

/// Windows takes these for devices, whatever extension follows.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL")
        || port.is_some_and(|number| number.chars().count() == 1 && number.chars().all(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_safe_and_distinct() {
        let mut names = FileNames::new();
        for (text, name) in [
            ("a/b", "a_b"),
            ("a_b", "a_b~2"),
            ("a_b~2", "a_b_2"),
            ("C:\\x\0\x1b", "C_x"),
            ("..", "unknown"),
            ("", "unknown~2"),
            ("-rf", "rf"),
            ("nul.x", "_nul.x"),
            ("com1", "_com1"),
            ("1993.??.??", "1993"),
            ("180+2", "180+2"),
            ("Straße", "Straße"),
            ("STRASSE", "STRASSE~2"),
        ] {
            assert_eq!(names.add(text), name);
        }
        assert_eq!(names.add(&"ш".repeat(500)), "ш".repeat(50));
    }
}
