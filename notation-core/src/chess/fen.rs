//! Forsyth-Edwards Notation, both ways.

use std::fmt;
use std::str::FromStr;

use super::piece::FEN_LETTERS;
use super::{CastlingSide, Color, File, Piece, Position, Rank, Square};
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

/// One of the six fields of a FEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FenField {
    /// Where the pieces stand.
    Placement,
    /// `w` or `b`.
    SideToMove,
    /// The castling rights.
    Castling,
    /// The en-passant square.
    EnPassant,
    /// The plies since the last capture or pawn move.
    HalfmoveClock,
    /// The number of the next move.
    FullmoveNumber,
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
}

impl Position {
    /// Reads a FEN as a game's FEN tag is read, and says what had to be repaired.
    ///
    /// The position is Chess960 if the FEN names castling files or the back ranks are shuffled.
    /// Otherwise a right whose king or corner rook has left home is dropped.
    ///
    /// [`str::parse`] differs in two ways. It also takes a position as Chess960 when that is the only
    /// way to keep every right, so that it reads back what `Display` writes. And it refuses an
    /// [unreachable](FenRepair::Unreachable) position, since it has no way to warn.
    pub fn from_fen(fen: &str) -> Result<(Position, Vec<FenRepair>), FenError> {
        Position::read_fen(fen, false)
    }

    /// As [`from_fen`](Position::from_fen), for a position that is known to be Chess960.
    pub fn from_chess960_fen(fen: &str) -> Result<(Position, Vec<FenRepair>), FenError> {
        Position::read_fen(fen, true)
    }

    /// Reads a FEN that may be of either variant, so that it keeps every castling right if it can.
    pub(crate) fn from_lone_fen(fen: &str) -> Result<Position, FenError> {
        let drops = |repairs: &[FenRepair]| repairs.iter().any(|r| matches!(r, FenRepair::DroppedCastlingRight(_)));
        let (position, repairs) = Position::from_fen(fen)?;
        let as_chess960 = || Position::from_chess960_fen(fen).ok().filter(|(_, repairs)| !drops(repairs));
        Ok(drops(&repairs).then(as_chess960).flatten().map_or(position, |(position, _)| position))
    }

    pub(crate) fn read_fen(fen: &str, chess960: bool) -> Result<(Position, Vec<FenRepair>), FenError> {
        let mut fields = fen.split_whitespace();
        let mut required = |field| fields.next().ok_or_else(|| FenError::new(field, "it is missing"));
        let mut position = Position { chess960, ..Position::EMPTY };
        let mut repairs = Vec::new();

        position.read_placement(required(FenField::Placement)?)?;
        position.validate_material()?;
        position.turn = match required(FenField::SideToMove)? {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            other => return Err(FenError::expected(FenField::SideToMove, other, "w or b")),
        };
        position.read_castling(required(FenField::Castling)?, &mut repairs)?;
        position.skipped = match required(FenField::EnPassant)? {
            "-" | "–" => 0,
            name => Square::from_ascii(name.as_bytes())
                .ok_or_else(|| FenError::expected(FenField::EnPassant, name, "a square or -"))?
                .bit(),
        };
        let mut counter = |field| {
            let read = |text| whole_number(text).ok_or_else(|| FenError::expected(field, text, "a whole number"));
            fields.next().map(read).transpose()
        };
        position.halfmoves = counter(FenField::HalfmoveClock)?.unwrap_or(0);
        match counter(FenField::FullmoveNumber)? {
            None => repairs.push(FenRepair::MissingCounters),
            Some(0) => repairs.push(FenRepair::FullmoveZero),
            Some(number) => position.fullmoves = number,
        }
        if let Some(extra) = fields.next() {
            let reason = format!("it is the last field, but {} follows", quoted(extra));
            return Err(FenError::new(FenField::FullmoveNumber, reason));
        }
        position.validate_en_passant()?;
        position.validate_checks()?;
        if position.validate_reachable().is_err() {
            repairs.push(FenRepair::Unreachable);
        }
        Ok((position, repairs))
    }

