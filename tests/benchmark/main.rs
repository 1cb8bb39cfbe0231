//! Times Notation and its peers in the same run, and prints the ratios.
//!
//! ```text
//! cargo build --release -p notation-cli
//! cargo run --release --example benchmark -- [--rounds N] [--only JOB]... [--fill MB] [--kinds] FILE...
//! ```
//!
//! `--fill` repeats each file to a size. `--kinds` also times each file as other programs would have saved it.
//! `--once ours|peer` runs one side of the library's jobs a single time, for a profiler.

mod commands;
mod kinds;
mod library;
mod peer;
mod perft;
mod positions;
mod report;
mod tables;

use std::error::Error;
use std::path::{Path, PathBuf};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: benchmark [--rounds N] [--only JOB]... [--fill MB] [--kinds] [--once ours|peer] FILE...
jobs: tags moves final-fen fen-lines nested move-structs (or: library),
fmt position dedupe per-move tree threads zstd (or: commands),
move-costs squares (or: tables), perft legal-moves (or: board), memory";

struct Settings {
    rounds: usize,
    only: Vec<String>,
    once: Option<String>,
    files: Vec<PathBuf>,
}

impl Settings {
    /// Inputs that are made from the named files go in `folder`.
    fn from_arguments(folder: &Path) -> Outcome<Settings> {
        let mut settings = Settings { rounds: 5, only: Vec::new(), once: None, files: Vec::new() };
        let (mut megabytes, mut wants_kinds) = (0, false);
        let mut arguments = std::env::args().skip(1);
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(USAGE);
            match argument.as_str() {
                "--rounds" => settings.rounds = value()?.parse()?,
                "--only" => settings.only.push(value()?),
                "--fill" => megabytes = value()?.parse()?,
                "--kinds" => wants_kinds = true,
                "--once" => settings.once = Some(value()?),
                flag if flag.starts_with('-') => return Err(USAGE.into()),
                file => settings.files.push(file.into()),
            }
        }
        for file in std::mem::take(&mut settings.files) {
            let kinds = if wants_kinds { kinds::of_each_kind(&file, folder)? } else { Vec::new() };
            for file in [file].into_iter().chain(kinds) {
                settings.files.push(kinds::filled(&file, megabytes, folder)?);
            }
        }
        if settings.files.is_empty() { Err(USAGE.into()) } else { Ok(settings) }
    }

    fn wants(&self, group: &str, job: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == group || name == job)
    }
}

fn run() -> Outcome {
    let folder = tempfile::tempdir()?;
    let settings = Settings::from_arguments(folder.path())?;
    perft::run(&settings)?;
    if settings.once.is_some() {
        return settings.files.iter().try_for_each(|file| library::run(&settings, file));
    }
    // This comes first, since a child's peak memory is at least its parent's.
    for file in settings.files.iter().filter(|_| settings.wants("memory", "memory")) {
        report::heading(file, "   peak MB")?;
        commands::memory(file)?;
    }
    for file in settings.files.iter().filter(|_| settings.only != ["memory"]) {
        report::heading(file, " ours MB/s  peer MB/s    ratio  peer")?;
        if file.extension().is_some_and(|extension| extension == "zst") {
            commands::on_compressed(&settings, file)?;
        } else {
            library::run(&settings, file)?;
            tables::run(&settings, file)?;
            commands::on_plain(&settings, file)?;
        }
    }
    Ok(())
}

fn main() {
    if let Err(error) = run() {
        eprintln!("{error}");
        std::process::exit(2);
    }
}
