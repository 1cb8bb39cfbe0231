//! From games to users' types.

mod aliases;
mod borrow;
mod cell;
mod computed;
mod derived;
mod deserializer;
mod field;
mod field_access;
mod forward;
mod game;
mod hidden_fields;
mod layout;
mod lines;
mod list;
mod moves;
mod nesting;
mod tag_field;
mod tags;
mod text;
mod variations;

pub(crate) use borrow::FromRecord;
pub use deserializer::{Deserializer, from_reader, from_slice, from_str};
pub(crate) use forward::{forward_to_run, usual_methods};
pub(crate) use game::{GameDecoder, GameDeserializer};
pub(crate) use text::TextDeserializer;
