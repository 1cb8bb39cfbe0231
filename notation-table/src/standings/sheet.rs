//! One event's standings as people read them, whether as text or as a web page.

use std::collections::{BTreeSet, HashSet};

use notation_core::collection::{Standing, TieBreak, Tournament};

use super::columns::{COLUMNS, Column};
use super::crosstable::{self, Heading};
use crate::text::plural;

pub struct Sheet {
    pub title: String,
    pub summary: String,
    /// The teams' table if there are teams, and then the players'.
    pub tables: Vec<Table>,
    pub notes: Vec<String>,
}

pub struct Table {
    pub headings: Vec<(String, Content)>,
    pub rows: Vec<Vec<String>>,
}

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Name,
    Points,
    /// The results against an opponent, or of a round.
    Games,
    Figure,
}

impl Sheet {
    pub fn new(event: &Tournament, has_crosstable: bool) -> Sheet {
        let dates = event.first_date().zip(event.last_date());
        let dates =
            dates.map(|(first, last)| if first == last { first.to_string() } else { format!("{first} to {last}") });
        let title = [Some(event.event().unwrap_or("Standings")), event.section(), dates.as_deref()];
        let (players, games) = (plural(event.players().len() as u64, "player"), plural(event.games(), "game"));
        let system = if event.is_all_play_all() { ", all-play-all" } else { "" };
        let tie_breaks: Vec<_> = event.tie_breaks().iter().map(|&tie_break| in_words(tie_break)).collect();
        let ties = if tie_breaks.is_empty() {
            "are not broken".into()
        } else {
            format!("go by {}", tie_breaks.join(", then "))
        };
        let tables = [team_table(event), player_table(event, has_crosstable)];
        Sheet {
            title: title.into_iter().flatten().collect::<Vec<_>>().join(", "),
            summary: format!("{players}, {games}{system}; ties {ties}"),
            tables: tables.into_iter().filter(|table| !table.rows.is_empty()).collect(),
            notes: event.notes().iter().map(ToString::to_string).collect(),
        }
    }
}

fn in_words(tie_break: TieBreak) -> String {
    match tie_break {
        TieBreak::SonnebornBerger => "Sonneborn-Berger (SB)".into(),
        other => other.to_string().replace("buchholz", "Buchholz").replace('_', " "),
    }
}

fn heading(text: &str) -> (String, Content) {
    let content = match text {
        "player" | "team" => Content::Name,
        "points" | "match points" => Content::Points,
        _ => Content::Figure,
    };
    (text.into(), content)
}

fn team_table(event: &Tournament) -> Table {
    let rows = event.teams().iter().map(|team| {
        let (match_points, points) = (team.match_points().to_string(), format!("{:.1}", team.points()));
        vec![team.rank().to_string(), team.team().into(), match_points, points, team.matches().to_string()]
    });
    Table { headings: ["rank", "team", "match points", "points", "matches"].map(heading).into(), rows: rows.collect() }
}

fn player_table(event: &Tournament, has_crosstable: bool) -> Table {
    let columns: Vec<_> = COLUMNS.iter().filter(|column| is_shown(column, event, has_crosstable)).collect();
    let (before, after) = columns.split_at(columns.iter().position(|column| column.name == "points").unwrap_or(0));
    let results = if has_crosstable { Heading::of_event(event) } else { BTreeSet::new() };
    // Cells name an opponent by row, which is the rank unless that is shared.
    let is_numbered = has_crosstable && event.players().iter().zip(1..).any(|(player, row)| player.rank() != row);
    let of_column = |column: &&Column| heading(column.heading);
    let headings = is_numbered.then(|| heading("no.")).into_iter().chain(before.iter().map(of_column));
    let headings = headings.chain(results.iter().map(|heading| (heading.label(), Content::Games)));
    let rows = event.players().iter().enumerate().map(|(index, player)| {
        let cell = |column: &&Column| column.text(player);
        let start = is_numbered.then(|| (index + 1).to_string()).into_iter().chain(before.iter().map(cell));
        start.chain(crosstable::row(event, index, &results)).chain(after.iter().map(cell)).collect()
    });
    Table { headings: headings.chain(after.iter().map(of_column)).collect(), rows: rows.collect() }
}

/// A sheet leaves out the columns that say nothing about this event.
fn is_shown(column: &Column, event: &Tournament, has_crosstable: bool) -> bool {
    let players = event.players();
    let any = |test: fn(&Standing) -> bool| players.iter().any(test);
    let is_tie_break = event.tie_breaks().iter().any(|tie_break| tie_break.to_string() == column.name);
    match column.name {
        _ if is_tie_break => true,
        "sonneborn_berger" | "buchholz" | "buchholz_cut_1" => false,
        "games" | "wins" | "draws" | "losses" => !has_crosstable,
        "unplayed" => !has_crosstable && any(|player| player.unplayed() > 0),
        "unfinished" => !has_crosstable && any(|player| player.unfinished() > 0),
        "rated_games" => any(|player| (1..player.games()).contains(&player.rated_games())),
        "fide_id" => players.iter().map(Standing::player).collect::<HashSet<_>>().len() < players.len(),
        _ => players.iter().any(|player| !(column.cell)(player).is_null()),
    }
}
