//! The table of a scan, lined up for people to read on a screen.

use std::io::{self, Write};

use notation_core::Diagnostic;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::columns::{Cell, Column, ColumnType, MoveReader, Per, Row};
use crate::error::invalid;
use crate::observer::{Finding, Observer};
use crate::report::{Align, Layout};
use crate::scan::{Event, Keep, Scan};

/// The columns are measured on the first rows, so that memory is bounded and the rest can flow.
const MEASURED_ROWS: usize = 200;
const MEASURED_BYTES: usize = 1 << 20;

/// Text is not cut shorter than this, which holds most names.
const MIN_CUT_WIDTH: usize = 18;

/// The usual columns that give way on a narrow screen, in this order.
const DISPENSABLE: &str = "fen,variant,fen_before,site,time_control,round,eval_mate,moves,black_elo,white_elo,eco,\
                           uci,event,time_spent,file,opponent_elo,acpl,date,eval_cp,clock";

/// Writes the table. Unless the query names its columns, they are cut or left out to fit `screen_width`.
pub fn write(
    scan: &mut Scan,
    screen_width: usize,
    no_header: bool,
    out: impl Write,
    mut observer: impl Observer,
) -> Result<(), Diagnostic> {
    let screen_width = (!scan.query.names_columns()).then_some(screen_width);
    let schema = scan.add_table_columns();
    let (columns, per) = (schema.columns, schema.per);
    let header = (!no_header).then(|| columns.iter().map(|column| column.name().into()).collect());
    let mut screen = Screen::new(out, &columns, screen_width, header);
    let (mut moves, asked) = (MoveReader::new(&columns), columns.clone());
    scan.run(
        Keep::Nothing,
        move |row, _| GameCells::read(row, &asked, per, &mut moves),
        |event| match event {
            Event::Game(_, game) => Ok(game.into_rows(&columns).try_for_each(|row| screen.add(row))?),
            other => other.report_to(&mut observer),
        },
    )?;
    screen.write_first_rows()?;
    if screen.is_cut {
        let warning = invalid("the table is cut to fit the screen");
        observer.finding(Finding::summary(warning.with_option_hint("name the [[columns]], or pass [[to=csv]]")));
    }
    Ok(())
}

/// The cells of one game. Those that its rows share are held once, since they may be as long as the game.
struct GameCells {
    shared: Vec<String>,
    /// For each row, the cells of its move or player.
    rows: Vec<Vec<String>>,
}

impl GameCells {
    fn read(row: &mut Row<'_>, columns: &[Column], per: Per, moves: &mut MoveReader) -> Result<GameCells, Diagnostic> {
        let text = |cell: Cell<'_>| cell.to_string().replace("\r\n", " ").replace('\n', " ");
        let mut game = GameCells { shared: Vec::new(), rows: Vec::new() };
        for column in columns.iter().filter(|column| column.is_per_game()) {
            game.shared.push(text(row.cell(column)?));
        }
        let of_rows = columns.iter().filter(|column| !column.is_per_game());
        match per {
            Per::Game => game.rows.push(Vec::new()),
            Per::Move => moves.for_each_picked(row, |ply| {
                game.rows.push(of_rows.clone().map(|column| text(ply.get(column))).collect())
            })?,
            Per::Player => row.for_each_side(|row| {
                game.rows.push(of_rows.clone().map(|column| row.cell(column).map(text)).collect::<Result<_, _>>()?);
                Ok(())
            })?,
        }
        Ok(game)
    }

    fn into_rows(self, columns: &[Column]) -> impl Iterator<Item = Vec<String>> {
        self.rows.into_iter().map(move |own| {
            let (mut own, mut shared) = (own.into_iter(), self.shared.iter().cloned());
            columns.iter().filter_map(|column| if column.is_per_game() { shared.next() } else { own.next() }).collect()
        })
    }
}

