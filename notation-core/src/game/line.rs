//! The tree of moves, with no board: what is written, legal or not.

use std::fmt;

use smallvec::SmallVec;

use super::Comment;
use super::comment::remove_commands;
use super::meaning::Meaning;
use crate::chess::{Color, Position, San};
use crate::diagnostic::Diagnostic;
use crate::stack::descend;
use crate::syntax::DEPTH_CEILING;
use crate::values::{Arrow, CLOCK_COMMANDS, Clock, Eval, Highlight, Nag, Outcome, Readings};

/// The main line with all that hangs from it, and the result.
///
/// It is only parsed. [`Game::from_parts`](crate::Game::from_parts) checks that its moves are legal.
#[derive(Clone, Debug, Default)]
pub struct Movetext {
    pub(super) line: Line,
    pub(super) outcome: Outcome,
    /// The plies before the first move. It only numbers the moves, so equality ignores it.
    pub(super) first_ply: u64,
}

/// A sequence of moves: the main line or a variation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub(super) comments: Vec<Comment>,
    pub(super) nodes: Vec<Node>,
    pub(super) comments_after: Vec<Comment>,
}

/// A move with its annotations and its alternatives.
#[derive(Clone)]
pub struct Node {
    pub(super) san: San,
    pub(super) meaning: Meaning,
    pub(super) comments: SmallVec<[Comment; 1]>,
    /// Most moves have none of these, and stay small.
    pub(super) extras: Option<Box<Extras>>,
}

#[derive(Default)]
pub(super) struct Extras {
    pub nags: SmallVec<[Nag; 16]>,
    pub comments_before: Vec<Comment>,
    pub variations: Vec<Line>,
}

impl Clone for Extras {
    fn clone(&self) -> Extras {
        let variations = descend(|| self.variations.clone());
        Extras { nags: self.nags.clone(), comments_before: self.comments_before.clone(), variations }
    }
}

impl Drop for Extras {
    fn drop(&mut self) {
        descend(|| self.variations.clear());
    }
}

pub(super) fn ply_number(fullmove: u32, black: bool) -> u64 {
    2 * u64::from(fullmove.saturating_sub(1)) + u64::from(black)
}

/// The plies before the first move from this position.
pub(super) fn first_ply_of(start: &Position) -> u64 {
    ply_number(start.fullmove_number(), start.turn() == Color::Black)
}

impl Movetext {
    /// A main line and its result.
    pub fn from_line(line: Line, outcome: Outcome) -> Movetext {
        Movetext { line, outcome, first_ply: 0 }
    }

    /// The main line.
    pub fn line(&self) -> &Line {
        &self.line
    }

    /// The main line, to keep or to change.
    pub fn into_line(self) -> Line {
        self.line
    }

    /// The result at its end; unknown if there was none.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }
}

impl PartialEq for Movetext {
    fn eq(&self, other: &Movetext) -> bool {
        self.outcome == other.outcome && self.line == other.line
    }
}

impl Eq for Movetext {}

impl Line {
    /// A line with no moves.
    pub fn new() -> Line {
        Line::default()
    }

    /// The moves, in order.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The comments at its start.
    pub fn comments(&self) -> &[Comment] {
        &self.comments
    }

    /// The comments after a variation's `)`, or after the main line's result.
    pub fn comments_after(&self) -> &[Comment] {
        &self.comments_after
    }

    /// How deep variations are nested in it.
    pub(super) fn depth(&self) -> usize {
        let mut deepest = 0;
        for variation in self.nodes.iter().flat_map(Node::variations) {
            deepest = deepest.max(descend(|| variation.depth()) + 1);
        }
        deepest
    }

    /// The moves, to change.
    pub fn nodes_mut(&mut self) -> &mut Vec<Node> {
        &mut self.nodes
    }

    /// The comments at its start, to change.
    pub fn comments_mut(&mut self) -> &mut Vec<Comment> {
        &mut self.comments
    }

    /// The comments after its end, to change.
    pub fn comments_after_mut(&mut self) -> &mut Vec<Comment> {
        &mut self.comments_after
    }
}

impl FromIterator<Node> for Line {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Line {
        Line { nodes: nodes.into_iter().collect(), ..Line::default() }
    }
}

impl Node {
    /// A move with no annotations.
    #[inline]
    pub fn new(san: San) -> Node {
        Node { san, meaning: Meaning::default(), comments: SmallVec::new(), extras: None }
    }

    /// The move.
    #[inline]
    pub fn san(&self) -> San {
        self.san
    }

    /// Its glyphs; `!?` and the like are among them.
    #[inline]
    pub fn nags(&self) -> &[Nag] {
        self.extras.as_ref().map_or(&[], |extras| &extras.nags)
    }

    /// The comments after the move.
    #[inline]
    pub fn comments(&self) -> &[Comment] {
        &self.comments
    }

    /// The comments between the move's number and the move.
    #[inline]
    pub fn comments_before(&self) -> &[Comment] {
        self.extras.as_ref().map_or(&[], |extras| &extras.comments_before)
    }

    /// The lines that could have been played in place of this move.
    #[inline]
    pub fn variations(&self) -> &[Line] {
        self.extras.as_ref().map_or(&[], |extras| &extras.variations)
    }

    /// Whether it may have a glyph, a comment or a variation. Most moves have none.
    #[inline]
    pub(crate) fn may_have_notes(&self) -> bool {
        self.extras.is_some() || !self.comments.is_empty()
    }

    /// Adds a glyph.
    pub fn add_nag(&mut self, nag: Nag) {
        self.extras().nags.push(nag);
    }

    /// Adds a comment after the move.
    #[inline]
    pub fn add_comment(&mut self, comment: impl Into<Comment>) {
        self.comments.push(comment.into());
    }

