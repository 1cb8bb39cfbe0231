//! Decodes one segment from the splitter into a `Record` or a diagnostic.

use super::decode::{Decoded, judge_encoding, unescape_all};
use super::gaps::warn_of_stray_text;
use super::locate::locate;
use super::parse::{terminator_of_its_own, warn_of_missing_result};
use super::position_line::LineDecoder;
use super::size::MOST_TAGS;
use super::{Entry, Passage, Record, span};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::encoding::Encoding;
use crate::options::ReadOptions;
use crate::simd::as_text;
use crate::split::{Ending, Form, Segment, SegmentKind, TagLayout, TagSpan};
use crate::syntax::{Problem, Warnings, closing_result};
use crate::text::quoted;

/// Holds the decoded text and the warnings of one game at a time. Each thread has its own.
pub(crate) struct RecordDecoder {
    pub options: ReadOptions,
    warnings: Warnings,
    unescaped: Vec<String>,
    /// The game in UTF-8, if the input has it in another encoding.
    decoded: Decoded,
    is_decoded: bool,
    lines: LineDecoder,
    /// Whether text that is valid UTF-8 may be taken as it is.
    trusts_utf8: bool,
}

impl RecordDecoder {
    pub fn new(options: ReadOptions) -> RecordDecoder {
        let trusts_utf8 =
            options.encoding.is_none_or(|encoding| encoding == Encoding::UTF_8 || !encoding.splits_as_ascii());
        RecordDecoder {
            options,
            warnings: Warnings::default(),
            unescaped: Vec::new(),
            decoded: Decoded::default(),
            is_decoded: false,
            lines: LineDecoder::default(),
            trusts_utf8,
        }
    }

    #[inline]
    pub fn entry<'a>(&'a mut self, bytes: &'a [u8], segment: &'a Segment, tags: &'a [TagSpan]) -> Entry<'a> {
        let encoding = self.options.encoding;
        let passage = |diagnostic, game, separator| Passage {
            bytes: &bytes[segment.bytes.clone()],
            encoding,
            diagnostic,
            game,
            separator,
        };
        match segment.kind {
            SegmentKind::Game { .. } | SegmentKind::Position => match self.open(bytes, segment, tags) {
                Ok(record) => Entry::Game(record),
                Err(error) => Entry::Unreadable(passage(Some(error), Some(segment.place.games + 1), "\n\n")),
            },
            SegmentKind::Oversized { first, separator } => Entry::Unreadable(passage(
                self.diagnostic(bytes, segment),
                Some(segment.place.games + u64::from(first)),
                separator,
            )),
            SegmentKind::Text { separator, .. } | SegmentKind::NoPosition { separator } => {
                Entry::Text(passage(self.diagnostic(bytes, segment), None, separator))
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
        self.warnings.clear();
        self.is_decoded = false;
        let raw = &bytes[segment.bytes.clone()];
        let text = match (segment.kind, self.trusts_utf8, as_text(raw)) {
            (SegmentKind::Game { layout: TagLayout::Plain, ending: Ending::Result, .. }, true, Some(text))
                if self.options.transcoded.is_none() && segment.tags.len() <= MOST_TAGS =>
            {
                text
            }
            (.., valid) => self.decode_and_check(raw, valid, segment, tags)?,
        };
        Ok(Record { following: &bytes[segment.bytes.end..], ..self.record(raw, text, segment, tags) })
    }

    #[inline(always)]
    fn record<'a>(&'a self, raw: &'a [u8], text: &'a str, segment: &'a Segment, tags: &'a [TagSpan]) -> Record<'a> {
        let (text, tags, movetext) = match (self.is_decoded.then_some(&self.decoded), segment.kind) {
            (Some(decoded), _) => (decoded.text.as_str(), &decoded.tags[..], decoded.movetext),
            (None, SegmentKind::Game { movetext, .. }) => (text, &tags[segment.tags.clone()], movetext),
            (None, _) => (text, &[][..], 0),
        };
        Record {
            raw,
            following: &[],
            text,
            tags,
            unescaped: &self.unescaped,
            movetext,
            ending: if let SegmentKind::Game { ending, .. } = segment.kind { ending } else { Ending::NoResult },
            place: &segment.place,
            options: &self.options,
            warnings: &self.warnings,
        }
    }

