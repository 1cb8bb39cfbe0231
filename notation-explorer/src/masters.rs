//! `/masters` and `/masters/pgn/ID`, in the form of Lichess's opening explorer.

use std::collections::HashMap;

use notation_core::collection::{Tally, TopGame};
use notation_core::{CastlingSide, Color, Move, Position, Uci};
use serde_json::{Value, json};

use crate::games::Selection;
use crate::line::Line;
use crate::names::Name;
use crate::reply::{PGN, Refusal, Reply};
use crate::request::Request;
use crate::routes::Site;

const USUAL_MOVES: usize = 12;
const MOST_GAMES: usize = 15;

/// Lichess's form has no place for an unfinished game, or for one that ended in the position, so those do not count.
pub fn position(site: &Site, request: &Request) -> Result<Reply, Refusal> {
    let line = Line::of(request, site.variant)?;
    let move_count = request.number("moves")?.unwrap_or(USUAL_MOVES);
    let (position, game_count) = (line.end(), request.number("topGames")?.unwrap_or(MOST_GAMES).min(MOST_GAMES));
    site.file.ask(|snapshot| {
        let selection = Selection::new(snapshot, request)?.finished();
        // The tree keeps a game for each move only if it is asked for top games.
        let mut tree = selection.played(position, game_count.max(1))?.tree;
        let ended = tree.tally().games().saturating_sub(tree.moves().map(|next| next.tally().games()).sum());
        if tree.top_games().unwrap_or_default().iter().any(|game| game.uci.is_none()) {
            tree = selection.played(position, game_count + ended as usize)?.tree;
        }
        let top_games = tree.top_games().unwrap_or_default().iter().filter(|game| game.uci.is_some()).take(game_count);
        let moves: Vec<_> = tree.moves().take(move_count).collect();
        let ids = selection.ids(moves.iter().filter_map(|next| tree.only_game(next)).chain(top_games.clone()))?;
        let moves = moves.iter().map(|next| {
            let [white, draws, black] = results(&next.tally());
            json!({
                "uci": uci(next.played(), position),
                "san": next.san().to_string(),
                "averageRating": next.tally().average_elo(position.turn()).unwrap_or(0),
                "white": white,
                "draws": draws,
                "black": black,
                "game": tree.only_game(next).map(|only| game(only, &ids)),
                "opening": opening(snapshot.names.of(next.position())),
            })
        });
        let top_games = top_games.map(|listed| {
            let (mut row, played) = (game(listed, &ids), listed.uci.and_then(|uci| position.resolve_uci(uci).ok()));
            row["uci"] = played.map(|played| uci(played, position)).into();
            row
        });
        let sum = |place: usize| tree.moves().map(|next| results(&next.tally())[place]).sum::<u64>();
        Ok(Reply::from(json!({
            "white": sum(0),
            "draws": sum(1),
            "black": sum(2),
            "moves": moves.collect::<Vec<_>>(),
            "topGames": top_games.collect::<Vec<_>>(),
            "opening": opening(snapshot.names.of_line(line.positions())),
        })))
    })
}

pub fn pgn(site: &Site, request: &Request, id: &str) -> Result<Reply, Refusal> {
    let text = site
        .file
        .ask(|snapshot| Selection::new(snapshot, request)?.game(id, |record| format!("{}\n", record.text().trim())))?;
    Ok(Reply::Whole(PGN, text))
}

pub fn opening(name: Option<Name>) -> Value {
    name.map_or(Value::Null, |Name { eco, name }| json!({ "eco": eco, "name": name }))
}

fn results(tally: &Tally) -> [u64; 3] {
    [tally.results().wins, tally.results().draws, tally.results().losses]
}

/// Lichess writes castling as the king taking its rook.
fn uci(played: Move, position: &Position) -> String {
    let rooks =
        position.castling_rooks().iter().filter(|rook| played.from().is_some_and(|king| king.rank() == rook.rank()));
    let rook = match played.castling_side() {
        Some(CastlingSide::Kingside) => rooks.max(),
        Some(_) => rooks.min(),
        None => None,
    };
    played.from().zip(rook).map_or_else(|| position.uci(played), |(king, rook)| Uci::new(king, rook, None)).to_string()
}

/// Lichess's clients expect a name, a rating and a year, so what is unknown is `?` or 0.
fn game(game: &TopGame, ids: &HashMap<u64, String>) -> Value {
    let player =
        |name: Option<&str>, rating: Option<u32>| json!({ "name": name.unwrap_or("?"), "rating": rating.unwrap_or(0) });
    let date = game.date.unwrap_or_default();
    json!({
        "id": ids.get(&game.game),
        "winner": game.result.winner().map(Color::name),
        "white": player(game.white.as_deref(), game.white_elo),
        "black": player(game.black.as_deref(), game.black_elo),
        "year": date.year().unwrap_or(0),
        "month": date.year().zip(date.month()).map(|(year, month)| format!("{year:04}-{month:02}")),
    })
}
