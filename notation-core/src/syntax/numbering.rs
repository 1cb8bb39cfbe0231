//! Tells move numbers from other numbers, which must not be dropped as if they were.
//!
//! Up to three digits with a period are always a move number. Any other number must fit the count of
//! moves, or follow on from the last number, since a file's numbering may have slipped.

use super::lexer::{Token, Tokens};
use crate::text::Span;

/// How far a typist's numbers may be off.
const TOLERANCE: u64 = 1;

/// How far back the last number is looked for.
const LOOK_BEHIND: usize = 2048;

/// Counts moves from a game's first number.
pub(super) struct Numbering {
    movetext: usize,
    /// A number and the ply before which it stands. Most games never need it.
    anchor: Option<(u64, u64)>,
}

impl Numbering {
    pub fn new(movetext: usize) -> Numbering {
        Numbering { movetext, anchor: None }
    }

    /// Whether `word`, which is digits and any periods, can number the move after so many plies.
    pub fn fits(&mut self, text: &str, word: Span, has_period: bool, plies: u64) -> bool {
        let (mut number, mut digits) = (0, 0);
        for digit in text.as_bytes()[word.clone()].iter().take_while(|byte| byte.is_ascii_digit()) {
            (number, digits) = (10 * number + u64::from(digit - b'0'), digits + 1);
            if number > u32::MAX.into() {
                return false;
            }
        }
        // A game may start from any position.
        let is_first = plies == 0 && self.anchor.is_none() && (has_period || digits <= 3);
        let fits = is_first || {
            let (known, at) = *self.anchor.get_or_insert_with(|| (first_number(&text[self.movetext..]), 0));
            // Either side may have moved first, so each of two numbers may be due.
            let half_moves = (2 * known + plies).saturating_sub(at);
            number + TOLERANCE >= half_moves / 2 && number <= half_moves.div_ceil(2) + TOLERANCE
        };
        let fits =
            fits || last_number(&text.as_bytes()[self.movetext..word.start]).is_some_and(|last| number == last + 1);
        if fits {
            self.anchor = Some((number, plies));
        }
        fits
    }
}

/// The number before the first move, or 1.
fn first_number(movetext: &str) -> u64 {
    let mut tokens = Tokens::new(movetext, 0);
    match tokens.find(|(token, _)| !matches!(token, Some(Token::Comment | Token::LineComment | Token::EscapeLine))) {
        Some((Some(Token::MoveNumber), span)) => {
            movetext[span].split('.').next().and_then(|digits| digits.parse().ok())
        }
        _ => None,
    }
    .unwrap_or(1)
}

/// The last number with a period that opens a word.
fn last_number(before: &[u8]) -> Option<u64> {
    let mut words = before[before.len().saturating_sub(LOOK_BEHIND)..].rsplit(|byte| byte.is_ascii_whitespace());
    words.find_map(|word| str::from_utf8(word).ok()?.split_once('.')?.0.parse::<u32>().ok()).map(u64::from)
}
