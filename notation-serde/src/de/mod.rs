//! From games to users' types.

mod aliases;
mod computed;
mod game;
mod input;
mod lender;
mod list;
mod plan;
mod structure;
mod tags;
mod text;

pub(crate) use game::Workspace;
pub use input::{from_reader, from_slice, from_str};
