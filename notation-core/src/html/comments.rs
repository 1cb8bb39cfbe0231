//! A game's comments as prose.

use std::fmt::{self, Write};

use super::escape::Escaped;
use super::glyphs::Legend;
use super::line_breaks::{BREAK, LineBreaks};
use crate::chess::San;
use crate::game::Comment;
use crate::text::whole_number;
use crate::values::Nag;

/// A comment on the main line with more characters than this is a paragraph.
const LONG_COMMENT: usize = 100;
/// How ChessBase asks for a diagram in a comment.
const DIAGRAM_MARK: &str = "[#]";

/// Writes the comments of one game, and gathers the symbols that the game uses.
#[derive(Default)]
pub(super) struct Notes {
    pub breaks: LineBreaks,
    pub legend: Legend,
}

impl Notes {
    /// Says whether any of the comments had something to show.
    #[inline]
    pub fn write(&mut self, comments: &[Comment], is_main: bool, out: &mut String) -> Result<bool, fmt::Error> {
        let start = out.len();
        comments.iter().try_for_each(|comment| self.write_prose(&prose(self.breaks.restore(comment)), is_main, out))?;
        Ok(out.len() > start)
    }

    fn write_prose(&mut self, text: &str, is_main: bool, out: &mut String) -> fmt::Result {
        if text.is_empty() {
            return Ok(());
        }
        let is_paragraph = text.contains(['\n', BREAK]) || is_main && text.chars().count() > LONG_COMMENT;
        let element = if is_paragraph { "p" } else { "span" };
        for paragraph in text.split("\n\n") {
            write!(out, r#"<{element} class="comment" dir="auto">"#)?;
            for (index, line) in paragraph.split(BREAK).map(str::trim).filter(|line| !line.is_empty()).enumerate() {
                out.push_str(if index > 0 { "<br>" } else { "" });
                self.write_line(line, out)?;
            }
            writeln!(out, "</{element}>")?;
        }
        Ok(())
    }

    /// A NAG such as `$140` becomes its symbol where it opens the text or stands beside a move. Elsewhere it is money.
    fn write_line(&mut self, line: &str, out: &mut String) -> fmt::Result {
        if !line.contains('$') {
            return write!(out, "{}", Escaped(line));
        }
        let (mut words, mut follows_move, mut gap) = (line.split(' ').peekable(), false, "");
        while let Some(word) = words.next() {
            let (code, stop) = word.split_at(word.trim_end_matches([',', '.', ';', ':', ')']).len());
            let nag = code.strip_prefix('$').and_then(whole_number).map(Nag::new).filter(|nag| {
                let next = words.peek().filter(|_| stop.is_empty());
                // ChessBase's symbols, such as "with the idea", introduce a plan, which may be in words.
                let opens_text = gap.is_empty() && (next.is_none() || (140..=146).contains(&nag.number()));
                follows_move || opens_text || next.is_some_and(|next| is_move(next))
            });
            out.push_str(gap);
            if let Some(nag) = nag {
                self.legend.write_glyph(nag, out)?;
            }
            write!(out, "{}", Escaped(if nag.is_some() { stop } else { word }))?;
            (follows_move, gap) = (nag.is_some() || is_move(word), " ");
        }
        Ok(())
    }
}

/// Whether a word is a move, a move's number, or a route such as `Nd2-f1`.
fn is_move(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit() || "(.…".contains(c));
    let first = rest.trim_end_matches([',', '.', ';', ':', ')', '!', '?']);
    let is_san = |text: &str| text.parse::<San>().is_ok();
    rest.is_empty() && word.ends_with(['.', '…']) || is_san(first) || first.split('-').next().is_some_and(is_san)
}

pub(super) fn has_diagram_mark(comments: &[Comment]) -> bool {
    comments.iter().any(|comment| comment.as_str().contains(DIAGRAM_MARK))
}

/// What a comment says to a reader: its text without commands and the mark for a diagram.
pub(super) fn prose(comment: &Comment) -> String {
    let rest = comment.without_commands(|_| true);
    match rest.as_str() {
        text if text.contains(DIAGRAM_MARK) => text.replace("Diagram [#]", "").replace(DIAGRAM_MARK, "").trim().into(),
        text => text.trim().into(),
    }
}
