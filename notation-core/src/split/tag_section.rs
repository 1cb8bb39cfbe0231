//! Finds where a game's tags end, whatever stands between them.

use std::collections::HashSet;

use super::tag_pair::{Form, TagSpan};
use super::window::{Scanned, Window, trim_end};
use crate::syntax::result_at;

/// Longer text between two tags is taken for movetext.
const LONGEST_STRAY_TEXT: usize = 200;

/// Up to this many tags, a search for a name is quicker than a hash.
const FEW_TAGS: usize = 64;

/// What came after the last tag.
pub(super) enum TagStep {
    /// Another tag, or stray text, which ends here.
    Read(usize),
    Movetext,
    NextGame,
}

/// Reads one game's tags, one at a time.
pub(super) struct TagSection {
    /// Where they start in the list of tags.
    first: usize,
    /// Their names in lower case, and how many tags that covers.
    names: Option<(HashSet<Vec<u8>>, usize)>,
}

impl TagSection {
    pub fn new(first: usize) -> TagSection {
        TagSection { first, names: None }
    }

    /// Looks at what follows `end`, and appends it if it is a tag of the same game.
    #[inline(never)]
    pub fn step(&mut self, window: Window<'_>, end: usize, tags: &mut Vec<TagSpan>) -> Scanned<TagStep> {
        let (start, line_breaks) = window.gap_between_tags(end)?;
        let own = &tags[self.first..];
        let after_torn = own.last().is_some_and(|last| last.form == Form::Torn);
        let pair = match window.tag_pair(start)? {
            Some(pair) => pair,
            None if !own.is_empty() && window.past_forum_tag(start)?.is_some() => return Ok(TagStep::Movetext),
            None if line_breaks > 0 && window.has(start, b"[")? && !window.has(start, b"[%")? => {
                window.torn_line(start)?
            }
            // The rest of a value that was wrapped must not end the tags, or one game would make two.
            None if line_breaks == 1 && after_torn && window.line_closes_tag(start)? => window.torn_line(start)?,
            None if line_breaks <= 1 && own.last().is_some_and(|last| last.end as usize == end) => {
                let is_new = |pair: &TagSpan| !self.repeats(window.bytes, own, pair);
                return Ok(window
                    .stray_text(start, line_breaks == 0, is_new)?
                    .map_or(TagStep::Movetext, TagStep::Read));
            }
            None => return Ok(TagStep::Movetext),
        };
        let opens_roster = line_breaks > 1 && after_torn && window.has(start, b"[Event ")?;
        if opens_roster || (line_breaks > 1 || after_torn) && self.repeats(window.bytes, own, &pair) {
            return Ok(TagStep::NextGame);
        }
        tags.push(pair);
        Ok(TagStep::Read(pair.end as usize))
    }

    fn repeats(&mut self, bytes: &[u8], earlier: &[TagSpan], next: &TagSpan) -> bool {
        let name = |span: &TagSpan| &bytes[span.name.0 as usize..span.name.1 as usize];
        if name(next).is_empty() {
            return false;
        }
        if earlier.len() <= FEW_TAGS {
            return earlier.iter().any(|tag| name(tag).eq_ignore_ascii_case(name(next)));
        }
        let (names, hashed) = self.names.get_or_insert_default();
        names.extend(earlier[*hashed..].iter().map(|tag| name(tag).to_ascii_lowercase()));
        *hashed = earlier.len();
        names.contains(&name(next).to_ascii_lowercase())
    }
}

impl Window<'_> {
    /// The end of the text at `start`, if it is no movetext but has strayed among the tags: either more
    /// tags of the same game follow it, or it is a mark such as `]` or `<br>` on the last tag's line.
    fn stray_text(
        self,
        start: usize,
        on_tag_line: bool,
        is_new: impl FnOnce(&TagSpan) -> bool,
    ) -> Scanned<Option<usize>> {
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

    fn line_closes_tag(self, start: usize) -> Scanned<bool> {
        Ok(self.at(start)?.is_some() && self.bytes[start..self.torn_line(start)?.end as usize].ends_with(b"\"]"))
    }

    /// A broken pair runs to the end of its line, or to a pair that was appended after a cut.
    fn torn_line(self, start: usize) -> Scanned<TagSpan> {
        let mut end = start;
        loop {
            let next = self.bytes.get(end + 1..).and_then(|rest| memchr::memchr3(b'\n', b'\r', b'[', rest));
            end = next.map_or_else(|| self.end(), |len| Ok(end + 1 + len))?;
            if self.at(end)? != Some(b'[') || self.opens_tag(end)? {
                break;
            }
        }
        Ok(TagSpan::torn_line(start, trim_end(&self.bytes[..end]).len().max(start)))
    }

    /// Skips white space, `%` lines and `;` comments, and counts the line breaks.
    fn gap_between_tags(self, mut index: usize) -> Scanned<(usize, usize)> {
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
