//! What a Python `Game` and its nodes share: the game's text, and its tags and tree once they are asked for.

use std::borrow::Cow;
use std::sync::OnceLock;

use notation_core::{
    Clock, Code, Comment, Diagnostic, Editor, Encoding, Eval, Game, History, MainLine, Nag, Node, Position,
    ReadOptions, Record, Tags, Uci, WriteOptions,
};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::arguments::{Arg, Mark, is_white, items, value_error};
use super::board::{Board, game_of};
use super::board_state::resolve;
use super::moves::{Move, move_error};
use super::place::{Place, no_such_node, node_with};
use crate::layout::Layout;
use crate::problems::to_exception;

/// Whether it is a mate, the moves or centipawns, and the depth.
type EvalParts = (bool, i32, Option<u16>);

/// A game's start and its main line.
struct Played {
    start: Position,
    moves: Vec<notation_core::Move>,
}

/// A game. Each part is made from the text when it is first needed; after an edit, `game` alone counts.
#[pyclass(module = "notation._objects")]
pub struct Tree {
    /// `None` once `game` may differ from it.
    text: Option<String>,
    tags: OnceLock<Tags>,
    played: OnceLock<Played>,
    game: OnceLock<Box<Game>>,
}

fn get_or_try<T>(cell: &OnceLock<T>, make: impl FnOnce() -> PyResult<T>) -> PyResult<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// For text that is decoded, and has passed its reader's limits.
pub fn text_options() -> ReadOptions {
    ReadOptions::new().encoding(Encoding::UTF_8).max_depth(usize::MAX).max_game_bytes(usize::MAX)
}

fn texts(comments: Vec<&Comment>) -> Vec<&str> {
    comments.into_iter().map(Comment::as_str).collect()
}

impl From<Game> for Tree {
    fn from(game: Game) -> Tree {
        Tree { text: None, game: Box::new(game).into(), ..Tree::unread(String::new()) }
    }
}

impl Tree {
    pub fn unread(text: String) -> Tree {
        Tree { text: Some(text), tags: OnceLock::new(), played: OnceLock::new(), game: OnceLock::new() }
    }

    /// A game that is known not to be broken. Unless it has variations, that takes no tree.
    pub fn validated(record: &Record<'_>, line: &mut MainLine) -> Result<Tree, Diagnostic> {
        let tree = Tree::unread(record.text().into());
        let is_sound = !record.movetext().contains('(') && line.read(record).is_ok();
        Ok(match line.start().filter(|_| is_sound) {
            Some(start) => Tree { played: Played { start: start.clone(), moves: line.moves().into() }.into(), ..tree },
            None => Tree { game: Box::new(record.to_game()?).into(), ..tree },
        })
    }

    fn read<T>(&self, read: impl FnOnce(&Record<'_>) -> Result<T, Diagnostic>) -> PyResult<T> {
        let mut reader = text_options().from_reader(self.text.as_deref().unwrap_or_default().as_bytes());
        let record = reader.next_record().unwrap_or_else(|| Err(Diagnostic::new(Code::GameCount, "there is no game")));
        record.and_then(|record| read(&record)).map_err(to_exception)
    }

    pub fn game(&self) -> PyResult<&Game> {
        get_or_try(&self.game, || self.read(|record| record.to_game()).map(Box::new)).map(|game| &**game)
    }

    fn game_mut(&mut self) -> PyResult<&mut Game> {
        self.game()?;
        (self.text, self.played) = (None, OnceLock::new());
        self.game.get_mut().map(|game| &mut **game).ok_or_else(no_such_node)
    }

    fn editor(&mut self, place: &Place) -> PyResult<Editor<'_>> {
        place.edit(self.game_mut()?)
    }

    fn all_tags(&self) -> PyResult<&Tags> {
        match self.game.get() {
            Some(game) => Ok(game.tags()),
            None => get_or_try(&self.tags, || self.read(|record| Ok(record.to_tags()))),
        }
    }

