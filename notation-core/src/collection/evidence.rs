//! Whether the tags of two games with the same moves tell of one game or of two.

use std::hash::{BuildHasher, Hash};

use super::player::Reading;
use crate::{Date, Outcome, is_unknown};

/// The places of [`Evidence::facts`].
const URL: usize = 0;
const TIME: usize = 1;
const DATE: [usize; 3] = [2, 3, 4];
const ROUND: [usize; 3] = [5, 6, 7];
const RESULT: usize = 8;
const PARTICLES: [usize; 2] = [9, 10];
const FACTS: usize = 11;

/// The facts that hold however the names are read.
pub(super) type Occasion = [u32; RESULT + 1];

/// The tags that tell games apart. Within a kind, the first that a game has counts.
#[derive(Default)]
pub(super) struct KeyTags<'a> {
    players: [&'a str; 2],
    round: Option<&'a str>,
    dates: [Option<&'a str>; 2],
    times: [Option<&'a str>; 3],
    addresses: [Option<&'a str>; 4],
}

impl<'a> KeyTags<'a> {
    #[inline]
    pub fn offer(&mut self, name: &str, value: &'a str) {
        let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
        match () {
            _ if is("White") => self.players[0] = value,
            _ if is("Black") => self.players[1] = value,
            _ if is("Round") => self.round = Some(value.trim()),
            _ if is("Date") => self.dates[0] = Some(value),
            _ if is("UTCDate") => self.dates[1] = Some(value),
            _ if is("UTCTime") => self.times[0] = Some(value),
            _ if is("StartTime") => self.times[1] = Some(value),
            _ if is("Time") => self.times[2] = Some(value),
            _ if is("GameURL") => self.addresses[0] = Some(value),
            _ if is("Link") => self.addresses[1] = Some(value),
            _ if is("ChapterURL") => self.addresses[2] = Some(value),
            _ if is("Site") => self.addresses[3] = Some(value),
            _ => {}
        }
    }

    pub fn players(&self) -> [&'a str; 2] {
        self.players
    }
}

/// What a game's tags say of where and when it was played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    /// Each is 0 if it is unknown, so that `1993.??.??` or round `6` fits a fuller one.
    facts: [u32; FACTS],
    given_names: [[u8; 8]; 2],
    named_players: u8,
}

impl Evidence {
    pub const BYTES: usize = 4 * FACTS + 2 * 8 + 1;

    /// All but the players.
    pub fn new(tags: &KeyTags<'_>, outcome: Outcome) -> Evidence {
        let mut facts = [0; FACTS];
        facts[URL] = tags.addresses.iter().find_map(|&url| address(url?.trim())).map_or(0, fact);
        let time = tags.times.iter().find_map(|&time| time).map(str::trim);
        facts[TIME] = time.filter(|time| !time.starts_with('?')).map_or(0, fact);
        if let Some(text) = tags.dates.iter().find_map(|&date| date).map(str::trim) {
            let parts = text.parse().map_or_else(
                |_| [Some(fact(text)), None, None],
                |date: Date| [date.year().map(u32::from), date.month().map(u32::from), date.day().map(u32::from)],
            );
            DATE.into_iter().zip(parts).for_each(|(place, part)| facts[place] = part.unwrap_or(0));
        }
        for (place, part) in ROUND.into_iter().zip(tags.round.into_iter().flat_map(|round| round.splitn(3, '.'))) {
            facts[place] = if is_unknown(part) { 0 } else { fact(part.trim_start_matches('0')) };
        }
        facts[RESULT] = if outcome == Outcome::Unknown { 0 } else { fact(outcome) };
        Evidence { facts, given_names: [[0; 8]; 2], named_players: 0 }
    }

    /// Only games whose players have the same family names are ever compared.
    pub fn with_players(mut self, players: [Reading; 2]) -> Evidence {
        PARTICLES.into_iter().zip(players).for_each(|(place, player)| self.facts[place] = player.particles);
        self.given_names = players.map(|player| player.given);
        self.named_players = players.iter().filter(|player| player.family != 0).count() as u8;
        self
    }

    pub fn has_result(&self) -> bool {
        self.facts[RESULT] != 0
    }

    /// Whether `other`, which has the first `plies` of this game's moves, is the same game.
    pub fn confirms(&self, other: &Evidence, plies: usize, is_cut_short: bool) -> bool {
        if !self.facts.iter().zip(other.facts).all(|(&ours, theirs)| fits(ours, theirs))
            || !self
                .given_names
                .as_flattened()
                .iter()
                .zip(other.given_names.as_flattened())
                .all(|(&ours, &theirs)| fits(ours, theirs))
        {
            return false;
        }
        let agree = |places: &[usize]| u8::from(places.iter().all(|&at| self.facts[at] != 0 && other.facts[at] != 0));
        // A result with no moves may be a forfeit, whose moves begin every other game's.
        if plies == 0 && is_cut_short && other.has_result() {
            return agree(&[URL]) == 1;
        }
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

    pub fn occasion(&self) -> Occasion {
        std::array::from_fn(|place| self.facts[place])
    }

    pub fn set_occasion(&mut self, occasion: &Occasion) {
        self.facts[..=RESULT].copy_from_slice(occasion);
    }

    pub fn append_to(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.facts.map(u32::to_ne_bytes).as_flattened());
        out.extend_from_slice(self.given_names.as_flattened());
        out.push(self.named_players);
    }

    pub fn from_bytes(bytes: &[u8; Evidence::BYTES]) -> Evidence {
        let (facts, rest) = bytes.split_at(4 * FACTS);
        let (facts, (names, rest)) = (facts.as_chunks().0, rest.as_chunks());
        Evidence {
            facts: std::array::from_fn(|index| u32::from_ne_bytes(facts[index])),
            given_names: [names[0], names[1]],
            named_players: rest[0],
        }
    }
}

/// Whether two facts or letters agree, or one is 0 for unknown.
pub(super) fn fits<T: Copy + Into<u32>>(ours: T, theirs: T) -> bool {
    let (ours, theirs) = (ours.into(), theirs.into());
    ours == theirs || ours == 0 || theirs == 0
}

/// A URL without what varies between copies of it. A bare host names a site, not a game.
fn address(url: &str) -> Option<&str> {
    let after_scheme = url.split_once(':').and_then(|(_, rest)| rest.strip_prefix("//"));
    let address = after_scheme.or(url.starts_with("www.").then_some(url))?;
    Some(address.strip_prefix("www.").unwrap_or(address).trim_end_matches('/')).filter(|address| address.contains('/'))
}

/// 32 bits are plenty, since facts are compared only between games with the same players and moves.
pub(super) fn fact(value: impl Hash) -> u32 {
    (hash(value) as u32).max(1)
}

/// Never 0, which stands for the unknown.
pub(super) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::with_seed(0).hash_one(value).max(1)
}
