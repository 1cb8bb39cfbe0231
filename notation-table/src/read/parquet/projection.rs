//! Picks the columns that some tags come from, so that the others need not be read.

use arrow_schema::{DataType, Schema};
use notation_core::__private::fields::GameField;
use notation_core::same_name;

use crate::read::columns::{Meaning, Role};

/// Each of these may change the others, when a game's start is put right.
const SETUP_TAGS: [&str; 3] = ["FEN", "SetUp", "Variant"];

pub struct Projection {
    /// The places of the columns in the file, in order.
    pub columns: Vec<usize>,
    /// Where the result is among `columns`, if it is wanted. A row with none there may have it in its moves or its winner.
    pub result: Option<usize>,
}

impl Projection {
    /// `None` if it takes whole rows to tell where the tags come from.
    pub fn new(schema: &Schema, tags: &[String]) -> Option<Projection> {
        // A second value for a tag is kept under a numbered name.
        if tags.iter().any(|tag| tag.ends_with(|c: char| c.is_ascii_digit())) {
            return None;
        }
        let is_wanted = |name: &str| tags.iter().any(|tag| same_name(tag, name));
        let (mut columns, mut result) = (Vec::new(), None);
        for (index, field) in schema.fields().iter().enumerate() {
            let Meaning { role, tag, field: computed, .. } = Meaning::of(field.name()).ok()?;
            let is_read = match role {
                Role::OtherTags => true,
                Role::Pgn => return None,
                _ if has_fields(field.data_type()) => return None,
                Role::Tag => {
                    is_wanted(&tag)
                        || is_wanted(&tag.replace("Date", "Time"))
                        || SETUP_TAGS.iter().any(|setup| same_name(setup, &tag))
                            && SETUP_TAGS.into_iter().any(is_wanted)
                }
                // Such a cell becomes a tag only if it does not follow from the rest of its row.
                _ if is_wanted(&tag) || computed == Some(GameField::Year) && is_wanted("Date") => return None,
                _ => false,
            };
            if is_read && role == Role::Tag {
                (!field.data_type().is_nested()).then_some(())?;
                result = result.or((tag == "Result").then_some(columns.len()));
            }
            columns.extend(is_read.then_some(index));
        }
        (!columns.is_empty() && result.is_some() == is_wanted("Result")).then_some(Projection { columns, result })
    }
}

/// Whether a value is an object, whose fields become tags of their own.
fn has_fields(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Struct(_) | DataType::Map(..))
}
