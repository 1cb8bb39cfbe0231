//! Tells what an object of JSON is: a game tree, a game as a site exports it, or a flat row.

use std::borrow::Cow;
use std::io::{self, Read};

use notation_core::{Code, Diagnostic, Game};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::chess_com;
use super::columns::{Role, is_known};
use super::lichess::LichessGame;
use super::objects::Objects;
use super::row::{self, Cell, RawRow, Remarks};
use crate::error::invalid;

/// JSON is about other things if it has this many objects before a game.
const MOST_OTHER_OBJECTS: usize = 20;

const GAME_HINT: &str = "a game needs fields such as white, black, result and moves, or pgn";

enum Shape {
    Tree,
    Lichess,
    ChessCom,
    Row,
    Other,
}

impl Shape {
    fn of(object: &Map<String, Value>) -> Shape {
        let first_move = object.get("moves").and_then(|moves| moves.get(0));
        let is_column = |(name, value): (&String, &Value)| {
            is_known(name) && (!value.is_object() || matches!(Role::of(name), Ok(Role::OtherTags)))
        };
        if object.get("tags").or(first_move).is_some_and(Value::is_object) {
            Shape::Tree
        } else if LichessGame::has_shape_of(object) {
            Shape::Lichess
        } else if chess_com::has_shape_of(object) {
            Shape::ChessCom
        } else if !object.iter().any(is_column) {
            Shape::Other
        } else if object.get("version").is_some_and(Value::is_u64) {
            Shape::Tree
        } else {
            Shape::Row
        }
    }
}

/// Fails if the JSON is not about games. An empty list is a table with no rows.
pub fn rows(
    text: impl Read,
    most_bytes: usize,
) -> Result<impl Iterator<Item = io::Result<RawRow<Vec<u8>>>>, Diagnostic> {
    let (mut objects, mut first) = (Objects::new(text, most_bytes), Vec::new());
    let has_game = objects.by_ref().take(MOST_OTHER_OBJECTS).any(|object| {
        let is_other = matches!(&object, Ok(RawRow { content: Ok(text), .. }) if holds_no_game(text));
        first.push(object);
        !is_other
    });
    if !has_game && !first.is_empty() {
        return Err(Diagnostic::new(Code::NotPgn, "the JSON holds no game").with_hint(GAME_HINT));
    }
    Ok(first.into_iter().chain(objects))
}

/// A torn object may have been a game.
fn holds_no_game(text: &[u8]) -> bool {
    serde_json::from_slice(text).is_ok_and(|value| match value {
        Value::Object(object) => matches!(Shape::of(&object), Shape::Other),
        _ => true,
    })
}

pub fn to_game(text: &[u8], remarks: &mut Remarks) -> Result<Game, Diagnostic> {
    let as_tree = || serde_json::from_slice(text).map_err(without_place);
    // This spares our own output a second parse.
    let tree = text.starts_with(br#"{"version":"#).then(as_tree);
    if let Some(Ok(game)) = tree {
        return Ok(game);
    }
    let object: Map<String, Value> = serde_json::from_slice(text).map_err(without_place)?;
    match Shape::of(&object) {
        Shape::Tree => tree.unwrap_or_else(as_tree),
        Shape::Lichess => {
            let game = LichessGame::deserialize(Value::Object(object));
            game.map_err(|error| invalid(format_args!("this is not a game as Lichess exports it: {error}")))?
                .to_game(remarks)
        }
        Shape::ChessCom => chess_com::to_game(object, remarks),
        Shape::Row => flat_object_to_game(&object, remarks),
        Shape::Other => Err(invalid("the object holds no game").with_hint(GAME_HINT)),
    }
}

fn flat_object_to_game(object: &Map<String, Value>, remarks: &mut Remarks) -> Result<Game, Diagnostic> {
    let cells = object.iter().filter_map(|(name, value)| match value {
        Value::Array(items) => Some((name, Cell::List(items.iter().map(to_text).collect()))),
        _ => Some((name, Cell::Text(to_text(value)?))),
    });
    row::to_game(cells.map(|(name, cell)| Ok((name.as_str(), Role::of(name)?, cell))), remarks)
}

/// The value as CSV would have it.
fn to_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.into()),
        Value::Array(items) => Some(Cell::List(items.iter().map(to_text).collect()).text().into_owned().into()),
        _ => Some(value.to_string().into()),
    }
}

/// The parser counts lines within the object, which would mislead.
fn without_place(error: serde_json::Error) -> Diagnostic {
    let (message, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    let kind = if error.is_data() { "" } else { "this is not JSON: " };
    invalid(format_args!("{kind}{}", message.strip_suffix(&place).unwrap_or(&message)))
}
