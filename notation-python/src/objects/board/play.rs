//! Playing a board's moves, reading and writing them, and questions about one move.

use notation_core::{CastlingSide, Color, LoosePosition, MoveStyle, Role, San, Square, Uci};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use super::Board;
use crate::objects::arguments::{Arg, items};
use crate::objects::moves::{Move, illegal_move, invalid_move, loose_move_error};

fn no_move() -> PyErr {
    PyIndexError::new_err("no move has been played on this board")
}

/// The legal move that a text in SAN stands for.
pub fn parse_san(position: &LoosePosition, text: &str) -> PyResult<Uci> {
    if text.trim().len() != text.len() {
        return Err(invalid_move(format!("{text:?} is no move: it has white space around it")));
    }
    let legal = position.parse_move(text).map_err(|error| loose_move_error(&error, position))?;
    // The reader of files forgives `Kg1` for castling, and python-chess does not.
    if legal.castling_side().is_some()
        && text.parse::<San>().is_ok_and(|san| san.castling_side().is_none() && san.origin_rank().is_none())
    {
        return Err(illegal_move(format!("`{text}` is illegal: castling is written O-O or O-O-O")));
    }
    Ok(position.uci(legal))
}

pub fn write_move(position: &LoosePosition, uci: Uci, style: MoveStyle) -> PyResult<String> {
    position.write_move(uci, style).map_err(|error| loose_move_error(&error, position))
}

impl Board {
    #[inline(always)]
    pub fn play(&mut self, uci: Uci) -> PyResult<Uci> {
        // `push` would build the pair first, and then copy it.
        self.stack.extend(std::iter::once(&self.now).map(|before| (before.clone(), uci)));
        let played = self.now.play(uci).map_err(|error| {
            self.stack.pop();
            loose_move_error(&error, &self.now)
        })?;
        if let Some((_, kept)) = self.stack.last_mut() {
            *kept = played;
        }
        Ok(played)
    }

    fn resolve(&self, uci: Uci) -> PyResult<Uci> {
        self.now.resolve(uci).map(|legal| self.now.uci(legal)).map_err(|error| loose_move_error(&error, &self.now))
    }

    fn after(&self, uci: Uci) -> PyResult<Board> {
        let mut after = self.now.clone();
        after.play(uci).map_err(|error| loose_move_error(&error, &self.now))?;
        Ok(after.into())
    }

    /// Spells castling as the king's move, or with `chess960` as "king takes rook". Any other move stays as it is.
    fn respelled(&self, uci: Uci, chess960: Option<bool>) -> Uci {
        let Some(castling) = self.now.find(uci).filter(|found| found.castling_side().is_some()) else { return uci };
        let mut speller = self.now.clone();
        speller.set_chess960(chess960.unwrap_or(self.now.is_chess960()));
        speller.uci(castling)
    }
}

