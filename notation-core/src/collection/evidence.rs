//! Whether the tags of two games with the same moves tell of one game or of two.

use std::hash::{BuildHasher, Hash};

use super::player::Reading;
use crate::{Date, Outcome, Record, is_unknown};

/// The tags that may hold a game's own address, the likeliest first.
const ADDRESS_TAGS: [&str; 4] = ["GameURL", "Link", "ChapterURL", "Site"];
const TIME_TAGS: [&str; 3] = ["UTCTime", "StartTime", "Time"];

/// The places of [`Evidence::facts`].
const URL: usize = 0;
const TIME: usize = 1;
const DATE: [usize; 3] = [2, 3, 4];
const ROUND: [usize; 3] = [5, 6, 7];
const RESULT: usize = 8;
const PARTICLES: [usize; 2] = [9, 10];
const FACTS: usize = 11;

/// What a game's tags say of where and when it was played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    /// Each is 0 if it is unknown, so that `1993.??.??` or round `6` fits a fuller one.
    facts: [u64; FACTS],
    given_names: [[u8; 8]; 2],
    named_players: u8,
}

impl Evidence {
    pub const BYTES: usize = 8 * (FACTS + 2) + 1;

    /// All but the players.
    pub fn of(record: &Record<'_>) -> Evidence {
        let known = |name: &str| record.tag(name).map(str::trim).filter(|value| !is_unknown(value));
        let mut facts = [0; FACTS];
        facts[URL] = ADDRESS_TAGS.into_iter().find_map(|name| address(known(name)?)).map_or(0, hash);
        facts[TIME] = TIME_TAGS.into_iter().find_map(known).filter(|time| !time.starts_with('?')).map_or(0, hash);
        if let Some(text) = known("Date").or_else(|| known("UTCDate")) {
            let parts = text.parse().map_or([Some(hash(text)), None, None], |date: Date| {
                [date.year().map(u64::from), date.month().map(u64::from), date.day().map(u64::from)]
            });
            DATE.into_iter().zip(parts).for_each(|(place, part)| facts[place] = part.unwrap_or(0));
        }
        for (place, part) in ROUND.into_iter().zip(known("Round").into_iter().flat_map(|round| round.splitn(3, '.'))) {
            facts[place] = if is_unknown(part) { 0 } else { hash(part.trim_start_matches('0')) };
        }
        facts[RESULT] = Some(record.outcome()).filter(|&outcome| outcome != Outcome::Unknown).map_or(0, hash);
        Evidence { facts, given_names: [[0; 8]; 2], named_players: 0 }
    }

    /// Only games whose players have the same family names are ever compared.
    pub fn with_players(mut self, players: [Reading; 2]) -> Evidence {
        PARTICLES.into_iter().zip(players).for_each(|(place, player)| self.facts[place] = player.particles.into());
        self.given_names = players.map(|player| player.given);
        self.named_players = players.iter().filter(|player| player.family != 0).count() as u8;
        self
    }

    pub fn has_result(&self) -> bool {
        self.facts[RESULT] != 0
    }

    /// Whether `other`, which has the first `plies` of this game's moves, is the same game.
    pub fn confirms(&self, other: &Evidence, plies: usize, is_cut_short: bool) -> bool {
        let fits = |(&ours, &theirs): (&u64, &u64)| ours == theirs || ours == 0 || theirs == 0;
        let abbreviates = |(&ours, &theirs): (&u8, &u8)| ours == theirs || ours == 0 || theirs == 0;
        if !self.facts.iter().zip(&other.facts).all(fits)
            || !self.given_names.as_flattened().iter().zip(other.given_names.as_flattened()).all(abbreviates)
        {
            return false;
        }
        let agree = |places: &[usize]| u8::from(places.iter().all(|&at| self.facts[at] != 0 && other.facts[at] != 0));
        let points = self.named_players + agree(&DATE) + agree(&ROUND[..1]) + agree(&[TIME]) + 2 * agree(&[URL]);
        let needed = match plies {
            ..20 => 3,
            20..60 => 2,
            60.. => 0,
        };
        points >= needed + u8::from(is_cut_short)
    }

    /// Learns what a copy knew. A game with no round can then stand for round 1 or round 2, but not both.
    pub fn absorb(&mut self, copy: &Evidence) {
        self.facts.iter_mut().zip(copy.facts).for_each(|(ours, theirs)| *ours = theirs.max(*ours));
        self.given_names.iter_mut().zip(copy.given_names).for_each(|(ours, theirs)| *ours = theirs.max(*ours));
    }

    pub fn to_bytes(self) -> [u8; Evidence::BYTES] {
        let mut bytes = [self.named_players; Evidence::BYTES];
        let words = self.facts.map(u64::to_ne_bytes).into_iter().chain(self.given_names);
        bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
        bytes
    }

    pub fn from_bytes(bytes: &[u8; Evidence::BYTES]) -> Evidence {
        let (words, rest) = bytes.as_chunks();
        Evidence {
            facts: std::array::from_fn(|index| u64::from_ne_bytes(words[index])),
            given_names: [words[FACTS], words[FACTS + 1]],
            named_players: rest[0],
        }
    }
}

/// A URL without what varies between copies of it. A bare host names a site, not a game.
fn address(url: &str) -> Option<&str> {
    let address = url.split_once("://").map(|(_, rest)| rest).or(url.starts_with("www.").then_some(url))?;
    Some(address.trim_start_matches("www.").trim_end_matches('/')).filter(|address| address.contains('/'))
}

/// Never 0, which stands for the unknown.
pub(super) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::with_seed(0).hash_one(value).max(1)
}
