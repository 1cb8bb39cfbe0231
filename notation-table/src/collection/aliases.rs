//! Tables of aliases as CSV: reading one, and drafting one from games.

use notation_core::__private::delimited::{Row, Table, TableOptions, is_missing};
use notation_core::collection::{Aliases, DraftedAlias, Opponents, Spellings};
use notation_core::{Code, Diagnostic, Severity, same_name};

use super::spill::spill_failure;
use crate::error::{invalid, io_failure};
use crate::observer::Observer;
use crate::scan::Scan;
use crate::source::Source;
use crate::text::clip;
use crate::write::escape::unguarded;

const COLUMNS: [&str; 3] = ["alias", "fide_id", "name"];

/// Reads a table of aliases: CSV or TSV whose header names the columns `name`, and `alias` or `fide_id` or both.
///
/// Other columns are passed over. A row with no name keeps its alias as it is. Any fault is an error, so that no half
/// of a table is applied.
///
/// ```
/// use notation_table::{Source, read_aliases};
///
/// let aliases = read_aliases(&Source::bytes("names.csv", "alias;name\nAsh,M;Ash, Mira\n"))?;
/// assert_eq!(aliases.name_of("Ash,M", None), Some("Ash, Mira"));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
pub fn read_aliases(source: &Source) -> Result<Aliases, Diagnostic> {
    let (file, is_named) = (source.name(), |name: &str, column| same_name(&name.trim().replace(' ', "_"), column));
    let on_line = |line: u64, error: Diagnostic| {
        let placed = Diagnostic::new(error.code(), format_args!("{file}:{line}: {}", error.message()));
        match (error.code(), error.hint()) {
            (Code::BadEncoding, _) => placed.with_hint("save the table as CSV in UTF-8"),
            (_, Some(hint)) => placed.with_hint(hint),
            _ => placed,
        }
    };
    let is_known = |name: &str| COLUMNS.iter().any(|column| is_named(name, column));
    let table = Table::open(source.open()?, &TableOptions::default(), is_known).map_err(|error| on_line(1, error))?;
    let not_a_table = || {
        let hint = "its header must name the column `name` once, and `alias` or `fide_id`, as in alias,name";
        invalid(format_args!("{file} is not a table of aliases")).with_hint(hint)
    };
    let table = table.ok_or_else(not_a_table)?;
    let columns = COLUMNS.map(|column| table.names().iter().position(|name| is_named(name, column)));
    let has_repeats = table.names().iter().filter(|name| is_known(name)).count() > columns.iter().flatten().count();
    if has_repeats || matches!(columns, [_, _, None] | [None, None, _]) {
        return Err(not_a_table());
    }
    if let Some(error) = table.above.iter().find(|remark| remark.severity() == Severity::Error) {
        return Err(on_line(error.line().unwrap_or(1), error.clone()));
    }
    let mut aliases = Aliases::new();
    for found in table {
        let (line, row) = found.map_err(|cause| io_failure(format_args!("cannot read {file}"), &cause))?;
        let row = row.map_err(|error| error.with_hint("put a name with a comma between double quotes"));
        row.and_then(|row| add_row(&mut aliases, &row, columns)).map_err(|error| on_line(line, error))?;
    }
    Ok(aliases)
}

fn add_row(aliases: &mut Aliases, row: &Row, columns: [Option<usize>; 3]) -> Result<(), Diagnostic> {
    let cell =
        |column: Option<usize>| row.get(column?).map(str::trim).filter(|cell| !cell.is_empty() && !is_missing(cell));
    let [alias, id, name] = columns.map(|column| cell(column).map(unguarded));
    let id = id
        .map(|id| fide_id(&id).ok_or_else(|| invalid(format_args!("`{}` is not a FIDE id", clip(&id)))))
        .transpose()?;
    name.as_deref().or(alias.as_deref()).map_or(Ok(()), |name| aliases.insert(alias.as_deref(), id, name))
}

/// A spreadsheet may group the digits of a number, or give it decimals: `1,503,014` or `1503014.0`.
fn fide_id(cell: &str) -> Option<u32> {
    let whole = [".0", ",0", ".00", ",00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell);
    let groups: Vec<_> = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    groups.concat().parse().ok().filter(|&id| id > 0 && groups[1..].iter().all(|group| group.len() == 3))
}

impl Scan {
    /// Drafts a table of aliases from the ways in which the selected games spell their players. [`Spellings`] has the rule.
    pub fn draft_aliases(&mut self, observer: impl Observer) -> Result<Vec<DraftedAlias>, Diagnostic> {
        let mut spellings = Spellings::new();
        let add = |_: &[u8], opponents| spellings.add(opponents).map_err(spill_failure);
        self.for_each(|row, _| Ok(Opponents::from_record(row.record())), add, observer)?;
        spellings.draft().map_err(spill_failure)
    }
}
