//! The work that a field needs, beyond reading tags.

use crate::main_line::MainLine;

/// A set of flags. As numbers, they are ordered by cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(u8);

impl Work {
    pub const TAGS: Work = Work(0);
    pub const PARSE: Work = Work(1);
    pub const ANNOTATIONS: Work = Work::PARSE.and(Work(2));
    pub const COMMENTS: Work = Work::PARSE.and(Work(4));
    pub const REPLAY: Work = Work::PARSE.and(Work(8));
    pub const CANONICAL: Work = Work::REPLAY.and(Work(16));

    pub const fn and(self, other: Work) -> Work {
        Work(self.0 | other.0)
    }

    #[inline]
    pub fn covers(self, other: Work) -> bool {
        self.0 & other.0 == other.0
    }

    /// How deep a game is read: `tags`, `parse` or `replay`.
    pub fn depth(self) -> &'static str {
        match self {
            Work::TAGS => "tags",
            _ if self.covers(Work::REPLAY) => "replay",
            _ => "parse",
        }
    }

    pub fn main_line(self) -> MainLine {
        MainLine::new()
            .replay(self.covers(Work::REPLAY))
            .canonical(self.covers(Work::CANONICAL))
            .annotations(self.covers(Work::ANNOTATIONS))
            .comments(self.covers(Work::COMMENTS))
    }
}
