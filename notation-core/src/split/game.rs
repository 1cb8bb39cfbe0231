//! Finds where one game ends, whatever its layout. `plain` is the quick twin for tidy games.

use super::tag_pair::{Form, TagSpan};
use super::window::{Scan, Window, trim_end};
use crate::syntax::{LONGEST_RESULT, NEXT_GAME_REACH, abandons_variation, byte_set, result_at};

/// The parts of a game, in bytes from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    /// Just after the last tag pair, and any stray text on its line.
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

impl Window<'_> {
    /// Scans the game that starts the window, and appends its tag pairs.
    pub(super) fn game(self, tags: &mut Vec<TagSpan>) -> Scan<Extent> {
        let (movetext, tags_only) = self.tag_section(tags)?;
        let (end, terminated) = if tags_only { (movetext, false) } else { self.movetext(movetext)? };
        Ok(Extent { movetext, end: trim_end(&self.bytes[..end]).len().max(movetext), terminated })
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
                    Some(pair) if self.starts_game(&pair)? => return Ok((index, false)),
                    Some(broken) => no_pair_before = broken.end as usize,
                    None => {}
                },
                _ => {
                    self.at(index + LONGEST_RESULT + NEXT_GAME_REACH)?;
                    if let Some((_, end)) = result_at(self.bytes, index) {
                        next = end;
                        if depth == 0 || abandons_variation(self.bytes, index, end) {
                            let (end, terminated) = self.closing_comments(end)?;
                            if !terminated || !self.moves_go_on(end)? {
                                return Ok((end, terminated));
                            }
                            next = end;
                        }
                    }
                }
            }
            index = next;
        }
    }

    /// Whether a tag pair among the moves starts another game. In mid-line, a badly written one does so
    /// only in a run: by itself, where it ends depends on the rest of its line, which a copy may lack.
    fn starts_game(self, pair: &TagSpan) -> Scan<bool> {
        let start = pair.start as usize;
        Ok(matches!(pair.form, Form::Plain | Form::Escaped) || self.opens_line(start) || self.run(start)?.is_ok())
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
