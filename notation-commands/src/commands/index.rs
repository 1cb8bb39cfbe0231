//! `notation index`

use std::path::PathBuf;

use notation_core::{Encoding, PieceLetters};
use notation_table::__private::plural;
use notation_table::notation_index::{Built, build};
use notation_table::{Format, Observer, Query, ScanProgress, Source};

use crate::context::Context;
use crate::error::{Result, refusal};
use crate::guard::ledger::Reading;
use crate::job::expand;
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation index games.pgn
  notation index .";

/// Make repeated questions quick: write FILE.index, which every command then uses
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Index {
    /// Files of games, plain or compressed, or folders of them
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,

    /// The text encoding, if your questions will name one
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,

    /// The language of the piece letters, if your questions will name one
    #[arg(long, value_name = "LANGUAGE")]
    pub pieces: Option<PieceLetters>,

    /// How many threads work [default: all cores]
    #[arg(short = 'j', long, value_name = "N")]
    pub threads: Option<usize>,
}

impl Index {
    pub(super) fn run(self, mut context: &Context<'_>) -> Result<Report> {
        let query = Query::builder().encoding(self.encoding).pieces(self.pieces).threads(self.threads.unwrap_or(0));
        let (query, mut sources) = (query.build()?, Vec::new());
        for path in self.files.iter().flat_map(|path| expand(path)) {
            sources.extend(Source::find(&path, context)?);
        }
        let _reading = Reading::of(sources.iter().filter_map(Source::path));
        let (mut progress, mut total, mut files) = (ScanProgress::default(), Built::default(), 0);
        progress.total_bytes = sources.iter().map(Source::size).sum();
        for source in &sources {
            let (before, mut stop) = (progress, None);
            let show = |bytes, games| {
                (progress.bytes, progress.games) = (before.bytes + bytes, before.games + games);
                context.progress(progress).map_err(|error| stop.insert(error).kind().into())
            };
            match (index(source.clone(), &query, show), stop) {
                (_, Some(error)) => return Err(error.into()),
                (Err(error), _) if sources.len() == 1 => return Err(error),
                (Err(error), _) => context.error(notation_table::__private::invalid(error)),
                (Ok(built), _) => {
                    (files, total.games, total.bytes) =
                        (files + 1, total.games + built.games, total.bytes + built.bytes);
                    total.games_read += built.games_read;
                    total.games_listed += built.games_listed;
                }
            }
            progress.bytes = before.bytes + source.size().unwrap_or(0);
        }
        progress.is_done = true;
        context.progress(progress)?;
        context.note(summary(&total));
        let counts =
            [("files", files), ("games", total.games), ("games_read", total.games_read), ("bytes", total.bytes)];
        Ok(Report::new(Counts(counts.into())))
    }
}

fn index(mut source: Source, query: &Query, mut show: impl FnMut(u64, u64) -> std::io::Result<()>) -> Result<Built> {
    let path = source.size().and(source.path()).map(PathBuf::from);
    let path = path.ok_or_else(|| refusal(format_args!("cannot index {}: it is not a file", source.name())))?;
    if source.format()? != Format::Pgn {
        return Err(refusal(format_args!("cannot index {}: it is not PGN; convert it first", source.name())));
    }
    Ok(build(path, &query.read_options(), query.threads(), |so_far| show(so_far.bytes, so_far.games))?)
}

fn summary(built: &Built) -> String {
    let mut line =
        format!("indexed {} ({:.1} MB of index)", plural(built.games, "game"), (built.bytes as f64 / 1e6).max(0.1));
    if built.games_read == 0 && built.games > 0 {
        line = format!("the index of {} is up to date", plural(built.games, "game"));
    } else if built.games_read < built.games {
        line += &format!(", of which {} had to be read", built.games_read);
    }
    if built.games_listed > 0 {
        let listed = plural(built.games_listed, "game");
        line += &format!("; each question still reads {listed} (broken, of a variant, or from a FEN)");
    }
    line
}
