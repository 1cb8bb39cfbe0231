//! The figures in a player's row.

use notation_core::collection::Standing;

pub struct Column {
    /// In CSV, as in JSON.
    pub name: &'static str,
    /// In text.
    pub heading: &'static str,
    pub cell: fn(&Standing) -> Option<String>,
}

const fn column(name: &'static str, heading: &'static str, cell: fn(&Standing) -> Option<String>) -> Column {
    Column { name, heading, cell }
}

pub const COLUMNS: &[Column] = &[
    column("rank", "rank", |row| Some(row.rank().to_string())),
    column("player", "player", |row| Some(row.player().into())),
    column("fide_id", "FIDE id", |row| Some(row.fide_id()?.to_string())),
    column("rating", "rating", |row| Some(row.rating()?.to_string())),
    column("team", "team", |row| row.team().map(str::to_owned)),
    column("points", "points", |row| Some(format!("{:.1}", row.points()))),
    column("games", "games", |row| Some(row.games().to_string())),
    column("wins", "won", |row| Some(row.wins().to_string())),
    column("draws", "drawn", |row| Some(row.draws().to_string())),
    column("losses", "lost", |row| Some(row.losses().to_string())),
    column("unplayed", "unplayed", |row| Some(row.unplayed().to_string())),
    column("unfinished", "unfinished", |row| Some(row.unfinished().to_string())),
    column("sonneborn_berger", "SB", |row| Some(format!("{:.2}", row.sonneborn_berger()))),
    column("buchholz", "Buchholz", |row| Some(format!("{:.1}", row.buchholz()))),
    column("buchholz_cut_1", "cut 1", |row| Some(format!("{:.1}", row.buchholz_cut_1()))),
    column("performance", "performance", |row| Some(row.performance()?.to_string())),
    column("rated_games", "rated games", |row| Some(row.rated_games().to_string())),
];
