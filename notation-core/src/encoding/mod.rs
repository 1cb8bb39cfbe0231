//! Text encodings.

mod guess;
mod recoding;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

pub(crate) use guess::Guesser;
pub use recoding::Recoding;
pub(crate) use recoding::holds_utf16;

use crate::text::ParseError;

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

    /// UTF-16, told by its byte-order mark or by ASCII text with a zero beside every letter.
    pub(crate) fn detect_utf16(start: &[u8]) -> Option<Encoding> {
        match start {
            [0xff, 0xfe, ..] | [1..=0x7e, 0, 9..=0x7e, 0, ..] => Some(Encoding(encoding_rs::UTF_16LE)),
            [0xfe, 0xff, ..] | [0, 1..=0x7e, 0, 9..=0x7e, ..] => Some(Encoding(encoding_rs::UTF_16BE)),
            _ => None,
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
