//! Finds where a game's tags end, whatever stands between them.

use std::collections::HashSet;

use super::tag_pair::{Form, TagSpan};
use super::window::{Scan, Window, is_line_break, trim_end};
use crate::syntax::result_at;

/// Longer text between two tags is taken for movetext.
const LONGEST_STRAY_TEXT: usize = 200;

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
    /// Appends the tag pairs. Gives where they end, and whether the next game's tags follow.
    pub(super) fn tag_section(self, tags: &mut Vec<TagSpan>) -> Scan<(usize, bool)> {
        let (first, mut names, mut end) = (tags.len(), Names::default(), 0);
        loop {
            let (start, line_breaks) = self.gap_between_tags(end)?;
            let last = tags[first..].last();
            let (after_torn, after_pair) =
                (last.is_some_and(|last| last.form == Form::Torn), last.is_some_and(|last| last.end as usize == end));
            let pair = match self.tag_pair(start)? {
                Some(pair) => pair,
                None if line_breaks > 0 && self.has(start, b"[")? && !self.has(start, b"[%")? => {
                    self.torn_line(start)?
                }
                // The rest of a value that was wrapped must not end the tags, or one game would make two.
                None if line_breaks == 1 && after_torn && self.line_closes_tag(start)? => self.torn_line(start)?,
                None if line_breaks <= 1 && after_pair => {
                    let is_new = |pair: &TagSpan| !names.repeats(self.bytes, &tags[first..], pair);
                    let Some(stray_end) = self.stray_text(start, line_breaks == 0, is_new)? else {
                        return Ok((end, false));
                    };
                    end = stray_end;
                    continue;
                }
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

    /// The end of the text at `start`, if it is no movetext but has strayed among the tags: either more
    /// tags of the same game follow it, or it is a mark such as `]` or `<br>` on the last tag's line.
    fn stray_text(self, start: usize, on_tag_line: bool, is_new: impl FnOnce(&TagSpan) -> bool) -> Scan<Option<usize>> {
        let line = self.ending_at(start + LONGEST_STRAY_TEXT + 1);
        if line.at(start)?.is_none_or(|first| first.is_ascii_digit()) {
            return Ok(None);
        }
        let text = &self.bytes[start..line.torn_line(start)?.end as usize];
        let (end, is_star) = (start + text.len(), on_tag_line && text == b"*");
        if text.is_empty()
            || text.len() >= LONGEST_STRAY_TEXT
            || !is_star && may_be_movetext(text)
            || self.past_move(start)?.is_some()
        {
            return Ok(None);
        }
        let (next, line_breaks) = self.gap_between_tags(end)?;
        let is_stray = match self.tag_pair(next)?.filter(|_| line_breaks <= 1) {
            Some(pair) => pair.form != Form::Torn && !self.has(next, b"[Event ")? && is_new(&pair),
            None if is_star => self.opens_moves(next, false)?,
            None => on_tag_line && (text.iter().all(|&byte| byte == b']') || matches!(text, [b'<', .., b'>'])),
        };
        Ok(is_stray.then_some(end))
    }

    fn line_closes_tag(self, start: usize) -> Scan<bool> {
        Ok(self.at(start)?.is_some() && self.bytes[start..self.torn_line(start)?.end as usize].ends_with(b"\"]"))
    }

    /// A broken pair runs to the end of its line, or to a pair that was appended after a cut.
    fn torn_line(self, start: usize) -> Scan<TagSpan> {
        let mut end = start + 1;
        while self.at(end)?.is_some_and(|byte| !is_line_break(byte)) && !self.opens_tag(end)? {
            end += 1;
        }
        Ok(TagSpan::torn_line(start, trim_end(&self.bytes[..end]).len().max(start)))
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
}

/// Whether a line holds a result, a `;` comment, or braces that are not one whole comment, or ends as a move does.
fn may_be_movetext(text: &[u8]) -> bool {
    let inner = text.strip_prefix(b"{").and_then(|rest| rest.strip_suffix(b"}")).unwrap_or(text);
    inner.iter().any(|byte| b"{};".contains(byte))
        || text.last().is_some_and(u8::is_ascii_digit)
        || (0..text.len()).any(|index| result_at(text, index).is_some())
}
