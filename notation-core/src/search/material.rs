use std::str::FromStr;

use super::prerequisites::Prerequisites;
use crate::chess::spelling::DASHES;
use crate::chess::{Color, Position, Role};
use crate::text::ParseError;

/// The pieces that each side has, White's first: `KRP-KR`.
///
/// Counts are exact, except that `*` after a letter allows any number of that piece and `+` one or
/// more: `KRP*-KRP*` is every rook ending. The kings may be left out.
///
/// ```
/// use notation_core::{Position, search::Material};
///
/// let lucena: Position = "1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1".parse()?;
/// assert!("KRP-KR".parse::<Material>()?.matches(&lucena));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Material {
    /// By colour, in the order of [`Role::ALL`].
    sides: [[Count; 6]; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Count {
    least: u32,
    or_more: bool,
}

impl Material {
    /// Whether the position has this material.
    #[inline]
    pub fn matches(&self, position: &Position) -> bool {
        Color::ALL.into_iter().zip(&self.sides).all(|(color, side)| {
            Role::ALL.into_iter().zip(side).all(|(role, count)| {
                let found = position.set_of(color, role).count_ones();
                found == count.least || (count.or_more && found > count.least)
            })
        })
    }

    /// The least and the most of each kind.
    pub(super) fn limits(&self) -> [[[u32; 6]; 2]; 2] {
        let most = |count: Count| if count.or_more { u32::MAX } else { count.least };
        [self.needs().counts, self.sides.map(|side| side.map(most))]
    }

    pub(super) fn mirrored(&self) -> Material {
        Material { sides: [self.sides[1], self.sides[0]] }
    }

    pub(super) fn needs(&self) -> Prerequisites {
        Prerequisites { counts: self.sides.map(|side| side.map(|count| count.least)), home_pawns: 0 }
    }
}

/// `side = { letter ["*" | "+"] }`
fn side(text: &str) -> Result<[Count; 6], &'static str> {
    let mut counts = [Count::default(); 6];
    let mut letters = text.trim().chars().peekable();
    while let Some(letter) = letters.next() {
        let role = Role::from_letter(letter.to_ascii_uppercase()).ok_or("the pieces are K, Q, R, B, N and P")?;
        let repeat = letters.next_if(|&next| next == '*' || next == '+');
        let count = &mut counts[role as usize - 1];
        count.least += u32::from(repeat != Some('*'));
        count.or_more |= repeat.is_some();
    }
    let [.., kings] = &mut counts;
    if kings.least > 1 {
        return Err("a side has one king");
    }
    kings.least = 1;
    Ok(counts)
}

impl FromStr for Material {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Material, ParseError> {
        text.split_once(|c| c == 'v' || DASHES.contains(&c))
            .ok_or("write White's pieces, a dash and Black's, like KRP-KR")
            .and_then(|(white, black)| Ok(Material { sides: [side(white)?, side(black)?] }))
            .map_err(|advice| ParseError::new(text, "a balance of material", advice))
    }
}
