//! The work that a column needs, beyond reading tags.

use notation_core::MainLine;

/// A set of jobs. Their order as numbers is their order in cost.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Needs(u8);

impl Needs {
    pub const TAGS: Needs = Needs(0);
    pub const PARSE: Needs = Needs(1);
    pub const ANNOTATIONS: Needs = Needs::PARSE.and(Needs(2));
    pub const COMMENTS: Needs = Needs::PARSE.and(Needs(4));
    pub const REPLAY: Needs = Needs::PARSE.and(Needs(8));
    pub const CANONICAL: Needs = Needs::REPLAY.and(Needs(16));

    pub const fn and(self, other: Needs) -> Needs {
        Needs(self.0 | other.0)
    }

    pub fn covers(self, other: Needs) -> bool {
        self.0 & other.0 == other.0
    }

    /// How deep a game is read: `tags`, `parse` or `replay`.
    pub fn depth(self) -> &'static str {
        match self {
            Needs::TAGS => "tags",
            _ if self.covers(Needs::REPLAY) => "replay",
            _ => "parse",
        }
    }

    pub(super) fn main_line(self) -> MainLine {
        MainLine::new()
            .replay(self.covers(Needs::REPLAY))
            .canonical(self.covers(Needs::CANONICAL))
            .annotations(self.covers(Needs::ANNOTATIONS))
            .comments(self.covers(Needs::COMMENTS))
    }
}
