//! Gives a game the tags that only its copies have.

use std::borrow::Cow;
use std::collections::HashSet;

use super::conflict::Conflict;
use crate::collection::hash::hash;
use crate::game::{Tags, standard_spelling, write_tag};
use crate::record::Record;
use crate::text::is_unknown;

/// The kept game's tags, and those that it has gained so far.
pub(super) struct JoinedTags {
    all: Tags,
    /// A hash of every tag that the kept game came with, even of one that a later tag overrules.
    original: HashSet<u64>,
    pub gained: Tags,
}

impl JoinedTags {
    pub fn new(kept: &Record<'_>) -> JoinedTags {
        JoinedTags { all: kept.to_tags(), original: stated_tags(kept).map(hash_tag).collect(), gained: Tags::new() }
    }

    /// Takes each value of `copy` that says more than the game's own and that `may_gain` allows. The other values that
    /// differ are conflicts.
    pub fn add(&mut self, copy: &Record<'_>, may_gain: impl Fn(&str, &str) -> bool, conflicts: &mut Vec<Conflict>) {
        for (name, value) in stated_tags(copy).filter(|tag| !self.original.contains(&hash_tag(tag.clone()))) {
            let ours = self.all.get(name).filter(|ours| !says_nothing(name, ours));
            if ours.is_some_and(|ours| ours.trim() == value.trim() || says_more(name, ours, &value)) {
                continue;
            }
            if ours.is_none_or(|ours| says_more(name, &value, ours)) && may_gain(name, &value) {
                self.all.insert(name, &value);
                self.gained.insert(name, &value);
            } else {
                let (kept, removed) = (ours.map(Into::into), value.into());
                conflicts.push(Conflict { name: name.into(), ply: None, kept, removed });
            }
        }
    }

    /// The text of `kept` with the gained tags, and otherwise as it was. `None` if it has no tags to put them among.
    pub fn spliced_into(&self, kept: &Record<'_>, line_break: &str) -> Option<String> {
        let written = |tag: (&str, &str)| {
            let mut line = Vec::new();
            write_tag(tag, &mut line);
            String::from_utf8_lossy(line.trim_ascii_end()).into_owned()
        };
        let (old, mut text, mut copied) = (kept.text(), String::new(), 0);
        let mut replaced = Tags::new();
        for ((name, _), span) in kept.tags().zip(kept.decoded().tags) {
            if let Some(value) = self.gained.get(name) {
                text.extend([old.get(copied..span.start as usize)?, &written((name, value))]);
                copied = span.end as usize;
                replaced.insert(name, value);
            }
        }
        let end = kept.decoded().tags.last()?.end as usize;
        text += old.get(copied..end)?;
        for tag in self.gained.iter().filter(|(name, _)| replaced.get(name).is_none()) {
            text.extend([line_break, &written(tag)]);
        }
        Some(text + &old[end..])
    }

    /// Whether `written` has every gained tag, and every value of `kept` that none of those improves on.
    pub fn are_all_in(&self, written: &Record<'_>, kept: &Record<'_>) -> bool {
        let found: HashSet<_> = stated_tags(written).map(hash_tag).collect();
        let is_improved = |name, value: &str| self.gained.get(name).is_some_and(|new| says_more(name, new, value));
        // A writer may repair FEN and SetUp. Playing the moves shows whether the start is still the same.
        let wanted = stated_tags(kept).filter(|(name, value)| !is_improved(name, value));
        let wanted = wanted.chain(self.gained.iter().map(|(name, value)| (name, value.into())));
        wanted.filter(|(name, _)| !matches!(*name, "FEN" | "SetUp")).all(|tag| found.contains(&hash_tag(tag)))
    }
}

/// The tags that say something, in standard spelling, and the result at the end of the moves as one more.
fn stated_tags<'a>(record: &Record<'a>) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
    let tags = record.tags().chain(record.terminator().map(|result| ("Result", result.as_str())));
    tags.map(|(name, value)| standard_spelling(name, value)).filter(|(name, value)| !says_nothing(name, value))
}

fn hash_tag((name, value): (&str, Cow<'_, str>)) -> u64 {
    hash((name.to_ascii_lowercase(), value.trim()))
}

/// A `-` does say something: as a time control or a round, that there was none.
pub(super) fn says_nothing(name: &str, value: &str) -> bool {
    is_unknown(value) && value != "-" || value == "*" && name == "Result"
}

/// Whether `value` tells what `vague` leaves open, as `1960.03.19` does for `1960.??.??`, and a rating for `0` or `-`.
fn says_more(name: &str, value: &str, vague: &str) -> bool {
    let is_none = |value| value == "-" || value == "0" && (name.ends_with("Elo") || name.ends_with("Id"));
    let fills_in = |(known, open): (u8, u8)| known == open || open == b'?' && known.is_ascii_digit();
    is_none(vague) && !is_none(value)
        || value != vague && value.len() == vague.len() && value.bytes().zip(vague.bytes()).all(fills_in)
}

/// Whether a tag says where a copy ends, and so is untrue of a longer game.
pub(super) fn describes_end(name: &str, value: &str) -> bool {
    ["PlyCount", "TotalPlyCount", "CurrentPosition"].iter().any(|other| name.eq_ignore_ascii_case(other))
        || value.eq_ignore_ascii_case("unterminated")
}
