//! Writes tables, and compresses output.

mod compress;
pub mod escape;
#[cfg(feature = "parquet")]
mod parquet;
mod rows;
mod style;
mod table;
mod text;

pub use self::compress::Compressor;
pub use self::table::TableOptions;
