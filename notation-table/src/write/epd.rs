//! Positions as lines of EPD.

use std::io::Write;

use notation_core::{Diagnostic, Epd};

use crate::columns::{Per, Row};
use crate::observer::Observer;
use crate::scan::Scan;

pub fn write(scan: &mut Scan, out: &mut impl Write, observer: impl Observer) -> Result<(), Diagnostic> {
    let consume = |lines: &[u8], ()| Ok::<(), Diagnostic>(out.write_all(lines)?);
    if scan.query.schema().per == Per::Game {
        return scan.for_each(|row, lines| Ok(writeln!(lines, "{}", row.record().to_epd()?)?), consume, observer);
    }
    let step = |row: &mut Row<'_>, lines: &mut Vec<u8>| {
        row.with_picks(|row, mut picks| {
            let mut picked = row.bounded_line()?.positions().filter(|_| picks.next_is_picked());
            Ok::<(), Diagnostic>(picked.try_for_each(|position| writeln!(lines, "{}", Epd::new(&position)))?)
        })
    };
    scan.for_each(step, consume, observer)
}
