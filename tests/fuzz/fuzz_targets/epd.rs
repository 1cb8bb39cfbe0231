//! Any text as a line of EPD, and as a file of them.

#![no_main]

#[allow(dead_code)]
#[path = "../../suite/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    String::from_utf8_lossy(bytes).lines().for_each(properties::epd_is_sound);
    properties::reads_soundly(bytes, &notation_core::ReadOptions::new(), 1 + bytes.len() % 50);
});
