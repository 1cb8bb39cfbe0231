//! The position that a request is about: a start, and the moves from there.

use notation_core::{Color, Diagnostic, Game, Movetext, Position, Uci, Variant};

use crate::reply::Refusal;
use crate::request::Request;

const MOST_PLIES: usize = 2000;

#[derive(Clone)]
pub struct Line {
    /// The start, and the position after each move.
    positions: Vec<Position>,
    moves: Vec<Uci>,
}

impl Line {
    fn new(start: Position) -> Line {
        Line { positions: vec![start], moves: Vec::new() }
    }

    /// Reads `fen`, and `play` with commas between its moves.
    pub fn of(request: &Request, variant: Variant) -> Result<Line, Refusal> {
        let mut line =
            Line::new(request.text("fen").map_or(Ok(Position::start_of(variant)), |fen| read_fen(fen, variant))?);
        request
            .text("play")
            .into_iter()
            .flat_map(|moves| moves.split(','))
            .try_for_each(|text| line.play(text.trim()))?;
        Ok(line)
    }

    /// The line that a user has typed or pasted: a FEN, a game in PGN, or moves from this line's end or from a start.
    pub fn with_text(&self, text: &str, variant: Variant) -> Result<Line, Refusal> {
        if text.starts_with('[') {
            let game: Game = text.parse().map_err(|error: Diagnostic| Refusal::bad_request(error.message()))?;
            let start = game.start_position().ok_or_else(|| Refusal::bad_request("this game has no positions"))?;
            return Line::new(read_fen(&start.to_string(), variant)?).with_moves(game.movetext());
        }
        if text.split_whitespace().next().is_some_and(|board| board.matches('/').count() > 3) {
            // Diagrams are often given as the board alone, or with only the side to move.
            let fields = text.split_whitespace().count();
            let missing = ["", " w - -", " - -", " -"].get(fields).unwrap_or(&"");
            return read_fen(&format!("{text}{missing}"), variant).map(Line::new);
        }
        let movetext =
            text.replace(',', " ").parse::<Movetext>().map_err(|error| Refusal::bad_request(error.message()))?;
        let from_start = || Line::new(Position::start_of(variant)).with_moves(&movetext);
        if text.starts_with("1.") && !text.starts_with("1..") {
            return Line::new(self.start().clone()).with_moves(&movetext).or_else(|_| from_start());
        }
        // One move that is wrong here is a slip, even if it could open a game.
        let is_long = movetext.line().nodes().len() > 1;
        self.clone().with_moves(&movetext).or_else(|error| is_long.then(from_start).and_then(Result::ok).ok_or(error))
    }

    fn with_moves(mut self, movetext: &Movetext) -> Result<Line, Refusal> {
        movetext.line().nodes().iter().try_for_each(|node| self.play(&node.san().to_string()))?;
        Ok(self)
    }

    fn play(&mut self, text: &str) -> Result<(), Refusal> {
        if self.moves.len() == MOST_PLIES {
            return Err(Refusal::bad_request(format_args!("a line may have at most {MOST_PLIES} plies")));
        }
        let mut after = self.end().clone();
        let shown: String = text.chars().take(12).collect();
        let played =
            after.play(text).map_err(|error| Refusal::bad_request(format_args!("cannot play `{shown}`: {error}")))?;
        self.moves.push(self.end().uci(played));
        self.positions.push(after);
        Ok(())
    }

    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    pub fn end(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// With its number, as in `2…Nc6`.
    pub fn last_move(&self) -> Option<String> {
        let before = &self.positions[self.moves.len().checked_sub(1)?];
        let san = before.san(before.resolve_uci(*self.moves.last()?).ok()?).ok()?;
        Some(format!("{}{}{san}", before.fullmove_number(), if before.turn() == Color::White { "." } else { "…" }))
    }

    pub fn to_game(&self) -> Result<Game, Refusal> {
        let mut game = Game::from_position(self.start());
        self.moves.iter().try_for_each(|uci| game.play(&uci.to_string()).map(drop))?;
        Ok(game)
    }
}

/// Lichess's addresses have `_` for a space.
fn read_fen(fen: &str, variant: Variant) -> Result<Position, Refusal> {
    let read = Position::from_variant_fen(&fen.replace('_', " "), variant);
    read.map(|(position, _)| position).map_err(Refusal::bad_request)
}
