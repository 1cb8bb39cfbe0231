//! Decodes one segment from the splitter into a `Record` or a diagnostic.

use super::decode::{Cutter, Decoded, GameText, LazyText};
use super::escapes::unescape_all;
use super::gaps::warn_of_stray_text;
use super::locate::locate;
use super::parse::{terminator_of_its_own, warn_of_missing_result};
use super::position_line::LineDecoder;
use super::size::MOST_TAGS;
use super::{Entry, Passage, Record, span};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::encoding::{Encoding, Recoding, holds_utf16};
use crate::options::ReadOptions;
use crate::simd::as_text;
use crate::split::{Ending, Form, Segment, SegmentKind, TagLayout, TagSpan};
use crate::syntax::{Fault, Problem, Warnings, closing_result};
use crate::text::quoted;

/// Where the text of the current game is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// In the input, as plain UTF-8.
    Input,
    /// In the input, which was in another encoding or was meant to be.
    JudgedInput,
    /// In `decoded`.
    Decoded,
    /// Nowhere yet. `masked_tags` has the tags, or is empty if the input's are UTF-8.
    Deferred,
}

/// Holds the decoded text and the warnings of one game at a time. Each thread has its own.
pub(crate) struct RecordDecoder {
    pub options: ReadOptions,
    warnings: Warnings,
    unescaped: Vec<String>,
    source: Source,
    decoded: Decoded,
    masked_tags: Vec<u8>,
    lazy: LazyText,
    lines: LineDecoder,
    /// Whether a game that is valid UTF-8 needs no second look.
    trusts_utf8: bool,
}

impl RecordDecoder {
    pub fn new(options: ReadOptions) -> RecordDecoder {
        RecordDecoder {
            trusts_utf8: options.transcoded.is_none()
                && options.encoding.is_none_or(|chosen| chosen == Encoding::UTF_8),
            options,
            warnings: Warnings::default(),
            unescaped: Vec::new(),
            source: Source::Input,
            decoded: Decoded::default(),
            masked_tags: Vec::new(),
            lazy: LazyText::default(),
            lines: LineDecoder::default(),
        }
    }

    #[inline]
    pub fn entry<'a>(&'a mut self, bytes: &'a [u8], segment: &'a Segment, tags: &'a [TagSpan]) -> Entry<'a> {
        let passage = |options, diagnostic, game, separator| Passage {
            bytes: &bytes[segment.bytes.clone()],
            options: Some(options),
            diagnostic,
            game,
            separator,
        };
        match segment.kind {
            SegmentKind::Game { .. } | SegmentKind::Position { .. } => match self.prepare(bytes, segment, tags) {
                Ok(text) => Entry::Game(self.record(bytes, text, segment, tags)),
                Err(error) => {
                    Entry::Unreadable(passage(&self.options, Some(error), Some(segment.place.games + 1), "\n\n"))
                }
            },
            SegmentKind::Oversized { first, separator } => Entry::Unreadable(passage(
                &self.options,
                self.diagnostic(bytes, segment),
                Some(segment.place.games + u64::from(first)),
                separator,
            )),
            SegmentKind::Text { separator, .. } | SegmentKind::NoPosition { separator } => {
                Entry::Text(passage(&self.options, self.diagnostic(bytes, segment), None, separator))
            }
        }
    }

