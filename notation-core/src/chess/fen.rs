//! Forsyth-Edwards Notation, both ways.

use std::fmt;
use std::str::FromStr;

use super::placement::{first_word, split_pockets};
use super::variant_rules::CHECKS_TO_WIN;
use super::{CastlingSide, Color, File, Position, Square, Variant};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::text::{append_number, pad_ascii, quoted, whole_number};

/// When a FEN names the en-passant square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EnPassant {
    /// After every double pawn push, as the standard says.
    #[default]
    Always,
    /// Only when a capture there is legal, as Lichess and python-chess write it.
    Legal,
}

crate::text::named_enum! {
    name:
    /// One of the six fields of a FEN.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum FenField {
        /// Where the pieces stand.
        Placement = "piece placement",
        /// `w` or `b`.
        SideToMove = "side to move",
        /// The castling rights.
        Castling = "castling",
        /// The en-passant square.
        EnPassant = "en passant",
        /// The plies since the last capture or pawn move.
        HalfmoveClock = "halfmove clock",
        /// The number of the next move.
        FullmoveNumber = "fullmove number",
    }
}

/// A FEN that is badly written, or whose position is impossible.
#[derive(Clone, PartialEq, Eq)]
pub struct FenError {
    field: FenField,
    reason: String,
}

/// What was assumed or put right to read a FEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FenRepair {
    /// One or both move counters were missing, and count as `0 1`.
    MissingCounters,
    /// The fullmove number was 0, and counts as 1.
    FullmoveZero,
    /// This castling letter was dropped, because its king or rook is not at home.
    DroppedCastlingRight(char),
    /// No game reaches the position, for its surplus pieces or its checks, but it can be played.
    Unreachable,
    /// The castling rights were dropped, because the variant has no castling.
    NoCastling,
}

impl Position {
    /// Reads a FEN as a game's FEN tag is read, and says what had to be repaired.
    ///
    /// The position is Chess960 if the FEN names castling files or the back ranks are shuffled.
    /// Otherwise a right whose king or corner rook has left home is dropped.
    ///
    /// [`str::parse`] differs in two ways. It reads back what `Display` writes: a pocket makes the position
    /// Crazyhouse, a count of checks Three-check, and it is Chess960 when that is the only way to keep every
    /// right. And it refuses an [unreachable](FenRepair::Unreachable) position, since it has no way to warn.
    pub fn from_fen(fen: &str) -> Result<(Position, Vec<FenRepair>), FenError> {
        Position::read_fen(fen, false)
    }

    /// As [`from_fen`](Position::from_fen), for a position that is known to be Chess960.
    pub fn from_chess960_fen(fen: &str) -> Result<(Position, Vec<FenRepair>), FenError> {
        Position::read_fen(fen, true)
    }

    /// As [`from_fen`](Position::from_fen), for a position of this variant.
    ///
    /// One of Lichess's seven variants castles as Chess960 does when that is the only way to keep every right.
    ///
    /// ```
    /// use notation_core::{Position, Variant};
    ///
    /// let (position, _) = Position::from_variant_fen("4k3/8/8/8/8/8/8/4K3[Qn] w - - 0 1", Variant::Crazyhouse)?;
    /// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/4K3/Qn w - - 0 1");
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    pub fn from_variant_fen(fen: &str, variant: Variant) -> Result<(Position, Vec<FenRepair>), FenError> {
        let mut position = Position::EMPTY;
        position.read_variant_fen(fen, variant).map(|repairs| (position, repairs))
    }

    #[inline]
    pub(super) fn read_variant_fen(&mut self, fen: &str, variant: Variant) -> Result<Vec<FenRepair>, FenError> {
        if variant.has_standard_rules() {
            self.read(fen, variant, false)
        } else {
            self.read_keeping_rights(fen, variant)
        }
    }

