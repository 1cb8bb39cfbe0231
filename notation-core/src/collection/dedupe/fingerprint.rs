//! Reduces a game to what is needed to find its copies.

use smallvec::SmallVec;

use super::annotations::read_annotated;
use super::identity::{Identity, IdentityBuilder};
use crate::chess::{Playout, Position, San};
use crate::code::Code;
use crate::collection::hash::hash;
use crate::collection::player::parse_name;
use crate::diagnostic::Diagnostic;
use crate::main_line::MainLine;
use crate::record::Record;
use crate::record::setup::is_teaching_diagram;
use crate::text::is_unknown;

/// What a [`Deduper`](super::Deduper) needs to know of a game. It can be taken on any thread.
#[derive(Clone, Debug)]
pub struct Fingerprint {
    /// For each way to parse the names: a hash of the start and the family names, and the other tags.
    pub(super) identities: SmallVec<[(u64, Identity); 1]>,
    /// The main line, in which no move begins with two zero bytes.
    pub(super) moves: Vec<u8>,
    pub(super) plies: usize,
    /// Of copies with the same moves, the one for which this is greatest is kept.
    pub(super) fullness: u64,
    /// The same for two games only if their tags and notes are.
    pub(super) digest: u64,
    /// A hash of each note and its place.
    pub(super) notes: Vec<[u8; 8]>,
}

impl Fingerprint {
    /// Plays the game, so that the spelling of moves does not count. The moves of a variant
    /// that is not played are taken as they are written.
    ///
    /// # Errors
    ///
    /// If the game's text or one of its moves is broken.
    pub fn from_record(record: &Record<'_>) -> Result<Fingerprint, Diagnostic> {
        let (sans, annotations) = read_annotated(record).map_err(|fault| first_fault(record).unwrap_or(fault))?;
        let (start, moves) = match record.start_position() {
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

        let outcome = record.outcome();
        // Sums, because the order of tags and notes does not count.
        let mut digest = annotations.notes.iter().fold(hash(outcome), |sum, &note| sum.wrapping_add(note));
        let (mut tag_bytes, mut builder) = (0, IdentityBuilder::default());
        for (name, value) in record.tags().filter(|(_, value)| !is_unknown(value)) {
            digest = digest.wrapping_add(hash((name, value)));
            tag_bytes += name.len() + value.len();
            builder.add(name, value);
        }

        // The spelling of a line of EPD does not count, and an operation with no operand does.
        if let Some(Ok(epd)) = record.is_position().then(|| record.to_epd()) {
            let operations = epd.operations().filter(|(opcode, _)| !matches!(*opcode, "hmvc" | "fmvn"));
            let counters = (epd.position().halfmove_clock(), epd.position().fullmove_number());
            digest = operations.map(hash).fold(hash(counters), u64::wrapping_add);
            tag_bytes = 0;
        }

        let (players, tags) = builder.finish(outcome);
        let [whites, blacks] = players.map(parse_name);
        let mut identities = SmallVec::new();
        for white in &whites {
            for black in &blacks {
                identities
                    .push((hash((start, white.family, black.family)), Identity::new(tags.clone(), [white, black])));
            }
        }
        let (written, notes) = (annotations.annotator_bytes, annotations.notes);
        let fields = [(written, 27), (notes.len(), 20), (usize::from(tags.has_result()), 1), (tag_bytes, 16)];
        let fullness = fields.iter().fold(0, |all, &(value, bits)| all << bits | value.min((1 << bits) - 1) as u64);
        let notes = notes.into_iter().map(u64::to_ne_bytes).collect();
        Ok(Fingerprint { identities, moves, plies: sans.len(), fullness, digest, notes })
    }

    pub(super) fn has_result(&self) -> bool {
        self.identities.iter().any(|(_, identity)| identity.tags.has_result())
    }

    /// From now on it is compared only with games that were given the same key.
    pub(super) fn confine_to(&mut self, key: u64) {
        self.identities.iter_mut().for_each(|(group, _)| *group = hash((*group, key)));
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
