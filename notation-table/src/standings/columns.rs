//! The figures in a player's row.

use notation_core::collection::Standing;
use serde_json::Value;

pub struct Column {
    /// The name in CSV and JSON.
    pub name: &'static str,
    /// The heading in text.
    pub heading: &'static str,
    pub cell: fn(&Standing) -> Value,
}

const fn column(name: &'static str, heading: &'static str, cell: fn(&Standing) -> Value) -> Column {
    Column { name, heading, cell }
}

pub const COLUMNS: &[Column] = &[
    column("rank", "rank", |row| row.rank().into()),
    column("player", "player", |row| row.player().into()),
    column("fide_id", "FIDE id", |row| row.fide_id().into()),
    column("rating", "rating", |row| row.rating().into()),
    column("team", "team", |row| row.team().into()),
    column("points", "points", |row| row.points().into()),
    column("games", "games", |row| row.games().into()),
    column("wins", "won", |row| row.wins().into()),
    column("draws", "drawn", |row| row.draws().into()),
    column("losses", "lost", |row| row.losses().into()),
    column("unplayed", "unplayed", |row| row.unplayed().into()),
    column("unfinished", "unfinished", |row| row.unfinished().into()),
    column("sonneborn_berger", "SB", |row| row.sonneborn_berger().into()),
    column("buchholz", "Buchholz", |row| row.buchholz().into()),
    column("buchholz_cut_1", "cut 1", |row| row.buchholz_cut_1().into()),
    column("performance", "performance", |row| row.performance().into()),
    column("rated_games", "rated games", |row| row.rated_games().into()),
];

impl Column {
    pub fn text(&self, player: &Standing) -> String {
        match (self.cell)(player) {
            Value::Null => String::new(),
            Value::String(text) => text,
            // Sonneborn-Berger comes in quarters, and the other fractions in halves.
            number if self.name == "sonneborn_berger" => format!("{:.2}", number.as_f64().unwrap_or_default()),
            number => number.to_string(),
        }
    }
}
