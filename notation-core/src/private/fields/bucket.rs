//! A number from 0 to 99 that a game or a move has wherever it is found.
//!
//! Users keep training and test sets apart by these numbers, so the hash must never change.

use crate::chess::{Role, Square};
use crate::main_line::MainLine;
use crate::record::Record;
use crate::text::is_unknown;

/// The moves of a shorter game are too common to spread games evenly.
const PLIES_THAT_TELL_GAMES_APART: usize = 20;

/// A hash of the start and the moves of a replayed line, so that no spelling of a tag or note changes it.
pub(super) fn game_hash(record: &Record<'_>, line: &MainLine) -> u64 {
    let square = |square: Option<Square>| square.map_or(64, Square::index) as u64;
    let moves = line.uci_moves().map(|uci| {
        square(uci.from()) | square(uci.to()) << 8 | u64::from(Role::code(uci.promotion().or(uci.dropped()))) << 16
    });
    let hash = moves.fold(line.start().map_or(0, |start| start.polyglot_key()), mix);
    if line.len() >= PLIES_THAT_TELL_GAMES_APART {
        return hash;
    }
    // `fmt` fills in missing tags as unknown, and its date is `????.??.??`.
    let tags = ["Site", "Date", "Round", "White", "Black"].into_iter().filter_map(|name| record.tag(name));
    let characters = tags.filter(|value| !is_unknown(value)).flat_map(str::chars).filter(|c| c.is_ascii_alphanumeric());
    characters.map(u64::from).fold(hash, mix)
}

pub(super) fn of_game(game_hash: u64) -> i64 {
    (mix(game_hash, 0) % 100) as i64
}

pub(super) fn of_move(game_hash: u64, ply: usize) -> i64 {
    (mix(game_hash, ply as u64) % 100) as i64
}

/// One step of SplitMix64. It is written out because buckets and seeded samples must be the same in every release.
#[inline]
pub fn mix(hash: u64, value: u64) -> u64 {
    let mut bits = (hash ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
