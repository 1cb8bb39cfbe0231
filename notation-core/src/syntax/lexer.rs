//! The tokens of movetext, as the standard lists them. Text that is none of them goes to `nonstandard`.
//!
//! Long tokens are scanned in callbacks: as regexes they would overflow the stack of a debug build.

use logos::{Lexer, Logos};

use super::result::{is_glued, result_at};
use crate::chess::San;
use crate::chess::plain_san::{self, Ends, word_at};
use crate::text::Span;
use crate::values::{Nag, Outcome};

/// What may follow a move with no doubt about where the move ends. `(` may not: `e8(Q)`.
pub(super) static ENDS_MOVE: Ends = Ends::new(b" \n\r\t)!?${;");

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(utf8 = false)]
#[logos(skip b"[ \t\r\n]")]
pub(super) enum Token {
    /// `12.` or `12...`
    #[regex(b"[1-9]", |lexer| end_at(lexer, move_number_end))]
    MoveNumber,
    /// A move in SAN.
    #[regex(b"[a-hKQRBNOP]", plain_move)]
    Move(San),
    /// A move suffix annotation, which stands for a NAG.
    #[token(b"!", |_| Nag::GOOD)]
    #[token(b"?", |_| Nag::MISTAKE)]
    #[token(b"!!", |_| Nag::BRILLIANT)]
    #[token(b"??", |_| Nag::BLUNDER)]
    #[token(b"!?", |_| Nag::INTERESTING)]
    #[token(b"?!", |_| Nag::DUBIOUS)]
    Glyph(Nag),
    /// `$0` to `$255`
    #[token(b"$", numeric_glyph)]
    Nag(Nag),
    /// `{text}`
    #[token(b"{", |lexer| end_at(lexer, comment_end))]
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

/// The tokens of a text with their places; `None` for text that is no token.
///
/// Nearly all of a game is numbers, moves and comments. A parser that expects one can ask for it by name, which runs
/// the same scanner at half the cost of a turn of logos. A test holds the two ways equal.
pub(super) struct Tokens<'a> {
    text: &'a [u8],
    next: usize,
}

impl<'a> Tokens<'a> {
    #[inline(always)]
    pub fn new(text: &'a str, start: usize) -> Tokens<'a> {
        Tokens { text: text.as_bytes(), next: start }
    }

    #[inline(always)]
    pub fn move_number(&mut self) -> Option<Span> {
        self.first_byte().filter(|first| matches!(first, b'1'..=b'9'))?;
        Some(self.take(self.next..move_number_end(self.text, self.next)?))
    }

    /// In another language than English, only a pawn's move is plain.
    #[inline(always)]
    pub fn plain_move(&mut self, is_english: bool) -> Option<(San, Span)> {
        self.first_byte().filter(|&first| first <= b'h' && first >= if is_english { b'A' } else { b'a' })?;
        let (san, len) = plain_san::decode(word_at(self.text, self.next), &ENDS_MOVE)?;
        Some((san, self.take(self.next..self.next + len)))
    }

    #[inline(always)]
    pub fn comment(&mut self) -> Option<Span> {
        self.first_byte().filter(|&first| first == b'{')?;
        Some(self.take(self.next..comment_end(self.text, self.next)?))
    }

    /// Passes one byte of white space, and says whether there was one.
    #[inline(always)]
    pub fn space(&mut self) -> bool {
        let is_space = matches!(self.first_byte(), Some(b' ' | b'\n' | b'\r' | b'\t'));
        self.next += usize::from(is_space);
        is_space
    }

    #[inline(always)]
    pub fn is_at(&self, place: usize) -> bool {
        self.next == place
    }

    /// The place of the next byte, if logos has no token for it but a move or a move number.
    #[inline(always)]
    pub fn word_start(&self) -> Option<usize> {
        matches!(self.first_byte()?, b'2'..=b'9' | b'A'..=b'z' | 0x80..).then_some(self.next)
    }

    #[inline(always)]
    fn first_byte(&self) -> Option<u8> {
        self.text.get(self.next).copied()
    }

    /// Takes the space after a token with it.
    #[inline(always)]
    fn take(&mut self, span: Span) -> Span {
        self.next = span.end + usize::from(matches!(self.text.get(span.end), Some(b' ' | b'\n')));
        span
    }
}

impl Iterator for Tokens<'_> {
    type Item = (Option<Token>, Span);

