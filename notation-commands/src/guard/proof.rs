//! The proof: before a new file replaces one that was read, it is read back and compared.

use std::fmt::Display;
use std::path::Path;

use notation_core::Reader;
use notation_table::__private::{plural, shown};
use notation_table::{Decoding, Format, Scan, Source, Verdict};

use super::original::Original;
use super::{Content, containment};
use crate::error::{Error, Result, refusal_with};

pub fn left_alone(path: &Path, reason: impl Display) -> Error {
    refusal_with(format_args!("{} is left as it was: {reason}", shown(path)), "write to another file")
}

/// Refuses to replace a file by games in another format than it has.
pub fn refuse_other_format(path: &Path, is_rewritten: bool) -> Result<()> {
    if !matches!(Source::file(path)?.format()?, Format::Pgn | Format::Epd) {
        return Err(left_alone(path, "it is a table, and would become PGN"));
    }
    if is_rewritten && has_positions(path) {
        return Err(left_alone(path, "it is a file of positions, and would become PGN; `convert` tidies it as EPD"));
    }
    Ok(())
}

fn has_positions(path: &Path) -> bool {
    let Ok(mut reader) = Reader::from_path(path) else { return false };
    while let Some(record) = reader.next_record() {
        if let Ok(record) = record {
            return record.is_position();
        }
    }
    false
}

/// For a command that replaces its own input: the new file must hold what the scan read, less the edits asked for.
pub fn holds_what_went_in(scan: &Scan, new_file: &Path, original: Original, is_rewritten: bool) -> Result<()> {
    let path = original.path().to_owned();
    let refuse =
        |reason: &str, advice| Err(refusal_with(format_args!("{} is left as it was: {reason}", shown(&path)), advice));
    match scan.decoding() {
        _ if scan.is_incomplete() => return Err(left_alone(&path, "an input could not be read to its end")),
        Decoding::Legacy if scan.query().encoding().is_none() => {
            let advice = "pass [[encoding]] if all of it is in one, or write to another file";
            return refuse("it is not UTF-8, and a wrong guess would garble it", advice);
        }
        Decoding::Utf8 | Decoding::Legacy => {}
        _ => return refuse("not all of it is in one encoding", "write to another file, and without [[encoding]]"),
    }
    let verdict = scan.verify(new_file)?;
    match verdict {
        _ if !original.close_unchanged() => {
            refuse("it changed while it was read", "try again when nothing writes to it")
        }
        Verdict::Same => Ok(()),
        Verdict::GameCount { expected, found } => {
            Err(left_alone(&path, format_args!("the new file would hold {}, not {expected}", plural(found, "game"))))
        }
        _ if is_rewritten => {
            refuse("the new file would lose or change some text", "see `check`, or write to another file")
        }
        _ => Err(left_alone(&path, "the new file would lose or change some text")),
    }
}

/// For a file that was read earlier: the new file must hold all that it does, and may hold more.
pub fn holds_all_of(path: &Path, new_file: &Path, content: Content) -> Result<()> {
    let original = Original::open(path).map_err(|cause| left_alone(path, cause))?;
    let is_comparable = content == Content::Games && matches!(Source::file(path)?.format()?, Format::Pgn | Format::Epd);
    let loss = if is_comparable { containment::first_loss(path, new_file)? } else { Some("its content".into()) };
    match loss {
        Some(loss) => {
            let message = format!("{} is left as it was: it has been read, and {loss} would be lost", shown(path));
            Err(refusal_with(message, super::WAY_OUT))
        }
        None if original.close_unchanged() => Ok(()),
        None => Err(left_alone(path, "it changed while it was read")),
    }
}
