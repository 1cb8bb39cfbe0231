//! The first field of a FEN, both ways: the board, and in Crazyhouse the pockets.

use std::fmt;
use std::str::FromStr;

use super::piece::FEN_LETTERS;
use super::{Board, Color, FenError, FenField, File, Piece, Position, Rank, Role, Square, Variant};
use crate::text::{pad_ascii, quoted};

/// By byte: the code of the piece that it stands for, or 0.
static PIECE_CODES: [u8; 256] = {
    let (mut codes, mut code) = ([0; 256], 0);
    while code < FEN_LETTERS.len() {
        if FEN_LETTERS[code].is_ascii_alphabetic() {
            codes[FEN_LETTERS[code] as usize] = code as u8;
        }
        code += 1;
    }
    codes
};

fn wrong(reason: String) -> FenError {
    FenError::new(FenField::Placement, reason)
}

/// The board, and the pockets if they follow it as a ninth rank or in brackets.
pub(super) fn split_pockets(text: &str) -> (&str, Option<&str>) {
    let bracketed = text.strip_suffix(']').and_then(|text| text.split_once('['));
    let is_pocket =
        |(board, rank): &(&str, &str)| board.matches('/').count() == 7 && !rank.contains(|c: char| c.is_ascii_digit());
    bracketed
        .or_else(|| text.rsplit_once('/').filter(is_pocket))
        .map_or((text, None), |(board, pockets)| (board, Some(pockets)))
}

impl Board {
    /// Fills an empty board. Gives the pieces that a `~` marks as promoted, if such marks are allowed.
    #[inline]
    fn read(&mut self, text: &str, allows_marks: bool) -> Result<u64, FenError> {
        let (mut rank, mut file, mut promoted) = (7, 0, 0);
        for &byte in text.as_bytes() {
            match (PIECE_CODES[usize::from(byte)], byte) {
                (code @ 1.., _) if file < 8 => {
                    let square = Square::wrapping(8 * rank + file);
                    self.squares[square.index()] = code;
                    self.roles[usize::from(code & 7)] |= square.bit();
                    self.colors[usize::from(code >> 3 & 1)] |= square.bit();
                    file += 1;
                }
                (_, b'1'..=b'8') if file < 8 => file += u32::from(byte - b'0'),
                (_, b'/') if file == 8 && rank > 0 => (rank, file) = (rank - 1, 0),
                (_, b'~') if allows_marks && (1..=8).contains(&file) => promoted |= 1 << (8 * rank + file - 1),
                _ => return Err(explain(text, allows_marks)),
            }
        }
        if (rank, file) == (0, 8) { Ok(promoted) } else { Err(explain(text, allows_marks)) }
    }

    #[inline]
    fn append_to(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&[0; 80]);
        let (text, mut len) = (&mut out[start..], 0);
        for rank in (0..8).rev() {
            len += text[len..].first_chunk_mut().map_or(0, |text| usize::from(self.write_rank(rank, text)));
        }
        out.truncate(start + len - 1);
    }

    /// Writes one rank and a `/`, and gives their length.
    #[inline(always)]
    pub(super) fn write_rank(&self, rank: usize, text: &mut [u8; 16]) -> u8 {
        let layout = &RANK_LAYOUTS[usize::from((self.occupied().0 >> (8 * rank)) as u8)];
        *text = layout.text;
        for (&code, &place) in self.squares.as_chunks::<8>().0[rank].iter().zip(&layout.places) {
            text[usize::from(place & 15)] = FEN_LETTERS[usize::from(code & 15)];
        }
        layout.len
    }
}

/// Says what is wrong with a board that could not be read.
#[cold]
fn explain(text: &str, allows_marks: bool) -> FenError {
    if !allows_marks && split_pockets(text).1.is_some() {
        return wrong(format!("{} needs 8 ranks; only Crazyhouse has a pocket after them", quoted(text)));
    }
    let ranks = text.split('/').count();
    if ranks != 8 {
        return wrong(format!("{} needs 8 ranks, and has {ranks}", quoted(text)));
    }
    for (row, rank) in text.split('/').zip((0..8).rev().map(Rank)) {
        let mut width = 0;
        for letter in row.chars() {
            width += match letter.to_digit(10) {
                Some(empty @ 1..) => empty as usize,
                _ if Piece::from_letter(letter).is_some() => 1,
                _ if letter == '~' && allows_marks && width > 0 => 0,
                _ => return wrong(format!("{} on rank {rank} is no piece", quoted(&letter.to_string()))),
            };
        }
        if width != 8 {
            return wrong(format!("rank {rank} needs 8 squares, and {} has {width}", quoted(row)));
        }
    }
    wrong(format!("{} is no board", quoted(text)))
}

impl Position {
    #[inline]
    pub(super) fn read_placement(&mut self, text: &str) -> Result<(), FenError> {
        if self.rules != Variant::Crazyhouse {
            return self.board.read(text, false).map(drop);
        }
        let (board, pockets) = split_pockets(text);
        self.promoted = self.board.read(board, true)?;
        let mut counts = [[0u32; 6]; 2];
        let mut rest = pockets.filter(|&pockets| pockets != "-").unwrap_or_default();
        while !rest.is_empty() {
            // Old versions of cutechess write `3P` for `PPP`.
            let (number, after) = rest.split_at(rest.bytes().take(2).take_while(u8::is_ascii_digit).count());
            let mut letters = after.chars();
            let unknown = || {
                wrong(format!(
                    "{} in the pocket is no piece",
                    quoted(&rest[..number.len() + after.chars().next().map_or(0, char::len_utf8)])
                ))
            };
            let piece = letters.next().and_then(Piece::from_letter).ok_or_else(unknown)?;
            let count = &mut counts[piece.color() as usize][piece.role() as usize - 1];
            (*count, rest) = (count.saturating_add(number.parse().unwrap_or(1)), letters.as_str());
        }
        self.set_pockets(counts)
    }

    #[inline]
    pub(super) fn append_placement(&self, out: &mut Vec<u8>) {
        let start = out.len();
        self.board.append_to(out);
        if self.rules == Variant::Crazyhouse {
            self.append_crazyhouse(start, out);
        }
    }

    /// Marks the promoted pieces of the board that begins at `start`, and adds the pockets.
    #[inline(never)]
    fn append_crazyhouse(&self, start: usize, out: &mut Vec<u8>) {
        let in_fen_order = (0..64).map(|index| Square::new(File(index % 8), Rank(7 - index / 8)));
        let mut pieces = in_fen_order.filter(|&square| self.board.occupied().contains(square));
        for byte in out.split_off(start) {
            out.push(byte);
            if byte.is_ascii_alphabetic() && pieces.next().is_some_and(|square| self.promoted().contains(square)) {
                out.push(b'~');
            }
        }
        out.push(b'/');
        for piece in Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| Piece::new(color, role))) {
            out.extend((0..self.in_pocket(piece)).map(|_| FEN_LETTERS[usize::from(piece.code())]));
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

impl FromStr for Board {
    type Err = FenError;

    /// Reads the first field of a FEN, with nothing after it.
    fn from_str(text: &str) -> Result<Board, FenError> {
        let mut board = Board::empty();
        board.read(text.trim(), false)?;
        Ok(board)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.append_to(&mut text);
        pad_ascii(f, &text)
    }
}

crate::text::debug_as_display!(Board);
