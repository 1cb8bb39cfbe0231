//! Remembers which lines of a tree came from which chapter, and says so with as few markers as can.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::tree::{Note, Tree};
use crate::game::{Comment, Tags};
use crate::search::chapter::{Chapter, Extent};

/// In the order in which they were met, each with the branches at which its lines end.
#[derive(Clone, Debug, Default)]
pub(super) struct Chapters {
    pub ends: Vec<(Chapter, BTreeSet<usize>)>,
    indexes: HashMap<Chapter, usize>,
}

/// The chapters of the line that is being added.
pub(super) struct OpenChapters {
    /// The game's own name; `None` if chapters are not kept.
    name: Option<Chapter>,
    is_chapter: bool,
    /// Those whose markers the line has passed, in a game that is itself a merged tree.
    pub marked: Vec<usize>,
}

impl OpenChapters {
    pub fn new(tags: &Tags, keeps_chapters: bool, is_chapter: bool) -> OpenChapters {
        OpenChapters { name: keeps_chapters.then(|| Chapter::of(tags)), is_chapter, marked: Vec::new() }
    }
}

impl Chapters {
    pub fn index_of(&mut self, chapter: &Chapter) -> usize {
        self.indexes.get(chapter).copied().unwrap_or_else(|| {
            self.indexes.insert(chapter.clone(), self.ends.len());
            self.ends.push((chapter.clone(), BTreeSet::new()));
            self.ends.len() - 1
        })
    }

    pub fn add_end(&mut self, chapter: usize, branch: usize) {
        self.ends[chapter].1.insert(branch);
    }

    pub fn end_line(&mut self, branch: usize, open: &OpenChapters) {
        let own = open.name.as_ref().filter(|_| open.is_chapter && open.marked.is_empty());
        let own = own.map(|name| self.index_of(name));
        open.marked.iter().copied().chain(own).for_each(|chapter| self.add_end(chapter, branch));
    }
}

impl Tree {
    /// Notes the comments after a branch, and gives the chapters that they mark for all lines through it.
    ///
    /// The markers themselves are not noted, since they would also claim the lines that other games add.
    pub(super) fn note_comments(&mut self, branch: usize, comments: &[Comment], open: &OpenChapters) -> Vec<usize> {
        let mut markers = Vec::new();
        let rest = comments.iter().filter_map(|comment| match &open.name {
            Some(name) => name.take_markers(comment, &mut markers),
            None => Some(comment.clone()),
        });
        self.note(branch, rest.map(Note::After));
        let mut marked = Vec::new();
        for (extent, chapter) in markers {
            let chapter = self.chapters.index_of(&chapter);
            match extent {
                Extent::AllLines => marked.push(chapter),
                Extent::EndsHere => self.chapters.add_end(chapter, branch),
            }
        }
        marked
    }

    /// Marks each chapter on the earliest moves after which all lines are its own.
    pub(super) fn mark_chapters(&mut self) {
        let chapters = std::mem::take(&mut self.chapters.ends);
        let parents = if chapters.is_empty() { Vec::new() } else { self.parents() };
        let all_ends: HashSet<_> = chapters.iter().flat_map(|(_, ends)| ends).copied().collect();
        for (chapter, ends) in chapters {
            let (leaves, inner): (Vec<_>, Vec<_>) =
                ends.into_iter().partition(|&end| self.replies(end).next().is_none());
            let marked = [(Extent::AllLines, self.roots_of(leaves, &parents, &all_ends)), (Extent::EndsHere, inner)];
            for (extent, branches) in marked {
                let marker = chapter.marker(extent, &self.tags).map(Note::After);
                branches.into_iter().for_each(|branch| self.note(branch, marker.clone().into_iter()));
            }
        }
    }

    /// The fewest branches that lead to these leaves and to no other, and have none of `ends` between.
    fn roots_of(&self, leaves: Vec<usize>, parents: &[usize], ends: &HashSet<usize>) -> Vec<usize> {
        // By parent, the replies that lead to no other leaf. The last parent has all of its own by then.
        let mut covered = BTreeMap::<usize, Vec<usize>>::new();
        for leaf in leaves {
            if leaf == 0 {
                return vec![0];
            }
            covered.entry(parents[leaf]).or_default().push(leaf);
        }
        let mut roots = Vec::new();
        while let Some((parent, replies)) = covered.pop_last() {
            match (replies.len() == self.replies(parent).count() && !ends.contains(&parent), parent) {
                (false, _) => roots.extend(replies),
                (true, 0) => roots.push(0),
                (true, _) => covered.entry(parents[parent]).or_default().push(parent),
            }
        }
        roots
    }
}
