//! Turns a cut of the input into a record, or into a complaint.

use super::decode::{Decoded, unescape};
use super::size::MOST_TAGS;
use super::{Entry, Passage, Record, span};
use crate::split::{Cut, Form, Kind, TagSpan};
use crate::syntax::{Note, Notes, closing_result};
use crate::text::quoted;
use crate::{Code, Diagnostic, Encoding, ReadOptions, Severity};

/// The space in which one thread works on one game at a time.
pub(crate) struct Desk {
    pub options: ReadOptions,
    notes: Notes,
    unescaped: Vec<String>,
    /// The game in UTF-8, if the input has it in another encoding.
    decoded: Decoded,
    is_decoded: bool,
    /// Whether text that is valid UTF-8 may be taken as it is.
    trusts_utf8: bool,
}

impl Desk {
    pub fn new(options: ReadOptions) -> Desk {
        let trusts_utf8 =
            options.encoding.is_none_or(|encoding| encoding == Encoding::UTF_8 || !encoding.splits_as_ascii());
        Desk {
            options,
            notes: Notes::default(),
            unescaped: Vec::new(),
            decoded: Decoded::default(),
            is_decoded: false,
            trusts_utf8,
        }
    }

    #[inline]
    pub fn entry<'a>(&'a mut self, bytes: &'a [u8], cut: &'a Cut, tags: &'a [TagSpan]) -> Entry<'a> {
        let encoding = self.options.encoding;
        let passage = |diagnostic, game, separator| Passage {
            bytes: &bytes[cut.bytes.clone()],
            encoding,
            diagnostic,
            game,
            separator,
        };
        match cut.kind {
            Kind::Game { .. } => match self.open(bytes, cut, tags) {
                Ok(record) => Entry::Game(record),
                Err(error) => Entry::Unreadable(passage(Some(error), Some(cut.place.games + 1), "\n\n")),
            },
            Kind::Oversized { first, separator } => Entry::Unreadable(passage(
                self.complaint(bytes, cut),
                Some(cut.place.games + u64::from(first)),
                separator,
            )),
            Kind::Text { separator, .. } => Entry::Text(passage(self.complaint(bytes, cut), None, separator)),
        }
    }

