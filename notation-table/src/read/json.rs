//! Reads an object of JSON as a game tree, or as a row.

use std::io::{self, Read};

use notation_core::{Code, Diagnostic, Game, Line, Severity};

use super::cell::Cell;
use super::objects::{Object, Objects};
use super::row::{Context, Limits, RawRow};
use super::shape::{self, GAME_HINT, filled_names, is_about_games};
use crate::error::invalid;

/// JSON is about other things if it has this many objects before a game.
const MOST_OTHER_OBJECTS: usize = 20;

/// A larger object is taken for a game, and not held back while the first game is sought.
const MOST_OTHER_BYTES: usize = 1 << 20;

/// Fails if the JSON is not about games. An empty list is a table with no rows.
pub fn rows(text: impl Read, limits: Limits) -> Result<impl Iterator<Item = io::Result<RawRow<Object>>>, Diagnostic> {
    let (mut objects, mut first) = (Objects::new(text, limits), Vec::new());
    let has_game = objects.by_ref().take(MOST_OTHER_OBJECTS).any(|object| {
        let is_other = matches!(&object, Ok(RawRow { content: Ok(object), .. }) if holds_no_game(object));
        first.push(object);
        !is_other
    });
    if !has_game && !first.is_empty() {
        return Err(Diagnostic::new(Code::NotPgn, "the JSON holds no game").with_hint(GAME_HINT));
    }
    Ok(first.into_iter().chain(objects))
}

/// A torn object may have been a game.
fn holds_no_game(object: &Object) -> bool {
    !object.had_games
        && object.text.len() <= MOST_OTHER_BYTES
        && serde_json::from_slice(&object.text).is_ok_and(|row| !is_about_games(&row))
}

pub fn to_game(Object { text, had_games }: &Object, context: &mut Context) -> Result<Game, Diagnostic> {
    let limits = context.limits;
    let as_tree = || {
        // Text that is known to be UTF-8 is not checked again string by string.
        let game: Game = str::from_utf8(text)
            .map_or_else(|_| serde_json::from_slice(text), serde_json::from_str)
            .map_err(without_place)?;
        if is_deeper(game.movetext().line(), limits.depth) {
            let error =
                Diagnostic::new(Code::TooDeep, format!("variations are nested more than {} deep", limits.depth));
            return Err(error.with_option_hint("raise the limit with [[max_depth]]"));
        }
        Ok(game)
    };
    // This spares our own output a second parse.
    let tree = text.starts_with(br#"{"version":"#).then(as_tree);
    if let Some(Ok(game)) = tree {
        return Ok(game);
    }
    let row: Cell<'_> = serde_json::from_slice(text).map_err(without_place)?;
    if is_tree(&row) {
        drop(row);
        return tree.unwrap_or_else(as_tree);
    }
    let has = |name| row.get(name).is_some_and(|cell| !cell.is_blank());
    if *had_games && !["pgn", "movetext", "moves", "uci_moves", "white"].into_iter().any(has) {
        let fault = invalid(format_args!("no game holds what stands beside `games`: {}", filled_names(&row)));
        // Chess.com lists the entrants of a tournament's round beside its games.
        let is_round = row.get("fair_play_removals").is_some() && row.fields().len() <= 3;
        return Err(if is_round { fault.with_severity(Severity::Warning) } else { fault });
    }
    shape::to_game(row, context)
}

/// A tree has a version and a list of moves, each of which is an object.
fn is_tree(row: &Cell<'_>) -> bool {
    let Some(Cell::List(moves)) = row.get("moves") else { return false };
    moves.first().map_or(row.get("version").is_some(), |first| matches!(first, Cell::Object(_)))
}

fn is_deeper(line: &Line, depth: usize) -> bool {
    let mut variations = line.nodes().iter().flat_map(|node| node.variations());
    variations.any(|variation| depth == 0 || is_deeper(variation, depth - 1))
}

/// The parser counts lines within the object, which would mislead.
fn without_place(error: serde_json::Error) -> Diagnostic {
    let (message, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    let kind = if error.is_data() { "" } else { "this is not JSON: " };
    invalid(format_args!("{kind}{}", message.strip_suffix(&place).unwrap_or(&message)))
}
