//! What lies between games: where the next one starts, and what is free text.

use super::tag_pair::{Form, LOOK_AHEAD};
use super::window::{Scan, Window, is_blank, is_line_break, trim_end};
use crate::PieceLetters;
use crate::chess::spelling::strip_move;
use crate::syntax::result_at;

/// Longer than any move with its marks.
const LONGEST_WORD: usize = 24;

impl Window<'_> {
    /// Whether a game with no tags starts here, with a move number and a move.
    ///
    /// At the start of the input a comment may come first, and a list of moves needs no numbers.
    pub(super) fn opens_moves(self, index: usize, first: bool) -> Scan<bool> {
        let number = if first { self.skip_comments(index)? } else { index };
        let dots = self.skip(number, |byte| byte.is_ascii_digit())?;
        if dots == number {
            let Some(end) = first.then(|| self.past_move(number)).transpose()?.flatten() else { return Ok(false) };
            let next = self.skip_comments(self.skip(end, |byte| b"+#!?".contains(&byte))?)?;
            return Ok(self.at(next)?.is_none()
                || self.past_move(next)?.is_some()
                || result_at(self.bytes, next).is_some());
        }
        let mut word = self.skip(dots, |byte| byte == b'.' || is_blank(byte))?;
        for ellipsis in ["…".as_bytes(), b"\x85", "\u{a0}".as_bytes(), b"\xa0"] {
            word += if self.has(word, ellipsis)? { ellipsis.len() } else { 0 };
        }
        Ok(word > dots && self.past_move(self.skip_comments(word)?)?.is_some())
    }

    /// The end of a move in any language, if one stands here as a word of its own.
    fn past_move(self, index: usize) -> Scan<Option<usize>> {
        self.at(index + LONGEST_WORD)?;
        let word = &self.bytes[index..self.bytes.len().min(index + LONGEST_WORD)];
        let text = word.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let mut moves = PieceLetters::ALL.into_iter().filter_map(|letters| strip_move(text, letters));
        let whole = moves.find(|(san, rest)| {
            !san.is_null() && !rest.starts_with(char::is_alphanumeric) || {
                san.is_null() && rest.starts_with(char::is_whitespace)
            }
        });
        Ok(whole.map(|(_, rest)| index + text.len() - rest.len()))
    }

    /// The first whole tag pair in free text, up to `end`.
    pub(super) fn next_tag_pair(self, mut index: usize, end: usize) -> Scan<Option<usize>> {
        while let Some(distance) = self.bytes.get(index..end).and_then(|rest| memchr::memchr(b'[', rest)) {
            index += distance;
            index = match self.tag_pair(index)? {
                Some(torn) if torn.form == Form::Torn => torn.end as usize,
                Some(_) => return Ok(Some(index)),
                None => index + 1,
            };
        }
        Ok(None)
    }

    /// Whether a game starts at this `[` however the input began, given all of the line before it.
    ///
    /// A run starts a game unless it continues a tag section, which that line rules out.
    fn is_seam(self, index: usize) -> Scan<bool> {
        if !self.starts_line(index) {
            return Ok(false);
        }
        let before = trim_end(&self.bytes[..index]);
        if !before.last().is_some_and(|&last| last.is_ascii_graphic() && last != b']') {
            return Ok(false);
        }
        let Some(line_break) = before.iter().rposition(|&byte| is_line_break(byte)) else { return Ok(false) };
        let line = Window::whole(&before[line_break + 1..]);
        if matches!(line.at(line.skip_blanks(0)?)?, Some(b'[' | b'%' | b';' | b']' | b'"')) {
            return Ok(false);
        }
        let is_quoted = line.bytes.iter().any(|&byte| byte == b'"' || !byte.is_ascii());
        if is_quoted && memchr::memchr_iter(b'[', line.bytes).any(|bracket| line.opens_tag(bracket).unwrap_or(true)) {
            return Ok(false);
        }
        Ok(self.run(index)?.is_ok())
    }

    /// The first place where threads and shards may cut the input.
    pub fn first_seam(self) -> Scan<Option<usize>> {
        for index in memchr::memchr_iter(b'[', self.bytes) {
            if self.is_seam(index)? {
                return Ok(Some(index));
            }
        }
        self.end().map(|_| None)
    }

    /// The last place that is sure to be such a cut.
    pub fn last_seam(self) -> Option<usize> {
        memchr::memrchr_iter(b'[', self.bytes).find(|&index| self.is_seam(index).unwrap_or(false))
    }

    /// Where reading resumes inside an oversized game: at a run that follows no tag pair.
    pub(super) fn next_run(self, after_bracket: bool) -> Scan<Option<usize>> {
        let piece = &self.bytes[..self.bytes.len().min(LOOK_AHEAD)];
        let mut no_run_before = 0;
        for index in memchr::memchr_iter(b'[', piece) {
            let in_tags = trim_end(&piece[..index]).last().map_or(after_bracket, |&last| last == b']');
            if !in_tags && (index >= no_run_before || self.starts_line(index)) {
                match self.run(index)? {
                    Ok(()) => return Ok(Some(index)),
                    Err(scanned) => no_run_before = scanned,
                }
            }
        }
        Ok(None)
    }
}
