//! Puts games in order of any columns.

use std::io::Write;
use std::str::FromStr;

use notation_core::Diagnostic;
use notation_core::collection::Sorter;

use super::spill::{ItemWriter, LeftOut, spill, spill_failure};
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
    column: String,
    is_descending: bool,
}

impl SortKey {
    /// The least comes first.
    pub fn ascending(column: impl Into<String>) -> SortKey {
        SortKey { column: column.into(), is_descending: false }
    }

    /// The greatest comes first.
    pub fn descending(column: impl Into<String>) -> SortKey {
        SortKey { column: column.into(), is_descending: true }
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
    /// The sorter says how much memory is used, and where the rest goes meanwhile.
    pub fn sort(
        &mut self,
        keys: &[SortKey],
        mut sorter: Sorter,
        mut out: impl Write,
        observer: impl Observer,
    ) -> Result<LeftOut, Diagnostic> {
        let columns = keys.iter().map(|key| Ok((self.query.add_key_column(&key.column)?, key.is_descending)));
        let columns = columns.collect::<Result<Vec<_>, Diagnostic>>()?;
        let key = move |row: &mut Row<'_>, key: &mut Vec<u8>| {
            columns.iter().try_for_each(|(column, is_descending)| row.append_key(column, *is_descending, key))
        };
        let left_out =
            spill(self, key, |game, made| sorter.push(made.map_or(BROKEN, |(key, ())| key), game), observer)?;

        let (mut sorted, mut writer) = (sorter.finish().map_err(spill_failure)?, ItemWriter::default());
        while let Some((_, game)) = sorted.next_item().transpose()? {
            writer.write(game, &mut out)?;
        }
        Ok(left_out)
    }
}
