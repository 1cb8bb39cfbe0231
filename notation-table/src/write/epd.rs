//! Positions as lines of EPD.

use std::io::Write;

use notation_core::{Diagnostic, Epd, MainLine};

use crate::columns::{Cell, MoveReader, Per, Row};
use crate::observer::Observer;
use crate::scan::Scan;

pub fn write(scan: &mut Scan, out: &mut impl Write, observer: impl Observer) -> Result<(), Diagnostic> {
    let consume = |lines: &[u8], ()| Ok::<(), Diagnostic>(out.write_all(lines)?);
    if scan.query.schema().per == Per::Game {
        return scan.for_each(|row, lines| Ok(writeln!(lines, "{}", row.record().to_epd()?)?), consume, observer);
    }
    let ply = scan.query.columns.output("ply")?;
    let (mut moves, mut line) = (MoveReader::new(std::slice::from_ref(&ply)), MainLine::new().replay(true));
    let step = move |row: &mut Row<'_>, lines: &mut Vec<u8>| {
        line.read(row.record())?;
        let mut positions = (1..).zip(line.positions());
        moves.for_each(row, |picked| {
            let is_picked = |(number, _): &(i64, _)| matches!(picked.get(&ply), Cell::Int(picked) if picked == *number);
            if let Some((_, position)) = positions.find(is_picked) {
                lines.extend(format!("{}\n", Epd::new(&position)).bytes());
            }
        })
    };
    scan.for_each(step, consume, observer)
}
