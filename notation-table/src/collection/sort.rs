//! Puts games in order of any columns.

use std::io::Write;
use std::str::FromStr;

use notation_core::collection::Sorter;
use notation_core::{Date, Diagnostic, Record, Round};

use super::spill::{ItemSorter, ItemWriter, is_text, spill};
use crate::columns::Row;
use crate::error::{QueryError, invalid};
use crate::observer::Observer;
use crate::scan::Scan;

/// No key of a column begins with this, so broken games come last.
const BROKEN: &[u8] = &[u8::MAX];

/// A column of games to sort by, and its direction. Nulls come last either way.
///
/// ```
/// use notation_table::SortKey;
///
/// assert_eq!("min_elo:desc".parse::<SortKey>()?, SortKey::descending("min_elo"));
/// # Ok::<(), notation_table::QueryError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortKey {
    /// `None` for the standard's order.
    column: Option<String>,
    is_descending: bool,
}

impl SortKey {
    /// The least comes first.
    pub fn ascending(column: impl Into<String>) -> SortKey {
        SortKey { column: Some(column.into()), is_descending: false }
    }

    /// The greatest comes first.
    pub fn descending(column: impl Into<String>) -> SortKey {
        SortKey { column: Some(column.into()), is_descending: true }
    }

    /// The order of the PGN standard: by Date, Event, Site, Round, White, Black, Result and then the movetext as it
    /// is written. Text is in ASCII order, and here an unknown date or round comes first.
    pub fn standard() -> SortKey {
        SortKey { column: None, is_descending: false }
    }
}

impl FromStr for SortKey {
    type Err = QueryError;

    fn from_str(text: &str) -> Result<SortKey, QueryError> {
        match text.trim().rsplit_once(':') {
            _ if text.trim().starts_with('-') => {
                Err(invalid("for the greatest first, write the column like date:desc").into())
            }
            Some((name, "desc")) => Ok(SortKey::descending(name)),
            Some((name, "asc")) => Ok(SortKey::ascending(name)),
            Some((name, _)) if name != "tag" => Err(invalid("only :asc or :desc may follow a column").into()),
            _ => Ok(SortKey::ascending(text)),
        }
    }
}

impl Scan {
    /// Copies the selected games in order. Equal games keep their order, and broken ones come last.
    ///
    /// Text between games moves with the game after it, and text before the first game stays at the top.
    /// The sorter says how much memory is used, and where the rest goes meanwhile. Gives the number of the games
    /// that were not selected.
    pub fn sort(
        &mut self,
        keys: &[SortKey],
        sorter: Sorter,
        mut out: impl Write,
        observer: impl Observer,
    ) -> Result<u64, Diagnostic> {
        let columns = keys.iter().map(|key| {
            Ok((key.column.as_ref().map(|name| self.query.add_key_column(name)).transpose()?, key.is_descending))
        });
        let columns = columns.collect::<Result<Vec<_>, Diagnostic>>()?;
        let key = move |row: &mut Row<'_>, key: &mut Vec<u8>| {
            columns.iter().try_for_each(|(column, is_descending)| match column {
                Some(column) => row.append_key(column, *is_descending, key),
                None => {
                    append_standard_key(row.record(), key);
                    Ok(())
                }
            })
        };
        let mut sorter = ItemSorter::new(sorter);
        let store = |item: &[u8], made: Option<(&[u8], ())>| match is_text(item) {
            true if sorter.has_games() => sorter.push_text(item),
            true => sorter.push_text(item).and_then(|()| sorter.release_text()),
            false => sorter.push_game(made.map_or(BROKEN, |(key, ())| key), item),
        };
        let not_selected = spill(self, key, store, observer)?;

        let (mut sorted, mut writer) = (sorter.finish()?, ItemWriter::default());
        while let Some((_, game)) = sorted.next_item().transpose()? {
            writer.write(game, &mut out)?;
        }
        Ok(not_selected)
    }
}

/// Appends bytes that sort as section 12 of the standard, "PGN collating sequence", sorts games.
fn append_standard_key(record: &Record<'_>, key: &mut Vec<u8>) {
    let tag = |name| record.tag(name).unwrap_or("?");
    // UTF-8 has no byte 0xFF, so adding one to each frees 0 to mark the end.
    let text = |text: &str, key: &mut Vec<u8>| key.extend(text.bytes().map(|byte| byte + 1).chain([0]));

    // A question mark counts as a zero, also in `19??`. No year reaches the byte that marks a broken game.
    let date = tag("Date").parse().map_or_else(|_| tag("Date").into(), |date: Date| date.to_string()).replace('?', "0");
    let mut parts = date.split('.').map(|part| part.parse::<u16>().unwrap_or(0).min(9999));
    (0..3).for_each(|_| key.extend(parts.next().unwrap_or(0).to_be_bytes()));
    text(tag("Event"), key);
    text(tag("Site"), key);

    let round: Round = tag("Round").parse().unwrap_or_default();
    key.push(match (round.as_str(), round.parts()) {
        ("?" | "", _) => 0,
        ("-", _) => 1,
        (_, [_, ..]) => 2,
        (_, []) => 3,
    });
    key.extend(round.parts().iter().flat_map(|part| [1].into_iter().chain(part.to_be_bytes())).chain([0]));
    text(if round.parts().is_empty() { round.as_str() } else { "" }, key);

    for rest in [tag("White"), tag("Black"), record.outcome().as_str(), record.movetext()] {
        text(rest, key);
    }
}
