//! `notation aliases`, and the flag that applies its table.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use notation_core::collection::Aliases;
use notation_table::{Source, read_aliases};

use crate::input::Input;
use crate::job::Job;
use crate::output::{Destination, refuse_shared};
use crate::report::Report;
use crate::text::{plural, shown};

const EXAMPLES: &str = "\
Examples:
  notation aliases games.pgn -o aliases.csv
  notation fmt games.pgn --aliases aliases.csv -o renamed.pgn";

const ADVICE: &str = "\
The table is a draft: read it before you use it. A row with no name renames nobody, and its reason \
lists the players that it may be.";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES, after_help = ADVICE)]
pub struct Args {
    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    if let Some(path) =
        args.output.file().filter(|path| path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0))
    {
        bail!("{} exists, and may hold your own decisions: write the draft to another file", shown(path));
    }
    let mut job = Job::new(&args.input, report)?;
    let mut output = job.open_output(&args.output)?;
    let draft = job.scan.draft_aliases(report)?;
    output.write_all(draft.to_csv().as_bytes())?;
    output.finish()?;
    let doubts = draft.rows().iter().filter(|row| row.name().is_none()).count();
    let renamed = plural((draft.rows().len() - doubts) as u64, "spelling");
    report.note(format_args!("{renamed} to rename, and {doubts} left for you to decide"));
    Ok(())
}

/// The `--aliases` flag.
#[derive(clap::Args)]
pub struct AliasFile {
    /// Rename players by this CSV table of `name` and `alias` or `fide_id`; `notation aliases` drafts one
    #[arg(long, value_name = "FILE")]
    aliases: Option<PathBuf>,
}

impl AliasFile {
    pub fn read(&self, output: &Destination) -> Result<Option<Aliases>> {
        refuse_shared([self.aliases.as_deref(), output.file()], "--aliases and --output")?;
        Ok(self.aliases.as_ref().map(|path| read_aliases(&Source::file(path)?)).transpose()?)
    }
}
