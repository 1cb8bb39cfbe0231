//! Positions as lines of EPD.

use std::io::{self, Write};

use notation_core::{Diagnostic, EnPassant, Epd};

use crate::columns::{Per, Row};
use crate::error::invalid;
use crate::observer::Observer;
use crate::scan::{Event, Scan, Unprocessed};

pub fn write(scan: &mut Scan, out: &mut impl Write, mut observer: impl Observer) -> Result<(), Diagnostic> {
    let rule = scan.query.columns.en_passant;
    let per = scan.query.schema().per;
    if per == Per::Player {
        return Err(invalid("EPD holds positions").with_option_hint("[[per=player]] is for tables"));
    }
    if per == Per::Game {
        let step = move |row: &mut Row<'_>, lines: &mut Vec<u8>| Ok(write_line(&row.record().to_epd()?, rule, lines)?);
        return scan.run(scan.text_to_keep(), step, |event| match event {
            Event::Game(line, ()) => Ok(out.write_all(line)?),
            Event::Unprocessed(Unprocessed::Text, text) => Ok(write_comment(text.trim_ascii(), out)?),
            other => other.report_to(&mut observer),
        });
    }
    let step = move |row: &mut Row<'_>, lines: &mut Vec<u8>| {
        row.with_picks(|row, mut picks| {
            let mut picked = row.bounded_line()?.positions().filter(|_| picks.next_is_picked());
            Ok::<(), Diagnostic>(picked.try_for_each(|position| write_line(&Epd::new(&position), rule, lines))?)
        })
    };
    scan.for_each(step, |lines, ()| Ok(out.write_all(lines)?), observer)
}

/// Any other line between positions has been reported, and would break the program that reads the file.
fn write_comment(line: &[u8], out: &mut impl Write) -> io::Result<()> {
    match line {
        [b'#' | b'%' | b';', ..] | [b'/', b'/', ..] => out.write_all(&[line, b"\n"].concat()),
        _ => Ok(()),
    }
}

fn write_line(epd: &Epd, rule: EnPassant, out: &mut Vec<u8>) -> io::Result<()> {
    let position = epd.position();
    let is_left_out = |_: &_| rule != EnPassant::Always && position.to_fen(rule) != position.to_string();
    match position.en_passant().filter(is_left_out) {
        Some(square) => writeln!(out, "{}", epd.to_string().replacen(&format!(" {square}"), " -", 1)),
        None => writeln!(out, "{epd}"),
    }
}
