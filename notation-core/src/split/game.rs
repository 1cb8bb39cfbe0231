//! Finds where one game ends, whatever its layout. `plain` is the quick twin for tidy games.

use std::collections::HashSet;

use super::tag_pair::{Form, TagSpan};
use super::window::{Scan, Window, is_line_break, trim_end};
use crate::syntax::{LONGEST_RESULT, byte_set, result_at};

/// The parts of a game, in bytes from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    /// Just after the last tag pair.
    pub movetext: usize,
    pub end: usize,
    pub terminated: bool,
}

/// Where a `{` comment stops.
enum CommentEnd {
    Closed(usize),
    /// At a run or at the end of the input.
    Unclosed(usize),
}

/// The names among a game's tags. They are hashed only when asked for, which is rare.
#[derive(Default)]
struct Names {
    lower_case: HashSet<Vec<u8>>,
    hashed: usize,
}

impl Names {
    fn repeats(&mut self, bytes: &[u8], earlier: &[TagSpan], next: &TagSpan) -> bool {
        let name = |span: &TagSpan| bytes[span.name.0 as usize..span.name.1 as usize].to_ascii_lowercase();
        self.lower_case.extend(earlier[self.hashed..].iter().map(name));
        self.hashed = earlier.len();
        next.name.0 < next.name.1 && self.lower_case.contains(&name(next))
    }
}

