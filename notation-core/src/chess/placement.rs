//! The first field of a FEN, both ways: the board, and in Crazyhouse the pockets.

use std::fmt;
use std::str::FromStr;

use super::piece::FEN_LETTERS;
use super::{Board, Color, FenError, FenField, File, Piece, Position, Rank, Role, Square, Variant};
use crate::simd::{Block, Flags, InstructionSet, Kernel, Simd};
use crate::text::{pad_ascii, quoted};

/// While a board is read, each rank has so many cells: its squares, and the `/` after them.
const ROW: usize = 16;

/// The code of a `/`, which is no piece's.
const SLASH: u8 = 7;

/// By byte: the code that it puts in a cell, and how many cells it passes. No board has a byte that passes none.
static CELLS: [(u8, u8); 256] = {
    let (mut cells, mut i) = ([(0, 0); 256], 0);
    while i < FEN_LETTERS.len() {
        if FEN_LETTERS[i].is_ascii_alphabetic() {
            cells[FEN_LETTERS[i] as usize] = (i as u8, 1);
        }
        cells[b'1' as usize + i % 8] = (0, 1 + i as u8 % 8);
        i += 1;
    }
    cells[b'/' as usize] = (SLASH, ROW as u8 - 8);
    cells
};

/// Reads the board that opens a text. It takes no branch on what a byte is, and tests the ranks only at the end.
struct ReadBoard<'a> {
    text: &'a [u8],
    allows_marks: bool,
    board: &'a mut Board,
}

impl Kernel for ReadBoard<'_> {
    /// The board's length in the text, and the pieces that a `~` marks as promoted.
    type Output = Option<(usize, u64)>;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Option<(usize, u64)> {
        let ReadBoard { text, allows_marks, board } = self;
        let (mut cells, mut next, mut len, mut promoted) = ([0; 8 * ROW], 0, 0, 0);
        while let Some(&byte) = text.get(len) {
            let (code, width) = CELLS[usize::from(byte)];
            if width == 0 {
                if byte != b'~' || !allows_marks || !(1..=8).contains(&(next % ROW)) {
                    break;
                }
                promoted |= 1 << (8 * (7 - next / ROW % 8) + next % ROW - 1);
            }
            cells[next % (8 * ROW)] = code;
            (next, len) = (next + usize::from(width), len + 1);
        }
        let (rows, mut is_whole) = (cells.as_chunks::<ROW>().0, next == 7 * ROW + 8);
        for (rank, squares) in board.squares.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            squares.copy_from_slice(&rows[7 - rank][..8]);
            is_whole &= rank == 0 || rows[7 - rank][8] == SLASH;
        }
        let squares = simd.load(&board.squares);
        for (role, set) in (0..).zip(&mut board.roles).skip(1) {
            *set = squares.with_bits(8).equal(8 | role).bits();
        }
        board.colors = [squares.within(1, 7).bits(), squares.within(9, 15).bits()];
        (is_whole && board.roles[usize::from(SLASH)] == 0).then_some((len, promoted))
    }
}

fn wrong(reason: String) -> FenError {
    FenError::new(FenField::Placement, reason)
}

/// The text up to the first white space, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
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
    /// Reads the board that is the first word of a text. Gives the rest, and the pieces that a `~` marks as promoted.
    #[inline]
    fn read<'t>(&mut self, text: &'t str, allows_marks: bool) -> Result<(&'t str, u64), FenError> {
        let read = InstructionSet::best().run(ReadBoard { text: text.as_bytes(), allows_marks, board: self });
        match read.and_then(|(len, promoted)| Some((text.get(len..)?, promoted))) {
            Some((rest, promoted)) if rest.chars().next().is_none_or(char::is_whitespace) => Ok((rest, promoted)),
            _ => Err(explain(first_word(text).0, allows_marks)),
        }
    }

    /// As `read`, for a text with nothing after the board.
    fn read_alone(&mut self, text: &str, allows_marks: bool) -> Result<u64, FenError> {
        match self.read(text, allows_marks) {
            Ok(("", promoted)) => Ok(promoted),
            _ => Err(explain(text, allows_marks)),
        }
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
    /// Reads the first word of a FEN, and gives the rest.
    #[inline]
    pub(super) fn read_first_field<'t>(&mut self, fen: &'t str) -> Result<&'t str, FenError> {
        if self.rules != Variant::Crazyhouse {
            return self.board.read(fen, false).map(|(rest, _)| rest);
        }
        let (placement, rest) = first_word(fen);
        self.read_placement(placement).map(|()| rest)
    }

    pub(super) fn read_placement(&mut self, text: &str) -> Result<(), FenError> {
        if self.rules != Variant::Crazyhouse {
            return self.board.read_alone(text, false).map(drop);
        }
        let (board, pockets) = split_pockets(text);
        self.promoted = self.board.read_alone(board, true)?;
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
        board.read_alone(text.trim(), false)?;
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
