//! From bytes to games: the only part of reading that does I/O.

#[cfg(any(feature = "gzip", feature = "bzip2"))]
mod concatenated;
mod decompress;
pub(crate) mod encoding;
mod feed;
mod file;
mod format;
mod hole;
#[cfg(feature = "zip")]
mod lookahead;
mod options;
mod parallel;
mod reader;
mod shard;
mod sniff;
mod source;
#[cfg(feature = "zip")]
mod zip;
#[cfg(feature = "zstd")]
mod zstd;

pub use encoding::Encoding;
pub use file::Progress;
pub(crate) use options::DEPTH_CEILING;
pub use options::ReadOptions;
pub use parallel::Batches;
pub use reader::Reader;
pub use shard::Shard;
pub use source::Decompressor;
