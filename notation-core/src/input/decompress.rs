//! Undoes each compressed format.

use std::io::{self, Read};

#[cfg(any(feature = "gzip", feature = "bzip2"))]
use super::concatenated::Concatenated;
use super::format::Format;

/// Decodes in steps of one size. A step that meets damage loses what it had decoded, so with the caller's buffer as the
/// step, the games that are lost would depend on the number of threads.
#[cfg(any(feature = "gzip", feature = "bzip2", feature = "xz"))]
pub(super) struct SteppedReader<D>(io::BufReader<D>);

#[cfg(any(feature = "gzip", feature = "bzip2", feature = "xz"))]
impl<D: Read> SteppedReader<D> {
    fn boxed(decoder: D) -> Box<SteppedReader<D>> {
        Box::new(SteppedReader(io::BufReader::with_capacity(128 << 10, decoder)))
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::BufRead;
        self.0.fill_buf()?.read(buffer).inspect(|&len| self.0.consume(len))
    }
}

/// One stream that must be decoded from its start.
pub(super) enum Decoder<R> {
    Plain(R),
    #[cfg(feature = "zstd")]
    Zstd(super::zstd::Stream<io::BufReader<R>>),
    #[cfg(feature = "gzip")]
    Gzip(Box<SteppedReader<Concatenated<flate2::bufread::GzDecoder<io::BufReader<R>>>>>),
    #[cfg(feature = "bzip2")]
    Bzip2(Box<SteppedReader<Concatenated<bzip2::bufread::BzDecoder<io::BufReader<R>>>>>),
    #[cfg(feature = "xz")]
    Xz(Box<SteppedReader<liblzma::bufread::XzDecoder<io::BufReader<R>>>>),
}

impl<R: Read> Decoder<R> {
    pub fn new(format: Format, reader: R) -> io::Result<Decoder<R>> {
        Ok(match format {
            Format::Plain => Decoder::Plain(reader),
            #[cfg(feature = "zstd")]
            Format::Zstd => Decoder::Zstd(super::zstd::Stream::buffering(reader)),
            #[cfg(feature = "gzip")]
            Format::Gzip => Decoder::Gzip(SteppedReader::boxed(Concatenated::new(reader))),
            #[cfg(feature = "bzip2")]
            Format::Bzip2 => Decoder::Bzip2(SteppedReader::boxed(Concatenated::new(reader))),
            #[cfg(feature = "xz")]
            Format::Xz => {
                let input = io::BufReader::with_capacity(32 << 10, reader);
                Decoder::Xz(SteppedReader::boxed(liblzma::bufread::XzDecoder::new_multi_decoder(input)))
            }
            other => return Err(other.not_built()),
        })
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (format, read) = match self {
            Decoder::Plain(reader) => (Format::Plain, reader.read(buffer)),
            #[cfg(feature = "zstd")]
            Decoder::Zstd(reader) => (Format::Zstd, reader.read(buffer)),
            #[cfg(feature = "gzip")]
            Decoder::Gzip(reader) => (Format::Gzip, reader.read(buffer)),
            #[cfg(feature = "bzip2")]
            Decoder::Bzip2(reader) => (Format::Bzip2, reader.read(buffer)),
            #[cfg(feature = "xz")]
            Decoder::Xz(reader) => (Format::Xz, reader.read(buffer)),
        };
        read.map_err(|error| format.describe_error(error))
    }
}
