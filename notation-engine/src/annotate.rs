//! Gives each move of a game an evaluation, and a bad one its glyph and the better line.

use notation_core::{Color, Comment, Diagnostic, Eval, Game, Judgment, Line, Move, Nag, Node, Position, Step};

use crate::engine::Engine;
use crate::error::{EngineError, Result};
use crate::limit::Limit;
use crate::search::{ScoredLine, Search};

/// The end of an engine's line is its least certain part.
const MAX_LINE_PLIES: usize = 10;

/// The rules of chess end a game before this. The engine is sent all earlier moves for each one.
const MAX_PLIES: usize = 18_000;

/// How many moves of the main line [`Engine::annotate`] would analyse: those with no `[%eval]`.
///
/// A game that lacks one only on its mating move, as Lichess's do, is analysed already.
pub fn plies_to_analyse(game: &Game) -> usize {
    let nodes = game.movetext().line().nodes();
    let missing = nodes.iter().filter(|node| written_eval(comments_of(node)).is_none()).count();
    let is_only_mate = |last: &Node| last.san().is_checkmate() && written_eval(comments_of(last)).is_none();
    if missing == 1 && nodes.len() > 1 && nodes.last().is_some_and(is_only_mate) { 0 } else { missing }
}

/// Gives a game the evaluations and better lines that [`Engine::annotate`] gave another with the same moves.
///
/// Nothing else of that other game is taken: no tag, comment or variation of its own.
pub fn copy_analysis(game: &mut Game, analysed: &Game) -> Result<(), Diagnostic> {
    let (steps, theirs): (Vec<_>, Vec<_>) = (game.main_line()?.collect(), analysed.main_line()?.collect());
    let is_same = steps.iter().map(Step::after).eq(theirs.iter().map(Step::after));
    if !is_same || refuse_unfit(&steps).is_err() {
        return Ok(());
    }
    let mut known = given_assessments(game, &steps);
    for (own, other) in known.iter_mut().zip(given_assessments(analysed, &theirs)).filter(|(own, _)| !own.is_given) {
        own.eval = other.eval;
    }
    for (ply, step) in theirs.iter().enumerate() {
        let [before, after] = &mut known[ply..ply + 2] else { continue };
        let mover = step.before().turn();
        let judgment = before.eval.zip(after.eval).and_then(|(had, has)| Judgment::of(had, has, mover));
        // An engine's line is the last variation, and its first move has an evaluation.
        let line = step.node().variations().last().map(Line::nodes).filter(|_| judgment.is_some() && !after.is_given);
        before.best = line.and_then(|nodes| {
            let eval = before_best_move(written_eval(nodes.first()?.comments())?.parse().ok()?, mover);
            Some(ScoredLine { eval, moves: nodes.iter().map(Node::san).collect() })
        });
        let has_glyph = |judgment: &Judgment| step.node().nags().contains(&judgment.nag());
        after.judgment = judgment.filter(|judgment| before.best.is_some() || !after.is_given && has_glyph(judgment));
    }
    add_notes(game, &known)
}

fn comments_of(node: &Node) -> impl Iterator<Item = &Comment> {
    node.comments().iter().chain(node.variations().iter().flat_map(Line::comments_after))
}

/// The text of the first `[%eval]`.
fn written_eval<'a>(comments: impl IntoIterator<Item = &'a Comment>) -> Option<&'a str> {
    let mut commands = comments.into_iter().flat_map(Comment::commands);
    commands.find(|command| command.name() == "eval").map(|command| command.value())
}

/// What is known of one position of the main line.
#[derive(Default)]
pub(crate) struct Assessment {
    /// From White's side.
    pub eval: Option<Eval>,
    /// Whether the game has an `[%eval]` for it, be that readable or not.
    is_given: bool,
    /// The engine's line, if it was asked.
    best: Option<ScoredLine>,
    /// How bad the move was that led here, if the engine has a better one.
    judgment: Option<Judgment>,
}

impl Engine {
    /// Gives each move of the main line an `[%eval]`, and a bad one its glyph and the better line as a variation.
    ///
    /// It only adds, and leaves a move that has an `[%eval]` as it is. After an error the game is unchanged.
    /// `progress` gets the number of moves that are done since its last call, [`plies_to_analyse`] in all.
    pub fn annotate(&mut self, game: &mut Game, limit: Limit, progress: impl FnMut(usize)) -> Result<()> {
        if plies_to_analyse(game) == 0 {
            return Ok(());
        }
        let assessments = self.assess(game, limit, progress)?;
        let mut annotated = game.clone();
        add_notes(&mut annotated, &assessments)?;
        *game = annotated;
        Ok(())
    }

    /// An assessment of the start, and of the position after each move.
    pub(crate) fn assess(
        &mut self,
        game: &Game,
        limit: Limit,
        mut progress: impl FnMut(usize),
    ) -> Result<Vec<Assessment>> {
        let steps: Vec<_> = game.main_line()?.take(MAX_PLIES + 1).collect();
        let mut known = given_assessments(game, &steps);
        if plies_to_analyse(game) == 0 {
            return Ok(known);
        }
        refuse_unfit(&steps)?;
        let moves: Vec<_> = steps.iter().map(Step::played).collect();
        self.new_game();
        let mut search = |ply: usize, assessment: &mut Assessment| {
            if assessment.best.is_none() {
                let position = ply.checked_sub(1).map_or(steps[0].before(), |last| steps[last].after());
                let best = self.best_line(steps[0].before(), &moves[..ply], position, limit)?;
                (assessment.eval, assessment.best) = (assessment.eval.or(Some(best.eval)), Some(best));
            }
            Ok::<(), EngineError>(())
        };
        // Going backwards, the engine still remembers what a move led to when it judges that move.
        for (ply, step) in steps.iter().enumerate().rev() {
            let [before, after] = &mut known[ply..ply + 2] else { continue };
            if after.is_given {
                continue;
            }
            if after.eval.is_none() {
                search(ply + 1, after)?;
            }
            if before.eval.is_none() {
                search(ply, before)?;
            }
            let judgment =
                before.eval.zip(after.eval).and_then(|(had, has)| Judgment::of(had, has, step.before().turn()));
            if judgment.is_some() {
                search(ply, before)?;
                match before.best.as_ref().and_then(|best| best.moves.first()) {
                    Some(&best) if best != step.node().san() => after.judgment = judgment,
                    // The engine would have played it too, and saw further one ply later.
                    _ if !before.is_given => before.eval = after.eval,
                    _ => {}
                }
            }
            progress(1);
        }
        Ok(known)
    }