    /// Reads a FEN that comes with no word on its variant.
    pub(crate) fn from_lone_fen(fen: &str) -> Result<Position, FenError> {
        let mut position = Position::EMPTY;
        position.read_lone_fen(fen).map(|_| position)
    }

    #[inline]
    fn read_lone_fen(&mut self, fen: &str) -> Result<Vec<FenRepair>, FenError> {
        let mut read = |variant| self.read_keeping_rights(fen, variant);
        read(Variant::Standard).or_else(|error| {
            let mut fields = fen.split_whitespace();
            if split_pockets(fields.next().unwrap_or_default()).1.is_some() {
                read(Variant::Crazyhouse)
            } else if fields.any(|field| read_checks(field).is_some()) {
                read(Variant::ThreeCheck)
            } else {
                Err(error)
            }
        })
    }

    #[inline]
    fn read_keeping_rights(&mut self, fen: &str, rules: Variant) -> Result<Vec<FenRepair>, FenError> {
        let drops = |repairs: &[FenRepair]| repairs.iter().any(|r| matches!(r, FenRepair::DroppedCastlingRight(_)));
        let mut repairs = self.read(fen, rules, false)?;
        if drops(&repairs)
            && let Ok(as_chess960) = Position::read_fields(fen, rules, true)
            && !drops(&as_chess960.1)
        {
            (*self, repairs) = as_chess960;
        }
        Ok(repairs)
    }

    #[inline]
    pub(crate) fn read_fen(fen: &str, chess960: bool) -> Result<(Position, Vec<FenRepair>), FenError> {
        Position::read_fields(fen, Variant::Standard, chess960)
    }

    /// Reads the FEN of a position whose [variant](Position::variant) and way of castling are both known.
    #[inline]
    pub(crate) fn read_fields(
        fen: &str,
        variant: Variant,
        chess960: bool,
    ) -> Result<(Position, Vec<FenRepair>), FenError> {
        let mut position = Position::EMPTY;
        position.read(fen, variant, chess960).map(|repairs| (position, repairs))
    }

