//! The options that say what a table has.

use notation_core::EnPassant;
use notation_table::{Per, QueryBuilder};

use super::values::{one_of, trimmed};

/// The rows and columns of a table.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct TableColumns {
    /// The columns of the table (see `notation columns`); without them, JSON holds whole games
    #[arg(short, long, value_name = "NAMES", value_delimiter = ',', value_parser = trimmed)]
    pub columns: Vec<String>,

    /// What a row stands for [default: game]
    #[arg(long, value_name = "UNIT", value_parser = one_of(&[("game", Per::Game), ("move", Per::Move), ("player", Per::Player)]))]
    pub per: Option<Per>,

    /// With --per move, give a broken game's rows up to its error, which is still reported
    #[arg(long)]
    pub until_error: bool,

    /// When a FEN names the en passant square: after every double push, or only if the capture is legal [default: always]
    #[arg(long, value_name = "WHEN", value_parser = one_of(TableColumns::EN_PASSANT))]
    pub en_passant: Option<EnPassant>,
}

impl TableColumns {
    pub(crate) const EN_PASSANT: &[(&str, EnPassant)] = &[("always", EnPassant::Always), ("legal", EnPassant::Legal)];

    /// Adds them to a query.
    pub fn add_to(&self, query: QueryBuilder) -> QueryBuilder {
        let query = query.columns(&self.columns).per(self.per).until_error(self.until_error);
        query.en_passant(self.en_passant.unwrap_or_default())
    }
}
