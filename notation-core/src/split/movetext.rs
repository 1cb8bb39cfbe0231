//! Finds where a movetext ends.
//!
//! The scan stops only at marks: the few bytes that could end the game or hide its end.

use super::Ending;
use super::long_comments::Cursor;
use super::marks::{NextMark, skip_start};
use super::tag_pair::Form;
use super::window::{Scanned, Window, count_line_breaks};
use crate::simd::Simd;
use crate::syntax::{LONGEST_RESULT, NEXT_GAME_REACH, abandons_variation, result_at};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MovetextEnd {
    /// Where the game ends, or white space after that.
    pub end: usize,
    pub ending: Ending,
    /// The line breaks from the start of the scan to `end`.
    pub lines: u64,
    /// The start of the next game and the line breaks from `end` to it, if its first tag is in export format.
    pub next: Option<(usize, u64)>,
}

/// What a mark means for the scan.
enum Step {
    /// The scan goes on from this index.
    Resume(usize),
    End {
        end: usize,
        ending: Ending,
    },
}

struct Scanner<'a> {
    window: Window<'a>,
    /// Opening parentheses less closing ones, and up to where they are counted. Most games never need it.
    depth: (i64, usize),
    /// No tag pair, or no run of them, starts before these indexes. Remembering that keeps the time linear.
    no_pair_before: usize,
    no_run_before: usize,
}

#[inline(always)]
pub(super) fn movetext_end(simd: impl Simd, window: Window<'_>, start: usize) -> Scanned<MovetextEnd> {
    let cursor = skip_start(simd, window.bytes, start);
    match plain_end(window.bytes, cursor) {
        Some(end) => Ok(end),
        None => Scanner { window, depth: (0, start), no_pair_before: 0, no_run_before: 0 }.scan(simd, cursor),
    }
}

/// The game's end, if the next game follows at the cursor, or after a result there.
/// Tags at the start of a line end a game even inside a variation.
#[inline(always)]
fn plain_end(bytes: &[u8], Cursor { offset, lines, in_comment }: Cursor) -> Option<MovetextEnd> {
    if in_comment {
        return None;
    }
    let end = match usual_result_len(bytes, offset) {
        0 => result_at(bytes, offset).map_or(offset, |(_, end)| end),
        len => offset + len,
    };
    // After a byte-order mark, a tag is not at the start of its line.
    let next = next_game(bytes, end).filter(|&(start, _)| bytes[start - 1].is_ascii())?;
    let ending = if end > offset { Ending::Result } else { Ending::NoResult };
    Some(MovetextEnd { end, ending, lines, next: Some(next) })
}

/// The length of a standard result after white space, or 0. Which one it is cannot be foreseen, so it takes no branch.
#[inline(always)]
fn usual_result_len(bytes: &[u8], start: usize) -> usize {
    let Some(&[..=b' ', ref word @ ..]) = bytes.get(start.wrapping_sub(1)..).and_then(<[u8]>::first_chunk::<9>) else {
        return 0;
    };
    let is =
        |result: &[u8; 8], len: u32| (u64::from_le_bytes(*word) ^ u64::from_le_bytes(*result)) << (64 - 8 * len) == 0;
    3 * usize::from(is(b"1-0     ", 3) | is(b"0-1     ", 3)) + 7 * usize::from(is(b"1/2-1/2 ", 7))
}

/// Where a line opens with a tag in export format, after a little white space, and the line breaks on the way.
#[inline(always)]
pub(super) fn next_game(bytes: &[u8], end: usize) -> Option<(usize, u64)> {
    if bytes[end..].starts_with(b"\n\n[Event \"") {
        return Some((end + 2, 2));
    }
    let (mut rest, mut lines) = (&bytes[end..bytes.len().min(end + 256)], 0);
    let name = loop {
        (rest, lines) = match rest {
            [b' ' | b'\t', rest @ ..] | [0xef, 0xbb, 0xbf, rest @ ..] => (rest, lines),
            [b'\r', b'\n', rest @ ..] | [b'\n' | b'\r', rest @ ..] => (rest, lines + 1),
            [b'[', name @ ..] => break name,
            _ => return None,
        };
    };
    let next = bytes.len().min(end + 256) - rest.len();
    let is_tag = name.starts_with(b"Event \"") || {
        let letters = name.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        letters > 0 && name[letters..].starts_with(b" \"")
    };
    (is_tag && matches!(bytes[..next], [.., b'\n' | b'\r'] | [.., b'\n', 0xef, 0xbb, 0xbf])).then_some((next, lines))
}

