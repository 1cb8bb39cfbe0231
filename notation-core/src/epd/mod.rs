//! Extended Position Description: a position and its operations, on one line.

pub(crate) mod scan;

use std::fmt::{self, Write};
use std::str::FromStr;

use self::scan::{LineSpans, Malformed, is_opcode, is_padding, names_position, takes_text};
use crate::chess::{EnPassant, MoveError, Position, San, Variant};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::simd::as_text;
use crate::text::{is_unknown, one_line, quoted};

/// A position with its operations, such as the best move and an id. It parses from and prints as a line of EPD.
///
/// Reading takes a FEN too, and what real test suites have: counters before the operations, missing or extra
/// semicolons, unquoted strings, and moves in UCI or with a loose `+`. Text that is no operation becomes a comment, `c0`
/// to `c9`. Printing gives the standard's form, with the
/// operations in their order.
///
/// ```
/// let mut epd: notation_core::Epd = "6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 30 ; bm a1a8 id drill.1".parse()?;
/// assert_eq!(epd.get("id"), Some("drill.1"));
/// epd.set("dm", "1")?;
/// assert_eq!(epd.to_string(), r#"6k1/5ppp/8/8/8/8/8/R3K3 w Q - bm Ra8#; id "drill.1"; fmvn 30; dm 1;"#);
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Epd {
    position: Position,
    operations: Vec<Operation>,
}

#[derive(Clone, PartialEq, Eq)]
struct Operation {
    opcode: String,
    value: String,
    is_quoted: bool,
}

/// The moves of an operation, in canonical SAN. Those of `pv` follow one another.
pub(crate) fn read_moves(position: &Position, opcode: &str, value: &str) -> Result<Vec<San>, MoveError> {
    let words = value.split([' ', '\t', '\u{a0}', ',']).map(|word| word.trim_end_matches(['+', '#', '!', '?']));
    let mut current = position.clone();
    let play = |word| {
        if opcode != "pv" {
            current.clone_from(position);
        }
        Ok(current.play_canonical(San::from_text(word)?)?.1)
    };
    words.filter(|word| !word.is_empty()).map(play).collect()
}

impl Epd {
    /// A position, with only the operations that it takes to read it back: `hmvc` and `fmvn` unless they are
    /// 0 and 1, and `variant` unless the position shows it.
    ///
    /// ```
    /// let epd = notation_core::Epd::new(&"4k3/8/8/8/8/8/8/4K3 b - - 0 40".parse()?);
    /// assert_eq!(epd.to_string(), "4k3/8/8/8/8/8/8/4K3 b - - fmvn 40;");
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    pub fn new(position: &Position) -> Epd {
        let mut epd = Epd { position: position.clone(), operations: Vec::new() };
        epd.add_variant();
        epd.add_counters();
        epd
    }

    /// Whether the standard gives this opcode moves as its operands.
    pub fn takes_moves(opcode: &str) -> bool {
        matches!(opcode, "am" | "bm" | "pm" | "pv" | "sm")
    }

