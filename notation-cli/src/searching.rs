//! The flags that select games by what happened on the board.

use anyhow::{Result, anyhow};
use notation_core::Position;
use notation_core::search::{Material, Pattern, Search};

const BOARD: &str = "Searching the board";

#[derive(clap::Args, Clone)]
#[command(group = clap::ArgGroup::new("on_board").args(["position", "pattern", "material"]).multiple(true))]
#[command(group = clap::ArgGroup::new("sought").args(["position", "pattern", "material", "line"]).multiple(true))]
pub struct Searching {
    /// Only games that reach this position, by any move order
    #[arg(long, value_name = "FEN", value_parser = parse_position, help_heading = BOARD)]
    pub position: Vec<Position>,

    /// Only games with a position like '*/*/*/???N*/*/*/*/*': FEN's ranks, with ? for a square, *
    /// for any squares, ! for a piece, A or a for a white or black one, and [NB] or [^Pp]
    #[arg(long, value_name = "BOARD", help_heading = BOARD)]
    pattern: Vec<Pattern>,

    /// Only games that come down to this material, such as KRP-KR; P* is any number of pawns
    #[arg(long, value_name = "WHITE-BLACK", help_heading = BOARD)]
    material: Vec<Material>,

    /// Only games that open with these moves, in this order
    #[arg(long, value_name = "MOVES", help_heading = BOARD)]
    pub line: Option<String>,

    /// Look in variations too
    #[arg(long, requires = "sought", help_heading = BOARD)]
    variations: bool,

    /// Also match a position, pattern or material with the colours swapped
    #[arg(long, alias = "either-colour", requires = "on_board", help_heading = BOARD)]
    either_color: bool,
}

impl Searching {
    pub fn to_search(&self) -> Result<Search> {
        let mut search = Search::new().variations(self.variations).either_color(self.either_color);
        search = self.position.iter().fold(search, Search::position);
        search = self.pattern.iter().cloned().fold(search, Search::pattern);
        search = self.material.iter().cloned().fold(search, Search::material);
        let Some(moves) = &self.line else { return Ok(search) };
        search.line(moves).map_err(|error| anyhow!("cannot use --line: {}", error.message()))
    }
}

fn parse_position(fen: &str) -> Result<Position, String> {
    if fen == "start" {
        return Ok(Position::new());
    }
    fen.parse().map_err(|error| match fen.parse::<Pattern>() {
        Ok(_) => format!("{error}; for a board without castling rights, or with wildcards, use --pattern"),
        Err(_) => format!("{error}"),
    })
}
