//! The `.pgn` members of a zip archive, one after another.
//!
//! It walks the local headers and ignores the directory at the end, so that it also works on a pipe
//! and on a partial download.

use std::io::{self, Read};

use flate2::{Crc, Decompress, FlushDecompress, Status};

use super::format::refusal;
use super::lookahead::Lookahead;
use crate::code::Code;
use crate::encoding::Encoding;

const ENCRYPTED: u16 = 1;
const SIZES_FOLLOW: u16 = 8;
const STORED: u16 = 0;
const DEFLATED: u16 = 8;

/// Opens a data descriptor, which gives a member's checksum and sizes after its data. It may be left out.
const DESCRIPTOR: &[u8; 4] = b"PK\x07\x08";

/// The longest descriptor, and the `PK` of the header after it.
const DESCRIPTOR_SPAN: usize = 26;

/// The extensions of members that may hold games out of sight.
const PACKED: [&str; 12] = ["zip", "gz", "bz2", "zst", "zstd", "xz", "lz4", "7z", "rar", "tar", "tgz", "tbz2"];

/// How many such members a message names.
const MOST_NAMES: usize = 10;

pub(super) struct Members<R> {
    input: Lookahead<R>,
    member: Option<Member>,
    found_pgn: bool,
    /// The first of the packed members, and how many there are.
    packed_names: Vec<String>,
    packed: usize,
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
    /// The compressed bytes that have been read.
    consumed: u64,
    ended: bool,
    crc: Crc,
    /// `None` if it follows the data.
    expected_crc: Option<u32>,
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
            input: Lookahead::new(input),
            member: None,
            found_pgn: false,
            packed_names: Vec::new(),
            packed: 0,
            finished: false,
            utf16: None,
            gap: b"",
        }
    }

    fn next_member(&mut self) -> io::Result<Option<Member>> {
        match &bytes(&mut self.input)? {
            b"PK\x03\x04" => {}
            [b'P', b'K', ..] if self.packed > 0 => return Err(self.unread_members()),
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

        let size = if long(14) == u32::MAX { zip64_compressed_size(extra).unwrap_or(0) } else { long(14).into() };
        let sizes_follow = flags & SIZES_FOLLOW != 0;
        let name = String::from_utf8_lossy(name);
        let extension = name.rsplit_once('.').filter(|_| !name.starts_with("__MACOSX/")).map_or("", |parts| parts.1);
        let is_pgn = extension.eq_ignore_ascii_case("pgn");
        if PACKED.iter().any(|packed| extension.eq_ignore_ascii_case(packed)) {
            self.packed += 1;
            self.packed_names.extend((self.packed <= MOST_NAMES).then(|| format!("`{name}`")));
        }
        let remaining = (!sizes_follow || method == STORED && size > 0).then_some(size);
        let is_encrypted = flags & ENCRYPTED != 0;
        let inflates = method == DEFLATED && !is_encrypted && (is_pgn || remaining.is_none());
        if is_pgn && !inflates && (method != STORED || is_encrypted) {
            return Err(refusal(
                Code::NotPgn,
                format!("`{name}` is encrypted or packed by an unusual method; unzip it first"),
            ));
        }
        Ok(Some(Member {
            is_pgn,
            inflater: inflates.then(|| Decompress::new(false)),
            remaining,
            consumed: 0,
            ended: remaining == Some(0),
            crc: Crc::new(),
            expected_crc: (!sizes_follow).then(|| long(10)),
        }))
    }

    fn unread_members(&self) -> io::Error {
        let more =
            if self.packed > MOST_NAMES { format!(" and {} more", self.packed - MOST_NAMES) } else { String::new() };
        let names = self.packed_names.join(", ");
        let code = if self.found_pgn { Code::UnreadMember } else { Code::NotPgn };
        refusal(code, format!("archives inside a zip archive are not read: {names}{more}; unzip it first"))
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

/// The length of the descriptor that `bytes` start with, if it has this compressed size and a header follows it.
///
/// Its sizes have 4 bytes or 8. The member's header should tell which, but Java's does not.
fn descriptor_len(bytes: &[u8], size: u64) -> Option<usize> {
    let fits = |start: usize, width: usize| {
        let end = start + 4 + 2 * width;
        let is_followed = bytes.get(end..end + 2) == Some(b"PK");
        (is_followed && bytes[start + 4..][..width] == size.to_le_bytes()[..width]).then_some(end)
    };
    let start = if bytes.starts_with(DESCRIPTOR) { DESCRIPTOR.len() } else { 0 };
    fits(start, 8).or_else(|| fits(start, 4))
}

impl Member {
    /// How many of these bytes are sure to be data of a member with no size, which only its descriptor ends.
    fn len_before_descriptor(&mut self, available: &[u8]) -> usize {
        let is_signed = available.starts_with(DESCRIPTOR);
        // With no signature, only the descriptor of an empty member can be told from data.
        if is_signed || self.consumed == 0 && available.starts_with(&[0; 12]) {
            self.ended = descriptor_len(available, self.consumed).is_some();
            return usize::from(!self.ended && available.len() >= DESCRIPTOR_SPAN);
        }
        let torn = if available.len() < DESCRIPTOR_SPAN { 0 } else { DESCRIPTOR.len() - 1 };
        memchr::memmem::find(available, DESCRIPTOR).unwrap_or(available.len() - torn)
    }

    /// May give no bytes without having `ended`.
    fn read(&mut self, input: &mut Lookahead<impl Read>, buffer: &mut [u8]) -> io::Result<usize> {
        let available = input.peek(DESCRIPTOR_SPAN)?;
        let at_end = available.len() < DESCRIPTOR_SPAN;
        let (consumed, written) = if let Some(inflater) = &mut self.inflater {
            let before = (inflater.total_in(), inflater.total_out());
            self.ended = inflater.decompress(available, buffer, FlushDecompress::None)? == Status::StreamEnd;
            ((inflater.total_in() - before.0) as usize, (inflater.total_out() - before.1) as usize)
        } else {
            let data = match self.remaining {
                Some(remaining) => remaining.min(available.len() as u64) as usize,
                None => self.len_before_descriptor(available),
            };
            let len = data.min(buffer.len());
            buffer[..len].copy_from_slice(&available[..len]);
            if let Some(remaining) = &mut self.remaining {
                *remaining -= len as u64;
                self.ended = *remaining == 0;
            }
            (len, len)
        };
        input.consume(consumed);
        self.consumed += consumed as u64;
        self.crc.update(&buffer[..written]);
        if consumed + written == 0 && !self.ended {
            return Err(if at_end { io::ErrorKind::UnexpectedEof.into() } else { damaged("a member does not end") });
        }
        Ok(written)
    }

    fn finish(self, input: &mut Lookahead<impl Read>) -> io::Result<()> {
        let expected = match self.expected_crc {
            Some(crc) => crc,
            None => {
                let rest = input.peek(DESCRIPTOR_SPAN)?;
                let Some(len) = descriptor_len(rest, self.consumed) else {
                    let is_cut = rest.len() < DESCRIPTOR_SPAN;
                    return Err(if is_cut {
                        io::ErrorKind::UnexpectedEof.into()
                    } else {
                        damaged("a size does not match")
                    });
                };
                let crc = bytes(&mut rest.strip_prefix(DESCRIPTOR).unwrap_or(rest))?;
                input.consume(len);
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
