//! The outlines of the pieces, as SVG paths in a square of 100 units.

use crate::chess::Role;

/// One piece, painted in this order.
pub(super) struct Drawing {
    /// Filled and outlined, from back to front.
    pub(super) shapes: &'static [&'static str],
    /// Lines in a colour that stands out from the fill.
    pub(super) details: &'static str,
}

const FOOT: &str = "M24 87v-5q0-6 6-6h40q6 0 6 6v5z";

pub(super) fn drawing(role: Role) -> Drawing {
    match role {
        Role::Pawn => Drawing {
            shapes: &[
                "M43 50q0 17-9 27h32q-9-10-9-27z",
                "M50 21a12 12 0 1 0 .01 0z",
                "M40 44h20a3.5 3.5 0 0 1 0 7H40a3.5 3.5 0 0 1 0-7z",
                "M28 87v-4q0-7 7-7h30q7 0 7 7v4z",
            ],
            details: "",
        },
        Role::Knight => Drawing {
            shapes: &[
                "M33 77q0-12 9-19q7-5 8-13q-5 5-13 6l-8 8q-4 2-8-1q-5-4-3-9l12-19q2-5 8-8l1-11l10 8q27 3 26 38q0 11-5 20z",
                FOOT,
            ],
            details: "M37 33l1.5-1.5M23 51h.5M56 28q12 7 12 29M32 76h36",
        },
        Role::Bishop => Drawing {
            shapes: &[
                "M42 62q0 9-8 15h32q-8-6-8-15z",
                "M50 20q-17 13-17 26q0 8 7 13h20q7-5 7-13q0-13-17-26z",
                "M50 11a5 5 0 1 0 .01 0z",
                "M38 58h24a3.5 3.5 0 0 1 0 7H38a3.5 3.5 0 0 1 0-7z",
                FOOT,
            ],
            details: "M57 34l-8 12M41 58h18M36 76h28",
        },
        Role::Rook => Drawing {
            shapes: &["M36 39l-3 38h34l-3-38z", "M28 17h10v8h7v-8h10v8h7v-8h10v16l-7 7H35l-7-7z", FOOT],
            details: "M38 40h24M35 76h30",
        },
        Role::Queen => Drawing {
            shapes: &[
                "M32 77q1-6-2-12L17 32l16 19V22l12 26l5-31l5 31l12-26v29l16-19l-13 33q-3 6-2 12z",
                "M16 25a4.5 4.5 0 1 0 .01 0zM33 15a4.5 4.5 0 1 0 .01 0zM50 10a4.5 4.5 0 1 0 .01 0z\
                 M67 15a4.5 4.5 0 1 0 .01 0zM84 25a4.5 4.5 0 1 0 .01 0z",
                FOOT,
            ],
            details: "M34 66q16-5 32 0M34 76h32",
        },
        Role::King => Drawing {
            shapes: &[
                "M47 8h6v7h7v6h-7v14h-6V21h-7v-6h7z",
                "M32 77q1-7-3-12q-11-9-11-18q1-12 14-12q6 0 11 4q1-8 7-8t7 8q5-4 11-4q13 0 14 12q0 9-11 18q-4 5-3 12z",
                FOOT,
            ],
            details: "M43 41q6 8 7 21q1-13 7-21M34 67q16-5 32 0M34 76h32",
        },
    }
}