    /// Adds a comment before the move.
    pub fn add_comment_before(&mut self, comment: impl Into<Comment>) {
        self.extras().comments_before.push(comment.into());
    }

    /// Adds an alternative to this move. Of a line with no moves, only the comments are kept.
    ///
    /// It is an error if variations would be nested more than 1,000 deep.
    pub fn add_variation(&mut self, variation: Line) -> Result<(), Diagnostic> {
        if variation.depth() >= DEPTH_CEILING {
            return Err(super::too_deep());
        }
        self.attach_variation(variation);
        Ok(())
    }

    /// The caller keeps to the ceiling on depth, on which every recursion over a tree relies.
    pub(crate) fn attach_variation(&mut self, variation: Line) {
        if !variation.nodes.is_empty() {
            return self.extras().variations.push(variation);
        }
        variation
            .comments
            .into_iter()
            .chain(variation.comments_after)
            .for_each(|comment| self.add_last_comment(comment));
    }

    /// Adds a comment after all that belongs to this move, its variations included.
    #[inline]
    pub(super) fn add_last_comment(&mut self, comment: Comment) {
        match self.extras.as_mut().and_then(|extras| extras.variations.last_mut()) {
            Some(variation) => variation.comments_after.push(comment),
            None => self.comments.push(comment),
        }
    }

    pub(crate) fn variations_mut(&mut self) -> &mut [Line] {
        self.extras.as_mut().map_or(&mut [], |extras| &mut extras.variations)
    }

    pub(super) fn take_variations(&mut self) -> Vec<Line> {
        self.extras.as_mut().map(|extras| std::mem::take(&mut extras.variations)).unwrap_or_default()
    }

    pub(super) fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// The mover's clock after the move, from `[%clk]`, `[%clkc]` or an engine's report.
    ///
    /// `1:59` is hours and minutes if the game that the node was read with shows that.
    pub fn clock(&self) -> Option<Clock> {
        self.meaning.clock(&self.readings())
    }

    /// The time spent on the move, from `[%emt]` or an engine's report.
    pub fn elapsed(&self) -> Option<Clock> {
        self.readings().elapsed
    }

    /// The evaluation after the move, from White's side, whichever side its game's comments give it from.
    ///
    /// It comes from `[%eval]`, or from an engine's report that the game had when it was read or put together.
    pub fn eval(&self) -> Option<Eval> {
        self.meaning.eval(&self.readings())
    }

    /// The arrows of `[%cal]`.
    pub fn arrows(&self) -> Vec<Arrow> {
        self.command_values("cal").flat_map(|marks| marks.split(',')).filter_map(Arrow::parse).collect()
    }

    /// The marked squares of `[%csl]`.
    pub fn highlights(&self) -> Vec<Highlight> {
        self.command_values("csl").flat_map(|marks| marks.split(',')).filter_map(Highlight::parse).collect()
    }

    /// Sets `[%clk]`.
    pub fn set_clock(&mut self, clock: Clock) {
        self.retain_comments(|comment| remove_commands(comment, CLOCK_COMMANDS));
        self.add_command("clk", clock);
    }

    /// Sets `[%emt]`.
    pub fn set_elapsed(&mut self, elapsed: Clock) {
        self.set_command("emt", elapsed);
    }

    /// Sets `[%eval]`.
    pub fn set_eval(&mut self, eval: Eval) {
        self.meaning.forget_eval();
        self.set_command("eval", eval);
    }

    /// The comments after the move, also those that follow its variations.
    pub(crate) fn comments_after_move(&self) -> impl Iterator<Item = &Comment> {
        self.comments.iter().chain(self.variations().iter().flat_map(Line::comments_after))
    }

    pub(crate) fn readings(&self) -> Readings {
        let mut readings = Readings::default();
        for text in self.comments_after_move().map(Comment::as_str) {
            readings.read(text.as_bytes(), 0..text.len(), drop);
        }
        readings
    }

    fn command_values(&self, name: &str) -> impl Iterator<Item = &str> {
        let commands = self.comments_after_move().flat_map(Comment::commands);
        commands.filter(move |command| command.name == name).map(|command| command.value)
    }

    /// Keeps, of the comments after the move and after its variations, those that pass the test.
    pub(super) fn retain_comments(&mut self, mut keep: impl FnMut(&mut Comment) -> bool) {
        self.comments.retain(&mut keep);
        for variation in self.extras.iter_mut().flat_map(|extras| &mut extras.variations) {
            variation.comments_after.retain_mut(&mut keep);
        }
    }

    fn set_command(&mut self, name: &str, value: impl fmt::Display) {
        self.retain_comments(|comment| remove_commands(comment, &[name]));
        self.add_command(name, value);
    }

    /// The command joins a comment that holds only commands, or else gets one of its own.
    pub(super) fn add_command(&mut self, name: &str, value: impl fmt::Display) {
        let only_commands = |comment: &&mut Comment| comment.without_commands(|_| true).as_str().is_empty();
        match self.comments.first_mut().filter(only_commands) {
            Some(comment) => *comment = format!("{comment} [%{name} {value}]").into(),
            None => self.comments.insert(0, format!("[%{name} {value}]").into()),
        }
    }

    fn parts(&self) -> (San, &[Nag], &[Comment], &[Comment], &[Line]) {
        (self.san, self.nags(), self.comments_before(), self.comments(), self.variations())
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        descend(|| self.parts() == other.parts())
    }
}

impl Eq for Node {}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (san, nags, before, comments, variations) = self.parts();
        let mut node = f.debug_struct("Node");
        node.field("san", &san).field("nags", &nags).field("comments_before", &before);
        node.field("comments", &comments).field("variations", &variations).finish()
    }
}
