//! A tree as a table, with a row for each move.

use std::fmt;

use super::tally::Tally;
use super::tree::{OpeningTree, TreeMove, line_text};
use crate::chess::{Color, Position, Variant};
use crate::collection::statistics::Score;
use crate::search::Opening;
use crate::text::printable;

const BAR_CELLS: u64 = 20;
const INDENT: usize = 2;
const TOTAL: &str = "all";

/// The widths of the columns, and whose results they hold.
struct Layout {
    moves: usize,
    counts: usize,
    is_players: bool,
}

impl fmt::Display for OpeningTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, lead) = (&self.options.start, &self.options.lead);
        if start.variant() != Variant::Standard {
            writeln!(f, "{}", start.variant().name())?;
        }
        if *start != Position::start_of(start.variant()) {
            writeln!(f, "From {start}")?;
        }
        if !lead.is_empty() {
            writeln!(f, "After {}", line_text(start, lead))?;
        }

        let (mut moves, mut most) = ("move".len(), self.total.games());
        self.visit(&mut |next| {
            (moves, most) = (moves.max(label(next).len()), most.max(next.tally().games()));
            Ok(())
        })?;
        let is_players = self.total.player_results().is_some();
        let layout = Layout { moves, counts: most.to_string().len().max("games".len()), is_players };
        let (counts, score, bar, elo) = match is_players {
            true => (["games", "won", "drawn", "lost"], "score", "█ won ▒ drawn ░ lost", "opp"),
            false => (["games", "1-0", "1/2", "0-1"], "white", "█ 1-0  ▒ 1/2  ░ 0-1", "elo"),
        };
        layout.write_cells(f, "move", counts.map(String::from), [score, bar, elo, ""])?;
        layout.write_row(
            f,
            TOTAL,
            &self.total,
            self.position().turn(),
            &self.opening().map(name).unwrap_or_default(),
        )?;
        self.visit(&mut |next| {
            let notes: Vec<_> = next.opening().map(name).into_iter().chain(next.transposition_note()).collect();
            layout.write_row(f, &label(next), &next.tally(), !next.position().turn(), &notes.join("; "))
        })
    }
}

impl Layout {
    fn write_row(
        &self,
        f: &mut fmt::Formatter<'_>,
        label: &str,
        tally: &Tally,
        mover: Color,
        note: &str,
    ) -> fmt::Result {
        let (score, elo) = match self.is_players {
            true => (tally.player_results().unwrap_or_default(), tally.average_opponent_elo()),
            false => (tally.results(), tally.average_elo(mover)),
        };
        let counts = [tally.games(), score.wins(), score.draws(), score.losses()].map(|count| count.to_string());
        let elo = elo.map_or("-".into(), |elo| elo.to_string());
        self.write_cells(f, label, counts, [&percent(score).unwrap_or("-".into()), &bar(score), &elo, note])
    }

    fn write_cells(
        &self,
        f: &mut fmt::Formatter<'_>,
        label: &str,
        counts: [String; 4],
        [score, bar, elo, note]: [&str; 4],
    ) -> fmt::Result {
        let counts = counts.map(|count| format!("{count:>0$}", self.counts)).join("  ");
        let row =
            format!("{label:0$}  {counts}  {score:>6}  {bar:1$}  {elo:>4}  {note}", self.moves, BAR_CELLS as usize);
        writeln!(f, "{}", row.trim_end())
    }
}

fn label(next: &TreeMove<'_>) -> String {
    let (after, indent) = (next.position(), " ".repeat(INDENT * (next.ply() - 1)));
    match after.turn() {
        Color::Black => format!("{indent}{}. {}", after.fullmove_number(), next.san()),
        Color::White => format!("{indent}{}... {}", after.fullmove_number() - 1, next.san()),
    }
}

/// `B20 Sicilian Defense`.
pub(super) fn name(opening: &Opening) -> String {
    let (eco, name) = (opening.eco(), printable(opening.name()));
    if name == eco.as_str() { name } else { format!("{eco} {name}") }
}

pub(super) fn percent(score: Score) -> Option<String> {
    score.share().map(|share| format!("{:.1}%", 100.0 * share))
}

/// The wins, draws and losses, each as long as its share of the finished games.
fn bar(score: Score) -> String {
    let finished = score.games() - score.unfinished();
    let cells = |games: u64| (games * BAR_CELLS + finished / 2).checked_div(finished).unwrap_or(0) as usize;
    let [wins, not_lost, all] = [score.wins(), score.wins() + score.draws(), finished].map(cells);
    "█".repeat(wins) + &"▒".repeat(not_lost - wins) + &"░".repeat(all - not_lost)
}
