//! The comments, NAGs and `%` lines of a tree.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use foldhash::fast::FixedState;

use super::size;
use crate::game::Comment;
use crate::values::Nag;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Note {
    Before(Comment),
    Nag(Nag),
    After(Comment),
    EscapeLine(String),
}

/// Holds each note once for its branch. One hash table serves all branches, since the first moves of a dump gather
/// thousands of clock times and most later moves have one.
#[derive(Clone, Debug, Default)]
pub(super) struct Notes {
    /// By branch and note, how many notes came before it.
    order: HashMap<(usize, Note), u32, FixedState>,
    pub bytes: usize,
}

impl Notes {
    pub fn add(&mut self, branch: usize, notes: impl IntoIterator<Item = Note>) {
        for note in notes {
            let place = self.order.len() as u32;
            if let Entry::Vacant(entry) = self.order.entry((branch, note)) {
                self.bytes += size::of_note(match &entry.key().1 {
                    Note::Before(comment) | Note::After(comment) => comment.as_str(),
                    Note::EscapeLine(line) => line,
                    Note::Nag(_) => "",
                });
                entry.insert(place);
            }
        }
    }

    /// Each NAG with its branch, sorted by both.
    pub fn nags(&self) -> Vec<(usize, Nag)> {
        let nag = |(branch, note): &(usize, Note)| if let Note::Nag(nag) = note { Some((*branch, *nag)) } else { None };
        let mut nags: Vec<_> = self.order.keys().filter_map(nag).collect();
        nags.sort_unstable_by_key(|&(branch, nag)| (branch, nag.number()));
        nags
    }

    /// The notes in order of their branches, and those of one branch in the order in which they were added.
    pub fn into_sorted(self) -> impl Iterator<Item = (usize, Note)> {
        let mut notes = Vec::from_iter(self.order);
        notes.sort_unstable_by_key(|&((branch, _), place)| (branch, place));
        notes.into_iter().map(|(note, _)| note)
    }
}

/// The items of one branch, in a list that is sorted by branch.
pub(super) fn of_branch<T>(sorted: &[(usize, T)], branch: usize) -> impl Iterator<Item = &T> {
    let first = sorted.partition_point(|&(other, _)| other < branch);
    sorted[first..].iter().take_while(move |&&(other, _)| other == branch).map(|(_, item)| item)
}
