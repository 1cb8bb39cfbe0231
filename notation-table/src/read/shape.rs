//! Tells whether a row is a game as a site exports it, or a plain one.

use std::borrow::Cow;

use notation_core::__private::bridge::quoted;
use notation_core::{Diagnostic, Game};

use super::cell::Cell;
use super::claim::Draft;
use super::columns::is_known;
use super::row::Context;
use super::{chess_com, lichess};
use crate::error::invalid;

pub const GAME_HINT: &str = "a game needs fields such as white, black, result and moves, or pgn";

/// The most fields that a message names.
pub const MOST_NAMED: usize = 8;

/// Whether some field has a name that games have.
pub fn is_about_games(row: &Cell<'_>) -> bool {
    let is_sure = |name: &str| matches!(name, "white" | "black" | "other_tags");
    row.fields().iter().any(|(name, _)| is_sure(name))
        || ["players.white", "tags.White", "headers.White"].iter().any(|path| row.get(path).is_some())
        // Many an object has a field such as `game` or `event` that is another object.
        || row.fields().iter().any(|(name, cell)| cell.fields().is_empty() && is_known(name))
}

/// Whether a field is a table's column: by row numbers as pandas writes it, or a list where a game has one value.
fn is_whole_column(name: &str, cell: &Cell<'_>) -> bool {
    let is_number = |(key, _): &(Cow<'_, str>, _)| key.parse::<u64>().is_ok();
    match cell {
        Cell::Object(fields) => !fields.is_empty() && fields.iter().all(is_number) && is_known(name),
        Cell::List(items) => {
            items.len() > 1 && ["white", "black", "result"].iter().any(|one| one.eq_ignore_ascii_case(name))
        }
        _ => false,
    }
}

/// The names of the fields that hold something, for a message.
pub fn filled_names(row: &Cell<'_>) -> String {
    let names = row.fields().iter().filter(|(_, cell)| !cell.is_blank()).map(|(name, _)| quoted(name));
    names.take(MOST_NAMED).collect::<Vec<_>>().join(", ")
}

pub fn to_game(mut row: Cell<'_>, context: &mut Context) -> Result<Game, Diagnostic> {
    if let Some((name, _)) = row.fields().iter().find(|(name, cell)| is_whole_column(name, cell)) {
        let error = invalid(format_args!("{} holds a value for each of many games", quoted(name)));
        return Err(
            error.with_hint("save the table with an object for each row, as pandas does with orient=\"records\"")
        );
    }
    if !is_about_games(&row) {
        let names = Some(filled_names(&row)).filter(|names| !names.is_empty()).unwrap_or_else(|| "nothing".into());
        return Err(invalid(format_args!("the object holds no game, but {names}")).with_hint(GAME_HINT));
    }
    let is_from_lichess = lichess::has_shape_of(&row);
    row.rename("players.white", "white");
    row.rename("players.black", "black");
    for name in ["tags", "headers"] {
        if matches!(row.get(name), Some(Cell::Object(_))) {
            row.rename(name, "other_tags");
        }
    }
    if is_from_lichess {
        lichess::to_game(row, context)
    } else if chess_com::has_shape_of(&row) {
        chess_com::to_game(row, context)
    } else {
        Draft::new(row.into_fields(), context)?.finish()
    }
}
