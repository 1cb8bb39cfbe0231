//! A game's rows as text.

use std::ops::Range;

use notation_core::Diagnostic;

use super::{Per, Style, cell};
use crate::columns::{Column, Plies, Row, Value};
use crate::text::append_json_string;

#[derive(Clone)]
pub struct RowWriter {
    per: Per,
    style: Style,
    /// Each column with the punctuation before it.
    columns: Vec<(Vec<u8>, Column)>,
    end: Vec<u8>,
    plies: Plies,
    /// All that a game's rows have in common, which is formatted once.
    shared: Vec<u8>,
    /// The columns of moves, each with the part of `shared` before it.
    gaps: Vec<(Range<usize>, usize)>,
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
            plies: Plies::new(&columns),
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
                cell::append(self.style, Value::Text(column.name()), false, &mut header);
            }
            header.extend_from_slice(&self.end);
        }
        header
    }

    /// Appends the game's rows, and says how many cells were guarded.
    pub fn append(&mut self, row: &mut Row<'_>, out: &mut Vec<u8>) -> Result<u64, Diagnostic> {
        let RowWriter { per, style, columns, end, plies, shared, gaps } = self;
        let (style, is_alone) = (*style, columns.len() == 1);
        shared.clear();
        gaps.clear();
        let (mut guarded_in_shared, mut start) = (0, 0);
        let target = if *per == Per::Game { &mut *out } else { &mut *shared };
        for (index, (lead, column)) in columns.iter().enumerate() {
            target.extend_from_slice(lead);
            if column.is_per_move() {
                gaps.push((start..target.len(), index));
                start = target.len();
            } else {
                guarded_in_shared += u64::from(cell::append(style, row.get(column)?, is_alone, target));
            }
        }
        target.extend_from_slice(end);
        if *per == Per::Game {
            return Ok(guarded_in_shared);
        }

        let mut guarded = 0;
        plies.for_each(row, |ply| {
            for (before, index) in gaps.iter() {
                append_short(&shared[before.clone()], out);
                guarded += u64::from(cell::append(style, ply.get(&columns[*index].1), is_alone, out));
            }
            append_short(&shared[start..], out);
            guarded += guarded_in_shared;
        })?;
        Ok(guarded)
    }
}

/// Most of these are one comma, for which a call of `memcpy` is too dear.
#[inline(always)]
fn append_short(bytes: &[u8], out: &mut Vec<u8>) {
    match bytes {
        [byte] => out.push(*byte),
        _ => out.extend_from_slice(bytes),
    }
}
