//! A game of a Chess.com archive. Its `pgn` holds the game, and most other fields repeat that.

use notation_core::__assemble::GameFields;
use notation_core::{Diagnostic, Game};
use serde_json::{Map, Value};

use super::pgn_cell::read_pgn;
use super::row::Remarks;
use crate::error::invalid;

pub fn has_shape_of(object: &Map<String, Value>) -> bool {
    let is_account = |player: &Value| player["username"].is_string() || is_link(player);
    object.contains_key("time_class") && object.get("white").is_some_and(is_account)
}

/// In a game that is still being played, a player is the address of a profile.
fn is_link(player: &Value) -> bool {
    player.as_str().is_some_and(|text| text.starts_with("https://"))
}

pub fn to_game(object: Map<String, Value>, remarks: &mut Remarks) -> Result<Game, Diagnostic> {
    let (object, mut game) = (Value::Object(object), GameFields::default());
    let Some(pgn) = object["pgn"].as_str().filter(|pgn| !pgn.trim().is_empty()) else {
        return Err(invalid("the game has no `pgn`").with_hint("Chess.com gives none for bughouse"));
    };
    read_pgn("pgn", pgn, &mut game, remarks)?;
    let more_tags = [
        ("White", &object["white"]["username"]),
        ("Black", &object["black"]["username"]),
        ("WhiteElo", &object["white"]["rating"]),
        ("BlackElo", &object["black"]["rating"]),
        ("TimeControl", &object["time_control"]),
        ("Link", &object["url"]),
        ("Rated", &object["rated"]),
        ("WhiteAccuracy", &object["accuracies"]["white"]),
        ("BlackAccuracy", &object["accuracies"]["black"]),
    ];
    for (name, value) in more_tags {
        match value {
            Value::String(text) => game.set_other_tag(name, text)?,
            Value::Number(_) | Value::Bool(_) => game.set_other_tag(name, &value.to_string())?,
            _ => {}
        }
    }
    game.into_game().map_err(|error| error.cause)
}