    #[inline(always)]
    pub fn open<'a>(
        &'a mut self,
        bytes: &'a [u8],
        cut: &'a Cut,
        tags: &'a [TagSpan],
    ) -> Result<Record<'a>, Diagnostic> {
        self.notes.clear();
        self.is_decoded = false;
        let raw = &bytes[cut.bytes.clone()];
        let text = match (cut.kind, self.trusts_utf8, simdutf8::basic::from_utf8(raw).ok()) {
            (Kind::Game { plain: true, terminated: true, .. }, true, Some(text))
                if self.options.transcoded.is_none() && cut.tags.len() <= MOST_TAGS =>
            {
                text
            }
            (.., valid) => self.prepare_untidy(raw, valid, cut, tags)?,
        };
        Ok(self.record(raw, text, cut, tags))
    }

    #[inline(always)]
    fn record<'a>(&'a self, raw: &'a [u8], text: &'a str, cut: &'a Cut, tags: &'a [TagSpan]) -> Record<'a> {
        let (text, tags, movetext) = match (self.is_decoded.then_some(&self.decoded), cut.kind) {
            (Some(decoded), _) => (decoded.text.as_str(), &decoded.tags[..], decoded.movetext),
            (None, Kind::Game { movetext, .. }) => (text, &tags[cut.tags.clone()], movetext),
            (None, _) => (text, &[][..], 0),
        };
        Record {
            raw,
            text,
            tags,
            unescaped: &self.unescaped,
            movetext,
            terminated: matches!(cut.kind, Kind::Game { terminated: true, .. }),
            place: &cut.place,
            options: &self.options,
            notes: &self.notes,
        }
    }

    /// Decodes and unescapes what needs it. Gives the text, which is empty if it had to be decoded.
    #[inline(never)]
    fn prepare_untidy<'t>(
        &mut self,
        raw: &[u8],
        valid: Option<&'t str>,
        cut: &Cut,
        tags: &[TagSpan],
    ) -> Result<&'t str, Diagnostic> {
        let (Kind::Game { movetext, terminated, plain }, own_tags) = (cut.kind, &tags[cut.tags.clone()]) else {
            return Err(Diagnostic::new(Code::NotPgn, "this is no game"));
        };
        if own_tags.len() > MOST_TAGS {
            let record = Record { tags: &[], movetext: 0, ..self.record(raw, "", cut, tags) };
            return Err(record.error(Code::GameTooLarge, "the game has more than a million tags"));
        }
        let is_overruled = valid.is_some_and(|text| !self.trusts_utf8 && !text.is_ascii());
        let valid = valid.filter(|text| self.trusts_utf8 || text.is_ascii());
        let mut guess = None;
        if valid.is_none() {
            let chosen = self.options.encoding.filter(|_| !self.trusts_utf8);
            let encoding = chosen.unwrap_or_else(|| *guess.insert(Encoding::guess(raw, self.options.dialect.pieces)));
            self.decoded.fill(raw, own_tags, movetext, encoding, self.trusts_utf8);
            self.is_decoded = true;
        }
        let text = valid.unwrap_or_default();
        let (text, own_tags) =
            self.is_decoded.then_some(&self.decoded).map_or((text, own_tags), |decoded| (&decoded.text, &decoded.tags));
        self.unescaped.clear();
        if !plain && own_tags.iter().any(|tag| tag.form != Form::Plain) {
            self.unescaped.extend(own_tags.iter().map(|tag| unescape(text, tag, &self.notes)));
        }

        let record = self.record(raw, valid.unwrap_or_default(), cut, tags);
        if !plain && let Some(torn) = record.tags.iter().find(|tag| tag.form == Form::Torn) {
            let place = span((torn.start, torn.end));
            let message =
                format!("{} is not a whole tag pair", quoted(record.text.get(place.clone()).unwrap_or_default()));
            return Err(record.locate(
                &Note::new(Code::BadTag, place, message).hint("write it like [Name \"value\"]"),
                Severity::Error,
            ));
        }
        record.judge_encoding(guess, is_overruled)?;
        if !plain {
            record.note_stray_text();
        }
        if !terminated && closing_result(record.text.as_bytes()).is_none() && record.terminator_of_its_own().is_none() {
            record.note_missing_result();
        }
        Ok(valid.unwrap_or_default())
    }

    /// The warnings so far of the game that was opened last.
    pub fn warnings(&self, bytes: &[u8], cut: &Cut, tags: &[TagSpan]) -> Vec<Diagnostic> {
        if self.notes.is_empty() || !matches!(cut.kind, Kind::Game { .. }) {
            return Vec::new();
        }
        let raw = &bytes[cut.bytes.clone()];
        self.record(raw, str::from_utf8(raw).unwrap_or_default(), cut, tags).warnings()
    }

    /// What there is to say about a piece that is not a game.
    #[cold]
    pub fn complaint(&self, bytes: &[u8], cut: &Cut) -> Option<Diagnostic> {
        if !matches!(cut.kind, Kind::Oversized { first: true, .. } | Kind::Text { warn: true, .. }) {
            return None;
        }
        let raw = &bytes[cut.bytes.clone()];
        let line = raw[..raw.len().min(256)].split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        let text = String::from_utf8_lossy(line);
        let (notes, options) = (&self.notes, &self.options);
        let record = Record {
            raw,
            text: &text,
            tags: &[],
            unescaped: &[],
            movetext: 0,
            terminated: false,
            place: &cut.place,
            options,
            notes,
        };
        let words = text.len() - text.trim_start().len()..text.len();
        if matches!(cut.kind, Kind::Text { .. }) && raw.starts_with(b"\xff\xfe[\0") | raw.starts_with(b"\xfe\xff\0[") {
            let note =
                Note::new(Code::BadEncoding, 0..0, "games in UTF-16 follow text in another encoding, and are not read");
            return Some(record.locate(&note.hint("read that part as a file of its own"), Severity::Error));
        }
        if let Kind::Text { .. } = cut.kind {
            let message = format!("{} stands between games, and is passed over", quoted(text.trim()));
            let mut warning = record.locate(&Note::new(Code::FreeText, words, message), Severity::Warning);
            warning.0.game = Some(cut.place.games.max(1));
            return Some(warning);
        }
        let limit = match self.options.max_game_bytes {
            bytes if bytes % (1 << 20) == 0 => format!("{} MiB", bytes >> 20),
            bytes => format!("{bytes} bytes"),
        };
        let note = Note::new(Code::GameTooLarge, words, format!("the game is longer than the limit of {limit}"));
        Some(record.locate(&note.hint("raise the limit with [[max_game_bytes]]"), Severity::Error))
    }
}
