//! The field names that are computed from a game rather than read from a tag.

use std::borrow::Cow;

use notation_core::{same_name, tag_name};

/// The list is closed: a new name would take a tag away from programs that exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Computed {
    OtherTags,
    Movetext,
    Moves,
    Plies,
    Clocks,
    Evals,
    UciMoves,
    Fens,
    FinalFen,
}

const NAMES: [(&str, Computed); 9] = [
    ("other_tags", Computed::OtherTags),
    ("movetext", Computed::Movetext),
    ("moves", Computed::Moves),
    ("plies", Computed::Plies),
    ("clocks", Computed::Clocks),
    ("evals", Computed::Evals),
    ("uci_moves", Computed::UciMoves),
    ("fens", Computed::Fens),
    ("final_fen", Computed::FinalFen),
];

/// In a list that is one string, this stands for a ply with no clock or evaluation.
pub(crate) const GAP: &str = "-";

impl Computed {
    pub fn named(field: &str) -> Option<Computed> {
        NAMES.into_iter().find(|(name, _)| same_name(name, field)).map(|(_, computed)| computed)
    }

    pub fn needs_main_line(self) -> bool {
        !matches!(self, Computed::OtherTags | Computed::Movetext)
    }

    pub fn needs_annotations(self) -> bool {
        matches!(self, Computed::Clocks | Computed::Evals)
    }

    pub fn needs_replay(self) -> bool {
        matches!(self, Computed::UciMoves | Computed::Fens | Computed::FinalFen)
    }
}

/// Whether a struct of this name takes tags. serde's forms of the standard library's types do not.
pub(crate) fn takes_tags(struct_name: &str) -> bool {
    !matches!(struct_name, "Duration" | "SystemTime")
}

/// Whether a field of the struct that `path` leads to is the struct's own tag: `white.name` is White.
pub(crate) fn is_own_tag(path: &[&str], field: &str) -> bool {
    !path.is_empty() && field.eq_ignore_ascii_case("name")
}

/// The name that a field of a nested struct would have in a flat one: `white_elo` for `white.elo`.
pub(crate) fn nested_name<'a>(path: &[&str], field: &'a str) -> Cow<'a, str> {
    if path.is_empty() {
        return field.into();
    }
    let names = || path.iter().copied().chain((!is_own_tag(path, field)).then_some(field));
    // A name with a capital is written as it is, so the others must get theirs here.
    match names().any(|name| name.contains(char::is_uppercase)) {
        true => names().map(tag_name).collect::<String>().into(),
        false => names().collect::<Vec<_>>().join("_").into(),
    }
}

/// The field that people often mean by a name that is no tag.
pub(crate) fn likely_meant(field: &str) -> Option<&'static str> {
    Some(match field {
        "outcome" | "winner" => "result",
        "tags" | "headers" => "other_tags",
        "san" | "sans" | "san_moves" | "mainline" | "main_line" => "moves",
        "uci" | "ucis" => "uci_moves",
        "positions" => "fens",
        "final_position" => "final_fen",
        "speed" => "time_control",
        _ => return None,
    })
}
