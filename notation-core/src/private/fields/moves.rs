//! Works out the values of each move of a line.

use super::{Cell, List, MoveField, MoveFields, TagReader, Work, board, bucket, score};
use crate::chess::running_fen::RunningFen;
use crate::chess::{Color, Position, Role};
use crate::diagnostic::Diagnostic;
use crate::game::{Line, Node};
use crate::main_line::accuracy::move_accuracy;
use crate::main_line::{MainLine, timing};
use crate::record::Record;
use crate::values::{Clock, Eval, EvalForm, Judgment, MAX_ADVANTAGE};

use MoveField as Field;

const PLAYERS: MoveFields = MoveFields::of(&[Field::Mover]);
const RATINGS: MoveFields = MoveFields::of(&[Field::MoverElo, Field::OpponentElo]);
const TIMES: MoveFields = MoveFields::of(&[Field::ClockBefore, Field::TimeSpent]);
const LOSSES: MoveFields = MoveFields::of(&[Field::WinPercent, Field::CpLoss, Field::WinLoss]).and(JUDGED);
const JUDGED: MoveFields = MoveFields::of(&[Field::Judgment, Field::MoveAccuracy]);
const FENS: MoveFields = MoveFields::of(&[Field::FenBefore, Field::FenAfter]);
const BEFORE: MoveFields =
    MoveFields::of(&[Field::EpdBefore, Field::KeyBefore, Field::SquaresBefore, Field::GamePhase])
        .and(MoveFields::VARIATIONS);
const AFTER: MoveFields = MoveFields::of(&[Field::Material, Field::MaterialBalance, Field::PieceCount]).and(THEMES);
const THEMES: MoveFields = MoveFields::of(&[
    Field::WhiteIsolatedPawns,
    Field::BlackIsolatedPawns,
    Field::WhitePassedPawns,
    Field::BlackPassedPawns,
    Field::WhiteDoubledPawns,
    Field::BlackDoubledPawns,
    Field::OpenFiles,
    Field::OppositeBishops,
]);

/// Goes through the moves of a line, and keeps up only the boards that the wanted fields need.
#[derive(Debug)]
pub struct Moves<'a> {
    fields: MoveFields,
    line: &'a MainLine,
    /// The index of the next move.
    next: usize,
    /// The plies of the game before this line's first.
    first_ply: usize,
    first_mover: Color,
    /// By colour.
    names: [Option<&'a str>; 2],
    ratings: [Option<i64>; 2],
    /// The clocks before the line, that of the side which moves first at index 0.
    start_clocks: [Option<Clock>; 2],
    /// Who has won on the board at the end.
    winner: Option<Color>,
    /// What the first move is judged against, if no comment gives an evaluation before it.
    start_eval: Option<Eval>,
    game_hash: Option<u64>,
    spent: Vec<Option<Clock>>,
    repetitions: Vec<u32>,
    before: Position,
    key_before: u64,
    after: Position,
    fen: Option<RunningFen>,
    fen_before: Vec<u8>,
}

/// One move of a line.
#[derive(Clone, Copy, Debug)]
pub struct MoveRow<'a> {
    index: usize,
    moves: &'a Moves<'a>,
}

