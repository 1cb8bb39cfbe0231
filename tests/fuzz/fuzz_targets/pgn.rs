//! Any bytes, read at every depth. The input's length picks the options.

#![no_main]

#[allow(dead_code)]
#[path = "../../suite/properties.rs"]
mod properties;

use notation_core::{PieceLetters, ReadOptions};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let options = match input.len() % 8 {
        0 => ReadOptions::new().pieces(PieceLetters::Russian),
        1 => ReadOptions::new().max_game_bytes(100).max_depth(2),
        _ => ReadOptions::new(),
    };
    properties::reads_soundly(input, &options, 1 + input.len() % 61);
});
