//! Every way in which people spell a move. The lexer comes here when a word is not plain SAN.

use super::{CastlingSide, File, PieceLetters, Rank, Role, San, Square, Suffix};

pub(crate) const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];
const CHECK_MARKS: [(&str, Suffix); 5] =
    [("#", Suffix::Mate), ("++", Suffix::Check), ("+", Suffix::Check), ("†", Suffix::Check), ("‡", Suffix::Mate)];

const CAPTURE_MARKS: [char; 5] = ['x', 'X', ':', '×', 'х'];
const CASTLING_RINGS: [char; 4] = ['O', '0', 'o', 'О'];

/// A move in English with its marks, and nothing after them.
pub(super) fn whole_move(text: &str) -> Option<San> {
    let (san, rest) = strip_any_move(text.trim(), PieceLetters::English)?;
    let (suffix, rest) = check_marks(rest).next().unwrap_or((Suffix::None, rest));
    let rest = strip_en_passant(rest.trim_start()).unwrap_or(rest);
    rest.is_empty().then(|| san.marked(suffix))
}

/// The move that `text` opens with, without its check mark, and the rest.
pub(crate) fn strip_move(text: &str, letters: PieceLetters) -> Option<(San, &str)> {
    match text.as_bytes() {
        [b'1'..=b'9', ..] => None,
        [b'a'..=b'h', ..] | [b'A'..=b'N' | b'P'..=b'Y', b'a'..=b'h' | b'x', ..] => strip_step(text, letters),
        _ => strip_null(text)
            .or_else(|| strip_castling(text))
            .or_else(|| strip_drop(text))
            .or_else(|| strip_step(text, letters)),
    }
}

/// As [`strip_move`], or a pawn's capture as two files, such as `de`. That is also a word, so it starts no game.
pub(crate) fn strip_any_move(text: &str, letters: PieceLetters) -> Option<(San, &str)> {
    strip_move(text, letters).or_else(|| {
        let (from, rest) = strip_file(text)?;
        let (to, rest) = strip_file(rest.strip_prefix(CAPTURE_MARKS).unwrap_or(rest))?;
        let san = (from.index().abs_diff(to.index()) == 1).then(|| San::new_capture_by_files(from, to))?;
        Some(match strip_promotion(rest, Square::A8, letters) {
            Some((promotion, rest)) => (san.promoting(Some(promotion)), rest),
            None => (san, strip_en_passant(rest).unwrap_or(rest)),
        })
    })
}

/// Each check mark that `text` could open with, the longest first, and the rest.
pub(crate) fn check_marks(text: &str) -> impl Iterator<Item = (Suffix, &str)> {
    CHECK_MARKS.iter().filter_map(move |&(mark, suffix)| Some((suffix, text.strip_prefix(mark)?)))
}

#[inline]
pub(crate) fn strip_en_passant(text: &str) -> Option<&str> {
    if !matches!(text.as_bytes(), [b'e', b'.' | b'p', ..] | [b'(', b'e', ..]) {
        return None;
    }
    ["e.p.", "e. p.", "e.p", "ep.", "ep", "(e.p.)", "(e. p.)", "(e.p)", "(ep)"]
        .iter()
        .find_map(|mark| text.strip_prefix(mark))
}

fn strip_castling<'t>(text: &'t str) -> Option<(San, &'t str)> {
    let first = text.chars().next()?;
    let strip_joined_ring = |text: &'t str| match text.strip_prefix(DASHES) {
        Some(rest) => rest.strip_prefix(CASTLING_RINGS),
        // Zeros with no dash are castling only by themselves: `O-O0-1` ends with a result.
        None => text
            .strip_prefix('O')
            .or_else(|| text.strip_prefix('0').filter(|rest| first == '0' && !rest.starts_with(['-', '.']))),
    };
    let rest = strip_joined_ring(text.strip_prefix(CASTLING_RINGS)?)?;
    Some(match strip_joined_ring(rest) {
        Some(rest) => (San::new_castling(CastlingSide::Queenside), rest),
        None => (San::new_castling(CastlingSide::Kingside), rest),
    })
}

