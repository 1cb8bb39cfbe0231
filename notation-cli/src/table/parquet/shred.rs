//! A game's rows, column by column, as flat bytes that are cheap to hand between threads.
//!
//! ```text
//! game  = {length:u64 {entry}}      one run for each leaf; a column of games has one row in it
//! entry = level:u8 [value]          the value is there if the leaf is defined to its full depth
//! value = u8 | i32 | i64 | f64 | length:u32 text
//! ```

use bytes::Bytes;
use notation_core::{Code, Date, Diagnostic};

use super::schema::{Leaf, Scalar};
use crate::columns::{Column, Plies, Row, Value};
use crate::table::{LONGEST_COPIED, Per};

/// Added to Parquet's definition level for each item of a list but the first.
pub const REPEATS: u8 = 0x10;

/// A row group holds whole games, and is in memory until it is encoded.
const MOST_REPEATED_BYTES: usize = 256 << 20;

pub struct Shredded {
    pub bytes: Bytes,
    pub rows: usize,
    /// The bytes that long columns of games add once they are repeated for each move.
    pub repeated: usize,
}

#[derive(Clone)]
pub struct Shredder {
    per: Per,
    plies: Plies,
    runs: Vec<(Leaf, Vec<u8>)>,
}

impl Shredder {
    pub fn new(columns: &[Column], leaves: Vec<Leaf>, per: Per) -> Shredder {
        Shredder { per, plies: Plies::new(columns), runs: leaves.into_iter().map(|leaf| (leaf, Vec::new())).collect() }
    }

    pub fn shred(&mut self, row: &mut Row<'_>) -> Result<Shredded, Diagnostic> {
        for (leaf, run) in &mut self.runs {
            run.clear();
            if !leaf.column.is_per_move() {
                append_cell(row.get(&leaf.column)?, leaf.scalar, run);
            }
        }
        let mut rows = usize::from(self.per == Per::Game);
        if self.per == Per::Move {
            self.plies.for_each(row, |ply| {
                rows += 1;
                for (leaf, run) in self.runs.iter_mut().filter(|(leaf, _)| leaf.column.is_per_move()) {
                    append_cell(ply.get(&leaf.column), leaf.scalar, run);
                }
            })?;
        }
        let of_game = self.runs.iter().filter(|(leaf, _)| !leaf.column.is_per_move());
        let shared: usize = of_game.map(|(_, run)| run.len()).sum();
        let repeated = if shared > LONGEST_COPIED { shared.saturating_mul(rows.saturating_sub(1)) } else { 0 };
        if repeated > MOST_REPEATED_BYTES {
            let message = format!(
                "the game's columns take {} MiB when repeated for each of its {rows} plies, and in Parquet the limit is {} MiB",
                repeated >> 20,
                MOST_REPEATED_BYTES >> 20
            );
            let fault = row.record().error(Code::GameTooLarge, message);
            return Err(fault.with_hint("put long columns in a table of games, and join the two by `game`"));
        }
        let mut out = Vec::with_capacity(self.runs.iter().map(|(_, run)| 8 + run.len()).sum());
        for (_, run) in &self.runs {
            out.extend((run.len() as u64).to_le_bytes());
            out.extend_from_slice(run);
        }
        Ok(Shredded { bytes: out.into(), rows, repeated })
    }
}

fn append_cell(value: Value<'_>, scalar: Scalar, out: &mut Vec<u8>) {
    let Value::List(list) = value else { return append_entry(value, scalar, 0, out) };
    let start = out.len();
    list.for_each(|item| append_entry(item, scalar, if out.len() == start { 2 } else { 2 + REPEATS }, out));
    if out.len() == start {
        out.push(1);
    }
}

/// `level` is that of a null.
fn append_entry(value: Value<'_>, scalar: Scalar, level: u8, out: &mut Vec<u8>) {
    let start = out.len();
    out.push(level + 1);
    match (value, scalar) {
        (Value::Null, _) => out[start] = level,
        (Value::Bool(truth), _) => out.push(truth.into()),
        (Value::Int(number), _) => out.extend(number.to_le_bytes()),
        (Value::Seconds(clock), _) => out.extend(clock.seconds().to_le_bytes()),
        (Value::Date(date), Scalar::Day) => match days_since_1970(date) {
            Some(days) => out.extend(days.to_le_bytes()),
            None => out[start] = level,
        },
        _ => {
            out.extend([0; 4]);
            value.append_to(out);
            let len = (out.len() - start - 5) as u32;
            out[start + 1..start + 5].copy_from_slice(&len.to_le_bytes());
        }
    }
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
