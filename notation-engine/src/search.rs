//! A question to an engine, and its answer.

use notation_core::{Eval, Move, Position, San, Uci};

use crate::error::{EngineError, ErrorKind, Result};
use crate::limit::Limit;
use crate::uci::Info;

/// What an engine is asked.
#[derive(Clone, Debug)]
#[must_use]
pub struct Search<'a> {
    pub(crate) start: &'a Position,
    pub(crate) moves: &'a [Move],
    pub(crate) limit: Limit,
    pub(crate) lines: usize,
    pub(crate) candidates: &'a [Move],
    pub(crate) is_playing: bool,
}

impl<'a> Search<'a> {
    /// Asks for the best line in a position.
    pub fn new(start: &'a Position, limit: Limit) -> Search<'a> {
        Search { start, moves: &[], limit, lines: 1, candidates: &[], is_playing: false }
    }

    /// Asks about the position after these moves. The engine gets them too, and so knows of repetitions.
    pub fn after(self, moves: &'a [Move]) -> Search<'a> {
        Search { moves, ..self }
    }

    /// Asks for so many lines, each with another first move. More than one needs the engine's option `MultiPV`.
    pub fn lines(self, lines: usize) -> Search<'a> {
        Search { lines: lines.max(1), ..self }
    }

    /// Asks it to choose among these moves only.
    pub fn among(self, candidates: &'a [Move]) -> Search<'a> {
        Search { candidates, ..self }
    }

    /// Tells it that it is playing a game and not analysing one, so that it may use its opening book.
    pub fn playing(self, is_playing: bool) -> Search<'a> {
        Search { is_playing, ..self }
    }
}

/// An engine's answer. Every move in it is legal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reply {
    /// The position that was searched.
    pub position: Position,
    /// `None` if there is no legal move.
    pub best_move: Option<Uci>,
    /// The answer to that move that it expects.
    pub ponder: Option<Uci>,
    /// What it last reported of each line, the best first. There is at least one, which may be empty.
    pub lines: Vec<Info>,
    /// The lines when all last had a score that was no bound.
    exact: Vec<Info>,
}

/// A line with a score, which is from White's side.
#[derive(Clone, Debug)]
pub(crate) struct ScoredLine {
    pub eval: Eval,
    /// Empty if the game is over.
    pub moves: Vec<San>,
}

impl Reply {
    pub(crate) fn new(position: Position) -> Reply {
        Reply { position, best_move: None, ponder: None, lines: vec![Info::default()], exact: Vec::new() }
    }

    /// Takes in a report, unless it is of more lines than were `asked` for.
    pub(crate) fn add(&mut self, info: Info, asked: usize) {
        let (rank, has_score) = (info.multipv.unwrap_or(1).max(1), info.score.is_some());
        if rank > asked.min(self.lines.len() + 1) {
            return;
        }
        self.lines.resize_with(self.lines.len().max(rank), Info::default);
        self.lines[rank - 1].update(info);
        if has_score && rank == self.lines.len() && self.lines.iter().all(|line| line.bound.is_none()) {
            self.exact.clone_from(&self.lines);
        }
    }

    /// Takes in the words after `bestmove`, and cuts each line before its first illegal move.
    pub(crate) fn finish(mut self, words: &[&str]) -> Result<Reply> {
        let word = |index: usize| words.get(index).copied().unwrap_or_default();
        let ponder = if word(1) == "ponder" { word(2) } else { "" };
        let mut chosen: Vec<Uci> = [word(0), ponder].iter().map_while(|word| word.parse().ok()).collect();
        keep_legal(&self.position, &mut chosen);
        (self.best_move, self.ponder) = (chosen.first().copied(), chosen.get(1).copied());
        if self.best_move.is_none() && self.position.ending().is_none() {
            let (played, fen) = (String::from_iter(word(0).chars().take(20)), &self.position);
            let message = format!("the engine answered with `{played}`, which is no legal move in {fen}");
            return Err(EngineError::new(ErrorKind::BadAnswer, message));
        }
        self.lines.iter_mut().chain(&mut self.exact).for_each(|line| keep_legal(&self.position, &mut line.pv));
        Ok(self)
    }

