//! From users' types to games.

mod fields;
mod games;
mod value;

pub(crate) use games::GameSerializer;
pub(crate) use value::Value;
