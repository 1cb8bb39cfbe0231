//! Rows of CSV and TSV.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;

use csv::ByteRecord;
use notation_core::{Code, Diagnostic, Game, Severity};

use super::columns::Role;
use super::header::{Header, MOST_LINES};
use super::records::{Records, line_breaks};
use super::row::{self, Cell, Place, RawRow, Remarks};
use crate::error::invalid;
use crate::text::plural;
use crate::write::escape::unguarded;

/// Bounds the search for a header in text that has no line feeds.
const MOST_HEADER_BYTES: u64 = 256 << 10;

pub struct Cells {
    header: Arc<[(String, Role)]>,
    record: ByteRecord,
    is_guarded: bool,
}

/// Fails if the header is not that of a table of games.
pub fn rows(
    text: impl Read,
    delimiter: u8,
    is_guarded: bool,
    most_bytes: usize,
) -> Result<impl Iterator<Item = io::Result<RawRow<Cells>>>, Diagnostic> {
    let (mut text, mut above) = (BufReader::new(text), Vec::new());
    let mut start = text.by_ref().take(MOST_HEADER_BYTES);
    (0..MOST_LINES).try_for_each(|_| start.read_until(b'\n', &mut above).map(drop))?;
    let found = Header::find(&above, delimiter);
    if found.is_none() && !above.trim_ascii().is_empty() {
        let message = "no row names the columns: a table needs a header such as white,black,result,moves";
        return Err(Diagnostic::new(Code::NotPgn, message));
    }
    let (offset, delimiter, is_padded) =
        found.map_or((0, delimiter, false), |header| (header.offset, header.delimiter, header.is_padded));
    let table = Cursor::new(above.split_off(offset)).chain(text);

    let mut records = Records::new(table, delimiter, 1 + line_breaks(&above), most_bytes).map(move |mut record| {
        if let (Ok((_, Ok(cells))), true) = (&mut record, is_padded) {
            cells.trim();
        }
        record
    });
    let names = records.next().transpose()?.map(|(_, names)| names);
    let names = names.transpose().map_err(|error| bad_header(error.code(), error))?.unwrap_or_default();
    let names = names.iter().map(str::from_utf8).collect::<Result<Vec<_>, _>>();
    let names = names.map_err(|error| bad_header(Code::BadEncoding, error))?;
    let header: Arc<[_]> =
        names.into_iter().map(|name| Role::of(name).map(|role| (name.to_owned(), role))).collect::<Result<_, _>>()?;
    let records = records.filter(|record| !matches!(record, Ok((_, Ok(cells))) if is_blank(cells)));
    let rows = records.map(move |record| {
        let (line, record) = record?;
        let bytes = record.as_ref().map_or(0, |record| record.as_slice().len());
        let content = record.map(|record| Cells { header: header.clone(), record, is_guarded });
        Ok(RawRow { content, place: Place::Line(line), bytes })
    });
    Ok(title_warning(&above).map(|warning| Ok(RawRow::diagnostic(warning, 1))).into_iter().chain(rows))
}

fn bad_header(code: Code, cause: impl Display) -> Diagnostic {
    Diagnostic::new(code, format_args!("cannot read the header: {cause}"))
}

/// Spreadsheets save the empty rows below a table too, and people fill a row with dashes.
fn is_blank(record: &ByteRecord) -> bool {
    record.as_slice().iter().all(|byte| byte.is_ascii_whitespace() || *byte == b'-')
}

/// Excel's `sep=;` line says nothing that the header does not.
fn title_warning(above: &[u8]) -> Option<Diagnostic> {
    let is_title = !matches!(above.trim_ascii(), [] | [b's', b'e', b'p', b'=', ..=0x7f] | b"sep=");
    is_title.then(|| {
        Diagnostic::new(Code::FreeText, "text above the header is passed over").with_severity(Severity::Warning)
    })
}

impl Cells {
    pub fn to_game(&self, remarks: &mut Remarks) -> Result<Game, Diagnostic> {
        if self.record.len() != self.header.len() {
            let cells = plural(self.record.len() as u64, "cell");
            return Err(invalid(format_args!("the row has {cells}, and the header has {}", self.header.len())));
        }
        let not_utf8 =
            |_| Diagnostic::new(Code::BadEncoding, "the row is not UTF-8").with_option_hint("pass [[encoding]]");
        let text = |cell| str::from_utf8(cell).map(|cell| if self.is_guarded { unguarded(cell) } else { cell.into() });
        let cells: Vec<_> = self.record.iter().map(text).collect::<Result<_, _>>().map_err(not_utf8)?;
        let filled = self.header.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty());
        let game = row::to_game(
            filled.map(|((name, role), cell)| Ok((name.as_str(), role, Cell::Text(Cow::Borrowed(cell))))),
            remarks,
        )?;
        if may_be_a_total(&game) {
            remarks.warn(invalid("the row has no moves, no result and no two players; it is written all the same"));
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
