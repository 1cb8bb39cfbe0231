//! From users' types to games.

mod fields;
mod serializer;
mod value;

pub use serializer::Serializer;
pub(crate) use value::Value;
