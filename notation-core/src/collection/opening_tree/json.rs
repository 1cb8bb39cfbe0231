//! A tree for serde, with each move's replies nested in it.

use std::ops::Range;

use serde::ser::{Error, Serialize, SerializeStruct, Serializer};

use super::tally::Tally;
use super::tree::{OpeningTree, TreeMove};
use crate::chess::Color;
use crate::search::Opening;

/// Lines that transpose multiply, so a small tree can have more of them than any disk holds.
const MAX_NESTED_MOVES: usize = 10_000_000;

/// How many fields [`serialize_tally`] writes.
const TALLY_FIELDS: usize = 11;

#[derive(serde::Serialize)]
struct PlayerResults {
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    unfinished: u64,
    score: Option<f64>,
    average_opponent_elo: Option<u32>,
}

/// A list that is made only while it is written.
struct Moves<F>(F);

impl<I: Iterator<Item: Serialize>, F: Fn() -> I> Serialize for Moves<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl Serialize for OpeningTree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.room_after(self.nodes[0].branches.clone(), 1, MAX_NESTED_MOVES).is_none() {
            return Err(S::Error::custom(format_args!(
                "with each transposition written out, the tree has over {MAX_NESTED_MOVES} moves; \
                 ask for fewer plies or more games for a move, or write it as text or PGN"
            )));
        }
        let mut fields =
            serializer.serialize_struct("OpeningTree", TALLY_FIELDS + 2 + usize::from(self.top_games.is_some()))?;
        fields.serialize_field("fen", &self.position().to_string())?;
        serialize_tally(&mut fields, &self.tally(), self.opening())?;
        fields.serialize_field("moves", &Moves(|| self.moves()))?;
        self.top_games().map(|games| fields.serialize_field("top_games", games)).transpose()?;
        fields.end()
    }
}

impl Serialize for TreeMove<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("TreeMove", TALLY_FIELDS + 4)?;
        fields.serialize_field("san", &self.san().to_string())?;
        fields.serialize_field("uci", &self.uci())?;
        serialize_tally(&mut fields, &self.tally(), self.opening())?;
        fields.serialize_field("transposes", &self.transposes())?;
        fields.serialize_field("moves", &Moves(|| self.moves()))?;
        fields.end()
    }
}

fn serialize_tally<S: SerializeStruct>(
    fields: &mut S,
    tally: &Tally,
    opening: Option<&Opening>,
) -> Result<(), S::Error> {
    let results = tally.results();
    fields.serialize_field("games", &results.games())?;
    fields.serialize_field("white_wins", &results.wins)?;
    fields.serialize_field("draws", &results.draws)?;
    fields.serialize_field("black_wins", &results.losses)?;
    fields.serialize_field("unfinished", &results.unfinished)?;
    fields.serialize_field("white_score", &results.share())?;
    fields.serialize_field("average_white_elo", &tally.average_elo(Color::White))?;
    fields.serialize_field("average_black_elo", &tally.average_elo(Color::Black))?;
    let player = tally.player_results().map(|own| PlayerResults {
        games: own.games(),
        wins: own.wins,
        draws: own.draws,
        losses: own.losses,
        unfinished: own.unfinished,
        score: own.share(),
        average_opponent_elo: tally.average_opponent_elo(),
    });
    fields.serialize_field("player", &player)?;
    fields.serialize_field("book_eco", &opening.map(Opening::eco))?;
    fields.serialize_field("book_name", &opening.map(Opening::name))
}

impl OpeningTree {
    /// What is left of `room` after these branches and all that is nested in them.
    fn room_after(&self, mut branches: Range<u32>, ply: usize, room: usize) -> Option<usize> {
        branches.try_fold(room, |room, branch| {
            self.room_after(self.branches_after(branch, ply), ply + 1, room.checked_sub(1)?)
        })
    }
}
