//! Remembers which lines of a tree came from which game, and says so with as few markers as it can.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::notes::Note;
use super::size;
use super::tree::Tree;
use crate::game::Comment;
use crate::search::chapter::{Chapter, Extent};

#[derive(Clone, Debug, Default)]
pub(super) struct Chapters {
    /// In the order in which they were met, each with the branches at which its lines end.
    pub ends: Vec<(Chapter, BTreeSet<usize>)>,
    indexes: HashMap<Chapter, usize>,
    /// The games that have a result, each with the branch at which its main line ends.
    pub games: BTreeSet<(usize, Chapter)>,
    pub bytes: usize,
}

impl Chapters {
    pub fn index_of(&mut self, chapter: &Chapter) -> usize {
        self.indexes.get(chapter).copied().unwrap_or_else(|| {
            self.bytes += size::of_tags(chapter.tags());
            self.indexes.insert(chapter.clone(), self.ends.len());
            self.ends.push((chapter.clone(), BTreeSet::new()));
            self.ends.len() - 1
        })
    }

    pub fn add_end(&mut self, chapter: usize, branch: usize) {
        self.bytes += size::LINE_END * usize::from(self.ends[chapter].1.insert(branch));
    }

    pub fn add_game(&mut self, game: Chapter, branch: usize) {
        let bytes = size::of_tags(game.tags());
        self.bytes += bytes * usize::from(self.games.insert((branch, game)));
    }
}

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
