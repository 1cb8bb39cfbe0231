//! Positions as lines of EPD.

use std::io::{self, Write};

use notation_core::{Diagnostic, EnPassant, Epd};

use crate::columns::{Per, Row};
use crate::observer::Observer;
use crate::scan::Scan;

pub fn write(scan: &mut Scan, out: &mut impl Write, observer: impl Observer) -> Result<(), Diagnostic> {
    let consume = |lines: &[u8], ()| Ok::<(), Diagnostic>(out.write_all(lines)?);
    let rule = scan.query.columns.en_passant;
    if scan.query.schema().per == Per::Game {
        return scan.for_each(
            move |row, lines| Ok(write_line(&row.record().to_epd()?, rule, lines)?),
            consume,
            observer,
        );
    }
    let step = move |row: &mut Row<'_>, lines: &mut Vec<u8>| {
        row.with_picks(|row, mut picks| {
            let mut picked = row.bounded_line()?.positions().filter(|_| picks.next_is_picked());
            Ok::<(), Diagnostic>(picked.try_for_each(|position| write_line(&Epd::new(&position), rule, lines))?)
        })
    };
    scan.for_each(step, consume, observer)
}

fn write_line(epd: &Epd, rule: EnPassant, out: &mut Vec<u8>) -> io::Result<()> {
    let position = epd.position();
    let is_left_out = |_: &_| rule != EnPassant::Always && position.to_fen(rule) != position.to_string();
    match position.en_passant().filter(is_left_out) {
        Some(square) => writeln!(out, "{}", epd.to_string().replacen(&format!(" {square}"), " -", 1)),
        None => writeln!(out, "{epd}"),
    }
}
