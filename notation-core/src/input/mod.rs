//! From bytes to games: the only part of reading that does I/O.

mod buffer;
#[cfg(any(feature = "gzip", feature = "bzip2"))]
mod concatenated;
mod decompress;
mod file;
mod format;
mod from_str;
mod hole;
#[cfg(feature = "zip")]
mod lookahead;
mod parallel;
mod reader;
mod shard;
mod sniff;
mod source;
#[cfg(feature = "zip")]
mod zip;
#[cfg(feature = "zstd")]
mod zstd;

pub use file::Progress;
pub use parallel::Batches;
pub use reader::Reader;
pub use source::Decompressor;
