//! Rows of CSV and TSV.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Read};
use std::sync::Arc;

use notation_core::__private::delimited::{Row, Table, TableOptions};
use notation_core::{Code, Diagnostic, Game};

use super::cell::Cell;
use super::claim::Draft;
use super::columns::{Meaning, is_known};
use super::row::{Context, Place, RawRow};
use crate::error::invalid;
use crate::write::escape::unguarded;

pub struct Cells {
    names: Arc<Row>,
    row: Row,
    is_guarded: bool,
}

/// Fails if the header is not that of a table of games.
pub fn rows<R: Read>(
    input: R,
    options: &TableOptions,
    is_guarded: bool,
) -> Result<impl Iterator<Item = io::Result<RawRow<Cells>>> + use<R>, Diagnostic> {
    let no_header = "no row names the columns: a table needs a header such as white,black,result,moves";
    let mut table = Table::open(input, options, is_known)?.ok_or_else(|| Diagnostic::new(Code::NotPgn, no_header))?;
    let names = Arc::new(table.names().clone());
    names.iter().try_for_each(|name| Meaning::of(name).map(drop))?;
    let above = std::mem::take(&mut table.above).into_iter().map(|remark| {
        let line = remark.line().unwrap_or(1);
        Ok(RawRow::diagnostic(remark, line))
    });
    let mut guesses = HashSet::new();
    Ok(above.chain(table.map(move |found| {
        let (line, row) = found?;
        let bytes = row.as_ref().map_or(0, Row::bytes);
        let content = row.map(|mut row| {
            // One warning for each encoding is enough.
            row.guessed.take_if(|encoding| !guesses.insert(*encoding));
            Cells { names: names.clone(), row, is_guarded }
        });
        Ok(RawRow { content, place: Place::Line(line), bytes })
    })))
}

impl Cells {
    pub fn to_game(&self, context: &mut Context) -> Result<Game, Diagnostic> {
        if let Some(encoding) = self.row.guessed {
            let message = format!("text that is not UTF-8 was guessed to be {encoding}");
            let warning = Diagnostic::new(Code::GuessedEncoding, message);
            context.warn(warning.with_option_hint("if that is wrong, pass [[encoding]]"));
        }
        let text = |cell| Cell::Text(if self.is_guarded { unguarded(cell) } else { Cow::Borrowed(cell) });
        let fields = self.names.iter().zip(self.row.iter()).map(|(name, cell)| (name.into(), text(cell)));
        let game = Draft::new(fields.collect(), context)?.finish()?;
        if may_be_a_total(&game) {
            context.warn(invalid("the row has no moves, no result and no two players; it is written all the same"));
        }
        Ok(game)
    }
}

fn may_be_a_total(game: &Game) -> bool {
    let has_players = game.tag("White").is_some() && game.tag("Black").is_some();
    game.movetext().line().nodes().is_empty()
        && game.tag("Result").is_none()
        && game.tag("FEN").is_none()
        && !has_players
}
