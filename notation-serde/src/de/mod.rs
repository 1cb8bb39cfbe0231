//! From games to users' types.

mod aliases;
mod borrow;
mod computed;
mod deserializer;
mod field;
mod field_access;
mod forward;
mod game;
mod layout;
mod list;
mod nesting;
mod tag_field;
mod tags;
mod text;

pub(crate) use borrow::FromRecord;
pub use deserializer::{Deserializer, from_reader, from_slice, from_str};
pub(crate) use forward::forward_to_run;
pub(crate) use game::{GameDecoder, GameDeserializer};
pub(crate) use text::TextDeserializer;
