//! The `notation` binary, run as a user runs it. One module a topic.

mod fen;
mod support;
