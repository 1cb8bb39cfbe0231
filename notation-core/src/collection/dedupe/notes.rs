//! Gives a game the comments, commands, NAGs, variations and `%` lines that only its copies have.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::conflict::Conflict;
use crate::collection::hash::hash;
use crate::game::{Comment, Game, Line, Movetext, Node};

/// How many of a move's variations are searched for one that a new variation continues, so that the time stays linear.
const SEARCHED_VARIATIONS: usize = 64;

/// The kept game's notes, and those that it has gained so far.
pub(super) struct JoinedNotes {
    line: Line,
    escape_lines: Vec<String>,
    seen: SeenNotes,
}

/// Where a note stands.
#[derive(Clone, Copy, Default, Hash)]
struct NotePlace {
    /// A hash of the moves that lead there, so that it is the same however the variations are nested.
    path: u64,
    ply: usize,
}

#[derive(Default)]
struct SeenNotes {
    /// A hash of each move and note with its place.
    hashes: HashSet<u64>,
    /// By a hash of its place and name, the value of each command.
    commands: HashMap<u64, String>,
    conflicts: Vec<Conflict>,
}

impl JoinedNotes {
    pub fn new(mut kept: Game) -> JoinedNotes {
        let mut seen = SeenNotes::default();
        seen.new_in_main_line(kept.movetext().line());
        seen.hashes.extend(kept.escape_lines.iter().map(|line| hash(line.trim_end())));
        seen.conflicts.clear();
        JoinedNotes { escape_lines: mem::take(&mut kept.escape_lines), line: kept.into_parts().1.into_line(), seen }
    }

    /// Takes what is new in a copy, whose main line begins the kept game's. Says whether anything was.
    pub fn add(&mut self, copy: &Game, conflicts: &mut Vec<Conflict>) -> bool {
        let (theirs, known) = (copy.movetext().line(), self.escape_lines.len());
        let mut new = self.seen.new_in_main_line(theirs);
        let escape_lines = copy.escape_lines.iter().filter(|line| self.seen.hashes.insert(hash(line.trim_end())));
        self.escape_lines.extend(escape_lines.cloned());
        conflicts.append(&mut self.seen.conflicts);
        let has_gained = new != Line::new() || self.escape_lines.len() > known;

        // A comment after a cut copy's result is about the move at which that copy ends.
        let is_cut = theirs.nodes().len() < self.line.nodes().len();
        let closing = if is_cut { mem::take(new.comments_after_mut()) } else { Vec::new() };
        graft(&mut self.line, new);
        for comment in closing {
            match theirs.nodes().len().checked_sub(1) {
                Some(last) => self.line.nodes_mut()[last].add_comment(comment),
                None => self.line.comments_mut().push(comment),
            }
        }
        has_gained
    }

    /// `kept` with these notes in place of its own.
    pub fn onto(&self, kept: &Game) -> Option<Game> {
        let movetext = Movetext::from_line(self.line.clone(), kept.outcome());
        let mut game = Game::from_parts(kept.tags().clone(), movetext).ok()?;
        game.escape_lines.clone_from(&self.escape_lines);
        Some(game)
    }
}

impl NotePlace {
    fn after(self, node: &Node) -> NotePlace {
        NotePlace { path: hash((self.path, node.san().bits())), ply: self.ply + 1 }
    }

    /// The place of the comments that introduce this move.
    fn before(self, node: &Node) -> NotePlace {
        NotePlace { path: hash(self.after(node).path), ..self }
    }
}

/// Each `new_` method gives what has not been seen yet, and counts it as seen from then on.
impl SeenNotes {
    fn new_in_main_line(&mut self, line: &Line) -> Line {
        let start = NotePlace::default();
        let mut new = self.new_in_line(line, start, start);
        let end = line.nodes().iter().fold(start, NotePlace::after);
        *new.comments_after_mut() = self.new_comments(line.comments_after(), end);
        new
    }

    /// The moves go as far as the last one that is new or has a new note.
    fn new_in_line(&mut self, line: &Line, mut place: NotePlace, opening: NotePlace) -> Line {
        let mut new = Line::new();
        *new.comments_mut() = self.new_comments(line.comments(), opening);
        let mut len = usize::from(!new.comments().is_empty());
        for node in line.nodes() {
            let (mut notes, after) = (self.new_on_move(node, place), place.after(node));
            for variation in node.variations() {
                let opening = variation.nodes().first().map_or(place, |first| place.before(first));
                let mut new_variation = self.new_in_line(variation, place, opening);
                *new_variation.comments_after_mut() = self.new_comments(variation.comments_after(), after);
                notes.attach_variation(new_variation);
            }
            if self.hashes.insert(after.path) || notes != Node::new(node.san()) {
                len = new.nodes().len() + 1;
            }
            new.nodes_mut().push(notes);
            place = after;
        }
        new.nodes_mut().truncate(len);
        new
    }

