//! A line of FEN or EPD as a game with no moves, whose tags are FEN, SetUp and the operations.

use super::Record;
use super::decode::Decoded;
use super::locate::locate;
use super::parse::replay;
use crate::chess::{Position, San};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::epd::scan::{LineSpans, Malformed, SUFFIX, opens_with_board};
use crate::epd::{Epd, read_moves};
use crate::game::is_placeholder;
use crate::split::{Form, TagSpan};
use crate::syntax::{Fault, Problem};
use crate::text::Span;

/// Scratch space for the lines of one thread.
#[derive(Default)]
pub(super) struct LineDecoder {
    spans: LineSpans,
    fen: Vec<u8>,
}

impl LineDecoder {
    /// Finds the tags of the line that `decoded` holds. Values that differ from their text go in `values`.
    pub fn add_tags(&mut self, decoded: &mut Decoded, is_bare: bool, values: &mut Vec<String>) -> Result<(), Fault> {
        let (Decoded { text, tags, movetext, .. }, spans) = (decoded, &mut self.spans);
        if is_bare {
            spans.set_bare_fen(text.len());
        }
        let scanned = if is_bare { Ok(()) } else { spans.scan(text.as_bytes()) };
        let scanned = scanned.map_err(|malformed| {
            Problem::new(Code::BadOperation, malformed.span.clone(), malformed.describe(text)).hint(Malformed::HINT)
        });
        let end = text.len();
        text.push_str(SUFFIX);
        *movetext = text.len() - 1;
        tags.clear();
        let (line, after_tags) = (&text.as_bytes()[..end], *movetext as u32);
        let mut push = |name: Span, value: Span, other_value: Option<&[u8]>| {
            if let Some(other_value) = other_value {
                values.resize(values.len().max(tags.len() + 1), String::new());
                simdutf8::basic::from_utf8(other_value).unwrap_or_default().clone_into(&mut values[tags.len()]);
            }
            let [name, value] = [name, value].map(|span| (span.start as u32, span.end as u32));
            let form = if other_value.is_some() { Form::Escaped } else { Form::Plain };
            // With no extent of their own, the tags have no text between them.
            tags.push(TagSpan { start: after_tags, name, value, end: after_tags, form });
        };
        let fen = (!spans.has_whole_fen(line)).then(|| {
            self.fen.clear();
            spans.append_fen(line, &mut self.fen);
            &self.fen[..]
        });
        push(end + 1..end + 4, 0..spans.position_end, fen);
        push(end + 5..end + 10, end + 11..end + 12, None);
        for operation in &spans.operations {
            let value = operation.unescaped(line);
            push(
                operation.opcode.clone(),
                operation.value.clone(),
                (value.len() < operation.value.len()).then_some(&value),
            );
        }
        scanned
    }
}

impl<'a> Record<'a> {
    /// Whether this is a line of a file of positions, and not PGN.
    ///
    /// ```
    /// let mut reader = notation_core::Reader::new("4k3/8/8/8/8/8/8/R3K3 w - - id \"rook\";".as_bytes());
    /// let record = reader.next_record().unwrap()?;
    /// assert!(record.is_position());
    /// assert_eq!((record.tag("id"), record.tag("FEN")), (Some("rook"), Some("4k3/8/8/8/8/8/8/R3K3 w - - 0 1")));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    #[inline]
    pub fn is_position(&self) -> bool {
        opens_with_board(self.raw)
    }

    /// The line, if this is a position.
    #[inline]
    pub(super) fn position_line(&self) -> Option<&'a str> {
        self.is_position().then(|| self.decoded().text.strip_suffix(SUFFIX))?
    }

    /// A line of a file of positions with its operations, or a game's last position.
    ///
    /// If the game has no moves, its tags become operations, as they were in EPD.
    ///
    /// ```
    /// let mut reader = notation_core::Reader::new("1. e4 *".as_bytes());
    /// let epd = reader.next_record().unwrap()?.to_epd()?;
    /// assert_eq!(epd.to_string(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn to_epd(&self) -> Result<Epd, Diagnostic> {
        let (start, mut spans) = (self.start_position()?, LineSpans::default());
        if let Some(line) = self.position_line().filter(|line| spans.scan(line.as_bytes()).is_ok()) {
            return Ok(Epd::from_spans(start, line, &spans));
        }
        let mut moves: Vec<San> = Vec::new();
        let played = replay(self, start, false, &mut moves).map_err(|fault| locate(self, &fault, Severity::Error))?;
        let mut epd = Epd::new(&played.1);
        // The FEN tag has the counters.
        let is_in_position = |name: &str| {
            ["fen", "setup", "variant", "hmvc", "fmvn"].iter().any(|other| name.eq_ignore_ascii_case(other))
        };
        for (name, value) in
            self.tags().filter(|&tag| moves.is_empty() && !is_in_position(tag.0) && !is_placeholder(tag))
        {
            epd.add_tag(name, value);
        }
        Ok(epd)
    }

    /// The moves of the operation or tag `bm`, in canonical SAN. `None` if there is none, and with a
    /// warning if one of them is illegal. It is an error if the position is wrong.
    ///
    /// ```
    /// let mut reader = notation_core::Reader::new("4k3/8/8/8/8/8/8/R3K3 w - - bm a1a8;".as_bytes());
    /// assert_eq!(reader.next_record().unwrap()?.best_moves()?, Some(vec!["Ra8+".parse()?]));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn best_moves(&self) -> Result<Option<Vec<San>>, Diagnostic> {
        self.operation_moves("bm")
    }

    /// The moves to avoid, of the operation or tag `am`. They are read as [`best_moves`](Record::best_moves) are.
    ///
    /// ```
    /// let mut reader = notation_core::Reader::new("4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7;".as_bytes());
    /// assert_eq!(reader.next_record().unwrap()?.avoid_moves()?, None);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn avoid_moves(&self) -> Result<Option<Vec<San>>, Diagnostic> {
        self.operation_moves("am")
    }

    fn operation_moves(&self, opcode: &str) -> Result<Option<Vec<San>>, Diagnostic> {
        let Some(index) = self.find_tag(opcode) else { return Ok(None) };
        Ok(self.moves_or_warn(&self.start_position()?, opcode, index))
    }

    fn moves_or_warn(&self, position: &Position, opcode: &str, index: usize) -> Option<Vec<San>> {
        let warn =
            |error: &_| self.warnings.warn(Code::BadValue, self.value_span(index), || format!("{opcode}: {error}"));
        read_moves(position, opcode, self.value_at(index)).inspect_err(warn).ok()
    }

    /// Warns of text that is no operation, and of each operation whose moves cannot be played.
    pub(crate) fn check_operations(&self, position: &Position) {
        let mut spans = LineSpans::default();
        _ = spans.scan(self.text().as_bytes());
        for text in spans.free_text {
            self.warnings.quoting(Code::NonstandardValue, text, "is no operation, and is kept as a comment");
        }
        for (index, (opcode, _)) in self.tags().enumerate().filter(|(_, (name, _))| Epd::takes_moves(name)) {
            self.moves_or_warn(position, opcode, index);
        }
    }
}
