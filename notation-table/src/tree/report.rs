//! An opening tree as text and as a table. Each has a row for the tree's position, and then one for each move.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::iter;

use notation_core::collection::{OpeningTree, Score, Tally, TreeMove};
use notation_core::search::Opening;
use notation_core::{Color, Position, Variant};
use serde_json::{Value, json};

use crate::report::{Align, Layout, Perspective, Report, ReportTable, Results, json_line};

const BAR_CELLS: u64 = 20;
const INDENT: &str = "  ";

/// The columns of the text. The figures of a score run up to its bar.
const LABEL: usize = 0;
const FIGURES: usize = 1;
const BAR: usize = 6;
const ELO: usize = 7;
const NOTE: usize = 8;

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
    let (mut layout, figures) = measure(tree);
    let legend = match perspective {
        Perspective::White => ["█ 1-0  ▒ 1/2  ░ 0-1 ", " elo"],
        Perspective::Player => ["█ won ▒ drawn ░ lost", " opp"],
    };
    let header: Vec<_> =
        iter::once("move".into()).chain(perspective.headings()).chain(legend.map(String::from)).collect();
    layout.measure(&header);
    let lay_out = |cells: Vec<String>| {
        let mut text = String::new();
        (FIGURES..).zip(&cells).for_each(|(column, cell)| layout.push_cell(column, cell, &mut text));
        text
    };
    let figures: BTreeMap<_, _> = figures.into_iter().map(|(counts, cells)| (counts, lay_out(cells))).collect();
    let header = layout.line(&header);
    let lines = text_rows(tree).map(move |row| {
        let mut line = layout.new_line();
        layout.push_cell(LABEL, &row.label, &mut line);
        line += &figures[&counts(row.results.score)];
        layout.push_cell(ELO, &row.elo, &mut line);
        if let Some(note) = row.next.map_or_else(|| tree.note(), |next| next.note()) {
            layout.push_cell(NOTE, &note, &mut line);
        }
        Layout::end_line(line)
    });
    title.into_iter().flatten().chain([header]).chain(lines).chain([super::top_games::text(tree)])
}

/// A row of the text. `next` is `None` for the tree's own position.
struct TextRow<'a> {
    next: Option<TreeMove<'a>>,
    label: String,
    results: Results,
    elo: String,
}

fn text_rows(tree: &OpeningTree) -> impl Iterator<Item = TextRow<'_>> {
    let perspective = perspective(tree);
    iter::once(None).chain(tree.walk().map(Some)).map(move |next| {
        let (label, tally, mover) = match &next {
            Some(next) => (label(next), next.tally(), !next.position().turn()),
            None => ("all".into(), tree.tally(), tree.position().turn()),
        };
        let elo = match perspective {
            Perspective::White => tally.average_elo(mover),
            Perspective::Player => tally.average_opponent_elo(),
        };
        let elo = elo.map_or_else(|| "-".into(), |elo| elo.to_string());
        TextRow { next, label, results: results(perspective, &tally), elo }
    })
}

/// The widths that the rows need, and the cells of each different score. In a deep tree most moves have one game, so
/// there are far fewer scores than rows.
fn measure(tree: &OpeningTree) -> (Layout, BTreeMap<[u64; 4], Vec<String>>) {
    let mut alignments = [Align::Right; NOTE + 1];
    [LABEL, BAR, NOTE].into_iter().for_each(|column| alignments[column] = Align::Left);
    let (mut layout, mut figures) = (Layout::new(&alignments), BTreeMap::new());
    for TextRow { label, results, elo, .. } in text_rows(tree) {
        layout.measure_cell(LABEL, &label);
        layout.measure_cell(ELO, &elo);
        figures.entry(counts(results.score)).or_insert_with(|| {
            let cells: Vec<_> = results.text_cells().into_iter().chain([bar(results.score)]).collect();
            (FIGURES..).zip(&cells).for_each(|(column, cell)| layout.measure_cell(column, cell));
            cells
        });
    }
    (layout, figures)
}

fn counts(score: Score) -> [u64; 4] {
    [score.games(), score.wins, score.draws, score.losses]
}

fn label(next: &TreeMove<'_>) -> String {
    let (number, periods) = match next.position().turn() {
        Color::Black => (next.position().fullmove_number(), "."),
        Color::White => (next.position().fullmove_number() - 1, "..."),
    };
    let mut label = String::with_capacity(INDENT.len() * next.ply() + 16);
    label.extend(iter::repeat_n(INDENT, next.ply() - 1));
    // Writing to a string cannot fail.
    _ = write!(label, "{number}{periods} {}", next.san());
    label
}

/// The wins, draws and losses, each as long as its share of the finished games.
fn bar(score: Score) -> String {
    let finished = score.games() - score.unfinished;
    let cells = |games: u64| (games * BAR_CELLS + finished / 2).checked_div(finished).unwrap_or(0) as usize;
    let [wins, not_lost, all] = [score.wins, score.wins + score.draws, finished].map(cells);
    "█".repeat(wins) + &"▒".repeat(not_lost - wins) + &"░".repeat(all - not_lost)
}
