//! Times Notation and its peers in the same run, and prints the ratios as Markdown tables.
//!
//! `docs/performance.md` has the method, and the commands that build and run this.

mod board;
mod commands;
mod files;
mod games;
mod inputs;
mod peer_tree;
mod race;
mod sample;
mod visitors;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::inputs::Input;
use crate::race::Table;
use crate::sample::Sample;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// Times Notation and its peers in the same run.
#[derive(Parser)]
struct Settings {
    /// Plain PGN files. Calls and commands are timed on the first, and the reading of files on each
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Runs only these tables (calls, files, commands), or the rows whose names start so
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    only: Vec<String>,
    /// Cuts or repeats each file to this size
    #[arg(long, default_value_t = 20.0)]
    megabytes: f64,
    /// How many games the single calls are timed on
    #[arg(long, default_value_t = 200)]
    games: usize,
    /// The least time that a row is raced for
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// Also reads each file as other programs would have saved it
    #[arg(long)]
    kinds: bool,
    /// Runs only this side (`notation` or a peer), once, inside the function `measured`, for a profiler
    #[arg(long, value_name = "SIDE")]
    once: Option<String>,
    /// The command to time
    #[arg(long, default_value = "target/release/notation", value_name = "PATH")]
    notation: PathBuf,
}

impl Settings {
    fn wants(&self, table: &str, row: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == table || row.starts_with(name))
    }
}

fn run(settings: &Settings) -> Fallible {
    let folder = tempfile::tempdir()?;
    let mut inputs = Vec::new();
    for file in &settings.files {
        inputs.push(Input::new(file, settings.megabytes, folder.path())?);
        if settings.kinds {
            inputs.extend(Input::of_each_kind(file, settings.megabytes, folder.path())?);
        }
    }
    // The commands come first, since a child's peak memory is at least its parent's.
    commands::run(settings, &inputs[0], folder.path())?;

    let sample = Sample::new(&inputs[0].path, settings.games)?;
    let mut calls = Table::new(settings, "calls", &["row", "call", "ns", "faster peer", "its ns", "ratio"]);
    board::run(&mut calls, &sample)?;
    games::run(&mut calls, &sample)?;
    files::run(settings, &inputs)
}

fn main() -> ExitCode {
    let Err(error) = run(&Settings::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::from(2)
}