    fn played(&self) -> PyResult<&Played> {
        get_or_try(&self.played, || {
            let game = self.game()?;
            let moves = game.main_line().map_err(to_exception)?.map(|step| step.played()).collect();
            Ok(Played { start: game.start_position().cloned().unwrap_or_default(), moves })
        })
    }

    /// The position at a place, and with `visit` each move on the way there.
    fn replay(&self, place: &Place, mut visit: impl FnMut(notation_core::Move)) -> PyResult<Position> {
        let mut position = self.played()?.start.clone();
        for node in place.find(self.game()?)?.way.into_iter().flatten() {
            visit(position.play_san(node.san()).map_err(|error| move_error(&error, &position))?);
        }
        Ok(position)
    }

    fn change_commands(&mut self, place: &Place, change: impl FnOnce(&mut Node)) -> PyResult<()> {
        let mut node = node_with(place.find(self.game()?)?.comments());
        change(&mut node);
        self.editor(place)?.set_comments(node.comments().iter().cloned());
        Ok(())
    }
}

#[pymethods]
impl Tree {
    #[new]
    #[pyo3(signature = (text = None))]
    fn new(text: Option<String>) -> Tree {
        text.map_or_else(|| Game::new().into(), Tree::unread)
    }

    #[staticmethod]
    fn from_board(board: &Board) -> PyResult<Tree> {
        let history = board.0.history()?;
        let mut game = game_of(history)?;
        game.set_outcome(history.outcome());
        Ok(game.into())
    }

    /// Gives the game another start. Its moves must be legal from there.
    fn setup(&mut self, board: &Board) -> PyResult<()> {
        let (start, (mut tags, movetext)) =
            (Game::from_position(board.0.position()?), self.game()?.clone().into_parts());
        for name in ["Variant", "FEN", "SetUp"] {
            tags.remove(name);
            start.tag(name).map_or(Ok(()), |value| tags.set(name, value)).map_err(to_exception)?;
        }
        let game = Game::from_parts(tags, movetext).map_err(to_exception)?;
        game.main_line().map_err(to_exception)?;
        *self = game.into();
        Ok(())
    }

    fn tags(&self) -> PyResult<Vec<(&str, &str)>> {
        Ok(self.all_tags()?.with_roster().collect())
    }

    fn tag(&self, name: &str) -> PyResult<Option<&str>> {
        let tags = self.all_tags()?;
        let placeholder = || tags.with_roster().find(|(other, _)| other.eq_ignore_ascii_case(name));
        Ok(tags.get(name).or_else(|| Some(placeholder()?.1)))
    }

    /// With no value, removes the tag.
    fn set_tag(&mut self, name: &str, value: Option<&str>) -> PyResult<()> {
        let game = self.game_mut()?;
        match value {
            Some(value) => game.set_tag(name, value),
            None => game.remove_tag(name).map(drop),
        }
        .map_err(to_exception)
    }

    fn board(&self, place: Place) -> PyResult<Board> {
        let Played { start, moves: main_line } = self.played()?;
        let (mut history, mut way) = (History::new(start.clone()), Vec::new());
        let moves = match main_line.get(..place.1).filter(|_| place.0.is_empty()) {
            Some(moves) => moves,
            None => self.replay(&place, |played| way.push(played)).map(|_| way.as_slice())?,
        };
        for &played in moves {
            history.play_move(played).map_err(|error| move_error(&error, history.position()))?;
        }
        Ok(Board(history.into()))
    }

    /// The rest of the line.
    fn later_moves(&self, py: Python<'_>, place: Place) -> PyResult<Vec<Py<Move>>> {
        let Played { start, moves: main_line } = self.played()?;
        if let Some(moves) = main_line.get(place.1..).filter(|_| place.0.is_empty()) {
            return Move::all_of(py, start, moves);
        }
        let (mut position, nodes) = (self.replay(&place, drop)?, place.find(self.game()?)?.later_nodes());
        let moves: Result<Vec<_>, _> = nodes.iter().map(|node| position.play_san(node.san())).collect();
        Move::all_of(py, start, &moves.map_err(|error| move_error(&error, &position))?)
    }