    /// The position, with the counters of `hmvc` and `fmvn`.
    ///
    /// ```
    /// let epd: notation_core::Epd = "4k3/8/8/8/8/8/8/4K3 w - - hmvc 7;".parse()?;
    /// assert_eq!(epd.position().halfmove_clock(), 7);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The opcodes and their values, in order.
    ///
    /// ```
    /// let epd: notation_core::Epd = "4k3/8/8/8/8/8/8/4K3 w - - ;D1 5 ;D2 25".parse()?;
    /// assert!(epd.operations().eq([("D1", "5"), ("D2", "25")]));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn operations(&self) -> impl ExactSizeIterator<Item = (&str, &str)> + DoubleEndedIterator {
        self.operations.iter().map(|operation| (operation.opcode.as_str(), operation.value.as_str()))
    }

    /// An operation's value: its string without the quotes, or else all its operands. Of repeated ones the last counts.
    ///
    /// ```
    /// let epd: notation_core::Epd = r#"4k3/8/8/8/8/8/8/4K3 w - - c0 "a draw; of course"; noop;"#.parse()?;
    /// assert_eq!([epd.get("c0"), epd.get("noop"), epd.get("id")], [Some("a draw; of course"), Some(""), None]);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn get(&self, opcode: &str) -> Option<&str> {
        self.operations().rfind(|&(other, _)| other == opcode).map(|(_, value)| value)
    }

    /// Whether an operation's value is a string, which is printed in quotes, and not numbers, moves or other words.
    ///
    /// ```
    /// let epd: notation_core::Epd = "4k3/8/8/8/8/8/8/4K3 w - - id 12; acd 12;".parse()?;
    /// assert!(epd.is_string("id") && !epd.is_string("acd"));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn is_string(&self, opcode: &str) -> bool {
        self.operations.iter().rfind(|operation| operation.opcode == opcode).is_some_and(|found| found.is_quoted)
    }

    /// An operation's moves in canonical SAN, or none if it is missing. Those of `pv` follow one another; those
    /// of `bm`, `am` and any other are all moves of this position. It is an error if one is illegal.
    ///
    /// ```
    /// let epd: notation_core::Epd = "4k3/8/8/8/8/8/8/R3K3 w - - bm a1a8 Kd2; am Kd3;".parse()?;
    /// assert_eq!(epd.moves("bm")?, ["Ra8+".parse()?, "Kd2".parse()?]);
    /// assert!(epd.moves("am").is_err());
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn moves(&self, opcode: &str) -> Result<Vec<San>, MoveError> {
        read_moves(&self.position, opcode, self.get(opcode).unwrap_or_default())
    }

    /// Sets an operation, in its old place if it has one. A line break in the value becomes a space.
    ///
    /// It is an error if the opcode is not a letter followed by letters, digits and underscores, if a move of
    /// `am`, `bm`, `pm`, `pv` or `sm` is illegal, or if the position does not allow an `hmvc`, `fmvn` or `variant`.
    ///
    /// ```
    /// let mut epd = notation_core::Epd::new(&notation_core::Position::new());
    /// epd.set("pv", "e2e4 e7e5")?;
    /// epd.set("c0", "the \"open\" game")?;
    /// assert!(epd.to_string().ends_with(r#" pv e4 e5; c0 "the \"open\" game";"#));
    /// assert!(epd.set("bm", "e5").is_err());
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn set(&mut self, opcode: &str, value: &str) -> Result<(), Diagnostic> {
        if !is_opcode(opcode.as_bytes()) || names_position(opcode.as_bytes()) {
            let message = format!("{} cannot be an opcode", quoted(opcode));
            return Err(Diagnostic::new(Code::BadOperation, message)
                .with_hint("use a letter, then letters, digits and underscores"));
        }
        let value = one_line(value).into_owned();
        if Epd::takes_moves(opcode) {
            read_moves(&self.position, opcode, &value)?;
        }
        self.change(opcode, Operation::new(opcode, value, &self.position))
    }

    /// Adds a game's tag as an operation, whatever its value. Signs that an opcode cannot have become `_`.
    pub(crate) fn add_tag(&mut self, name: &str, value: &str) {
        let lead = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "Tag" };
        let opcode = lead.to_owned() + &name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        self.operations.push(Operation::new(&opcode, value.into(), &self.position));
    }

    fn change(&mut self, opcode: &str, new: Operation) -> Result<(), Diagnostic> {
        let replace = |operations: &mut Vec<Operation>| {
            let place = operations.iter().take_while(|operation| operation.opcode != opcode).count();
            operations.retain(|operation| operation.opcode != opcode);
            operations.insert(place, new);
        };
        if matches!(opcode, "hmvc" | "fmvn") || opcode.eq_ignore_ascii_case("variant") {
            let mut changed = self.clone();
            replace(&mut changed.operations);
            let read: Epd = changed.to_string().parse()?;
            if read.position.castling_rooks() != self.position.castling_rooks() {
                return Err(Diagnostic::new(Code::BadFen, "the position would lose a castling right"));
            }
            *self = read;
        } else {
            replace(&mut self.operations);
        }
        Ok(())
    }

    fn push(&mut self, opcode: &str, value: String, is_quoted: bool) {
        self.operations.push(Operation { opcode: opcode.into(), value, is_quoted });
    }

    /// A line may show Chess960 by a castling file, which the FEN that is written no longer has.
    fn add_variant(&mut self) {
        let variant = self.position.variant();
        let is_told = || {
            let named = self.operations().rfind(|(opcode, _)| opcode.eq_ignore_ascii_case("variant"));
            let read = Position::from_tags(named.map(|(_, name)| name), Some(&self.position.to_string()));
            matches!(read, Ok(Some((read, _))) if read.variant() == variant)
        };
        if variant != Variant::Standard && !is_told() {
            self.operations.retain(|operation| !operation.opcode.eq_ignore_ascii_case("variant"));
            self.push("variant", variant.name().into(), true);
        }
    }

    fn add_counters(&mut self) {
        let position = &self.position;
        for (opcode, count, usual) in [("hmvc", position.halfmove_clock(), 0), ("fmvn", position.fullmove_number(), 1)]
        {
            if count != usual && self.get(opcode).is_none_or(str::is_empty) {
                self.push(opcode, count.to_string(), false);
            }
        }
    }

    /// The operations of a line that has been scanned, and whose position has been read.
    pub(crate) fn from_spans(position: Position, line: &str, spans: &LineSpans) -> Epd {
        let mut epd = Epd { position, operations: Vec::with_capacity(spans.operations.len()) };
        for span in &spans.operations {
            let opcode = String::from_utf8_lossy(span.opcode(line.as_bytes())).into_owned();
            let value = String::from_utf8_lossy(&span.unescaped(line.as_bytes())).into_owned();
            let is_implied = span.opcode.start > line.len();
            let is_quoted = span.is_quoted || is_implied || takes_text(opcode.as_bytes()) && !value.is_empty();
            let mut operation = Operation { opcode, value, is_quoted };
            operation.respell_moves(&epd.position);
            epd.operations.push(operation);
        }
        epd.add_variant();
        epd.add_counters();
        epd
    }
}

