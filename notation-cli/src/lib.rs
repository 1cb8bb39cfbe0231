//! The `notation` command: arguments and the terminal. The work is done by `notation-commands`.
//!
//! It is a library only so that the Python package can hold the command too, and has no stable interface.

mod help;
mod manual;
mod progress;
mod shell;
mod signals;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::shell::Shell;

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

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    OnGames(Box<notation_commands::Command>),
    #[cfg(feature = "explorer")]
    Explore(notation_explorer::Explore),
    /// Print a script that completes commands in a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual as a man page
    Man(manual::ManArgs),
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
    signals::watch();
    let shell = Shell::new(cli.quiet);
    let status = shell.finish(match cli.command {
        Command::OnGames(command) => command.run(&shell).map(drop),
        #[cfg(feature = "explorer")]
        Command::Explore(command) => command.run(&shell),
        Command::Completions(args) => manual::completions(args, Cli::command()).map_err(Into::into),
        Command::Man(args) => manual::man(args, Cli::command()).map_err(Into::into),
    });
    signals::obey_deferred();
    status
}