    /// The moves that could be played in place of the line's next one.
    fn other_moves(&self, py: Python<'_>, place: Place) -> PyResult<Vec<Py<Move>>> {
        let next = place.find(self.game()?)?.later_nodes().first();
        let Some(next) = next.filter(|next| !next.variations().is_empty()) else { return Ok(Vec::new()) };
        let (position, firsts) =
            (self.replay(&place, drop)?, next.alternatives().flat_map(|line| line.nodes().first()));
        let moves: Result<Vec<_>, _> = firsts.map(|node| position.resolve_san(node.san())).collect();
        Move::all_of(py, &position, &moves.map_err(|error| move_error(&error, &position))?)
    }

    fn san(&self, place: Place) -> PyResult<String> {
        Ok(place.find(self.game()?)?.node().ok_or_else(no_such_node)?.san().to_string())
    }

    /// Adds a move after the others, unless it is among them. Gives its place there, and the move as the game has it.
    fn add_move(&mut self, py: Python<'_>, place: Place, added: Arg<Uci>) -> PyResult<(usize, Py<Move>)> {
        let mut editor = self.editor(&place)?;
        let (position, legal) = (editor.position(), resolve(editor.position(), added.0)?);
        let (san, uci) = (position.san(legal).map_err(|error| move_error(&error, position))?, position.uci(legal));
        let choice = editor.next_moves().take_while(|&known| known != san).count();
        editor.play_san(san).map_err(to_exception)?;
        Ok((choice, Move::of(py, uci)?))
    }

    /// Moves the node, which must not be the first of its parent's, up one place.
    fn promote(&mut self, place: Place) -> PyResult<()> {
        self.editor(&place)?.promote().map(drop).map_err(to_exception)
    }

    fn remove(&mut self, place: Place) -> PyResult<()> {
        self.editor(&place)?.delete_move();
        Ok(())
    }

    fn comments(&self, place: Place) -> PyResult<Vec<&str>> {
        Ok(texts(place.find(self.game()?)?.comments()))
    }

    fn set_comments(&mut self, place: Place, comments: Vec<String>) -> PyResult<()> {
        self.editor(&place)?.set_comments(comments);
        Ok(())
    }

    fn starting_comments(&self, place: Place) -> PyResult<Vec<&str>> {
        Ok(texts(place.find(self.game()?)?.comments_before()))
    }

    fn set_starting_comments(&mut self, place: Place, comments: Vec<String>) -> PyResult<()> {
        self.editor(&place)?.set_comments_before(comments);
        Ok(())
    }

    fn nags(&self, place: Place) -> PyResult<Vec<u32>> {
        Ok(place.find(self.game()?)?.ask(|node| node.nags().iter().map(|nag| nag.number().into()).collect()))
    }

    /// Those that stay keep their order.
    fn set_nags(&mut self, place: Place, numbers: Vec<u8>) -> PyResult<()> {
        let (new, mut editor) = (Vec::from_iter(numbers.into_iter().map(Nag::new)), self.editor(&place)?);
        let old = match editor.node() {
            None if !new.is_empty() => return Err(value_error("only a move can have a NAG")),
            node => node.map_or(Vec::new(), |node| node.nags().to_vec()),
        };
        old.iter().filter(|nag| !new.contains(nag)).for_each(|&nag| _ = editor.remove_nag(nag));
        new.iter().filter(|nag| !old.contains(nag)).for_each(|&nag| _ = editor.nag(nag));
        Ok(())
    }

    fn clock(&self, place: Place) -> PyResult<Option<f64>> {
        Ok(place.find(self.game()?)?.ask(Node::clock).map(Clock::seconds))
    }

