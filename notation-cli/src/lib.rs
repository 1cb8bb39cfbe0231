//! The `notation` command: arguments, safe files and the terminal. The work is done by `notation-table`.
//!
//! It is a library only so that the Python package can hold the command too, and has no stable interface.

mod commands;
mod help;
mod input;
mod job;
mod output;
mod report;
mod searching;
mod text;

use std::ffi::OsString;
use std::io;

use clap::{CommandFactory, FromArgMatches, Parser};
use notation_core::Diagnostic;

use crate::commands::Command;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation check games.pgn
  notation convert games.pgn -o games.csv
  notation filter games.pgn --where 'min_elo >= 2200' -o strong.pgn";

const EXIT_STATUS: &str = "\
Exit status:
  0  all is well
  1  some input was broken, and all the rest was processed
  2  the command could not run";

/// Convert, check, format, filter and search chess games (PGN) and positions (FEN).
#[derive(Parser)]
#[command(name = "notation", bin_name = "notation", version, max_term_width = 100)]
#[command(before_help = EXAMPLES, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print errors only: no progress, warnings or notes
    #[arg(short, long, global = true, display_order = 900)]
    quiet: bool,

    /// Use no colour, even on a terminal; the NO_COLOR variable does the same
    #[arg(long, alias = "no-colour", global = true, display_order = 901)]
    no_color: bool,
}

/// Runs the command, and gives its exit status. It takes the process over: it handles signals, and may exit.
#[doc(hidden)]
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<_> = arguments.into_iter().collect();
    let command = help::arranged(Cli::command(), arguments.iter().any(|argument| argument == "-h"));
    let cli = Cli::from_arg_matches(&command.get_matches_from(arguments)).unwrap_or_else(|error| error.exit());
    if cli.no_color {
        anstream::ColorChoice::Never.write_global();
    }
    let report = Report::new(cli.quiet);
    match cli.command.run(&report) {
        Ok(()) => report.finish(),
        // A reader that has seen enough is no failure, unless it cost a file.
        Err(error) if is_closed_pipe(&error) => match output::abandoned_file() {
            Some(path) => report.abort(&error.context(format!("{} is not written", text::shown(path)))),
            None => report.status(),
        },
        Err(error) => report.abort(&error),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let io = cause.downcast_ref().or_else(|| cause.downcast_ref().and_then(Diagnostic::io_error));
        io.is_some_and(|io: &io::Error| io.kind() == io::ErrorKind::BrokenPipe)
    })
}
