//! Runs the positions of a test suite, and writes the answers as the EPD standard's operations.

use notation_core::{Diagnostic, Epd, Eval, San};

use crate::engine::Engine;
use crate::error::Result;
use crate::limit::Limit;
use crate::search::Search;

/// In `ce`, a mate is this less its plies, and all above [`MAX_CENTIPAWNS`] is a mate.
const MATE: i32 = 32_767;
const MAX_CENTIPAWNS: i32 = 32_000;

const ANSWER: [&str; 5] = ["acd", "acn", "ce", "pm", "pv"];

/// Whether a line has an engine's answer already: a predicted move and an evaluation.
pub fn is_analysed(line: &Epd) -> bool {
    line.get("pm").is_some() && line.get("ce").is_some()
}

/// Gives a line the answer that [`Engine::run_test`] gave another of the same position, unless it has a part of one.
pub fn copy_answer(line: &mut Epd, analysed: &Epd) -> Result<(), Diagnostic> {
    if line.position() != analysed.position() || ANSWER.iter().any(|opcode| line.get(opcode).is_some()) {
        return Ok(());
    }
    ANSWER.iter().try_for_each(|opcode| analysed.get(opcode).map_or(Ok(()), |value| line.set(opcode, value)))
}

/// Whether the answer on a line that [is analysed](is_analysed) passes the line's test. `None` if it has no test.
pub fn is_solved(line: &Epd) -> Result<Option<bool>, Diagnostic> {
    let ce = line.get("ce").and_then(|ce| ce.parse().ok()).unwrap_or(0);
    passes(line, line.moves("pm")?.first().copied(), ce)
}

/// The move must be among `bm` and not among `am`. With no `bm`, it must mate as soon as `dm` says.
fn passes(line: &Epd, chosen: Option<San>, ce: i32) -> Result<Option<bool>, Diagnostic> {
    let (best, avoided) = (line.moves("bm")?, line.moves("am")?);
    let mate = line.get("dm").and_then(|moves| moves.parse::<i32>().ok()).filter(|_| best.is_empty());
    let is_right = |san| (best.is_empty() || best.contains(&san)) && !avoided.contains(&san);
    let is_quick = mate.is_none_or(|moves| ce >= to_ce(Eval::from_mate(moves)));
    Ok((!best.is_empty() || !avoided.is_empty() || mate.is_some()).then(|| chosen.is_some_and(is_right) && is_quick))
}

/// `eval` is from the side of the player to move.
fn to_ce(eval: Eval) -> i32 {
    const LONGEST_MATE: i32 = (MATE - MAX_CENTIPAWNS) / 2;
    match eval.mate() {
        Some(moves @ 1..) => MATE - (2 * moves.min(LONGEST_MATE) - 1),
        Some(moves) => -MATE - 2 * moves.max(-LONGEST_MATE),
        None => eval.centipawns().unwrap_or(0).clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS),
    }
}

impl Engine {
    /// Searches the position of a line, and says whether the engine passed the line's test; `None` if it has none.
    ///
    /// The line gains those that it lacks of `acd`, `acn`, `ce`, `pm` and `pv`: the depth, the nodes, the evaluation,
    /// the move and the line. A position with no legal move is left as it is.
    pub fn run_test(&mut self, line: &mut Epd, limit: Limit) -> Result<Option<bool>> {
        let unanswered = passes(line, None, 0)?;
        if line.position().count_legal_moves() == 0 {
            return Ok(unanswered);
        }
        self.new_game();
        let reply = self.search(&Search::new(line.position(), limit))?;
        let best = reply.scored_lines()?.swap_remove(0);
        let (chosen, ce) = (best.moves.first().copied(), to_ce(best.eval.for_side(reply.position.turn())));
        // The standard wants the predicted move to open the predicted line.
        let agrees = |opcode| {
            line.get(opcode).is_none() || line.moves(opcode).is_ok_and(|moves| moves.first() == chosen.as_ref())
        };
        let answer = [
            reply.lines[0].depth.map(|depth| depth.to_string()),
            reply.lines[0].nodes.map(|nodes| nodes.to_string()),
            // Beside another move, the evaluation would pass for that move's.
            agrees("pm").then(|| ce.to_string()),
            chosen.filter(|_| agrees("pv")).map(|san| san.to_string()),
            agrees("pm").then(|| best.moves.iter().map(San::to_string).collect::<Vec<_>>().join(" ")),
        ];
        for (opcode, value) in ANSWER.into_iter().zip(answer) {
            if let (None, Some(value)) = (line.get(opcode), value) {
                line.set(opcode, &value)?;
            }
        }
        Ok(passes(line, chosen, ce)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_are_the_standard_s_examples() {
        assert_eq!([1, 5, -1, -5].map(|moves| to_ce(Eval::from_mate(moves))), [32766, 32758, -32765, -32757]);
    }

    #[test]
    fn each_kind_of_test_is_judged() {
        let solved = |operations| is_solved(&format!("6k1/5ppp/8/8/8/8/8/R3K3 w - - {operations}").parse().unwrap());
        for (operations, verdict) in [
            ("bm Ra7 Ra8; pm Ra8#; ce 1;", Some(true)),
            ("bm Ra7; pm Ra8#; ce 1;", Some(false)),
            ("am Ra7; pm Ra7; ce 1;", Some(false)),
            ("dm 2; pm Ra8#; ce 32766;", Some(true)),
            ("dm 1; pm Ra7; ce 32764;", Some(false)),
            ("pm Ra7; ce 1;", None),
        ] {
            assert_eq!(solved(operations).unwrap(), verdict, "{operations}");
        }
        assert!(solved("bm Rb8; pm Ra7; ce 1;").is_err());
    }
}
