//! What it took to turn text into UTF-8, and the signs that an encoding does not fit.

use super::Encoding;
use crate::code::Code;

/// How a game, or other text of an input, became UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recoding {
    /// It was UTF-8 or sound UTF-16, or no text in another encoding has been asked for.
    #[default]
    None,
    /// Some of it is not UTF-8, and was read in this encoding by a guess.
    Guessed(Encoding),
    /// It was read in the encoding that was chosen.
    Chosen(Encoding),
    /// Some of it does not seem to be in this encoding, which was chosen or which the input opened with.
    Doubtful(Encoding),
}

impl Recoding {
    /// Whether it happened before the input was split, so that [`Record::bytes`](crate::Record::bytes) are not the
    /// file's either.
    pub fn changes_bytes(self) -> bool {
        matches!(self, Recoding::Chosen(encoding) | Recoding::Doubtful(encoding) if !encoding.splits_as_ascii())
    }

    /// The code of the warning that a game gets for it.
    #[inline]
    pub(crate) fn warning(self) -> Option<Code> {
        match self {
            Recoding::None | Recoding::Chosen(_) => None,
            Recoding::Guessed(_) => Some(Code::GuessedEncoding),
            Recoding::Doubtful(_) => Some(Code::BadEncoding),
        }
    }

    /// Judges `text`, which came from a whole input in this encoding.
    pub(crate) fn of_transcoded(text: &str, encoding: Encoding) -> Recoding {
        let Some(start) = text.find(|character: char| !character.is_ascii()) else { return Recoding::None };
        match encoding.is_unicode() {
            _ if text.contains(char::REPLACEMENT_CHARACTER) => Recoding::Doubtful(encoding),
            true if encoding.hides_games_in(text) => Recoding::Doubtful(encoding),
            true => Recoding::None,
            false if encoding.was_utf8(&text[start..]) => Recoding::Doubtful(encoding),
            false => Recoding::Chosen(encoding),
        }
    }
}

impl Encoding {
    /// Whether the bytes that `text` was decoded from are valid UTF-8 too. Encoding is slow, so its start must do.
    fn was_utf8(self, text: &str) -> bool {
        let start: String = text.chars().take(32).collect();
        let (bytes, ..) = self.0.encode(&start);
        !bytes.is_ascii() && str::from_utf8(&bytes).err().is_none_or(|error| error.error_len().is_none())
    }

    /// Whether this is UTF-16, and `text` holds a game that was appended with one byte a letter. Each two of its bytes
    /// have then been read as one character, mostly a Chinese one.
    pub(crate) fn hides_games_in(self, text: &str) -> bool {
        if !self.is_unicode() || text.bytes().all(|byte| byte < 0xe3) {
            return false;
        }
        let to_bytes = if self.0 == encoding_rs::UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
        bytes.windows(4).any(|bytes| {
            let ends_tag = matches!(bytes, [b'"', b']', b'\n' | b'\r' | b' ', b'\n' | b'[' | b'1']);
            ends_tag || matches!(bytes, [b'1', b'.', b' ', b'a'..=b'h' | b'N'] | [b'1', b'.', b'a'..=b'h', b'3' | b'4'])
        })
    }
}

/// Whether UTF-16 stands in these bytes: four ASCII characters in a row, each with a zero beside it.
pub(crate) fn holds_utf16(bytes: &[u8]) -> bool {
    let is_wide = |bytes: &[u8]| bytes.chunks(2).all(|pair| matches!(pair, [b' '..=b'~', 0]));
    memchr::memchr(0, bytes).is_some() && bytes.windows(8).any(is_wide)
}
