use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::piece::FEN_LETTERS;
use super::{CastlingSide, File, Rank, Role, Square, plain_san, spelling};
use crate::text::ParseError;

/// A move in Standard Algebraic Notation, such as `Nbd2`, `exd8=Q+` or `O-O`.
///
/// A `San` is what was written, with no board to check it against: it keeps its marks and any
/// origin (`g1f3`). Parsing accepts the same spellings as reading a game, so `0-0` and `e8Q` are
/// accepted, and print as `O-O` and `e8=Q`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct San(u32);

// The target is in the low six bits. An origin's file and rank count from 1, so that 0 is "absent".
const ROLE: u32 = 6;
const FROM_FILE: u32 = 9;
const FROM_RANK: u32 = 13;
const CAPTURE: u32 = 1 << 17;
const PROMOTION: u32 = 18;
const FORM: u32 = 21;
const SUFFIX: u32 = 24;

const KINGSIDE: u32 = 1;
const QUEENSIDE: u32 = 2;
const NULL: u32 = 3;
const DROP: u32 = 4;
/// A pawn's capture that names only two files. The target has the second, on rank 1.
const FILES: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suffix {
    None,
    Check,
    Mate,
}

impl Suffix {
    /// Times a suffix's number, this gives its bits in a `San`.
    pub const UNIT: u32 = 1 << SUFFIX;
}

/// By the fields of an origin's file and rank: the squares that they allow.
static ORIGIN_MASKS: [u64; 256] = {
    let (mut masks, mut fields) = ([0; 256], 0);
    while fields < 256 {
        let (file, rank) = (fields as u8 % 16, fields as u8 / 16);
        let on_file = if matches!(file, 1..=8) { File(file - 1).bits() } else { u64::MAX };
        masks[fields] = on_file & if matches!(rank, 1..=8) { Rank(rank - 1).bits() } else { u64::MAX };
        fields += 1;
    }
    masks
};

/// By the bits from the role to the capture: the letters before the target, the first in the lowest byte.
static PREFIXES: [u32; 1 << (PROMOTION - ROLE)] = {
    let (mut prefixes, mut index) = ([0; 1 << (PROMOTION - ROLE)], 0);
    while index < prefixes.len() {
        let bits = (index as u32) << ROLE;
        let (role, file, rank) = (bits >> ROLE & 7, bits >> FROM_FILE & 15, bits >> FROM_RANK & 15);
        let mut text = if bits & CAPTURE != 0 { b'x' as u32 } else { 0 };
        text = if rank != 0 { text << 8 | (b'0' as u32 + rank) } else { text };
        text = if file != 0 { text << 8 | (b'a' as u32 - 1 + file) } else { text };
        prefixes[index] = if role > Role::Pawn as u32 { text << 8 | FEN_LETTERS[role as usize] as u32 } else { text };
        index += 1;
    }
    prefixes
};

/// The name of each square, with the file in the low byte.
static SQUARES: [u16; 64] = {
    let (mut names, mut index) = ([0; 64], 0);
    while index < 64 {
        names[index] = u16::from_le_bytes([b'a' + index as u8 % 8, b'1' + index as u8 / 8]);
        index += 1;
    }
    names
};

impl San {
    /// The null move, `--`.
    pub const NULL: San = San(NULL << FORM);

    /// The role is `None` only where a whole origin stands for the piece, as in `g1f3`.
    #[inline]
    pub(crate) const fn new(
        role: Option<Role>,
        file: Option<File>,
        rank: Option<Rank>,
        capture: bool,
        to: Square,
    ) -> San {
        let file = if let Some(file) = file { file.0 as u32 + 1 } else { 0 };
        let rank = if let Some(rank) = rank { rank.0 as u32 + 1 } else { 0 };
        San(Role::code(role) << ROLE | file << FROM_FILE | rank << FROM_RANK | (capture as u32 * CAPTURE)).onto(to)
    }

    /// A move with no more of its origin than a pawn's capture must name. The role is given by number.
    #[inline(always)]
    pub(super) fn new_terse(role: u32, from: Square, capture: bool, to: Square) -> San {
        let file = (from.file().0 as u32 + 1) * u32::from(capture & (role == Role::Pawn as u32));
        San(role << ROLE | file << FROM_FILE | (u32::from(capture) * CAPTURE)).onto(to)
    }

    pub(crate) const fn new_castling(side: CastlingSide) -> San {
        San((KINGSIDE + side as u32) << FORM)
    }

    pub(crate) const fn new_drop(role: Role, to: Square) -> San {
        San(DROP << FORM | (role as u32) << ROLE).onto(to)
    }

    pub(super) const fn new_capture_by_files(from: File, to: File) -> San {
        San(San::new(Some(Role::Pawn), Some(from), None, true, Square::new(to, Rank::FIRST)).0 | FILES << FORM)
    }