    #[inline(always)]
    pub fn open<'a>(
        &'a mut self,
        bytes: &'a [u8],
        segment: &'a Segment,
        tags: &'a [TagSpan],
    ) -> Result<Record<'a>, Diagnostic> {
        let text = self.prepare(bytes, segment, tags)?;
        Ok(self.record(bytes, text, segment, tags))
    }

    /// Makes this the current game. Gives as much of its text as the input has in UTF-8: all, the tags or nothing.
    #[inline(always)]
    fn prepare<'t>(&mut self, bytes: &'t [u8], segment: &Segment, tags: &[TagSpan]) -> Result<&'t str, Diagnostic> {
        self.warnings.clear();
        self.source = Source::Input;
        match (segment.kind, as_text(&bytes[segment.bytes.clone()])) {
            (SegmentKind::Game { layout: TagLayout::Plain, ending: Ending::Result, .. }, Some(text))
                if self.trusts_utf8 && segment.tags.len() <= MOST_TAGS =>
            {
                Ok(text)
            }
            (_, valid) => self.decode_and_check(bytes, valid, segment, tags),
        }
    }

    #[inline(always)]
    fn record<'a>(&'a self, bytes: &'a [u8], text: &'a str, segment: &'a Segment, tags: &'a [TagSpan]) -> Record<'a> {
        let (movetext, ending) = match segment.kind {
            SegmentKind::Game { movetext, ending, .. } => (movetext, ending),
            _ => (0, Ending::NoResult),
        };
        let draft = GameText { text, tags: &tags[segment.tags.clone()], unescaped: &self.unescaped, movetext };
        let (draft, lazy) = if self.source == Source::Input { (draft, None) } else { self.recoded(draft) };
        Record {
            raw: &bytes[segment.bytes.clone()],
            following: &bytes[segment.bytes.end..],
            draft,
            lazy,
            ending,
            place: &segment.place,
            options: &self.options,
            warnings: &self.warnings,
        }
    }

    #[inline(always)]
    fn recoded<'a>(&'a self, draft: GameText<'a>) -> (GameText<'a>, Option<&'a LazyText>) {
        let Decoded { text, tags, movetext } = &self.decoded;
        let draft = match self.source {
            Source::Decoded => GameText { text, tags, movetext: *movetext, ..draft },
            Source::Deferred if !self.masked_tags.is_empty() => GameText { text: self.masked_tags(), ..draft },
            _ => draft,
        };
        (draft, Some(&self.lazy))
    }

    #[inline(never)]
    fn masked_tags(&self) -> &str {
        as_text(&self.masked_tags).unwrap_or_default()
    }

    /// Leaves a tidy game that is not UTF-8 to be decoded when its text is asked for. Gives its tags, if those are UTF-8.
    fn defer<'t>(&mut self, tags: &'t [u8]) -> &'t str {
        (self.source, self.lazy.is_deferred) = (Source::Deferred, true);
        self.masked_tags.clear();
        as_text(tags).unwrap_or_else(|| {
            self.masked_tags.extend(tags.iter().map(|&byte| if byte.is_ascii() { byte } else { b'?' }));
            ""
        })
    }

    /// Decodes a game or a line of positions now, and notes how.
    fn decode(&mut self, raw: &[u8], own_tags: &[TagSpan], movetext: Option<usize>) {
        own_tags.clone_into(&mut self.decoded.tags);
        (self.decoded.movetext, self.source) = (movetext.unwrap_or(0), Source::Decoded);
        let cut = |cutter: &mut Cutter<'_>, _: &Decoded| match movetext {
            Some(movetext) => cutter.game(own_tags, movetext),
            None => cutter.lines(),
        };
        let recoding = self.lazy.recoder().decode(raw, cut, &self.options, &mut self.decoded);
        self.lazy.recoding.set(recoding);
    }

    /// Decodes and unescapes what needs it. Gives the same as `prepare`.
    #[inline(never)]
    fn decode_and_check<'t>(
        &mut self,
        bytes: &'t [u8],
        valid: Option<&'t str>,
        segment: &Segment,
        tags: &[TagSpan],
    ) -> Result<&'t str, Diagnostic> {
        let (movetext, ending, layout) = match segment.kind {
            SegmentKind::Game { movetext, ending, layout } => (Some(movetext), ending, layout),
            SegmentKind::Position { .. } => (None, Ending::NoResult, TagLayout::Plain),
            _ => return Err(Diagnostic::new(Code::NotPgn, "this is no game")),
        };
        let (raw, own_tags) = (&bytes[segment.bytes.clone()], &tags[segment.tags.clone()]);
        if own_tags.len() > MOST_TAGS {
            let record = Record { draft: GameText::default(), ..self.record(bytes, "", segment, tags) };
            return Err(record.error(Code::GameTooLarge, "the game has more than a million tags"));
        }
        let recoding = match (valid, self.options.transcoded) {
            (Some(text), Some(encoding)) => Recoding::of_transcoded(text, encoding),
            (Some(text), None) if !self.trusts_utf8 && !text.is_ascii() => {
                self.options.encoding.map_or(Recoding::None, Recoding::Doubtful)
            }
            _ => Recoding::None,
        };
        if recoding != Recoding::None || valid.is_none() || movetext.is_none() {
            self.lazy.reset(recoding);
            self.source = Source::JudgedInput;
        }
        // The splitter may take plain tags for irregular near the end of a buffer, which must not show in the warnings.
        let is_tidy =
            |movetext| ending.has_result() && (layout == TagLayout::Plain || are_plain(raw, own_tags, movetext));
        match (valid, movetext) {
            (None, Some(movetext)) if is_tidy(movetext) && self.options.encoding != Some(Encoding::UTF_8) => {
                return Ok(self.defer(&raw[..movetext]));
            }
            (None, _) => self.decode(raw, own_tags, movetext),
            (Some(_), _) => {}
        }
        let text = valid.unwrap_or_default();
        if let SegmentKind::Position { is_bare } = segment.kind {
            valid.inspect(|&line| line.clone_into(&mut self.decoded.text));
            self.source = Source::Decoded;
            let tagged = self.lines.add_tags(&mut self.decoded, is_bare, &mut self.unescaped);
            if is_bare && self.trusts_utf8 {
                return Ok("");
            }
            let record = self.record(bytes, "", segment, tags);
            refuse_wrong_encoding(&record)?;
            return tagged.map(|()| "").map_err(|fault| {
                record.start_position().err().unwrap_or_else(|| locate(&record, &fault, Severity::Error))
            });
        }
        if layout != TagLayout::Plain {
            let (text, own_tags) =
                if valid.is_some() { (text, own_tags) } else { (&*self.decoded.text, &*self.decoded.tags) };
            unescape_all(text, own_tags, &self.warnings, &mut self.unescaped);
        }

        let record = self.record(bytes, text, segment, tags);
        if layout == TagLayout::Irregular
            && let Some(torn) = record.decoded().tags.iter().find(|tag| tag.form == Form::Torn)
        {
            let place = span((torn.start, torn.end));
            let message = format!(
                "{} is not a whole tag pair",
                quoted(record.decoded().text.get(place.clone()).unwrap_or_default())
            );
            return Err(locate(
                &record,
                &Problem::new(Code::BadTag, place, message).hint("write it like [Name \"value\"]"),
                Severity::Error,
            ));
        }
        refuse_wrong_encoding(&record)?;
        if layout == TagLayout::Irregular {
            warn_of_stray_text(&record);
        }
        let has_result =
            || closing_result(record.decoded().text.as_bytes()).or_else(|| terminator_of_its_own(&record)).is_some();
        if !ending.has_result() && (record.decoded().movetext == record.decoded().text.len() || !has_result()) {
            warn_of_missing_result(&record);
        }
        Ok(text)
    }

    /// The warnings so far of the game that was opened last.
    pub fn warnings(&self, bytes: &[u8], segment: &Segment, tags: &[TagSpan]) -> Vec<Diagnostic> {
        if self.warnings.is_empty() && self.source == Source::Input || !segment.kind.is_record() {
            return Vec::new();
        }
        let text = bytes[segment.bytes.clone()].utf8_chunks().next().map_or("", |start| start.valid());
        self.record(bytes, text, segment, tags).warnings()
    }

    /// The warning for free text, or the error for a game that is too large or a line that is no position.
    #[cold]
    pub fn diagnostic(&self, bytes: &[u8], segment: &Segment) -> Option<Diagnostic> {
        let raw = &bytes[segment.bytes.clone()];
        let hidden_games = match segment.kind {
            // Text in UTF-16 comes line by line, and one error for each game is enough.
            SegmentKind::Text { warn, .. } => other_encoding(raw, &self.options).filter(|_| {
                warn || self.options.transcoded.is_some() || raw.windows(8).any(|tag| tag == b"[\0E\0v\0e\0")
            }),
            SegmentKind::Oversized { first: true, .. } | SegmentKind::NoPosition { .. } => None,
            _ => return None,
        };
        if hidden_games.is_none() && matches!(segment.kind, SegmentKind::Text { warn: false, .. }) {
            return None;
        }
        let line = raw[..raw.len().min(256)].split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        let text = String::from_utf8_lossy(line);
        let (warnings, options) = (&self.warnings, &self.options);
        let record = Record {
            raw,
            following: &[],
            draft: GameText { text: &text, ..GameText::default() },
            lazy: None,
            ending: Ending::NoResult,
            place: &segment.place,
            options,
            warnings,
        };
        let words = text.len() - text.trim_start().len()..text.len();
        if let Some(problem) = hidden_games {
            return Some(locate(&record, &problem, Severity::Error));
        }
        if let SegmentKind::NoPosition { .. } = segment.kind {
            let problem = Problem::new(Code::BadFen, words, format!("{} is not a position", quoted(text.trim())));
            let mut error =
                locate(&record, &problem.hint("start a line with a FEN, or with # for a comment"), Severity::Error);
            error.0.game = None;
            return Some(error);
        }
        if let SegmentKind::Text { .. } = segment.kind {
            let message = format!("{} stands between games, and is passed over", quoted(text.trim()));
            let mut warning = locate(&record, &Problem::new(Code::FreeText, words, message), Severity::Warning);
            warning.0.game = Some(segment.place.games.max(1));
            return Some(warning);
        }
        let limit = match self.options.max_game_bytes {
            bytes if bytes % (1 << 20) == 0 => format!("{} MiB", bytes >> 20),
            bytes => format!("{bytes} bytes"),
        };
        let problem = Problem::new(Code::GameTooLarge, words, format!("the game is longer than the limit of {limit}"));
        Some(locate(&record, &problem.hint("raise the limit with [[max_game_bytes]]"), Severity::Error))
    }
}

