//! Tests of the public interface, one module a topic. Everything random is seeded.

mod allocator;
mod board;
mod collections;
mod compressed;
mod epd;
mod fen;
mod format;
mod history;
mod html;
mod invariants;
mod layers;
mod leniency;
mod limits;
mod mending;
mod messages;
mod oracle;
mod perft;
mod positions;
mod properties;
mod recovery;
mod stored;
mod support;
mod tree;
mod values;
mod variants;
mod writing;
