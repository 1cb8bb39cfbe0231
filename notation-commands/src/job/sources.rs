//! Finds the sources that an argument stands for.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use glob::MatchOptions;
use notation_table::{Finding, Source};

use crate::error::{Result, refusal};
use crate::guard::inputs::{Inputs, Role};
use crate::options::Origin;

/// Also records the files in `inputs`. `is_implied` says that the user named no input at all.
pub fn find(
    origin: &Origin,
    is_implied: bool,
    inputs: &mut Inputs,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Source>> {
    match origin {
        Origin::StandardInput if is_implied && io::stdin().is_terminal() => {
            Err(refusal("no input: name a file or a folder, or pipe games in"))
        }
        Origin::StandardInput => {
            inputs.has_standard_input = true;
            Ok(vec![Source::reader("<stdin>", io::stdin())])
        }
        Origin::Stream(source, Some(_)) => Ok(vec![source.clone().in_export_format()]),
        Origin::Stream(source, None) => Ok(vec![source.clone()]),
        Origin::Path(pattern) => {
            let mut sources = Vec::new();
            for path in expand(pattern) {
                let found = Source::find(&path, |finding| findings.push(finding))?;
                let role = if path.is_dir() { Role::InFolder } else { Role::Named };
                inputs.add(role, found.iter().filter_map(Source::path));
                sources.extend(found);
            }
            Ok(sources)
        }
    }
}

/// The files that a pattern such as `*.pgn` matches, or else the path itself. Windows' shells leave that to each program.
pub fn expand(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists());
    let options =
        MatchOptions { case_sensitive: !cfg!(windows), require_literal_leading_dot: true, ..MatchOptions::new() };
    // Brackets are common in the names of files, and no wildcard on Windows.
    let matches = pattern.and_then(|pattern| glob::glob_with(&pattern.replace('[', "[[]"), options).ok());
    // A folder that cannot be read is given too, so that reading it reports the cause.
    let paths = matches.into_iter().flatten().map(|found| found.unwrap_or_else(|error| error.path().to_owned()));
    let paths: Vec<_> = paths.collect();
    if paths.is_empty() { vec![path.to_owned()] } else { paths }
}
