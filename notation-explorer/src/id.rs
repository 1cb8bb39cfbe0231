//! A game's id: eight letters and digits, as Lichess's are.

use std::fmt::{self, Write};

use notation_core::Record;

const DIGITS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const BASE: u64 = DIGITS.len() as u64;
const LENGTH: u32 = 8;
const CHECKS: u64 = BASE.pow(3);
/// The largest below `CHECKS`.
const PRIME: u64 = 238_321;

/// A game's number in the file, and a check on its text. So a link still works after games are added at the end, and
/// finds nothing if another game has taken the number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct GameId(u64);

impl GameId {
    pub fn of(record: &Record<'_>) -> GameId {
        // The standard library's hash may change between releases, and links should not.
        let check = record.text().trim().bytes().fold(0, |check, byte| (check * 257 + u64::from(byte)) % PRIME);
        GameId(record.number() * CHECKS + check)
    }

    pub fn parse(text: &str) -> Option<GameId> {
        let add = |value: u64, digit| {
            value.checked_mul(BASE)?.checked_add(DIGITS.iter().position(|&known| known == digit)? as u64)
        };
        text.bytes().try_fold(0, add).map(GameId).filter(|id| id.number() > 0)
    }

    pub fn number(self) -> u64 {
        self.0 / CHECKS
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut places = (0..LENGTH.max(self.0.ilog(BASE) + 1)).rev();
        places.try_for_each(|place| f.write_char(DIGITS[(self.0 / BASE.pow(place) % BASE) as usize].into()))
    }
}
