//! Finds where a movetext ends.
//!
//! The scan stops only at marks: the few bytes that could end the game or hide its end. Only there does it
//! look back to see whether it is inside a comment, and if so it goes on to the comment's end.

use super::marks::{Anywhere, InComment, next_mark, skip_long_line};
use super::tag_lines::opens_plain_tag;
use super::tag_pair::Form;
use super::window::{Scanned, Window, count_line_breaks};
use crate::simd::Simd;
use crate::syntax::{LONGEST_RESULT, NEXT_GAME_REACH, abandons_variation, result_at};

const LONG_COMMENT: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MovetextEnd {
    /// Where the game ends, or white space after that.
    pub end: usize,
    pub terminated: bool,
    /// The line breaks from the start of the scan to `end`.
    pub lines: u64,
    /// The start of the next game and the line breaks from `end` to it, if its first tag is in export format.
    pub next: Option<(usize, u64)>,
}

/// What a mark means for the scan.
enum Step {
    /// It goes on from here.
    Resume(usize),
    End {
        end: usize,
        terminated: bool,
    },
}

struct Scanner<'a> {
    window: Window<'a>,
    in_comment: bool,
    comment_start: usize,
    /// Up to where `in_comment` is known.
    known_to: usize,
    /// Opening parentheses less closing ones, and up to where they are counted. Most games never need it.
    depth: (i64, usize),
    /// A `[` before these was looked at already, which keeps the time linear.
    no_pair_before: usize,
    no_run_before: usize,
}

#[inline(always)]
pub(super) fn movetext_end(simd: impl Simd, window: Window<'_>, start: usize) -> Scanned<MovetextEnd> {
    let mut scanner = Scanner {
        window,
        in_comment: false,
        comment_start: start,
        known_to: start,
        depth: (0, start),
        no_pair_before: 0,
        no_run_before: 0,
    };
    let bytes = window.bytes;
    let (mut offset, mut lines) = skip_long_line(simd, bytes, start);
    // Long comments are quicker to follow one by one, and short ones to pass over.
    let mut stops_at_braces = offset == start;
    loop {
        let mark = match scanner.in_comment {
            true => next_mark(simd, window, offset, &mut lines, InComment)?,
            false => next_mark(simd, window, offset, &mut lines, Anywhere { stops_at_braces })?,
        };
        let Some(mark) = mark else {
            return Ok(MovetextEnd { end: bytes.len(), terminated: false, lines, next: None });
        };
        if matches!(bytes[mark], b'{' | b'}') {
            stops_at_braces = !scanner.in_comment || mark - scanner.comment_start >= LONG_COMMENT;
            (scanner.in_comment, scanner.comment_start) = (bytes[mark] == b'{', mark);
            (scanner.known_to, offset) = (mark + 1, mark + 1);
            continue;
        }
        if !stops_at_braces {
            scanner.look_back(mark);
        }
        // Tags at the start of a line end a game even inside a variation.
        let result = result_at(bytes, mark).map(|(_, end)| end);
        if let Some(next) = next_game(simd, bytes, result.unwrap_or(mark)).filter(|_| !scanner.in_comment) {
            return Ok(MovetextEnd {
                end: result.unwrap_or(mark),
                terminated: result.is_some(),
                lines,
                next: Some(next),
            });
        }
        match scanner.step(mark)? {
            Step::Resume(next) => (offset, lines) = (next, lines + count_line_breaks(bytes, mark..next)),
            Step::End { end, terminated } => {
                let lines = lines + count_line_breaks(bytes, mark..end.max(mark));
                return Ok(MovetextEnd { end, terminated, lines, next: next_game(simd, bytes, end) });
            }
        }
    }
}

/// Where a line opens with a tag in export format, after a little white space, and the line breaks on the way.
#[inline(always)]
pub(super) fn next_game(simd: impl Simd, bytes: &[u8], end: usize) -> Option<(usize, u64)> {
    let (mut next, mut lines) = (end, 0);
    while next < end + 256 {
        match bytes.get(next..next + 2)? {
            [b' ', _] | [b'\r', b'\n'] => {}
            [b'\n' | b'\r', _] => lines += 1,
            _ => break,
        }
        next += 1;
    }
    (matches!(bytes[..next], [.., b'\n' | b'\r']) && opens_plain_tag(simd, bytes, next)).then_some((next, lines))
}

impl Scanner<'_> {
    /// No `;` comment or `%` line lies after `known_to`, so the last brace tells whether `mark` is in a comment.
    #[inline(always)]
    fn look_back(&mut self, mark: usize) {
        if !self.in_comment
            && let Some(distance) = memchr::memrchr2(b'{', b'}', &self.window.bytes[self.known_to..mark])
        {
            self.comment_start = self.known_to + distance;
            self.in_comment = self.window.bytes[self.comment_start] == b'{';
        }
    }

    #[inline(never)]
    fn step(&mut self, mark: usize) -> Scanned<Step> {
        let (window, bytes) = (self.window, self.window.bytes);
        let step = match bytes[mark] {
            b'[' if self.starts_game(mark, self.in_comment)? => Step::End { end: mark, terminated: false },
            _ if self.in_comment => Step::Resume(mark + 1),
            b';' => Step::Resume(window.line_end(mark)?),
            b'\n' | b'\r' if window.has(mark + 1, b"%")? => Step::Resume(window.line_end(mark + 1)?),
            _ => self.result(mark)?,
        };
        if let Step::Resume(next) = step {
            self.known_to = next;
        }
        Ok(step)
    }

    /// Inside a comment only a run starts a game. Outside, so does a lone tag pair; but in mid-line only a
    /// well-written one, since where another ends depends on the rest of its line, which a copy may lack.
    fn starts_game(&mut self, index: usize, in_comment: bool) -> Scanned<bool> {
        let window = self.window;
        if !in_comment {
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
            // The dash of a word processor.
            [.., b'0' | b'1', 0x96 | 0x97 | 0xe2] => mark - 1,
            _ => mark,
        };
        let Some((_, end)) = result_at(bytes, start).filter(|_| start >= self.depth.1) else {
            return Ok(Step::Resume(mark + 1));
        };
        let (result_end, (end, terminated)) = (end, window.closing_comments(end)?);
        let next = window.skip_space(end)?;
        let ends_anyway = window.starts_line(next) && window.tag_pair(next)?.is_some();
        if !ends_anyway && self.depth_at(start)? > 0 && !abandons_variation(bytes, start, result_end) {
            return Ok(Step::Resume(result_end));
        }
        Ok(if terminated && window.moves_go_on(end)? { Step::Resume(end) } else { Step::End { end, terminated } })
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
