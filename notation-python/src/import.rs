//! Sources that are tables or JSON. Columns and conditions work on PGN, so these go through a temporary file.

use notation_core::{Code, Diagnostic, PieceLetters};
use notation_table::read::ReaderBuilder;
use notation_table::{Format, Scan, Source};
use pyo3::prelude::*;
use tempfile::NamedTempFile;

use crate::options::Keywords;
use crate::problems::mistake;
use crate::task::Link;

pub struct Import {
    /// For each source, its format if that is certain.
    pub formats: Vec<Option<Format>>,
    from: Option<Format>,
    reading: ReaderBuilder,
    /// An option that was given and that only PGN can follow.
    needs_pgn: Option<&'static str>,
}

pub fn format_named(keyword: &str, name: &str) -> PyResult<Format> {
    Format::from_name(name).ok_or_else(|| {
        mistake(format_args!("{keyword} is pgn, epd, csv, tsv, json, jsonl, parquet or html, not {name:?}"))
    })
}

impl Import {
    pub fn new(keywords: &mut Keywords<'_>) -> PyResult<Import> {
        let from = keywords.get::<String>("from_")?.map(|name| format_named("from_", &name)).transpose()?;
        if from == Some(Format::Html) {
            return Err(mistake("a web page can be written, but not read"));
        }
        let mut reading = ReaderBuilder::new().raw_cells(keywords.flag("raw_cells")?);
        reading = keywords.max_game_size()?.into_iter().fold(reading, ReaderBuilder::max_game_bytes);
        reading = keywords.parsed("encoding")?.into_iter().fold(reading, ReaderBuilder::encoding);
        let pieces = keywords.parsed::<PieceLetters>("pieces")?.filter(|&pieces| pieces != PieceLetters::English);
        let needs_pgn = keywords.shard()?.map(|_| "shard").or(pieces.map(|_| "pieces"));
        Ok(Import { formats: Vec::new(), from, reading, needs_pgn })
    }

    /// Puts PGN in the place of each table, for as long as the result lives.
    pub fn replace_tables<T>(&self, scan: &mut Scan, link: &Link<T>) -> Result<Vec<NamedTempFile>, Diagnostic> {
        let reading = self.reading.clone().threads(scan.query().threads());
        let mut copies = Vec::new();
        for (source, known) in scan.sources_mut().iter_mut().zip(&self.formats) {
            let format = known.or(self.from).map_or_else(|| source.format(), Ok)?;
            if matches!(format, Format::Pgn | Format::Epd) {
                continue;
            }
            if let Some(option) = self.needs_pgn {
                let error = Diagnostic::new(Code::BadValue, format_args!("{} is not PGN", source.name()));
                return Err(error.with_option_hint(format_args!("[[{option}]] needs PGN")));
            }
            let mut copy = NamedTempFile::with_prefix("notation-")?;
            reading.write_pgn(source, format, copy.as_file_mut(), link)?;
            *source = Source::file(copy.path())?.named(source.name()).in_export_format();
            copies.push(copy);
        }
        Ok(copies)
    }
}