    fn new_on_move(&mut self, node: &Node, place: NotePlace) -> Node {
        let (mut new, after) = (Node::new(node.san()), place.after(node));
        for comment in self.new_comments(node.comments_before(), place.before(node)) {
            new.add_comment_before(comment);
        }
        for &nag in node.nags().iter().filter(|nag| self.hashes.insert(hash((after, nag.number())))) {
            new.add_nag(nag);
        }
        self.new_comments(node.comments(), after).into_iter().for_each(|comment| new.add_comment(comment));
        new
    }

    fn new_comments(&mut self, comments: &[Comment], place: NotePlace) -> Vec<Comment> {
        let prose: Vec<_> = comments.iter().map(|comment| comment.without_commands(|_| true)).collect();
        let hash_words = |comments: &[Comment]| {
            let words = comments.iter().flat_map(|comment| comment.as_str().split_whitespace());
            words.fold(hash(place), |before, word| hash((before, word)))
        };
        // Some programs join a move's comments into one.
        let joined = hash_words(&prose);
        let (is_all_seen, mut new) = (self.hashes.contains(&joined), Vec::new());
        for (comment, prose) in comments.iter().zip(prose.chunks(1)) {
            let words = prose[0].as_str();
            let has_new_words = !words.is_empty() && self.hashes.insert(hash_words(prose)) && !is_all_seen;
            let mut is_all_new = has_new_words || words.is_empty();
            let mut text = if has_new_words { words.to_owned() } else { String::new() };
            for command in comment.commands() {
                let value = self.new_value(command.name(), command.value(), place);
                is_all_new &= value.as_deref() == Some(command.value());
                text.extend(value.map(|value| format!(" [%{} {value}]", command.name())));
            }
            new.extend((!text.is_empty()).then(|| if is_all_new { comment.clone() } else { text.into() }));
        }
        if !prose.is_empty() {
            self.hashes.insert(joined);
        }
        new
    }

    /// What a command adds, if anything.
    fn new_value(&mut self, name: &str, value: &str, place: NotePlace) -> Option<String> {
        // Each arrow and each marked square is a note of its own, so two lists of them do not conflict.
        if matches!(name, "cal" | "csl") {
            let marks = value.split(',').map(str::trim).filter(|mark| self.hashes.insert(hash((place, name, mark))));
            let marks: Vec<_> = marks.collect();
            return (!marks.is_empty()).then(|| marks.join(","));
        }
        let (command, with_value) = (hash((place, name)), hash((place, name, value)));
        match self.commands.get(&command) {
            Some(_) if self.hashes.contains(&with_value) => None,
            Some(kept) => {
                let (name, kept) = (format!("%{name}"), Some(kept.clone()));
                self.conflicts.push(Conflict { name, ply: Some(place.ply), kept, removed: value.into() });
                None
            }
            None => {
                self.hashes.insert(with_value);
                self.commands.insert(command, value.into());
                Some(value.into())
            }
        }
    }
}

/// Adds to `line` the notes of `new`. The moves of one begin those of the other.
fn graft(line: &mut Line, mut new: Line) {
    line.comments_mut().append(new.comments_mut());
    line.comments_after_mut().append(new.comments_after_mut());
    let mut new_nodes = mem::take(new.nodes_mut()).into_iter();
    for (node, mut new) in line.nodes_mut().iter_mut().zip(&mut new_nodes) {
        new.comments_before().iter().for_each(|comment| node.add_comment_before(comment.clone()));
        new.nags().iter().for_each(|&nag| node.add_nag(nag));
        new.comments().iter().for_each(|comment| node.add_comment(comment.clone()));
        for variation in new.variations_mut().iter_mut().map(mem::take) {
            let has_same_moves =
                |other: &&mut Line| other.nodes().iter().zip(variation.nodes()).all(|(a, b)| a.san() == b.san());
            match node.variations_mut().iter_mut().take(SEARCHED_VARIATIONS).find(has_same_moves) {
                Some(other) => graft(other, variation),
                None => node.attach_variation(variation),
            }
        }
    }
    line.nodes_mut().extend(new_nodes);
}