#[pymethods]
impl Board {
    /// Plays a move, or the null move. It may leave the king in check; a move that no piece can make raises
    /// `IllegalMoveError` and changes nothing.
    fn push(&mut self, r#move: Arg<Uci>) -> PyResult<()> {
        self.play(r#move.0).map(drop)
    }

    /// Plays a legal move in SAN, and gives it.
    fn push_san(&mut self, py: Python<'_>, san: &str) -> PyResult<Py<Move>> {
        Move::of(py, self.play(parse_san(&self.now, san)?)?)
    }

    /// Plays a legal move in UCI, and gives it.
    fn push_uci(&mut self, py: Python<'_>, uci: &str) -> PyResult<Py<Move>> {
        Move::of(py, self.play(self.resolve(Move::parse(uci)?)?)?)
    }

    /// Plays a legal move as XBoard writes it, and gives it.
    fn push_xboard(&mut self, py: Python<'_>, san: &str) -> PyResult<Py<Move>> {
        self.push_san(py, if san == "@@@@" { "--" } else { san })
    }

    /// Plays a move, and gives its SAN.
    fn san_and_push(&mut self, r#move: Arg<Uci>) -> PyResult<String> {
        let san = self.san(Arg(r#move.0))?;
        self.push(r#move).map(|()| san)
    }

    /// Takes back the last move, and gives it.
    fn pop(&mut self, py: Python<'_>) -> PyResult<Py<Move>> {
        let &(ref before, last) = self.stack.last().ok_or_else(no_move)?;
        self.now = before.clone();
        self.stack.truncate(self.stack.len() - 1);
        Move::of(py, last)
    }

    /// The last move.
    fn peek(&self, py: Python<'_>) -> PyResult<Py<Move>> {
        Move::of(py, self.stack.last().ok_or_else(no_move)?.1)
    }

    /// A new list of the moves that have been played.
    #[getter]
    fn move_stack(&self, py: Python<'_>) -> PyResult<Vec<Py<Move>>> {
        self.stack.iter().map(|&(_, played)| Move::of(py, played)).collect()
    }

    /// Forgets the moves so far.
    fn clear_stack(&mut self) {
        self.stack.clear();
    }

    /// The SAN of a move.
    fn san(&self, r#move: Arg<Uci>) -> PyResult<String> {
        write_move(&self.now, r#move.0, MoveStyle::San)
    }

    /// A move in long algebraic notation, such as `Ng1-f3`.
    fn lan(&self, r#move: Arg<Uci>) -> PyResult<String> {
        write_move(&self.now, r#move.0, MoveStyle::Long)
    }

    /// The UCI of a move, with castling as this board writes it unless `chess960` says otherwise.
    #[pyo3(signature = (r#move, *, chess960 = None))]
    fn uci(&self, r#move: Arg<Uci>, chess960: Option<bool>) -> String {
        self.respelled(r#move.0, chess960).to_string()
    }

    /// A move as XBoard writes it.
    #[pyo3(signature = (r#move, *, chess960 = None))]
    fn xboard(&self, r#move: Arg<Uci>, chess960: Option<bool>) -> String {
        match self.now.castling_side(r#move.0).filter(|_| chess960.unwrap_or(self.now.is_chess960())) {
            Some(CastlingSide::Kingside) => "O-O".into(),
            Some(CastlingSide::Queenside) => "O-O-O".into(),
            None if r#move.0.is_null() => "@@@@".into(),
            None => r#move.0.to_string(),
        }
    }

    /// The legal move that this SAN stands for.
    fn parse_san(&self, py: Python<'_>, san: &str) -> PyResult<Py<Move>> {
        Move::of(py, parse_san(&self.now, san)?)
    }

    /// The legal move that this UCI stands for.
    fn parse_uci(&self, py: Python<'_>, uci: &str) -> PyResult<Py<Move>> {
        Move::of(py, self.resolve(Move::parse(uci)?)?)
    }

    /// The legal move that XBoard writes like this.
    fn parse_xboard(&self, py: Python<'_>, xboard: &str) -> PyResult<Py<Move>> {
        self.parse_san(py, if xboard == "@@@@" { "--" } else { xboard })
    }

    /// The legal move between two squares. A pawn becomes a queen unless `promotion` says otherwise.
    #[pyo3(signature = (from_square, to_square, promotion = None))]
    fn find_move(
        &self,
        py: Python<'_>,
        from_square: Arg<Square>,
        to_square: Arg<Square>,
        promotion: Option<Arg<Role>>,
    ) -> PyResult<Py<Move>> {
        let with = |role| Uci::new(from_square.0, to_square.0, role);
        let queen = self.now.find(with(Some(Role::Queen))).map(|_| Role::Queen);
        Move::of(py, self.resolve(with(promotion.map(|role| role.0).or(queen)))?)
    }

    /// Legal moves that follow one another from here, in SAN and with their numbers.
    ///
    /// >>> notation.Board().variation_san(map(notation.Move.from_uci, ["e2e4", "c7c5", "g1f3"]))
    /// '1. e4 c5 2. Nf3'
    fn variation_san(slf: &Bound<'_, Self>, variation: &Bound<'_, PyAny>) -> PyResult<String> {
        let (mut line, mut words) = (Board::from(slf.try_borrow()?.now.clone()), Vec::new());
        for Arg(uci) in items::<Arg<Uci>>(variation)? {
            let (number, is_white) = (line.now.counters().1, line.now.turn() == Color::White);
            if is_white || words.is_empty() {
                words.push(format!("{number}{}", if is_white { "." } else { "..." }));
            }
            words.push(line.san_and_push(Arg(line.resolve(uci)?))?);
        }
        Ok(words.join(" "))
    }

    /// Whether the move is among the legal ones.
    fn is_legal(&self, r#move: Arg<Uci>) -> bool {
        self.now.is_legal(r#move.0)
    }

    /// Whether the move would be legal if the king could be left in check.
    pub fn is_pseudo_legal(&self, r#move: Arg<Uci>) -> bool {
        self.now.find(r#move.0).is_some_and(|found| !found.is_null())
    }

    /// Whether a move leaves the mover's king in check.
    fn is_into_check(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.after(r#move.0)?.was_into_check())
    }

    /// Whether the side that has just moved is in check.
    fn was_into_check(&self) -> bool {
        !self.now.checkers(!self.now.turn()).is_empty()
    }

    /// Whether a move takes a piece, en passant included.
    fn is_capture(&self, r#move: Arg<Uci>) -> bool {
        self.now.is_capture(r#move.0)
    }

    /// Whether a move takes a pawn en passant.
    fn is_en_passant(&self, r#move: Arg<Uci>) -> bool {
        self.now.is_en_passant(r#move.0)
    }

    /// Whether a move is castling.
    fn is_castling(&self, r#move: Arg<Uci>) -> bool {
        self.now.castling_side(r#move.0).is_some()
    }

    /// Whether a move is `O-O`.
    fn is_kingside_castling(&self, r#move: Arg<Uci>) -> bool {
        self.now.castling_side(r#move.0) == Some(CastlingSide::Kingside)
    }

    /// Whether a move is `O-O-O`.
    fn is_queenside_castling(&self, r#move: Arg<Uci>) -> bool {
        self.now.castling_side(r#move.0) == Some(CastlingSide::Queenside)
    }

    /// Whether a move is a capture or a pawn's move.
    fn is_zeroing(&self, r#move: Arg<Uci>) -> bool {
        self.now.is_zeroing(r#move.0)
    }

    /// Whether the position can never come back after the move.
    fn is_irreversible(&self, r#move: Arg<Uci>) -> bool {
        self.now.is_irreversible(r#move.0)
    }

    /// Whether a move gives check.
    fn gives_check(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.after(r#move.0)?.is_check())
    }

    /// Whether a move gives mate.
    fn gives_checkmate(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.after(r#move.0)?.is_checkmate())
    }
}
