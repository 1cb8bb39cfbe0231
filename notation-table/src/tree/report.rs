//! An opening tree as text and as a table. Each has a row for the tree's position, and then one for each move.

use std::iter;

use notation_core::collection::{OpeningTree, Score, Tally, TreeMove};
use notation_core::search::Opening;
use notation_core::{Color, Position, Variant};
use serde_json::{Value, json};

use crate::report::{Align, Perspective, Report, ReportTable, Results, json_line, lined_up};

const BAR_CELLS: u64 = 20;
const INDENT: &str = "  ";

/// The whole report is made in memory. [`write_tree`](super::ReportFormat::write_tree) suits a large tree better, and
/// returns an error where the JSON of this report would be `{"error": ...}`.
impl Report for OpeningTree {
    fn table(&self) -> ReportTable {
        let mut table = ReportTable::new(columns(self));
        rows(self).for_each(|row| table.push_row(row));
        table
    }

    fn to_text(&self) -> String {
        text_lines(self).collect()
    }

    fn to_json(&self) -> String {
        json_line(self)
    }
}

fn perspective(tree: &OpeningTree) -> Perspective {
    tree.tally().player_results().map_or(Perspective::White, |_| Perspective::Player)
}

fn results(perspective: Perspective, tally: &Tally) -> Results {
    perspective.of(match perspective {
        Perspective::White => tally.results(),
        Perspective::Player => tally.player_results().unwrap_or_default(),
    })
}

pub fn columns(tree: &OpeningTree) -> Vec<&'static str> {
    let ratings: &[_] = match perspective(tree) {
        Perspective::White => &["average_white_elo", "average_black_elo"],
        Perspective::Player => &["average_opponent_elo"],
    };
    let (moves, names) = (["ply", "line", "san", "uci"], ["book_eco", "book_name", "transposes"]);
    [&moves[..], &perspective(tree).columns(), ratings, &names].concat()
}

/// The cells of [`columns`]. `line` has the moves from the tree's position up to the row's own.
pub fn rows(tree: &OpeningTree) -> impl Iterator<Item = Vec<Value>> {
    let perspective = perspective(tree);
    let row = move |played: [Value; 4], tally: Tally, opening: Option<&Opening>, transposes: bool| {
        let ratings = match perspective {
            Perspective::White => Color::ALL.map(|color| tally.average_elo(color).into()).to_vec(),
            Perspective::Player => vec![tally.average_opponent_elo().into()],
        };
        let names = [json!(opening.map(Opening::eco)), opening.map(Opening::name).into(), transposes.into()];
        played.into_iter().chain(results(perspective, &tally).cells()).chain(ratings).chain(names).collect()
    };
    let mut line = Vec::new();
    let moves = tree.walk().map(move |next| {
        line.truncate(next.ply() - 1);
        line.push(next.san().to_string());
        let played =
            [next.ply().into(), line.join(" ").into(), next.san().to_string().into(), next.uci().to_string().into()];
        row(played, next.tally(), next.opening(), next.transposes())
    });
    iter::once(row([0.into(), "".into(), Value::Null, Value::Null], tree.tally(), tree.opening(), false)).chain(moves)
}

pub fn text_lines(tree: &OpeningTree) -> impl Iterator<Item = String> {
    let (start, lead, perspective) = (tree.start(), tree.lead(), perspective(tree));
    let title = [
        (start.variant() != Variant::Standard).then(|| format!("{}\n", start.variant().name())),
        (*start != Position::start_of(start.variant())).then(|| format!("From {start}\n")),
        (!lead.is_empty()).then(|| format!("After {lead}\n")),
    ];
    let cells = |label: String, figures: [String; 5], rest: [String; 3]| {
        iter::once(label).chain(figures).chain(rest).collect::<Vec<_>>()
    };
    let row = move |label: String, tally: Tally, mover: Color, note: Option<String>| {
        let (results, elo) = match perspective {
            Perspective::White => (results(perspective, &tally), tally.average_elo(mover)),
            Perspective::Player => (results(perspective, &tally), tally.average_opponent_elo()),
        };
        let elo = elo.map_or("-".into(), |elo| elo.to_string());
        cells(label, results.text_cells(), [bar(results.score), elo, note.unwrap_or_default()])
    };
    let legend = match perspective {
        Perspective::White => ["█ 1-0  ▒ 1/2  ░ 0-1 ", " elo", ""],
        Perspective::Player => ["█ won ▒ drawn ░ lost", " opp", ""],
    };
    let rows = move || {
        let header = cells("move".into(), perspective.headings(), legend.map(String::from));
        let total = row("all".into(), tree.tally(), tree.position().turn(), tree.note());
        let moves = tree.walk().map(move |next| row(label(&next), next.tally(), !next.position().turn(), next.note()));
        [header, total].into_iter().chain(moves)
    };
    let mut alignments = [Align::Right; 9];
    [0, 6, 8].into_iter().for_each(|label_bar_or_note| alignments[label_bar_or_note] = Align::Left);
    title.into_iter().flatten().chain(lined_up(&alignments, rows))
}

fn label(next: &TreeMove<'_>) -> String {
    let (after, indent) = (next.position(), INDENT.repeat(next.ply() - 1));
    match after.turn() {
        Color::Black => format!("{indent}{}. {}", after.fullmove_number(), next.san()),
        Color::White => format!("{indent}{}... {}", after.fullmove_number() - 1, next.san()),
    }
}

/// The wins, draws and losses, each as long as its share of the finished games.
fn bar(score: Score) -> String {
    let finished = score.games() - score.unfinished;
    let cells = |games: u64| (games * BAR_CELLS + finished / 2).checked_div(finished).unwrap_or(0) as usize;
    let [wins, not_lost, all] = [score.wins, score.wins + score.draws, finished].map(cells);
    "█".repeat(wins) + &"▒".repeat(not_lost - wins) + &"░".repeat(all - not_lost)
}
