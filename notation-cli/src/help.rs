//! The layout of every command's help.

use clap::{Arg, Args, Command};
use notation_commands::Input;

/// What the command does comes first, and then its examples.
const TEMPLATE: &str = "{about-with-newline}\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

const MORE: &str = "--help adds the flags that select games, such as --where and --player, and those for reading.";

/// Lays out the help of `command` and its subcommands. With `is_short`, the flags that they share are left out.
pub fn arranged(command: Command, is_short: bool) -> Command {
    command.help_template(TEMPLATE).mut_subcommands(|command| {
        let command = command.help_template(TEMPLATE);
        if is_short { without_shared_flags(command) } else { command }
    })
}

fn without_shared_flags(command: Command) -> Command {
    let shared = Input::augment_args(Command::new("shared"));
    // A flag that a command describes in its own words has a meaning of its own there.
    let is_shared = |flag: &Arg| {
        let is_same = |other: &Arg| other.get_id() == flag.get_id() && other.get_help() == flag.get_help();
        !flag.is_positional() && shared.get_arguments().any(is_same)
    };
    if !command.get_arguments().any(is_shared) {
        return command;
    }
    let after = command.get_after_help().map_or(MORE.into(), |text| format!("{text}\n\n{MORE}"));
    command.after_help(after).mut_args(|flag| if is_shared(&flag) { flag.hide(true) } else { flag })
}