    /// The best lines, the first of which opens with the best move.
    ///
    /// A search that is cut short ends on bounds and parts of lines, so an earlier report counts if it has that move.
    pub(crate) fn scored_lines(&self) -> Result<Vec<ScoredLine>> {
        let has_best_move = |line: &Info| line.pv.first() == self.best_move.as_ref();
        let is_current = self.exact.len() == self.lines.len() && has_best_move(&self.exact[0]);
        let mut lines = if is_current { &self.exact } else { &self.lines }.clone();
        if !has_best_move(&lines[0]) {
            lines[0].pv = self.best_move.into_iter().chain(self.ponder).collect();
        }
        let scored = |line: &Info| {
            let mut position = self.position.clone();
            let play = |&uci| {
                let san = position.san(position.resolve_uci(uci).ok()?).ok()?;
                position.play_san(san).ok().map(|_| san)
            };
            let eval = line.score?.for_side(self.position.turn());
            Some(ScoredLine { eval, moves: line.pv.iter().map_while(play).collect() })
        };
        let lines: Vec<_> = lines.iter().map_while(scored).collect();
        if lines.is_empty() {
            let message = format!("the engine gave no score for {}", self.position);
            return Err(EngineError::new(ErrorKind::BadAnswer, message));
        }
        Ok(lines)
    }
}

/// Also spells castling as the position's variant does.
fn keep_legal(position: &Position, moves: &mut Vec<Uci>) {
    let mut position = position.clone();
    let play = |&uci: &Uci| {
        let played = position.resolve_uci(uci).ok().filter(|played| !played.is_null())?;
        position.play_move(played).ok().map(|()| position.uci(played))
    };
    *moves = moves.iter().map_while(play).collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(reports: &[&str], best: &str) -> Result<String> {
        let mut reply = Reply::new("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1".parse().unwrap());
        reports.iter().for_each(|line| reply.add(Info::parse(&line.split(' ').collect::<Vec<_>>()), 2));
        let text =
            |line: &ScoredLine| line.moves.iter().fold(line.eval.to_string(), |text, san| format!("{text} {san}"));
        Ok(reply.finish(&[best])?.scored_lines()?.iter().map(text).collect::<Vec<_>>().join(", "))
    }

    #[test]
    fn a_bound_counts_only_if_the_best_move_has_nothing_better() {
        let exact = "score cp -30 pv e7e5 g1f3";
        assert_eq!(lines(&[exact, "score cp -90 upperbound pv e7e5"], "e7e5").unwrap(), "0.30 e5 Nf3");
        assert_eq!(lines(&[exact, "score cp 10 lowerbound pv c7c5"], "c7c5").unwrap(), "-0.10 c5");
    }

    #[test]
    fn lines_are_those_of_one_report() {
        let first = ["multipv 1 score cp 1 pv e7e5", "multipv 2 score cp -2 pv c7c5", "multipv 9999999 score cp 0"];
        let cut_short = ["multipv 1 score cp 3 pv e7e5", "multipv 2 score cp -400 upperbound pv c7c5"];
        assert_eq!(lines(&[&first[..], &cut_short].concat(), "e7e5").unwrap(), "-0.01 e5, 0.02 c5");
    }

    #[test]
    fn a_line_ends_before_an_illegal_move() {
        assert_eq!(lines(&["score cp 0 pv e7e5 e4e5 g8f6"], "e7e5").unwrap(), "0.00 e5");
        assert_eq!(lines(&["score cp 0"], "d7d5").unwrap(), "0.00 d5");
    }

    #[test]
    fn an_answer_needs_a_legal_move_and_a_score() {
        for (report, best) in [("score cp 0", "e2e4"), ("score cp 0", "0000"), ("score cp 0", "(none)"), ("", "e7e5")] {
            assert_eq!(lines(&[report], best).unwrap_err().kind(), ErrorKind::BadAnswer, "{best}");
        }
    }
}
