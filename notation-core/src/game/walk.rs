use super::{Game, History, Node};
use crate::chess::{Move, Playout, Position};
use crate::diagnostic::Diagnostic;

/// The moves of a game with their positions; see [`Game::main_line`] and [`Game::walk`].
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    /// The lines that are under way or still to come, the next on top.
    lines: Vec<Pending<'a>>,
    variations: bool,
}

#[derive(Clone, Debug)]
struct Pending<'a> {
    nodes: &'a [Node],
    playout: Playout,
    ply: usize,
    depth: usize,
}

/// One move of a [`Walk`].
#[derive(Clone, Debug)]
pub struct Step<'a> {
    node: &'a Node,
    played: Move,
    before: Position,
    after: Position,
    ply: usize,
    depth: usize,
}

impl Game {
    /// The main line with its positions. For a game that is not played, the error says why.
    ///
    /// ```
    /// use notation_core::{Code, Game};
    ///
    /// assert_eq!("1. e4 d5 (1... c5) *".parse::<Game>()?.main_line()?.count(), 2);
    /// let game: Game = "[Variant \"Losers\"] 1. e4 d5 *".parse()?;
    /// assert_eq!(game.main_line().unwrap_err().code(), Code::UnsupportedVariant);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn main_line(&self) -> Result<Walk<'_>, Diagnostic> {
        Ok(Walk { variations: false, ..self.walk()? })
    }

    /// Every move in the order in which it is written: a move, its variations, the next move.
    /// For a game that is not played, the error says why.
    pub fn walk(&self) -> Result<Walk<'_>, Diagnostic> {
        let playout = Playout::new(self.start.clone().ok_or_else(|| self.why_unplayed())?);
        Ok(Walk {
            lines: vec![Pending { nodes: &self.movetext.line.nodes, playout, ply: 0, depth: 0 }],
            variations: true,
        })
    }

    /// The position at the end of the main line; `None` for a game that is not played.
    pub fn final_position(&self) -> Option<Position> {
        let start = self.start.clone()?;
        Some(self.main_line().ok()?.last().map_or(start, |step| step.after))
    }

    /// The last position of the main line, with the moves that led to it. It is an error if the game is not played.
    ///
    /// ```
    /// let game: notation_core::Game = "1. f3 e5 2. g4 Qh4# *".parse()?;
    /// assert_eq!(game.history()?.outcome(), notation_core::Outcome::BlackWins);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn history(&self) -> Result<History, Diagnostic> {
        let mut history = History::new(self.start.clone().unwrap_or_default());
        self.main_line()?.for_each(|step| history.push(step.played));
        Ok(history)
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Step<'a>;

    fn next(&mut self) -> Option<Step<'a>> {
        while self.lines.pop_if(|line| line.nodes.is_empty()).is_some() {}
        let line = self.lines.last_mut()?;
        let node = line.nodes.split_off_first()?;
        let before = line.playout.position().clone();
        let played = line.playout.play(node.san()).ok()?;
        line.ply += 1;
        let step =
            Step { node, played, before, after: line.playout.position().clone(), ply: line.ply, depth: line.depth };
        for variation in node.variations().iter().rev().filter(|_| self.variations) {
            self.lines.push(Pending {
                nodes: &variation.nodes,
                playout: Playout::new(step.before.clone()),
                ply: step.ply - 1,
                depth: step.depth + 1,
            });
        }
        Some(step)
    }
}

impl<'a> Step<'a> {
    /// The move as written, with its annotations.
    pub fn node(&self) -> &'a Node {
        self.node
    }

    /// The move as played.
    pub fn played(&self) -> Move {
        self.played
    }

    /// The position before the move.
    pub fn before(&self) -> &Position {
        &self.before
    }

    /// The position after the move.
    pub fn after(&self) -> &Position {
        &self.after
    }

    /// The plies from the start of the game to here; 1 for its first move.
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// How deep its variation is nested; 0 in the main line.
    pub fn depth(&self) -> usize {
        self.depth
    }
}
