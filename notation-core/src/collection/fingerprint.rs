use smallvec::SmallVec;

use super::evidence::{Evidence, hash};
use super::player::readings;
use crate::{Code, Diagnostic, MainLine, Record, is_unknown};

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
}

impl Fingerprint {
    /// Plays the main line, so that the spelling of moves does not count. It is an error if it is
    /// broken. The moves of a variant that is not played are taken as they are written.
    pub fn of(record: &Record<'_>) -> Result<Fingerprint, Diagnostic> {
        let mut line = MainLine::new().replay(true);
        let (start, moves) = match line.read(record) {
            Ok(()) => {
                let codes: Vec<_> = line.moves().iter().map(|played| (played.short_code() + 1).to_be_bytes()).collect();
                (hash(line.start().key()), codes.into_flattened())
            }
            Err(error) if error.code() == Code::UnsupportedVariant => {
                line = MainLine::new();
                line.read(record)?;
                let codes = line.sans().iter().flat_map(|san| (san.bits() | 1 << 31).to_be_bytes());
                (hash((record.tag("Variant").map(str::to_lowercase), record.tag("FEN"))), codes.collect())
            }
            Err(error) => return Err(error),
        };

        let evidence = Evidence::of(record);
        let [whites, blacks] = ["White", "Black"].map(|tag| readings(record.tag(tag).unwrap_or_default()));
        let pairs = whites.iter().flat_map(|&white| blacks.iter().map(move |&black| [white, black]));
        let readings = pairs.map(|pair| (hash((start, pair.map(|name| name.family))), evidence.with_players(pair)));

        let notes = annotated_movetext(record);
        let (mut wording, mut tag_bytes) = (hash((notes, record.outcome())), 0);
        for (name, value) in record.tags().filter(|(_, value)| !is_unknown(value)) {
            // A sum, because the order of tags does not count.
            wording = wording.wrapping_add(hash((name, value)));
            tag_bytes += name.len() + value.len();
        }
        let note_bytes = notes.iter().fold(0u32, |count, &byte| count.wrapping_add(u32::from(byte > b' ')));
        let fullness = u64::from(note_bytes) << 32 | u64::from(evidence.has_result()) << 31 | tag_bytes as u64;
        Ok(Fingerprint { readings: readings.collect(), moves, plies: line.len(), fullness, wording })
    }
}

/// The movetext if it has a comment, a variation or a glyph, and otherwise nothing.
fn annotated_movetext<'a>(record: &Record<'a>) -> &'a [u8] {
    let text = record.movetext().as_bytes();
    let note = memchr::memchr3(b'{', b'(', b'$', text).or_else(|| memchr::memchr3(b';', b'!', b'?', text));
    if note.is_some() { text } else { &[] }
}