impl Window<'_> {
    /// Scans the game that starts the window, and appends its tag pairs.
    pub(super) fn game(self, tags: &mut Vec<TagSpan>) -> Scan<Extent> {
        let (movetext, tags_only) = self.tag_section(tags)?;
        let (end, terminated) = if tags_only { (movetext, false) } else { self.movetext(movetext)? };
        Ok(Extent { movetext, end: trim_end(&self.bytes[..end]).len().max(movetext), terminated })
    }

    /// The end of the last tag pair, and whether the next game's tags follow it.
    fn tag_section(self, tags: &mut Vec<TagSpan>) -> Scan<(usize, bool)> {
        let (first, mut names, mut end) = (tags.len(), Names::default(), 0);
        loop {
            let (start, line_breaks) = self.gap_between_tags(end)?;
            let after_torn = tags[first..].last().is_some_and(|last| last.form == Form::Torn);
            let pair = match self.tag_pair(start)? {
                Some(pair) => pair,
                None if line_breaks > 0 && self.has(start, b"[")? && !self.has(start, b"[%")? => {
                    self.torn_line(start)?
                }
                // The rest of a value that was wrapped must not end the tags, or one game would make two.
                None if line_breaks == 1 && after_torn && self.line_closes_tag(start)? => self.torn_line(start)?,
                None => return Ok((end, false)),
            };
            let opens_roster = line_breaks > 1 && after_torn && self.has(start, b"[Event ")?;
            if opens_roster || (line_breaks > 1 || after_torn) && names.repeats(self.bytes, &tags[first..], &pair) {
                return Ok((end, true));
            }
            tags.push(pair);
            end = pair.end as usize;
        }
    }

    fn line_closes_tag(self, start: usize) -> Scan<bool> {
        Ok(trim_end(&self.bytes[start..self.line_end(start)?]).ends_with(b"\"]"))
    }

    /// A broken pair runs to the end of its line, or to a pair that was appended after a cut.
    fn torn_line(self, start: usize) -> Scan<TagSpan> {
        let mut end = start + 1;
        while self.at(end)?.is_some_and(|byte| !is_line_break(byte)) && !self.opens_tag(end)? {
            end += 1;
        }
        Ok(TagSpan::torn_line(start, end))
    }

    /// Skips white space, `%` lines and `;` comments, and counts the line breaks.
    fn gap_between_tags(self, mut index: usize) -> Scan<(usize, usize)> {
        let mut line_breaks = 0;
        loop {
            index = self.skip_blanks(index)?;
            index = match self.at(index)? {
                Some(b'\n' | b'\r') => {
                    line_breaks += 1;
                    self.past_line_break(index)?
                }
                Some(b';') => self.line_end(index)?,
                Some(b'%') if self.starts_line(index) => self.line_end(index)?,
                _ => return Ok((index, line_breaks)),
            };
        }
    }

    /// The end of the movetext, and whether it has a result.
    fn movetext(self, mut index: usize) -> Scan<(usize, bool)> {
        let (mut depth, mut no_pair_before) = (0usize, 0);
        loop {
            index = self.skip(index, |byte| !MATTERS_IN_MOVETEXT[usize::from(byte)])?;
            let Some(byte) = self.at(index)? else { return Ok((index, false)) };
            let mut next = index + 1;
            match byte {
                b'{' => match self.comment(index)? {
                    CommentEnd::Closed(end) => next = end,
                    CommentEnd::Unclosed(end) => return Ok((end, false)),
                },
                b';' => next = self.line_end(index)?,
                b'%' if self.starts_line(index) => next = self.line_end(index)?,
                b'(' => depth += 1,
                b')' => depth = depth.saturating_sub(1),
                b'[' if index > 0 && index >= no_pair_before => match self.tag_pair(index)? {
                    Some(pair) if pair.form != Form::Torn || self.opens_line(index) => return Ok((index, false)),
                    Some(torn) => no_pair_before = torn.end as usize,
                    None => {}
                },
                _ => {
                    self.at(index + LONGEST_RESULT)?;
                    if let Some((_, end)) = result_at(self.bytes, index) {
                        if depth == 0 || !self.variation_goes_on(index, end)? {
                            return self.closing_comments(end);
                        }
                        next = end;
                    }
                }
            }
            index = next;
        }
    }

    /// Whether the result between `start` and `end` leaves its variation open, and with it the game.
    fn variation_goes_on(self, start: usize, end: usize) -> Scan<bool> {
        Ok(match self.at(self.skip_space(end)?)? {
            Some(b')' | b'{' | b'$') => true,
            None | Some(b'[') => false,
            // pgn4web opens a continuation with `(*`.
            Some(_) => trim_end(&self.bytes[..start]).ends_with(b"("),
        })
    }

    fn closing_comments(self, mut end: usize) -> Scan<(usize, bool)> {
        loop {
            let next = self.skip_space(end)?;
            end = match self.at(next)? {
                Some(b';') => self.line_end(next)?,
                Some(b'{') => match self.comment(next)? {
                    CommentEnd::Closed(end) => end,
                    CommentEnd::Unclosed(end) => return Ok((end, false)),
                },
                _ => return Ok((end, true)),
            };
        }
    }

    fn comment(self, open: usize) -> Scan<CommentEnd> {
        let (mut index, mut no_run_before) = (open, 0);
        while let Some(distance) = memchr::memchr2(b'}', b'[', &self.bytes[index..]) {
            index += distance;
            if self.bytes[index] == b'}' {
                return Ok(CommentEnd::Closed(index + 1));
            }
            if index >= no_run_before && self.at(index + 1)? != Some(b'%') {
                match self.run(index)? {
                    Ok(()) => return Ok(CommentEnd::Unclosed(index)),
                    Err(scanned) => no_run_before = scanned,
                }
            }
            index += 1;
        }
        self.end().map(CommentEnd::Unclosed)
    }

    /// Skips white space and closed `{}` comments.
    pub(super) fn skip_comments(self, mut index: usize) -> Scan<usize> {
        loop {
            index = self.skip_space(index)?;
            match if self.has(index, b"{")? { self.comment(index)? } else { return Ok(index) } {
                CommentEnd::Closed(end) => index = end,
                CommentEnd::Unclosed(_) => return Ok(index),
            }
        }
    }
}

/// The bytes that open a comment, a tag pair or a result, or that nest.
static MATTERS_IN_MOVETEXT: [bool; 256] = byte_set(b"{;%()[*01\xc2\xbd");
