//! Keeps the highest-rated of the games that had a tree's position.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use notation_core::__private::fields::GameField;
use notation_core::__private::index::code_of;
use notation_core::collection::{OpeningTree, TopGame};
use notation_core::{Color, Date, Move, Outcome, is_unknown};
use notation_index::__private::{Field, IndexedGame};
use serde_json::json;

use crate::columns::{Row, stored};
use crate::report::{Report, ReportTable};
use crate::source::Source;

/// The best game is the least: by the sum of its ratings, and then by its source and its number there.
type Rank = (Reverse<u32>, usize, u64);

/// A game, and the code of the move that it played in the position.
type Listed = (TopGame, Option<u16>);

pub struct TopGames {
    wanted: usize,
    best: BTreeMap<Rank, Listed>,
    /// The sum of ratings below which a game cannot be among the best.
    threshold: u32,
    /// The first game that was met for each move.
    of_moves: BTreeMap<Option<u16>, TopGame>,
    last_move: Option<Option<u16>>,
}

impl TopGames {
    pub fn new(wanted: usize) -> TopGames {
        TopGames { wanted, best: BTreeMap::new(), threshold: 0, of_moves: BTreeMap::new(), last_move: None }
    }

    /// `number` and `describe` are called only for a game that may be listed.
    #[inline]
    pub fn offer(
        &mut self,
        (ratings, source): (u32, usize),
        played: Option<u16>,
        number: impl FnOnce() -> u64,
        describe: impl Fn() -> TopGame,
    ) {
        if self.last_move.replace(played) != Some(played) {
            self.of_moves.entry(played).or_insert_with(&describe);
        }
        if ratings < self.threshold {
            return;
        }
        let rank = (Reverse(ratings), source, number());
        if self.best.len() < self.wanted || self.best.last_key_value().is_some_and(|(worst, _)| rank < *worst) {
            self.best.insert(rank, (describe(), played));
        }
        if self.best.len() > self.wanted {
            self.best.pop_last();
            self.threshold = self.best.last_key_value().map_or(0, |((Reverse(ratings), ..), _)| *ratings);
        }
    }

    pub fn add_to(self, tree: &mut OpeningTree, sources: &[Source]) {
        let (root, mut moves) = (tree.position(), tree.position().legal_moves().to_vec());
        moves.push(Move::NULL);
        let complete = |(mut game, code): Listed| {
            game.uci = moves.iter().find(|&&played| Some(code_of(played)) == code).map(|&played| root.uci(played));
            game.file = sources[game.source].name().into();
            game
        };
        let of_moves = self.of_moves.into_iter().map(|(code, game)| complete((game, code))).collect();
        let best = self.best.into_values().map(complete).collect();
        tree.set_top_games(best, of_moves);
    }
}

/// A game that was read from its text.
pub fn of_row(row: &Row<'_>) -> TopGame {
    let (record, ratings) = (row.record(), Color::ALL.map(|side| row.rating(side).unwrap_or(0)));
    let texts =
        [row.player(Color::White), row.player(Color::Black), record.tag("Event").filter(|name| !is_unknown(name))];
    top_game((row.source(), row.number()), (row.outcome(), ratings), record.date(), texts)
}

pub fn of_held(source: usize, held: IndexedGame<'_>) -> TopGame {
    let fields = [Field::Player(Color::White), Field::Player(Color::Black), Field::Tag("Event")];
    let (date, texts) = (stored(held, Field::Game(GameField::Date)), fields.map(|field| stored(held, field).as_text()));
    top_game((source, held.segment.number(held.game)), held.segment.scores()(held.game), date.date(), texts)
}

/// `texts` are White, Black and the event.
fn top_game(place: (usize, u64), score: (Outcome, [u32; 2]), date: Option<Date>, texts: [Option<&str>; 3]) -> TopGame {
    let mut game = TopGame::default();
    ((game.source, game.game), game.result, game.date) = (place, score.0, date);
    [game.white_elo, game.black_elo] = score.1.map(|rating| (rating > 0).then_some(rating));
    [game.white, game.black, game.event] = texts.map(|text| text.map(String::from));
    game
}

/// The top games as a table for people, after a blank line. It is empty if the tree lists none.
pub fn text(tree: &OpeningTree) -> String {
    let games = tree.top_games().unwrap_or_default();
    let has_files = games.iter().any(|game| game.source > 0);
    let names = ["game", "white", "elo", "black", "elo", "result", "date", "move", "event", "file"];
    let mut table = ReportTable::new(names.into_iter().take(names.len() - usize::from(!has_files)));
    for game in games {
        let played = game.uci.and_then(|uci| tree.position().clone().play(&uci.to_string()).ok());
        let san = played.and_then(|played| tree.position().san(played).ok());
        let cells = json!([
            game.game,
            game.white,
            game.white_elo,
            game.black,
            game.black_elo,
            game.result,
            game.date,
            san,
            game.event,
            game.file
        ]);
        table.push_row(cells.as_array().into_iter().flatten().take(table.columns().len()).cloned());
    }
    if games.is_empty() { String::new() } else { format!("\n{}", table.to_text()) }
}
