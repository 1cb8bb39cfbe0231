//! A record's movetext as the parser's input.

use super::Record;
use super::decode::GameText;
use crate::syntax::{self, Input, Sink, Warnings};
use crate::values::Outcome;

#[inline]
pub(crate) fn input<'a>(record: &Record<'a>) -> Input<'a> {
    let other_result = if record.ending.has_result() { None } else { nonstandard_result(record) };
    let GameText { text, movetext, .. } = record.decoded();
    Input { text, start: movetext, other_result }
}

/// A Result tag such as `0-0` or `+/-`, which no `Outcome` can hold.
pub(super) fn nonstandard_result<'a>(record: &Record<'a>) -> Option<&'a str> {
    record.tag("Result").map(str::trim).filter(|result| result.parse::<Outcome>().is_err())
}

/// Feeds a sink for a second look at a game. Warnings and the fault, if any, are left to the first.
pub(crate) fn reparse(record: &Record<'_>, sink: &mut impl Sink) {
    _ = syntax::parse(input(record), record.options.parse_options, &Warnings::default(), sink);
}
