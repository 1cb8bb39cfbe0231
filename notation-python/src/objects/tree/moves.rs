//! The moves and positions of a game's nodes, and changes to its lines.

use notation_core::{Editor, LoosePosition, Position, Uci};
use pyo3::prelude::*;

use super::Tree;
use super::place::{Place, no_such_node};
use crate::objects::arguments::Arg;
use crate::objects::board::Board;
use crate::objects::moves::{Move, move_error};
use crate::problems::to_exception;

impl Tree {
    fn position(&mut self, place: &Place) -> PyResult<Position> {
        self.visit(place, |editor| editor.position().clone())
    }

    /// Reorders or removes lines. The result stays as it is, although the editor would set it by the new last move.
    fn change_lines<T>(&mut self, place: &Place, change: impl FnOnce(&mut Editor<'_>) -> T) -> PyResult<T> {
        let (outcome, changed) = (self.game()?.outcome(), self.edit(place, change)?);
        self.played.take();
        if self.game()?.outcome() != outcome {
            self.game_mut()?.set_outcome(outcome);
        }
        Ok(changed)
    }
}

#[pymethods]
impl Tree {
    /// The plies before the game's first move.
    fn first_ply(&self) -> PyResult<u64> {
        Ok(Board::from(LoosePosition::from(self.start()?.clone())).ply())
    }

    fn board<'py>(&self, py: Python<'py>, place: Place) -> PyResult<Bound<'py, Board>> {
        let mut position = self.start()?.clone();
        let mut board = Board::from(LoosePosition::from(position.clone()));
        match self.played.get().and_then(|played| played.moves.get(..place.plies)).filter(|_| place.branches.is_empty())
        {
            Some(moves) => moves.iter().try_for_each(|&played| board.play(position.uci(played)).map(drop))?,
            None => {
                for node in place.find(self.game()?)?.way.into_iter().flatten() {
                    let played = position.play_san(node.san()).map_err(|error| move_error(&error, &position))?;
                    board.play(position.uci(played))?;
                }
            }
        }
        board.into_object(py)
    }

    /// The rest of the line.
    fn later_moves(&mut self, py: Python<'_>, place: Place) -> PyResult<Vec<Py<Move>>> {
        if place.branches.is_empty() {
            let played = self.played()?;
            return Move::all_of(py, &played.start, played.moves.get(place.plies..).ok_or_else(no_such_node)?);
        }
        let (mut position, nodes) = (self.position(&place)?, place.find(self.game()?)?.later_nodes());
        let moves: Result<Vec<_>, _> = nodes.iter().map(|node| position.play_san(node.san())).collect();
        Move::all_of(py, &position, &moves.map_err(|error| move_error(&error, &position))?)
    }

    /// The moves that could be played in place of the line's next one.
    fn other_moves(&mut self, py: Python<'_>, place: Place) -> PyResult<Vec<Py<Move>>> {
        if place.find(self.game()?)?.later_nodes().first().is_none_or(|next| next.variations().is_empty()) {
            return Ok(Vec::new());
        }
        self.visit(&place, |editor| {
            let position = editor.position();
            let moves: Result<Vec<_>, _> = editor.next_moves().skip(1).map(|san| position.resolve_san(san)).collect();
            Move::all_of(py, position, &moves.map_err(|error| move_error(&error, position))?)
        })?
    }

    fn san(&self, place: Place) -> PyResult<String> {
        Ok(place.find(self.game()?)?.node().ok_or_else(no_such_node)?.san().to_string().replace("P@", "@"))
    }

    /// Adds a line after the others, or nothing if one of its moves is illegal. Gives the moves as the game has them.
    fn add_line(&mut self, py: Python<'_>, place: Place, added: Vec<Arg<Uci>>) -> PyResult<Vec<Py<Move>>> {
        let (mut position, mut sans, mut moves) = (self.position(&place)?, Vec::new(), Vec::new());
        for Arg(uci) in added {
            let before = position.clone();
            let found = LoosePosition::from(before.clone()).resolve(uci);
            let legal = found.and_then(|found| position.play_move(found).map(|()| found));
            let legal = legal.map_err(|error| move_error(&error, &before))?;
            sans.push(before.san(legal).map_err(|error| move_error(&error, &before))?);
            moves.push(legal);
        }
        let add = |editor: &mut Editor<'_>| sans.into_iter().try_for_each(|san| editor.add_move(san).map(drop));
        self.edit(&place, add)?.map_err(to_exception)?;
        self.played.take();
        Move::all_of(py, &position, &moves)
    }

    /// Moves the node, which must not be the first of its parent's, up one place.
    fn promote(&mut self, place: Place) -> PyResult<()> {
        self.change_lines(&place, |editor| editor.promote())?.map(drop).map_err(to_exception)
    }

    fn remove(&mut self, place: Place) -> PyResult<()> {
        self.change_lines(&place, |editor| _ = editor.delete_move())
    }
}
