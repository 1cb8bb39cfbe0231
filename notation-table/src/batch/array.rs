//! The values of one field, laid out as Arrow lays them out.

use std::ops::Range;

use notation_core::__private::fields::List;
use notation_core::{Clock, Date};

use super::fields::{Scalar, StoredField};
use crate::columns::{Cell, Value};

#[derive(Clone, Debug)]
pub struct Array {
    /// False for a null.
    pub valid: Vec<bool>,
    pub data: Data,
}

/// Offsets start with 0, and have the end of each value.
#[derive(Clone, Debug)]
pub enum Data {
    Numbers(Vec<i64>),
    Squares(Vec<[u8; 64]>),
    Text { offsets: Vec<usize>, bytes: Vec<u8> },
    List { offsets: Vec<usize>, items: Box<Array> },
}

/// What a value takes beside its text or items: a number or an offset, and its validity.
const VALUE_BYTES: usize = 9;

impl Array {
    pub fn new(field: &StoredField) -> Array {
        let data = match field.scalar {
            Scalar::Text | Scalar::Json => Data::Text { offsets: vec![0], bytes: Vec::new() },
            Scalar::Boolean | Scalar::Integer | Scalar::Seconds | Scalar::Day | Scalar::Number => {
                Data::Numbers(Vec::new())
            }
            Scalar::Squares => Data::Squares(Vec::new()),
        };
        let scalars = Array { valid: Vec::new(), data };
        if !field.is_list {
            return scalars;
        }
        Array { valid: Vec::new(), data: Data::List { offsets: vec![0], items: Box::new(scalars) } }
    }

    pub fn len(&self) -> usize {
        self.valid.len()
    }

