//! Typed values of tags and of the commands in comments.

mod clock;
mod country;
mod date;
mod decimal;
mod eco;
mod eval;
mod outcome;
mod player;
mod round;
mod serde_text;
mod site;
mod speed;
mod time_control;
mod time_spent;

pub use clock::Clock;
pub(crate) use country::is_ioc_code;
pub use date::Date;
pub use eco::Eco;
pub use eval::Eval;
pub use outcome::Outcome;
pub use player::{Name, Player};
pub use round::Round;
pub use site::Site;
pub use speed::Speed;
pub use time_control::{Period, TimeControl};
pub use time_spent::ClockRules;

/// Whether a tag's value is one of PGN's ways to say nothing: empty, `?`, `-` or `????.??.??`.
#[inline]
pub fn is_unknown(value: &str) -> bool {
    // Most values show by their first byte that they are known.
    !value.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric)
        && matches!(value.trim(), "" | "?" | "-" | "????.??.??")
}
