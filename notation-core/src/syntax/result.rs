//! Game termination markers. The splitter and the parser share this, so they agree on where a game ends.

use std::hint::select_unpredictable;

use crate::values::Outcome;

/// More bytes than any result, with the byte after it.
pub(crate) const LONGEST_RESULT: usize = 12;

/// The result that starts at `index` as a word of its own, and its end.
///
/// The bytes may be UTF-8 or Windows-1252.
#[inline(always)]
pub(crate) fn result_at(bytes: &[u8], index: usize) -> Option<(Outcome, usize)> {
    let (outcome, rest) = match bytes.get(index..)? {
        [b'*', ..] => return Some((Outcome::Unknown, index + 1)),
        [b'1', b'-', b'0', rest @ ..] => (Outcome::WhiteWins, rest),
        [b'0', b'-', b'1', rest @ ..] => (Outcome::BlackWins, rest),
        [b'1', b'/', b'2', b'-', b'1', b'/', b'2', rest @ ..] => (Outcome::Draw, rest),
        [b'0', b'.' | b',', b'5', b'-', b'0', b'.' | b',', b'5', rest @ ..] => (Outcome::Draw, rest),
        [b'0' | b'1', b' '..=b'.' | b'0'..=b'~', ..] | [..b'0' | b'2'..0xbd | 0xc3.., ..] => return None,
        [0xbd, ..] if continues_character(&bytes[..index]) => return None,
        text => strip_unusual(text)?,
    };
    let end = bytes.len() - rest.len();
    let glued_after = rest.first().is_some_and(|&byte| is_wordlike(byte));
    let glued_before = is_glued(bytes, index) && !ends_last_move(&bytes[..index], &bytes[index..end]);
    // A typist's last mark is part of the result, or it would be text between games.
    let mark = match rest {
        [b'.' | b',', ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        _ => 0,
    };
    (!glued_before && !glued_after).then_some((outcome, end + mark))
}

/// Whether the word before `index` runs on into it. The high bytes are those that end a dash or a `½`.
#[inline]
pub(super) fn is_glued(bytes: &[u8], index: usize) -> bool {
    bytes[..index].last().is_some_and(|&byte| is_wordlike(byte) || matches!(byte, b'$' | 0x90..=0x97 | 0xbd))
}

/// Whether a typist left out the space between a move and both players' scores, as in `Qg20-1`.
#[cold]
fn ends_last_move(before: &[u8], result: &[u8]) -> bool {
    let is_move = matches!(
        before,
        [.., b'a'..=b'h', b'1'..=b'8']
            | [.., b'O', b'-', b'O']
            | [.., b'0', b'-', b'0']
            | [.., b'=' | b'1' | b'8', b'Q' | b'R' | b'B' | b'N']
    );
    is_move && strip_half(result).is_none_or(|rest| !rest.is_empty())
}

/// How far [`abandons_variation`] looks past a result.
pub(crate) const NEXT_GAME_REACH: usize = 12;

/// Whether the result in `start..end`, inside a variation, ends the game after all: the next line opens
/// with White's first move. Otherwise one missing `)` would cost every later game that has no tags.
pub(crate) fn abandons_variation(bytes: &[u8], start: usize, end: usize) -> bool {
    let after = &bytes[end..bytes.len().min(end + NEXT_GAME_REACH)];
    let (gap, next) = after.split_at(after.len() - after.trim_ascii_start().len());
    let opens_game = gap.contains(&b'\n') && matches!(next, [b'1', b'.', b' ' | b'A'..=b'z', ..]);
    // pgn4web opens a continuation with `(*`.
    opens_game && !bytes[..start].trim_ascii_end().ends_with(b"(")
}

/// The standard result that ends these bytes after a space or a line feed, and its start.
///
/// Which one it is cannot be foreseen, so this takes no branch on it.
#[inline(always)]
pub(super) fn standard_closing_result(bytes: &[u8]) -> Option<(Outcome, usize)> {
    let (last, mut found) = (u64::from_le_bytes(*bytes.last_chunk()?), (Outcome::Unknown, 0));
    for outcome in [Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw, Outcome::Unknown] {
        let spelling = outcome.as_str().as_bytes();
        let word = spelling.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        found = select_unpredictable(last >> (64 - 8 * spelling.len()) == word, (outcome, spelling.len()), found);
    }
    let start = bytes.len() - found.1;
    (found.1 > 0 && matches!(bytes[start - 1], b' ' | b'\n')).then_some((found.0, start))
}

/// The result with which these bytes end, if any.
pub(crate) fn closing_result(game: &[u8]) -> Option<Outcome> {
    if let Some((outcome, _)) = standard_closing_result(game) {
        return Some(outcome);
    }
    match game {
        [.., b'*'] => return Some(Outcome::Unknown),
        [.., b'a'..=b'z', ..0x80] | [] => return None,
        [.., b'0' | b'1' | b'2' | b'5' | b'.' | b',' | 0x80..] => {}
        _ => return None,
    }
    let mut results =
        (game.len().saturating_sub(LONGEST_RESULT)..game.len()).rev().filter_map(|start| result_at(game, start));
    results.find(|&(_, end)| end == game.len()).map(|(outcome, _)| outcome)
}

#[inline]
fn is_wordlike(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'/')
}

/// Windows-1252's `½` is also the last byte of `н` and many more in UTF-8. A lone no-break space may precede it.
fn continues_character(before: &[u8]) -> bool {
    match before {
        [] | [0xa0] | [.., ..0x80, 0xa0] => false,
        [.., last] => !last.is_ascii(),
    }
}

fn strip_unusual(text: &[u8]) -> Option<(Outcome, &[u8])> {
    if let Some(rest) = strip_half(text) {
        return Some((Outcome::Draw, strip_dash(rest).map_or(Some(rest), strip_half)?));
    }
    match (text.first()?, strip_dash(&text[1..])?) {
        (b'1', [b'0', rest @ ..]) => Some((Outcome::WhiteWins, rest)),
        (b'0', [b'1', rest @ ..]) => Some((Outcome::BlackWins, rest)),
        _ => None,
    }
}

fn strip_half(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'1', b'/', b'2', rest @ ..] | [0xc2, 0xbd, rest @ ..] | [0xbd, rest @ ..] => Some(rest),
        _ => None,
    }
}

fn strip_dash(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'-' | 0x96 | 0x97, rest @ ..] | [0xe2, 0x80, 0x90..=0x94, rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => {
            Some(rest)
        }
        _ => None,
    }
}
