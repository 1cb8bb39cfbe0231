//! `notation completions` and `notation man`

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::output::Output;
use crate::text::shown;

#[derive(clap::Args)]
#[command(before_help = "Example:\n  notation completions bash > notation.bash")]
pub struct CompletionsArgs {
    /// The shell that will load the script
    shell: Shell,
}

#[derive(clap::Args)]
#[command(before_help = "Examples:\n  notation man > notation.1\n  notation man -o man1")]
pub struct ManArgs {
    /// Write a page for each command into this folder [default: the main page, on standard output]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

pub fn completions(args: CompletionsArgs) -> Result<()> {
    // The generator panics on a failed write, so it gets a vector.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "notation", &mut script);
    let mut output = Output::stdout();
    output.write_all(&script)?;
    output.finish()
}

pub fn man(args: ManArgs) -> Result<()> {
    let command = examples_last(Cli::command().disable_help_subcommand(true)).mut_subcommands(examples_last);
    if let Some(folder) = args.output {
        let written = fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
        return written.with_context(|| format!("cannot write to {}", shown(&folder)));
    }
    let mut output = Output::stdout();
    clap_mangen::Man::new(command).render(&mut output)?;
    output.finish()
}

/// A man page has a place for the text after the options, but none for the text before them.
fn examples_last(command: clap::Command) -> clap::Command {
    let parts = [command.get_before_help(), command.get_after_help()].into_iter().flatten();
    let text = parts.map(ToString::to_string).collect::<Vec<_>>().join("\n\n");
    command.after_help(text)
}