    /// Decodes and unescapes what needs it. Gives the text, which is empty if it had to be decoded.
    #[inline(never)]
    fn decode_and_check<'t>(
        &mut self,
        raw: &[u8],
        valid: Option<&'t str>,
        segment: &Segment,
        tags: &[TagSpan],
    ) -> Result<&'t str, Diagnostic> {
        let (movetext, ending, layout) = match segment.kind {
            SegmentKind::Game { movetext, ending, layout } => (movetext, ending, layout),
            SegmentKind::Position => (0, Ending::NoResult, TagLayout::Plain),
            _ => return Err(Diagnostic::new(Code::NotPgn, "this is no game")),
        };
        let own_tags = &tags[segment.tags.clone()];
        if own_tags.len() > MOST_TAGS {
            let record = Record { tags: &[], movetext: 0, ..self.record(raw, "", segment, tags) };
            return Err(record.error(Code::GameTooLarge, "the game has more than a million tags"));
        }
        let is_overruled = valid.is_some_and(|text| !self.trusts_utf8 && !text.is_ascii());
        let valid = valid.filter(|text| self.trusts_utf8 || text.is_ascii());
        let mut guess = None;
        if valid.is_none() {
            let chosen = self.options.encoding.filter(|_| !self.trusts_utf8);
            let encoding = self.decoded.fill(raw, own_tags, movetext, chosen, self.options.parse_options.pieces);
            guess = chosen.is_none().then_some(encoding);
            self.is_decoded = true;
        }
        if segment.kind == SegmentKind::Position {
            valid.inspect(|&line| line.clone_into(&mut self.decoded.text));
            self.is_decoded = true;
            let tagged = self.lines.add_tags(&mut self.decoded, &mut self.unescaped);
            let record = self.record(raw, "", segment, tags);
            tagged.map_err(|fault| {
                record.start_position().err().unwrap_or_else(|| locate(&record, &fault, Severity::Error))
            })?;
            return judge_encoding(&record, &self.decoded, guess, is_overruled).map(|()| "");
        }
        let text = valid.unwrap_or_default();
        let (text, own_tags) =
            self.is_decoded.then_some(&self.decoded).map_or((text, own_tags), |decoded| (&decoded.text, &decoded.tags));
        if layout != TagLayout::Plain {
            unescape_all(text, own_tags, &self.warnings, &mut self.unescaped);
        }

        let record = self.record(raw, valid.unwrap_or_default(), segment, tags);
        if layout == TagLayout::Irregular
            && let Some(torn) = record.tags.iter().find(|tag| tag.form == Form::Torn)
        {
            let place = span((torn.start, torn.end));
            let message =
                format!("{} is not a whole tag pair", quoted(record.text.get(place.clone()).unwrap_or_default()));
            return Err(locate(
                &record,
                &Problem::new(Code::BadTag, place, message).hint("write it like [Name \"value\"]"),
                Severity::Error,
            ));
        }
        judge_encoding(&record, &self.decoded, guess, is_overruled)?;
        if layout == TagLayout::Irregular {
            warn_of_stray_text(&record);
        }
        let has_result = || closing_result(record.text.as_bytes()).or_else(|| terminator_of_its_own(&record)).is_some();
        if !ending.has_result() && (record.movetext == record.text.len() || !has_result()) {
            warn_of_missing_result(&record);
        }
        Ok(valid.unwrap_or_default())
    }

    /// The warnings so far of the game that was opened last.
    pub fn warnings(&self, bytes: &[u8], segment: &Segment, tags: &[TagSpan]) -> Vec<Diagnostic> {
        if self.warnings.is_empty() || !segment.kind.is_record() {
            return Vec::new();
        }
        let raw = &bytes[segment.bytes.clone()];
        self.record(raw, str::from_utf8(raw).unwrap_or_default(), segment, tags).warnings()
    }

    /// The warning for free text, or the error for a game that is too large or a line that is no position.
    #[cold]
    pub fn diagnostic(&self, bytes: &[u8], segment: &Segment) -> Option<Diagnostic> {
        if !matches!(
            segment.kind,
            SegmentKind::Oversized { first: true, .. }
                | SegmentKind::Text { warn: true, .. }
                | SegmentKind::NoPosition { .. }
        ) {
            return None;
        }
        let raw = &bytes[segment.bytes.clone()];
        let line = raw[..raw.len().min(256)].split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        let text = String::from_utf8_lossy(line);
        let (warnings, options) = (&self.warnings, &self.options);
        let record = Record {
            raw,
            following: &[],
            text: &text,
            tags: &[],
            unescaped: &[],
            movetext: 0,
            ending: Ending::NoResult,
            place: &segment.place,
            options,
            warnings,
        };
        let words = text.len() - text.trim_start().len()..text.len();
        if matches!(segment.kind, SegmentKind::Text { .. })
            && raw.starts_with(b"\xff\xfe[\0") | raw.starts_with(b"\xfe\xff\0[")
        {
            let problem = Problem::new(
                Code::BadEncoding,
                0..0,
                "games in UTF-16 follow text in another encoding, and are not read",
            );
            return Some(locate(&record, &problem.hint("read that part as a file of its own"), Severity::Error));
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
