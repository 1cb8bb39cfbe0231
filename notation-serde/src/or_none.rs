//! Reads a tag that does not fit its type as `None`.

use serde::{Deserialize, Deserializer};

/// Reads an `Option` field as `None` if its tag does not fit, so that an odd value does not cost the game.
///
/// It gives no warning, and is meant for PGN: another format may be unable to go on after the value.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Game {
///     #[serde(default, deserialize_with = "notation_serde::or_none")]
///     white_elo: Option<u16>,
/// }
///
/// assert_eq!(notation_serde::from_str::<Game>("[WhiteElo \"unrated\"] *")?.white_elo, None);
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn or_none<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    Ok(Option::deserialize(deserializer).unwrap_or(None))
}
