//! The text of a compressed or encoded input.

use std::io::Read;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use notation_core::{Decompressor, Encoding};

pub type Text<R> = DecodeReaderBytes<Decompressor<R>, Vec<u8>>;

/// With no encoding and no byte-order mark, the bytes pass unchanged, so that each row is checked on its own.
pub fn decode<R: Read>(input: R, encoding: Option<Encoding>) -> Text<R> {
    let encoding = encoding.and_then(|encoding| encoding_rs::Encoding::for_label(encoding.to_string().as_bytes()));
    DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Decompressor::new(input))
}
