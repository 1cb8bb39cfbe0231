//! One module a command. Each has its `Args` and a `run`.

mod check;
mod columns;
mod convert;
mod count;
mod fen;
mod filter;
mod fmt;
mod manual;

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
            Command::Fen(args) => fen::run(args, report),
            Command::Columns(args) => columns::run(args),
            Command::Completions(args) => manual::completions(args),
            Command::Man(args) => manual::man(args),
        }
    }
}
