//! Values as bytes that sort as the values do.

use notation_core::{Diagnostic, Round};

use super::{Cell, Column, ColumnId, ColumnType, Row};

impl Row<'_> {
    /// Appends the sort key of a column's value. No key is a prefix of another, so keys can be joined. Nulls sort last.
    pub(crate) fn append_key(
        &mut self,
        column: &Column,
        descending: bool,
        out: &mut Vec<u8>,
    ) -> Result<(), Diagnostic> {
        let value = self.cell(column)?;
        out.push(u8::from(value.is_null()));
        let start = out.len();
        if let (Cell::Text(text), ColumnId::Tag, ColumnType::Text) = (value, column.id, column.column_type) {
            append_number_in(text, out);
        }
        append_value(value, column.column_type, out);
        if descending {
            out[start..].iter_mut().for_each(|byte| *byte = !*byte);
        }
        Ok(())
    }
}

/// Puts the values of a tag that are numbers in their numerical order, before all other text.
fn append_number_in(text: &str, out: &mut Vec<u8>) {
    let is_decimal = |text: &&str| text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
    let Some(number) = Some(text.trim()).filter(is_decimal).and_then(|text| text.parse::<f64>().ok()) else {
        return out.push(1);
    };
    let bits = number.to_bits();
    out.push(0);
    out.extend(if number.is_sign_negative() { !bits } else { bits | 1 << 63 }.to_be_bytes());
}

fn append_value(value: Cell<'_>, column_type: ColumnType, out: &mut Vec<u8>) {
    match (value, column_type) {
        (Cell::Null, _) => {}
        (Cell::Int(number), _) => out.extend((number ^ i64::MIN).to_be_bytes()),
        (Cell::Seconds(clock), _) => out.extend(clock.millis().to_be_bytes()),
        (Cell::Date(date), _) => {
            out.extend(date.year().map_or(0, |year| year + 1).to_be_bytes());
            out.extend([date.month().unwrap_or(0), date.day().unwrap_or(0)]);
        }
        (Cell::Text(text), ColumnType::Choice(words)) => {
            out.push(words.iter().take_while(|word| **word != text).count() as u8)
        }
        (Cell::Text(text), ColumnType::Round) => {
            for part in text.parse::<Round>().unwrap_or_default().parts() {
                out.push(1);
                out.extend(part.to_be_bytes());
            }
            out.push(0);
            append_text(value, out);
        }
        (Cell::List(list), ColumnType::List(item_type)) => {
            list.for_each(|item| {
                out.push(1 + u8::from(item.is_null()));
                append_value(item, *item_type, out);
            });
            out.push(0);
        }
        _ => append_text(value, out),
    }
}

/// UTF-8 has no byte 0xFF, so adding one to each frees 0 to mark the end.
fn append_text(value: Cell<'_>, out: &mut Vec<u8>) {
    let start = out.len();
    value.append_to(out);
    out[start..].iter_mut().for_each(|byte| *byte += 1);
    out.push(0);
}
