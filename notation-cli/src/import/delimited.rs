//! Rows of CSV and TSV.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::sync::Arc;

use anyhow::{Context, Result};
use csv::{ByteRecord, ReaderBuilder, StringRecord};
use notation_core::{Code, Diagnostic, Game};

use super::row::{self, Role};
use super::{Item, Raw, bad_value};
use crate::table::cell::unguarded;
use crate::text::plural;

pub struct Cells {
    header: Arc<StringRecord>,
    record: ByteRecord,
}

/// Fails if the header is not that of a table of games.
pub fn rows(text: impl Read, delimiter: u8) -> Result<impl Iterator<Item = io::Result<Item>>> {
    let mut reader = ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(text);
    let header = Arc::new(reader.headers().context("cannot read the header")?.clone());
    for name in header.iter() {
        Role::of(name)?;
    }
    Ok(reader.into_byte_records().map(move |record| match record.map_err(csv::Error::into_kind) {
        Ok(record) => {
            let (line, bytes) = (record.position().map_or(0, csv::Position::line), record.as_slice().len());
            Ok((Raw::Cells(Cells { header: header.clone(), record }), line, bytes))
        }
        Err(csv::ErrorKind::Io(fault)) => Err(fault),
        Err(other) => Err(io::Error::other(format!("{other:?}"))),
    }))
}

impl Cells {
    pub fn to_game(&self, left_out: &mut BTreeSet<String>) -> Result<Game, Diagnostic> {
        if self.record.len() != self.header.len() {
            let cells = plural(self.record.len() as u64, "cell");
            return Err(bad_value(format_args!("the row has {cells}, and the header has {}", self.header.len())));
        }
        let not_utf8 = |_| Diagnostic::new(Code::BadEncoding, "the row is not UTF-8").with_hint("pass --encoding");
        let cells: Vec<_> = self.record.iter().map(str::from_utf8).collect::<Result<_, _>>().map_err(not_utf8)?;
        let cells = self.header.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
        row::to_game(cells.map(|(name, cell)| (name, unguarded(cell))), left_out)
    }
}
