//! A game's rows as text.

use std::io;
use std::ops::Range;

use notation_core::Diagnostic;

use super::escape;
use super::style::Style;
use crate::columns::{Cell, Column, MoveReader, MoveRow, Per, Row};
use crate::text::append_json_string;

/// What the rows of a game's moves have in common may be as long as the game. Past this many bytes, a copy for each
/// row is not held in memory.
const MAX_COPIED_BYTES: usize = 512;

#[derive(Clone)]
pub struct RowWriter {
    per: Per,
    style: Style,
    /// Each column with the punctuation before it.
    columns: Vec<(Vec<u8>, Column)>,
    end: Vec<u8>,
    moves: MoveReader,
    /// All that a game's rows have in common, which is formatted once.
    shared: Vec<u8>,
    /// The columns of moves, each with the part of `shared` before it.
    gaps: Vec<(Range<usize>, usize)>,
}

/// What to make of the bytes that were appended for a game.
pub struct RowsText {
    /// How many cells were guarded.
    pub guarded: u64,
    /// `None` if the bytes are whole rows.
    template: Option<Box<Template>>,
}

/// The long part that a game's rows have in common. The game's bytes are then only the cells of its moves.
struct Template {
    shared: Vec<u8>,
    /// The part of `shared` before each cell of a row, and where the part after the last starts.
    before: Vec<Range<usize>>,
    tail: usize,
    cell_ends: Vec<usize>,
    rows: usize,
}

impl RowsText {
    /// Gives the text of the rows, in pieces.
    #[inline]
    pub fn write(&self, bytes: &[u8], mut write: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let Some(template) = &self.template else { return write(bytes) };
        let (mut ends, mut start) = (template.cell_ends.iter(), 0);
        for _ in 0..template.rows {
            for (before, &end) in template.before.iter().zip(&mut ends) {
                write(&template.shared[before.clone()])?;
                write(&bytes[start..end])?;
                start = end;
            }
            write(&template.shared[template.tail..])?;
        }
        Ok(())
    }
}

impl RowWriter {
    pub fn new(columns: Vec<Column>, per: Per, style: Style) -> RowWriter {
        let (before, after) = style.row_ends();
        let lead = |index, column: &Column| match style {
            Style::Delimited { .. } if index == 0 => Vec::new(),
            Style::Delimited { delimiter, .. } => vec![delimiter],
            Style::JsonLines | Style::JsonArray => {
                let mut lead = if index == 0 { [before, b"{"].concat() } else { b",".to_vec() };
                append_json_string(&mut lead, column.name());
                lead.push(b':');
                lead
            }
        };
        RowWriter {
            per,
            style,
            end: if matches!(style, Style::Delimited { .. }) { after.to_vec() } else { [b"}", after].concat() },
            moves: MoveReader::new(&columns),
            columns: columns.into_iter().enumerate().map(|(index, column)| (lead(index, &column), column)).collect(),
            shared: Vec::new(),
            gaps: Vec::new(),
        }
    }

    pub fn header(&self) -> Vec<u8> {
        let mut header = Vec::new();
        if let Style::Delimited { .. } = self.style {
            for (lead, column) in &self.columns {
                header.extend_from_slice(lead);
                escape::append(self.style, Cell::Text(column.name()), false, &mut header);
            }
            header.extend_from_slice(&self.end);
        }
        header
    }

    /// Appends the game's rows, or as much of them as takes no more than linear memory.
    pub fn append(&mut self, row: &mut Row<'_>, out: &mut Vec<u8>) -> Result<RowsText, Diagnostic> {
        if self.per != Per::Player {
            return self.append_rows(row, out);
        }
        let mut guarded = 0;
        row.for_each_side(|row| self.append_rows(row, out).map(|text| guarded += text.guarded))?;
        Ok(RowsText { guarded, template: None })
    }

    /// Appends the rows of the game's moves, or the one row of the game or of its current side.
    #[inline]
    fn append_rows(&mut self, row: &mut Row<'_>, out: &mut Vec<u8>) -> Result<RowsText, Diagnostic> {
        let RowWriter { per, style, columns, end, moves, shared, gaps } = self;
        let (style, is_alone) = (*style, columns.len() == 1);
        shared.clear();
        gaps.clear();
        let (mut guarded_in_shared, mut start) = (0, 0);
        let target = if *per != Per::Move { &mut *out } else { &mut *shared };
        for (index, (lead, column)) in columns.iter().enumerate() {
            target.extend_from_slice(lead);
            if column.is_per_move() {
                gaps.push((start..target.len(), index));
                start = target.len();
            } else {
                guarded_in_shared += u64::from(escape::append(style, row.cell(column)?, is_alone, target));
            }
        }
        target.extend_from_slice(end);
        if *per != Per::Move {
            return Ok(RowsText { guarded: guarded_in_shared, template: None });
        }

        let mut guarded = 0;
        if shared.len() > MAX_COPIED_BYTES {
            let (first, mut cell_ends, mut rows) = (out.len(), Vec::new(), 0);
            moves.for_each_picked(row, |ply| {
                for (_, index) in gaps.iter() {
                    guarded += u64::from(escape::append(style, ply.get(&columns[*index].1), is_alone, out));
                    cell_ends.push(out.len() - first);
                }
                guarded += guarded_in_shared;
                rows += 1;
            })?;
            let before = gaps.iter().map(|(before, _)| before.clone()).collect();
            let template = Template { shared: shared.clone(), before, tail: start, cell_ends, rows };
            return Ok(RowsText { guarded, template: Some(Box::new(template)) });
        }
        let cells: Vec<_> = gaps.iter().map(|(before, index)| (&shared[before.clone()], &columns[*index].1)).collect();
        let tail = &shared[start..];
        moves.for_each_picked(row, |ply| {
            guarded += guarded_in_shared + append_move(ply, &cells, tail, style, is_alone, out);
        })?;
        Ok(RowsText { guarded, template: None })
    }
}

/// Appends each cell after its text, and then `tail`. Gives how many cells were guarded.
#[inline(never)]
fn append_move(
    ply: &MoveRow<'_>,
    cells: &[(&[u8], &Column)],
    tail: &[u8],
    style: Style,
    is_alone: bool,
    out: &mut Vec<u8>,
) -> u64 {
    let mut guarded = 0;
    for &(before, column) in cells {
        append_short(before, out);
        guarded += ply.with(
            column,
            #[inline(always)]
            |cell| u64::from(escape::append(style, cell, is_alone, out)),
        );
    }
    append_short(tail, out);
    guarded
}

/// Most of these are one comma, for which a call of `memcpy` is too slow.
#[inline(always)]
fn append_short(bytes: &[u8], out: &mut Vec<u8>) {
    match bytes {
        [] => {}
        [byte] => out.push(*byte),
        _ => out.extend_from_slice(bytes),
    }
}
