//! The `.pgn` members of a zip archive, one after another.
//!
//! It walks the local headers and ignores the directory at the end, so that it also works on a pipe
//! and on a partial download.

use std::io::{self, BufRead, BufReader, Read};

use flate2::{Crc, Decompress, FlushDecompress, Status};

use super::decompress::refusal;
use crate::{Code, Encoding};

const ENCRYPTED: u16 = 1;
const SIZES_FOLLOW: u16 = 8;
const STORED: u16 = 0;
const DEFLATED: u16 = 8;

pub(super) struct Members<R> {
    input: BufReader<R>,
    member: Option<Member>,
    found_pgn: bool,
    finished: bool,
    /// What the first member showed: the members are read as one text, so all are UTF-16 or none is.
    utf16: Option<Option<Encoding>>,
    /// Line breaks still owed between two members.
    gap: &'static [u8],
}

struct Member {
    is_pgn: bool,
    inflater: Option<Decompress>,
    /// The compressed bytes that are left, if the header gives them.
    remaining: Option<u64>,
    ended: bool,
    crc: Crc,
    /// `None` if it follows the data.
    expected_crc: Option<u32>,
    is_zip64: bool,
}

fn damaged(what: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, what)
}

fn bytes<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

impl<R: Read> Members<R> {
    pub fn new(input: R) -> Members<R> {
        Members {
            input: BufReader::with_capacity(64 << 10, input),
            member: None,
            found_pgn: false,
            finished: false,
            utf16: None,
            gap: b"",
        }
    }

    fn next_member(&mut self) -> io::Result<Option<Member>> {
        match &bytes(&mut self.input)? {
            b"PK\x03\x04" => {}
            [b'P', b'K', ..] if self.found_pgn => return Ok(None),
            [b'P', b'K', ..] => return Err(refusal(Code::NotPgn, "this zip archive holds no .pgn file")),
            _ => return Err(damaged("a member's header is missing")),
        }
        let header: [u8; 26] = bytes(&mut self.input)?;
        let short = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let long = |at: usize| u32::from(short(at)) | u32::from(short(at + 2)) << 16;
        let (flags, method) = (short(2), short(4));
        let mut name_and_extra = vec![0; usize::from(short(22)) + usize::from(short(24))];
        self.input.read_exact(&mut name_and_extra)?;
        let (name, extra) = name_and_extra.split_at(short(22).into());

        let zip64_size = zip64_compressed_size(extra);
        let size = if long(14) == u32::MAX { zip64_size.unwrap_or(0) } else { long(14).into() };
        let sizes_follow = flags & SIZES_FOLLOW != 0;
        let is_pgn = name.to_ascii_lowercase().ends_with(b".pgn") && !name.starts_with(b"__MACOSX/");
        let remaining = (!sizes_follow || method == STORED && (size > 0 || name.ends_with(b"/"))).then_some(size);
        let can_inflate = method == DEFLATED && flags & ENCRYPTED == 0;
        let can_copy = remaining.is_some() && (!is_pgn || method == STORED && flags & ENCRYPTED == 0);
        if !can_inflate && !can_copy {
            let name = String::from_utf8_lossy(name);
            return Err(refusal(
                Code::NotPgn,
                format!("`{name}` is encrypted or packed by an unusual method; unzip it first"),
            ));
        }
        Ok(Some(Member {
            is_pgn,
            inflater: (!can_copy).then(|| Decompress::new(false)),
            remaining,
            ended: remaining == Some(0),
            crc: Crc::new(),
            expected_crc: (!sizes_follow).then(|| long(10)),
            is_zip64: zip64_size.is_some(),
        }))
    }
}

fn zip64_compressed_size(mut extra: &[u8]) -> Option<u64> {
    loop {
        let ([id_low, id_high, len_low, len_high], rest) = extra.split_first_chunk()?;
        let (field, rest) = rest.split_at_checked(u16::from_le_bytes([*len_low, *len_high]).into())?;
        if [*id_low, *id_high] == [1, 0] {
            return Some(u64::from_le_bytes(*field.get(8..)?.first_chunk()?));
        }
        extra = rest;
    }
}

impl Member {
    /// May give no bytes without having `ended`.
    fn read(&mut self, input: &mut impl BufRead, buffer: &mut [u8]) -> io::Result<usize> {
        let available = input.fill_buf()?;
        let at_end = available.is_empty();
        let (consumed, written) = if let Some(inflater) = &mut self.inflater {
            let before = (inflater.total_in(), inflater.total_out());
            self.ended = inflater.decompress(available, buffer, FlushDecompress::None)? == Status::StreamEnd;
            ((inflater.total_in() - before.0) as usize, (inflater.total_out() - before.1) as usize)
        } else {
            let remaining = self.remaining.get_or_insert(0);
            let len = (*remaining).min(available.len().min(buffer.len()) as u64) as usize;
            buffer[..len].copy_from_slice(&available[..len]);
            *remaining -= len as u64;
            self.ended = *remaining == 0;
            (len, len)
        };
        input.consume(consumed);
        self.crc.update(&buffer[..written]);
        if consumed + written == 0 && !self.ended {
            return Err(if at_end { io::ErrorKind::UnexpectedEof.into() } else { damaged("a member does not end") });
        }
        Ok(written)
    }

    fn finish(self, input: &mut impl Read) -> io::Result<()> {
        let expected = match self.expected_crc {
            Some(crc) => crc,
            None => {
                let first = bytes(input)?;
                let crc = if first == *b"PK\x07\x08" { bytes(input)? } else { first };
                input.read_exact(&mut [0; 16][..if self.is_zip64 { 16 } else { 8 }])?;
                u32::from_le_bytes(crc)
            }
        };
        if self.is_pgn && expected != self.crc.sum() { Err(damaged("a checksum does not match")) } else { Ok(()) }
    }
}

impl<R: Read> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.finished && !buffer.is_empty() {
            if !self.gap.is_empty() {
                return self.gap.read(buffer);
            }
            if let Some(ended) = self.member.take_if(|member| member.ended) {
                ended.finish(&mut self.input)?;
            } else if let Some(member) = &mut self.member {
                let is_start = member.crc.amount() == 0;
                let len = member.read(&mut self.input, buffer)?;
                if len > 0 && member.is_pgn {
                    let utf16 = Encoding::detect_utf16(&buffer[..len]);
                    if is_start && len >= 4 && *self.utf16.get_or_insert(utf16) != utf16 {
                        return Err(refusal(
                            Code::NotPgn,
                            "only some files in this zip archive are UTF-16; unzip it first",
                        ));
                    }
                    return Ok(len);
                }
            } else {
                self.member = self.next_member()?;
                self.finished = self.member.is_none();
                if self.member.as_ref().is_some_and(|member| member.is_pgn)
                    && std::mem::replace(&mut self.found_pgn, true)
                {
                    self.gap = match self.utf16.flatten() {
                        None => b"\n\n",
                        Some(encoding) if encoding.0 == encoding_rs::UTF_16LE => b"\n\0\n\0",
                        Some(_) => b"\0\n\0\n",
                    };
                }
            }
        }
        Ok(0)
    }
}
