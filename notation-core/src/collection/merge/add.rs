//! Adds a game to a tree.

use super::notes::Note;
use super::tree::Tree;
use crate::game::{Comment, Game, Line, Tags};
use crate::search::chapter::{Chapter, Extent, is_chapter, overruled_values, take_markers};

/// A game on its way into a tree.
struct Adding<'a> {
    tree: &'a mut Tree,
    /// Adding stops once the tree takes more bytes.
    room: usize,
    /// The game's tags; `None` if chapters are not kept.
    tags: Option<&'a Tags>,
    /// Those tags without the result, once a marker has needed them.
    name: Option<Chapter>,
    /// The index of the chapter that the game itself is.
    own_chapter: Option<usize>,
    /// The chapters whose markers the line has passed, in a game that is itself a merged tree.
    marked: Vec<usize>,
}

/// The last move of a line that was added.
struct LineEnd {
    branch: usize,
    /// Whether a marker on it says that a game ends there.
    has_game: bool,
}

impl Tree {
    /// Adds the first `plies` of each of a game's lines, or as much as fits in `room` bytes.
    pub(super) fn add(&mut self, game: &Game, plies: usize, keeps_chapters: bool, room: usize) {
        let (line, is_chapter) = (game.movetext().line(), is_chapter(game));
        let is_cut = line.nodes().len() > plies;
        self.keep_shared(game.tags(), game.outcome(), is_cut);
        self.has_analysis |= is_chapter;
        self.notes.add(0, game.escape_lines.iter().cloned().map(Note::EscapeLine));
        let tags = keeps_chapters.then(|| game.tags());
        let own_chapter = tags.filter(|_| is_chapter).map(|tags| self.chapters.index_of(&Chapter::of(tags)));
        let mut adding = Adding { tree: self, room, tags, name: None, own_chapter, marked: Vec::new() };
        let start = adding.add_comments(0, line.comments());
        let end = adding.add_line(start, line, &[], plies);
        self.notes.add(end.branch, line.comments_after().iter().cloned().map(Note::After));
        if keeps_chapters && (is_chapter || !is_cut) {
            self.notes.add(end.branch, overruled_values(game).map(Note::After));
        }
        if keeps_chapters
            && !is_cut
            && !end.has_game
            && let Some(finished) = Chapter::of_finished(game.tags())
        {
            self.chapters.add_game(finished, end.branch);
        }
    }
}

impl Adding<'_> {
    /// Hangs a line from `end`, with the comments of `lead` before its first move.
    fn add_line(&mut self, mut end: LineEnd, line: &Line, mut lead: &[Comment], plies: usize) -> LineEnd {
        for (node, plies_left) in line.nodes().iter().zip((1..=plies).rev()) {
            if self.tree.bytes() > self.room {
                return end;
            }
            let branch = self.tree.reply(end.branch, node.san());
            if lead.is_empty() && !node.may_have_notes() {
                end = LineEnd { branch, has_game: false };
                continue;
            }
            let before = std::mem::take(&mut lead).iter().chain(node.comments_before());
            self.tree.notes.add(branch, before.cloned().map(Note::Before));
            self.tree.notes.add(branch, node.nags().iter().copied().map(Note::Nag));
            let (parent, outer_chapters) = (end.branch, self.marked.len());
            end = self.add_comments(branch, node.comments());
            // The chapters that are marked on a move do not have the variations in its place.
            let own_chapters = self.marked.split_off(outer_chapters);
            for variation in node.variations() {
                let start = LineEnd { branch: parent, has_game: false };
                self.add_line(start, variation, variation.comments(), plies_left);
                self.marked.truncate(outer_chapters);
                self.tree.notes.add(branch, variation.comments_after().iter().cloned().map(Note::After));
            }
            self.marked.extend(own_chapters);
        }
        let own_chapter = self.own_chapter.filter(|_| self.marked.is_empty() && !end.has_game);
        for chapter in self.marked.iter().copied().chain(own_chapter) {
            self.tree.chapters.add_end(chapter, end.branch);
        }
        end
    }

    /// Adds the comments after a branch. Their markers are taken out, to be placed anew when the tree is finished:
    /// left where they are, they would also claim the lines that other games add.
    fn add_comments(&mut self, branch: usize, comments: &[Comment]) -> LineEnd {
        let (mut markers, mut has_game) = (Vec::new(), false);
        let rest = comments.iter().filter_map(|comment| match self.tags {
            Some(_) => take_markers(comment, &mut markers),
            None => Some(comment.clone()),
        });
        self.tree.notes.add(branch, rest.map(Note::After));
        for marker in markers {
            let Some(tags) = self.tags.filter(|_| self.tree.bytes() <= self.room) else { break };
            let name = self.name.get_or_insert_with(|| Chapter::of(tags));
            let (chapter, chapters) = (name.with(&marker.tags), &mut self.tree.chapters);
            match marker.extent {
                Extent::AllLines => self.marked.push(chapters.index_of(&chapter)),
                Extent::EndsHere => {
                    let index = chapters.index_of(&chapter);
                    chapters.add_end(index, branch);
                }
                Extent::Game => {
                    chapters.add_game(chapter, branch);
                    has_game = true;
                }
            }
        }
        LineEnd { branch, has_game }
    }
}
