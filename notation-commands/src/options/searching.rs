//! The options that select games by what happened on the board.

use notation_core::search::{Material, Pattern, Search};
use notation_core::{Diagnostic, Position};

use crate::error::{Error, Result, refusal};

const BOARD: &str = "Searching the board";

/// What must happen on the board for a game to be selected.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(group = clap::ArgGroup::new("on_board").args(["position", "pattern", "material"]).multiple(true))]
#[command(group = clap::ArgGroup::new("sought").args(["position", "pattern", "material", "line"]).multiple(true))]
pub struct Searching {
    /// Only games that reach this position, by any move order
    #[arg(long, value_name = "FEN", value_parser = parse_position, help_heading = BOARD)]
    pub position: Vec<Position>,

    /// Only games with a position like '*/*/*/???N*/*/*/*/*': FEN's ranks, with ? for a square, *
    /// for any squares, ! for a piece, A or a for a white or black one, and [NB] or [^Pp]
    #[arg(long, value_name = "BOARD", help_heading = BOARD)]
    #[allow(rustdoc::broken_intra_doc_links)] // The comment is also the help, where backticks would show.
    pub pattern: Vec<Pattern>,

    /// Only games that come down to this material, such as KRP-KR; P* is any number of pawns
    #[arg(long, value_name = "WHITE-BLACK", help_heading = BOARD)]
    pub material: Vec<Material>,

    /// Only games that open with these moves, in this order
    #[arg(long, value_name = "MOVES", help_heading = BOARD)]
    pub line: Option<String>,

    /// Look in variations too
    #[arg(long, requires = "sought", help_heading = BOARD)]
    pub variations: bool,

    /// Also match a position, pattern or material with the colours swapped
    #[arg(long, alias = "either-colour", requires = "on_board", help_heading = BOARD)]
    pub either_color: bool,
}

impl Searching {
    pub(crate) fn to_search(&self) -> Result<Search> {
        let mut search = Search::new().variations(self.variations).either_color(self.either_color);
        for position in &self.position {
            search = search.position(position);
        }
        for pattern in &self.pattern {
            search = search.pattern(pattern.clone());
        }
        for material in &self.material {
            search = search.material(material.clone());
        }
        let Some(moves) = &self.line else { return Ok(search) };
        search.line(moves).map_err(Searching::bad_line)
    }

    pub(crate) fn bad_line(error: Diagnostic) -> Error {
        refusal(format_args!("cannot use the line: {}", error.message()))
    }
}

fn parse_position(fen: &str) -> Result<Position, String> {
    if fen == "start" {
        return Ok(Position::new());
    }
    fen.parse().map_err(|error| match fen.parse::<Pattern>() {
        Ok(_) => format!("{error}; for a board without castling rights, or with wildcards, search for a pattern"),
        Err(_) => format!("{error}"),
    })
}
