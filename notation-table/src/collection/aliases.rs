//! Tables of aliases as CSV: reading one, and drafting one from games.

use std::io::Read;

use notation_core::collection::{Aliases, DraftedAlias, Opponents, Spellings};
use notation_core::{Code, Diagnostic, same_name};
use serde::Serialize;

use super::spill::spill_failure;
use crate::error::{invalid, io_failure};
use crate::observer::Observer;
use crate::scan::Scan;
use crate::source::Source;
use crate::text::clip;
use crate::write::csv_row;
use crate::write::escape::unguarded;

const HEADER_HINT: &str = "its first line must name the columns `name` and `alias` or `fide_id`, as in alias,name";

/// Reads a table of aliases: UTF-8 text whose header names the columns `name`, and `alias` or `fide_id` or both.
///
/// Cells are divided by commas, semicolons or tabs, and other columns are passed over. A row with no name keeps its
/// alias as it is. Any fault is an error, so that no half of a table is applied.
///
/// ```
/// use notation_table::{Source, read_aliases};
///
/// let aliases = read_aliases(&Source::bytes("names.csv", "alias;name\nAsh,M;Ash, Mira\n"))?;
/// assert_eq!(aliases.name_of("Ash,M", None), Some("Ash, Mira"));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
pub fn read_aliases(source: &Source) -> Result<Aliases, Diagnostic> {
    let (file, mut bytes) = (source.name(), Vec::new());
    source.open()?.read_to_end(&mut bytes).map_err(|cause| io_failure(format_args!("cannot read {file}"), &cause))?;
    let text = str::from_utf8(&bytes).map_err(|_| {
        Diagnostic::new(Code::BadEncoding, format_args!("{file} is not UTF-8")).with_hint("save it as CSV in UTF-8")
    })?;
    let text = text.trim_start_matches('\u{feff}');
    let delimiter = text.bytes().take_while(|&byte| byte != b'\n').find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
    let header = reader.headers().map_err(invalid)?.clone();
    let columns = ["alias", "fide_id", "name"].map(|wanted| header.iter().position(|name| same_name(name, wanted)));
    if matches!(columns, [_, _, None] | [None, None, _]) {
        return Err(invalid(format_args!("{file} is not a table of aliases")).with_hint(HEADER_HINT));
    }
    let mut aliases = Aliases::new();
    for record in reader.records() {
        let record = record.map_err(invalid)?;
        add_row(&mut aliases, &record, header.len(), columns).map_err(|error| {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            // The reader's own count of lines is one short after a CR LF or a blank line.
            let above = text.len() - text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n']).len();
            let line = 1 + text[..above].matches('\n').count();
            error
                .hint()
                .into_iter()
                .fold(invalid(format_args!("{file}:{line}: {}", error.message())), Diagnostic::with_hint)
        })?;
    }
    Ok(aliases)
}

fn add_row(
    aliases: &mut Aliases,
    row: &csv::StringRecord,
    width: usize,
    columns: [Option<usize>; 3],
) -> Result<(), Diagnostic> {
    // A name with a comma that is not quoted would rename the family name to the given name.
    if row.len() != width && row.iter().any(|cell| !cell.is_empty()) {
        let error = invalid(format_args!("the header has {width} cells, and this row has {}", row.len()));
        return Err(error.with_hint("put a name with a comma between double quotes, with no space before them"));
    }
    let [alias, id, name] = columns.map(|column| row.get(column?).filter(|cell| !cell.is_empty()).map(unguarded));
    let id = id.map(|id| {
        id.parse().ok().filter(|&id| id > 0).ok_or_else(|| invalid(format_args!("`{}` is not a FIDE id", clip(&id))))
    });
    let id = id.transpose()?;
    name.as_deref().or(alias.as_deref()).map_or(Ok(()), |name| aliases.insert(alias.as_deref(), id, name))
}

/// The result of [`Scan::draft_aliases`]. It serializes as a list of its rows.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct AliasDraft {
    rows: Vec<DraftedAlias>,
}

impl Scan {
    /// Drafts a table of aliases from the ways in which the selected games spell their players. [`Spellings`] has the rule.
    pub fn draft_aliases(&mut self, observer: impl Observer) -> Result<AliasDraft, Diagnostic> {
        let mut spellings = Spellings::new();
        let add = |_: &[u8], opponents| spellings.add(opponents).map_err(spill_failure);
        self.for_each(|row, _| Ok(Opponents::from_record(row.record())), add, observer)?;
        Ok(AliasDraft { rows: spellings.draft().map_err(spill_failure)? })
    }
}

impl AliasDraft {
    /// A row for each spelling that has a better one.
    pub fn rows(&self) -> &[DraftedAlias] {
        &self.rows
    }

    /// The table that [`read_aliases`] reads.
    pub fn to_csv(&self) -> String {
        let rows = self.rows.iter().map(|row| {
            let (id, games) = (row.fide_id().map(|id| id.to_string()).unwrap_or_default(), row.games().to_string());
            csv_row([row.alias(), &id, row.name().unwrap_or_default(), &games, row.reason()])
        });
        [csv_row(["alias", "fide_id", "name", "games", "reason"])].into_iter().chain(rows).collect()
    }
}