    /// For a capture such as `de`, the same capture onto each rank.
    pub(super) fn captures_by_files(self) -> Option<[San; 8]> {
        let onto = |rank: usize| San(self.0 & !(7 << FORM | 56) | (8 * rank) as u32);
        (self.form() == FILES).then(|| std::array::from_fn(onto))
    }

    /// Sets the target of a move that has a1, which is zero, in its place.
    #[inline]
    pub(crate) const fn onto(self, to: Square) -> San {
        San(self.0 | to.index() as u32)
    }

    #[inline]
    pub(crate) const fn promoting(self, role: Option<Role>) -> San {
        San(self.0 | Role::code(role) << PROMOTION)
    }

    #[inline]
    pub(crate) const fn with_suffix(self, suffix: Suffix) -> San {
        San(self.0 & !(3 << SUFFIX) | (suffix as u32) << SUFFIX)
    }

    /// With the mark that was written. A null move gives no check, and `--+` would print as a glyph.
    pub(crate) fn marked(self, suffix: Suffix) -> San {
        if self.is_null() { self } else { self.with_suffix(suffix) }
    }

    #[inline]
    pub(crate) const fn bits(self) -> u32 {
        self.0
    }

    /// Every method is safe on any bits, so none are checked.
    #[inline]
    pub(crate) const fn from_bits(bits: u32) -> San {
        San(bits)
    }

    /// The piece that moves; `None` for a null move and for a move such as `g1f3`, which names none.
    pub fn role(self) -> Option<Role> {
        if self.castling_side().is_some() { Some(Role::King) } else { Role::from_code(self.role_code()) }
    }

    /// The file of origin, if it is written.
    #[inline]
    pub fn origin_file(self) -> Option<File> {
        File::from_index(((self.0 >> FROM_FILE & 15) as usize).wrapping_sub(1))
    }

    /// The rank of origin, if it is written.
    #[inline]
    pub fn origin_rank(self) -> Option<Rank> {
        Rank::from_index(((self.0 >> FROM_RANK & 15) as usize).wrapping_sub(1))
    }

    /// The target square; `None` for castling, a null move, and a capture such as `de`.
    pub fn to(self) -> Option<Square> {
        matches!(self.form(), 0 | DROP).then(|| self.target())
    }

    /// The file on which the move ends, if that is not on a first or last rank. Every spelling of a move, castling
    /// included, gives the same.
    #[inline]
    pub(crate) fn inner_target_file(self) -> Option<File> {
        let is_inner = match self.form() {
            0 | DROP => matches!(self.target().rank().index(), 1..7),
            form => form == FILES && self.promotion().is_none(),
        };
        is_inner.then(|| self.target().file())
    }

    /// The piece that a pawn becomes, if any.
    #[inline]
    pub fn promotion(self) -> Option<Role> {
        Role::from_code(self.0 >> PROMOTION)
    }

    /// The wing, if this is castling.
    #[inline]
    pub fn castling_side(self) -> Option<CastlingSide> {
        match self.form() {
            KINGSIDE => Some(CastlingSide::Kingside),
            QUEENSIDE => Some(CastlingSide::Queenside),
            _ => None,
        }
    }

    /// Whether it is written with an `x`.
    #[inline]
    pub fn is_capture(self) -> bool {
        self.0 & CAPTURE != 0
    }

    /// Whether its `x`, or the lack of one, says otherwise. A move such as `g1f3` needs none.
    #[inline]
    pub(crate) fn has_wrong_capture_mark(self, captures: bool) -> bool {
        self.is_capture() != captures && (self.role().is_some() || self.is_null())
    }

    /// Whether it is written with `+` or `#`.
    pub fn is_check(self) -> bool {
        self.0 >> SUFFIX & 3 != 0
    }

    /// Whether it is written with `#`.
    pub fn is_checkmate(self) -> bool {
        self.0 >> SUFFIX & 3 == Suffix::Mate as u32
    }

    /// Whether this is the null move.
    pub fn is_null(self) -> bool {
        self.form() == NULL
    }

    /// Whether a piece is dropped on the board, as in Crazyhouse's `N@f3`.
    pub fn is_drop(self) -> bool {
        self.form() == DROP
    }

    #[inline]
    fn form(self) -> u32 {
        self.0 >> FORM & 7
    }

    /// Whether a piece just goes to a square: no castling, promotion, drop or pass.
    #[inline]
    pub(super) fn is_simple(self) -> bool {
        self.0 & (7 << FORM | 7 << PROMOTION) == 0
    }

    /// Whether it names no more of its origin than a pawn's capture must.
    #[inline]
    pub(super) fn is_terse(self) -> bool {
        self.0 & std::hint::select_unpredictable(self.is_pawn_capture(), 15 << FROM_RANK, 255 << FROM_FILE) == 0
    }

