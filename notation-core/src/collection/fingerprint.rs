use smallvec::SmallVec;

use super::evidence::{Evidence, KeyTags, hash};
use super::player::readings;
use super::remarks::survey;
use crate::{Code, Diagnostic, MainLine, Position, Record, San, is_unknown};

/// What a [`Deduper`](super::Deduper) needs to know of a game. It can be taken on any thread.
#[derive(Clone, Debug)]
pub struct Fingerprint {
    /// For each way to read the names: a hash of the start and the families, and the other tags.
    pub(super) readings: SmallVec<[(u64, Evidence); 1]>,
    /// The main line, in which no move begins with two zero bytes.
    pub(super) moves: Vec<u8>,
    pub(super) plies: usize,
    /// Of copies with the same moves, the one for which this is greatest is kept.
    pub(super) fullness: u64,
    /// The same for two games only if their tags and notes are.
    pub(super) wording: u64,
    /// A hash of what an annotator wrote; 0 if there is nothing.
    pub(super) remarks: u64,
    /// The number of clocks, evaluations and the like.
    pub(super) commands: usize,
}

impl Fingerprint {
    /// Plays the game, so that the spelling of moves does not count. The moves of a variant
    /// that is not played are taken as they are written.
    ///
    /// # Errors
    ///
    /// If the game's text or one of its moves is broken.
    pub fn from_record(record: &Record<'_>) -> Result<Fingerprint, Diagnostic> {
        let (sans, remarks) = survey(record).map_err(|fault| first_fault(record).unwrap_or(fault))?;
        let (start, moves) = match record.start_position() {
            Ok(start) => {
                let illegal = || record.error(Code::IllegalMove, "the main line cannot be played");
                (hash(start.key()), played(start, &sans).ok_or_else(|| first_fault(record).unwrap_or_else(illegal))?)
            }
            Err(error) if error.code() == Code::UnsupportedVariant => {
                let codes = sans.iter().flat_map(|san| (san.bits() | 1 << 31).to_be_bytes());
                (hash((record.tag("Variant").map(str::to_lowercase), record.tag("FEN"))), codes.collect())
            }
            Err(error) => return Err(error),
        };

        let outcome = record.outcome();
        let notes = if remarks.comments > 0 || remarks.len > 0 { record.movetext() } else { "" };
        let (mut wording, mut tag_bytes, mut tags) = (hash((notes, outcome)), 0, KeyTags::default());
        for (name, value) in record.tags().filter(|(_, value)| !is_unknown(value)) {
            // A sum, because the order of tags does not count.
            wording = wording.wrapping_add(hash((name, value)));
            tag_bytes += name.len() + value.len();
            tags.offer(name, value);
        }

        let evidence = Evidence::new(&tags, outcome);
        let [whites, blacks] = tags.players().map(readings);
        let mut readings = SmallVec::new();
        for &white in &whites {
            for &black in &blacks {
                readings.push((hash((start, white.family, black.family)), evidence.with_players([white, black])));
            }
        }
        let fields =
            [(remarks.len, 27), (remarks.comments, 20), (usize::from(evidence.has_result()), 1), (tag_bytes, 16)];
        let fullness = fields.iter().fold(0, |all, &(value, bits)| all << bits | value.min((1 << bits) - 1) as u64);
        Ok(Fingerprint {
            readings,
            moves,
            plies: sans.len(),
            fullness,
            wording,
            remarks: remarks.digest,
            commands: remarks.commands,
        })
    }
}

/// Two bytes for each move; `None` if one is illegal.
fn played(mut position: Position, sans: &[San]) -> Option<Vec<u8>> {
    let mut codes = vec![[0; 2]; sans.len()];
    for (&san, code) in sans.iter().zip(&mut codes) {
        let played = position.play_well_marked(san).or_else(|| position.play_san(san).ok())?;
        *code = (played.short_code() + 1).to_be_bytes();
    }
    Some(codes.into_flattened())
}

/// Reads a broken game again, the way that knows where each move is written.
#[cold]
fn first_fault(record: &Record<'_>) -> Option<Diagnostic> {
    MainLine::new().replay(true).read(record).err().filter(|fault| fault.code() != Code::UnsupportedVariant)
}
