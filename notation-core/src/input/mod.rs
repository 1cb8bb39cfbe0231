//! From bytes to games: the only part of reading that does I/O.

mod archive;
mod buffer;
#[cfg(any(feature = "gzip", feature = "bzip2"))]
mod concatenated;
pub(crate) mod contents;
mod decompress;
pub(crate) mod file;
mod format;
mod from_str;
mod hole;
mod members;
mod parallel;
mod reader;
#[cfg(feature = "search")]
mod resume;
mod shard;
mod sniff;
mod source;
#[cfg(feature = "zstd")]
mod zstd;

pub use archive::is_pgn_file;
pub use file::Progress;
pub use parallel::Batches;
pub use reader::Reader;
pub use source::Decompressor;