    #[inline]
    pub(super) fn is_pawn_capture(self) -> bool {
        self.0 & (7 << ROLE | CAPTURE) == (Role::Pawn as u32) << ROLE | CAPTURE
    }

    /// The origin of a move such as `g1f3`, which names no piece.
    #[inline]
    pub(super) fn bare_origin(self) -> Option<Square> {
        let (file, rank) = (self.0 >> FROM_FILE & 15, self.0 >> FROM_RANK & 15);
        (self.role_code() == 0).then(|| Square::wrapping((8 * rank + file).wrapping_sub(9)))
    }

    #[inline]
    pub(super) fn role_code(self) -> u32 {
        self.0 >> ROLE & 7
    }

    #[inline]
    pub(super) fn target(self) -> Square {
        Square::wrapping(self.0)
    }

    /// The squares that fit the written origin.
    #[inline]
    pub(super) fn origins(self) -> u64 {
        ORIGIN_MASKS[(self.0 >> FROM_FILE & 255) as usize]
    }

    /// The text and its length.
    #[inline(always)]
    pub(crate) fn spell(self) -> ([u8; 16], usize) {
        self.spell_simple().map_or_else(|| self.spell_rare(), |(text, len)| (u128::from(text).to_le_bytes(), len))
    }

    /// The text and length of a move in which a piece just goes to a square: up to seven bytes, the first in the lowest. It is put
    /// together in a register, since bytes that are stored one by one stall the load that copies them.
    #[inline(always)]
    pub(crate) fn spell_simple(self) -> Option<(u64, usize)> {
        if !self.is_simple() {
            return None;
        }
        let (square, prefix) = (SQUARES[(self.0 & 63) as usize], PREFIXES[(self.0 >> ROLE) as usize % PREFIXES.len()]);
        let rest = u64::from(square) | u64::from(self.mark()) << 16;
        let prefix_bits = (u64::from(prefix) << 8 | 1).ilog2() & !7;
        Some((u64::from(prefix) | rest << prefix_bits, prefix_bits as usize / 8 + 2 + usize::from(self.is_check())))
    }

    #[inline(never)]
    fn spell_rare(self) -> ([u8; 16], usize) {
        let (mut text, mut len) = ([0; 16], 0);
        let mut put = |bytes: &[u8]| {
            text[len..len + bytes.len()].copy_from_slice(bytes);
            len += bytes.len();
        };
        let [to_file, to_rank] = self.target().ascii();
        match self.form() {
            0 => {
                let (simple, simple_len) = San(self.0 & !(7 << PROMOTION)).with_suffix(Suffix::None).spell();
                put(&simple[..simple_len]);
                put(&[b'=', FEN_LETTERS[(self.0 >> PROMOTION & 7) as usize]]);
            }
            DROP => put(&[FEN_LETTERS[self.role_code() as usize], b'@', to_file, to_rank]),
            FILES => {
                put(&[self.origin_file().map_or(b'?', File::ascii), b'x', to_file]);
                self.promotion().into_iter().for_each(|role| put(&[b'=', FEN_LETTERS[role as usize]]));
            }
            KINGSIDE => put(b"O-O"),
            QUEENSIDE => put(b"O-O-O"),
            _ => put(b"--"),
        }
        text[len] = self.mark();
        (text, len + usize::from(self.is_check()))
    }

    #[inline]
    fn mark(self) -> u8 {
        b" +#?"[(self.0 >> SUFFIX & 3) as usize]
    }

    /// Appends the move's ASCII text to a buffer. This is quicker than formatting it.
    #[inline]
    pub fn append_to(self, out: &mut Vec<u8>) {
        let (text, len) = self.spell();
        crate::text::append_prefix(out, &text, len);
    }
}

/// Moves are ordered as their text is.
impl Ord for San {
    fn cmp(&self, other: &San) -> Ordering {
        let ((ours, our_len), (theirs, their_len)) = (self.spell(), other.spell());
        ours[..our_len].cmp(&theirs[..their_len]).then(self.0.cmp(&other.0))
    }
}

impl PartialOrd for San {
    fn partial_cmp(&self, other: &San) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for San {
    type Err = ParseError;

    #[inline(always)]
    fn from_str(text: &str) -> Result<San, ParseError> {
        #[inline(never)]
        fn in_any_spelling(text: &str) -> Result<San, ParseError> {
            spelling::whole_move(text)
                .ok_or_else(|| ParseError::new(text, "a move in SAN", "write it like e4, Nbd2, exd8=Q+ or O-O"))
        }
        plain_san::whole_move(text).map_or_else(|| in_any_spelling(text), Ok)
    }
}

impl fmt::Display for San {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (text, len) = self.spell();
        crate::text::pad_ascii(f, &text[..len])
    }
}

crate::text::debug_as_display!(San);
