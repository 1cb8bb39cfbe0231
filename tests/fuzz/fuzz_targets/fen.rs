//! Any text as a FEN, and every move of the position.

#![no_main]

#[allow(dead_code)]
#[path = "../../suite/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|text: &str| {
    properties::fen_is_sound(text, false);
    properties::fen_is_sound(text, true);
    for &variant in notation_core::Variant::ALL {
        properties::variant_fen_is_sound(text, variant);
    }
});
