//! The text of the protocol, as Stefan Meyer-Kahlen described it in April 2006.

mod info;
mod option;
mod position;

pub use info::{Bound, Info};
pub use option::{Declared, OptionKind};
pub(crate) use position::{position_command, variant_names};

/// What an engine may say. The rest is of no use here.
const MESSAGES: [&str; 8] = ["id", "option", "uciok", "readyok", "info", "bestmove", "copyprotection", "registration"];

/// The kind of a message, and the words after it. Unknown words at the start of a line are passed over.
pub(crate) fn split_message(line: &str) -> Option<(&str, Vec<&str>)> {
    let mut words = line.split_whitespace();
    Some((words.find(|word| MESSAGES.contains(word))?, words.collect()))
}
