//! What stands between a game's tags.

use std::borrow::Cow;

use super::decode::GameText;
use super::{Record, span};
use crate::code::Code;
use crate::game::Comment;
use crate::syntax::Sink;
use crate::text::Span;

/// One line's worth of text between tags.
enum Gap {
    EscapeLine(Span),
    /// The text after a `;`.
    Comment(Span),
    Stray(Span),
}

/// Whether at most a line break stands here.
#[inline]
fn is_empty(record: &Record<'_>, gap: Span) -> bool {
    matches!(record.decoded().text.as_bytes()[gap], [] | [b'\n'] | [b'\r', b'\n'])
}

fn gaps(record: &Record<'_>) -> impl Iterator<Item = Gap> {
    let GameText { text, tags, movetext, .. } = record.decoded();
    let ends = tags.iter().skip(1).map(|tag| tag.start).chain([movetext as u32]);
    let gaps = tags.iter().zip(ends).map(|(tag, end)| span((tag.end, end)));
    let is_space = |c: char| matches!(c, ' ' | '\t'..='\r' | '\x1a' | '\u{feff}');
    gaps.filter(|gap| !is_empty(record, gap.clone())).flat_map(move |gap| {
        let mut next = gap.start;
        text[gap.clone()].split(['\n', '\r']).filter_map(move |line| {
            let (start, end) = (next, next + line.len());
            next = end + 1;
            let word = end - line.trim_start_matches(is_space).len();
            Some(match text[word..end].chars().next()? {
                '%' if word == start && start > gap.start => Gap::EscapeLine(start..end),
                ';' => Gap::Comment(word + 1..end),
                _ => Gap::Stray(word..start + line.trim_end_matches(is_space).len()),
            })
        })
    })
}

/// Whether more than a line break stands between two tags, or anything after the last.
fn has_gaps(record: &Record<'_>) -> bool {
    let GameText { tags, movetext, .. } = record.decoded();
    tags.windows(2).any(|pair| !is_empty(record, span((pair[0].end, pair[1].start))))
        || tags.last().is_some_and(|last| last.end as usize != movetext)
}

/// Hands a sink the `%` lines and comments between the tags. Stray text counts as a comment, unless
/// it is only a `]` or a `*` too many.
pub(crate) fn feed_gaps(record: &Record<'_>, sink: &mut impl Sink) {
    if !has_gaps(record) {
        return;
    }
    for gap in gaps(record) {
        match gap {
            Gap::EscapeLine(line) => sink.escape_line(line),
            Gap::Comment(text) => sink.comment(text, 0),
            Gap::Stray(text) if record.decoded().text[text.clone()].starts_with('{') => {
                sink.comment(text.start + 1..text.end - 1, 0)
            }
            Gap::Stray(text) if record.decoded().text[text.clone()].trim_matches([']', '*']).is_empty() => {}
            Gap::Stray(text) => sink.comment(text, 0),
        }
    }
}

impl<'a> Record<'a> {
    /// The [movetext](Record::movetext), after any `%` lines and comments that stand between the tags.
    ///
    /// ```
    /// let mut reader = notation_core::Reader::new("[White \"Ash\"]\n; a note\n[Black \"Elm\"]\n1. e4 *".as_bytes());
    /// assert_eq!(reader.next_record().unwrap()?.whole_movetext(), "{a note}\n1. e4 *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    #[inline]
    pub fn whole_movetext(&self) -> Cow<'a, str> {
        let mut notes = Notes { game: self.decoded().text, lines: String::new() };
        feed_gaps(self, &mut notes);
        if notes.lines.is_empty() { self.movetext().into() } else { (notes.lines + self.movetext()).into() }
    }
}

/// Writes each note on a line of its own.
struct Notes<'a> {
    game: &'a str,
    lines: String,
}

impl Sink for Notes<'_> {
    fn comment(&mut self, text: Span, _: usize) {
        self.lines.extend(["{", Comment::new(&self.game[text]).as_str(), "}\n"]);
    }

    fn escape_line(&mut self, line: Span) {
        self.lines.extend([&self.game[line], "\n"]);
    }
}

pub(crate) fn warn_of_stray_text(record: &Record<'_>) {
    for gap in gaps(record) {
        if let Gap::Stray(text) = gap {
            record.warnings.quoting(Code::RepairedTag, text, "stands among the tags");
        }
    }
}