/// Whether every value stands as it is, with only white space between the tags.
fn are_plain(raw: &[u8], tags: &[TagSpan], movetext: usize) -> bool {
    let ends = tags.iter().skip(1).map(|tag| tag.start).chain([movetext as u32]);
    tags.iter().zip(ends).all(|(tag, end)| tag.form == Form::Plain && raw[span((tag.end, end))].trim_ascii().is_empty())
}

/// The error for games that were appended to a file in UTF-16 with one byte a letter, or the other way round.
fn other_encoding(raw: &[u8], options: &ReadOptions) -> Option<Fault> {
    let message = match options.transcoded {
        Some(encoding) if encoding.hides_games_in(str::from_utf8(raw).ok()?) => {
            "games in another encoding follow text in UTF-16, and are not read"
        }
        None if holds_utf16(raw) => "games in UTF-16 follow text in another encoding, and are not read",
        _ => return None,
    };
    Some(Problem::new(Code::BadEncoding, 0..0, message).hint("read that part as a file of its own"))
}

/// Fails for a game that has lost bytes to the chosen encoding, or that runs into games in another.
fn refuse_wrong_encoding(record: &Record<'_>) -> Result<(), Diagnostic> {
    let is_doubtful = matches!(record.recoding(), Recoding::Doubtful(_));
    let lost = || match record.recoding() {
        // UTF-16 may hold a replacement character of its own.
        Recoding::Doubtful(encoding)
            if encoding == Encoding::UTF_8 || !encoding.is_unicode() && !encoding.splits_as_ascii() =>
        {
            let at = record.decoded().text.find(char::REPLACEMENT_CHARACTER)?;
            Some(Problem::new(Code::BadEncoding, at..at, format!("the text is not valid {encoding}")))
        }
        _ => None,
    };
    let hidden = (is_doubtful || !record.ending.has_result()).then(|| other_encoding(record.raw, record.options));
    hidden.flatten().or_else(lost).map_or(Ok(()), |problem| Err(locate(record, &problem, Severity::Error)))
}
