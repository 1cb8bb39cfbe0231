//! Rows stored column by column, as Arrow and Parquet want them.
//!
//! Each thread appends its games to the arrays of its chunk. A batch only points into those, and holds a game's own
//! columns once, however many moves it has. So the caller's thread copies nothing until a column is asked for.

mod array;
#[cfg(feature = "arrow")]
mod arrow;
mod chunk;
mod fields;
mod reader;
mod rows;

#[cfg(feature = "parquet")]
pub use self::fields::StoredField;
pub use self::reader::BatchReader;
#[cfg(feature = "parquet")]
pub use self::reader::{BatchQueue, BatchSize};
pub use self::rows::Batch;
