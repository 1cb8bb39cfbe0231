//! Each command of Notation, once: a struct of options, and a function that runs it and gives a [`Report`].
//!
//! The `notation` program fills a struct from flags, and the Python package from keywords. Both are a [`Host`], which
//! shows findings and progress. Defaults, the reading of tables as games and the guard on files are all here.
//!
//! ```
//! use notation_commands::{Command, Count, Input, Origin};
//! use notation_table::{Finding, Source};
//!
//! let games = Source::bytes("games", "white,moves\nAsh,e4 e5\nBirch,d4\n");
//! let input = Input { files: vec![Origin::Stream(games, None)], conditions: vec!["plies > 1".into()], ..Input::default() };
//! let report = Command::Count(Count { input, ..Count::default() }).run(&|finding: Finding| eprintln!("{finding}"))?;
//! assert_eq!(report.table().to_csv(), "games\n1\n");
//! # Ok::<(), notation_commands::Error>(())
//! ```

mod commands;
mod context;
mod engines;
mod error;
mod guard;
mod job;
mod options;
mod output;
mod report;

pub use commands::*;
pub use context::{AnalysisProgress, Host};
pub use error::Error;
pub use guard::ledger::Reading;
pub use job::Job;
pub use options::*;
pub use report::{Report, ReportFormat, Tally};

/// Kills the engines and removes the temporary files of the commands that are running, and then calls `end`.
///
/// It is for a process that is about to end with no destructors run, as when a signal ends it.
pub fn clean_up(end: impl FnOnce()) {
    notation_engine::kill_engines(|| output::remove_temporary_files(end));
}
