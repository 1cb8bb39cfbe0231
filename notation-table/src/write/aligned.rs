//! A table for people to read, made from its CSV.

use std::io::{self, Write};
use std::mem;

use notation_core::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::columns::{Column, ColumnType};

/// The columns are measured on the first rows, so that memory is bounded and the rest can flow.
const MEASURED_ROWS: usize = 200;
const MEASURED_BYTES: usize = 1 << 20;

const GAP: usize = 2;

/// Text is not cut shorter than this, which holds most names.
const MIN_CUT_WIDTH: usize = 18;

/// The usual columns that give way on a narrow screen, in this order.
const DISPENSABLE: &str = "fen,variant,fen_before,site,time_control,round,eval_mate,moves,black_elo,white_elo,eco,\
                           uci,event,time_spent,file,date,eval_cp,clock";

/// Takes CSV, and writes it with its columns lined up.
pub struct Aligned<W> {
    out: W,
    columns: Vec<Layout>,
    /// The width that the table is cut to, if it may be cut.
    screen: Option<usize>,
    /// No text is wider.
    cut_width: usize,
    is_cut: bool,
    /// `None` once the columns are measured.
    first_rows: Option<Vec<Vec<String>>>,
    bytes: usize,
    row: Vec<String>,
    cell: Vec<u8>,
    is_quoted: bool,
    last_byte: u8,
}

struct Layout {
    name: String,
    is_text: bool,
    is_number: bool,
    width: usize,
    is_shown: bool,
}

impl<W: Write> Aligned<W> {
    pub fn new(out: W, columns: &[Column], screen: Option<usize>) -> Aligned<W> {
        let layout = |column: &Column| Layout {
            name: column.name().into(),
            is_text: matches!(column.column_type(), ColumnType::Text | ColumnType::List(_)),
            is_number: column.column_type().is_number(),
            width: 0,
            is_shown: true,
        };
        Aligned {
            out,
            columns: columns.iter().map(layout).collect(),
            screen,
            cut_width: usize::MAX,
            is_cut: false,
            first_rows: Some(Vec::new()),
            bytes: 0,
            row: Vec::new(),
            cell: Vec::new(),
            is_quoted: false,
            last_byte: 0,
        }
    }

    /// Writes what is held back, and says whether anything was cut or left out.
    pub fn finish(mut self) -> io::Result<bool> {
        self.write_first_rows()?;
        Ok(self.is_cut)
    }

    fn end_cell(&mut self) {
        self.row.push(printable(&String::from_utf8_lossy(&self.cell).replace("\r\n", " ").replace('\n', " ")));
        self.cell.clear();
    }

    fn end_row(&mut self) -> io::Result<()> {
        let row = mem::take(&mut self.row);
        let Some(rows) = &mut self.first_rows else { return self.write_row(&row) };
        rows.push(row);
        if rows.len() >= MEASURED_ROWS || self.bytes >= MEASURED_BYTES { self.write_first_rows() } else { Ok(()) }
    }

    fn write_first_rows(&mut self) -> io::Result<()> {
        let Some(rows) = self.first_rows.take() else { return Ok(()) };
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            self.columns[column].width = self.columns[column].width.max(cell.width());
        }
        if let Some(screen) = self.screen {
            self.fit(screen);
        }
        rows.iter().try_for_each(|row| self.write_row(row))
    }

    fn fit(&mut self, screen: usize) {
        for name in DISPENSABLE.split(',') {
            if self.width(MIN_CUT_WIDTH) > screen
                && let Some(column) = self.columns.iter_mut().find(|column| column.name == name)
            {
                (column.is_shown, self.is_cut) = (false, true);
            }
        }
        self.cut_width =
            (MIN_CUT_WIDTH..=screen).take_while(|&cut| self.width(cut) <= screen).last().unwrap_or(MIN_CUT_WIDTH);
    }

    /// How wide the table is with its text cut to `cut_width`.
    fn width(&self, cut_width: usize) -> usize {
        let shown = self.columns.iter().filter(|column| column.is_shown);
        shown.map(|column| column.width_within(cut_width) + GAP).sum::<usize>().saturating_sub(GAP)
    }

    fn write_row(&mut self, row: &[String]) -> io::Result<()> {
        let mut line = String::new();
        for (column, cell) in self.columns.iter().zip(row).filter(|(column, _)| column.is_shown) {
            let width = column.width_within(self.cut_width);
            let is_cut = self.screen.is_some() && column.is_text && cell.width() > width;
            let cell = if is_cut { &cut(cell, width) } else { cell };
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            line.extend(if column.is_number { [&*padding, cell] } else { [cell, &*padding] });
            line.push_str(&" ".repeat(GAP));
            self.is_cut |= is_cut;
        }
        writeln!(self.out, "{}", line.trim_end())
    }
}

impl Layout {
    fn width_within(&self, cut_width: usize) -> usize {
        if self.is_text { self.width.min(cut_width) } else { self.width }
    }
}

fn cut(text: &str, width: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

impl<W: Write> Write for Aligned<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for &byte in bytes {
            self.bytes += 1;
            match (byte, self.is_quoted) {
                (b'"', was_quoted) => {
                    // Inside quotes, a quote is doubled.
                    self.cell.extend((!was_quoted && self.last_byte == b'"').then_some(b'"'));
                    self.is_quoted = !was_quoted;
                }
                (b',', false) => self.end_cell(),
                (b'\n', false) => {
                    self.end_cell();
                    self.end_row()?;
                }
                _ => self.cell.push(byte),
            }
            self.last_byte = byte;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