    /// Makes room for so many more values, but not for their text or items.
    pub fn reserve(&mut self, values: usize) {
        self.valid.reserve(values);
        match &mut self.data {
            Data::Numbers(numbers) => numbers.reserve(values),
            Data::Squares(boards) => boards.reserve(values),
            Data::Text { offsets, .. } | Data::List { offsets, .. } => offsets.reserve(values),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Cell<'_>) {
        let mut is_valid = !cell.is_null();
        match &mut self.data {
            Data::Numbers(numbers) => {
                let number = match cell {
                    Cell::Bool(truth) => Some(truth.into()),
                    Cell::Int(number) => Some(number),
                    Cell::Seconds(clock) => Some(clock.millis().cast_signed()),
                    Cell::Thousandths(number) => Some(number.into()),
                    Cell::Date(date) => days_since_1970(date).map(i64::from),
                    _ => None,
                };
                is_valid = number.is_some();
                numbers.push(number.unwrap_or(0));
            }
            Data::Squares(boards) => {
                boards.push(if let Cell::List(List::Squares(board)) = cell { board.to_numbers() } else { [0; 64] });
            }
            Data::Text { offsets, bytes } => {
                cell.append_to(bytes);
                offsets.push(bytes.len());
            }
            Data::List { offsets, items } => {
                items.push_items(cell);
                offsets.push(items.len());
            }
        }
        self.valid.push(is_valid);
    }

    #[inline(never)]
    fn push_items(&mut self, cell: Cell<'_>) {
        if let Cell::List(list) = cell {
            list.for_each(|item| self.push(item));
        }
    }

    /// Appends some values of another array of the same field.
    pub fn extend(&mut self, other: &Array, range: Range<usize>) {
        self.valid.extend_from_slice(&other.valid[range.clone()]);
        match (&mut self.data, &other.data) {
            (Data::Numbers(numbers), Data::Numbers(more)) => numbers.extend_from_slice(&more[range]),
            (Data::Squares(boards), Data::Squares(more)) => boards.extend_from_slice(&more[range]),
            (Data::Text { offsets, bytes }, Data::Text { offsets: their_offsets, bytes: more }) => {
                let taken = extend_offsets(offsets, bytes.len(), their_offsets, range);
                bytes.extend_from_slice(&more[taken]);
            }
            (Data::List { offsets, items }, Data::List { offsets: their_offsets, items: more }) => {
                let taken = extend_offsets(offsets, items.len(), their_offsets, range);
                items.extend(more, taken);
            }
            _ => unreachable!("the arrays of one field have one type"),
        }
    }

    /// Appends one value of another array of the same field, several times.
    pub fn repeat(&mut self, other: &Array, index: usize, times: usize) {
        match (&mut self.data, &other.data) {
            (Data::Numbers(numbers), Data::Numbers(more)) => numbers.resize(numbers.len() + times, more[index]),
            (Data::Text { offsets, bytes }, Data::Text { offsets: their_offsets, bytes: more }) => {
                let text = &more[their_offsets[index]..their_offsets[index + 1]];
                offsets.extend((0..times).map(|_| {
                    bytes.extend_from_slice(text);
                    bytes.len()
                }));
            }
            _ => return (0..times).for_each(|_| self.extend(other, index..index + 1)),
        }
        self.valid.resize(self.valid.len() + times, other.valid[index]);
    }

    pub fn truncate(&mut self, len: usize) {
        let len = len.min(self.len());
        self.valid.truncate(len);
        match &mut self.data {
            Data::Numbers(numbers) => numbers.truncate(len),
            Data::Squares(boards) => boards.truncate(len),
            Data::Text { offsets, bytes } => {
                offsets.truncate(len + 1);
                bytes.truncate(offsets[len]);
            }
            Data::List { offsets, items } => {
                offsets.truncate(len + 1);
                items.truncate(offsets[len]);
            }
        }
    }

    /// Frees spare room, where that is most of a vector.
    pub fn shrink_if_sparse(&mut self) {
        fn shrink<T>(values: &mut Vec<T>) {
            if values.len() < values.capacity() / 3 {
                values.shrink_to_fit();
            }
        }
        shrink(&mut self.valid);
        match &mut self.data {
            Data::Numbers(numbers) => shrink(numbers),
            Data::Squares(boards) => shrink(boards),
            Data::Text { offsets, bytes } => {
                shrink(offsets);
                shrink(bytes);
            }
            Data::List { offsets, items } => {
                shrink(offsets);
                items.shrink_if_sparse();
            }
        }
    }

    /// The memory that these values take.
    pub fn bytes_in(&self, range: Range<usize>) -> usize {
        range.len() * VALUE_BYTES
            + match &self.data {
                Data::Numbers(_) => 0,
                Data::Squares(_) => 64 * range.len(),
                Data::Text { offsets, .. } => offsets[range.end] - offsets[range.start],
                Data::List { offsets, items } => items.bytes_in(offsets[range.start]..offsets[range.end]),
            }
    }

    pub fn value(&self, index: usize, scalar: Scalar) -> Value {
        let range = |offsets: &[usize]| offsets[index]..offsets[index + 1];
        match &self.data {
            _ if !self.valid[index] => Value::Null,
            Data::Numbers(numbers) => match scalar {
                Scalar::Boolean => Value::Boolean(numbers[index] != 0),
                Scalar::Seconds => Value::Seconds(to_clock(numbers[index])),
                Scalar::Number => Value::Number(numbers[index] as f64 / 1000.0),
                _ => Value::Integer(numbers[index]),
            },
            Data::Squares(boards) => Value::List(boards[index].map(|piece| Value::Integer(piece.into())).into()),
            Data::Text { offsets, bytes } => Value::Text(String::from_utf8_lossy(&bytes[range(offsets)]).into()),
            Data::List { offsets, items } => {
                Value::List(range(offsets).map(|item| items.value(item, scalar)).collect())
            }
        }
    }
}

pub fn to_clock(millis: i64) -> Clock {
    Clock::from_millis(millis.cast_unsigned())
}

/// Appends the offsets of a range of values, moved to begin at `start`, and gives the range that they covered.
fn extend_offsets(offsets: &mut Vec<usize>, start: usize, theirs: &[usize], range: Range<usize>) -> Range<usize> {
    let first = theirs[range.start];
    offsets.extend(theirs[range.start + 1..range.end + 1].iter().map(|end| end - first + start));
    first..theirs[range.end]
}

/// Counts in years that begin in March, so that a leap day is the last of its year.
fn days_since_1970(date: Date) -> Option<i32> {
    let (month, day) = (i32::from(date.month()?), i32::from(date.day()?));
    let year = i32::from(date.year()?) - i32::from(month < 3);
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    Some(365 * year + leap_days + (153 * ((month + 9) % 12) + 2) / 5 + day - 719_469)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_count_from_1970() {
        let days = ["1970.01.01", "2000.02.29", "2000.03.01", "1858.11.17", "1993.04.??"];
        let days = days.map(|text| days_since_1970(text.parse().unwrap()));
        assert_eq!(days, [Some(0), Some(11016), Some(11017), Some(-40587), None]);
    }
}
