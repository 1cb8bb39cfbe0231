//! Compressed input, whole, cut short and damaged.

use std::io::{Cursor, Read, Write};

use notation_core::{Code, Decompressor, Entry, ReadOptions, Reader, Shard};

use crate::archives::{Packing, zip};
use crate::properties::Trickle;
use crate::support::{check, numbered_games, summary};

fn zstd(text: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(text, 1).unwrap()
}

/// Independent frames of `frame_len` bytes of text, each after a skippable one that gives its length.
pub fn pzstd(text: &[u8], frame_len: usize) -> Vec<u8> {
    let announced =
        |frame: Vec<u8>| [b"\x50\x2a\x4d\x18\x04\0\0\0", &(frame.len() as u32).to_le_bytes()[..], &frame].concat();
    text.chunks(frame_len).map(zstd).flat_map(announced).collect()
}

/// A window past the 128 MiB that decoders allow by default.
fn zstd_long(text: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(28).unwrap();
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

pub fn drained(mut encoder: impl Read) -> Vec<u8> {
    let mut packed = Vec::new();
    encoder.read_to_end(&mut packed).unwrap();
    packed
}

pub fn gzip(text: &[u8]) -> Vec<u8> {
    drained(flate2::read::GzEncoder::new(text, flate2::Compression::fast()))
}

fn bzip2(text: &[u8]) -> Vec<u8> {
    drained(bzip2::read::BzEncoder::new(text, bzip2::Compression::fast()))
}

fn xz(text: &[u8]) -> Vec<u8> {
    drained(liblzma::read::XzEncoder::new(text, 0))
}

fn archives(text: &[u8]) -> [(&'static str, Vec<u8>); 9] {
    let in_members = |pack: fn(&[u8]) -> Vec<u8>| text.chunks(1000).flat_map(pack).collect();
    let zipped = |packing| zip(&[("games/all.PGN", text)], packing);
    [
        ("zstd", in_members(zstd)),
        ("pzstd", pzstd(text, 1000)),
        ("long zstd", zstd_long(text)),
        ("gzip", in_members(gzip)),
        ("bzip2", in_members(bzip2)),
        ("xz", in_members(xz)),
        ("stored zip", zipped(Packing::Stored)),
        ("deflated zip", zipped(Packing::Deflated)),
        ("streamed zip", zipped(Packing::Streamed)),
    ]
}

/// The games, each with its blank line, and the error that ended them.
fn unpack(reader: Reader<impl Read + Send + 'static>, threads: usize) -> (String, Option<Code>) {
    let step = |text: &mut String, entry: Entry<'_>| match entry {
        Entry::Game(record) => text.extend([record.text(), "\n\n"]),
        other => panic!("{other:?}"),
    };
    let (mut text, mut error) = (String::new(), None);
    for batch in reader.par_fold(threads, step) {
        assert_eq!(error, None, "an error is the last item");
        batch.map_or_else(|failure| error = Some(failure.code()), |batch| text += &batch);
    }
    (text, error)
}

#[test]
fn every_format_gives_the_plain_games() {
    let text = numbered_games(30);
    for (name, archive) in archives(text.as_bytes()) {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&archive).unwrap();
        assert_eq!(drained(Decompressor::new(archive.as_slice())), text.as_bytes(), "{name}");
        assert_eq!(unpack(Reader::from_path(&file).unwrap(), 3), (text.clone(), None), "{name}");
        assert_eq!(unpack(Reader::new(Trickle(Cursor::new(archive), 3)), 1), (text.clone(), None), "{name}");
    }
}

#[test]
fn a_cut_archive_gives_every_complete_game_then_says_so() {
    let text = numbered_games(12);
    for (name, archive) in archives(text.as_bytes()) {
        for len in (6..archive.len() - 22).step_by(7) {
            let (cut, mut readable) = (archive[..len].to_vec(), Vec::new());
            if Decompressor::new(cut.as_slice()).read_to_end(&mut readable).is_ok() {
                // No format can tell a cut that falls between two members.
                assert!(!name.ends_with(" zip") && readable.len() % 1000 == 0, "{name} cut at {len}");
                continue;
            }
            let complete = numbered_games(String::from_utf8(readable).unwrap().matches(" 1-0").count());
            let found = unpack(Reader::new(Cursor::new(cut)), 1 + len % 2);
            assert_eq!(found, (complete, Some(Code::CutArchive)), "{name} cut at {len}");
        }
    }
}

#[test]
fn a_cut_inside_a_draw_is_not_taken_for_the_short_spelling() {
    for gap in [" ", "\n", "\r\n"] {
        let text = format!("[White \"Ash\"]\n\n1. e4{gap}1/2-1/2");
        let archive = zip(&[("a.pgn", text.as_bytes())], Packing::Stored);
        let end = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        check(&ReadOptions::new(), (1..=6).map(|lost| (&archive[..end - lost], "<cut-archive>")));
    }
}

#[test]
fn other_data_after_a_stream_is_damage() {
    for pack in [gzip, zstd, xz] {
        let followed = [pack(b"[White \"A\"] *\n"), b"and then some text".to_vec()].concat();
        assert!(summary(Reader::new(followed.as_slice())).ends_with("<damaged-archive>"));
    }
}

#[test]
fn only_plain_and_pzstd_files_have_shards() {
    let text = numbered_games(3);
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [gzip(text.as_bytes()), zstd(text.as_bytes()), utf16] {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&bytes).unwrap();
        let error = ReadOptions::new().shard(Shard::new(1, 2).unwrap()).from_path(&file).unwrap_err();
        assert!(error.message().starts_with("only a plain or pzstd file"), "{error}");
    }
}

