//! One game as text, and the work that can be asked of it.

mod decode;
mod decoder;
mod entry;
mod escapes;
mod export;
mod export_tags;
pub(crate) mod gaps;
mod language;
pub(crate) mod locate;
pub(crate) mod movetext;
pub(crate) mod parse;
mod position_line;
mod retagged;
mod selector;
pub(crate) mod setup;
pub(crate) mod size;
pub(crate) mod tree;
mod turns;

use std::fmt;

pub(crate) use decoder::RecordDecoder;
pub use entry::{Entry, Passage};
pub use retagged::Retagged;
pub use selector::TagSelector;

use self::decode::{GameText, LazyText, encoding_warning};
use self::gaps::feed_gaps;
use self::locate::{locate, locate_all};
use self::movetext::input;
use self::setup::playable_start;
use self::tree::build;
use self::turns::parse_unplayed;
use crate::chess::{Color, Position};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::encoding::Recoding;
use crate::game::{Builder, Game, Movetext};
use crate::options::ReadOptions;
use crate::split::{Ending, Place, TagSpan};
use crate::syntax::{self, Problem, Warnings, closing_result};
use crate::text::{Span, is_unknown};
use crate::values::{Date, Outcome, parse_rating, player_name};

/// One game, split from its input, with its moves still unread.
///
/// A line of FEN or EPD is a game with no moves; see [`Record::is_position`].
///
/// Text that is not UTF-8 is decoded when it is first asked for. Otherwise tags cost nothing more. For the moves, use a [`MainLine`](crate::MainLine) or [`Record::to_game`].
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) raw: &'a [u8],
    /// The input after `raw`: at least its first five bytes, or all up to the next game.
    pub(crate) following: &'a [u8],
    /// The text, unless its decoding is deferred: then only the tags, with `?` for each byte that is not ASCII if they
    /// are not all UTF-8. It serves to find tags by name; all else goes through [`Record::decoded`].
    pub(crate) draft: GameText<'a>,
    /// `None` for a game that is plain UTF-8.
    pub(crate) lazy: Option<&'a LazyText>,
    pub(crate) ending: Ending,
    pub(crate) place: &'a Place,
    pub(crate) options: &'a ReadOptions,
    pub(crate) warnings: &'a Warnings,
}

impl<'a> Record<'a> {
    /// The game's number in its input, from 1. Broken games are counted too.
    #[inline]
    pub fn number(&self) -> u64 {
        self.place.games + 1
    }

