//! Tells compressed formats by their first bytes, and undoes them.

use std::io::{self, Read};

use crate::{Code, Diagnostic};

/// Enough bytes to tell every format.
pub(super) const MAGIC_LEN: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Plain,
    Zstd,
    Gzip,
    Bzip2,
    Zip,
}

impl Format {
    pub fn of(start: &[u8]) -> Format {
        match start {
            // pzstd files open with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Format::Zstd,
            [0x1f, 0x8b, ..] => Format::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Format::Bzip2,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Format::Zip,
            _ => Format::Plain,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Format::Plain => "plain",
            Format::Zstd => "zstd",
            Format::Gzip => "gzip",
            Format::Bzip2 => "bzip2",
            Format::Zip => "zip",
        }
    }

    /// Words a decoder's error for users. An error of the system passes as it is.
    pub fn blame(self, error: io::Error) -> io::Error {
        use io::ErrorKind::{InvalidData, InvalidInput, Other, UnexpectedEof};
        let name = self.name();
        match error.kind() {
            _ if self == Format::Plain || error.get_ref().is_some_and(|inner| inner.is::<Diagnostic>()) => error,
            UnexpectedEof => {
                let cut = Diagnostic::new(
                    Code::CutArchive,
                    format!("the {name} data is cut short, as in a partial download"),
                );
                io::Error::new(UnexpectedEof, cut.with_hint("every complete game before the cut was read"))
            }
            InvalidData | InvalidInput | Other if error.raw_os_error().is_none() => {
                refusal(Code::DamagedArchive, format!("the {name} data is damaged: {error}"))
            }
            _ => error,
        }
    }
}

pub(super) fn refusal(code: Code, message: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, Diagnostic::new(code, message))
}

/// Decodes in steps of one size. A step that meets damage loses its bytes, and how many must not
/// depend on the caller's buffer, or on the number of threads.
#[cfg(any(feature = "gzip", feature = "bzip2", feature = "zip"))]
pub(super) struct Stepped<D>(io::BufReader<D>);

#[cfg(any(feature = "gzip", feature = "bzip2", feature = "zip"))]
impl<D: Read> Stepped<D> {
    fn boxed(decoder: D) -> Box<Stepped<D>> {
        Box::new(Stepped(io::BufReader::with_capacity(128 << 10, decoder)))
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
    Gzip(Box<Stepped<flate2::read::MultiGzDecoder<R>>>),
    #[cfg(feature = "bzip2")]
    Bzip2(Box<Stepped<bzip2::read::MultiBzDecoder<R>>>),
    #[cfg(feature = "zip")]
    Zip(Box<Stepped<super::zip::Members<R>>>),
}

impl<R: Read> Decoder<R> {
    pub fn new(format: Format, reader: R) -> io::Result<Decoder<R>> {
        Ok(match format {
            Format::Plain => Decoder::Plain(reader),
            #[cfg(feature = "zstd")]
            Format::Zstd => Decoder::Zstd(super::zstd::Stream::buffering(reader)),
            #[cfg(feature = "gzip")]
            Format::Gzip => Decoder::Gzip(Stepped::boxed(flate2::read::MultiGzDecoder::new(reader))),
            #[cfg(feature = "bzip2")]
            Format::Bzip2 => Decoder::Bzip2(Stepped::boxed(bzip2::read::MultiBzDecoder::new(reader))),
            #[cfg(feature = "zip")]
            Format::Zip => Decoder::Zip(Stepped::boxed(super::zip::Members::new(reader))),
            #[allow(unreachable_patterns)]
            _ => {
                let name = format.name();
                return Err(refusal(
                    Code::NotPgn,
                    format!("this is {name} data, and the `{name}` cargo feature is off"),
                ));
            }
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
            #[cfg(feature = "zip")]
            Decoder::Zip(reader) => (Format::Zip, reader.read(buffer)),
        };
        read.map_err(|error| format.blame(error))
    }
}
