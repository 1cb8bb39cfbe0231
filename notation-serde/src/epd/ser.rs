//! From users' types to lines of EPD.

use std::io::Write;

use notation_core::{Code, Diagnostic};
use serde::Serialize;

use crate::{Result, Serializer};

/// Writes a struct, a map or a position as a line, and a sequence as any number of them. To stream, call it for each.
///
/// ```
/// let mut out = Vec::new();
/// notation_serde::epd::to_writer(&mut out, &notation_serde::Position::new())?;
/// assert!(out.ends_with(b"/RNBQKBNR w KQkq -\n"));
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn to_writer<W: Write, T: Serialize + ?Sized>(out: W, value: &T) -> Result<()> {
    value.serialize(&mut Serializer::of_positions(out))
}

/// As [`to_writer`], into bytes.
///
/// ```
/// assert!(notation_serde::epd::to_vec(&[notation_serde::Position::new()])?.starts_with(b"rnbqkbnr/"));
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    to_writer(&mut out, value).map(|()| out)
}

/// As [`to_writer`], into a string.
///
/// ```
/// let line = std::collections::BTreeMap::from([("position", "4k3/8/8/8/8/8/8/4K3 w - - 0 9"), ("id", "bare")]);
/// assert_eq!(notation_serde::epd::to_string(&line)?, "4k3/8/8/8/8/8/8/4K3 w - - fmvn 9; id \"bare\";\n");
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn to_string<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    String::from_utf8(to_vec(value)?).map_err(|error| Diagnostic::new(Code::BadEncoding, error))
}
