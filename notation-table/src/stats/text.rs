//! Statistics as text. Names stand last in their rows, so that long ones push no figure out of line.

use notation_core::collection::{Histogram, Statistics};
use notation_core::printable;
use unicode_width::UnicodeWidthStr;

use super::group::{Group, Perspective, named_groups};
use super::own_scores::{OwnScores, top_openings};
use crate::columns::Value;

const BAR_CELLS: u64 = 40;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub fn overview(statistics: &Statistics, own: Option<&OwnScores>, top: usize) -> String {
    let (results, players) = (statistics.results(), statistics.players());
    let mut totals = format!("Games    {}\nPlayers  {}\n", results.games(), players.len());
    if let Some(dates) = statistics.dates() {
        totals += &format!("Dates    {} to {}\n", dates.start(), dates.end());
    }
    let counts =
        [("1-0", results.wins()), ("1/2-1/2", results.draws()), ("0-1", results.losses()), ("*", results.unfinished())];
    let ranking = |heading: &str, (groups, perspective): (Vec<Group>, Perspective)| {
        if groups.is_empty() { String::new() } else { table(&[heading.into()], &groups, perspective) }
    };
    let sections = [
        totals,
        chart("Results", counts.into_iter().filter(|&(_, count)| count > 0).map(|(name, count)| (name.into(), count))),
        own.map(|own| table(&["playing as".into()], &own.by_color, Perspective::Selected)).unwrap_or_default(),
        ranking("player", (named_groups(players, top), Perspective::Player)),
        ranking("opening", top_openings(statistics, own, top)),
        histogram("Ratings", statistics.ratings()),
        histogram("Length in moves", statistics.lengths()),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn table(by: &[String], groups: &[Group], perspective: Perspective) -> String {
    let width = groups.iter().map(|group| digits(group.score.games())).fold(5, usize::max);
    let name = |value: &Value| if *value == Value::Null { "?".into() } else { printable(&value.to_string()) };
    let mut names: Vec<Vec<String>> = vec![by.iter().map(|heading| printable(heading)).collect()];
    names.extend(groups.iter().map(|group| group.values(by.len()).iter().map(name).collect()));
    let widths: Vec<_> =
        (0..by.len() - 1).map(|index| names.iter().map(|row| row[index].width()).fold(0, usize::max)).collect();
    let row = |cells: [String; 4], score: &str, names: &[String]| {
        let mut line = format!("{}  {score:>6}  ", cells.map(|cell| format!("{cell:>width$}")).join("  "));
        for (index, name) in names.iter().enumerate() {
            line += name;
            line += &" ".repeat(widths.get(index).map_or(0, |width| width - name.width() + 2));
        }
        line + "\n"
    };
    let (headings, score) = match perspective {
        Perspective::White => (["games", "1-0", "1/2", "0-1"], "white"),
        Perspective::Player | Perspective::Selected => (["games", "won", "drawn", "lost"], "score"),
    };
    let mut text = row(headings.map(String::from), score, &names[0]);
    for (Group { score, .. }, names) in groups.iter().zip(&names[1..]) {
        let counts = [score.games(), score.wins(), score.draws(), score.losses()].map(|count| count.to_string());
        text += &row(counts, &score.share().map_or("-".into(), |share| format!("{:.1}%", 100.0 * share)), names);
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
