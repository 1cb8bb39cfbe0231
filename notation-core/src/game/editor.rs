use super::{Comment, Game, Line, Node, too_deep, unplayed_variant};
use crate::chess::{Position, San};
use crate::diagnostic::Diagnostic;
use crate::syntax::DEPTH_CEILING;
use crate::values::{Clock, Eval, Nag};

/// A cursor that changes a game as one would on a board. It cannot add an illegal move.
///
/// ```
/// let mut game: notation_core::Game = "1. e4 e5 *".parse()?;
/// game.edit()?.rewind().play("e4")?.play("c5")?.comment("sharper").play("Nf3")?;
/// assert_eq!(game.movetext().to_string(), "1. e4 e5 (1... c5 {sharper} 2. Nf3) *");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct Editor<'a> {
    main_line: &'a mut Line,
    /// From the main line inwards: the move that each entered variation replaces, and its number there.
    path: Vec<(usize, usize)>,
    /// The moves of the current line that lie behind the cursor.
    played: usize,
    position: Position,
    earlier: Vec<Position>,
}

impl Game {
    /// An editor at the end of the main line. It is an error if the game's variant is not played.
    pub fn edit(&mut self) -> Result<Editor<'_>, Diagnostic> {
        let position = self.start.clone().ok_or_else(unplayed_variant)?;
        self.end = None;
        let mut editor =
            Editor { main_line: &mut self.movetext.line, path: Vec::new(), played: 0, position, earlier: Vec::new() };
        while editor.forward() {}
        Ok(editor)
    }
}

impl Editor<'_> {
    /// The position at the cursor.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Goes to the start of the game.
    pub fn rewind(&mut self) -> &mut Self {
        while self.back() {}
        self
    }

    /// Takes back a move, leaving a variation at its start. `false` at the start of the game.
    pub fn back(&mut self) -> bool {
        let Some(position) = self.earlier.pop() else { return false };
        self.position = position;
        self.played -= 1;
        if self.played == 0 {
            self.played = self.path.pop().map_or(0, |(replaced, _)| replaced);
        }
        true
    }

    /// Follows the current line by one move. `false` at its end.
    pub fn forward(&mut self) -> bool {
        let played = self.played;
        let next = self.line().nodes.get(played).map(Node::san);
        next.is_some_and(|san| self.play_san(san).is_ok())
    }

    /// Plays a move in SAN or UCI. It is followed if the game has it here, added if the line ends
    /// here, and otherwise starts a variation.
    pub fn play(&mut self, text: &str) -> Result<&mut Self, Diagnostic> {
        self.play_san(San::from_text(text)?)
    }

    /// The same for a move that is parsed already.
    pub fn play_san(&mut self, san: San) -> Result<&mut Self, Diagnostic> {
        let mut after = self.position.clone();
        let (_, san) = after.play_canonical(san)?;
        let (index, depth) = (self.played, self.path.len());
        let nodes = &mut self.line().nodes;
        match nodes.get_mut(index) {
            None => nodes.push(Node::new(san)),
            Some(next) if next.san == san => {}
            Some(_) if depth == DEPTH_CEILING => return Err(too_deep()),
            Some(next) => {
                let existing = next.variations().iter().position(|line| line.nodes.first().map(Node::san) == Some(san));
                let number = existing.unwrap_or(next.variations().len());
                if existing.is_none() {
                    next.attach_variation([Node::new(san)].into_iter().collect());
                }
                self.path.push((index, number));
                self.played = 0;
            }
        }
        self.played += 1;
        self.earlier.push(std::mem::replace(&mut self.position, after));
        Ok(self)
    }

    /// Adds a line in place of the last move, or changes nothing if one of its moves is illegal.
    /// The cursor stays.
    pub fn add_variation(&mut self, moves: impl IntoIterator<Item = impl AsRef<str>>) -> Result<&mut Self, Diagnostic> {
        let no_move = || Diagnostic::new(crate::code::Code::MisplacedVariation, "a variation needs a move to replace");
        let mut position = self.earlier.last().ok_or_else(no_move)?.clone();
        if self.path.len() == DEPTH_CEILING {
            return Err(too_deep());
        }
        let nodes =
            moves.into_iter().map(|text| Ok(Node::new(position.play_canonical(San::from_text(text.as_ref())?)?.1)));
        let variation = nodes.collect::<Result<Line, Diagnostic>>()?;
        Ok(self.annotate(|node| node.attach_variation(variation)))
    }

    /// Deletes the rest of the current line, with its variations.
    pub fn truncate(&mut self) -> &mut Self {
        let played = self.played;
        self.line().nodes.truncate(played);
        self
    }

    /// Adds a comment after the last move, or at the start of the game.
    pub fn comment(&mut self, comment: impl Into<Comment>) -> &mut Self {
        if self.played == 0 {
            self.main_line.comments.push(comment.into());
            return self;
        }
        self.annotate(|node| node.add_comment(comment))
    }

    /// Adds a glyph to the last move, if there is one.
    pub fn nag(&mut self, nag: Nag) -> &mut Self {
        self.annotate(|node| node.add_nag(nag))
    }

    /// Sets the `[%clk]` of the last move, if there is one.
    pub fn clock(&mut self, clock: Clock) -> &mut Self {
        self.annotate(|node| node.set_clock(clock))
    }

    /// Sets the `[%eval]` of the last move, if there is one.
    pub fn eval(&mut self, eval: Eval) -> &mut Self {
        self.annotate(|node| node.set_eval(eval))
    }

    fn annotate(&mut self, change: impl FnOnce(&mut Node)) -> &mut Self {
        if let Some(last) = self.played.checked_sub(1) {
            change(&mut self.line().nodes[last]);
        }
        self
    }

    fn line(&mut self) -> &mut Line {
        self.path
            .iter()
            .fold(&mut *self.main_line, |line, &(node, number)| &mut line.nodes[node].extras().variations[number])
    }
}
