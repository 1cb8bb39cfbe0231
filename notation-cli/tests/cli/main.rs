//! The `notation` binary, run as a user runs it. One module a topic.

mod dedupe;
mod fen;
mod merge;
mod openings;
mod search;
mod show;
mod sort;
mod split;
mod stats;
mod support;
