//! One event's standings as aligned text.

use std::fmt::{self, Formatter};

use notation_core::printable;

use super::sheet::{Content, Sheet, Table};
use crate::report::{Align, lined_up};

pub fn write_sheet(f: &mut Formatter<'_>, sheet: &Sheet) -> fmt::Result {
    writeln!(f, "{}\n{}", printable(&sheet.title), sheet.summary)?;
    sheet.tables.iter().try_for_each(|table| write_table(f, table))?;
    f.write_str(if sheet.notes.is_empty() { "" } else { "\n" })?;
    sheet.notes.iter().try_for_each(|note| writeln!(f, "* {note}"))
}

fn write_table(f: &mut Formatter<'_>, table: &Table) -> fmt::Result {
    let alignment = |content| if content == Content::Name { Align::Left } else { Align::Right };
    let (header, alignments): (Vec<_>, Vec<_>) =
        table.headings.iter().map(|(text, content)| (text.clone(), alignment(*content))).unzip();
    writeln!(f)?;
    lined_up(&alignments, || [header.clone()].into_iter().chain(table.rows.iter().cloned()))
        .try_for_each(|line| f.write_str(&line))
}
