//! `notation split`

use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, io};

use notation_core::Diagnostic;
use notation_table::__private::{io_failure, plural, shown};
use notation_table::SplitBy;

use super::sort::note_left_out;
use crate::context::Context;
use crate::error::{Result, refusal, refusal_with};
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Destination, Input, Spilling, parse_size};
use crate::report::{Printed, Report};

const EXAMPLES: &str = "\
Examples:
  notation split games.pgn --by event -o events
  notation split games.pgn --games 1000 -o parts";

/// Deal games out into files, by column, count or size
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("rule").args(["by", "games", "size"]).required(true))]
pub struct Split {
    /// A file for each value of this column, named after it; with `player`, each game goes to the
    /// files of both its players
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,

    /// Numbered files of N games
    #[arg(long, value_name = "N")]
    pub games: Option<NonZero<usize>>,

    /// Numbered files of at most SIZE, such as 10M; a game is never cut
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub size: Option<usize>,

    /// The folder for the files, which is made if it is missing
    #[arg(short, long, value_name = "FOLDER")]
    pub output: PathBuf,

    /// Replace files that are there already
    #[arg(long)]
    pub force: bool,

    /// The use of memory and disk.
    #[command(flatten)]
    pub spilling: Spilling,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Split {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let by = self.by.map(SplitBy::Column).or(self.games.map(SplitBy::Games)).or(self.size.map(SplitBy::Bytes));
        let by =
            by.ok_or_else(|| refusal_with("there is no rule to split by", "pass [[by]], [[games]] or [[size]]"))?;
        let mut parts = job.start(context)?.split(&by, self.spilling.sorter(), context)?;
        note_left_out(parts.not_selected, context);

        let (names, folder) = (parts.file_names.clone(), shown(&self.output));
        let paths: Vec<_> = names.iter().map(|name| self.output.join(name)).collect();
        paths.iter().try_for_each(|path| refuse_existing(path, self.force).and_then(|()| job.inputs.refuse(path)))?;
        fs::create_dir_all(&self.output)
            .map_err(|cause| io_failure(format_args!("cannot make the folder {folder}"), &cause))?;
        for path in &paths {
            // Again, for a file system that takes two of our names for one.
            refuse_existing(path, self.force)?;
            let destination = Destination { output: Some(path.clone()), overwrite: self.force };
            let mut output = context.create(None, &destination, Content::Games)?;
            parts.write_next(&mut output)?;
            context.finish(None, output)?;
        }

        let (games, broken) = (parts.games, parts.broken);
        let files = plural((paths.len() - usize::from(broken.is_some())) as u64, "file");
        context.note(format_args!("{} written to {files} in {folder}", plural(games, "game")));
        let is_numbered = games > 0 && !matches!(by, SplitBy::Column(_));
        if let Some(stale) = is_numbered.then(|| stale_part(&self.output, &paths)).flatten() {
            context.warn(format_args!(
                "{} and any like it are from an earlier run, and may repeat these games",
                shown(&stale)
            ));
        }
        if let Some(broken) = broken {
            context.note(format_args!("the broken games are in {}", shown(&paths[broken])));
        }
        Ok(Report::new(Printed::lines("file", names)))
    }
}

/// The first numbered file in the folder that this run has not written.
fn stale_part(folder: &Path, written: &[PathBuf]) -> Option<PathBuf> {
    let written: HashSet<_> = written.iter().collect();
    let is_part = |path: &PathBuf| {
        let number = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".pgn"));
        number.is_some_and(|number| number.len() >= 3 && number.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    paths.filter(|path| is_part(path) && !written.contains(path)).min()
}

fn refuse_existing(path: &Path, force: bool) -> Result<()> {
    match path.symlink_metadata() {
        Ok(existing) if !existing.is_file() => {
            Err(refusal(format_args!("{} exists, and is not a plain file", shown(path))))
        }
        Ok(_) if !force => {
            let exists = io::Error::new(io::ErrorKind::AlreadyExists, format!("{} exists", shown(path)));
            Err(Diagnostic::from(exists)
                .with_option_hint("pass [[force]] to replace it, or name another folder")
                .into())
        }
        _ => Ok(()),
    }
}
