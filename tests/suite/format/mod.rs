//! PGN as a serde format.

mod attributes;
mod computed;
mod derived;
mod epd;
mod fields;
mod independence;
mod moves;
mod nested;
mod round_trip;
mod streaming;
mod writing;

use serde::de::DeserializeOwned;

fn read<T: DeserializeOwned>(pgn: &str) -> T {
    notation_serde::from_str(pgn).unwrap()
}

/// The error as `unwrap` shows it.
fn refusal<T: DeserializeOwned>(pgn: &str) -> String {
    format!("{:?}", notation_serde::from_str::<T>(pgn).err().expect("it was read"))
}

/// Reads one field of a game: `field!(white_elo: u16, pgn)`.
macro_rules! field {
    ($name:ident: $kind:ty, $pgn:expr) => {{
        #[derive(serde::Deserialize)]
        struct One {
            $name: $kind,
        }
        notation_serde::from_str::<One>($pgn).map(|one| one.$name).map_err(|error| format!("{error:?}"))
    }};
}
use field;
