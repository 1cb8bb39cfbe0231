//! What is gathered for each ply of a main line, and how its comments become clocks, times and evaluations.

use crate::chess::{Color, Move, San};
use crate::code::Code;
use crate::game::Comment;
use crate::record::Record;
use crate::syntax::Warnings;
use crate::text::{Span, quoted};
use crate::values::{Annotations, Eval, Nag, Readings, eval_profile, find_commands};

#[derive(Clone, Debug, Default)]
pub(super) struct PlyData {
    pub wants_annotations: bool,
    pub wants_comments: bool,
    pub sans: Vec<San>,
    pub moves: Vec<Move>,
    pub annotations: Annotations,
    /// Where ChessBase's list of evaluations is, until it has been read.
    pub profile: Option<Span>,
    pub comment_text: String,
    pub nags: Vec<Nag>,
    /// By ply, where its comment and its NAGs start.
    pub starts: Vec<(usize, usize)>,
}

impl PlyData {
    pub fn clear(&mut self) {
        self.sans.clear();
        self.moves.clear();
        self.annotations.clear();
        self.profile = None;
        self.comment_text.clear();
        self.nags.clear();
        self.starts.clear();
    }

    /// Drops a move that was read but could not be played. Its entry in `starts` stays, to end the last move's notes.
    pub fn keep_played(&mut self) {
        self.sans.truncate(self.moves.len());
        self.annotations.truncate(self.moves.len());
    }

    #[inline(always)]
    pub fn add_ply(&mut self, san: San) {
        self.sans.push(san);
        if self.wants_comments {
            self.starts.push((self.comment_text.len(), self.nags.len()));
        }
    }

    #[inline]
    pub fn add_comment(&mut self, comment: &Comment) {
        self.comment_text.extend([comment.as_str(), if comment.as_str().is_empty() { "" } else { " " }]);
    }

    /// Takes in a comment that comes before the first move.
    #[cold]
    pub fn read_opening_comment(&mut self, record: &Record<'_>, comment: Span) {
        let (text, start_eval) = (record.decoded().text.as_bytes(), &mut self.annotations.start_eval);
        for command in find_commands(text, comment) {
            match &text[command.name] {
                b"evp" => self.profile = self.profile.take().or(Some(command.value)),
                b"eval" if !record.options.mover_evals => {
                    *start_eval = start_eval.or(Eval::from_ascii(&text[command.value]));
                }
                _ => {}
            }
        }
    }

    /// Gives every ply its readings, as the whole game shows them to be meant.
    #[inline]
    pub fn settle_annotations(&mut self, record: &Record<'_>) {
        if !self.wants_annotations {
            return;
        }
        self.annotations.pad(self.sans.len());
        if self.annotations.needs_conventions() {
            let (first_mover, mover_evals) = (first_mover(record), record.options.mover_evals);
            let conventions = self.annotations.conventions(|name| record.tag(name), first_mover, mover_evals);
            self.annotations.settle(&conventions, first_mover);
        }
        if let Some(profile) = self.profile.take() {
            self.add_profile(record, profile);
        }
    }

    #[cold]
    fn add_profile(&mut self, record: &Record<'_>, value: Span) {
        // ChessBase keeps the list when moves are changed, and then it is of another game.
        let fits = |(first, evals): &(usize, Vec<_>)| first + evals.len() <= self.sans.len() + 1;
        let Some((first, evals)) = eval_profile(&record.decoded().text.as_bytes()[value.clone()]).filter(fits) else {
            let message = "the evaluations of [%evp] do not fit the moves, and count as missing";
            return record.warnings.fixed(Code::BadValue, value, message, "", None);
        };
        let slots = std::iter::once(&mut self.annotations.start_eval).chain(&mut self.annotations.evals).skip(first);
        slots.zip(evals).for_each(|(slot, eval)| *slot = slot.or(eval));
    }
}

/// Who makes the first move, found without a board.
pub(super) fn first_mover(record: &Record<'_>) -> Color {
    let turn = record.tag("FEN").and_then(|fen| fen.split_whitespace().nth(1));
    if matches!(turn, Some("b" | "B")) { Color::Black } else { Color::White }
}

/// Adds what a comment says to `readings`, with a warning for each command that cannot be read.
#[inline]
pub(crate) fn read_comment(text: &str, comment: Span, warnings: &Warnings, readings: &mut Readings) {
    readings.read(text.as_bytes(), comment, |command| {
        let message = || format!("{} has no valid value, and counts as missing", quoted(&text[command.clone()]));
        warnings.warn(Code::BadValue, command.clone(), message);
    });
}
