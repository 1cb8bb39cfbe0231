//! A puzzle: a position, a task, and a solution that the rules do not refute.

use super::{Game, Movetext, Node, is_placeholder};
use crate::chess::{Color, Position, San};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::epd::{Epd, read_moves};
use crate::text::{is_unknown, quoted};

/// A mate of up to so many moves is tried out, unless that takes more than so many positions.
const MAX_CHECKED_MATE: usize = 3;
const MAX_CHECKED_POSITIONS: u32 = 500_000;

/// A position with a task. The solution is its game's moves, or the operations `bm`, `am` and `pv` of EPD.
///
/// ```
/// use notation_core::{Game, Puzzle};
///
/// let line = |operations: &str| format!("6k1/5ppp/8/8/8/8/8/R3K3 w - - {operations}").parse::<Game>();
/// assert_eq!(Puzzle::new(line("bm Ra8#;")?)?.task(), "White to move and mate in 1");
/// assert_eq!(Puzzle::new(line("am Ra7;")?)?.task(), "White to move and avoid Ra7");
/// assert!(Puzzle::new(line("bm Ra7; dm 1;")?).is_err());
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzle {
    game: Game,
    start: Position,
}

impl Puzzle {
    /// Whether a game says that it is a puzzle: it is a row of Lichess's table, or has a FEN and a task in its tags.
    pub fn is_stated(game: &Game) -> bool {
        let has = |name| known(game, name).is_some();
        has("FEN") && game.start_position().is_some() && ["PuzzleId", "bm", "am", "pv", "dm"].into_iter().any(has)
    }

    /// Takes a game as a puzzle, if [`check`](Puzzle::check) passes it. One of Lichess's starts after its first move.
    pub fn new(game: Game) -> Result<Puzzle, Diagnostic> {
        Puzzle::check(&game)?;
        let game = after_opponents_move(&game).unwrap_or(game);
        let start = game.start_position().cloned().ok_or_else(|| game.why_unplayed())?;
        Ok(Puzzle { game, start })
    }

    /// Fails if a move of `bm`, `am` or `pv` is illegal, if a move is both best and to be avoided, or if there is no
    /// mate as quick as `dm` says. Mates of up to three moves are tried out.
    pub fn check(game: &Game) -> Result<(), Diagnostic> {
        let Some(start) = game.start_position() else { return Ok(()) };
        let unsound = |message: String| Diagnostic::new(Code::UnsoundPuzzle, message);
        let moves = |opcode| {
            let value = known(game, opcode).unwrap_or_default();
            read_moves(start, opcode, value).map_err(|error| unsound(format!("{opcode} {}: {error}", quoted(value))))
        };
        let (mut best, avoided) = (moves("bm")?, moves("am")?);
        best.extend(moves("pv")?.first());
        if let Some(san) = best.iter().find(|san| avoided.contains(san)) {
            return Err(unsound(format!("{san} is both the solution and a move to avoid")));
        }
        let Some(text) = known(game, "dm") else { return Ok(()) };
        let length = stated_mate(game).ok_or_else(|| unsound(format!("dm {} is no number of moves", quoted(text))))?;
        if length > MAX_CHECKED_MATE {
            return Ok(());
        }
        let mut budget = MAX_CHECKED_POSITIONS;
        if best.is_empty() && !can_mate(start, length, &mut budget) {
            return Err(unsound(format!("there is no mate in {length}")));
        }
        for san in best {
            let mut after = start.clone();
            after.play_san(san)?;
            if !is_mated(&after, length - 1, &mut budget) {
                return Err(unsound(format!("{san} does not force mate in {length}")));
            }
        }
        Ok(())
    }

    /// The position to solve.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The puzzle as a game from that position.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The same, to keep.
    pub fn into_game(self) -> Game {
        self.game
    }

    /// Who is to move, and to do what.
    pub fn task(&self) -> String {
        task(&self.game, &self.start)
    }

    /// The moves that solve it: those of `bm`, or else the first of its line.
    pub fn best_moves(&self) -> Vec<San> {
        best_moves(&self.game, &self.start)
    }

    /// Whether it names a move to find or to avoid.
    pub fn has_solution(&self) -> bool {
        !self.best_moves().is_empty() || known(&self.game, "am").is_some()
    }

