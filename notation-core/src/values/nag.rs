use std::fmt;

/// A Numeric Annotation Glyph: `$1` is `!`, `$2` is `?`, `$14` is "White is slightly better".
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nag(u8);

impl Nag {
    /// `!`
    pub const GOOD: Nag = Nag(1);
    /// `?`
    pub const MISTAKE: Nag = Nag(2);
    /// `!!`
    pub const BRILLIANT: Nag = Nag(3);
    /// `??`
    pub const BLUNDER: Nag = Nag(4);
    /// `!?`
    pub const INTERESTING: Nag = Nag(5);
    /// `?!`
    pub const DUBIOUS: Nag = Nag(6);

    /// The glyph with this number.
    pub const fn new(number: u8) -> Nag {
        Nag(number)
    }

    /// The number after the `$`.
    pub const fn number(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Nag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}", self.0)
    }
}

crate::text::debug_as_display!(Nag);
