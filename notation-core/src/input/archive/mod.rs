//! The members of a zip, 7z or tar archive that hold games.
//!
//! These formats lend out one member at a time, so a thread walks the archive and sends each member's bytes on.

#[cfg(feature = "7z")]
mod seven_zip;
#[cfg(feature = "tar")]
mod tar;
#[cfg(feature = "zip")]
mod zip;

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use super::contents::{Contents, SAMPLE_LEN, may_be_pgn};
use super::decompress::Decoder;
use super::file::{BLOCK, Counted, Progress, fill, read_start};
use super::format::{Format, MAGIC_LEN, refusal};
use crate::code::Code;

/// How many archives may lie inside each other. An archive can be made to hold itself.
const MOST_LEVELS: usize = 4;

/// How many members, and blocks of each, may wait for the reader.
const QUEUE_LEN: usize = 4;

/// A file in an archive, decompressed. If it cannot be read, reading it gives the reason.
pub(super) struct Member {
    /// Its path in the archive.
    pub name: String,
    /// Whether it is shorter than a block, and so not worth starting threads for.
    pub is_short: bool,
    block: Cursor<Vec<u8>>,
    /// An empty block ends the member. `None` after that.
    blocks: Option<Receiver<io::Result<Vec<u8>>>>,
}

impl Read for Member {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64
            && let Some(blocks) = self.blocks.take()
        {
            self.block = Cursor::new(receive(&blocks)?);
            self.blocks = Some(blocks).filter(|_| !self.block.get_ref().is_empty());
        }
        self.block.read(buffer)
    }
}

/// The members in the archive's order. An error is about the archive as a whole, and is the last item.
pub(super) struct Members(Option<Receiver<io::Result<Option<Member>>>>);

impl Members {
    pub fn of_file(format: Format, file: Counted<File>) -> io::Result<Members> {
        let (members, receiver) = sync_channel(QUEUE_LEN);
        thread::Builder::new().spawn(move || {
            let walked = Walk { members: &members, format, prefix: "", level: 1 }.run(file);
            _ = members.send(walked.map(|()| None));
        })?;
        Ok(Members(Some(receiver)))
    }

    pub fn of_stream(format: Format, stream: impl Read) -> io::Result<Members> {
        Members::of_file(format, set_aside(stream)?)
    }
}

impl Iterator for Members {
    type Item = io::Result<Member>;

    fn next(&mut self) -> Option<io::Result<Member>> {
        let members = self.0.take()?;
        receive(&members).transpose().inspect(|member| self.0 = member.is_ok().then_some(members))
    }
}

/// A walk that panics must not pass for the end of the data.
fn receive<T>(receiver: &Receiver<io::Result<T>>) -> io::Result<T> {
    receiver.recv().unwrap_or_else(|_| Err(refusal(Code::DamagedArchive, "the archive is damaged")))
}

/// Copies a stream to a temporary file, since an archive lists its members at its end.
fn set_aside(mut stream: impl Read) -> io::Result<Counted<File>> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    Ok(Progress::new(None).count(file))
}

/// Goes through one archive. Its methods fail with `BrokenPipe` once the reader has gone.
#[cfg_attr(not(any(feature = "zip", feature = "7z", feature = "tar")), allow(dead_code))]
struct Walk<'a> {
    members: &'a SyncSender<io::Result<Option<Member>>>,
    format: Format,
    /// The path of this archive in those around it, with a closing slash.
    prefix: &'a str,
    level: usize,
}

