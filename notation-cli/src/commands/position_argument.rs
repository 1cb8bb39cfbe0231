//! A position that is typed as an argument.

use anyhow::Result;
use notation_core::{Position, Reader, Variant};

use crate::report::Report;

/// Reads a FEN or a line of EPD, and warns of what had to be repaired. `variant` counts before the line's own.
pub fn read_position(text: &str, mut variant: Option<Variant>, report: &Report) -> Result<Position> {
    let (mut reader, mut fen) = (Reader::new(text.as_bytes()), text);
    // A word after one counter is a wrong second counter, not an operation.
    let first_word = text.split_whitespace().skip(4).position(|word| word.starts_with(char::is_alphabetic));
    let has_operations = text.contains(';') || first_word.is_some_and(|counters| counters != 1);
    if has_operations && let Some(record) = reader.next_record() {
        let record = record?;
        fen = record.tag("FEN").unwrap_or(text);
        variant = variant.map(Ok).or_else(|| record.tag("variant").map(str::parse)).transpose()?;
    }
    let (position, repairs) = Position::from_variant_fen(fen, variant.unwrap_or(Variant::Standard))?;
    repairs.iter().for_each(|repair| report.warning(repair));
    Ok(position)
}
