//! Which games are puzzles, and the solution that a line of EPD gives.

use super::heading::{known, result};
use super::options::PageOptions;
use crate::chess::{Color, Position, San};
use crate::game::puzzle::operation;
use crate::game::{Game, Line, Movetext, Node};
use crate::values::{Nag, Outcome};

/// The operations with the best moves, the expected line, and the moves to avoid.
const MOVE_OPERATIONS: [&str; 3] = ["bm", "pv", "am"];

/// A position with comments and no moves is a lesson, unless it has a solution.
pub(super) fn is_puzzle(game: &Game, options: &PageOptions) -> bool {
    let line = game.movetext().line();
    let has_solution = || MOVE_OPERATIONS.iter().any(|opcode| known(game, opcode).is_some());
    let is_bare = line.nodes().is_empty() && (line.comments().is_empty() || has_solution());
    let is_set_up = known(game, "FEN").is_some() && game.start_position().is_some();
    is_set_up && (options.puzzles || is_bare) && (has_solution() || !is_unplayed(game))
}

/// A forfeit, a bye or a game that has not begun: no moves, but a player, and a result or a start of Chess960.
fn is_unplayed(game: &Game) -> bool {
    let is_first =
        |start: &Position| start.fullmove_number() == 1 && start.pieces().count() == 32 && start.is_chess960();
    game.movetext().line().nodes().is_empty()
        && ["White", "Black"].iter().any(|tag| known(game, tag).is_some())
        && (!result(game).is_empty() || game.start_position().is_some_and(is_first))
}

pub(super) fn side_to_move(position: &Position) -> &'static str {
    if position.turn() == Color::White { "White to move" } else { "Black to move" }
}

/// The moves of a position's operations as a game, with its comments `c0` to `c9` as notes.
pub(super) fn solution_of_operations(game: &Game, start: &Position) -> (Option<Game>, Vec<String>) {
    let [best, expected, avoided] = MOVE_OPERATIONS.map(|opcode| operation(game, start, opcode));
    let notes = (0..10).filter_map(|index| known(game, &format!("c{index}"))).map(str::to_owned).collect();

    let line = |moves: &[San], remark: Option<&str>| {
        let mut line: Line = moves.iter().copied().map(Node::new).collect();
        line.comments_mut().extend(remark.map(Into::into));
        line
    };
    // A best move that opens the expected line is shown with all of it.
    let is_expected = |san: &San| expected.first() == Some(san);
    let mut choices: Vec<_> =
        best.iter().map(|san| if is_expected(san) { &expected[..] } else { std::slice::from_ref(san) }).collect();
    choices.extend(Some(&expected[..]).filter(|moves| !moves.is_empty() && !best.iter().any(is_expected)));
    let good = choices.into_iter().enumerate().map(|(index, moves)| line(moves, (index > 0).then_some("or")));
    let bad = avoided.iter().map(|&san| {
        let mut line = line(&[san], Some("not"));
        line.nodes_mut()[0].add_nag(Nag::MISTAKE);
        line
    });
    let mut lines = good.chain(bad);
    let solution = lines.next().and_then(|mut main| {
        lines.try_for_each(|other| main.nodes_mut()[0].add_variation(other)).ok()?;
        let (tags, _) = Game::from_position(start).into_parts();
        Game::from_parts(tags, Movetext::from_line(main, Outcome::Unknown)).ok()
    });
    (solution, notes)
}