#[cfg_attr(
    not(any(feature = "zip", feature = "7z", feature = "tar")),
    allow(dead_code, unused_variables, clippy::match_single_binding)
)]
impl Walk<'_> {
    fn run(&self, file: Counted<File>) -> io::Result<()> {
        let walked: io::Result<()> = match self.format {
            #[cfg(feature = "zip")]
            Format::Zip => zip::walk(file, self),
            #[cfg(feature = "7z")]
            Format::SevenZip => seven_zip::walk(file, self),
            #[cfg(feature = "tar")]
            Format::Tar => tar::walk(file, self),
            other => Err(other.not_built()),
        };
        walked.map_err(|error| self.format.describe_error(error))
    }

    /// Sends a member on if it holds games. A fault in it costs no other member.
    fn visit(&self, name: &str, mut bytes: &mut dyn Read) -> io::Result<()> {
        let name = format!("{}{name}", self.prefix);
        let mut magic = vec![0; MAGIC_LEN];
        let (len, read) = fill(&mut bytes, &mut magic);
        magic.truncate(len);
        let format = Format::of_named(&name, &magic);
        let bytes = Cursor::new(magic).chain(bytes);
        let failure = match read {
            Err(error) if may_be_pgn(&name) => error,
            Err(_) => return Ok(()),
            Ok(()) if format.is_archive() => match self.visit_archive(&name, format, bytes) {
                Ok(()) => return Ok(()),
                Err(error) => error,
            },
            Ok(()) => match Decoder::new(format, bytes) {
                Ok(text) => return self.visit_text(name, text),
                Err(error) => error,
            },
        };
        self.send(name, Vec::new(), Err(failure), io::empty())
    }

    fn visit_archive(&self, name: &str, format: Format, bytes: impl Read) -> io::Result<()> {
        if self.level == MOST_LEVELS {
            return Err(refusal(Code::UnreadMember, format!("it lies inside {MOST_LEVELS} archives; unpack it first")));
        }
        Walk { format, prefix: &format!("{name}/"), level: self.level + 1, ..*self }.run(set_aside(bytes)?)
    }

    fn visit_text(&self, name: String, mut text: impl Read) -> io::Result<()> {
        let (start, read) = read_block(&mut text);
        match Contents::of(&name, &start[..start.len().min(SAMPLE_LEN)]) {
            Contents::Games | Contents::Positions => self.send(name, start, read, text),
            Contents::Packed => self.refuse(name, "this kind of archive is not read; unpack it first"),
            Contents::OtherFormat => self.refuse(name, "it has games in another format than PGN; unpack it first"),
            Contents::Nothing if read.is_err() && may_be_pgn(&name) => self.send(name, Vec::new(), read, text),
            Contents::Nothing => Ok(()),
        }
    }

    fn refuse(&self, name: String, reason: &str) -> io::Result<()> {
        self.send(name, Vec::new(), Err(refusal(Code::UnreadMember, reason)), io::empty())
    }

    /// Sends a member whose first block is `start`, which was read with the result `read`.
    fn send(&self, name: String, start: Vec<u8>, mut read: io::Result<()>, mut rest: impl Read) -> io::Result<()> {
        let (blocks, receiver) = sync_channel(QUEUE_LEN);
        let mut is_short = start.len() < BLOCK;
        let member = Member { name, is_short, block: Cursor::new(start), blocks: Some(receiver) };
        self.members.send(Ok(Some(member))).map_err(|_| io::ErrorKind::BrokenPipe)?;
        while !is_short {
            let block;
            (block, read) = read_block(&mut rest);
            is_short = block.len() < BLOCK;
            if !block.is_empty() && blocks.send(Ok(block)).is_err() {
                return Ok(());
            }
        }
        _ = blocks.send(read.map(|()| Vec::new()).map_err(|error| self.format.describe_error(error)));
        Ok(())
    }
}

/// What came before an error is kept.
fn read_block(reader: &mut impl Read) -> (Vec<u8>, io::Result<()>) {
    let mut block = vec![0; BLOCK];
    let (len, read) = fill(reader, &mut block);
    block.truncate(len);
    (block, read)
}

/// Whether a file is one of the PGN files of its folder: it is named so, or it holds games as PGN, perhaps compressed or
/// in an archive. So is an archive that cannot be looked into, since reading it then says why.
pub fn is_pgn_file(path: impl AsRef<std::path::Path>) -> bool {
    let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
    let by_sample = |sample: &[u8]| matches!(Contents::of(&name, sample), Contents::Games | Contents::Packed);
    let by_content = || -> io::Result<bool> {
        let mut file = File::open(&path)?;
        let magic = read_start(&mut file, MAGIC_LEN)?;
        let format = Format::of_named(&name, &magic);
        if format.is_archive() {
            return Ok(Members::of_file(format, Progress::new(None).count(file))?.next().is_some());
        }
        Ok(by_sample(&read_start(&mut Decoder::new(format, Cursor::new(magic).chain(file))?, SAMPLE_LEN)?))
    };
    super::contents::is_named_pgn(&name) || by_content().unwrap_or_else(|_| may_be_pgn(&name))
}
