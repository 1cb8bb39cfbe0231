//! Writes tables, and compresses output.

mod aligned;
mod compress;
mod csv_row;
mod epd;
pub mod escape;
mod html;
mod parallel;
#[cfg(feature = "parquet")]
mod parquet;
mod pgn;
mod rows;
mod style;
mod table;
mod text;

pub use self::compress::Compressor;
pub use self::csv_row::delimited_row;
pub use self::parallel::ParallelWriter;
pub use self::table::TableOptions;
