//! The FEN of a loose position, with pockets and checks spelled as engines take them: `[Qn]` and `3+2`.

use super::LoosePosition;
use crate::chess::fen::read_checks;
use crate::chess::variant_rules::CHECKS_TO_WIN;
use crate::chess::{Bitboard, CastlingSide, Color, EnPassant, FenError, FenField, File, Position, Square, Variant};
use crate::text::{quoted, whole_number};

/// How the FEN of a [`LoosePosition`] is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FenStyle {
    /// When the en-passant square is named.
    pub en_passant: EnPassant,
    /// Whether each castling right is the file of its rook, as in Shredder-FEN.
    pub has_rook_files: bool,
    /// Whether a `~` follows each piece that was a pawn. By default it does in Crazyhouse alone.
    pub marks_promoted: Option<bool>,
}

fn unreadable(field: FenField, text: &str) -> FenError {
    FenError::new(field, format!("{} cannot be read", quoted(text)))
}

impl LoosePosition {
    /// Reads a FEN of any position. Fields that are missing at its end count as `w - - 0 1`.
    pub fn from_fen(fen: &str, variant: Variant, is_chess960: bool) -> Result<LoosePosition, FenError> {
        let mut loose = LoosePosition::empty(variant);
        loose.position.chess960 |= is_chess960;
        let mut checks = None;
        let mut fields = fen.split_whitespace().filter(|field| {
            let counted = (variant == Variant::ThreeCheck).then(|| read_checks(field)).flatten();
            checks = checks.or(counted);
            counted.is_none()
        });
        loose.read_placement(fields.next().unwrap_or_default())?;
        loose.position.turn = match fields.next().unwrap_or("w") {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            other => return Err(unreadable(FenField::SideToMove, other)),
        };
        loose.claimed_castling = loose.read_castling(fields.next().unwrap_or("-"))?;
        if let Some(name) = fields.next().filter(|&name| name != "-") {
            loose.claimed_en_passant = Some(name.parse().map_err(|_| unreadable(FenField::EnPassant, name))?);
        }
        let mut counter =
            |field| fields.next().map_or(Ok(0), |text| whole_number(text).ok_or_else(|| unreadable(field, text)));
        loose.set_counters(counter(FenField::HalfmoveClock)?, counter(FenField::FullmoveNumber)?);
        if let Some(extra) = fields.next() {
            let reason = format!("it is the last field, but {} follows", quoted(extra));
            return Err(FenError::new(FenField::FullmoveNumber, reason));
        }
        loose.set_checks_given(checks.unwrap_or_default())?;
        loose.settle();
        Ok(loose)
    }

    /// Sets the pieces from the first field of a FEN.
    pub fn set_board_fen(&mut self, text: &str) -> Result<(), FenError> {
        let mut changed = self.clone();
        changed.read_placement(text.trim())?;
        changed.settle();
        *self = changed;
        Ok(())
    }

    /// Sets the castling rights from the third field of a FEN.
    pub fn set_castling_fen(&mut self, text: &str) -> Result<(), FenError> {
        self.read_castling(text).map(|rooks| self.set_castling_rooks(Bitboard(rooks)))
    }

    /// The FEN.
    #[inline]
    pub fn to_fen(&self, style: FenStyle) -> String {
        let is_usual = self.is_playable
            && self.position.has_standard_rules()
            && self.claimed_en_passant == self.position.en_passant()
            && !style.has_rook_files
            && style.marks_promoted != Some(true);
        if is_usual { self.position.to_fen(style.en_passant) } else { self.unusual_fen(style) }
    }

    /// The first field of the FEN, with no pockets. `marks_promoted` is that of [`FenStyle`].
    pub fn board_fen(&self, marks_promoted: Option<bool>) -> String {
        if !marks_promoted.unwrap_or(self.rules() == Variant::Crazyhouse) {
            return self.board().to_string();
        }
        self.marked_board_and_pockets().0
    }

    /// The third field of the FEN: X-FEN, or with `has_rook_files` Shredder-FEN.
    pub fn castling_fen(&self, has_rook_files: bool) -> String {
        let mut text = Vec::new();
        if has_rook_files {
            for color in Color::ALL {
                let rooks = CastlingSide::ALL.into_iter().filter_map(|side| self.position.castling_rook(color, side));
                let files = rooks.map(|rook| rook.file().ascii());
                text.extend(files.map(|file| if color == Color::White { file.to_ascii_uppercase() } else { file }));
            }
        } else {
            self.position.append_castling(&mut text);
        }
        if text.is_empty() { "-".into() } else { text.into_iter().map(char::from).collect() }
    }

    fn unusual_fen(&self, style: FenStyle) -> String {
        let mut fields = vec![self.board_fen(style.marks_promoted)];
        if self.rules() == Variant::Crazyhouse {
            let (white, black): (String, String) =
                self.marked_board_and_pockets().1.chars().rev().partition(char::is_ascii_uppercase);
            fields[0] += &format!("[{white}{black}]");
        }
        fields.push(if self.turn() == Color::White { "w" } else { "b" }.into());
        fields.push(self.castling_fen(style.has_rook_files));
        let is_named = |_: &Square| style.en_passant == EnPassant::Always || self.has_legal_en_passant();
        fields.push(self.claimed_en_passant.filter(is_named).map_or("-".into(), |square| square.to_string()));
        if self.rules() == Variant::ThreeCheck {
            let [white, black] = self.position.checks.map(|given| CHECKS_TO_WIN - given);
            fields.push(format!("{white}+{black}"));
        }
        fields.extend([self.position.halfmoves, self.position.fullmoves].map(|count| count.to_string()));
        fields.join(" ")
    }

    /// Only Crazyhouse has marks for promoted pieces, so the board is written as if it were of that variant.
    fn marked_board_and_pockets(&self) -> (String, String) {
        let mut text = Vec::new();
        Position { rules: Variant::Crazyhouse, promoted: self.promoted, ..self.position.clone() }
            .append_placement(&mut text);
        let text = String::from_utf8_lossy(&text);
        let (board, pockets) = text.rsplit_once('/').unwrap_or_default();
        (board.into(), pockets.into())
    }

    fn read_placement(&mut self, text: &str) -> Result<(), FenError> {
        let rules = if text.contains('~') { Variant::Crazyhouse } else { self.rules() };
        let mut read = Position { rules, ..Position::EMPTY };
        read.read_placement(text)?;
        (self.position.board, self.promoted) = (read.board, read.promoted);
        if self.rules() == Variant::Crazyhouse && crate::chess::placement::split_pockets(text).1.is_some() {
            self.position.pockets = read.pockets;
        }
        Ok(())
    }

    /// The squares that the letters name, whether or not a rook stands there.
    fn read_castling(&self, text: &str) -> Result<u64, FenError> {
        let rook = |letter: char| {
            let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
            let on_file = |file| Square::new(file, color.rank(0));
            let outermost = |side, corner| self.position.outermost_rook(color, side).unwrap_or(on_file(corner));
            match letter.to_ascii_lowercase() {
                'k' => Some(outermost(CastlingSide::Kingside, File::H)),
                'q' => Some(outermost(CastlingSide::Queenside, File::A)),
                file => File::from_ascii(file.try_into().ok()?).map(on_file),
            }
        };
        let rooks: Option<Bitboard> = text.chars().filter(|_| text != "-").map(rook).collect();
        rooks.map(Bitboard::bits).ok_or_else(|| unreadable(FenField::Castling, text))
    }
}
