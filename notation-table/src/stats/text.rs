//! Statistics as text. Names stand last in their rows, so their width on screen does not matter.

use notation_core::collection::{Histogram, Statistics};
use notation_core::printable;

use super::group::{Group, Perspective, named_groups};
use crate::columns::Value;

const BAR_CELLS: u64 = 40;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub fn overview(statistics: &Statistics, top: usize) -> String {
    let (results, players) = (statistics.results(), statistics.players());
    let mut totals = format!("Games    {}\nPlayers  {}\n", results.games(), players.len());
    if let Some(dates) = statistics.dates() {
        totals += &format!("Dates    {} to {}\n", dates.start(), dates.end());
    }
    let counts =
        [("1-0", results.wins()), ("1/2-1/2", results.draws()), ("0-1", results.losses()), ("*", results.unfinished())];
    let ranking = |heading, ranked, perspective| {
        let groups = named_groups(ranked, top);
        if groups.is_empty() { String::new() } else { table(heading, &groups, perspective) }
    };
    let sections = [
        totals,
        chart("Results", counts.into_iter().filter(|&(_, count)| count > 0).map(|(name, count)| (name.into(), count))),
        ranking("player", players, Perspective::Player),
        ranking("opening", statistics.openings(), Perspective::White),
        histogram("Ratings", statistics.ratings()),
        histogram("Length in moves", statistics.lengths()),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn table(heading: &str, groups: &[Group], perspective: Perspective) -> String {
    let width = groups.iter().map(|group| digits(group.score.games())).fold(5, usize::max);
    let row = |cells: [String; 4], score: &str, name: &str| {
        format!("{}  {score:>6}  {}\n", cells.map(|cell| format!("{cell:>width$}")).join("  "), printable(name))
    };
    let (headings, score) = match perspective {
        Perspective::White => (["games", "1-0", "1/2", "0-1"], "white"),
        Perspective::Player => (["games", "won", "drawn", "lost"], "score"),
    };
    let mut text = row(headings.map(String::from), score, heading);
    for Group { value, score } in groups {
        let name = match value {
            Value::Null => "?".into(),
            other => other.to_string(),
        };
        let counts = [score.games(), score.wins(), score.draws(), score.losses()].map(|count| count.to_string());
        text += &row(counts, &score.share().map_or("-".into(), |share| format!("{:.1}%", 100.0 * share)), &name);
    }
    text
}

fn histogram(title: &str, histogram: &Histogram) -> String {
    chart(title, histogram.bins().map(|(range, count)| (format!("{}-{}", range.start(), range.end()), count)))
}

/// Nothing if there are no bars.
fn chart(title: &str, bars: impl Iterator<Item = (String, u64)>) -> String {
    let bars: Vec<_> = bars.collect();
    let Some(most) = bars.iter().map(|&(_, count)| count.max(1)).max() else { return String::new() };
    let (total, width) = (bars.iter().map(|&(_, count)| count).sum::<u64>(), digits(most));
    let mut text = format!("{title}\n");
    for (label, count) in bars {
        let eighths = (count * BAR_CELLS * 8).div_ceil(most) as usize;
        let (bar, share) = ("█".repeat(eighths / 8) + EIGHTHS[eighths % 8], 100.0 * count as f64 / total as f64);
        text += format!("{label:>11}  {count:>width$}  {share:>5.1}%  {bar}").trim_end();
        text.push('\n');
    }
    text
}

fn digits(number: u64) -> usize {
    number.to_string().len()
}
