//! Tells PGN from positions. Refuses input that is neither, and says what it looks like.

use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::split::{BOM, LOOK_AHEAD, LineKind, NeedMoreInput, SegmentKind, Splitter, Window, is_binary};

/// Input that has this much free text before any game is refused.
const LONGEST_PREFACE: usize = 1 << 20;

/// Text with no game in it is a file of positions if one stands among its first lines, after a title or a header.
const LONGEST_HEADING: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    /// Games, with nothing before the first.
    FirstGame,
    Games,
    Positions,
}

const EXPORT: &str = "export the games as PGN from the program that made it";
const UNPACK: &str = "unpack it first";
const SAVE_AS_TEXT: &str = "save it as plain text";

/// First bytes in lower case, what they mean, and advice.
const SIGNATURES: [(&[u8], &str, &str); 14] = [
    (b"<!doctype html", "an HTML page", "the download may have failed, or saved the page and not the file"),
    (b"<html", "an HTML page", "the download may have failed, or saved the page and not the file"),
    (b"<?xml", "an XML document", EXPORT),
    (b"%pdf-", "a PDF document", SAVE_AS_TEXT),
    (b"{\\rtf", "an RTF document", SAVE_AS_TEXT),
    (b"\xd0\xcf\x11\xe0", "a Word or Excel document", SAVE_AS_TEXT),
    (b"\0\0\x2c\0\x2e\x01", "a ChessBase database", EXPORT),
    (b"\0\0\x24\0\x2e\x01", "a ChessBase database", EXPORT),
    (b"scid.s", "a Scid database", EXPORT),
    (b"sqlite format 3", "an SQLite database", EXPORT),
    (b"par1", "a Parquet table", EXPORT),
    (b"rar!\x1a", "a RAR archive", UNPACK),
    (b"\x89png", "a PNG image", EXPORT),
    (b"\xff\xd8\xff", "a JPEG image", EXPORT),
];

const CHESSBASE_EXTENSIONS: [&str; 8] = [".cbh", ".cbv", ".cbg", ".cbz", ".cbf", ".cbone", ".2cbh", ".ctg"];

/// Judges the start of the input. Asks for more until a game starts, or until the text is clearly not PGN.
pub(super) fn sniff(start: Window<'_>, name: Option<&str>) -> Result<Result<Content, Diagnostic>, NeedMoreInput> {
    start.at(64)?;
    if start.bytes.starts_with(b"[Event \"") && start.ending_at(2 * LOOK_AHEAD).tag_pair(0)?.is_some() {
        return Ok(Ok(Content::FirstGame));
    }
    let text = start.bytes.strip_prefix(BOM).unwrap_or(start.bytes).trim_ascii_start();
    let opens_with =
        |signature: &[u8]| text.get(..signature.len()).is_some_and(|text| text.eq_ignore_ascii_case(signature));
    if let Some((_, what, advice)) = SIGNATURES.iter().find(|(signature, ..)| opens_with(signature)) {
        return Ok(Err(refusal(what, advice)));
    }
    if start.ending_at(LONGEST_PREFACE).opens_with_position()? {
        return Ok(Ok(Content::Positions));
    }
    let (mut splitter, mut position) = (Splitter::new(LONGEST_PREFACE), 0);
    while position < LONGEST_PREFACE && !splitter.is_at_game() {
        let before = position;
        match splitter.next(start, &mut position, &mut Vec::new()) {
            Ok(Some(segment)) if matches!(segment.kind, SegmentKind::Text { .. }) => {}
            Ok(None) => break,
            Err(NeedMoreInput) if !splitter.is_at_game() => return Err(NeedMoreInput),
            _ => return judge_game(start, before, name),
        }
    }
    if splitter.is_at_game() {
        return judge_game(start, position, name);
    }
    Ok(if !splitter.has_seen_prose() {
        Ok(Content::Games)
    } else if LineKind::of_lines(&start.bytes[..position]).take(LONGEST_HEADING).any(|kind| kind == LineKind::Position)
    {
        Ok(Content::Positions)
    } else {
        Err(describe(text, name.unwrap_or_default()))
    })
}

/// After binary data, what looks like the start of a game may be chance. Only a run of tags is proof.
fn judge_game(
    start: Window<'_>,
    game: usize,
    name: Option<&str>,
) -> Result<Result<Content, Diagnostic>, NeedMoreInput> {
    // Zeros are not counted, since they also pad text, as in a tar archive.
    if start.bytes[..game].iter().filter(|&&byte| byte != 0 && is_binary(byte)).count() <= 8 + game / 32 {
        return Ok(Ok(Content::Games));
    }
    let mut no_run_before = 0;
    for index in memchr::memchr_iter(b'[', start.ending_at(LONGEST_PREFACE).bytes) {
        if index >= no_run_before {
            match start.run(index)? {
                Ok(()) => return Ok(Ok(Content::Games)),
                Err(scanned) => no_run_before = scanned,
            }
        }
    }
    start.at(LONGEST_PREFACE)?;
    Ok(Err(describe(start.bytes, name.unwrap_or_default())))
}

fn describe(text: &[u8], name: &str) -> Diagnostic {
    let sample = &text[..text.len().min(64)];
    if CHESSBASE_EXTENSIONS.iter().any(|extension| name.to_ascii_lowercase().ends_with(extension)) {
        refusal("a ChessBase database", EXPORT)
    } else if sample.iter().copied().any(is_binary) {
        refusal("binary data", EXPORT)
    } else if sample.starts_with(b"{\"") || sample.starts_with(b"[{") {
        refusal("JSON", "`notation convert --to pgn` reads it")
    } else if sample.starts_with(b"<") {
        refusal("HTML or XML", EXPORT)
    } else {
        refusal("text with no game in it", "a game starts with tags such as [Event \"?\"], or with `1. e4`")
    }
}

fn refusal(what: &str, advice: &str) -> Diagnostic {
    Diagnostic::new(Code::NotPgn, format!("this is not PGN: it looks like {what}")).with_hint(advice)
}
