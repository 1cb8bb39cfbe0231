//! Any words as moves, each played if it is legal.

#![no_main]

#[allow(dead_code)]
#[path = "../../suite/properties.rs"]
mod properties;

use notation_core::Position;

/// Castling, promotion and en passant are all one move away.
const START: &str = "r3k2r/1P3ppp/2n2n2/3pP3/8/2N3N1/1p3PPP/R3K2R w KQkq d6 0 20";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut position: Position = START.parse().unwrap();
    for word in text.split('\n') {
        properties::san_is_sound(word, &position);
        let before = position.clone();
        assert!(position.play(word).is_ok() || position == before);
    }
});
