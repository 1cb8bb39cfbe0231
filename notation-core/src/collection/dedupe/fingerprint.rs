//! Reduces a game to what is needed to find its copies.

use smallvec::SmallVec;

use super::annotations::read_annotated;
use super::identity::{Identity, IdentityBuilder, LONG_GAME};
use super::tags::says_nothing;
use crate::chess::{Playout, Position, San};
use crate::code::Code;
use crate::collection::hash::{hash, short_hash};
use crate::collection::player::{is_person, parse_name};
use crate::diagnostic::Diagnostic;
use crate::main_line::MainLine;
use crate::record::Record;
use crate::record::setup::is_teaching_diagram;
use crate::text::is_unknown;
use crate::values::Outcome;

/// What a [`Deduper`](super::Deduper) needs to know of a game. It can be taken on any thread.
#[derive(Clone, Debug)]
pub struct Fingerprint {
    /// For each way to parse the names: a hash of the start and the family names, and the other tags.
    pub(super) identities: SmallVec<[(u64, Identity); 1]>,
    /// The main line. No move begins with two zero bytes, so those can end the line in a sort key.
    pub(super) moves: Vec<u8>,
    pub(super) contents: Contents,
    /// For a long game with a person among its players, a hash of its start and first moves.
    pub(super) opening: Option<u64>,
    /// Hashes of that opening with one player's family name. A copy that spells the opponent another way shares one.
    pub(super) lookalike_keys: SmallVec<[u32; 4]>,
}

/// How much a game holds. Two copies of a game are exactly alike if this is equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Contents {
    pub plies: usize,
    /// Ranks copies with the same moves by their notes, result and tags. The highest is kept.
    pub fullness: u64,
    /// A hash of the game's tags and notes, used to find exact copies.
    pub digest: u64,
    /// A hash of the notes alone; 0 if there are none.
    pub notes: u64,
}

impl Contents {
    pub const BYTES: usize = size_of::<[u64; 4]>();

    pub fn to_words(self) -> [u64; 4] {
        [self.plies as u64, self.fullness, self.digest, self.notes]
    }

    pub fn from_words([plies, fullness, digest, notes]: [u64; 4]) -> Contents {
        Contents { plies: plies as usize, fullness, digest, notes }
    }
}

/// Which players' family names two games must share to be compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grouping {
    BothPlayers,
    EitherPlayer,
}

impl Fingerprint {
    /// Plays the game, so that the spelling of moves does not count. The moves of a variant
    /// that is not played are taken as they are written.
    ///
    /// # Errors
    ///
    /// If the game's text or one of its moves is broken.
    pub fn from_record(record: &Record<'_>) -> Result<Fingerprint, Diagnostic> {
        Fingerprint::new(record, Grouping::BothPlayers)
    }