impl<'a> Moves<'a> {
    /// The moves of `record`'s main line, read with the [`work`](MoveFields::work) of `fields`.
    pub fn new(fields: MoveFields, record: &Record<'a>, tags: &mut TagReader, line: &'a MainLine) -> Moves<'a> {
        let mut moves = Moves::of_line(fields, line);
        if fields.has_any(PLAYERS) {
            moves.names = tags.names(record);
        }
        if fields.has_any(RATINGS) {
            moves.ratings = tags.ratings(record);
        }
        if fields.has_any(TIMES) {
            let has_clocks = line.clocks().iter().any(Option::is_some);
            if has_clocks || fields.has(Field::ClockBefore) {
                let (control, wants_spent) = (tags.time_control(record), fields.has(Field::TimeSpent));
                (moves.start_clocks, moves.spent) = timing::times(record, line, control, wants_spent);
            }
        }
        moves.game_hash = fields.has(Field::MoveBucket).then(|| bucket::game_hash(record, line));
        moves.with_repetitions()
    }

    /// Whether [`Moves::of_bare_line`] serves for these fields.
    pub fn needs_only_moves(fields: MoveFields) -> bool {
        Work::CANONICAL.covers(fields.work()) && !fields.has(Field::MoveBucket)
    }

    /// The moves of a main line that has no notes, with its players' names and ratings.
    pub fn of_bare_line(
        fields: MoveFields,
        line: &'a MainLine,
        names: [Option<&'a str>; 2],
        ratings: [Option<i64>; 2],
    ) -> Moves<'a> {
        Moves { names, ratings, ..Moves::of_line(fields, line) }.with_repetitions()
    }

    #[inline]
    fn with_repetitions(mut self) -> Moves<'a> {
        if self.fields.has(Field::Repetitions) {
            self.repetitions = self.line.repetitions().collect();
        }
        self
    }

    fn of_line(fields: MoveFields, line: &'a MainLine) -> Moves<'a> {
        let start = line.start().cloned().unwrap_or_default();
        let mut fen = fields.has_any(FENS).then(|| line.running_fen()).flatten();
        if let (Some(fen), true) = (&mut fen, fields.has(Field::FenBefore)) {
            fen.text();
        }
        Moves {
            fields,
            line,
            next: 0,
            first_ply: 0,
            first_mover: start.turn(),
            names: [None; 2],
            ratings: [None; 2],
            start_clocks: [None; 2],
            winner: line.end().filter(|_| fields.has_any(LOSSES)).and_then(Position::winner),
            start_eval: fields.has_any(JUDGED).then(|| Eval::of_start(&start)).flatten(),
            game_hash: None,
            spent: Vec::new(),
            repetitions: Vec::new(),
            key_before: if fields.has(Field::KeyBefore) { start.polyglot_key() } else { 0 },
            before: start.clone(),
            after: start,
            fen,
            fen_before: Vec::new(),
        }
    }

    /// How many moves are still to come.
    pub fn remaining(&self) -> usize {
        self.line.moves().len() - self.next
    }

    #[inline(always)]
    pub fn next_move(&mut self) -> Option<MoveRow<'_>> {
        let (index, played) = (self.next, *self.line.moves().get(self.next)?);
        self.next += 1;
        if let Some(fen) = &mut self.fen {
            if self.fields.has(Field::FenBefore) {
                fen.last_text().clone_into(&mut self.fen_before);
            }
            fen.play(played);
            fen.text();
        }
        if self.fields.has_any(BEFORE.and(AFTER)) {
            self.advance_boards(index);
        }
        Some(MoveRow { index, moves: self })
    }

    #[inline(never)]
    fn advance_boards(&mut self, index: usize) {
        let moves = self.line.moves();
        match index.checked_sub(1).map(|last| moves[last]) {
            Some(last) if self.fields.has(Field::KeyBefore) => {
                self.key_before = self.before.apply_with_key(last, self.key_before);
            }
            Some(last) if self.fields.has_any(BEFORE) => self.before.apply(last),
            _ => {}
        }
        if self.fields.has_any(AFTER) {
            self.after.apply(moves[index]);
        }
    }
}

