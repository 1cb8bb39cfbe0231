//! Reads one game, or the rest of a file, from a place that an earlier reading has noted.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use crate::encoding::Encoding;
use crate::input::Reader;
use crate::input::contents::is_named_tar;
use crate::options::ReadOptions;
use crate::record::{Record, RecordDecoder};
use crate::split::{Ending, Place, Segment, SegmentKind, Splitter, TagLayout, TagSpan, Window};

/// How many of the bytes after a game a [`Record`] needs.
const FOLLOWING: usize = 5;

/// How far from the end of a file a split point is looked for.
const TAIL_BYTES: u64 = 4 << 20;

const ENDINGS: [Ending; 4] = [Ending::Result, Ending::NoResult, Ending::EndOfInput, Ending::CommentsAfterResult];

/// All that is needed, besides its bytes, to open a game as it was read.
#[derive(Clone, Copy, Debug, Default)]
pub struct GamePlace {
    pub start: Place,
    /// The length of the game and of the few bytes after it that belong to its record.
    pub len: u64,
    /// How the game ends, and how many of those bytes there are.
    pub shape: u8,
}

/// Which member of an archive a game is in, and which wide encoding it was turned from. Both are usually empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin<'a> {
    pub member: &'a str,
    pub encoding: &'a str,
}

impl GamePlace {
    /// The place of a game, and the bytes after it that belong to its record.
    pub fn of<'a>(record: &Record<'a>) -> (GamePlace, &'a [u8]) {
        let following = &record.following[..record.following.len().min(FOLLOWING)];
        let ending = ENDINGS.iter().position(|&ending| ending == record.ending).unwrap_or(0);
        let (len, shape) = ((record.raw.len() + following.len()) as u64, (following.len() << 2 | ending) as u8);
        (GamePlace { start: *record.place, len, shape }, following)
    }
}

impl<'a> Origin<'a> {
    /// `options` are those that the whole file is read with.
    pub fn of(record: &Record<'a>, options: &ReadOptions) -> Origin<'a> {
        let encoding = record.options.transcoded.map_or("", |encoding| encoding.0.name());
        Origin { member: member_in(record.file(), options), encoding }
    }
}

pub(super) fn member_in<'a>(name: Option<&'a str>, options: &ReadOptions) -> &'a str {
    name.and_then(|name| name.strip_prefix(options.name.as_deref()?)).unwrap_or_default()
}

pub(super) fn name_of(member: &str, options: &ReadOptions) -> Option<Arc<str>> {
    options.name.as_ref().map(|file| if member.is_empty() { file.clone() } else { format!("{file}{member}").into() })
}

/// All but its bytes that can change what a file reads as. `None` if only a share of the file is read.
pub fn answer_key(path: &Path, options: &ReadOptions) -> Option<String> {
    let ReadOptions {
        encoding,
        parse_options,
        max_game_bytes,
        shard,
        mover_evals,
        name: _,
        transcoded: _,
        has_lines: _,
    } = options;
    let (pieces, depth) = (parse_options.pieces, parse_options.max_depth);
    let is_tar = is_named_tar(&path.to_string_lossy());
    shard.is_none().then(|| format!("{encoding:?} {pieces:?} {depth} {max_game_bytes} {mover_evals} {is_tar}"))
}

/// Whether a game's [offset](Record::offset) is its place in the file: it is not compressed, and not in UTF-16.
pub fn is_plain(file: &File, options: &ReadOptions) -> io::Result<bool> {
    Reader::reads_in_place(file, options)
}

/// The starts of the last few games, such that nothing which is appended to a plain file can change what comes before.
pub fn last_split_points(mut file: &File, len: u64) -> io::Result<Vec<u64>> {
    let (start, mut tail) = (len.saturating_sub(TAIL_BYTES), Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.take(len - start).read_to_end(&mut tail)?;
    let before = |&end: &usize| Window { bytes: &tail[..end], complete: false }.last_split_point();
    // The very last game may be torn, as while a download goes on.
    Ok(std::iter::successors(before(&tail.len()), before).take(4).map(|index| start + index as u64).collect())
}

/// Reads a plain file from a split point to `len`.
pub fn read_from(file: File, start: Place, len: u64, options: &ReadOptions) -> Reader<File> {
    Reader::resume(file, start, len, options.clone())
}

/// Makes records of games that are fetched one by one.
pub struct GameOpener {
    options: ReadOptions,
    decoder: RecordDecoder,
    origin: [String; 2],
    tags: Vec<TagSpan>,
    segment: Segment,
    /// Makes the empty game that stands in for one that cannot be opened.
    spare: Option<RecordDecoder>,
}

impl GameOpener {
    pub fn new(options: &ReadOptions) -> GameOpener {
        let (decoder, origin) = (RecordDecoder::new(options.clone()), Default::default());
        GameOpener { options: options.clone(), decoder, origin, tags: Vec::new(), segment: EMPTY_GAME, spare: None }
    }

    /// The game in `bytes`, which are those of its place. If they hold none, the error is an empty game.
    #[allow(clippy::result_large_err)] // The error is no larger than the value.
    pub fn open<'a>(
        &'a mut self,
        bytes: &'a [u8],
        place: GamePlace,
        origin: Origin<'_>,
    ) -> Result<Record<'a>, Record<'a>> {
        if self.origin != [origin.member, origin.encoding] {
            self.origin = [origin.member, origin.encoding].map(String::from);
            let mut options = ReadOptions { name: name_of(origin.member, &self.options), ..self.options.clone() };
            if let Ok(encoding) = origin.encoding.parse() {
                (options.encoding, options.transcoded) = (Some(Encoding::UTF_8), Some(encoding));
            }
            self.decoder = RecordDecoder::new(options);
        }
        let game = &bytes[..bytes.len().saturating_sub(usize::from(place.shape >> 2))];
        let mut splitter = Splitter::new(self.options.max_game_bytes);
        splitter.resume_at(place.start);
        self.tags.clear();
        let split = splitter.next(Window { bytes: game, complete: true }, &mut 0, &mut self.tags);
        if let Ok(Some(segment @ Segment { kind: SegmentKind::Game { movetext, layout, .. }, .. })) = split {
            // Alone, every game looks like the last of its input.
            let kind = SegmentKind::Game { movetext, layout, ending: ENDINGS[usize::from(place.shape & 3)] };
            self.segment = Segment { kind, bytes: 0..game.len(), ..segment };
            if let Ok(record) = self.decoder.open(bytes, &self.segment, &self.tags) {
                return Ok(record);
            }
        }
        let spare = self.spare.insert(RecordDecoder::new(ReadOptions::new()));
        Err(spare.open(&[], &EMPTY_GAME, &[]).expect("an empty game has nothing to decode"))
    }
}

const EMPTY_GAME: Segment = Segment {
    kind: SegmentKind::Game { movetext: 0, ending: Ending::Result, layout: TagLayout::Plain },
    bytes: 0..0,
    tags: 0..0,
    place: Place { games: 0, line: 0, column: 0, offset: 0 },
};

crate::text::debug_fields!(GameOpener { options });