    pub(super) fn new(record: &Record<'_>, grouping: Grouping) -> Result<Fingerprint, Diagnostic> {
        let (sans, annotations) = read_annotated(record).map_err(|fault| first_fault(record).unwrap_or(fault))?;
        let (start, moves): (_, Vec<u8>) = match record.start_position() {
            Ok(start) => {
                let illegal = || record.error(Code::IllegalMove, "the main line cannot be played");
                (hash(start.key()), played(start, &sans).ok_or_else(|| first_fault(record).unwrap_or_else(illegal))?)
            }
            Err(error) if error.code() == Code::UnsupportedVariant || is_teaching_diagram(record) => {
                let codes = sans.iter().flat_map(|san| (san.bits() | 1 << 31).to_be_bytes());
                (hash((record.tag("Variant").map(str::to_lowercase), record.tag("FEN"))), codes.collect())
            }
            Err(error) => return Err(error),
        };

        let result = stated_result(record);
        // Sums, because the order of tags and notes does not count.
        let notes = annotations.notes.iter().fold(0, |sum: u64, &note| sum.wrapping_add(note));
        let ending = record.terminator().filter(|&ending| ending != Outcome::Unknown).map(Outcome::as_str);
        let mut digest = notes.wrapping_add(hash((result, ending.or(result))));
        let (mut tag_bytes, mut builder) = (0, IdentityBuilder::default());
        for (name, value) in record.tags().filter(|(name, value)| !says_nothing(name, value)) {
            digest = digest.wrapping_add(hash((name, value)));
            if !is_unknown(value) {
                tag_bytes += name.len() + value.len();
                builder.add(name, value);
            }
        }

        // The spelling of a line of EPD does not count, and an operation with no operand does.
        if let Some(Ok(epd)) = record.is_position().then(|| record.to_epd()) {
            let operations = epd.operations().filter(|(opcode, _)| !matches!(*opcode, "hmvc" | "fmvn"));
            let counters = (epd.position().halfmove_clock(), epd.position().fullmove_number());
            digest = operations.map(hash).fold(hash(counters), u64::wrapping_add);
            tag_bytes = 0;
        }

        let (players, tags) = builder.finish(result);
        let are_persons = [0, 1].map(|side: usize| {
            let kind = || record.tag(["WhiteType", "BlackType"][side]).unwrap_or_default();
            is_person(players[side]) && !kind().eq_ignore_ascii_case("program")
        });
        let is_long = sans.len() >= LONG_GAME;
        let opening = (is_long && are_persons.contains(&true)).then(|| hash((start, &moves[..2 * LONG_GAME])));
        let (names, mut identities) = (players.map(parse_name), SmallVec::new());
        let mut lookalike_keys = SmallVec::new();
        if grouping == Grouping::BothPlayers {
            for loose in (0..2).filter(|&side| are_persons[side] && is_long) {
                lookalike_keys
                    .extend(names[1 - loose].iter().map(|player| short_hash((opening, player.family, loose))));
            }
            for (white, black) in names[0].iter().flat_map(|white| names[1].iter().map(move |black| (white, black))) {
                identities
                    .push((hash((start, white.family, black.family)), Identity::new(tags.clone(), [white, black])));
            }
        } else {
            for loose in (0..2).filter(|&side| are_persons[side]) {
                identities.extend(names[1 - loose].iter().map(|player| {
                    (
                        hash((start, player.family, loose as u8)),
                        Identity::with_loose_name(tags.clone(), player, players[loose]),
                    )
                }));
            }
        }

        let (written, count) = (annotations.annotator_bytes, annotations.notes.len());
        let fields = [(written, 27), (count, 20), (usize::from(result.is_some()), 1), (tag_bytes, 16)];
        let fullness = fields.iter().fold(0, |all, &(value, bits)| all << bits | value.min((1 << bits) - 1) as u64);
        Ok(Fingerprint {
            identities,
            moves,
            contents: Contents { plies: sans.len(), fullness, digest, notes },
            opening,
            lookalike_keys,
        })
    }

    pub(crate) fn plies(&self) -> usize {
        self.contents.plies
    }

    /// From now on it is compared only with games that were given the same key.
    pub(crate) fn confine_to(&mut self, key: u64) {
        self.identities.iter_mut().for_each(|(group, _)| *group = hash((*group, key)));
        self.lookalike_keys.clear();
    }

    /// Whether both are long games with a person among their players, begin alike, and have no tag that tells them apart.
    pub(crate) fn is_same_long_game(&self, other: &Fingerprint) -> bool {
        let mut identities = self.identities.iter().zip(&other.identities);
        self.opening.is_some()
            && self.opening == other.opening
            && identities.next().is_some_and(|((_, ours), (_, theirs))| ours.tags.difference(&theirs.tags).is_none())
    }
}

/// The result, which may be a forfeit's or an arbiter's, such as `+/-` or `0-0`.
fn stated_result<'a>(record: &Record<'a>) -> Option<&'a str> {
    match record.tag("Result").map(|tag| (tag, tag.parse::<Outcome>())) {
        Some((tag, Err(_))) => Some(tag.trim()),
        Some((_, Ok(outcome))) if outcome != Outcome::Unknown => Some(outcome.as_str()),
        _ => record.terminator().filter(|&outcome| outcome != Outcome::Unknown).map(Outcome::as_str),
    }
}

/// Two bytes for each move; `None` if one is illegal.
fn played(start: Position, sans: &[San]) -> Option<Vec<u8>> {
    let (mut playout, mut codes) = (Playout::new(start), vec![[0; 2]; sans.len()]);
    for (&san, code) in sans.iter().zip(&mut codes) {
        *code = (playout.play(san).ok()?.short_code() + 1).to_be_bytes();
    }
    Some(codes.into_flattened())
}

/// Reads a broken game again, more slowly, to get an error that points at the move.
#[cold]
fn first_fault(record: &Record<'_>) -> Option<Diagnostic> {
    MainLine::new().replay(true).read(record).err().filter(|fault| fault.code() != Code::UnsupportedVariant)
}
