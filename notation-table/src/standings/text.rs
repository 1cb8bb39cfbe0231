//! One event's standings as aligned text.

use std::collections::{BTreeSet, HashSet};
use std::fmt::{self, Formatter};

use notation_core::collection::{Standing, TieBreak, Tournament};
use notation_core::printable;

use super::columns::{COLUMNS, Column};
use super::crosstable::{self, Heading};
use crate::report::{Align, lined_up};
use crate::text::plural;

/// The headings of the columns that stand to the left.
const NAMES: [&str; 2] = ["player", "team"];

pub fn write_event(f: &mut Formatter<'_>, event: &Tournament, has_crosstable: bool) -> fmt::Result {
    let dates = event.first_date().zip(event.last_date());
    let dates = dates.map(|(first, last)| if first == last { first.to_string() } else { format!("{first} to {last}") });
    let title = [Some(event.event().unwrap_or("Standings")), event.section(), dates.as_deref()];
    writeln!(f, "{}", printable(&title.into_iter().flatten().collect::<Vec<_>>().join(", ")))?;
    let (players, games) = (plural(event.players().len() as u64, "player"), plural(event.games(), "game"));
    let system = if event.is_all_play_all() { ", all-play-all" } else { "" };
    let tie_breaks: Vec<_> = event.tie_breaks().iter().map(|&tie_break| in_words(tie_break)).collect();
    let ties =
        if tie_breaks.is_empty() { "are not broken".into() } else { format!("go by {}", tie_breaks.join(", then ")) };
    writeln!(f, "{players}, {games}{system}; ties {ties}")?;
    if !event.teams().is_empty() {
        write_teams(f, event)?;
    }
    if !event.players().is_empty() {
        write_players(f, event, has_crosstable)?;
    }
    f.write_str(if event.notes().is_empty() { "" } else { "\n" })?;
    event.notes().iter().try_for_each(|note| writeln!(f, "* {note}"))
}

fn in_words(tie_break: TieBreak) -> String {
    match tie_break {
        TieBreak::SonnebornBerger => "Sonneborn-Berger (SB)".into(),
        other => other.to_string().replace("buchholz", "Buchholz").replace('_', " "),
    }
}

fn write_teams(f: &mut Formatter<'_>, event: &Tournament) -> fmt::Result {
    let rows = event.teams().iter().map(|team| {
        let (match_points, points) = (team.match_points().to_string(), format!("{:.1}", team.points()));
        vec![team.rank().to_string(), team.team().into(), match_points, points, team.matches().to_string()]
    });
    write_table(f, ["rank", "team", "match points", "points", "matches"].map(String::from).into(), rows)
}

fn write_players(f: &mut Formatter<'_>, event: &Tournament, has_crosstable: bool) -> fmt::Result {
    let columns: Vec<_> = COLUMNS.iter().filter(|column| is_shown(column, event, has_crosstable)).collect();
    let (before, after) = columns.split_at(columns.iter().position(|column| column.name == "points").unwrap_or(0));
    let results = if has_crosstable { Heading::of_event(event) } else { BTreeSet::new() };
    // Cells name an opponent by row, which is the rank unless that is shared.
    let is_numbered = has_crosstable && event.players().iter().zip(1..).any(|(player, row)| player.rank() != row);
    let line = |number: String, cell: &dyn Fn(&Column) -> String, results: Vec<String>| -> Vec<String> {
        let start = is_numbered.then_some(number).into_iter().chain(before.iter().map(|column| cell(column)));
        start.chain(results).chain(after.iter().map(|column| cell(column))).collect()
    };
    let header =
        line("no.".into(), &|column| column.heading.into(), results.iter().map(|heading| heading.label()).collect());
    let rows = event.players().iter().enumerate().map(|(index, player)| {
        let cell = |column: &Column| column.text(player);
        line((index + 1).to_string(), &cell, crosstable::row(event, index, &results))
    });
    write_table(f, header, rows)
}

/// Text leaves out the columns that say nothing about this event.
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

fn write_table(
    f: &mut Formatter<'_>,
    header: Vec<String>,
    rows: impl Iterator<Item = Vec<String>> + Clone,
) -> fmt::Result {
    let alignment = |heading: &String| if NAMES.contains(&heading.as_str()) { Align::Left } else { Align::Right };
    let alignments: Vec<_> = header.iter().map(alignment).collect();
    writeln!(f)?;
    lined_up(&alignments, || [header.clone()].into_iter().chain(rows.clone())).try_for_each(|line| f.write_str(&line))
}
