//! The shell examples of the README and the manual, and the links between their pages.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn pages() -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.is_file());
    paths.chain([root().join("README.md")]).map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The blocks of a page run in order in one folder. Those that call cargo are left to `.ci/run`, and `stockfish` is a fake.
#[test]
#[cfg(unix)]
fn every_shell_example_runs() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_notation")).parent().unwrap();
    let engine = crate::support::Folder::new().with_engine();
    let search_path = format!("{}:{}:{}", binaries.display(), engine.path("bin").display(), env::var("PATH").unwrap());
    let mut count = 0;
    for (path, page) in pages() {
        let folder = crate::support::Folder::new();
        let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        for block in
            blocks.filter(|block| !block.starts_with("cargo ")).filter(|block| crate::support::runs_here(block))
        {
            let mut shell = std::process::Command::new("sh");
            let output =
                shell.args(["-ec", block]).current_dir(folder.path(".")).env("PATH", &search_path).output().unwrap();
            assert!(
                output.status.success(),
                "{}:\n{block}\n{}",
                path.display(),
                String::from_utf8_lossy(&output.stderr)
            );
            count += 1;
        }
    }
    assert!(count > 10);
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let doctests = fs::read_to_string(root().join("tests/manual.rs")).unwrap();
    for (path, _) in pages().iter().filter(|(_, page)| page.contains("```rust")) {
        assert!(doctests.contains(path.file_name().unwrap().to_str().unwrap()), "{}", path.display());
    }
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for (path, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", path.display());
        }
    }
}
