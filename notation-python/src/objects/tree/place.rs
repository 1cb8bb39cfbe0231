//! Where a node lies in a game's tree, and the notes that it has there.

use notation_core::{Comment, Game, Line, Node, San};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The way to a node from the start of its game.
#[derive(FromPyObject)]
pub struct Place {
    /// Where the way leaves a line: after how many plies, and by which of the moves there, counted from 0.
    #[pyo3(item(0))]
    pub branches: Vec<(usize, usize)>,
    /// The plies from the start.
    #[pyo3(item(1))]
    pub plies: usize,
}

/// A place, found in a tree.
pub struct Found<'a> {
    /// The moves that lead to it, line by line.
    pub way: Vec<&'a [Node]>,
    line: &'a Line,
    /// How many moves of `line` lie behind it.
    played: usize,
}

pub fn no_such_node() -> PyErr {
    PyValueError::new_err("the node is no longer in its game")
}

impl Place {
    pub fn find<'a>(&self, game: &'a Game) -> PyResult<Found<'a>> {
        let find = || {
            let (mut line, mut start, mut way) = (game.movetext().line(), 0, Vec::new());
            for &(ply, choice) in &self.branches {
                let (before, rest) = line.nodes().split_at_checked(ply.checked_sub(start)?)?;
                way.push(before);
                (line, start) = (rest.first()?.alternatives().nth(choice.checked_sub(1)?)?, ply);
            }
            let played = self.plies.checked_sub(start)?;
            way.push(line.nodes().get(..played)?);
            Some(Found { way, line, played })
        };
        find().ok_or_else(no_such_node)
    }
}

impl<'a> Found<'a> {
    /// `None` at the start of the game.
    pub fn node(&self) -> Option<&'a Node> {
        self.line.nodes()[..self.played].last()
    }

    pub fn opens_variation(&self) -> bool {
        self.way.len() > 1 && self.played == 1
    }

    /// The rest of its line.
    pub fn later_nodes(&self) -> &'a [Node] {
        &self.line.nodes()[self.played..]
    }

    /// The comments after the move, after its variations, and at the end of the game after the result.
    pub fn comments(&self) -> Vec<&'a Comment> {
        let mut comments: Vec<_> = match self.node() {
            Some(node) => {
                node.comments().iter().chain(node.variations().iter().flat_map(Line::comments_after)).collect()
            }
            None => self.line.comments().iter().collect(),
        };
        if self.way.len() == 1 && self.later_nodes().is_empty() {
            comments.extend(self.line.comments_after());
        }
        comments
    }

    /// The comments that open the move's variation, and those between its number and the move.
    pub fn comments_before(&self) -> Vec<&'a Comment> {
        let opening = self.line.comments().iter().filter(|_| self.opens_variation());
        opening.chain(self.node().into_iter().flat_map(Node::comments_before)).collect()
    }

    /// Asks the node for a command's value. The start of the game has no node, but its comments may have commands.
    pub fn ask<T>(&self, question: impl FnOnce(&Node) -> T) -> T {
        match self.node() {
            Some(node) => question(node),
            None => question(&node_with(self.comments())),
        }
    }
}

/// A node that only holds comments, to read and set the commands in them.
pub fn node_with<'a>(comments: impl IntoIterator<Item = &'a Comment>) -> Node {
    let mut node = Node::new(San::NULL);
    comments.into_iter().for_each(|comment| node.add_comment(comment.clone()));
    node
}
