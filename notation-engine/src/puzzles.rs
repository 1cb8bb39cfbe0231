//! Makes puzzles of the positions in which a player missed the one good move.

use notation_core::{Code, Color, Diagnostic, Eval, Game, Judgment, Position, Puzzle, San, Step};

use crate::engine::Engine;
use crate::error::{EngineError, ErrorKind, Result};
use crate::limit::Limit;
use crate::search::Search;

/// The solver's moves in a solution, unless it mates.
const MAX_MOVES: usize = 3;
const MAX_MATE_MOVES: usize = 5;

/// With a lower chance to win, the game is lost after the best move too, and there is nothing to find.
const MIN_WIN_PERCENT: f64 = 30.0;

/// What says where a puzzle is from.
const SOURCE_TAGS: [&str; 9] = ["Event", "Site", "Date", "UTCDate", "Round", "White", "Black", "WhiteElo", "BlackElo"];

/// The positions in which a player made a mistake or a blunder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MissedChances {
    /// Those with one clearly best move.
    pub puzzles: Vec<Puzzle>,
    /// The others. Their task is only to avoid the move that was played, and the engine's line is a comment.
    pub others: Vec<Puzzle>,
}

/// The only good moves, with the best replies between them.
struct Solution {
    moves: Vec<San>,
    /// From the solver's side.
    eval: Eval,
    /// Whether the moves are the shortest mate, and end in it.
    is_mate: bool,
}

/// The best move of a position, and how it compares with the next best.
struct Choice {
    line: Vec<San>,
    /// From the solver's side.
    eval: Eval,
    /// Whether any other move would be a blunder.
    is_clear: bool,
    /// Whether it mates, and no other move does so as quickly.
    is_only_mate: bool,
}

impl Engine {
    /// The positions in which one of `sides` made a mistake or a blunder.
    ///
    /// The game's own `[%eval]` tell where to look, and moves with none are analysed first. The engine checks each of the
    /// solver's moves against the next best, so it needs the option `MultiPV`. `progress` gets the number of moves
    /// that are analysed since its last call, as in [`annotate`](Engine::annotate).
    pub fn find_puzzles(
        &mut self,
        game: &Game,
        sides: &[Color],
        limit: Limit,
        progress: impl FnMut(usize),
    ) -> Result<MissedChances> {
        let (known, mut missed) = (self.assess(game, limit, progress)?, MissedChances::default());
        for (step, pair) in game.main_line()?.zip(known.windows(2)) {
            let (mover, played) = (step.before().turn(), step.node().san());
            let judgment =
                pair[0].eval.zip(pair[1].eval).and_then(|(before, after)| Judgment::of(before, after, mover));
            let is_missed = |judgment: &Judgment| *judgment >= Judgment::Mistake && !played.is_null();
            let Some(judgment) = judgment.filter(is_missed).filter(|_| sides.contains(&mover)) else { continue };
            let Some(first) = self.first_choice(step.before(), limit)?.filter(|first| first.line[0] != played) else {
                continue;
            };
            let (mut puzzle, better) = (position_of(game, &step)?, first.line.clone());
            puzzle.set_tag("am", &played.to_string())?;
            if let Some(solution) = self.solve(step.before(), first, limit)? {
                let mut puzzle = solution.add_to(puzzle)?;
                puzzle.edit_from_start()?.play_san(played)?.nag(judgment.nag()).comment("was played.");
                missed.puzzles.push(Puzzle::new(puzzle)?);
            } else {
                let better: Vec<_> = better.iter().take(2 * MAX_MOVES - 1).map(San::to_string).collect();
                puzzle.set_tag("c0", &format!("It was a {}. Better is {}.", judgment.name(), better.join(" ")))?;
                missed.others.push(Puzzle::new(puzzle)?);
            }
        }
        Ok(missed)
    }

    /// Gives a puzzle that has no solution the engine's, or checks the best moves of one that has.
    ///
    /// It is an error if no move is clearly best, or if a move that is given as best is a blunder.
    pub fn complete_puzzle(&mut self, puzzle: Puzzle, limit: Limit) -> Result<Puzzle> {
        let (start, best_moves) = (puzzle.start().clone(), puzzle.best_moves());
        let unsound = |message: String| EngineError::from(Diagnostic::new(Code::UnsoundPuzzle, message));
        if !puzzle.has_solution() {
            let solution =
                self.first_choice(&start, limit)?.map_or(Ok(None), |first| self.solve(&start, first, limit))?;
            let solution = solution.ok_or_else(|| unsound("the engine finds no one clearly best move".into()))?;
            return Ok(Puzzle::new(solution.add_to(puzzle.into_game())?)?);
        }
        self.new_game();
        for san in best_moves {
            let mut after = start.clone();
            let played = after.play_san(san).map_err(Diagnostic::from)?;
            // Having seen where the move leads, the engine is less likely to overlook its point.
            let (given, best) =
                (self.best_line(&start, &[played], &after, limit)?, self.best_line(&start, &[], &start, limit)?);
            let is_blunder = Judgment::of(best.eval, given.eval, start.turn()) == Some(Judgment::Blunder);
            if let Some(better) = best.moves.first().filter(|&&better| is_blunder && better != san) {
                return Err(unsound(format!(
                    "{san} is a blunder ({}): the engine plays {better} ({})",
                    given.eval, best.eval
                )));
            }
        }
        Ok(puzzle)
    }

