//! Lines of FEN or EPD as a serde data format: `position`, then the operations by name.
//!
//! ```
//! use notation_serde::{Position, San};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize)]
//! struct Test {
//!     position: Position,
//!     bm: Vec<San>,
//!     id: String,
//!     dm: Option<u8>,
//! }
//!
//! let tests: Vec<Test> = notation_serde::epd::from_str("6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1 bm a1a8; id one")?;
//! assert_eq!(notation_serde::epd::to_string(&tests)?, "6k1/5ppp/8/8/8/8/8/R3K3 w Q - bm Ra8#; id \"one\";\n");
//! # Ok::<(), notation_serde::Error>(())
//! ```
//!
//! | field | holds |
//! |---|---|
//! | `position` | a [`Position`](crate::Position), or its six-field FEN as a string |
//! | an opcode | the operation, read as a tag is; a list takes its operands, and a `bool` is true if it has none |
//! | `other_tags` | the operations that no field took, in order |
//!
//! A name matches its opcode exactly, else ignoring case and `_`. A map gets the position and every operation.
//! The moves of `am`, `bm`, `pm`, `pv` and `sm` are canonical SAN and must be legal, both ways. `None` and an empty
//! list are not written, so give such a list `#[serde(default)]`.

mod de;
mod ser;

pub use de::{Lines, Reader, from_reader, from_slice, from_str};
pub use ser::{to_string, to_vec, to_writer};
