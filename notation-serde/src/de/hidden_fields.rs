//! Refuses the types that hide their fields from a format.
//!
//! They copy a game as a map, and pick their fields from the copy by exact name, so `white_elo` would be `None` in
//! silence. serde promises no way to tell them from a map. The two signs used here are details of serde_derive, and
//! the test `types_that_hide_their_fields_are_refused_with_advice` fails if either changes.

use std::any::type_name;

use notation_core::Code;
use serde::de::Expected;

use crate::error::{SerdeError, SerdeResult};

pub(super) fn refuse_hidden_fields<V: Expected>(visitor: &V) -> SerdeResult<()> {
    if type_name::<V>().starts_with("serde") && type_name::<V>().contains("ContentVisitor") {
        let advice = "a game cannot be read as an untagged or internally tagged enum: read a struct, and convert it";
        return Err(SerdeError::new(Code::UnsupportedType, advice));
    }
    // A flattened field also shows when the first tag's name is read. This test is for a game with no tags.
    if (visitor as &dyn Expected).to_string().starts_with("struct ") { Err(flatten_error()) } else { Ok(()) }
}

pub(super) fn flatten_error() -> SerdeError {
    let advice = "`#[serde(flatten)]` hides field names from PGN: list the fields in one struct, and name a map \
        `other_tags` to collect the remaining tags";
    SerdeError::new(Code::UnsupportedType, advice)
}
