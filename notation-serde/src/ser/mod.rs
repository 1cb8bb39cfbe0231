//! From users' types to games.

mod fields;
mod line;
mod moves;
mod serializer;
mod value;

pub use serializer::Serializer;
pub(crate) use value::Value;
