//! One module a command. Each has its `Args` and a `run`.

mod aliases;
mod check;
mod columns;
mod convert;
mod count;
mod dedupe;
mod fen;
mod filter;
mod fmt;
mod import;
mod manual;
mod merge;
mod page;
mod position_argument;
mod show;
mod sort;
mod spill;
mod split;
mod standings;
mod stats;
mod tree;

use anyhow::Result;

use crate::report::Report;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Turn games into a table or JSON, or those back into PGN
    Convert(convert::Args),
    /// Find every broken game, and say where and why
    Check(check::Args),
    /// Rewrite games in export format, strip annotations, edit tags
    Fmt(fmt::Args),
    /// Copy the games that match, byte for byte
    Filter(filter::Args),
    /// Count the games that match
    Count(count::Args),
    /// Sum up results, players, openings, ratings and lengths
    Stats(stats::Args),
    /// Show the moves played from a position, with counts and scores
    Tree(tree::Args),
    /// Rank the players of each event, with tie-breaks and a crosstable
    Standings(standings::Args),
    /// Put games in order of any columns
    Sort(sort::Args),
    /// Deal games out into files, by column, count or size
    Split(split::Args),
    /// Remove the copies of games, keeping the fullest
    Dedupe(dedupe::Args),
    /// Draft a table that gives each player's name one spelling
    Aliases(aliases::Args),
    /// Merge games into one tree for each starting position
    Merge(merge::MergeArgs),
    /// Make a game of each line of a tree
    Unmerge(merge::UnmergeArgs),
    /// Draw a position in the terminal or as SVG
    Show(show::Args),
    /// Check a position, and play moves on it
    Fen(fen::Args),
    /// List the columns of --columns, --where and --by
    Columns(columns::Args),
    /// Print a script that completes commands in a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual as a man page
    Man(manual::ManArgs),
}

impl Command {
    pub fn run(self, report: &Report) -> Result<()> {
        match self {
            Command::Convert(args) => convert::run(args, report),
            Command::Check(args) => check::run(args, report),
            Command::Fmt(args) => fmt::run(args, report),
            Command::Filter(args) => filter::run(args, report),
            Command::Count(args) => count::run(args, report),
            Command::Stats(args) => stats::run(args, report),
            Command::Tree(args) => tree::run(args, report),
            Command::Standings(args) => standings::run(args, report),
            Command::Sort(args) => sort::run(args, report),
            Command::Split(args) => split::run(args, report),
            Command::Dedupe(args) => dedupe::run(args, report),
            Command::Aliases(args) => aliases::run(args, report),
            Command::Merge(args) => merge::run_merge(args, report),
            Command::Unmerge(args) => merge::run_unmerge(args, report),
            Command::Show(args) => show::run(args, report),
            Command::Fen(args) => fen::run(args, report),
            Command::Columns(args) => columns::run(args),
            Command::Completions(args) => manual::completions(args),
            Command::Man(args) => manual::man(args),
        }
    }
}
