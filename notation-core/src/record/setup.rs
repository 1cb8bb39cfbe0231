//! The position from which a game starts.

use super::Record;
use super::movetext::input;
use crate::chess::{Position, San, Variant};
use crate::code::Code;
use crate::game::teaching_board;
use crate::syntax::{self, Fault, Problem, Warnings};
use crate::text::quoted;

impl Record<'_> {
    /// The rules that the tags give; `None` for a variant that is not played.
    ///
    /// ```
    /// use notation_core::{Reader, Variant};
    ///
    /// let mut reader = Reader::new("[Variant \"suicide\"]\n\n1. e3 *".as_bytes());
    /// assert_eq!(reader.next_record().unwrap()?.variant(), Some(Variant::Antichess));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn variant(&self) -> Option<Variant> {
        let named = Variant::from_tag(self.tag("Variant"))?;
        // A FEN alone can make a game Chess960.
        let start = self.tag("FEN").and_then(|fen| Position::from_variant_fen(fen, named).ok());
        Some(start.map_or(named, |(start, _)| start.variant()))
    }
}

#[inline(always)]
pub(crate) fn playable_start(record: &Record<'_>) -> Result<Position, Fault> {
    setup(record)?.ok_or_else(|| unplayed_variant(record))
}

#[inline(always)]
pub(crate) fn setup(record: &Record<'_>) -> Result<Option<Position>, Fault> {
    let mut start = Position::new();
    let is_played = match (record.tag("Variant"), record.find_tag("FEN")) {
        (None, None) => true,
        (variant, fen) => read_setup(record, variant, fen, &mut start)?,
    };
    Ok(is_played.then_some(start))
}

/// As [`setup`], but a teaching diagram has no position and a warning, and is no error.
#[inline]
pub(crate) fn setup_or_diagram(record: &Record<'_>) -> Result<Option<Position>, Fault> {
    setup(record).or_else(|fault| {
        if !is_teaching_diagram(record) {
            return Err(fault);
        }
        let message = "the board lacks a king, so it is kept as a diagram, with no position";
        record.warnings.fixed(Code::TeachingDiagram, fault.span, message, "", None);
        Ok(None)
    })
}

#[cold]
pub(crate) fn is_teaching_diagram(record: &Record<'_>) -> bool {
    let has_no_moves = || {
        let mut moves = Vec::<San>::new();
        syntax::parse(input(record), record.options.parse_options, &Warnings::default(), &mut moves).is_ok()
            && moves.is_empty()
    };
    teaching_board(record.tag("Variant"), record.tag("FEN")).is_some() && has_no_moves()
}

/// Changes `start` to what the tags say. Gives false for a variant that is not played.
fn read_setup(
    record: &Record<'_>,
    variant: Option<&str>,
    fen: Option<usize>,
    start: &mut Position,
) -> Result<bool, Fault> {
    let Some(variant) = Variant::from_tag(variant) else { return Ok(false) };
    let place = || fen.map_or(0..0, |index| record.value_span(index));
    let repairs = start.read_fen_tag(variant, fen.map(|index| record.value_at(index)));
    let repairs = repairs.map_err(|error| Problem::new(Code::BadFen, place(), error.to_string()))?;
    for repair in repairs {
        record.warnings.warn(Code::RepairedFen, place(), || repair.to_string());
    }
    Ok(true)
}

#[cold]
pub(crate) fn unplayed_variant(record: &Record<'_>) -> Fault {
    let (place, name) =
        record.find_tag("Variant").map_or((0..0, ""), |index| (record.value_span(index), record.value_at(index)));
    Problem::new(Code::UnsupportedVariant, place, format!("the moves of variant {} are not played", quoted(name)))
        .hint("only standard chess, Chess960 and Lichess's variants have positions")
}
