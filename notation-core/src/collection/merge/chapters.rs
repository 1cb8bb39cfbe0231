//! Remembers which lines of a tree came from which chapter or game.

use std::collections::{BTreeSet, HashMap};

use super::size;
use crate::search::chapter::Chapter;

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
