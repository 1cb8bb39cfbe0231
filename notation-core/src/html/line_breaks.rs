//! The line breaks that an author typed in a comment, told from those that only wrap the file's lines.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::game::Comment;

/// Stands for such a break. Unlike a line feed, it is kept in a [`Comment`].
pub(super) const BREAK: char = '\u{2028}';

/// No program wraps lines at fewer characters than this.
const NARROWEST: usize = 60;
/// A file with longer lines than this may not be wrapped at all.
const WIDEST: usize = 120;

/// For each comment of a game that has such breaks, the same comment with a [`BREAK`] at each.
#[derive(Default)]
pub(super) struct LineBreaks(HashMap<Comment, Comment, FixedState>);

impl LineBreaks {
    pub fn find(movetext: &str) -> LineBreaks {
        let (mut found, mut width, mut end) = (LineBreaks::default(), None, 0);
        while let Some((before, rest)) = movetext[end..].split_once('{') {
            let (text, _) = rest.split_once('}').unwrap_or((rest, ""));
            let start = end + before.len() + 1;
            end = start + text.len();
            if text.trim_ascii().contains('\n') {
                let width = *width.get_or_insert_with(|| movetext.lines().map(length).max().unwrap_or(0));
                let line_start = movetext[..start].rfind('\n').map_or(0, |place| place + 1);
                let line_end = movetext[end..].find('\n').map_or(movetext.len(), |place| end + place);
                let last_word = movetext[end..line_end].split(' ').next().unwrap_or_default();
                let margins = [length(&movetext[line_start..start]), length(last_word)];
                found.0.insert(Comment::new(text), Comment::new(&marked(text, margins, width)));
            }
        }
        found
    }

    pub fn restore<'a>(&'a self, comment: &'a Comment) -> &'a Comment {
        if self.0.is_empty() { comment } else { self.0.get(comment).unwrap_or(comment) }
    }
}

fn length(text: &str) -> usize {
    text.trim_end().chars().count()
}

/// A break is the author's if the next word would easily have fitted on the line. `margins` are the characters that
/// stand before the comment on its first line, and those that are joined to its end.
fn marked(text: &str, [mut before, after]: [usize; 2], width: usize) -> String {
    let (mut marked, mut lines, mut is_in_command) = (String::new(), text.split('\n').peekable(), false);
    while let Some(line) = lines.next() {
        marked.push_str(line);
        let Some(next) = lines.peek().map(|next| next.trim()) else { break };
        is_in_command = line.rfind("[%").map_or(is_in_command && !line.contains(']'), |at| !line[at..].contains(']'));
        // A command is wrapped as one word.
        let word = if next.starts_with("[%") { next.split(']').next() } else { next.split(' ').next() };
        let needed = std::mem::take(&mut before) + length(line) + 1 + length(word.unwrap_or_default()) + after;
        let ends_sentence = line.trim_end().ends_with(['.', '!', '?', ':']);
        let is_typed = needed <= NARROWEST.max(width * 4 / 5) || width > WIDEST && ends_sentence;
        // A blank line parts paragraphs as it is.
        let is_blank = line.trim().is_empty() || next.is_empty();
        marked.extend(if is_typed && !is_blank && !is_in_command { [' ', BREAK, ' '] } else { [' ', '\n', ' '] });
    }
    marked
}