    #[inline(always)]
    fn next(&mut self) -> Option<(Option<Token>, Span)> {
        any_token(self.text, self.next).map(|(token, span)| (token, self.take(span)))
    }
}

#[inline(never)]
fn any_token(text: &[u8], start: usize) -> Option<(Option<Token>, Span)> {
    let mut lexer = Token::lexer(text);
    lexer.bump(start);
    Some((lexer.next()?.ok(), lexer.span()))
}

/// Extends a token to where `scan` says that it ends.
fn end_at(lexer: &mut Lexer<'_, Token>, scan: impl FnOnce(&[u8], usize) -> Option<usize>) -> bool {
    scan(lexer.source(), lexer.span().start).map(|end| lexer.bump(end - lexer.span().end)).is_some()
}

#[inline(never)]
fn plain_move(lexer: &mut Lexer<'_, Token>) -> Option<San> {
    let (san, len) = plain_san::decode(word_at(lexer.source(), lexer.span().start), &ENDS_MOVE)?;
    lexer.bump(len - 1);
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
pub(super) fn move_number_end(text: &[u8], start: usize) -> Option<usize> {
    let word = u64::from_le_bytes(word_at(text, start));
    let digits = leading_digits(word);
    let periods = ((word >> (8 * digits)) as u32 ^ 0x2e2e_2e2e | 1 << 24).trailing_zeros() / 8;
    (periods > 0).then_some(start + (digits + periods) as usize)
}

fn numeric_glyph(lexer: &mut Lexer<'_, Token>) -> Option<Nag> {
    let digits = lexer.remainder().iter().take_while(|byte| byte.is_ascii_digit());
    let (mut len, mut number) = (0, 0u8);
    for digit in digits {
        (len, number) = (len + 1, number.checked_mul(10)?.checked_add(digit - b'0')?);
    }
    lexer.bump(len);
    (len > 0).then(|| Nag::new(number))
}

/// The result must be a word of its own.
#[inline(never)]
fn result(lexer: &mut Lexer<'_, Token>) -> Option<Outcome> {
    let (text, span) = (lexer.source(), lexer.span());
    let (outcome, end) = result_at(text, span.start)?;
    (end == span.end && (outcome == Outcome::Unknown || !is_glued(text, span.start))).then_some(outcome)
}

#[inline(never)]
fn rest_of_line(lexer: &mut Lexer<'_, Token>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

fn escape_line(lexer: &mut Lexer<'_, Token>) -> bool {
    let opens_line = matches!(lexer.source()[..lexer.span().start], [] | [.., b'\n' | b'\r']);
    opens_line.then(|| rest_of_line(lexer)).is_some()
}

#[inline(always)]
fn comment_end(text: &[u8], open: usize) -> Option<usize> {
    closing_brace(text.get(open + 1..)?).map(|len| open + len + 2)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_asked_for_by_name_is_the_one_that_logos_gives() {
        let parts: Vec<_> = "e4|Nbxd2+|P@e4|g1f3|O-O|Sf3|12.|7...|1|0|.| | |\n|\r|\t|{|}|{a}|(|)|$|!|?|;|%|*|1-0|é"
            .split('|')
            .collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(..4)).map(|_| parts[random.usize(..parts.len())]).collect();
            let tokens = || Tokens::new(&text, 0);
            let by_name = (tokens().move_number().map(|span| (Token::MoveNumber, span)))
                .or(tokens().plain_move(true).map(|(san, span)| (Token::Move(san), span)))
                .or(tokens().comment().map(|span| (Token::Comment, span)));
            let has_name = |token: &Token| matches!(token, Token::MoveNumber | Token::Move(_) | Token::Comment);
            let first = tokens().next().filter(|_| !tokens().space());
            assert_eq!(by_name, first.and_then(|(token, span)| Some((token.filter(has_name)?, span))), "{text:?}");
        }
    }
}
