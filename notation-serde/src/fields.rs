//! The field names that are computed from a game rather than read from a tag.

use notation_core::same_name;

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
