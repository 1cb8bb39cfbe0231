//! `notation completions` and `notation man`

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;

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

pub fn completions(args: CompletionsArgs, mut command: Command) -> io::Result<()> {
    // The generator panics on a failed write, so it gets a vector.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "notation", &mut script);
    io::stdout().write_all(&script)
}

pub fn man(args: ManArgs, command: Command) -> io::Result<()> {
    let command = examples_last(command.disable_help_subcommand(true)).mut_subcommands(examples_last);
    let Some(folder) = args.output else { return clap_mangen::Man::new(command).render(&mut io::stdout()) };
    let written = fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
    written.map_err(|cause| io::Error::new(cause.kind(), format!("cannot write to {}: {cause}", folder.display())))
}

/// A man page has a place for the text after the options, but none for the text before them.
fn examples_last(command: Command) -> Command {
    let parts = [command.get_before_help(), command.get_after_help()].into_iter().flatten();
    let text = parts.map(ToString::to_string).collect::<Vec<_>>().join("\n\n");
    command.after_help(text)
}
