//! What a Python `Game` and its nodes share: the game's text, and its tags and tree once they are asked for.

mod moves;
mod notes;
mod place;

use std::borrow::Cow;
use std::sync::OnceLock;

use notation_core::{
    Code, Diagnostic, EditedGame, Editor, Encoding, Game, LoosePosition, MainLine, Position, ReadOptions, Record, Tags,
    WriteOptions,
};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use self::place::{Place, no_such_node};
use super::board::{Board, fen_error};
use super::moves::move_error;
use crate::layout::Layout;
use crate::problems::to_exception;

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
    game: OnceLock<Box<EditedGame>>,
    /// In python-chess, the comment of `e5 2. {why} Nf3` belongs to `e5`. The first edit of a node moves it there.
    has_moved_comments: bool,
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

/// A game whose FEN tag is what `Board.fen` gives, with an en-passant square only if a pawn can take there.
fn game_from(start: &LoosePosition) -> PyResult<Game> {
    let mut start = start.clone();
    start.set_en_passant(start.en_passant().filter(|_| start.has_legal_en_passant()));
    start.to_position().map(Game::from_position).map_err(fen_error)
}

impl From<Game> for Tree {
    fn from(game: Game) -> Tree {
        Tree { text: None, game: Box::new(EditedGame::from(game)).into(), ..Tree::unread(String::new()) }
    }
}

impl Tree {
    pub fn unread(text: String) -> Tree {
        let (tags, played, game) = Default::default();
        Tree { text: Some(text), tags, played, game, has_moved_comments: false }
    }

    /// A game that is known not to be broken. Unless it has variations, that takes no tree.
    pub fn validated(record: &Record<'_>, line: &mut MainLine) -> Result<Tree, Diagnostic> {
        let mut tree = Tree::unread(record.text().into());
        let is_sound = !record.movetext().contains('(') && line.read(record).is_ok();
        match line.start().filter(|_| is_sound) {
            Some(start) => tree.played = Played { start: start.clone(), moves: line.moves().into() }.into(),
            None => tree.game = Box::new(EditedGame::from(record.to_game()?)).into(),
        }
        Ok(tree)
    }

    fn read<T>(&self, read: impl FnOnce(&Record<'_>) -> Result<T, Diagnostic>) -> PyResult<T> {
        let mut reader = text_options().from_reader(self.text.as_deref().unwrap_or_default().as_bytes());
        let record = reader.next_record().unwrap_or_else(|| Err(Diagnostic::new(Code::GameCount, "there is no game")));
        record.and_then(|record| read(&record)).map_err(to_exception)
    }

    pub fn game(&self) -> PyResult<&Game> {
        let make = || self.read(|record| record.to_game()).map(|game| Box::new(game.into()));
        get_or_try(&self.game, make).map(|edited| edited.game())
    }

    fn edited(&mut self) -> PyResult<&mut EditedGame> {
        self.game()?;
        self.game.get_mut().map(|edited| &mut **edited).ok_or_else(no_such_node)
    }

    fn game_mut(&mut self) -> PyResult<&mut Game> {
        self.game()?;
        (self.text, self.played) = (None, OnceLock::new());
        self.edited().map(EditedGame::game_mut)
    }

    /// Lends an editor at a place, to read from.
    fn visit<T>(&mut self, place: &Place, visit: impl FnOnce(&mut Editor<'_>) -> T) -> PyResult<T> {
        let go = |editor: &mut Editor<'_>| editor.go_to_branch(&place.branches, place.plies).then(|| visit(editor));
        self.edited()?.edit(go).map_err(to_exception)?.ok_or_else(no_such_node)
    }

    /// Lends an editor at a place. A caller that changes the main line's moves must also clear `played`.
    fn edit<T>(&mut self, place: &Place, edit: impl FnOnce(&mut Editor<'_>) -> T) -> PyResult<T> {
        self.visit(place, |_| ())?;
        if !std::mem::replace(&mut self.has_moved_comments, true) {
            self.edited()?.move_comments_before_numbers();
        }
        self.text = None;
        self.visit(place, edit)
    }

    fn all_tags(&self) -> PyResult<&Tags> {
        match self.game.get() {
            Some(edited) => Ok(edited.game().tags()),
            None => get_or_try(&self.tags, || self.read(|record| Ok(record.to_tags()))),
        }
    }

    fn start(&self) -> PyResult<&Position> {
        if let Some(played) = self.played.get() {
            return Ok(&played.start);
        }
        let game = self.game()?;
        game.start_position().ok_or_else(|| game.main_line().err().map_or_else(no_such_node, to_exception))
    }

    fn played(&self) -> PyResult<&Played> {
        get_or_try(&self.played, || {
            let (start, nodes) = (self.start()?.clone(), self.game()?.movetext().line().nodes());
            let mut position = start.clone();
            let moves: Result<_, _> = nodes.iter().map(|node| position.play_san(node.san())).collect();
            Ok(Played { start, moves: moves.map_err(|error| move_error(&error, &position))? })
        })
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
        let mut game = game_from(board.start())?;
        for (_, played) in &board.stack {
            game.play(&played.to_string()).map_err(to_exception)?;
        }
        game.set_tag("Result", board.result(false)).map_err(to_exception)?;
        Ok(game.into())
    }

    /// Gives the game another start. Its moves must be legal from there.
    fn setup(&mut self, board: &Board) -> PyResult<()> {
        let (start, (mut tags, movetext)) = (game_from(&board.now)?, self.game()?.clone().into_parts());
        for name in ["Variant", "FEN", "SetUp"] {
            tags.remove(name);
            start.tag(name).map_or(Ok(()), |value| tags.set(name, value)).map_err(to_exception)?;
        }
        let mut game = Game::from_parts(tags, movetext).map_err(to_exception)?;
        game.main_line().map_err(to_exception)?;
        game.add_escape_lines(&self.game()?.escape_lines().join("\n"));
        *self.game_mut()? = game;
        Ok(())
    }

    /// The tags that the game's text has, with none that follows from the rest.
    fn written_tags(&self) -> PyResult<Vec<(String, String)>> {
        let owned = |(name, value): (&str, &str)| (name.to_owned(), value.to_owned());
        if self.text.is_none() {
            return Ok(self.all_tags()?.iter().map(owned).collect());
        }
        self.read(|record| {
            Ok(record.to_tags().iter().filter(|(name, _)| record.tag(name).is_some()).map(owned).collect())
        })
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