impl Scanner<'_> {
    #[inline(never)]
    fn scan(mut self, simd: impl Simd, mut cursor: Cursor) -> Scanned<MovetextEnd> {
        let (window, bytes) = (self.window, self.window.bytes);
        // The quick start stops at a word processor's dash, and not at the score before it.
        cursor.offset -= usize::from(matches!(bytes[self.depth.1..cursor.offset], [.., b'0' | b'1']));
        while simd.call(NextMark { window, cursor: &mut cursor })? {
            if let Some(end) = plain_end(bytes, cursor) {
                return Ok(end);
            }
            let Cursor { offset: mark, lines, in_comment } = cursor;
            match self.step(mark, in_comment)? {
                Step::Resume(next) => {
                    cursor = Cursor { offset: next, lines: lines + count_line_breaks(bytes, mark..next), in_comment };
                }
                Step::End { end, ending } => {
                    let lines = lines + count_line_breaks(bytes, mark..end.max(mark));
                    return Ok(MovetextEnd { end, ending, lines, next: next_game(bytes, end) });
                }
            }
        }
        Ok(MovetextEnd { end: bytes.len(), ending: Ending::EndOfInput, lines: cursor.lines, next: None })
    }

    fn step(&mut self, mark: usize, in_comment: bool) -> Scanned<Step> {
        let window = self.window;
        Ok(match window.bytes[mark] {
            b'[' if self.ends_game(mark, in_comment)? => Step::End { end: mark, ending: Ending::NoResult },
            _ if in_comment => Step::Resume(mark + 1),
            b';' => Step::Resume(window.line_end(mark)?),
            b'\n' | b'\r' if window.has(mark + 1, b"%")? => Step::Resume(window.line_end(mark + 1)?),
            _ => self.result(mark)?,
        })
    }

    /// Whether the next game, or a forum's tag, starts at this `[`.
    ///
    /// Inside a comment only a run starts a game. Outside, so does a lone tag pair; but in mid-line only a
    /// well-written one, since where another ends depends on the rest of its line, which a copy may lack.
    fn ends_game(&mut self, index: usize, in_comment: bool) -> Scanned<bool> {
        let window = self.window;
        if !in_comment {
            if window.past_forum_tag(index)?.is_some() {
                return Ok(index > 0);
            }
            let is_new = index > 0 && index >= self.no_pair_before;
            let Some(pair) = (if is_new { window.tag_pair(index)? } else { None }) else { return Ok(false) };
            if matches!(pair.form, Form::Plain | Form::Escaped) || window.opens_line(index) {
                return Ok(true);
            }
            self.no_pair_before = pair.end as usize;
        } else if index < self.no_run_before {
            return Ok(false);
        }
        let run = window.run(index)?;
        self.no_run_before = run.err().filter(|_| in_comment).unwrap_or(self.no_run_before);
        Ok(run.is_ok())
    }

    fn result(&mut self, mark: usize) -> Scanned<Step> {
        let (window, bytes) = (self.window, self.window.bytes);
        window.at(mark + LONGEST_RESULT + NEXT_GAME_REACH)?;
        let start = match bytes[..=mark] {
            [.., b'0', b'.' | b',', b'5'] => mark - 2,
            _ => mark,
        };
        let Some((_, end)) = result_at(bytes, start).filter(|_| start >= self.depth.1) else {
            return Ok(Step::Resume(mark + 1));
        };
        let (result_end, (end, are_closed)) = (end, window.closing_comments(end)?);
        let ending = match are_closed {
            true if end == result_end => Ending::Result,
            true => Ending::CommentsAfterResult,
            false => Ending::NoResult,
        };
        let next = window.skip_space(end)?;
        let ends_anyway = window.starts_line(next) && window.tag_pair(next)?.is_some();
        if !ends_anyway && self.depth_at(start)? > 0 && !abandons_variation(bytes, start, result_end) {
            return Ok(Step::Resume(result_end));
        }
        Ok(if are_closed && window.moves_go_on(end)? { Step::Resume(end) } else { Step::End { end, ending } })
    }

    /// How many variations are open at `end`, which is outside comments.
    fn depth_at(&mut self, end: usize) -> Scanned<i64> {
        let (window, (mut depth, mut index)) = (self.window, self.depth);
        if memchr::memchr2(b'(', b')', &window.bytes[index..end]).is_some() {
            while index < end {
                index = match window.bytes[index] {
                    b'{' => memchr::memchr(b'}', &window.bytes[index..end]).map_or(end, |len| index + len),
                    b';' => window.line_end(index)?,
                    b'%' if window.starts_line(index) => window.line_end(index)?,
                    byte => {
                        depth += i64::from(byte == b'(') - i64::from(byte == b')');
                        index + 1
                    }
                };
            }
        }
        self.depth = (depth, end);
        Ok(depth)
    }
}
