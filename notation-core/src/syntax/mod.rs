//! Movetext: the tokenizer, the one parser, and the sinks that it feeds.

mod lexer;
mod loose;
mod notes;
mod numbering;
mod parser;
mod plain_san;
mod replay;
mod result;
mod sink;
mod skim;

pub(crate) use notes::{Fault, Note, Notes, Reading, Span};
pub(crate) use parser::{Dialect, Input, parse};
pub(crate) use replay::Replay;
pub(crate) use result::{LONGEST_RESULT, NEXT_GAME_REACH, abandons_variation, closing_result, result_at};
pub(crate) use sink::{Halt, Parsed, Sink};
