//! Writes a record's tags in export format.

use smallvec::SmallVec;

use super::selector::name_key;
use super::tree::{standard_tags, warn_of_result_mismatch};
use super::{Record, span};
use crate::chess::Position;
use crate::game::{Game, Movetext, ROSTER, WriteOptions, has_standard_spelling, write_tag, write_tags};
use crate::split::{Form, TagSpan};
use crate::text::append_prefix;
use crate::values::Outcome;

const DATE: usize = 2;
const RESULT: usize = 6;

/// Setting these bits of a name's key makes its letters small.
const LOWER_CASE: u128 = u128::from_le_bytes([0x20; 16]);

/// Appends the tags with the blank line after them, and gives the result that is to end the movetext.
pub(super) fn append_tags(
    record: &Record<'_>,
    start: &Position,
    terminator: Option<Outcome>,
    options: &WriteOptions,
    out: &mut Vec<u8>,
) -> Outcome {
    let mut outcome = terminator.unwrap_or_default();
    if copy_lines(record, outcome, options, out).is_none() {
        warn_of_result_mismatch(record, terminator);
        let movetext = Movetext::from_line(Default::default(), outcome);
        let game = Game::assemble(standard_tags(record, Some(start)), movetext, Some(start.clone()));
        write_tags(game.tags(), options, out);
        outcome = game.with_closing_result(outcome).closing_result();
    }
    out.push(b'\n');
    outcome
}

/// Copies the tags' lines in export order. Gives `None`, and writes nothing, if a tag needs more than that.
fn copy_lines(record: &Record<'_>, outcome: Outcome, options: &WriteOptions, out: &mut Vec<u8>) -> Option<()> {
    let (text, tags) = (record.decoded().text.as_bytes(), record.decoded().tags);
    let (mut roster, mut others) = ([None; ROSTER.len()], SmallVec::<[(u128, &TagSpan); 32]>::new());
    let mut hashes = 0u64;
    for (index, tag) in tags.iter().enumerate() {
        let name = text.get(span(tag.name)).filter(|_| is_well_written(text, tag))?;
        if let Some(place) = ROSTER.iter().position(|(usual, _)| usual.as_bytes() == name) {
            roster[place].replace(index).is_none().then_some(())?;
            continue;
        }
        let key = name_key(text, tag).unwrap_or_else(|| long_key(name));
        let folded = key | LOWER_CASE;
        let hash = 1 << ((folded as u64 ^ (folded >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58);
        let may_repeat =
            hashes & hash != 0 && others.iter().any(|(other, _)| other.swap_bytes() | LOWER_CASE == folded);
        if may_repeat || name == b"FEN" || !has_standard_spelling(name, "") || others.len() == others.inline_size() {
            return None;
        }
        hashes |= hash;
        others.push((key.swap_bytes(), tag));
    }
    let is_standard_date = roster[DATE].is_none_or(|date| has_standard_spelling(b"Date", record.value_at(date)));
    (is_standard_date && record.value_at(roster[RESULT]?) == outcome.as_str()).then_some(())?;

    let places = roster.iter().zip(ROSTER);
    if options.keep_tag_order {
        tags.iter().for_each(|tag| copy_line(text, tag, out));
        places.filter(|(index, _)| index.is_none()).for_each(|(_, placeholder)| write_tag(placeholder, out));
        return Some(());
    }
    for (index, placeholder) in places {
        match *index {
            Some(index) => copy_line(text, &tags[index], out),
            None => write_tag(placeholder, out),
        }
    }
    others.sort_unstable_by_key(|&(key, _)| key);
    others.iter().for_each(|(_, tag)| copy_line(text, tag, out));
    Some(())
}

/// Whether it is `[Name "value"]`, with no escapes and no other space.
#[inline(always)]
fn is_well_written(text: &[u8], tag: &TagSpan) -> bool {
    tag.form == Form::Plain
        && tag.end - tag.start == (tag.name.1 - tag.name.0) + (tag.value.1 - tag.value.0) + 5
        && text[tag.name.1 as usize] == b' '
}

/// The first bytes of a name that is long, or is near the end of its game.
#[cold]
fn long_key(name: &[u8]) -> u128 {
    u128::from_le_bytes(std::array::from_fn(|index| name.get(index).copied().unwrap_or(0)))
}

#[inline(always)]
fn copy_line(text: &[u8], tag: &TagSpan, out: &mut Vec<u8>) {
    let line = span((tag.start, tag.end));
    match text[line.start..].first_chunk::<64>() {
        Some(start) if line.len() <= start.len() => append_prefix(out, start, line.len()),
        _ => out.extend_from_slice(&text[line]),
    }
    out.push(b'\n');
}