struct Screen<W> {
    out: W,
    columns: Vec<ScreenColumn>,
    /// The width that the table is cut to, if it may be cut.
    width: Option<usize>,
    is_cut: bool,
    first_rows: Vec<Vec<String>>,
    first_bytes: usize,
    /// The layout of the shown columns, once the first rows are measured.
    layout: Option<Layout>,
}

struct ScreenColumn {
    name: String,
    is_text: bool,
    alignment: Align,
    width: usize,
    is_shown: bool,
}

impl<W: Write> Screen<W> {
    fn new(out: W, columns: &[Column], width: Option<usize>, header: Option<Vec<String>>) -> Screen<W> {
        let on_screen = |column: &Column| ScreenColumn {
            name: column.name().into(),
            is_text: matches!(column.column_type(), ColumnType::Text | ColumnType::List(_)),
            alignment: if column.column_type().is_number() { Align::Right } else { Align::Left },
            width: 0,
            is_shown: true,
        };
        let (columns, first_rows) = (columns.iter().map(on_screen).collect(), Vec::from_iter(header));
        Screen { out, columns, width, is_cut: false, first_rows, first_bytes: 0, layout: None }
    }

    fn add(&mut self, row: Vec<String>) -> io::Result<()> {
        let Some(layout) = &self.layout else {
            self.first_bytes += row.iter().map(String::len).sum::<usize>();
            self.first_rows.push(row);
            let is_enough = self.first_rows.len() >= MEASURED_ROWS || self.first_bytes >= MEASURED_BYTES;
            return if is_enough { self.write_first_rows() } else { Ok(()) };
        };
        let mut cells = Vec::new();
        for (column, cell) in self.columns.iter().zip(row).filter(|(column, _)| column.is_shown) {
            let is_cut = self.width.is_some() && column.is_text && cell.width() > column.width;
            cells.push(if is_cut { cut(&cell, column.width) } else { cell });
            self.is_cut |= is_cut;
        }
        self.out.write_all(layout.line(&cells).as_bytes())
    }

    fn write_first_rows(&mut self) -> io::Result<()> {
        if self.layout.is_some() {
            return Ok(());
        }
        let mut measured = Layout::new(&vec![Align::Left; self.columns.len()]);
        self.first_rows.iter().for_each(|row| measured.measure(row));
        self.columns.iter_mut().zip(measured.widths).for_each(|(column, width)| column.width = width);
        if let Some(width) = self.width {
            self.fit(width);
        }
        let shown = self.columns.iter().filter(|column| column.is_shown);
        let layout = self.layout.insert(Layout::new(&Vec::from_iter(shown.clone().map(|column| column.alignment))));
        layout.widths = shown.map(|column| column.width).collect();
        std::mem::take(&mut self.first_rows).into_iter().try_for_each(|row| self.add(row))
    }

    /// Leaves out columns until the table can fit, and then narrows the columns of text until it does.
    fn fit(&mut self, width: usize) {
        for name in DISPENSABLE.split(',') {
            if self.table_width(MIN_CUT_WIDTH) > width
                && let Some(column) = self.columns.iter_mut().find(|column| column.name == name)
            {
                (column.is_shown, self.is_cut) = (false, true);
            }
        }
        let widest = (MIN_CUT_WIDTH..=width).take_while(|&text| self.table_width(text) <= width).last();
        self.columns.iter_mut().for_each(|column| column.width = column.width_within(widest.unwrap_or(MIN_CUT_WIDTH)));
    }

    /// How wide the table is with its text cut to `text_width`.
    fn table_width(&self, text_width: usize) -> usize {
        let shown = self.columns.iter().filter(|column| column.is_shown);
        shown.map(|column| column.width_within(text_width) + Layout::GAP).sum::<usize>().saturating_sub(Layout::GAP)
    }
}

impl ScreenColumn {
    fn width_within(&self, text_width: usize) -> usize {
        if self.is_text { self.width.min(text_width) } else { self.width }
    }
}

fn cut(text: &str, width: usize) -> String {
    let mut used = 0;
    let fits = |&c: &char| {
        used += c.width().unwrap_or(0).max(usize::from(c.is_control()));
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
