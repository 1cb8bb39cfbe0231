//! Walks a zip archive by its central directory, or from its start if a partial download has none.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use flate2::CrcReader;
use rawzip::{CompressionMethod, MAX_CENTRAL_DIRECTORY_RECORD_SIZE, ReaderAt, ZipArchive};

use super::Walk;
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::input::decompress::Decoder;
use crate::input::file::Counted;
use crate::input::format::{Format, refusal};

pub(super) fn walk(mut file: Counted<File>, walk: &Walk<'_>) -> io::Result<()> {
    let mut buffer = vec![0; MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
    let Some(archive) = ZipArchive::from_seekable(&mut file, &mut buffer).ok().filter(spans_its_file) else {
        return walk_partial(file, walk);
    };
    let mut entries = archive.entries(&mut buffer);
    while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
        let name = String::from_utf8_lossy(entry.file_path().as_bytes());
        if entry.is_dir() {
            continue;
        }
        match archive.get_entry(entry.wayfinder()) {
            Ok(data) => {
                let text = unpacked(entry.compression_method(), entry.flags().is_encrypted(), data.reader());
                walk.visit(&name, &mut Checked(CrcReader::new(text), entry.crc32()))?;
            }
            Err(error) => walk.visit(&name, &mut Failing(Some(io::Error::other(error))))?,
        }
    }
    Ok(())
}

/// Whether the directory counts its offset from the start of the file. If it does not, it belongs to a second archive
/// that is stored in the first or appended to it, and going by it would hide the first's members.
fn spans_its_file(archive: &ZipArchive<impl ReaderAt>) -> bool {
    let mut stated = [0; 4];
    archive.get_ref().read_exact_at(&mut stated, archive.eocd_offset() + 16).is_ok()
        && [u32::MAX, archive.directory_offset() as u32].contains(&u32::from_le_bytes(stated))
}

/// Goes from one local file header to the next, for as long as they give their members' lengths. It always ends with
/// an error. The fields are those of section 4.3.7 of the zip specification.
fn walk_partial(mut file: Counted<File>, walk: &Walk<'_>) -> io::Result<()> {
    const ENCRYPTED: u16 = 1;
    const LENGTH_FOLLOWS: u16 = 8;
    let (file_len, mut start) = (file.seek(SeekFrom::End(0))?, 0);
    loop {
        let mut header = [0; 30];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut header)?;
        if !header.starts_with(b"PK\x03\x04") {
            return Err(cut("its list of members is incomplete, or other data follows it"));
        }
        let short = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let long = |at: usize| u32::from(short(at)) | u32::from(short(at + 2)) << 16;
        let (flags, method, crc, len) = (short(6), CompressionMethod::new(short(8)), long(14), long(18));
        let mut name = vec![0; short(26).into()];
        file.read_exact(&mut name)?;
        let name = String::from_utf8_lossy(&name);
        let data_start = file.seek(SeekFrom::Current(short(28).into()))?;
        let is_encrypted = flags & ENCRYPTED != 0;

        if flags & LENGTH_FOLLOWS != 0 || len == u32::MAX {
            // Deflated data marks its own end, and stored data does not.
            if method == CompressionMethod::DEFLATE {
                walk.visit(&name, &mut unpacked(method, is_encrypted, &mut file))?;
            }
            return Err(cut(&format!("the length of `{name}` is lost, and reading cannot go on past it")));
        }
        start = data_start + u64::from(len);
        let text = unpacked(method, is_encrypted, file.by_ref().take(len.into()));
        if start > file_len {
            walk.visit(&name, &mut text.chain(Failing(Some(io::ErrorKind::UnexpectedEof.into()))))?;
        } else {
            walk.visit(&name, &mut Checked(CrcReader::new(text), crc))?;
        }
    }
}

fn cut(effect: &str) -> io::Error {
    let message = format!("the zip data is cut short, as in a partial download: {effect}");
    io::Error::new(io::ErrorKind::UnexpectedEof, Diagnostic::new(Code::CutArchive, message))
}

fn unpacked<'a>(method: CompressionMethod, is_encrypted: bool, data: impl Read + 'a) -> Box<dyn Read + 'a> {
    let refused =
        |reason: &str| Box::new(Failing(Some(refusal(Code::UnreadMember, format!("{reason}; unzip it first")))));
    let format = match method {
        _ if is_encrypted => return refused("it is encrypted"),
        CompressionMethod::DEFLATE => return Box::new(flate2::read::DeflateDecoder::new(data)),
        // Windows uses this for files of over 2 GB.
        CompressionMethod::DEFLATE64 => {
            return Box::new(deflate64::Deflate64Decoder::with_buffer(BufReader::new(data)));
        }
        CompressionMethod::STORE => Format::Plain,
        CompressionMethod::BZIP2 => Format::Bzip2,
        CompressionMethod::ZSTD => Format::Zstd,
        CompressionMethod::XZ => Format::Xz,
        other => return refused(&format!("it is packed by the method {other}")),
    };
    match Decoder::new(format, data) {
        Ok(decoder) => Box::new(decoder),
        Err(error) => Box::new(Failing(Some(error))),
    }
}

/// Fails at its end unless the bytes have this checksum.
struct Checked<R>(CrcReader<R>, u32);

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() && self.0.crc().sum() != self.1 => {
                Err(io::Error::other("a checksum does not match"))
            }
            len => Ok(len),
        }
    }
}

/// Gives its error in place of any bytes.
struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}