    /// Reads a FEN in place of this position, which is too large to be handed up through several calls.
    fn read(&mut self, fen: &str, variant: Variant, chess960: bool) -> Result<Vec<FenRepair>, FenError> {
        let (position, mut repairs) = (self, Vec::new());
        *position = Position::EMPTY;
        position.set_variant(variant);
        position.chess960 |= chess960;

        let fen = if fen.starts_with(|first: char| first.is_ascii_graphic()) { fen } else { fen.trim_start() };
        if fen.is_empty() {
            return Err(FenError::missing(FenField::Placement));
        }
        let mut fields = Fields(position.read_first_field(fen)?);
        position.validate_material()?;
        position.turn = match fields.required(FenField::SideToMove)? {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            other => return Err(FenError::expected(FenField::SideToMove, other, "w or b")),
        };
        position.read_castling(fields.required(FenField::Castling)?, &mut repairs)?;
        position.skipped = match fields.required(FenField::EnPassant)? {
            "-" | "–" => 0,
            name => Square::from_ascii(name.as_bytes())
                .ok_or_else(|| FenError::expected(FenField::EnPassant, name, "a square or -"))?
                .bit(),
        };
        // Three-check has its counts before, between or after the move counters.
        let mut checks = None;
        let mut pass_checks = |fields: &mut Fields<'_>| {
            if variant == Variant::ThreeCheck && checks.is_none() {
                checks = fields.checks();
            }
        };
        pass_checks(&mut fields);
        position.halfmoves = fields.counter(FenField::HalfmoveClock)?.unwrap_or(0);
        pass_checks(&mut fields);
        match fields.counter(FenField::FullmoveNumber)? {
            None => repairs.push(FenRepair::MissingCounters),
            Some(0) => repairs.push(FenRepair::FullmoveZero),
            Some(number) => position.fullmoves = number,
        }
        pass_checks(&mut fields);
        if let Some(extra) = fields.next() {
            let reason = format!("it is the last field, but {} follows", quoted(extra));
            return Err(FenError::new(FenField::FullmoveNumber, reason));
        }
        if let Some(checks) = checks {
            position.set_checks(checks)?;
        }
        position.validate_en_passant()?;
        position.validate_checks()?;
        if position.validate_reachable().is_err() {
            repairs.push(FenRepair::Unreachable);
        }
        Ok(repairs)
    }

    #[inline(always)]
    fn read_castling(&mut self, text: &str, repairs: &mut Vec<FenRepair>) -> Result<(), FenError> {
        let wrong = || FenError::expected(FenField::Castling, text, "-, or each right once as KQkq or a rook's file");
        let letters = if matches!(text, "-" | "–") { "" } else { text };
        if letters.len() > 4 {
            return Err(wrong());
        }
        if !self.rules.has_castling() && letters.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            repairs.extend((!letters.is_empty()).then_some(FenRepair::NoCastling));
            return Ok(());
        }
        self.chess960 |=
            letters.bytes().any(|byte| !matches!(byte, b'K' | b'Q' | b'k' | b'q')) || self.has_shuffled_back_rank();
        for letter in letters.chars() {
            let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
            let usual_rook = if self.chess960 { Position::outermost_rook } else { Position::corner_rook };
            let rook = match letter.to_ascii_lowercase() {
                'k' => usual_rook(self, color, CastlingSide::Kingside),
                'q' => usual_rook(self, color, CastlingSide::Queenside),
                file @ 'a'..='h' => self.rook_on_file(color, File(file as u8 - b'a')),
                _ => return Err(wrong()),
            };
            match rook {
                Some(rook) if self.has_castling_right(color, CastlingSide::between(self.king(color), rook)) => {
                    return Err(wrong());
                }
                Some(rook) => self.castling |= rook.bit(),
                None => repairs.push(FenRepair::DroppedCastlingRight(letter)),
            }
        }
        Ok(())
    }

    /// The six-field FEN. With [`EnPassant::Always`] it is what `Display` writes.
    pub fn to_fen(&self, en_passant: EnPassant) -> String {
        let mut text = Vec::with_capacity(96);
        self.append_fen_to(en_passant, &mut text);
        String::from_utf8(text).unwrap_or_default()
    }

    /// Appends the FEN's ASCII text to a buffer. This is quicker than formatting it.
    pub fn append_fen_to(&self, en_passant: EnPassant, out: &mut Vec<u8>) {
        self.append_placement(out);
        out.extend_from_slice(if self.turn == Color::White { b" w " } else { b" b " });
        if self.castling == 0 {
            out.push(b'-');
        } else {
            self.append_castling(out);
        }
        match if en_passant == EnPassant::Legal { self.legal_en_passant() } else { self.en_passant() } {
            Some(square) => out.extend_from_slice(&[b' ', square.ascii()[0], square.ascii()[1], b' ']),
            None => out.extend_from_slice(b" - "),
        }
        append_number(out, self.halfmoves.into());
        out.push(b' ');
        append_number(out, self.fullmoves.into());
        if self.rules == Variant::ThreeCheck {
            out.extend_from_slice(&[b' ', b'+', b'0' + self.checks[0], b'+', b'0' + self.checks[1]]);
        }
    }

    /// X-FEN: a file letter only where `K` or `Q` would mean another rook.
    pub(super) fn append_castling(&self, out: &mut Vec<u8>) {
        for (color, case) in [(Color::White, 0), (Color::Black, b'a' - b'A')] {
            for (side, letter) in CastlingSide::ALL.into_iter().zip(*b"KQ") {
                let Some(rook) = self.castling_rook(color, side) else { continue };
                let outermost = !self.chess960 || self.outermost_rook(color, side) == Some(rook);
                out.push(case + if outermost { letter } else { rook.file().ascii().to_ascii_uppercase() });
            }
        }
    }
}