    fn read_placement(&mut self, text: &str) -> Result<(), FenError> {
        let wrong = |reason: String| FenError::new(FenField::Placement, reason);
        let ranks = text.split('/').count();
        if ranks != 8 {
            return Err(wrong(format!("{} needs 8 ranks, and has {ranks}", quoted(text))));
        }
        for (row, rank) in text.split('/').zip((0..8).rev().map(Rank)) {
            let mut width = 0;
            for letter in row.chars() {
                if let Some(empty @ 1..) = letter.to_digit(10) {
                    width += empty as usize;
                    continue;
                }
                let unknown = || wrong(format!("{} on rank {rank} is no piece", quoted(&letter.to_string())));
                let piece = Piece::from_letter(letter).ok_or_else(unknown)?;
                if let Some(file) = File::from_index(width) {
                    self.put(Square::new(file, rank), piece);
                }
                width += 1;
            }
            if width != 8 {
                return Err(wrong(format!("rank {rank} needs 8 squares, and {} has {width}", quoted(row))));
            }
        }
        Ok(())
    }

    fn read_castling(&mut self, text: &str, repairs: &mut Vec<FenRepair>) -> Result<(), FenError> {
        let wrong = || FenError::expected(FenField::Castling, text, "-, or each right once as KQkq or a rook's file");
        let letters = if matches!(text, "-" | "–") { "" } else { text };
        if letters.len() > 4 {
            return Err(wrong());
        }
        self.chess960 |= letters.contains(|letter| !"KQkq".contains(letter)) || self.has_shuffled_back_rank();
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
    }

    fn append_placement(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&[0; 80]);
        let (text, mut len) = (&mut out[start..], 0);
        for (codes, occupied) in self.board.as_chunks::<8>().0.iter().zip(self.occupied().to_le_bytes()).rev() {
            let layout = &RANK_LAYOUTS[usize::from(occupied)];
            let rank = &mut text[len..len + 16];
            rank.copy_from_slice(&layout.text);
            for (&code, place) in codes.iter().zip(layout.places) {
                rank[usize::from(place & 15)] = FEN_LETTERS[usize::from(code & 15)];
            }
            len += usize::from(layout.len);
        }
        out.truncate(start + len - 1);
    }

    /// X-FEN: a file letter only where `K` or `Q` would mean another rook.
    fn append_castling(&self, out: &mut Vec<u8>) {
        for (color, case) in [(Color::White, 0), (Color::Black, b'a' - b'A')] {
            for (side, letter) in CastlingSide::ALL.into_iter().zip(*b"KQ") {
                let Some(rook) = self.castling_rook(color, side) else { continue };
                let outermost = !self.chess960 || self.outermost_rook(color, side) == Some(rook);
                out.push(case + if outermost { letter } else { rook.file().ascii().to_ascii_uppercase() });
            }
        }
    }
}

/// How a rank with these squares occupied is written, so that writing it needs no branch.
#[derive(Clone, Copy)]
struct RankLayout {
    /// The digits and the closing `/`, with gaps for the pieces.
    text: [u8; 16],
    /// Where each file's letter goes; for an empty square, past the end.
    places: [u8; 8],
    len: u8,
}

static RANK_LAYOUTS: [RankLayout; 256] = {
    let mut layouts = [RankLayout { text: [b'/'; 16], places: [15; 8], len: 1 }; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (occupied, file) = (index / 8, index % 8);
        let layout = &mut layouts[occupied];
        let next = layout.len as usize - 1;
        if occupied >> file & 1 == 1 {
            layout.places[file] = next as u8;
            layout.len += 1;
        } else if file > 0 && occupied >> (file - 1) & 1 == 0 {
            layout.text[next - 1] += 1;
        } else {
            layout.text[next] = b'1';
            layout.len += 1;
        }
        index += 1;
    }
    layouts
};

impl FromStr for Position {
    type Err = FenError;

    /// Reads a FEN; see [`Position::from_fen`].
    fn from_str(fen: &str) -> Result<Position, FenError> {
        let position = Position::from_lone_fen(fen)?;
        position.validate_reachable()?;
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

    fn expected(field: FenField, found: &str, wanted: &str) -> FenError {
        FenError::new(field, format!("found {}, but it must be {wanted}", quoted(found)))
    }

    /// The field that is at fault.
    pub fn field(&self) -> FenField {
        self.field
    }
}

impl fmt::Display for FenField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            FenField::Placement => "piece placement",
            FenField::SideToMove => "side to move",
            FenField::Castling => "castling",
            FenField::EnPassant => "en passant",
            FenField::HalfmoveClock => "halfmove clock",
            FenField::FullmoveNumber => "fullmove number",
        })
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