fn strip_null(text: &str) -> Option<(San, &str)> {
    let len = match text.as_bytes() {
        [b'0', b'0', b'0', b'0', ..] | [b'@', b'@', b'@', b'@', ..] => 4,
        [b'-', b'-', b'-', ..] => 3,
        [b'-', b'-', ..] | [b'Z', b'0', ..] => 2,
        _ => return None,
    };
    Some((San::NULL, &text[len..]))
}

fn strip_drop(text: &str) -> Option<(San, &str)> {
    let (role, rest) = match text.strip_prefix('@') {
        Some(rest) => (Role::Pawn, rest),
        None if text.as_bytes().first().is_some_and(u8::is_ascii) => {
            (Role::from_letter(text.chars().next()?)?, text[1..].strip_prefix('@')?)
        }
        None => {
            PieceLetters::Figurines.strip_role(text).and_then(|(role, rest)| Some((role, rest.strip_prefix('@')?)))?
        }
    };
    let (to, rest) = strip_square(rest)?;
    Some((San::new_drop(role, to), rest))
}

fn strip_step(text: &str, letters: PieceLetters) -> Option<(San, &str)> {
    let (named, text) = letters.strip_role(text).map_or((None, text), |(role, rest)| (Some(role), rest));
    let shapes = [(true, true), (true, false), (false, true), (false, false)];
    shapes.into_iter().find_map(|(has_file, has_rank)| {
        let (file, rest) =
            if has_file { strip_file(text).map(|(file, rest)| (Some(file), rest))? } else { (None, text) };
        let (rank, rest) =
            if has_rank { strip_rank(rest).map(|(rank, rest)| (Some(rank), rest))? } else { (None, rest) };
        let after_mark = rest.strip_prefix(CAPTURE_MARKS);
        let (to, after) = strip_square(after_mark.or_else(|| rest.strip_prefix(DASHES)).unwrap_or(rest))?;
        // `♙e2e4` prints as `e2e4`, so it is that move.
        let role = named.filter(|&role| role != Role::Pawn).or((!has_file || !has_rank).then_some(Role::Pawn));
        if role == Some(Role::Pawn) && !has_file && (has_rank || strip_square(rest).is_none()) {
            return None;
        }
        // Old books put the capture mark last: `Nf3:`.
        let after_colon = after.strip_prefix(':').filter(|_| has_file || role != Some(Role::Pawn));
        let san = San::new(role, file, rank, after_mark.or(after_colon).is_some(), to);
        let after = after_colon.unwrap_or(after);
        if !matches!(role, None | Some(Role::Pawn)) {
            return Some((san, after));
        }
        Some(match strip_promotion(after, to, letters) {
            Some((promotion, after)) => (san.promoting(Some(promotion)), after),
            None => (san, strip_en_passant(after).unwrap_or(after)),
        })
    })
}

/// `=Q`, `Q`, `(Q)`, `/Q`, or UCI's `q`.
fn strip_promotion(text: &str, to: Square, letters: PieceLetters) -> Option<(Role, &str)> {
    if !matches!(to.rank().index(), 0 | 7) {
        return None;
    }
    let (role, rest) = if let Some(inner) = text.strip_prefix('(') {
        letters.strip_role(inner).and_then(|(role, rest)| Some((role, rest.strip_prefix(')')?)))?
    } else {
        let text = text.strip_prefix(['=', '/']).unwrap_or(text);
        let small = || text.chars().next().filter(char::is_ascii_lowercase);
        letters.strip_role(text).or_else(|| Some((Role::from_letter(small()?.to_ascii_uppercase())?, &text[1..])))?
    };
    (role != Role::Pawn).then_some((role, rest))
}

#[inline]
fn strip_square(text: &str) -> Option<(Square, &str)> {
    let (file, rest) = strip_file(text)?;
    let (rank, rest) = strip_rank(rest)?;
    Some((Square::new(file, rank), rest))
}

#[inline]
fn strip_file(text: &str) -> Option<(File, &str)> {
    let mut chars = text.chars();
    let letter = match chars.next()? {
        // Cyrillic letters that look like the Latin ones.
        'а' => b'a',
        'с' => b'c',
        'е' => b'e',
        letter => u8::try_from(letter).ok()?,
    };
    Some((File::from_ascii(letter)?, chars.as_str()))
}

#[inline]
fn strip_rank(text: &str) -> Option<(Rank, &str)> {
    Some((Rank::from_ascii(text.bytes().next()?)?, &text[1..]))
}
