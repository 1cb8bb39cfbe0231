//! Finds where a movetext ends, 64 bytes at a time.
//!
//! Masks tell which bytes lie in comments, and mark the few others that could end the game or hide its
//! end. Only those are looked at one by one.

use super::tag_lines::opens_plain_tag;
use super::tag_pair::Form;
use super::window::{Scanned, Window, count_line_breaks};
use crate::simd::{Block, Braces, Flags, Simd, below_lowest, padded};
use crate::syntax::{LONGEST_RESULT, NEXT_GAME_REACH, abandons_variation, result_at};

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

/// What a marked byte means for the scan.
enum Step {
    Pass,
    /// Masks are not exact beyond it. The scan goes on at an index, inside a comment or not.
    Resume(usize, bool),
    /// Whether this result ends the game depends on the variations that are open.
    CountParens,
    End(usize, bool),
}

struct Scanner<'a> {
    window: Window<'a>,
    /// Opening parentheses less closing ones. Most games end without it being needed.
    depth: Option<i64>,
    /// A `[` before these was looked at already, which keeps the time linear.
    no_pair_before: usize,
    no_run_before: usize,
}

#[inline(always)]
pub(super) fn movetext_end(simd: impl Simd, window: Window<'_>, start: usize) -> Scanned<MovetextEnd> {
    let mut scanner = Scanner { window, depth: None, no_pair_before: 0, no_run_before: 0 };
    let (bytes, mut offset, mut lines, mut braces) = (window.bytes, start, 0, Braces::default());
    'blocks: loop {
        let masks = match bytes.get(offset..offset + 65).and_then(<[u8]>::first_chunk) {
            Some(chunk) => Masks::new(simd, chunk, &mut braces, scanner.depth.is_some()),
            None if offset >= window.end()? => {
                return Ok(MovetextEnd { end: bytes.len(), terminated: false, lines, next: None });
            }
            None => Masks::new(simd, &padded(&bytes[offset..]), &mut braces, scanner.depth.is_some()),
        };
        let (mut marks, depth) = (masks.marks, scanner.depth);
        while marks != 0 {
            let (place, before) = (marks.trailing_zeros(), below_lowest(marks));
            let (index, lines_here) = (offset + place as usize, lines + count(masks.line_breaks & before));
            let in_comment = masks.comments >> place & 1 != 0;
            if let Some(found) = usual_end(simd, bytes, index, lines_here).filter(|_| !in_comment) {
                return Ok(found);
            }
            scanner.depth = depth.map(|depth| depth + masks.nesting(before));
            let lines_to = |end: usize| lines_here + count_line_breaks(bytes, index..end);
            match scanner.step(index, in_comment)? {
                Step::Pass => marks &= marks - 1,
                Step::Resume(next, in_comment) => {
                    (offset, lines, braces) = (next, lines_to(next), Braces::new(in_comment));
                    continue 'blocks;
                }
                Step::CountParens => {
                    scanner = Scanner { window, depth: Some(0), no_pair_before: 0, no_run_before: 0 };
                    (offset, lines, braces) = (start, 0, Braces::default());
                    continue 'blocks;
                }
                Step::End(end, terminated) => {
                    return Ok(MovetextEnd {
                        end,
                        terminated,
                        lines: lines_to(end),
                        next: next_game(simd, bytes, end),
                    });
                }
            }
        }
        scanner.depth = depth.map(|depth| depth + masks.nesting(u64::MAX));
        (offset, lines) = (offset + 64, lines + count(masks.line_breaks));
    }
}

#[inline(always)]
fn count(mask: u64) -> u64 {
    u64::from(mask.count_ones())
}

/// A result and then the next game's tags, or those tags alone, end a game at any depth.
#[inline(always)]
fn usual_end(simd: impl Simd, bytes: &[u8], index: usize, lines: u64) -> Option<MovetextEnd> {
    let result = result_at(bytes, index).map(|(_, end)| end);
    let end = result.unwrap_or(index);
    let next = next_game(simd, bytes, end)?;
    Some(MovetextEnd { end, terminated: result.is_some(), lines, next: Some(next) })
}

