//! The tokens of movetext, as the standard lists them. Text that is none of them goes to `nonstandard`.
//!
//! Long tokens are scanned in callbacks: as regexes they would overflow the stack of a debug build.

use logos::{Lexer, Logos};

use super::plain_san::{self, Ends, word_at};
use super::result::{is_glued, result_at};
use crate::chess::San;
use crate::values::{Nag, Outcome};

/// What may follow a move with no doubt about where the move ends. `(` may not: `e8(Q)`.
static ENDS_MOVE: Ends = Ends::new(b" \n\r\t)!?${;");

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(utf8 = false, extras = TokenEnd)]
#[logos(skip b"[ \t\r\n]")]
pub(super) enum Token {
    /// `12.` or `12...`
    #[regex(b"[1-9]", move_number)]
    MoveNumber,
    /// A move in SAN.
    #[regex(b"[a-hKQRBNO]", plain_move)]
    Move(San),
    /// A move suffix annotation, which stands for a NAG.
    #[token(b"!", |lexer| glyph(lexer, Nag::GOOD))]
    #[token(b"?", |lexer| glyph(lexer, Nag::MISTAKE))]
    #[token(b"!!", |lexer| glyph(lexer, Nag::BRILLIANT))]
    #[token(b"??", |lexer| glyph(lexer, Nag::BLUNDER))]
    #[token(b"!?", |lexer| glyph(lexer, Nag::INTERESTING))]
    #[token(b"?!", |lexer| glyph(lexer, Nag::DUBIOUS))]
    Glyph(Nag),
    /// `$0` to `$255`
    #[token(b"$", numeric_glyph)]
    Nag(Nag),
    /// `{text}`
    #[token(b"{", comment)]
    Comment,
    /// `;` and the rest of its line.
    #[token(b";", rest_of_line)]
    LineComment,
    /// A line that opens with `%`.
    #[token(b"%", escape_line)]
    EscapeLine,
    #[token(b"(")]
    LeftParen,
    #[token(b")")]
    RightParen,
    /// A game termination marker.
    #[token(b"1-0", result)]
    #[token(b"0-1", result)]
    #[token(b"1/2-1/2", result)]
    #[token(b"*", result)]
    Result(Outcome),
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

/// How many of the first three bytes are digits, before any other.
#[inline(always)]
pub(super) fn leading_digits(word: u64) -> u32 {
    // A digit is 0x30 to 0x39: these bytes are zero for digits alone.
    let others = (word ^ 0x3030_3030 | word.wrapping_add(0x0606_0606) ^ 0x3030_3030) as u32 & 0xf0f0_f0f0;
    (others | 1 << 24).trailing_zeros() / 8
}

/// Up to three digits and three periods.
#[inline(always)]
fn move_number(lexer: &mut Tokens<'_>) -> bool {
    let start = lexer.span().start;
    let word = u64::from_le_bytes(word_at(lexer.source(), start));
    let digits = leading_digits(word);
    let periods = ((word >> (8 * digits)) as u32 ^ 0x2e2e_2e2e | 1 << 24).trailing_zeros() / 8;
    if periods > 0 {
        finish(lexer, start + (digits + periods) as usize);
    }
    periods > 0
}

#[inline(always)]
fn glyph(lexer: &mut Tokens<'_>, nag: Nag) -> Nag {
    finish(lexer, lexer.span().end);
    nag
}

#[inline(always)]
fn numeric_glyph(lexer: &mut Tokens<'_>) -> Option<Nag> {
    let digits = lexer.remainder().iter().take_while(|byte| byte.is_ascii_digit());
    let (mut len, mut number) = (0, 0u8);
    for digit in digits {
        (len, number) = (len + 1, number.checked_mul(10)?.checked_add(digit - b'0')?);
    }
    (len > 0).then(|| finish(lexer, lexer.span().end + len)).map(|()| Nag::new(number))
}

/// The result must be a word of its own.
fn result(lexer: &mut Tokens<'_>) -> Option<Outcome> {
    let (text, span) = (lexer.source(), lexer.span());
    let (outcome, end) = result_at(text, span.start)?;
    lexer.extras.0 = end;
    (end == span.end && (outcome == Outcome::Unknown || !is_glued(text, span.start))).then_some(outcome)
}

fn rest_of_line(lexer: &mut Tokens<'_>) {
    let rest = lexer.remainder();
    finish(lexer, lexer.span().end + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

fn escape_line(lexer: &mut Tokens<'_>) -> bool {
    let opens_line = matches!(lexer.source()[..lexer.span().start], [] | [.., b'\n' | b'\r']);
    opens_line.then(|| rest_of_line(lexer)).is_some()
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
