//! Legal games with hostile text, written with any options and read back.

#![no_main]

#[allow(dead_code)]
#[path = "../../suite/properties.rs"]
mod properties;

use notation_core::{Game, WriteOptions};

libfuzzer_sys::fuzz_target!(|input: (Option<u8>, bool, bool, Game)| {
    let (width, compact, keep_tag_order, game) = input;
    let options = WriteOptions::new().width(width.map(usize::from)).compact(compact).keep_tag_order(keep_tag_order);
    properties::survives_writing(&game, &options);
});
