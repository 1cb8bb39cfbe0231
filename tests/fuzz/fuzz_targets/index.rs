//! Any bytes as a segment of an index, and every question about it.

#![no_main]

#[path = "../../../notation-index/tests/questions/mod.rs"]
mod questions;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    questions::ask_all(bytes.to_vec());
});
