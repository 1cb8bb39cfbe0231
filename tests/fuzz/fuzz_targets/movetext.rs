//! Any text that the parser takes as a movetext, which the splitter must take as one game.

#![no_main]

#[allow(dead_code)]
#[path = "../../suite/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|movetext: &str| {
    properties::splitter_agrees_with_parser(&format!("1. e4 {movetext}"), 1 + movetext.len() % 61);
});
