//! The merged moves and notes of the games that start from one position.

use std::collections::{HashMap, HashSet};

use super::chapters::{Chapters, OpenChapters};
use crate::chess::{Position, PositionKey, San};
use crate::diagnostic::Diagnostic;
use crate::game::{Comment, Game, Line, Movetext, Node, Tags, too_deep};
use crate::search::chapter::is_chapter;
use crate::syntax::DEPTH_CEILING;
use crate::values::{Nag, Outcome};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Start {
    Played { position: PositionKey, is_chess960: bool },
    Unplayed { variant: Option<String>, fen: Option<String> },
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub tags: Tags,
    pub outcome: Outcome,
    pub start: Option<Position>,
    /// Branch 0 is the root, which has no move, so 0 also stands for "none". A reply comes after its parent.
    pub branches: Vec<Branch>,
    pub notes: HashMap<usize, Vec<Note>>,
    /// The same notes again, since the first moves of a dump gather thousands of clock times.
    noted: HashSet<(usize, Note)>,
    /// Whether any of its games is more than the record of a game.
    pub has_analysis: bool,
    pub chapters: Chapters,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Branch {
    pub san: Option<San>,
    first_reply: usize,
    next_alternative: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Note {
    Before(Comment),
    Nag(Nag),
    After(Comment),
    EscapeLine(String),
}

impl Start {
    pub fn of(position: &Position) -> Start {
        Start::Played { position: position.key(), is_chess960: position.is_chess960() }
    }

    pub fn of_game(game: &Game) -> Start {
        game.start_position().map(Start::of).unwrap_or_else(|| {
            let [variant, fen] = ["Variant", "FEN"].map(|name| game.tag(name).map(str::to_owned));
            Start::Unplayed { variant, fen }
        })
    }
}

impl Tree {
    /// A tree with a game's tags and start, and none of its moves yet.
    pub fn new(game: &Game) -> Tree {
        Tree {
            tags: game.tags().clone(),
            outcome: game.outcome(),
            start: game.start_position().cloned(),
            branches: vec![Branch::default()],
            notes: HashMap::new(),
            noted: HashSet::new(),
            has_analysis: false,
            chapters: Chapters::default(),
        }
    }

    pub fn add(&mut self, game: &Game, plies: usize, keeps_chapters: bool) {
        let line = game.movetext().line();
        self.keep_shared(game.tags(), if line.nodes().len() > plies { Outcome::Unknown } else { game.outcome() });
        let is_chapter = is_chapter(game);
        self.has_analysis |= is_chapter;
        let mut open = OpenChapters::new(game.tags(), keeps_chapters, is_chapter);
        let marked = self.note_comments(0, line.comments(), &open);
        open.marked.extend(marked);
        self.note(0, game.escape_lines.iter().cloned().map(Note::EscapeLine));
        let end = self.add_line(0, line, &[], plies, &mut open);
        self.note(end, line.comments_after().iter().cloned().map(Note::After));
    }

    /// Drops the tags and the result that another game does not have too.
    pub fn keep_shared(&mut self, tags: &Tags, outcome: Outcome) {
        self.tags.retain(|name, value| match name {
            "FEN" | "SetUp" | "Variant" => true,
            "PlyCount" | "Result" => false,
            _ => tags.get(name) == Some(value),
        });
        if outcome != self.outcome {
            self.outcome = Outcome::Unknown;
        }
    }

    /// Hangs a line from a branch, with `lead` before its first move, and gives its last branch.
    fn add_line(
        &mut self,
        mut parent: usize,
        line: &Line,
        mut lead: &[Comment],
        plies: usize,
        open: &mut OpenChapters,
    ) -> usize {
        let outer_chapters = open.marked.len();
        for (node, plies_left) in line.nodes().iter().zip((1..=plies).rev()) {
            let (branch, marked) = self.add_move(parent, node, std::mem::take(&mut lead), open);
            for variation in node.variations() {
                self.add_line(parent, variation, variation.comments(), plies_left, open);
                self.note(branch, variation.comments_after().iter().cloned().map(Note::After));
            }
            open.marked.extend(marked);
            parent = branch;
        }
        self.chapters.end_line(parent, open);
        open.marked.truncate(outer_chapters);
        parent
    }

    /// Gives the move's branch, and the chapters that are marked on it.
    fn add_move(
        &mut self,
        parent: usize,
        node: &Node,
        lead: &[Comment],
        open: &mut OpenChapters,
    ) -> (usize, Vec<usize>) {
        let branch = self.reply(parent, node.san());
        self.note(branch, lead.iter().chain(node.comments_before()).cloned().map(Note::Before));
        self.note(branch, node.nags().iter().copied().map(Note::Nag));
        (branch, self.note_comments(branch, node.comments(), open))
    }

    /// The branch of this move after `parent`, which is made if it is new.
    pub fn reply(&mut self, parent: usize, san: San) -> usize {
        let (mut last, new) = (0, self.branches.len());
        for reply in self.replies(parent) {
            if self.branches[reply].san == Some(san) {
                return reply;
            }
            last = reply;
        }
        match last {
            0 => self.branches[parent].first_reply = new,
            _ => self.branches[last].next_alternative = new,
        }
        self.branches.push(Branch { san: Some(san), ..Branch::default() });
        new
    }

    pub fn replies(&self, parent: usize) -> impl Iterator<Item = usize> {
        let first = self.branches[parent].first_reply;
        std::iter::successors(Some(first), |&reply| Some(self.branches[reply].next_alternative))
            .take_while(|&reply| reply != 0)
    }

    /// By branch, the one that it replies to.
    pub fn parents(&self) -> Vec<usize> {
        let mut parents = vec![0; self.branches.len()];
        (0..parents.len()).for_each(|parent| self.replies(parent).for_each(|reply| parents[reply] = parent));
        parents
    }

    /// Visits each branch before its replies, with its ply and the position after it. Nothing, if the moves are not played.
    pub fn visit_positions(&self, mut visit: impl FnMut(usize, usize, &Position)) {
        let mut pending = Vec::from_iter(self.start.clone().map(|start| (0, 0, start)));
        while let Some((branch, ply, position)) = pending.pop() {
            visit(branch, ply, &position);
            let first = pending.len();
            pending.extend(self.replies(branch).filter_map(|reply| {
                let mut after = position.clone();
                after.play_san(self.branches[reply].san?).ok()?;
                Some((reply, ply + 1, after))
            }));
            pending[first..].reverse();
        }
    }

    pub fn note(&mut self, branch: usize, notes: impl Iterator<Item = Note>) {
        for note in notes {
            if self.noted.insert((branch, note.clone())) {
                self.notes.entry(branch).or_default().push(note);
            }
        }
    }

    pub fn into_game(mut self) -> Result<Game, Diagnostic> {
        self.mark_chapters();
        self.noted = HashSet::new();
        let (mut line, mut escape_lines) = (Line::new(), Vec::new());
        for note in self.notes.remove(&0).unwrap_or_default() {
            match note {
                Note::Before(comment) | Note::After(comment) => line.comments_mut().push(comment),
                Note::EscapeLine(text) => escape_lines.push(text),
                Note::Nag(_) => {}
            }
        }
        self.continue_line(&mut line, 0, 0)?;
        let mut game = Game::from_parts(self.tags, Movetext::from_line(line, self.outcome))?;
        game.escape_lines = escape_lines;
        Ok(game)
    }

    /// Adds the first replies from `parent` on, each with the others as its variations.
    fn continue_line(&self, line: &mut Line, mut parent: usize, depth: usize) -> Result<(), Diagnostic> {
        if depth > DEPTH_CEILING {
            return Err(too_deep());
        }
        while let Some(mut node) = self.node(self.branches[parent].first_reply, None) {
            for alternative in self.replies(parent).skip(1) {
                let mut variation = Line::new();
                let first = self.node(alternative, Some(variation.comments_mut()));
                variation.nodes_mut().extend(first);
                self.continue_line(&mut variation, alternative, depth + 1)?;
                node.attach_variation(variation);
            }
            line.nodes_mut().push(node);
            parent = self.branches[parent].first_reply;
        }
        Ok(())
    }

    /// A branch's move with its notes. The comments before it go to `lead`, if it opens a variation.
    fn node(&self, branch: usize, mut lead: Option<&mut Vec<Comment>>) -> Option<Node> {
        let mut node = Node::new(self.branches[branch].san?);
        for note in self.notes.get(&branch).into_iter().flatten().cloned() {
            match (note, &mut lead) {
                (Note::Before(comment), Some(lead)) => lead.push(comment),
                (Note::Before(comment), None) => node.add_comment_before(comment),
                (Note::Nag(nag), _) => node.add_nag(nag),
                (Note::After(comment), _) => node.add_comment(comment),
                (Note::EscapeLine(_), _) => {}
            }
        }
        Some(node)
    }
}
