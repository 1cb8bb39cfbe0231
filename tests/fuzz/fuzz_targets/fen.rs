//! Any text as a FEN, and every move of the position.

#![no_main]

#[allow(dead_code)]
#[path = "../../suite/laws.rs"]
mod laws;

libfuzzer_sys::fuzz_target!(|text: &str| {
    laws::fen_is_sound(text, false);
    laws::fen_is_sound(text, true);
});
