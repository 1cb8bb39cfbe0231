//! What lies between games: where the next one starts, and what is free text.
//!
//! A split point is a place where a game starts whatever came before, so that threads and shards can cut there.

use super::tag_pair::{Form, LOOK_AHEAD};
use super::window::{Scanned, Window, is_blank, is_line_break, trim_end};
use crate::chess::PieceLetters;
use crate::chess::spelling::strip_move;
use crate::syntax::result_at;

/// Longer than any move with its marks.
const LONGEST_WORD: usize = 24;

/// The most bytes of a forum's tag, and of a comment between it and the first move.
const LONGEST_FORUM_TAG: usize = 1024;

impl Window<'_> {
    /// Whether a game with no tags starts here, with White's first move and its number.
    ///
    /// At the start of the input a comment may come first, and any number will do, or none.
    pub(super) fn opens_moves(self, index: usize, first: bool) -> Scanned<bool> {
        let start = if first { self.skip_comments(index)? } else { index };
        match self.numbered_move(start)? {
            Some(opens_game) => Ok(first || opens_game),
            None if first => self
                .past_bare_move(start)?
                .map_or(Ok(false), |next| Ok(self.at(next)?.is_none() || self.continues_moves(next)?)),
            None => Ok(false),
        }
    }

    /// Whether more moves of the same game follow a result, with no blank line between.
    pub(super) fn moves_go_on(self, index: usize) -> Scanned<bool> {
        let mut start = self.skip_blanks(index)?;
        if self.at(start)?.is_some_and(is_line_break) {
            start = self.skip_blanks(self.past_line_break(start)?)?;
        }
        if self.at(start)?.is_none_or(|byte| is_line_break(byte) || matches!(byte, b'[' | b'-')) {
            return Ok(false);
        }
        match self.numbered_move(start)? {
            Some(opens_game) => Ok(!opens_game),
            None => self.past_bare_move(start)?.map_or(Ok(false), |next| self.continues_moves(next)),
        }
    }

    /// If a number and a move stand here, whether that is White's first move.
    fn numbered_move(self, number: usize) -> Scanned<Option<bool>> {
        let dots = self.skip(number, |byte| byte.is_ascii_digit())?;
        let mut word = self.skip(dots, |byte| byte == b'.' || is_blank(byte))?;
        let mut is_black = self.bytes[dots..word].iter().filter(|&&byte| byte == b'.').count() > 1;
        for (mark, is_ellipsis) in
            [("…".as_bytes(), true), (b"\x85", true), ("\u{a0}".as_bytes(), false), (b"\xa0", false)]
        {
            if self.has(word, mark)? {
                (word, is_black) = (word + mark.len(), is_black || is_ellipsis);
            }
        }
        let is_move = dots > number && word > dots && self.past_move(self.skip_comments(word)?)?.is_some();
        Ok(is_move.then(|| !is_black && matches!(self.bytes[number..dots], [b'1'] | [b'0', b'1'])))
    }

    /// Where the next word starts, if a move with no number stands here.
    fn past_bare_move(self, index: usize) -> Scanned<Option<usize>> {
        let Some(end) = self.past_move(index)? else { return Ok(None) };
        self.skip_comments(self.skip(end, |byte| b"+#!?".contains(&byte))?).map(Some)
    }

    fn continues_moves(self, index: usize) -> Scanned<bool> {
        Ok(self.past_move(index)?.is_some()
            || result_at(self.bytes, index).is_some()
            || self.numbered_move(index)?.is_some())
    }

    /// The end of a move in any language, if one stands here as a word of its own.
    pub(super) fn past_move(self, index: usize) -> Scanned<Option<usize>> {
        self.at(index + LONGEST_WORD)?;
        let word = &self.bytes[index..self.bytes.len().min(index + LONGEST_WORD)];
        let text = word.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let mut moves = PieceLetters::ALL.into_iter().filter_map(|letters| strip_move(text, letters));
        let whole = moves.find(|(san, rest)| match rest.chars().next() {
            None => true,
            Some(next) if san.is_null() => next.is_whitespace(),
            Some(next) => !next.is_alphanumeric() || result_at(word, text.len() - rest.len()).is_some(),
        });
        Ok(whole.map(|(_, rest)| index + text.len() - rest.len()))
    }

    /// The end of a forum's `[pgn]` or `[/pgn]`, if one stands here. The first may have settings, as in `[pgn flip=true]`.
    pub(super) fn past_forum_tag(self, start: usize) -> Scanned<Option<usize>> {
        let near = self.ending_at(start + LONGEST_FORUM_TAG);
        let name = start + 1 + usize::from(near.has(start, b"[/")?);
        if !near.has(start, b"[")? || !near.has(name, b"pgn")? && !near.has(name, b"PGN")? {
            return Ok(None);
        }
        let end = near.skip(name, |byte| !matches!(byte, b']' | b'[') && !is_line_break(byte))?;
        let has_settings = matches!(near.bytes[name + 3..end], [b' ', b'a'..=b'z' | b'A'..=b'Z', ..]);
        Ok((near.has(end, b"]")? && (end == name + 3 || has_settings)).then_some(end + 1))
    }

    /// Where the first game starts in free text, up to `end`: at a whole tag pair, or at moves after a forum's tag.
    pub(super) fn next_game_in_text(self, mut index: usize, end: usize) -> Scanned<Option<usize>> {
        while let Some(distance) = self.bytes.get(index..end).and_then(|rest| memchr::memchr(b'[', rest)) {
            index += distance;
            if let Some(after) = self.past_forum_tag(index)? {
                let near = self.ending_at(after + LONGEST_FORUM_TAG);
                let moves = near.skip_blanks(after)?;
                if moves < end && near.opens_moves(moves, self.bytes[index + 1] != b'/')? {
                    return Ok(Some(moves));
                }
            }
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
    /// A run of tag pairs starts a game unless it continues a tag section, so the line before must be no part of one.
    fn is_split_point(self, index: usize) -> Scanned<bool> {
        if !self.starts_line(index) {
            return Ok(false);
        }
        let before = trim_end(&self.bytes[..index]);
        if !before.last().is_some_and(|&last| last.is_ascii_graphic() && last != b']') {
            return Ok(false);
        }
        // Stray text may stand between two tags, but not before a blank line, and never ends as a result does.
        let line_breaks = |kind: u8| self.bytes[before.len()..index].iter().filter(|&&byte| byte == kind).count();
        if line_breaks(b'\n').max(line_breaks(b'\r')) < 2 && !matches!(before.last(), Some(b'0'..=b'9' | b'*')) {
            return Ok(false);
        }
        let Some(line_break) = before.iter().rposition(|&byte| is_line_break(byte)) else { return Ok(false) };
        let line = Window::whole(&before[line_break + 1..]);
        if matches!(line.at(line.skip_blanks(0)?)?, Some(b'[' | b'%' | b';' | b']' | b'"')) {
            return Ok(false);
        }
        let is_quoted = line.bytes.iter().any(|&byte| byte == b'"' || !byte.is_ascii());
        let opens_tag = |bracket| line.opens_tag(bracket).unwrap_or(true);
        let closes_tag = |bracket| trim_end(&line.bytes[..bracket]).ends_with(b"\"");
        if is_quoted
            && memchr::memchr2_iter(b'[', b']', line.bytes)
                .any(|index| opens_tag(index) || closes_tag(index) && line.bytes[index] == b']')
        {
            return Ok(false);
        }
        Ok(self.run(index)?.is_ok())
    }

    /// The first place where threads and shards may cut the input.
    pub fn first_split_point(self) -> Scanned<Option<usize>> {
        for index in memchr::memchr_iter(b'[', self.bytes) {
            if self.is_split_point(index)? {
                return Ok(Some(index));
            }
        }
        self.end().map(|_| None)
    }

    /// The last place that is sure to be such a cut.
    pub fn last_split_point(self) -> Option<usize> {
        memchr::memrchr_iter(b'[', self.bytes).find(|&index| self.is_split_point(index).unwrap_or(false))
    }

    /// Where reading resumes inside an oversized game: at a run that follows no tag pair.
    pub(super) fn next_run(self, after_bracket: bool) -> Scanned<Option<usize>> {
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