    fn set_clock(&mut self, place: Place, millis: Option<u64>) -> PyResult<()> {
        match millis {
            Some(millis) => self.change_commands(&place, |node| node.set_clock(Clock::from_millis(millis))),
            None => self.editor(&place).map(|mut editor| _ = editor.remove_clock()),
        }
    }

    fn emt(&self, place: Place) -> PyResult<Option<f64>> {
        Ok(place.find(self.game()?)?.ask(Node::elapsed).map(Clock::seconds))
    }

    fn set_emt(&mut self, place: Place, millis: Option<u64>) -> PyResult<()> {
        self.change_commands(&place, |node| match millis {
            Some(millis) => node.set_elapsed(Clock::from_millis(millis)),
            None => {
                let rest: Vec<_> =
                    node.comments().iter().map(|old| old.without_commands(|name| name == "emt")).collect();
                *node = node_with(rest.iter().filter(|comment| !comment.as_str().is_empty()));
            }
        })
    }

    /// The evaluation from White's side, and whether White is to move.
    fn eval(&self, place: Place) -> PyResult<Option<(EvalParts, bool)>> {
        let first = self.played()?.start.turn();
        let turn = if place.1.is_multiple_of(2) { first } else { !first };
        let parts = |eval: Eval| Some((eval.mate().is_some(), eval.mate().or(eval.centipawns())?, eval.depth()));
        let eval = place.find(self.game()?)?.ask(Node::eval);
        Ok(eval.and_then(parts).map(|parts| (parts, is_white(turn))))
    }

    fn set_eval(&mut self, place: Place, eval: Option<EvalParts>) -> PyResult<()> {
        let Some((is_mate, score, depth)) = eval else {
            return self.editor(&place).map(|mut editor| _ = editor.remove_eval());
        };
        let eval = if is_mate { Eval::from_mate(score) } else { Eval::from_centipawns(score) };
        self.change_commands(&place, |node| node.set_eval(depth.into_iter().fold(eval, Eval::with_depth)))
    }

    fn arrows(&self, place: Place) -> PyResult<Vec<(usize, usize, &'static str)>> {
        let (arrows, highlights) = place.find(self.game()?)?.ask(|node| (node.arrows(), node.highlights()));
        let marks = arrows.into_iter().map(Mark::Arrow).chain(highlights.into_iter().map(Mark::Highlight));
        Ok(marks.map(Mark::to_tuple).collect())
    }

    fn set_arrows(&mut self, place: Place, arrows: &Bound<'_, PyAny>) -> PyResult<()> {
        let (new, old) =
            (items::<Mark>(arrows)?, place.find(self.game()?)?.ask(|old| (old.arrows(), old.highlights())));
        let mut editor = self.editor(&place)?;
        old.0.into_iter().for_each(|arrow| _ = editor.remove_arrow(arrow));
        old.1.into_iter().for_each(|highlight| _ = editor.remove_highlight(highlight));
        for mark in new {
            match mark {
                Mark::Arrow(arrow) => editor.arrow(arrow),
                Mark::Highlight(highlight) => editor.highlight(highlight),
            };
        }
        Ok(())
    }

    fn to_pgn(&self, options: &Bound<'_, PyDict>) -> PyResult<String> {
        let (mut game, mut text) = (Cow::Borrowed(self.game()?), Vec::new());
        match Layout::of(options)? {
            Some(layout) => {
                layout.edits.apply(game.to_mut()).map_err(to_exception)?;
                game.append_to(&layout.text, &mut text);
            }
            None => game.append_to(&WriteOptions::new(), &mut text),
        }
        Ok(String::from_utf8_lossy(text.trim_ascii_end()).into_owned())
    }

    /// A game that has not been changed stays as it was written, and stays unread.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let mut written = Vec::new();
        if self.text.is_none() {
            self.game()?.append_to(&WriteOptions::new().width(None).keep_tag_order(true), &mut written);
        }
        let text = self.text.as_deref().map_or_else(|| String::from_utf8_lossy(&written), Into::into);
        (py.get_type::<Tree>(), (text,)).into_pyobject(py)
    }
}