#[test]
fn damage_costs_the_same_games_with_any_number_of_threads() {
    let text = numbered_games(6000);
    for (name, archive) in archives(text.as_bytes()) {
        for eighths in [3, 5, 7] {
            let mut damaged = archive.clone();
            damaged[archive.len() * eighths / 8..][..4].iter_mut().for_each(|byte| *byte ^= 0x55);
            let [one, three] = [1, 3].map(|threads| {
                let batches =
                    Reader::new(Cursor::new(damaged.clone())).par_fold(threads, |count: &mut u64, _| *count += 1);
                batches.flatten().sum::<u64>()
            });
            assert_eq!(one, three, "{name} at {eighths}/8");
        }
    }
}

#[test]
fn zeros_after_gzip_and_bzip2_are_padding() {
    for pack in [gzip, bzip2] {
        let padded = |text: &[u8], zeros| [pack(text), vec![0; zeros]].concat();
        let table = [
            (padded(b"[White \"A\"] *\n", 1), "A: *"),
            ([padded(b"[White \"A\"] *\n", 100_000), padded(b"[White \"B\"] *\n", 512)].concat(), "A: * | B: *"),
            ([padded(b"[White \"A\"] *\n", 512), b"and then some text".to_vec()].concat(), "A: * | <damaged-archive>"),
        ];
        check(&ReadOptions::new(), table);
    }
}

/// The text of each game and the code of each error, in order, each with its game and line.
fn events(reader: Reader<impl Read + Send + 'static>, threads: usize) -> Vec<(String, u64, u64)> {
    let error = |error: &notation_core::Diagnostic| (error.code().to_string(), 0, 0);
    let batches = reader.par_fold(threads, move |events: &mut Vec<_>, entry| match entry {
        Entry::Game(record) => events.push((record.text().to_owned(), record.number(), record.line())),
        Entry::Text(passage) | Entry::Unreadable(passage) => events.extend(passage.diagnostic().map(error)),
    });
    batches.flat_map(|batch| batch.unwrap_or_else(|failure| vec![error(&failure)])).collect()
}

#[test]
fn a_damaged_pzstd_frame_costs_only_the_games_in_and_beside_it() {
    const FRAME: usize = 2003;
    let text = numbered_games(600);
    let mut games = Vec::new();
    for (game, ..) in events(Reader::new(Cursor::new(text.clone())), 1) {
        let start = text.find(&game).unwrap();
        games.push((start..start + game.len(), game));
    }
    let last = text.len().div_ceil(FRAME) - 1;
    let sets = (0..=last).map(|frame| vec![frame]).chain([vec![0, 1], vec![4, 5, 6], vec![3, 5, last]]);
    for damaged in sets {
        let mut frames: Vec<_> = text.as_bytes().chunks(FRAME).map(|text| pzstd(text, FRAME)).collect();
        damaged.iter().for_each(|&frame| frames[frame][12] ^= 0xff);
        let (archive, mut file) = (frames.concat(), tempfile::NamedTempFile::new().unwrap());
        file.write_all(&archive).unwrap();

        let whole = events(Reader::from_path(&file).unwrap(), 1);
        assert!(whole == events(Reader::from_path(&file).unwrap(), 3), "{damaged:?}");
        assert!(whole == events(Reader::new(Trickle(Cursor::new(archive.clone()), 50)), 2), "{damaged:?}");
        let mut whole: Vec<_> = whole.into_iter().map(|event| event.0).collect();
        assert_eq!(whole.pop().unwrap(), "damaged-archive");
        for count in [2, 5, 11] {
            let shard = |number| ReadOptions::new().shard(Shard::new(number, count).unwrap()).from_path(&file).unwrap();
            let shards = (1..=count).flat_map(|number| events(shard(number), 1 + number as usize % 2));
            let shards = shards.map(|event| event.0).filter(|event| event != "damaged-archive");
            assert!(shards.eq(whole.iter().cloned()), "{damaged:?} in {count} shards");
        }

        let (holes, read): (Vec<_>, Vec<_>) = whole.iter().partition(|event| *event == "damaged-frame");
        assert_eq!(holes.len(), damaged.len());
        let mut read = read.into_iter().peekable();
        for (place, game) in &games {
            // A game is known to start only after a whole line of the one before.
            let is_near = |frame: &usize| place.end >= frame * FRAME && place.start < (frame + 1) * FRAME + game.len();
            assert!(read.next_if_eq(&game).is_some() || damaged.iter().any(is_near), "{damaged:?} loses {game}");
        }
        assert_eq!(read.next(), None, "{damaged:?} invents a game");

        let (mut reader, mut fatal) = (Reader::from_path(&file).unwrap(), Vec::new());
        while let Some(record) = reader.next_record() {
            fatal.push(record.is_err_and(|error| error.is_fatal()));
        }
        assert_eq!((fatal.iter().position(|&fatal| fatal), fatal.len()), (Some(whole.len()), whole.len() + 1));

        let (mut bare, mut before) = (Decompressor::new(archive.as_slice()), Vec::new());
        assert!(bare.read_to_end(&mut before).is_err() && bare.read_to_end(&mut before).is_err());
        assert!(before == text.as_bytes()[..damaged[0] * FRAME]);
    }
}
