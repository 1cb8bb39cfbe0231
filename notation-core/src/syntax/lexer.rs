//! The tokens of tidy movetext. Whatever this refuses goes to `loose`, off the hot path.
//!
//! Long tokens are scanned in callbacks: as regexes they would overflow the stack of a debug build.

use logos::{Lexer, Logos};

use super::plain_san::{self, word_at};
use crate::San;

/// Whether a byte may follow a move with no doubt about where the move ends. `(` may not: `e8(Q)`.
static ENDS_MOVE: [bool; 256] = plain_san::byte_set(b" \n\r\t)!?${;");

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(utf8 = false, extras = TokenEnd)]
#[logos(skip b"[ \t\r\n]")]
pub(super) enum Token {
    #[regex(b"[a-hKQRBNO]", plain_move)]
    Move(San),
    #[regex(b"[1-9]", move_number)]
    MoveNumber,
    #[token(b"{", comment)]
    Comment,
    #[token(b"(")]
    LeftParen,
    #[token(b")")]
    RightParen,
}

/// Callbacks take the space after a token with it, which saves a turn of the lexer; this is where
/// the token itself ends.
#[derive(Clone, Copy, Default)]
pub(super) struct TokenEnd(pub usize);

type Tokens<'a> = Lexer<'a, Token>;

#[inline(always)]
fn finish(lexer: &mut Tokens<'_>, end: usize) {
    lexer.extras.0 = end;
    let space = matches!(lexer.source().get(end), Some(b' ' | b'\n'));
    lexer.bump(end + usize::from(space) - lexer.span().end);
}

#[inline(always)]
fn plain_move(lexer: &mut Tokens<'_>) -> Option<San> {
    let start = lexer.span().start;
    let (san, len) = plain_san::decode(word_at(lexer.source(), start), &ENDS_MOVE)?;
    finish(lexer, start + len);
    Some(san)
}

/// Up to three digits and three periods.
#[inline(always)]
fn move_number(lexer: &mut Tokens<'_>) -> bool {
    let start = lexer.span().start;
    let word = u64::from_le_bytes(word_at(lexer.source(), start));
    // A digit is 0x30 to 0x39: these bytes are zero for digits alone.
    let others = (word ^ 0x3030_3030 | word.wrapping_add(0x0606_0606) ^ 0x3030_3030) as u32 & 0xf0f0_f0f0;
    let digits = (others | 1 << 24).trailing_zeros() / 8;
    let periods = ((word >> (8 * digits)) as u32 ^ 0x2e2e_2e2e | 1 << 24).trailing_zeros() / 8;
    if periods > 0 {
        finish(lexer, start + (digits + periods) as usize);
    }
    periods > 0
}

#[inline(always)]
fn comment(lexer: &mut Tokens<'_>) -> bool {
    let close = closing_brace(lexer.remainder());
    close.map(|close| finish(lexer, lexer.span().end + close + 1)).is_some()
}

/// Most comments are a clock, too short to repay a call to `memchr`.
#[inline(always)]
fn closing_brace(text: &[u8]) -> Option<usize> {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let Some(near) = text.first_chunk::<40>() else { return memchr::memchr(b'}', text) };
    for (index, word) in near.as_chunks::<8>().0.iter().enumerate() {
        let differences = u64::from_le_bytes(*word) ^ (ONES * u64::from(b'}'));
        let braces = differences.wrapping_sub(ONES) & !differences & (ONES * 0x80);
        if braces != 0 {
            return Some(8 * index + braces.trailing_zeros() as usize / 8);
        }
    }
    memchr::memchr(b'}', &text[near.len()..]).map(|index| near.len() + index)
}
