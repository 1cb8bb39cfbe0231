//! One module for each command, with its struct of options and its `run`.

mod aliases;
mod analyse;
mod check;
mod columns;
mod convert;
mod count;
mod dedupe;
mod fen;
mod filter;
mod fmt;
mod index;
mod merge;
mod puzzles;
mod show;
mod sort;
mod split;
mod standings;
mod stats;
mod tree;
mod typed;
mod unmerge;

use notation_table::__private::shown;

pub use self::aliases::Aliases;
pub use self::analyse::Analyse;
pub use self::check::Check;
pub use self::columns::Columns;
pub use self::convert::Convert;
pub use self::count::Count;
pub use self::dedupe::Dedupe;
pub use self::fen::Fen;
pub use self::filter::Filter;
pub use self::fmt::Fmt;
pub use self::index::Index;
pub use self::merge::Merge;
pub use self::puzzles::Puzzles;
pub use self::show::{Drawing, Show};
pub use self::sort::Sort;
pub use self::split::Split;
pub use self::standings::Standings;
pub use self::stats::Stats;
pub use self::tree::Tree;
pub use self::unmerge::Unmerge;
use crate::context::{Context, Host};
use crate::error::{Result, refusal};
use crate::options::Input;
use crate::report::Report;

/// A command with its options.
#[derive(clap::Subcommand, Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)] // A doc comment here would replace the one of the struct in the help.
pub enum Command {
    Convert(Convert),
    Check(Check),
    Fmt(Fmt),
    Filter(Filter),
    Count(Count),
    Stats(Stats),
    Tree(Tree),
    Index(Index),
    Standings(Standings),
    Sort(Sort),
    Split(Split),
    Dedupe(Dedupe),
    Aliases(Aliases),
    Merge(Merge),
    Unmerge(Unmerge),
    Analyse(Analyse),
    Puzzles(Puzzles),
    Show(Show),
    Fen(Fen),
    Columns(Columns),
}

impl Command {
    /// Runs it. Broken input is told to the host, and costs only itself.
    pub fn run(self, host: &dyn Host) -> Result<Report> {
        let context = &Context::new(host);
        let outcome = match self {
            Command::Convert(command) => command.run(context),
            Command::Check(command) => command.run(context),
            Command::Fmt(command) => command.run(context),
            Command::Filter(command) => command.run(context),
            Command::Count(command) => command.run(context),
            Command::Stats(command) => command.run(context),
            Command::Tree(command) => command.run(context),
            Command::Index(command) => command.run(context),
            Command::Standings(command) => command.run(context),
            Command::Sort(command) => command.run(context),
            Command::Split(command) => command.run(context),
            Command::Dedupe(command) => command.run(context),
            Command::Aliases(command) => command.run(context),
            Command::Merge(command) => command.run(context),
            Command::Unmerge(command) => command.run(context),
            Command::Analyse(command) => command.run(context),
            Command::Puzzles(command) => command.run(context),
            Command::Show(command) => command.run(context),
            Command::Fen(command) => command.run(context),
            Command::Columns(command) => command.run(context),
        };
        // A reader that has seen enough is no failure, unless that cost a file.
        outcome.map_err(|error| match context.unfinished.take().iter().flatten().next() {
            Some(path) if error.is_closed_pipe() => refusal(format_args!("{} is not written: {error}", shown(path))),
            _ => error,
        })
    }

    /// Its input, if it reads games.
    pub fn input_mut(&mut self) -> Option<&mut Input> {
        match self {
            Command::Convert(Convert { input, .. })
            | Command::Check(Check { input, .. })
            | Command::Fmt(Fmt { input, .. })
            | Command::Filter(Filter { input, .. })
            | Command::Count(Count { input, .. })
            | Command::Stats(Stats { input, .. })
            | Command::Tree(Tree { input, .. })
            | Command::Standings(Standings { input, .. })
            | Command::Sort(Sort { input, .. })
            | Command::Split(Split { input, .. })
            | Command::Dedupe(Dedupe { input, .. })
            | Command::Aliases(Aliases { input, .. })
            | Command::Merge(Merge { input, .. })
            | Command::Unmerge(Unmerge { input, .. })
            | Command::Analyse(Analyse { input, .. })
            | Command::Puzzles(Puzzles { input, .. })
            | Command::Show(Show { input, .. }) => Some(input),
            Command::Index(_) | Command::Fen(_) | Command::Columns(_) => None,
        }
    }
}
