//! Says which lines of a tree came from which game, with as few markers as it can.

use std::collections::{BTreeMap, HashSet};

use super::chapters::Chapters;
use super::notes::Note;
use super::tree::Tree;
use crate::game::Comment;
use crate::search::chapter::Extent;

impl Tree {
    /// Adds a marker for each chapter and game. It gives up once the tree takes more than `room` bytes.
    pub(super) fn mark_chapters(&mut self, room: usize) {
        let Chapters { ends: chapters, games, .. } = std::mem::take(&mut self.chapters);
        let parents = if chapters.is_empty() { Vec::new() } else { self.parents() };
        let all_ends: HashSet<_> = chapters.iter().flat_map(|(_, ends)| ends).copied().collect();
        for (chapter, ends) in chapters {
            let (leaves, inner): (Vec<_>, Vec<_>) =
                ends.into_iter().partition(|&end| self.replies(end).next().is_none());
            let marked = [(Extent::AllLines, self.roots_of(leaves, &parents, &all_ends)), (Extent::EndsHere, inner)];
            for (extent, branches) in marked {
                let marker = chapter.marker(extent, &self.tags);
                branches.into_iter().for_each(|branch| self.mark(branch, marker.clone(), room));
            }
        }
        let main_end = std::iter::successors(Some(0), |&branch| self.replies(branch).next()).last();
        let has_one_main_game = games.iter().filter(|&&(branch, _)| Some(branch) == main_end).count() == 1;
        for (branch, game) in games {
            // The tree's own tags and result are those of the game that ends its main line.
            if !(has_one_main_game && Some(branch) == main_end && game.is_told_by(&self.tags)) {
                self.mark(branch, game.marker(Extent::Game, &self.tags), room);
            }
        }
    }

    fn mark(&mut self, branch: usize, marker: Option<Comment>, room: usize) {
        if self.bytes() <= room {
            self.notes.add(branch, marker.map(Note::After));
        }
    }

    /// The fewest branches that lead to these leaves and to no other. None is at or before a branch where a
    /// shorter line ends, since a marker there would claim that line too.
    fn roots_of(&self, leaves: Vec<usize>, parents: &[usize], ends: &HashSet<usize>) -> Vec<usize> {
        // By parent, the replies that lead to these leaves alone. A reply's index is above its parent's, so taking the
        // highest parent first finds its list complete.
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