    /// The puzzle as a line of EPD: its moves as `bm` and `pv`, its opening comment as `c0`, and its tags.
    pub fn to_epd(&self) -> Epd {
        let (mut epd, line) = (Epd::new(&self.start), self.game.movetext().line());
        let spaced = |words: Vec<String>| Some(words.join(" ")).filter(|text| !text.is_empty());
        let own = [
            ("bm", spaced(self.best_moves().iter().map(San::to_string).collect())),
            ("pv", spaced(line.nodes().iter().map(|node| node.san().to_string()).collect())),
            ("c0", spaced(line.comments().iter().map(ToString::to_string).collect())),
        ];
        for (opcode, value) in own {
            value.filter(|_| self.game.tag(opcode).is_none()).inspect(|value| epd.add_tag(opcode, value));
        }
        let is_in_position = |name: &str| ["FEN", "SetUp", "Variant", "hmvc", "fmvn"].contains(&name);
        for (name, value) in self.game.tags().iter().filter(|&tag| !is_in_position(tag.0) && !is_placeholder(tag)) {
            epd.add_tag(name, value);
        }
        epd
    }
}

fn known<'g>(game: &'g Game, tag: &str) -> Option<&'g str> {
    game.tag(tag).map(str::trim).filter(|value| !is_unknown(value))
}

fn stated_mate(game: &Game) -> Option<usize> {
    known(game, "dm")?.parse().ok().filter(|&moves| moves > 0)
}

/// The moves of an operation; none if one of them is illegal.
pub(crate) fn operation(game: &Game, start: &Position, opcode: &str) -> Vec<San> {
    read_moves(start, opcode, known(game, opcode).unwrap_or_default()).unwrap_or_default()
}

fn best_moves(game: &Game, start: &Position) -> Vec<San> {
    let best = operation(game, start, "bm");
    let first =
        || game.movetext().line().nodes().first().map(Node::san).or(operation(game, start, "pv").first().copied());
    if best.is_empty() { Vec::from_iter(first()) } else { best }
}

/// A longer line that ends in mate need not be forced, so only `dm` promises such a mate.
pub(crate) fn task(game: &Game, start: &Position) -> String {
    let (best, avoided) = (best_moves(game, start), operation(game, start, "am"));
    let side = if start.turn() == Color::White { "White" } else { "Black" };
    match stated_mate(game).or((!best.is_empty() && best.iter().all(|san| san.is_checkmate())).then_some(1)) {
        Some(moves) => format!("{side} to move and mate in {moves}"),
        None if best.is_empty() && !avoided.is_empty() => {
            format!("{side} to move and avoid {}", avoided.iter().map(San::to_string).collect::<Vec<_>>().join(" and "))
        }
        None => format!("{side} to move"),
    }
}

/// A puzzle of Lichess's table, from after its first move. That move is the opponent's, and the solver has the last.
pub(crate) fn after_opponents_move(game: &Game) -> Option<Game> {
    let line = game.movetext().line();
    known(game, "PuzzleId").filter(|_| line.nodes().len().is_multiple_of(2))?;
    let first = game.main_line().ok()?.next().filter(|first| first.node().variations().is_empty())?;
    let (mut tags, mut solution) = (game.tags().clone(), line.clone());
    tags.set("FEN", &first.after().to_string()).ok()?;
    // Lichess's lines are forced.
    if line.nodes().last()?.san().is_checkmate() {
        tags.set("dm", &(line.nodes().len() / 2).to_string()).ok()?;
    }
    solution.nodes_mut().remove(0);
    solution.comments_mut().extend(first.node().comments_before().iter().chain(first.node().comments()).cloned());
    Game::from_parts(tags, Movetext::from_line(solution, game.outcome())).ok()
}

/// Whether the side to move wins within `moves` moves. Once `budget` is spent, it is taken to.
fn can_mate(position: &Position, moves: usize, budget: &mut u32) -> bool {
    let mut replies: Vec<_> = successors(position, budget).collect();
    replies.sort_by_key(|after| !after.is_check());
    *budget == 0 || replies.iter().any(|after| is_mated(after, moves - 1, budget))
}

/// Whether the side to move has lost, or does within `moves` more moves of the other side.
fn is_mated(position: &Position, moves: usize, budget: &mut u32) -> bool {
    if moves == 0 || position.ending().is_some() {
        return position.winner() == Some(!position.turn());
    }
    successors(position, budget).all(|after| can_mate(&after, moves, budget))
}

fn successors<'a>(position: &'a Position, budget: &mut u32) -> impl Iterator<Item = Position> + use<'a> {
    let moves = position.legal_moves();
    *budget = budget.saturating_sub(moves.len() as u32);
    moves.into_iter().map(|played| {
        let mut after = position.clone();
        after.apply(played);
        after
    })
}