impl<'a> MoveRow<'a> {
    /// The move's place in its line, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The value of one of the fields that were asked for.
    #[inline(always)]
    pub fn get(&self, field: MoveField) -> Cell<'a> {
        self.with(field, |cell| cell)
    }

    /// Gives that value to `take`. If `take` is inlined, each field gets code for its own kind of cell.
    #[inline(always)]
    pub fn with<R>(&self, field: MoveField, take: impl FnOnce(Cell<'a>) -> R) -> R {
        let MoveRow { index, moves } = *self;
        let (line, word) = (moves.line, |word: &'static str| Cell::Plain(word.as_bytes()));
        match field {
            Field::Ply => take(Cell::Int((moves.first_ply + index) as i64 + 1)),
            Field::Side => take(word(self.mover().name())),
            Field::San => take(Cell::San(line.sans()[index])),
            Field::Uci => take(Cell::Uci(moves.before.uci(line.moves()[index]))),
            Field::FenBefore => take(Cell::Plain(&moves.fen_before)),
            Field::FenAfter => take(Cell::Plain(moves.fen.as_ref().map_or(&[], RunningFen::last_text))),
            Field::Clock => take(Cell::seconds(line.clocks()[index])),
            Field::ClockBefore => take(Cell::seconds(self.clock_before(index))),
            Field::TimeSpent => take(Cell::seconds(*moves.spent.get(index).unwrap_or(&line.elapsed()[index]))),
            Field::MoverElo => take(Cell::integer(moves.ratings[self.mover() as usize])),
            Field::EvalCp => take(Cell::integer(line.evals()[index].and_then(Eval::centipawns))),
            Field::EvalMate => take(Cell::integer(line.evals()[index].and_then(Eval::mate))),
            Field::CpLoss => take(Cell::integer(self.scores().map(|(before, after)| (before - after).max(0)))),
            _ => take(self.less_usual(field)),
        }
    }

    /// The rarer fields. They share one copy of `take`, which keeps the caller's loop small.
    #[inline(never)]
    fn less_usual(&self, field: MoveField) -> Cell<'a> {
        let MoveRow { index, moves } = *self;
        let (line, played) = (moves.line, moves.line.moves()[index]);
        let role = |role: Option<Role>| role.map_or(Cell::Null, |role| Cell::Plain(role.name().as_bytes()));
        let (after, squares) = (moves.after.board(), |set| Cell::List(List::SquareSet(set)));
        match field {
            Field::MoveNumber => {
                let first = line.start().map_or(1, Position::fullmove_number);
                Cell::Int(i64::from(first) + (index as i64 + moves.first_mover as i64) / 2)
            }
            Field::Mover => moves.names[self.mover() as usize].map_or(Cell::Null, Cell::Text),
            Field::OpponentElo => Cell::integer(moves.ratings[!self.mover() as usize]),
            Field::Piece => role(played.role()),
            Field::FromSquare => moves.before.uci(played).from().map_or(Cell::Null, Cell::Square),
            Field::ToSquare => moves.before.uci(played).to().map_or(Cell::Null, Cell::Square),
            Field::Promotion => role(played.promotion()),
            Field::Capture => Cell::Bool(played.captured().is_some()),
            Field::Captured => role(played.captured()),
            Field::Check => Cell::Bool(line.sans()[index].is_check()),
            Field::EpdBefore => Cell::Epd(&moves.before),
            Field::KeyBefore => Cell::Key(moves.key_before),
            Field::SquaresBefore => Cell::List(List::Squares(moves.before.board())),
            Field::Material => Cell::Material(&moves.after),
            Field::MaterialBalance => Cell::Int(board::material_balance(&moves.after)),
            Field::PieceCount => Cell::Int(after.occupied().len() as i64),
            Field::WhiteIsolatedPawns => squares(after.isolated_pawns(Color::White)),
            Field::BlackIsolatedPawns => squares(after.isolated_pawns(Color::Black)),
            Field::WhitePassedPawns => squares(after.passed_pawns(Color::White)),
            Field::BlackPassedPawns => squares(after.passed_pawns(Color::Black)),
            Field::WhiteDoubledPawns => squares(after.doubled_pawns(Color::White)),
            Field::BlackDoubledPawns => squares(after.doubled_pawns(Color::Black)),
            Field::OpenFiles => Cell::List(List::OpenFiles(after)),
            Field::OppositeBishops => Cell::Bool(after.has_opposite_bishops()),
            Field::GamePhase => Cell::Plain(board::game_phase(&moves.before).as_bytes()),
            Field::Repetitions => Cell::integer(moves.repetitions.get(index).copied()),
            Field::EvalDepth => Cell::integer(line.evals()[index].and_then(Eval::depth)),
            Field::EvalCpBefore => Cell::integer(line.eval_before(index).and_then(Eval::centipawns)),
            Field::EvalMateBefore => Cell::integer(line.eval_before(index).and_then(Eval::mate)),
            Field::WinPercent => {
                self.score_after().map_or(Cell::Null, |after| Cell::Thousandths(score::win_percent(after)))
            }
            Field::WinLoss => self.scores().map_or(Cell::Null, |(before, after)| {
                Cell::Thousandths(score::win_percent(before).saturating_sub(score::win_percent(after)))
            }),
            Field::Judgment => Cell::word(self.judgment().map(Judgment::name)),
            Field::MoveAccuracy => {
                let scores = self.judged_against().and_then(|eval| self.for_mover(eval)).zip(self.score_after());
                Cell::number(scores.map(|(before, after)| move_accuracy(before, after)))
            }
            Field::Nags => Cell::List(List::Nags(line.nags(index))),
            Field::Comment => line.comment(index).map_or(Cell::Null, Cell::Text),
            Field::MoveBucket => Cell::integer(moves.game_hash.map(|hash| bucket::of_move(hash, index + 1))),
            Field::PolicyIndex => Cell::integer(moves.before.uci(played).policy_index()),
            _ => unreachable!("`with` gives {field:?}"),
        }
    }

    /// The moves of a line that could have been played in place of this move, which is read into `scratch`.
    ///
    /// It needs [`MoveFields::VARIATIONS`]. In a variation, `repetitions` and `move_bucket` are null, and
    /// `time_spent` is only what a comment states.
    pub fn variation<'b>(&self, line: &Line, scratch: &'b mut MainLine) -> Result<Moves<'b>, Diagnostic>
    where
        'a: 'b,
    {
        let MoveRow { index, moves } = *self;
        scratch.read_variation(&moves.before, moves.line.eval_before(index), line)?;
        Ok(Moves {
            first_ply: moves.first_ply + index,
            names: moves.names,
            ratings: moves.ratings,
            start_clocks: [index, index + 1].map(|index| self.clock_before(index)),
            ..Moves::of_line(moves.fields, scratch)
        })
    }

    #[inline(always)]
    fn mover(&self) -> Color {
        if self.index.is_multiple_of(2) { self.moves.first_mover } else { !self.moves.first_mover }
    }

    #[inline(always)]
    fn clock_before(&self, index: usize) -> Option<Clock> {
        match index.checked_sub(2) {
            Some(last) => *self.moves.line.clocks().get(last)?,
            None => self.moves.start_clocks[index],
        }
    }

    fn judged_against(&self) -> Option<Eval> {
        self.moves.line.eval_before(self.index).or(self.moves.start_eval.filter(|_| self.index == 0))
    }

    fn judgment(&self) -> Option<Judgment> {
        Judgment::of(self.judged_against()?, self.moves.line.evals()[self.index]?, self.mover())
    }

    /// The mover's advantage before and after the move.
    #[inline]
    fn scores(&self) -> Option<(i32, i32)> {
        Some((self.for_mover(self.moves.line.eval_before(self.index)?)?, self.score_after()?))
    }

    #[inline]
    fn score_after(&self) -> Option<i32> {
        match self.moves.winner.filter(|_| self.index + 1 == self.moves.line.len()) {
            Some(winner) => Some(if winner == self.mover() { MAX_ADVANTAGE } else { -MAX_ADVANTAGE }),
            None => self.for_mover(self.moves.line.evals()[self.index]?),
        }
    }

    #[inline]
    fn for_mover(&self, eval: Eval) -> Option<i32> {
        eval.advantage().map(|white| if self.mover() == Color::White { white } else { -white })
    }
}

/// Whether the comments of a node that is in no game yet give this evaluation.
///
/// An engine's report counts with either sign, since it is from the mover's side and the mover is not known.
pub fn states_eval(node: &Node, eval: Eval) -> bool {
    let Some((written, form)) = node.readings().eval.filter(|&(_, form)| form != EvalForm::BareScore) else {
        return false;
    };
    let eval = written.depth().filter(|_| eval.depth().is_none()).map_or(eval, |depth| eval.with_depth(depth));
    written == eval || form == EvalForm::Report && -written == eval
}