/// Where a line opens with a tag in export format, after a little white space, and the line breaks on the way.
#[inline(always)]
pub(super) fn next_game(simd: impl Simd, bytes: &[u8], end: usize) -> Option<(usize, u64)> {
    let (mut next, mut lines) = (end, 0);
    while next < end + 256 {
        match bytes.get(next..next + 2)? {
            [b'\n', _] => lines += 1,
            [b' ', _] | [b'\r', b'\n'] => {}
            _ => break,
        }
        next += 1;
    }
    (bytes[..next].ends_with(b"\n") && opens_plain_tag(simd, bytes, next)).then_some((next, lines))
}

/// One block, a bit for each byte. All are exact up to the first stray brace, `;` comment or `%` line.
struct Masks {
    comments: u64,
    marks: u64,
    line_breaks: u64,
    left_parens: u64,
    right_parens: u64,
}

impl Masks {
    /// The 65th byte only tells what follows the 64th.
    #[inline(always)]
    fn new(simd: impl Simd, bytes: &[u8; 65], braces: &mut Braces, counts_parens: bool) -> Masks {
        let ([first @ .., _], [_, shifted @ ..]) = (bytes, bytes);
        let (block, after) = (simd.load(first), simd.load(shifted));
        let (comments, stray_braces) = braces.comments(block.equal(b'{').bits(), block.equal(b'}').bits());
        let line_breaks = (block.equal(b'\n') | block.equal(b'\r') & !after.equal(b'\n')).bits();
        let tags = (block.equal(b'[') & !after.equal(b'%')).bits();
        // 0, 1 or 5 before a `-`, a `/` or a dash of a word processor; or the last byte of `½`.
        let scores = block.with_bits(5).equal(b'5') & (after.with_bits(2).equal(b'/') | after.within(0x80, 0xff));
        let others = scores | block.equal(0xbd) | block.equal(b'*') | block.equal(b';') | block.equal(b'%');
        let parens = |paren: u8| if counts_parens { block.equal(paren).bits() & !comments } else { 0 };
        let marks = stray_braces | tags | others.bits() & !comments;
        Masks { comments, marks, line_breaks, left_parens: parens(b'('), right_parens: parens(b')') }
    }

    #[inline(always)]
    fn nesting(&self, within: u64) -> i64 {
        count(self.left_parens & within) as i64 - count(self.right_parens & within) as i64
    }
}

impl Scanner<'_> {
    #[inline(never)]
    fn step(&mut self, index: usize, in_comment: bool) -> Scanned<Step> {
        let window = self.window;
        Ok(match window.bytes[index] {
            b'{' => Step::Resume(index + 1, true),
            b'}' => Step::Resume(index + 1, false),
            b'[' if self.starts_game(index, in_comment)? => Step::End(index, false),
            b';' => Step::Resume(window.line_end(index)?, false),
            b'%' if window.starts_line(index) => Step::Resume(window.line_end(index)?, false),
            b'[' | b'%' => Step::Pass,
            _ => self.result(index)?,
        })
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
            [.., 0xc2, 0xbd] => mark - 1,
            _ => mark,
        };
        let Some((_, end)) = result_at(bytes, start) else { return Ok(Step::Pass) };
        let depth = match self.depth {
            None if memchr::memrchr(b'(', &bytes[..start]).is_some() => return Ok(Step::CountParens),
            depth => depth.unwrap_or(0),
        };
        if depth > 0 && !abandons_variation(bytes, start, end) {
            return Ok(Step::Resume(end, false));
        }
        let (end, terminated) = window.closing_comments(end)?;
        Ok(if terminated && window.moves_go_on(end)? { Step::Resume(end, false) } else { Step::End(end, terminated) })
    }
}
