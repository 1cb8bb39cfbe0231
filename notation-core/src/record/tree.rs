//! Reads a record into a game tree.

use std::str::FromStr;

use super::decode::GameText;
use super::gaps::feed_gaps;
use super::locate::locate;
use super::parse::{Cut, cut_off, replay};
use super::selector::warn_of_repeated_tag;
use super::setup::{setup, setup_or_diagram};
use super::turns::parse_unplayed;
use super::{Record, span};
use crate::chess::Position;
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::game::{Builder, Game, Movetext, Tags, standard_spelling};
use crate::options::ReadOptions;
use crate::split::Ending;
use crate::syntax::Fault;
use crate::text::quoted;
use crate::values::Outcome;

impl FromStr for Movetext {
    type Err = Diagnostic;

    /// Parses moves, comments and variations, with or without numbers and a result.
    fn from_str(text: &str) -> Result<Movetext, Diagnostic> {
        let options = ReadOptions::new().max_depth(usize::MAX).max_game_bytes(usize::MAX);
        parse_movetext(text, &options).map(|(movetext, _)| movetext)
    }
}

/// Parses movetext that stands alone, within the limits of `options`. Also gives its `%` lines.
pub fn parse_movetext(text: &str, options: &ReadOptions) -> Result<(Movetext, Vec<String>), Diagnostic> {
    let record = Record {
        raw: text.as_bytes(),
        following: &[],
        draft: GameText { text, ..GameText::default() },
        lazy: None,
        ending: Ending::NoResult,
        place: &Default::default(),
        options,
        warnings: &Default::default(),
    };
    let mut builder = Builder::new(text, record.warnings);
    let terminator = parse_unplayed(&record, &mut builder).map_err(|fault| {
        let mut error = locate(&record, &fault, Severity::Error);
        error.0.game = None;
        error
    })?;
    Ok(builder.finish(terminator.unwrap_or_default()))
}

impl Record<'_> {
    /// The tags as the [game](Record::to_game) has them, without building it: in standard spelling, and
    /// with the result of the movetext if the Result tag names none.
    ///
    /// ```
    /// let mut reader = notation_core::Reader::new("[date \"2024-05-01\"] 1. e4 1-0".as_bytes());
    /// let tags = reader.next_record().unwrap()?.to_tags();
    /// assert!(tags.iter().eq([("Date", "2024.05.01"), ("Result", "1-0")]));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn to_tags(&self) -> Tags {
        let start = setup(self).ok().flatten();
        let movetext = Movetext::from_line(Default::default(), self.outcome());
        Game::assemble(standard_tags(self, start.as_ref()), movetext, start).into_parts().0
    }
}

pub(super) fn build(record: &Record<'_>) -> Result<Game, Fault> {
    let start = setup_or_diagram(record)?;
    let mut builder = Builder::new(record.decoded().text, record.warnings);
    feed_gaps(record, &mut builder);
    let terminator = match start.clone() {
        Some(start) => replay(record, start, true, &mut builder)?.0,
        None => parse_unplayed(record, &mut builder)?,
    };
    if let Some(Cut::ShortOfPlyCount(fault)) = terminator.is_none().then(|| cut_off(record)).flatten() {
        return Err(fault);
    }
    warn_of_result_mismatch(record, terminator);
    let (movetext, escape_lines) = builder.finish(terminator.unwrap_or_default());
    let tags = standard_tags(record, start.as_ref());
    let mut game = Game::assemble(tags, movetext, start).with_closing_result(terminator.unwrap_or_default());
    game.escape_lines = escape_lines;
    if record.options.mover_evals {
        game.assume_mover_evals();
    }
    Ok(game)
}

/// The tags, with the spellings that other programs depend on put right.
pub(crate) fn standard_tags(record: &Record<'_>, start: Option<&Position>) -> Tags {
    let mut tags = Tags::with_capacity(record.draft.tags.len());
    for (index, (name, value)) in record.tags().enumerate() {
        let (usual, respelled) = standard_spelling(name, value);
        if !std::ptr::eq(usual, name) {
            record.warnings.warn(Code::TagCase, span(record.decoded().tags[index].name), || {
                format!("tag `{name}` is read as `{usual}`")
            });
        }
        if !std::ptr::eq(&*respelled, value) {
            warn_of_respelled(record, index, &respelled);
        }
        if tags.push(usual, &respelled) {
            warn_of_repeated_tag(record, index);
        }
    }
    if let (Some(index), Some(start)) =
        (record.find_tag("FEN").filter(|&index| !crate::text::is_unknown(record.value_at(index))), start)
    {
        let read = Position::from_variant_fen(record.value_at(index), start.variant());
        if read.is_ok_and(|(_, repairs)| !repairs.is_empty()) {
            tags.replace_fen(start);
        }
        if tags.get("SetUp") != Some("1") {
            record.warnings.warn(Code::RepairedFen, record.value_span(index), || {
                "the FEN tag is used although SetUp is not \"1\"".into()
            });
        }
    }
    tags
}

pub(crate) fn warn_of_respelled(record: &Record<'_>, index: usize, respelled: &str) {
    let (name, value) = (record.name_at(index), record.value_at(index));
    if value != respelled && !crate::text::is_unknown(value) {
        record.warnings.warn(Code::NonstandardValue, record.value_span(index), || {
            format!("{name} {} is read as `{respelled}`", quoted(value))
        });
    }
}

/// Whether a decisive terminator overrules a Result tag of `*`. If so, the game gets a warning.
pub fn terminator_overrules(record: &Record<'_>) -> bool {
    if record.ending == Ending::Result && record.decoded().text.ends_with('*') {
        return false;
    }
    let is_open = |_: &Outcome| record.tag("Result").is_some_and(|tagged| tagged.parse() == Ok(Outcome::Unknown));
    let terminator = record.terminator().filter(|&ending| ending != Outcome::Unknown).filter(is_open);
    warn_of_result_mismatch(record, terminator);
    terminator.is_some()
}

pub(crate) fn warn_of_result_mismatch(record: &Record<'_>, terminator: Option<Outcome>) {
    let Some(terminator) = terminator else { return };
    let Some(index) = record.find_tag("Result") else { return };
    if let Some(tagged) = record.value_at(index).parse().ok().filter(|&tagged: &Outcome| tagged != terminator) {
        let message = || {
            format!(
                "the Result tag is `{tagged}`, but the movetext ends with `{terminator}`; `{}` counts",
                record.outcome()
            )
        };
        record.warnings.warn(Code::ResultMismatch, record.value_span(index), message);
    }
}
