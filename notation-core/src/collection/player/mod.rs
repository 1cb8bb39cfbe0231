//! Who a player is: the spellings of one name, and tables that rename players.

mod aliases;
mod likeness;
mod name;
mod sketch;

pub use aliases::Aliases;
pub use likeness::names_resemble;
pub(super) use likeness::{first_sounds, is_person, may_be_respelling};
pub use name::names_fit;
pub(super) use name::{
    GivenNames, MOST_FITS, PLAYER_TAGS, ParsedName, fitting_names, is_bare, is_named, is_plain_variant, parse_name,
    positive_number, spelling_rank, trimmed,
};
pub use sketch::{NameProbe, NameSketch};
