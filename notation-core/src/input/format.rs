//! Tells compressed formats by their first bytes, and words their faults.

use std::io;

use super::contents::is_named_tar;
use crate::code::Code;
use crate::diagnostic::Diagnostic;

/// Enough bytes to tell every format.
pub(super) const MAGIC_LEN: usize = 6;

crate::text::named_enum! {
    name:
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) enum Format {
        Plain = "plain",
        Zstd = "zstd",
        Gzip = "gzip",
        Bzip2 = "bzip2",
        Xz = "xz",
        Zip = "zip",
        SevenZip = "7z",
        /// Plain or compressed.
        Tar = "tar",
    }
}

impl Format {
    pub fn of(start: &[u8]) -> Format {
        match start {
            // pzstd files open with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Format::Zstd,
            [0x1f, 0x8b, ..] => Format::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Format::Bzip2,
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Format::Xz,
            [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => Format::SevenZip,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Format::Zip,
            _ => Format::Plain,
        }
    }

    /// The format of a file with this name. A tar archive has no mark in its first bytes, so its name tells.
    pub fn of_named(name: &str, start: &[u8]) -> Format {
        let format = Format::of(start);
        if cfg!(feature = "tar") && !format.is_archive() && is_named_tar(name) { Format::Tar } else { format }
    }

    /// Whether it holds files, and not one stream of bytes.
    pub fn is_archive(self) -> bool {
        matches!(self, Format::Zip | Format::SevenZip | Format::Tar)
    }

    /// The error for a format that this build leaves out.
    pub fn not_built(self) -> io::Error {
        refusal(Code::NotPgn, format!("this is {self} data, and the `{self}` cargo feature is off"))
    }

    /// Words a decoder's error for users. An error of the system passes as it is.
    pub fn describe_error(self, error: io::Error) -> io::Error {
        use io::ErrorKind::{InvalidData, InvalidInput, Other, UnexpectedEof};
        match error.kind() {
            _ if self == Format::Plain || error.get_ref().is_some_and(|inner| inner.is::<Diagnostic>()) => error,
            UnexpectedEof => {
                let cut = Diagnostic::new(
                    Code::CutArchive,
                    format!("the {self} data is cut short, as in a partial download"),
                );
                io::Error::new(UnexpectedEof, cut.with_hint("every complete game before the cut was read"))
            }
            InvalidData | InvalidInput | Other if error.raw_os_error().is_none() => {
                refusal(Code::DamagedArchive, format!("the {self} data is damaged: {error}"))
            }
            _ => error,
        }
    }
}

/// A diagnostic, wrapped so that it can pass through [`io::Read`].
pub(super) fn refusal(code: Code, message: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, Diagnostic::new(code, message))
}

/// The code of an error that wraps a [`Diagnostic`].
pub(super) fn code_of(error: &io::Error) -> Option<Code> {
    error.get_ref()?.downcast_ref().map(Diagnostic::code)
}
