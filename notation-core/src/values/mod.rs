//! Typed values of tags and of the commands in comments.

mod clock;
mod commands;
mod country;
mod date;
mod decimal;
mod eco;
mod eval;
mod nag;
mod outcome;
mod player;
mod round;
mod serde_text;
mod site;
mod speed;
mod time_control;
mod time_spent;

pub use clock::Clock;
pub(crate) use commands::find_commands;
pub use commands::{Arrow, Command, Highlight, MarkColor};
pub(crate) use country::is_ioc_code;
pub use date::Date;
pub use eco::Eco;
pub use eval::Eval;
pub use nag::Nag;
pub use outcome::Outcome;
pub use player::{Name, Player};
pub use round::Round;
pub use site::Site;
pub use speed::Speed;
pub use time_control::{Period, TimeControl};
pub use time_spent::ClockRules;
