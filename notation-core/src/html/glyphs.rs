//! NAGs as the symbols of chess books.

use std::fmt;
use std::ops::{BitOrAssign, RangeInclusive};

use crate::values::Nag;

/// The numbers, their symbol and its meaning. Those past 139 are ChessBase's. Common fonts lack `⩲` and `⩱`.
const SYMBOLS: [(RangeInclusive<u8>, &str, &str); 29] = [
    (3..=3, "!!", "brilliant move"),
    (1..=1, "!", "good move"),
    (5..=5, "!?", "interesting move"),
    (6..=6, "?!", "dubious move"),
    (2..=2, "?", "mistake"),
    (4..=4, "??", "blunder"),
    (7..=8, "□", "only move"),
    (10..=12, "=", "equal position"),
    (13..=13, "∞", "unclear position"),
    (14..=14, "+=", "White is slightly better"),
    (15..=15, "=+", "Black is slightly better"),
    (16..=16, "±", "White is clearly better"),
    (17..=17, "∓", "Black is clearly better"),
    (18..=18, "+−", "White is winning"),
    (19..=19, "−+", "Black is winning"),
    (20..=20, "+−−", "Black could resign"),
    (21..=21, "−−+", "White could resign"),
    (22..=23, "⊙", "zugzwang"),
    (24..=29, "○", "more space"),
    (30..=35, "⟳", "lead in development"),
    (36..=39, "↑", "initiative"),
    (40..=41, "→", "attack"),
    (44..=47, "=∞", "compensation"),
    (130..=135, "⇆", "counterplay"),
    (136..=139, "⊕", "time trouble"),
    (140..=140, "∆", "with the idea"),
    (141..=141, "∇", "aimed against"),
    (142..=142, "⌓", "better is"),
    (146..=146, "N", "new move"),
];

/// What the standard's NAGs from 66 say of a side, two numbers each: White's and Black's.
const FEATURES: [&str; 20] = [
    "weak back rank",
    "safe back rank",
    "unsafe king",
    "safe king",
    "badly placed king",
    "well placed king",
    "very weak pawns",
    "weak pawns",
    "strong pawns",
    "very strong pawns",
    "badly placed knight",
    "well placed knight",
    "badly placed bishop",
    "well placed bishop",
    "badly placed rook",
    "well placed rook",
    "badly placed queen",
    "well placed queen",
    "poorly coordinated pieces",
    "well coordinated pieces",
];

/// Whether the glyph stands before its move, as "better is" does.
pub(super) fn is_prefix(nag: Nag) -> bool {
    matches!(nag.number(), 140..=145)
}

/// Whether it asks for a diagram: Scid's number, and ChessPad's two.
pub(super) fn asks_for_diagram(nag: Nag) -> bool {
    matches!(nag.number(), 201 | 220 | 221)
}

/// For a NAG that has no symbol.
fn in_words(nag: Nag) -> String {
    let (number, side) = (usize::from(nag.number()), ["White", "Black"][usize::from(nag.number() % 2)]);
    match number {
        9 => "worst move".into(),
        42..=43 => format!("{side}: too little compensation"),
        48..=65 => format!("{side}: more control of the {}", ["centre", "kingside", "queenside"][(number - 48) / 6]),
        66..=105 => format!("{side}: {}", FEATURES[(number - 66) / 2]),
        106..=129 => {
            let how = ["very badly", "badly", "well", "very well"][(number - 106) % 8 / 2];
            format!("{side} played the {} {how}", ["opening", "middlegame", "endgame"][(number - 106) / 8])
        }
        143 => "worse is".into(),
        144 => "as good is".into(),
        145 => "editor's remark".into(),
        _ => nag.to_string(),
    }
}

/// The symbols that a page has used, by their place in `SYMBOLS`. It prints as the list that explains them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Legend(u32);

impl Legend {
    /// Writes a glyph, and notes it for the list.
    pub fn write_glyph(&mut self, nag: Nag, out: &mut impl fmt::Write) -> fmt::Result {
        let Some(index) = SYMBOLS.iter().position(|(numbers, ..)| numbers.contains(&nag.number())) else {
            let is_shown = nag.number() > 0 && !asks_for_diagram(nag);
            return if is_shown { write!(out, " <i>{}</i> ", in_words(nag)) } else { Ok(()) };
        };
        self.0 |= 1 << index;
        let (_, symbol, meaning) = SYMBOLS[index];
        let gap = if nag.number() > 6 { r#" class="apart""# } else { "" };
        write!(out, r#"<abbr{gap} title="{meaning}">{symbol}</abbr>"#)
    }
}

impl BitOrAssign for Legend {
    fn bitor_assign(&mut self, other: Legend) {
        self.0 |= other.0;
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0 {
            return Ok(());
        }
        write!(f, r#"<dl class="legend">"#)?;
        for (_, (_, symbol, meaning)) in SYMBOLS.iter().enumerate().filter(|(index, _)| self.0 >> index & 1 == 1) {
            write!(f, "<div><dt>{symbol}</dt><dd>{meaning}</dd></div>")?;
        }
        writeln!(f, "</dl>")
    }
}
