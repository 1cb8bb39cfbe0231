//! How unlikely it is that one move was written for another. Costs add up, and only their proportions matter.

use smallvec::SmallVec;

use crate::chess::{Move, San};

/// A letter or digit for one that is next to it, mirrors it or looks like it.
const NEAR_SLIP: u32 = 50;

/// Any other letter or digit that is wrong, missing, needless or swapped with the next.
pub(super) const SLIP: u32 = 70;

/// Letters and digits that handwriting confuses.
const LOOK_ALIKES: [&[u8; 2]; 9] = [b"ce", b"ad", b"bd", b"ag", b"bh", b"17", b"BR", b"KR", b"KN"];

/// A move's letters and digits, and apart from those its marks.
#[derive(Clone)]
pub(super) struct Spelling {
    letters: SmallVec<[u8; 8]>,
    pub is_capture: bool,
    pub is_check: bool,
}

impl Spelling {
    pub fn new(text: &[u8]) -> Spelling {
        Spelling {
            letters: text.iter().copied().filter(|byte| !b"x:+#=-".contains(byte)).collect(),
            is_capture: text.iter().any(|byte| b"x:".contains(byte)),
            is_check: text.iter().any(|byte| b"+#".contains(byte)),
        }
    }

    pub fn of(san: San) -> Spelling {
        let (text, len) = san.spell();
        Spelling::new(&text[..len])
    }

    /// A legal move, with both its squares if `written` has both.
    pub fn in_style_of(written: Option<San>, played: Move, canonical: San) -> Spelling {
        match (written.filter(|&written| is_long(written)), played.from(), canonical.to()) {
            (Some(written), Some(from), Some(to)) => {
                let role = written.role().and(played.role());
                Spelling::of(
                    San::new(role, Some(from.file()), Some(from.rank()), false, to).promoting(played.promotion()),
                )
            }
            _ => Spelling::of(canonical),
        }
    }

    /// The cheapest slips that turn one into the other. The marks do not count.
    pub fn distance(&self, other: &Spelling) -> u32 {
        const SIDE: usize = 10;
        let [ours, theirs] = [&self.letters, &other.letters].map(|letters| &letters[..letters.len().min(SIDE - 1)]);
        let mut costs = [[0; SIDE]; SIDE];
        for i in 0..=ours.len() {
            for j in 0..=theirs.len() {
                costs[i][j] = match (&ours[..i], &theirs[..j]) {
                    ([.., a, b], [.., c, d]) if a == d && b == c && a != b => costs[i - 2][j - 2] + SLIP,
                    ([.., ours], [.., theirs]) => (costs[i - 1][j - 1] + substitution(*ours, *theirs))
                        .min(costs[i - 1][j].min(costs[i][j - 1]) + SLIP),
                    _ => (i + j) as u32 * SLIP,
                };
            }
        }
        costs[ours.len()][theirs.len()]
    }
}

/// Whether it names the whole square of origin, as `Ng1-f3` does.
pub(super) fn is_long(san: San) -> bool {
    san.origin_file().is_some() && san.origin_rank().is_some()
}

fn substitution(one: u8, other: u8) -> u32 {
    let (low, high) = (one.min(other), one.max(other));
    let is_near = match (low, high) {
        _ if low == high => return 0,
        // Black, on the far side of the board, counts from the wrong edge.
        (b'a'..=b'h', b'a'..=b'h') => high - low == 1 || low - b'a' == b'h' - high,
        (b'1'..=b'8', b'1'..=b'8') => high - low == 1 || low - b'1' == b'8' - high,
        _ if low.eq_ignore_ascii_case(&high) => return NEAR_SLIP / 2,
        _ => false,
    };
    if is_near || LOOK_ALIKES.contains(&&[low, high]) { NEAR_SLIP } else { SLIP }
}
