use std::fmt::{self, Write};

use super::comments::{Notes, has_diagram_mark};
use super::escape::{Escaped, push_json_string};
use super::glyphs::Legend;
use super::heading::{Heading, result};
use super::line_breaks::LineBreaks;
use super::moves::{MoveList, figure};
use super::options::PageOptions;
use super::puzzle::{is_puzzle, side_to_move, solution_of_operations};
use super::solving::{LegalMoves, Solver};
use super::state::{write_changes, write_check_and_hand};
use crate::chess::{Board, Color, Position};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::diagram::{Diagram, orientation};
use crate::game::puzzle::{after_opponents_move, task};
use crate::game::{Game, Line, Movetext, WriteOptions};
use crate::record::Record;

/// One game or puzzle, laid out for a [`Page`](super::Page). This is the slow part, and any thread can do it.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub(super) heading: Heading,
    /// What the list of games adds to the name: the result, or a puzzle's task.
    pub(super) summary: String,
    /// The start position, for the script.
    pub(super) attributes: String,
    pub(super) body: String,
    /// A puzzle has one, which may be empty.
    pub(super) solution: Option<String>,
    pub(super) legend: Legend,
    /// What the reader can save, as a JSON string.
    pub(super) pgn: String,
}

impl Section {
    /// Lays a game out. One that is not played has its moves and comments, but no board.
    ///
    /// A solution that cannot be played is left out, so [check](crate::Puzzle::check) a puzzle first.
    pub fn new(game: &Game, options: &PageOptions) -> Section {
        Section::of_whole_game(game, options, Notes::default())
    }

    /// Lays a game out from its text, which also shows where the author broke the lines of a comment.
    ///
    /// A game that cannot be read keeps its place, with the moves before its error and all of its text. That error is
    /// given too. It is only a warning for a variant with a notation of its own.
    ///
    /// ```
    /// use notation_core::html::{PageOptions, Section};
    ///
    /// let mut reader = notation_core::Reader::new("1. e4 e5 2. Bc5 *".as_bytes());
    /// let (_section, error) = Section::from_record(&reader.next_record().unwrap()?, &PageOptions::new());
    /// assert_eq!(error.unwrap().code(), notation_core::Code::IllegalMove);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn from_record(record: &Record<'_>, options: &PageOptions) -> (Section, Option<Diagnostic>) {
        let (game, notes) =
            (record.to_game(), Notes { breaks: LineBreaks::find(record.movetext()), ..Notes::default() });
        let error = match game {
            Ok(game) => return (Section::of_whole_game(&game, options, notes), None),
            Err(error) => error,
        };
        let tags_alone = || Game::assemble(record.to_tags(), Movetext::from_line(Line::new(), record.outcome()), None);
        let part = record.legal_part().unwrap_or_else(|_| tags_alone());
        let mut section = Section::lay_out(&part, None, options, notes);
        let (notice, severity) = match error.code() {
            Code::UnsupportedVariant => ("This variant has no board here. Its moves are".into(), Severity::Warning),
            _ => (format!("This game has an error: {}. All of its text is", Escaped(error.message())), Severity::Error),
        };
        let text = record.whole_movetext().split_whitespace().collect::<Vec<_>>().join(" ");
        section.body +=
            &format!(r#"<p class="notice">{notice} given as written.</p><p class="unread">{}</p>"#, Escaped(&text));
        push_json_string(&mut section.pgn, &format!("{}\n\n", record.text().trim()));
        (section, Some(error.with_severity(severity)))
    }

    fn of_whole_game(game: &Game, options: &PageOptions, notes: Notes) -> Section {
        let mut pgn = Vec::with_capacity(1024);
        game.append_to(&WriteOptions::new(), &mut pgn);
        let advanced = is_puzzle(game, options).then(|| after_opponents_move(game)).flatten();
        let game = advanced.as_ref().unwrap_or(game);
        let puzzle = game.start_position().filter(|_| is_puzzle(game, options));
        let mut section = Section::lay_out(game, puzzle, options, notes);
        section.pgn.reserve(pgn.len() + pgn.len() / 8);
        push_json_string(&mut section.pgn, str::from_utf8(&pgn).unwrap_or_default());
        section
    }

    fn lay_out(game: &Game, puzzle: Option<&Position>, options: &PageOptions, mut notes: Notes) -> Section {
        let mut section = Section { heading: Heading::new(game, puzzle.is_some()), ..Section::default() };
        let viewer = orientation(game).or(puzzle.map(Position::turn)).unwrap_or(Color::White);
        // Writing to a string cannot fail.
        _ = section.write_start(game, puzzle, viewer, &mut notes).and_then(|()| match puzzle {
            Some(start) => section.write_puzzle(game, start, options, viewer, &mut notes),
            None => section.write_game(game, options, viewer, &mut notes),
        });
        Section { legend: notes.legend, ..section }
    }

    /// The first position, drawn unless it is the usual one with nothing on it, and the opening comments.
    fn write_start(&mut self, game: &Game, puzzle: Option<&Position>, viewer: Color, notes: &mut Notes) -> fmt::Result {
        let (start, comments) = (game.start_position(), game.movetext().line().comments());
        if let Some(diagram) = Diagram::from_game(game, 0).map(|diagram| diagram.seen_by(viewer)) {
            write!(self.attributes, r#" data-viewer="{}" data-fen="{}""#, viewer.name(), diagram.fen())?;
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
        notes.write(comments, true, &mut self.body)?;
        self.body.write_str("</div>")
    }

    fn write_game(&mut self, game: &Game, options: &PageOptions, viewer: Color, notes: &mut Notes) -> fmt::Result {
        self.summary = result(game);
        self.body += r#"<div class="moves">"#;
        MoveList::new(game, options, viewer, notes, &mut self.body).write_game()?;
        self.body.write_str("</div>")
    }

    fn write_puzzle(
        &mut self,
        game: &Game,
        start: &Position,
        options: &PageOptions,
        viewer: Color,
        notes: &mut Notes,
    ) -> fmt::Result {
        self.summary = format!("<small>{}</small>", task(game, start));
        let has_moves = !game.movetext().line().nodes().is_empty();
        let (made, remarks) = if has_moves { (None, Vec::new()) } else { solution_of_operations(game, start) };
        let solution = self.solution.insert(String::new());
        if let Some(made) = &made {
            notes.write(made.movetext().line().comments(), false, solution)?;
        }
        if let Some(game) = made.as_ref().or(has_moves.then_some(game)) {
            write!(self.attributes, r#" data-legal="{}""#, LegalMoves(start))?;
            let solver = Solver { side: start.turn(), has_equal_lines: !has_moves };
            MoveList::new(game, options, viewer, notes, solution).write_solution(solver)?;
        }
        remarks.iter().try_for_each(|text| write!(solution, r#"<p class="comment" dir="auto">{}</p>"#, Escaped(text)))
    }
}
