//! Where comments end, for the few that are not found by masks.

use super::window::{Scanned, Window};

/// Where a `{` comment stops.
enum CommentEnd {
    Closed(usize),
    /// At a run or at the end of the input.
    Unclosed(usize),
}

impl Window<'_> {
    /// The end of the comments after a result, and whether all of them are closed.
    pub(super) fn closing_comments(self, mut end: usize) -> Scanned<(usize, bool)> {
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

    fn comment(self, open: usize) -> Scanned<CommentEnd> {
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
    pub(super) fn skip_comments(self, mut index: usize) -> Scanned<usize> {
        loop {
            index = self.skip_space(index)?;
            match if self.has(index, b"{")? { self.comment(index)? } else { return Ok(index) } {
                CommentEnd::Closed(end) => index = end,
                CommentEnd::Unclosed(_) => return Ok(index),
            }
        }
    }
}
