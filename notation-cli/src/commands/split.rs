//! `notation split`
//!
//! Games go through a sorter by the number of their file. So one file is open at a time however
//! many there are, and every name is known to be free before the first is written.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use notation_core::collection::{FileNames, Sorted};
use notation_core::same_name;

use super::shelf::{Spilling, Unshelver, shelve};
use crate::columns::Row;
use crate::input::{Input, parse_size};
use crate::output::Output;
use crate::report::Report;
use crate::scan::Scan;
use crate::text::{plural, shown};

const EXAMPLES: &str = "\
Examples:
  notation split games.pgn --by event -o events
  notation split games.pgn --games 1000 -o parts";

/// UTF-8 has no such byte.
const END_OF_VALUE: u8 = 0xff;

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    rule: Rule,

    /// The folder for the files, which is made if it is missing
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,

    /// Replace files that are there already
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    spilling: Spilling,

    #[command(flatten)]
    input: Input,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Rule {
    /// A file for each value of this column, named after it; with `player`, each game goes to the
    /// files of both its players
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// Numbered files of N games
    #[arg(long, value_name = "N")]
    games: Option<NonZero<usize>>,

    /// Numbered files of at most SIZE, such as 10M; a game is never cut
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    size: Option<usize>,
}

/// What a file holds.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Group {
    Value(Vec<u8>),
    Numbered(usize),
    Broken,
}

/// The numbered file that is being filled.
#[derive(Default)]
struct Part {
    number: usize,
    games: usize,
    bytes: usize,
}

impl Part {
    fn place(&mut self, game: &[u8], rule: &Rule) -> Group {
        // Room for the blank line after the game, and for a `*` if it has no result.
        let bytes = game.len() + 6;
        let is_full = rule.games.is_some_and(|games| self.games == games.get())
            || rule.size.is_some_and(|size| self.bytes + bytes > size);
        if is_full || self.number == 0 {
            *self = Part { number: self.number + 1, games: 0, bytes: 0 };
        }
        self.games += 1;
        self.bytes += bytes;
        Group::Numbered(self.number)
    }
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut scan = Scan::new(&args.input, report)?;
    let names = match args.rule.by.as_deref() {
        Some(name) if same_name(name, "player") => vec!["white", "black"],
        name => Vec::from_iter(name),
    };
    let columns = names.into_iter().map(|name| scan.column(name)).collect::<Result<Vec<_>>>()?;
    let step = move |row: &mut Row<'_>, values: &mut Vec<u8>| {
        columns.iter().try_for_each(|column| {
            row.get(column)?.append_to(values);
            values.push(END_OF_VALUE);
            Ok(())
        })
    };
    let (mut sorter, mut files, mut part, mut games) = (args.spilling.sorter(), HashMap::new(), Part::default(), 0);
    shelve(&mut scan, report, step, |game, made| {
        games += u64::from(made.is_some());
        let mut groups = match made {
            Some(([values @ .., _], ())) => {
                values.split(|&byte| byte == END_OF_VALUE).map(|value| Group::Value(value.to_owned())).collect()
            }
            Some(_) => vec![part.place(game, &args.rule)],
            None => vec![Group::Broken],
        };
        groups.dedup();
        groups.into_iter().try_for_each(|group| {
            let next = files.len();
            sorter.push(&files.entry(group).or_insert(next).to_be_bytes(), game).context("cannot set the games aside")
        })
    })?;

    let broken = files.get(&Group::Broken).copied();
    let paths = paths(files, part.number, &args.output);
    paths.iter().try_for_each(|path| refuse_existing(path, args.force).and_then(|()| scan.refuse_input(path)))?;
    fs::create_dir_all(&args.output).with_context(|| format!("cannot make the folder {}", shown(&args.output)))?;
    write_files(sorter.finish().context("cannot set the games aside")?, &paths, args.force, report)?;

    let files = plural((paths.len() - usize::from(broken.is_some())) as u64, "file");
    report.note(format_args!("{} written to {files} in {}", plural(games, "game"), shown(&args.output)));
    if let Some(stale) = (part.number > 0).then(|| stale_part(&args.output, &paths)).flatten() {
        report.warning(format_args!(
            "{} and any like it are from an earlier run, and may repeat these games",
            shown(&stale)
        ));
    }
    if let Some(broken) = broken {
        report.note(format_args!("the broken games are in {}", shown(&paths[broken])));
    }
    Ok(())
}

/// The path of each file, by its number.
fn paths(files: HashMap<Group, usize>, parts: usize, folder: &Path) -> Vec<PathBuf> {
    let mut groups: Vec<_> = files.into_iter().collect();
    groups.sort_unstable_by_key(|&(_, file)| file);
    let (mut names, digits) = (FileNames::new(), parts.to_string().len().max(3));
    let stems = groups.into_iter().map(|(group, _)| match group {
        Group::Value(value) => names.add(&String::from_utf8_lossy(&value)),
        Group::Numbered(number) => format!("{number:0digits$}"),
        Group::Broken => names.add("broken"),
    });
    stems.map(|stem| folder.join(stem + ".pgn")).collect()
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
        Ok(existing) if !existing.is_file() => bail!("{} exists, and is not a plain file", shown(path)),
        Ok(_) if !force => bail!("{} exists; pass --force to replace it, or name another folder", shown(path)),
        _ => Ok(()),
    }
}

fn write_files(mut sorted: Sorted, paths: &[PathBuf], force: bool, report: &Report) -> Result<()> {
    let mut next = sorted.next_item().transpose()?;
    for (number, path) in paths.iter().enumerate() {
        // Again, for a file system that takes two of our names for one.
        refuse_existing(path, force)?;
        let (mut output, mut unshelver) = (Output::create(path, 1)?, Unshelver::default());
        while let Some((_, game)) = next.filter(|(file, _)| *file == number.to_be_bytes()) {
            unshelver.write(game, &mut output)?;
            next = sorted.next_item().transpose()?;
        }
        output.side_effects().iter().for_each(|effect| report.warning(effect));
        output.finish()?;
    }
    Ok(())
}
