use std::fmt;

use compact_str::CompactString;

use super::words::{self, Word};
use crate::values::{Command, Found, find_commands};

/// The text of a comment, in the form in which it survives being wrapped and read again.
///
/// White space is trimmed and each run of it becomes one space, except that a blank line stays as
/// `\n\n` (but not after a `]`). A `}`, which would end the comment, becomes `)`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Comment(CompactString);

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r' | '\x1a' | '\u{feff}')
}

/// The length of the words that open `text`, as long as single spaces part them.
fn tidy_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_odd = |pair: &[u8]| pair[1] < b' ' || pair[1] == 0xef || pair == b"  ";
    let mut start = 0;
    while let Some(distance) = bytes[start..].windows(2).position(is_odd) {
        start += distance + 1;
        if text[start..].starts_with(is_space) {
            return start - usize::from(bytes[start - 1] == b' ');
        }
    }
    text.len()
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

impl Comment {
    /// A comment with this text, tidied as described above.
    #[inline]
    pub fn new(text: &str) -> Comment {
        let text = text.trim_ascii();
        let odd = |word: Word| word.below(b' ') | word.equal(b'}') | word.equal(0xef) | word.doubled(b' ');
        if words::any(text.as_bytes(), odd) { Comment::tidy(text) } else { Comment(text.into()) }
    }

    #[inline(never)]
    fn tidy(text: &str) -> Comment {
        let (mut tidy, mut rest) = (String::with_capacity(text.len()), text.trim_matches(is_space));
        while !rest.is_empty() {
            let (words, after) = rest.split_at(tidy_len(rest));
            rest = after.trim_start_matches(is_space);
            let gap = &after.as_bytes()[..after.len() - rest.len()];
            match memchr::memchr(b'}', words.as_bytes()) {
                Some(_) => tidy.push_str(&words.replace('}', ")")),
                None => tidy.push_str(words),
            }
            let count = |kind: u8| gap.iter().filter(|&&byte| byte == kind).count();
            // A line that ends with `]` could be taken for the end of a tag section.
            let is_paragraph = count(b'\n').max(count(b'\r')) > 1 && !words.ends_with(']');
            tidy.push_str(if is_paragraph { "\n\n" } else { &" "[..gap.len().min(1)] });
        }
        Comment(tidy.into())
    }

    /// The text, with its commands.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The commands in the text, such as `[%clk 0:05:00]`, known or not.
    pub fn commands(&self) -> impl Iterator<Item = Command<'_>> {
        find_commands(self.0.as_bytes(), 0..self.0.len())
            .map(|found| Command { name: &self.0[found.name], value: &self.0[found.value] })
    }

    /// The items of the commands with this name that are lists, as `[%cal]` is.
    pub(crate) fn marks(&self, name: &str) -> impl Iterator<Item = &str> {
        self.commands().filter(move |command| command.name == name).flat_map(|command| items(command.value))
    }

    /// Lets `change` edit the items of each command with this name, and removes a command that is left empty.
    /// Says whether anything changed.
    pub(super) fn change_marks(&mut self, name: &str, mut change: impl FnMut(&mut Vec<String>)) -> bool {
        let (mut text, mut copied) = (String::new(), 0);
        for found in
            find_commands(self.0.as_bytes(), 0..self.0.len()).filter(|found| self.0[found.name.clone()] == *name)
        {
            let old: Vec<String> = items(&self.0[found.value]).map(Into::into).collect();
            let mut marks = old.clone();
            change(&mut marks);
            if marks != old {
                text += &self.0[copied..found.whole.start];
                text += &if marks.is_empty() { " ".into() } else { format!("[%{name} {}]", marks.join(",")) };
                copied = found.whole.end;
            }
        }
        if copied > 0 {
            *self = Comment::new(&(text + &self.0[copied..]));
        }
        copied > 0
    }

    /// The same comment without the commands that `remove` picks.
    #[must_use]
    pub fn without_commands(&self, mut remove: impl FnMut(&str) -> bool) -> Comment {
        self.without(|command| remove(command.name))
    }

    pub(super) fn without(&self, mut remove: impl FnMut(Command<'_>) -> bool) -> Comment {
        let (mut kept, mut copied) = (String::new(), 0);
        let command =
            |found: &Found| Command { name: &self.0[found.name.clone()], value: &self.0[found.value.clone()] };
        for found in find_commands(self.0.as_bytes(), 0..self.0.len()).filter(|found| remove(command(found))) {
            kept.extend([&self.0[copied..found.whole.start], if found.whole.len() < self.0.len() { " " } else { "" }]);
            copied = found.whole.end;
        }
        match (copied, kept.is_empty()) {
            (0, _) => self.clone(),
            (_, true) => Comment::default(),
            _ => Comment::new(&(kept + &self.0[copied..])),
        }
    }
}

/// Removes the commands with these names, and says whether the comment is still worth keeping.
pub(super) fn remove_commands(comment: &mut Comment, names: &[&str]) -> bool {
    let was_empty = comment.as_str().is_empty();
    // A command that lacks its `]` runs on into the writer's own words.
    let has_words = |value: &str| {
        value.contains('[') || value.split_whitespace().skip(1).any(|word| word.contains(char::is_alphabetic))
    };
    *comment = comment.without(|command| names.contains(&command.name) && !has_words(command.value));
    was_empty || !comment.as_str().is_empty()
}

impl From<&str> for Comment {
    fn from(text: &str) -> Comment {
        Comment::new(text)
    }
}

impl From<String> for Comment {
    fn from(text: String) -> Comment {
        Comment::new(&text)
    }
}

impl AsRef<str> for Comment {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Comment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Comment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
