use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use crate::chess::PieceLetters;
use crate::simd::HighBytes;
use crate::text::ParseError;

/// A guess needs no more letters once one alphabet is this far ahead.
const CLEAR_LEAD: u64 = 100;

const ASCII: u8 = 1;
const HIGH: u8 = 2;
/// A Russian piece letter, which stands before a Latin square: К, Ф, Л, С, or the р of Кр.
const PIECE: u8 = 4;

/// What kind of letter each byte may be.
static LETTERS: [u8; 256] = {
    let (mut kinds, mut byte) = ([0; 256], 0);
    while byte < 256 {
        kinds[byte] = match byte as u8 {
            b'A'..=b'Z' | b'a'..=b'z' => ASCII,
            0xca | 0xd4 | 0xcb | 0xd1 | 0xf0 => HIGH | PIECE,
            // Below 0xc0 lie Ё and the letters of Ukrainian.
            0xa8 | 0xaa | 0xaf | 0xb2 | 0xb3 | 0xb8 | 0xba | 0xbf..=0xd6 | 0xd8.. => HIGH,
            _ => 0,
        };
        byte += 1;
    }
    kinds
};

/// A text encoding. It parses from any label that browsers know, such as `cp1250` or `koi8-r`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Encoding {
    /// UTF-8.
    pub const UTF_8: Encoding = Encoding(encoding_rs::UTF_8);
    /// Western European text, a superset of the standard's ISO 8859-1.
    pub const WINDOWS_1252: Encoding = Encoding(encoding_rs::WINDOWS_1252);
    /// Cyrillic text.
    pub const WINDOWS_1251: Encoding = Encoding(encoding_rs::WINDOWS_1251);

    /// Whether every byte below 128 is ASCII, so that games can be split before they are decoded.
    pub(crate) fn splits_as_ascii(self) -> bool {
        self == Encoding::UTF_8 || self.0.is_single_byte()
    }

    /// Whether it can spell U+FFFD, which a decoder also puts for bytes that make no sense.
    pub(crate) fn is_unicode(self) -> bool {
        self.0.output_encoding() == encoding_rs::UTF_8
    }

    pub(crate) fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.0.decode_without_bom_handling(bytes).0
    }

    /// For each byte, in an encoding with one byte a character: up to three bytes of UTF-8, and how many.
    pub(crate) fn characters(self) -> [[u8; 4]; 256] {
        let bytes: Vec<u8> = (0..=0xff).collect();
        let text = self.decode(&bytes);
        let mut characters = text.chars();
        std::array::from_fn(|_| {
            let mut spelled = [0; 4];
            spelled[3] = characters.next().unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut spelled).len() as u8;
            spelled
        })
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }

    /// UTF-16, told by its byte-order mark or by ASCII text with a zero beside every letter.
    pub(crate) fn detect_utf16(start: &[u8]) -> Option<Encoding> {
        match start {
            [0xff, 0xfe, ..] | [1..=0x7e, 0, 9..=0x7e, 0, ..] => Some(Encoding(encoding_rs::UTF_16LE)),
            [0xfe, 0xff, ..] | [0, 1..=0x7e, 0, 9..=0x7e, ..] => Some(Encoding(encoding_rs::UTF_16BE)),
            _ => None,
        }
    }

    /// Tells Windows-1251 from Windows-1252.
    ///
    /// Cyrillic letters stand beside each other, and accented Latin ones beside ASCII letters. That
    /// holds even for one short name, where statistical detectors have too little to go on.
    pub(crate) fn guess(bytes: &[u8], high: &HighBytes, pieces: PieceLetters) -> Encoding {
        let (mut cyrillic, mut latin) = (0u64, 0u64);
        for run in high.runs() {
            let (index, len) = (run.start, run.len());
            if cyrillic.abs_diff(latin) >= CLEAR_LEAD {
                break;
            }
            // A word in valid UTF-8 says nothing of the rest.
            if len == 1 || bytes[index + 1] & 0xc0 != 0x80 || str::from_utf8(&bytes[index..index + len]).is_err() {
                for at in index.saturating_sub(1)..(index + len).min(bytes.len() - 1) {
                    let (first, second) = (LETTERS[usize::from(bytes[at])], LETTERS[usize::from(bytes[at + 1])]);
                    let is_piece = first & PIECE != 0 && bytes.get(at + 2).is_some_and(u8::is_ascii_digit);
                    let is_cyrillic = (first & second & HIGH != 0) | is_piece;
                    cyrillic += u64::from(is_cyrillic);
                    latin += u64::from(!is_cyrillic & ((first | second) & (HIGH | ASCII) == HIGH | ASCII));
                }
            }
        }
        if cyrillic > latin || pieces == PieceLetters::Russian {
            Encoding::WINDOWS_1251
        } else {
            Encoding::WINDOWS_1252
        }
    }
}

impl FromStr for Encoding {
    type Err = ParseError;

    fn from_str(label: &str) -> Result<Encoding, ParseError> {
        // People write `latin-1` and `utf16` too.
        let spellings =
            [label.to_owned(), label.replace(['-', '_'], ""), label.to_lowercase().replace("utf16", "utf-16")];
        let found =
            spellings.iter().find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()));
        found
            .map(Encoding)
            .ok_or_else(|| ParseError::new(label, "a known encoding", "try utf-8, windows-1252 or windows-1251"))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

crate::text::debug_as_display!(Encoding);
