use std::fmt::{self, Write};

use super::escape::Escaped;
use super::glyphs::Legend;
use super::heading::{Heading, collection_name, known, result};
use super::moves::{MoveList, figure, has_diagram_mark, write_comments};
use super::options::PageOptions;
use super::puzzle::{is_puzzle, side_to_move, solution_of_operations};
use super::state::{write_changes, write_check_and_hand};
use crate::chess::{Board, Color, Position};
use crate::diagram::Diagram;
use crate::game::Game;
use crate::game::puzzle::{after_opponents_move, task};

/// One game or puzzle, laid out for a [`Page`](super::Page). This is the slow part, and any thread can do it.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// The study or event, as plain text. The other texts are markup.
    pub(super) collection: Option<String>,
    pub(super) name: String,
    pub(super) details: String,
    /// What the list of games adds to the name: the result, or a puzzle's task.
    pub(super) summary: String,
    /// The start position, for the script.
    pub(super) attributes: String,
    pub(super) body: String,
    /// A puzzle has one, which may be empty.
    pub(super) solution: Option<String>,
    pub(super) legend: Legend,
}

impl Section {
    /// Lays a game out. One that is not played has its moves and comments, but no board.
    ///
    /// A solution that cannot be played is left out, so [check](crate::Puzzle::check) a puzzle first.
    pub fn new(game: &Game, options: &PageOptions) -> Section {
        let advanced = is_puzzle(game, options).then(|| after_opponents_move(game)).flatten();
        let game = advanced.as_ref().unwrap_or(game);
        let puzzle = game.start_position().filter(|_| is_puzzle(game, options));
        let Heading { name, details } = Heading::new(game, puzzle.is_some());
        let mut section =
            Section { collection: collection_name(game).map(str::to_owned), name, details, ..Section::default() };
        let viewer = match known(game, "Orientation").map(str::to_ascii_lowercase).as_deref() {
            Some("black") => Color::Black,
            Some("white") => Color::White,
            _ => puzzle.map_or(Color::White, Position::turn),
        };
        // Writing to a string cannot fail.
        _ = section.write_start(game, puzzle, viewer).and_then(|()| match puzzle {
            Some(start) => section.write_puzzle(game, start, options, viewer),
            None => section.write_game(game, options, viewer),
        });
        section
    }

    /// The first position, drawn unless it is the usual one with nothing on it, and the opening comments.
    fn write_start(&mut self, game: &Game, puzzle: Option<&Position>, viewer: Color) -> fmt::Result {
        let (start, comments) = (game.start_position(), game.movetext().line().comments());
        if let Some(diagram) = Diagram::from_game(game, 0).map(|diagram| diagram.seen_by(viewer)) {
            write!(self.attributes, r#" data-viewer="{}""#, viewer.name())?;
            write_changes(&Board::empty(), None, diagram.board(), &mut self.attributes)?;
            if let Some(start) = start {
                write!(self.attributes, r#" data-turn="{}""#, start.turn().name())?;
                write_check_and_hand(start, &mut self.attributes)?;
            }
            let is_usual = start
                .is_some_and(|start| *start == Position::start_of(start.variant()) && *start.board() == Board::new());
            if puzzle.is_some() || !is_usual || diagram.has_marks() || has_diagram_mark(comments) {
                let caption = puzzle.map(|start| task(game, start)).or(start.map(|start| side_to_move(start).into()));
                self.body += &figure(&diagram, 0, &caption.unwrap_or_default());
            }
        }
        self.body += r#"<div class="introduction">"#;
        write_comments(comments, true, &mut self.body)?;
        self.body.write_str("</div>")
    }

    fn write_game(&mut self, game: &Game, options: &PageOptions, viewer: Color) -> fmt::Result {
        self.summary = result(game);
        self.body += r#"<div class="moves">"#;
        self.legend = MoveList::new(game, options, viewer, &mut self.body).write_game()?;
        self.body.write_str("</div>")
    }

    fn write_puzzle(&mut self, game: &Game, start: &Position, options: &PageOptions, viewer: Color) -> fmt::Result {
        self.summary = format!("<small>{}</small>", task(game, start));
        let has_moves = !game.movetext().line().nodes().is_empty();
        let (made, notes) = if has_moves { (None, Vec::new()) } else { solution_of_operations(game, start) };
        let solution = self.solution.insert(String::new());
        if let Some(made) = &made {
            write_comments(made.movetext().line().comments(), false, solution)?;
        }
        if let Some(game) = made.as_ref().or(has_moves.then_some(game)) {
            self.legend = MoveList::new(game, options, viewer, solution).write_solution()?;
        }
        notes.iter().try_for_each(|note| write!(solution, r#"<p class="comment" dir="auto">{}</p>"#, Escaped(note)))
    }
}
