//! Tells whether a file in a folder or an archive holds games, from its name and its first bytes.

use std::borrow::Cow;

use crate::encoding::Encoding;
use crate::split::{Segment, SegmentKind, Splitter, TagSpan, Window, is_binary};

/// How much of a file is looked at.
pub(super) const SAMPLE_LEN: usize = 64 << 10;

/// The extensions that may follow a file's own.
const COMPRESSED: [&str; 5] = ["gz", "bz2", "zst", "zstd", "xz"];
/// Files in which any text may come before the games. The first is for a name with no extension.
const PLAIN_TEXT: [&str; 3] = ["", "txt", "text"];
const TAR: [&str; 4] = ["tar", "tgz", "tbz2", "txz"];
const PACKED: [&str; 7] = ["zip", "7z", "rar", "lz4", "lz", "lzma", "br"];
const DATABASES: [&str; 9] = ["cbh", "cbv", "cbz", "cbf", "cbone", "2cbh", "si4", "si5", "parquet"];
const TABLES: [&str; 5] = ["csv", "tsv", "json", "jsonl", "ndjson"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contents {
    Games,
    Positions,
    /// An archive that is not opened.
    Packed,
    /// Games that are not PGN, as in a database or a table, or that lie within another kind of document.
    OtherFormat,
    Nothing,
}

/// A file's name in lower case, without its folders or the extension of its compression.
struct Name(String);

impl Name {
    fn of(path: &str) -> Name {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
        Name(
            name.rsplit_once('.').filter(|(_, last)| COMPRESSED.contains(last)).map_or(&*name, |(stem, _)| stem).into(),
        )
    }

    fn ends_in(&self, extensions: &[&str]) -> bool {
        extensions.contains(&self.0.rsplit_once('.').map_or("", |(_, extension)| extension))
    }

    fn is_text(&self) -> bool {
        self.ends_in(&PLAIN_TEXT) && !self.0.starts_with("readme") || self.0.contains(".pgn")
    }

    /// macOS keeps the attributes of `a.pgn` in `._a.pgn`.
    fn is_attributes(&self) -> bool {
        self.0.starts_with("._")
    }
}

pub(super) fn is_named_pgn(path: &str) -> bool {
    Name::of(path).ends_in(&["pgn"])
}

pub(crate) fn is_named_tar(path: &str) -> bool {
    Name::of(path).ends_in(&TAR)
}

/// Whether a file that cannot be looked into must be reported, going by its name.
pub(super) fn may_be_pgn(path: &str) -> bool {
    let name = Name::of(path);
    !name.is_attributes() && (name.is_text() || name.ends_in(&TAR) || name.ends_in(&PACKED))
}

impl Contents {
    /// `sample` is the start of the file, decompressed.
    pub fn of(path: &str, sample: &[u8]) -> Contents {
        let name = Name::of(path);
        let names_moves = || sample.split(|byte| !byte.is_ascii_alphabetic()).any(is_name_for_moves);
        match () {
            () if name.is_attributes() => Contents::Nothing,
            () if name.ends_in(&["pgn"]) => Contents::Games,
            () if name.ends_in(&PACKED) => Contents::Packed,
            () if name.ends_in(&DATABASES) || name.ends_in(&TABLES) && names_moves() => Contents::OtherFormat,
            () => {
                let text = Encoding::detect_utf16(sample).map(|utf16| utf16.0.decode(sample).0).map(Cow::into_owned);
                Contents::of_text(&name, text.as_ref().map_or(sample, |text| text.as_bytes()))
            }
        }
    }

    fn of_text(name: &Name, text: &[u8]) -> Contents {
        if Window::whole(text).opens_with_position().unwrap_or(false) {
            return Contents::Positions;
        }
        let (mut splitter, mut position, mut tags) = (Splitter::new(text.len()), 0, Vec::new());
        let (mut follows_prose, mut game_bytes) = (false, 0);
        while let Ok(Some(segment)) = splitter.next(Window::whole(text), &mut position, &mut tags) {
            if is_surely_game(text, &segment, &tags, follows_prose) {
                let is_amid_text = || name.is_text() && !text[..segment.bytes.start].iter().copied().any(is_binary);
                if !follows_prose || name.ends_in(&TAR) || game_bytes == 0 && is_amid_text() {
                    return Contents::Games;
                }
                game_bytes += segment.bytes.len();
            }
            follows_prose |= !matches!(segment.kind, SegmentKind::Text { warn: false, .. });
        }
        // A manual or a program may quote a game, but is mostly something else.
        if 2 * game_bytes > text.len() { Contents::OtherFormat } else { Contents::Nothing }
    }
}

fn is_name_for_moves(word: &[u8]) -> bool {
    ["moves", "movetext", "pgn"].iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
}

/// Other text can pass for a game: `[remote "origin"]` in a file of settings, or a line about `1. e4`.
fn is_surely_game(text: &[u8], segment: &Segment, tags: &[TagSpan], follows_prose: bool) -> bool {
    let SegmentKind::Game { ending, .. } = segment.kind else { return false };
    let is_chess_tag = |tag: &TagSpan| {
        let name = &text[segment.bytes.start..][tag.name.0 as usize..tag.name.1 as usize];
        ["Event", "White", "Black", "FEN"].iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
    };
    let tags = &tags[segment.tags.clone()];
    ending.has_result() || tags.iter().any(is_chess_tag) || tags.is_empty() && !follows_prose
}
