//! Columns: the one vocabulary of `--columns`, `--where` and `--by`.

mod catalog;
mod key;
mod lines;
mod needs;
mod plan;
mod plies;
mod row;
mod tags;
mod value;

use std::sync::Arc;

use anyhow::{Result, bail};

pub use self::catalog::{BUILT_IN, BuiltIn, Field};
pub use self::needs::Needs;
pub use self::plan::Plan;
pub use self::plies::Plies;
pub use self::row::{Evaluator, Row};
pub use self::value::{Kind, Value};

/// A column that a [`Plan`] has made room for.
#[derive(Clone)]
pub struct Column {
    name: Arc<str>,
    field: Field,
    kind: Kind,
    needs: Needs,
    /// Where the tags that it reads are among the plan's.
    slots: [usize; 2],
}

impl Column {
    /// The name as it was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn needs(&self) -> Needs {
        self.needs
    }

    /// Whether it has a value for each move, and not for each game.
    pub fn is_per_move(&self) -> bool {
        matches!(self.field, Field::Move(_))
    }

    /// This column, unless it has a value for each move.
    pub fn of_games(self) -> Result<Column> {
        if self.is_per_move() {
            bail!("`{}` is a column of moves, not of games: only `convert --per move --columns` has it", self.name);
        }
        Ok(self)
    }
}