    /// The line on which the game starts, from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.place.line + 1
    }

    /// Where the game starts, in bytes of the decompressed input (as UTF-8, if that was UTF-16).
    #[inline]
    pub fn offset(&self) -> u64 {
        self.place.offset
    }

    /// The name of the input, if it has one.
    pub fn file(&self) -> Option<&'a str> {
        self.options.name.as_deref()
    }

    /// The game's bytes as the input has them, without the white space after it.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.raw
    }

    /// The whole game, decoded.
    #[inline]
    pub fn text(&self) -> &'a str {
        self.position_line().unwrap_or(self.decoded().text)
    }

    /// The text after the tags, as written, with its result.
    pub fn movetext(&self) -> &'a str {
        self.text().get(self.decoded().movetext..).unwrap_or_default().trim_start()
    }

    /// The names and values of the tags, in order, with escapes undone.
    #[inline]
    pub fn tags(&self) -> impl ExactSizeIterator<Item = (&'a str, &'a str)> + DoubleEndedIterator + use<'a> {
        let record = *self;
        (0..self.draft.tags.len()).map(
            #[inline(always)]
            move |index| (record.name_at(index), record.value_at(index)),
        )
    }

    /// The names of the tags, in order.
    pub fn tag_names(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let record = *self;
        (0..self.draft.tags.len()).map(move |index| record.name_at(index))
    }

    /// The name and value of the tag at this place in [`Record::tags`].
    #[inline(always)]
    pub fn tag_at(&self, index: usize) -> Option<(&'a str, &'a str)> {
        if index < self.draft.tags.len() { Some((self.name_at(index), self.value_at(index))) } else { None }
    }

    /// A tag's value. Letter case in the name is ignored, and of repeated tags the last counts.
    #[inline]
    pub fn tag(&self, name: &str) -> Option<&'a str> {
        self.find_tag(name).map(|index| self.value_at(index))
    }

    /// A player's name, by the rule of [`player_name`].
    pub fn player(&self, side: Color) -> Option<&'a str> {
        player_name(self.tag(["White", "Black"][side as usize])?)
    }

    /// A player's rating, by the rule of [`parse_rating`]. `None` also for a value that is no rating.
    pub fn rating(&self, side: Color) -> Option<u32> {
        parse_rating(self.tag(["WhiteElo", "BlackElo"][side as usize])?).ok()?
    }

    /// The Date tag, else UTCDate. `None` if that is unknown or is no date.
    pub fn date(&self) -> Option<Date> {
        let known = |name| self.tag(name).filter(|value| !is_unknown(value));
        known("Date").or_else(|| known("UTCDate"))?.parse().ok().filter(|&date| date != Date::UNKNOWN)
    }

    /// The Result tag; if that is missing or names no result, the result that ends the movetext.
    pub fn outcome(&self) -> Outcome {
        let tagged = self.tag("Result").and_then(|value| value.parse().ok());
        tagged.filter(|&outcome| outcome != Outcome::Unknown).or_else(|| self.terminator()).unwrap_or_default()
    }

    /// The warnings from the work done on this game so far, in order.
    ///
    /// Past a thousand, only the first of each further kind is listed.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        locate_all(self, &self.problems(|_| true), Severity::Warning)
    }

    /// The codes of [`Record::warnings`], each once. No message is worded for this.
    pub fn warning_codes(&self) -> Vec<Code> {
        let mut codes = self.warnings.codes();
        if let Some(code) = self.recoding().warning()
            && let Err(place) = codes.binary_search(&code)
        {
            codes.insert(place, code);
        }
        codes
    }

    /// Whether [`Record::warnings`] has any. This costs nothing.
    #[inline]
    pub fn has_warnings(&self) -> bool {
        !self.warnings.is_empty() || self.recoding().warning().is_some()
    }

    /// How the text that has been asked for so far became UTF-8.
    #[inline]
    pub fn recoding(&self) -> Recoding {
        self.lazy.map_or(Recoding::None, |lazy| lazy.recoding.get())
    }

    /// An error about this game as a whole, placed at its start.
    #[cold]
    pub fn error(&self, code: Code, message: impl fmt::Display) -> Diagnostic {
        locate(self, &Problem::new(code, 0..0, message.to_string()), Severity::Error)
    }

    /// An error about the tag at this place in [`Record::tags`], placed at its value.
    #[cold]
    pub fn tag_error(&self, index: usize, code: Code, message: impl fmt::Display) -> Diagnostic {
        let place = if index < self.draft.tags.len() { self.value_span(index) } else { 0..0 };
        locate(self, &Problem::new(code, place, message.to_string()), Severity::Error)
    }

    /// The moves, comments and variations as they are written, with no board.
    pub fn to_movetext(&self) -> Result<Movetext, Diagnostic> {
        let mut builder = Builder::new(self.decoded().text, self.warnings);
        feed_gaps(self, &mut builder);
        let terminator = parse_unplayed(self, &mut builder).map_err(|fault| locate(self, &fault, Severity::Error))?;
        let mut movetext = builder.finish(terminator.unwrap_or_default()).0;
        movetext.settle(|name| self.tag(name), self.options.mover_evals);
        Ok(movetext)
    }

    /// The whole game. Every variation is played, and moves become canonical SAN.
    ///
    /// A game of an unknown variant is only parsed, with a warning. It is an error if its sides do not move in turn.
    pub fn to_game(&self) -> Result<Game, Diagnostic> {
        build(self).map_err(|fault| locate(self, &fault, Severity::Error))
    }

    /// The result that ends the movetext, if there is one.
    pub fn terminator(&self) -> Option<Outcome> {
        let movetext = &self.decoded().text.as_bytes()[self.decoded().movetext..];
        let closing = closing_result(movetext);
        let is_sure = match closing {
            Some(_) if self.ending == Ending::Result => true,
            // A result may also end a `;` comment or a `%` line, where it does not count.
            Some(_) => match memchr::memrchr3(b';', b'\n', b'\r', movetext) {
                Some(last) => movetext[last] != b';' && movetext[last + 1] != b'%',
                None => movetext[0] != b'%',
            },
            None => !self.ending.has_result() && input(self).other_result.is_none(),
        };
        if is_sure {
            return closing;
        }
        syntax::parse(input(self), self.options.parse_options, &Warnings::default(), &mut ()).unwrap_or(closing)
    }

    /// The position of the FEN tag, or the variant's usual one.
    ///
    /// It is an error if the FEN is wrong, or the variant is not played.
    pub fn start_position(&self) -> Result<Position, Diagnostic> {
        playable_start(self).map_err(|fault| locate(self, &fault, Severity::Error))
    }

    #[inline]
    pub(crate) fn find_tag(&self, name: &str) -> Option<usize> {
        let same_length = |tag: &TagSpan| (tag.name.1 - tag.name.0) as usize == name.len();
        self.draft.tags.iter().rposition(|tag| {
            same_length(tag) && self.draft.text.as_bytes()[span(tag.name)].eq_ignore_ascii_case(name.as_bytes())
        })
    }

    #[inline]
    pub(crate) fn name_at(&self, index: usize) -> &'a str {
        self.draft.text.get(span(self.draft.tags[index].name)).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn value_at(&self, index: usize) -> &'a str {
        if self.lazy.is_some() { self.recoded_value_at(index) } else { self.draft.value_at(index) }
    }

    #[inline(never)]
    fn recoded_value_at(&self, index: usize) -> &'a str {
        let value = self.draft.value_at(index);
        let is_deferred = self.lazy.is_some_and(|lazy| lazy.is_deferred);
        let is_as_written = || self.raw.get(span(self.draft.tags[index].value)) == Some(value.as_bytes());
        if !is_deferred || is_as_written() { value } else { self.decoded().value_at(index) }
    }

    /// The whole text with the places of its parts. Every span of the parser and of a warning points into it.
    #[inline(always)]
    pub(crate) fn decoded(&self) -> GameText<'a> {
        match self.lazy {
            Some(lazy) if lazy.is_deferred => lazy.text(self.raw, self.draft, self.options),
            _ => self.draft,
        }
    }

    /// The warnings so far that are wanted, in the order of the text.
    pub(crate) fn problems(&self, is_wanted: impl FnMut(Code) -> bool) -> Vec<Problem> {
        if !self.has_warnings() {
            return Vec::new();
        }
        let text = self.decoded().text;
        if let Some(warning) = encoding_warning(self.recoding(), self.raw, text) {
            self.warnings.push(*warning);
        }
        self.warnings.sorted(text, is_wanted)
    }

    pub(crate) fn value_span(&self, index: usize) -> Span {
        span(self.decoded().tags[index].value)
    }
}

#[inline]
pub(crate) fn span((start, end): (u32, u32)) -> Span {
    start as usize..end as usize
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Record")
            .field("number", &self.number())
            .field("line", &self.line())
            .field("text", &self.text())
            .finish()
    }
}
