//! Movetext: the tokenizer, the one parser, and the sinks that it feeds.

mod bulk;
mod lexer;
mod nonstandard;
mod numbering;
mod parser;
mod replay;
mod reports;
mod result;
mod sink;
mod warnings;

pub(crate) use parser::{DEPTH_CEILING, Input, ParseOptions, parse};
pub(crate) use replay::{Replay, warn_of_respelling};
pub(crate) use result::{LONGEST_RESULT, NEXT_GAME_REACH, abandons_variation, closing_result, result_at};
pub(crate) use sink::{Parsed, Sink, Stop};
pub(crate) use warnings::{Fault, Problem, Reading, Warnings};