/// The words of a FEN after the first, as `split_whitespace` gives them. ASCII takes a shorter way.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    #[inline(always)]
    fn next(&mut self) -> Option<&'a str> {
        let text = self.0.strip_prefix(' ').unwrap_or(self.0);
        let end = text.bytes().position(|byte| !byte.is_ascii_graphic()).unwrap_or(text.len());
        let field;
        (field, self.0) = match text.as_bytes().get(end) {
            None => (text, ""),
            Some(b' ') if end > 0 => text.split_at(end),
            _ => first_word(text.trim_start()),
        };
        (!field.is_empty()).then_some(field)
    }

    #[inline(always)]
    fn required(&mut self, field: FenField) -> Result<&'a str, FenError> {
        self.next().ok_or_else(|| FenError::missing(field))
    }

    #[inline(always)]
    fn counter(&mut self, field: FenField) -> Result<Option<u32>, FenError> {
        let Some(text) = self.next() else { return Ok(None) };
        let add = |number: u32, byte: u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?);
        text.bytes().try_fold(0, add).map(Some).ok_or_else(|| FenError::expected(field, text, "a whole number"))
    }

    /// Takes the next word if it is a count of checks.
    fn checks(&mut self) -> Option<[u32; 2]> {
        let mut after = *self;
        read_checks(after.next()?).inspect(|_| *self = after)
    }
}

/// The checks that each side has given: `+1+0`, or `2+3` for those still needed.
pub(super) fn read_checks(field: &str) -> Option<[u32; 2]> {
    let (white, black) = field.strip_prefix('+').unwrap_or(field).split_once('+')?;
    let given = |text| {
        let number = whole_number::<u32>(text)?;
        if field.starts_with('+') { Some(number) } else { u32::from(CHECKS_TO_WIN).checked_sub(number) }
    };
    Some([given(white)?, given(black)?])
}

impl FromStr for Position {
    type Err = FenError;

    /// Reads a FEN; see [`Position::from_fen`].
    fn from_str(fen: &str) -> Result<Position, FenError> {
        let mut position = Position::EMPTY;
        if position.read_lone_fen(fen)?.contains(&FenRepair::Unreachable) {
            position.validate_reachable()?;
        }
        Ok(position)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        pad_ascii(f, self.to_fen(EnPassant::Always).as_bytes())
    }
}

impl FenError {
    pub(super) fn new(field: FenField, reason: impl Into<String>) -> FenError {
        FenError { field, reason: reason.into() }
    }

    #[cold]
    fn missing(field: FenField) -> FenError {
        FenError::new(field, "it is missing")
    }

    #[cold]
    fn expected(field: FenField, found: &str, wanted: &str) -> FenError {
        FenError::new(field, format!("found {}, but it must be {wanted}", quoted(found)))
    }

    /// The field that is at fault.
    pub fn field(&self) -> FenField {
        self.field
    }
}

impl fmt::Display for FenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the FEN's {} field is wrong: {}", self.field, self.reason)
    }
}

impl fmt::Display for FenRepair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FenRepair::MissingCounters => f.write_str("the FEN lacks a move counter; counting from move 1"),
            FenRepair::FullmoveZero => f.write_str("the FEN's fullmove number is 0; counting from move 1"),
            FenRepair::NoCastling => f.write_str("the FEN's castling rights are dropped: the variant has no castling"),
            FenRepair::Unreachable => {
                f.write_str("the FEN has more pieces or checks than a game can reach; it is played as it stands")
            }
            FenRepair::DroppedCastlingRight(letter) => {
                write!(f, "the FEN's castling right `{letter}` is dropped: its king or rook is not at home")
            }
        }
    }
}

crate::text::debug_as_display!(Position, FenError);

impl std::error::Error for FenError {}

impl From<FenError> for Diagnostic {
    fn from(error: FenError) -> Diagnostic {
        Diagnostic::new(Code::BadFen, error)
    }
}