    /// `None` if there is nothing to choose. The solver is shown no earlier moves, so neither is the engine.
    fn first_choice(&mut self, start: &Position, limit: Limit) -> Result<Option<Choice>> {
        if start.ending().is_some() || start.count_legal_moves() < 2 {
            return Ok(None);
        }
        self.new_game();
        self.choose(start, limit).map(Some)
    }

    fn solve(&mut self, start: &Position, mut choice: Choice, limit: Limit) -> Result<Option<Solution>> {
        let eval = choice.eval;
        if eval.win_percent().is_none_or(|percent| percent < MIN_WIN_PERCENT) {
            return Ok(None);
        }
        let mate = eval.mate().and_then(|moves| usize::try_from(moves).ok()).filter(|&moves| moves <= MAX_MATE_MOVES);
        let (mut position, mut moves, mut clear_plies) = (start.clone(), Vec::new(), 0);
        let (mut is_clear, mut is_only_mate) = (true, mate.is_some());
        for number in 1..=mate.unwrap_or(MAX_MOVES) {
            if number > 1 {
                choice = self.choose(&position, limit)?;
            }
            // In the last move of a longer mate, any mate will do.
            let is_last_of_mate = number > 1 && choice.line[0].is_checkmate();
            is_only_mate &= choice.is_only_mate || is_last_of_mate;
            is_clear &= choice.is_clear && number <= MAX_MOVES;
            if is_clear && position.count_legal_moves() > 1 {
                clear_plies = moves.len() + 1;
            }
            for &san in choice.line.iter().take(2) {
                position.play_san(san).map_err(Diagnostic::from)?;
                moves.push(san);
            }
            if is_only_mate && choice.line[0].is_checkmate() && mate == Some(number) {
                return Ok(Some(Solution { moves, eval, is_mate: true }));
            }
            if !is_clear && !is_only_mate || choice.line.len() < 2 || position.ending().is_some() {
                break;
            }
        }
        moves.truncate(clear_plies);
        Ok((clear_plies > 0).then_some(Solution { moves, eval, is_mate: false }))
    }

    fn choose(&mut self, position: &Position, limit: Limit) -> Result<Choice> {
        let mut lines = self.search(&Search::new(position, limit).lines(2))?.scored_lines()?.into_iter();
        let (mover, best, next) = (position.turn(), lines.next(), lines.next());
        let Some(best) = best.filter(|_| next.is_some() || position.count_legal_moves() == 1) else {
            return Err(EngineError::new(
                ErrorKind::BadAnswer,
                format_args!("the engine gave no second line for {position}"),
            ));
        };
        let mate = |eval: Eval| eval.for_side(mover).mate().filter(|&moves| moves > 0);
        let is_slower = |moves| next.as_ref().and_then(|next| mate(next.eval)).is_none_or(|other| other > moves);
        Ok(Choice {
            eval: best.eval.for_side(mover),
            is_only_mate: mate(best.eval).is_some_and(is_slower),
            is_clear: next.is_none_or(|next| Judgment::of(best.eval, next.eval, mover) == Some(Judgment::Blunder)),
            line: best.moves,
        })
    }
}

impl Solution {
    /// Adds the task and the moves to a game that has only a position.
    fn add_to(&self, mut game: Game) -> Result<Game, Diagnostic> {
        game.set_tag("bm", &self.moves[0].to_string())?;
        if self.is_mate {
            game.set_tag("dm", &self.moves.len().div_ceil(2).to_string())?;
        }
        let mut editor = game.edit_from_start()?;
        if !self.is_mate {
            editor.comment(match self.eval.win_percent().unwrap_or_default() {
                75.0.. => "Find the move that wins.",
                60.0.. => "Find the move that gives the advantage.",
                _ => "Find the only move that holds.",
            });
        }
        self.moves.iter().try_for_each(|&san| editor.play_san(san).map(drop))?;
        Ok(game)
    }
}

/// A game of only the position before a move, with the tags that say where it is from.
fn position_of(source: &Game, step: &Step<'_>) -> Result<Game, Diagnostic> {
    let mut game = Game::from_position(step.before());
    for (name, value) in SOURCE_TAGS.into_iter().filter_map(|name| Some((name, source.tag(name)?))) {
        game.set_tag(name, value)?;
    }
    Ok(game)
}
