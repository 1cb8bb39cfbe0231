//! JSON and tables, turned into PGN.

mod delimited;
mod header;
mod json;
mod records;
mod row;
mod typed;

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::mem;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use notation_core::{Code, Decompressor, Diagnostic, Game, WriteOptions};
use regex::bytes::Regex;

use self::header::Header;
use self::row::Remarks;
use crate::input::{Input, Source};
use crate::output::format_extension;
use crate::pool::Pool;
use crate::report::Report;

/// How much input a thread converts at a time.
const BATCH_BYTES: usize = 128 << 10;

/// A format that holds games.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Pgn,
    Json,
    #[value(alias = "ndjson")]
    Jsonl,
    Csv,
    Tsv,
}

impl Format {
    /// By the extension; failing that, by the first bytes.
    pub fn of(source: &Source) -> Result<Format> {
        let named = source.path().and_then(format_extension);
        if let Some(format) = named.and_then(|name| clap::ValueEnum::from_str(&name, true).ok()) {
            return Ok(format);
        }
        let json = Regex::new(r#"^\u{feff}?\s*(\[\s*\]|\[?\s*\{\s*"[^"{}]+"\s*:)"#)?;
        let judge = |start: &[u8]| if json.is_match(start) { Format::Json } else { Format::of_first_line(start) };
        Ok(match (source.path(), source.size()) {
            // Standard input keeps its buffer, so these bytes are still there to be read.
            (None, _) => io::stdin().lock().fill_buf().map_or(Format::Pgn, judge),
            (_, Some(_)) => BufReader::new(source.open()?).fill_buf().map_or(Format::Pgn, judge),
            (_, None) => Format::Pgn,
        })
    }

    /// Whether a longer start of the same input could be judged otherwise.
    pub fn needs_more_than(start: &[u8]) -> Result<bool> {
        let unfinished_json = Regex::new(r#"^\u{feff}?\s*\[?\s*(\{\s*("[^"{}]*("\s*)?)?)?$"#)?;
        let is_unfinished_line = !start.iter().any(|byte| b"\n\r[".contains(byte));
        Ok(!start.is_empty() && (is_unfinished_line || unfinished_json.is_match(start)))
    }

    fn of_first_line(start: &[u8]) -> Format {
        let line = start.split(|byte| matches!(byte, b'\n' | b'\r')).next().filter(|line| !line.contains(&b'['));
        let header = line.and_then(|line| Header::find(line, b','));
        if header.is_some_and(|header| header.known_names > 1) { Format::Csv } else { Format::Pgn }
    }
}

/// How to read one source that is not PGN.
#[derive(Clone, Copy)]
pub struct Import {
    pub format: Format,
    /// Whether a `'` before a formula is a guard, and no part of the text.
    pub is_guarded: bool,
}

/// One game of the input, not yet understood.
pub enum Raw {
    Json(Vec<u8>),
    Cells(delimited::Cells),
    Fault(Diagnostic),
}

/// A game with the line on which it starts, and its size in bytes.
type Item = (Raw, u64, usize);

#[derive(Default)]
struct Converted {
    pgn: Vec<u8>,
    faults: Vec<(u64, Diagnostic)>,
    remarks: Remarks,
}

/// Writes the games of `source` in export format. A broken one is reported, and costs no other.
pub fn write_pgn(source: &Source, import: Import, input: &Input, out: &mut impl Write, report: &Report) -> Result<()> {
    let encoding =
        input.encoding.and_then(|encoding| encoding_rs::Encoding::for_label(encoding.to_string().as_bytes()));
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).utf8_passthru(true).strip_bom(true);
    let text: Box<dyn Read> = Box::new(decoder.build(Decompressor::new(source.open()?)));
    let items: Box<dyn Iterator<Item = io::Result<Item>>> = match import.format {
        Format::Csv | Format::Tsv => {
            let delimiter = if import.format == Format::Csv { b',' } else { b'\t' };
            Box::new(
                delimited::rows(text, delimiter, import.is_guarded, input.max_game_size)
                    .with_context(|| source.name().to_owned())?,
            )
        }
        _ => Box::new(json::Objects::new(text, input.max_game_size)),
    };

    let mut left_out = BTreeSet::new();
    let mut deliver = |converted: Converted| {
        for (line, fault) in converted.faults {
            let placed = Diagnostic::new(fault.code(), format_args!("{}:{line}: {fault}", source.name()));
            report.finding(placed.with_severity(fault.severity()).into());
        }
        left_out.extend(converted.remarks.left_out);
        out.write_all(&converted.pgn)
    };
    let mut pool = Pool::new(input.threads(), convert);
    let (mut batch, mut batch_bytes, mut failure) = (Vec::new(), 0, None);
    report.start_progress(None);
    for item in items {
        let Ok((raw, line, bytes)) = item.map_err(|fault| failure = Some(Diagnostic::from(fault))) else { break };
        report.advance(bytes as u64, 1);
        batch.push((raw, line));
        batch_bytes += bytes.max(64);
        if batch_bytes >= BATCH_BYTES {
            batch_bytes = 0;
            pool.submit(mem::take(&mut batch))?.map(&mut deliver).transpose()?;
        }
    }
    pool.submit(batch)?.map(&mut deliver).transpose()?;
    while let Some(converted) = pool.take()? {
        deliver(converted)?;
    }
    report.stop_progress();

    if !left_out.is_empty() {
        let names = left_out.into_iter().collect::<Vec<_>>().join(", ");
        report.note(format_args!("{}: computed columns are not written as tags: {names}", source.name()));
    }
    match failure {
        Some(fault) if fault.code() == Code::Io => return Err(fault).context(source.name().to_owned()),
        Some(fault) => report.error(format_args!("{}: {fault}", source.name())),
        None => {}
    }
    Ok(())
}

fn convert(batch: Vec<(Raw, u64)>) -> Converted {
    let mut converted = Converted::default();
    for (raw, line) in batch {
        let game: Result<Game, Diagnostic> = match raw {
            Raw::Json(text) => json::to_game(&text, &mut converted.remarks),
            Raw::Cells(cells) => cells.to_game(&mut converted.remarks),
            Raw::Fault(fault) => Err(fault),
        };
        converted.faults.extend(converted.remarks.misfits.drain(..).map(|misfit| (line, misfit)));
        match game {
            Ok(game) => game.append_to(&WriteOptions::new(), &mut converted.pgn),
            Err(fault) => converted.faults.push((line, fault)),
        }
    }
    converted
}

fn bad_value(message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::BadValue, message)
}
