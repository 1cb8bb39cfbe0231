//! The names of tags.

use std::borrow::Cow;

use crate::values::{Date, Outcome};

/// The Seven Tag Roster, with what each says when nothing is known.
pub(crate) const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

/// Whether a tag says only that its value is unknown.
pub(crate) fn is_placeholder(tag: (&str, &str)) -> bool {
    tag.1 == "?" || ROSTER.contains(&tag)
}

const KNOWN: [&str; 66] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "FEN",
    "SetUp",
    "Variant",
    "Annotator",
    "BlackClock",
    "BlackElo",
    "BlackFideId",
    "BlackNA",
    "BlackRatingDiff",
    "BlackTeam",
    "BlackTitle",
    "BlackType",
    "BlackUSCF",
    "BlackUrl",
    "Board",
    "BroadcastURL",
    "ChapterName",
    "ChapterURL",
    "CurrentPosition",
    "ECO",
    "ECOUrl",
    "EndDate",
    "EndTime",
    "EventCountry",
    "EventDate",
    "EventRounds",
    "EventSponsor",
    "EventType",
    "GameId",
    "GameURL",
    "LichessURL",
    "Link",
    "Mode",
    "NIC",
    "Opening",
    "PlyCount",
    "Section",
    "Source",
    "SourceDate",
    "Stage",
    "StartTime",
    "StudyName",
    "SubVariation",
    "Termination",
    "Time",
    "TimeControl",
    "UTCDate",
    "UTCTime",
    "Variation",
    "WhiteClock",
    "WhiteElo",
    "WhiteFideId",
    "WhiteNA",
    "WhiteRatingDiff",
    "WhiteTeam",
    "WhiteTitle",
    "WhiteType",
    "WhiteUSCF",
    "WhiteUrl",
];

/// The tags that other programs need in their exact spelling are the first of `KNOWN`.
const ESSENTIAL: usize = 10;

/// The usual spellings of the tags of the standard and of the big sites. The list may grow.
pub fn known_tags() -> &'static [&'static str] {
    &KNOWN
}

/// Whether two names are the same but for letter case, `_` and `-`, as `white_elo` and `WhiteElo` are.
#[inline]
pub fn same_name(a: &str, b: &str) -> bool {
    let first_letter = |name: &str| name.bytes().next().filter(u8::is_ascii_alphabetic).map(|letter| letter | 0x20);
    // Most names differ in the first letter.
    first_letter(a).zip(first_letter(b)).is_none_or(|(a, b)| a == b)
        && (a.eq_ignore_ascii_case(b) || goes_on_after(a, b) == Some(false))
}

/// If `name` begins with `start` by the rule of [`same_name`], whether it has more.
pub(crate) fn goes_on_after(name: &str, start: &str) -> Option<bool> {
    let mut letters = folded(name);
    folded(start).all(|letter| letters.next() == Some(letter)).then(|| letters.next().is_some())
}

fn folded(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
}

/// The tag that a field is written as: a name with a capital as it is, a known tag in its usual
/// spelling, and any other in PascalCase.
///
/// ```
/// assert_eq!(notation_core::tag_name("utc_date"), "UTCDate");
/// assert_eq!(notation_core::tag_name("board_colour"), "BoardColour");
/// ```
pub fn tag_name(field: &str) -> Cow<'_, str> {
    if field.contains(|c: char| !c.is_ascii_lowercase() && c.is_uppercase()) {
        return field.into();
    }
    if let Some(known) = KNOWN.iter().find(|known| same_name(known, field)) {
        return Cow::Borrowed(known);
    }
    let letters = field.split(['_', '-']).flat_map(|word| word.chars().enumerate());
    letters.map(|(index, c)| if index == 0 { c.to_ascii_uppercase() } else { c }).collect()
}

/// Puts right the spellings that other programs depend on: of the essential names, the date and the result.
#[inline(always)]
pub(crate) fn standard_spelling<'a>(name: &'a str, value: &'a str) -> (&'a str, Cow<'a, str>) {
    let name = respelled_name(name.as_bytes()).unwrap_or(name);
    (name, respelled_value(name.as_bytes(), value).unwrap_or(value.into()))
}

/// Whether [`standard_spelling`] leaves a tag as it is.
#[inline(always)]
pub(crate) fn has_standard_spelling(name: &[u8], value: &str) -> bool {
    respelled_name(name).is_none() && respelled_value(name, value).is_none_or(|respelled| respelled == value)
}

#[inline(always)]
fn respelled_name(name: &[u8]) -> Option<&'static str> {
    for usual in &KNOWN[..ESSENTIAL] {
        if usual.as_bytes().eq_ignore_ascii_case(name) {
            return (usual.as_bytes() != name).then_some(usual);
        }
    }
    None
}

#[inline(always)]
fn respelled_value(name: &[u8], value: &str) -> Option<Cow<'static, str>> {
    match name {
        b"Date" if value.len() != 10 || value.as_bytes()[4] != b'.' => {
            value.parse().ok().map(|date: Date| date.to_string().into())
        }
        b"Result" => value.parse().ok().map(|outcome: Outcome| outcome.as_str().into()),
        _ => None,
    }
}