impl Operation {
    fn new(opcode: &str, value: String, position: &Position) -> Operation {
        let is_number = |word: &str| word.contains(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok();
        let is_quoted = takes_text(opcode.as_bytes()) || !value.is_empty() && !value.split(' ').all(is_number);
        let mut operation = Operation { opcode: opcode.into(), value, is_quoted };
        operation.respell_moves(position);
        operation
    }

    /// Moves stay as they are written if one is illegal, or has a `!` or `?` that SAN would lose.
    fn respell_moves(&mut self, position: &Position) {
        if Epd::takes_moves(&self.opcode)
            && !self.value.contains(['!', '?'])
            && let Ok(moves) = read_moves(position, &self.opcode, &self.value)
        {
            (self.value, self.is_quoted) = (moves.iter().map(San::to_string).collect::<Vec<_>>().join(" "), false);
        }
    }
}

impl FromStr for Epd {
    type Err = Diagnostic;

    /// Reads one line. Its position is read as a FEN tag is, and what has to be repaired is not reported.
    fn from_str(line: &str) -> Result<Epd, Diagnostic> {
        let line =
            line.trim_matches(|c| matches!(c, '\n' | '\r' | '\u{feff}') || u8::try_from(c).is_ok_and(is_padding));
        if memchr::memchr2(b'\n', b'\r', line.as_bytes()).is_some() {
            return Err(Diagnostic::new(Code::GameCount, "the text has more than one line"));
        }
        let (mut spans, mut fen) = (LineSpans::default(), Vec::with_capacity(96));
        let scanned = spans.scan(line.as_bytes());
        spans.append_fen(line.as_bytes(), &mut fen);
        let fen = as_text(&fen).unwrap_or_default();
        let variant =
            spans.operations.iter().rfind(|span| span.opcode(line.as_bytes()).eq_ignore_ascii_case(b"variant"));
        let variant = variant.map(|span| String::from_utf8_lossy(&span.unescaped(line.as_bytes())).into_owned());
        let position = match variant.as_deref() {
            Some(name) if !is_unknown(fen) => {
                let unplayed =
                    || Diagnostic::new(Code::UnsupportedVariant, format!("variant {} is not played", quoted(name)));
                Position::from_tags(Some(name), Some(fen))?.ok_or_else(unplayed)?.0
            }
            _ => Position::from_fen(fen)?.0,
        };
        scanned.map_err(|malformed| {
            Diagnostic::new(Code::BadOperation, malformed.describe(line)).with_hint(Malformed::HINT)
        })?;
        Ok(Epd::from_spans(position, line, &spans))
    }
}

impl fmt::Display for Epd {
    /// One line, with no line break. Strings have escapes only if the line would not read back without them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = self.line(false)?;
        let is_doubtful = self.operations.iter().any(|operation| operation.value.contains(['"', '\\']));
        if is_doubtful && plain.parse::<Epd>().ok().as_ref() != Some(self) {
            return f.write_str(&self.line(true)?);
        }
        f.write_str(&plain)
    }
}

impl Epd {
    fn line(&self, escapes: bool) -> Result<String, fmt::Error> {
        let (fen, mut spans) = (self.position.to_fen(EnPassant::Always), LineSpans::default());
        spans.scan(fen.as_bytes()).map_err(|_| fmt::Error)?;
        let mut line = spans.around_counters(&fen).concat();
        for Operation { opcode, value, is_quoted } in &self.operations {
            match is_quoted {
                true if escapes => write!(line, " {opcode} \"{}\";", value.replace('\\', "\\\\").replace('"', "\\\"")),
                true => write!(line, " {opcode} \"{value}\";"),
                false if value.is_empty() => write!(line, " {opcode};"),
                false => write!(line, " {opcode} {value};"),
            }?;
        }
        Ok(line)
    }
}

crate::text::debug_as_display!(Epd);