    /// The best line in `position`, which `moves` lead to. The engine is not asked about a game that is over.
    pub(crate) fn best_line(
        &mut self,
        start: &Position,
        moves: &[Move],
        position: &Position,
        limit: Limit,
    ) -> Result<ScoredLine> {
        if position.ending().is_some() {
            let eval = if position.winner().is_some() { Eval::from_mate(0) } else { Eval::from_centipawns(0) };
            return Ok(ScoredLine { eval, moves: Vec::new() });
        }
        Ok(self.search(&Search::new(start, limit).after(moves))?.scored_lines()?.swap_remove(0))
    }
}

fn given_assessments(game: &Game, steps: &[Step<'_>]) -> Vec<Assessment> {
    let given = |eval| Assessment { eval, is_given: true, ..Assessment::default() };
    let start = match written_eval(game.movetext().line().comments()) {
        Some(text) => given(text.parse().ok()),
        None => {
            game.start_position().and_then(Eval::of_start).map_or_else(Assessment::default, |eval| given(Some(eval)))
        }
    };
    let of_move =
        |node: &Node| written_eval(comments_of(node)).map_or_else(Assessment::default, |_| given(node.eval()));
    [start].into_iter().chain(steps.iter().map(|step| of_move(step.node()))).collect()
}

fn refuse_unfit(steps: &[Step<'_>]) -> Result<()> {
    if steps.len() > MAX_PLIES {
        return Err(EngineError::refusal(format_args!("a game is analysed only up to a length of {MAX_PLIES} plies")));
    }
    let is_turned = |node: &Node| {
        let written = written_eval(comments_of(node)).and_then(|text| text.parse::<Eval>().ok());
        written.zip(node.eval()).is_some_and(|(written, meant)| written != meant && -written == meant)
    };
    if steps.iter().any(|step| is_turned(step.node())) {
        let error =
            EngineError::refusal("the game's [%eval] are from the mover's side, and new ones would be from White's");
        return Err(error.with_hint("remove them first, as `fmt` does when it strips evals"));
    }
    Ok(())
}

fn add_notes(game: &mut Game, assessments: &[Assessment]) -> Result<(), Diagnostic> {
    let new_eval = |assessment: &Assessment| assessment.eval.filter(|_| !assessment.is_given);
    let mut editor = game.edit_from_start()?;
    if let Some(eval) = new_eval(&assessments[0]) {
        editor.comment(format!("[%eval {eval}]"));
    }
    for (before, after) in assessments.iter().zip(&assessments[1..]) {
        let mover = editor.position().turn();
        let known_moves: Vec<_> = editor.next_moves().collect();
        editor.forward();
        if let Some(eval) = new_eval(after) {
            editor.eval(eval);
        }
        let Some(judgment) = after.judgment else { continue };
        // An annotator's own opinion stands, and two would contradict each other.
        if !editor.node().is_some_and(|node| node.nags().iter().any(|nag| (Nag::GOOD..=Nag::DUBIOUS).contains(nag))) {
            editor.nag(judgment.nag());
        }
        if let Some(best) = before.best.as_ref().filter(|best| !known_moves.contains(&best.moves[0])) {
            editor.add_variation(best.moves.iter().take(MAX_LINE_PLIES).map(ToString::to_string))?;
            editor.back();
            editor.follow(known_moves.len());
            editor.eval(after_best_move(best.eval, mover));
            editor.back();
            editor.forward();
        }
    }
    Ok(())
}

/// A mate is one move nearer once the mating side has moved.
fn after_best_move(eval: Eval, mover: Color) -> Eval {
    match eval.for_side(mover).mate() {
        Some(moves @ 1..) => Eval::from_mate(moves - 1).for_side(mover),
        _ => eval,
    }
}

/// Undoes [`after_best_move`].
fn before_best_move(eval: Eval, mover: Color) -> Eval {
    match eval.for_side(mover).mate() {
        Some(moves @ 0..) => Eval::from_mate(moves.saturating_add(1)).for_side(mover),
        _ => eval,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_an_analysis_has_the_evaluations_of_its_lines() {
        let analysed: Game = "1. f3 $2 {[%eval -1.20]} (1. d4 {[%eval 0.54]}) e5 {[%eval -1.10]} \
                              2. g4 $4 {[%eval #-1]} (2. e4 {[%eval -1.10]}) a6 $4 {[%eval -1.00]} (2... Qh4# {[%eval #0]}) *"
            .parse()
            .unwrap();
        let mut game: Game = "1. f3 e5 2. g4 a6 *".parse().unwrap();
        copy_analysis(&mut game, &analysed).unwrap();
        assert_eq!(game.to_string(), analysed.to_string());
    }
}
