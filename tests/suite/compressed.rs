//! Compressed input, whole, cut short and damaged.

use std::io::{Cursor, Read, Write};

use notation_core::{Code, Decompressor, Entry, ReadOptions, Reader, Shard};

use crate::properties::Trickle;
use crate::support::{check, numbered_games};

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

fn drained(mut encoder: impl Read) -> Vec<u8> {
    let mut packed = Vec::new();
    encoder.read_to_end(&mut packed).unwrap();
    packed
}

fn gzip(text: &[u8]) -> Vec<u8> {
    drained(flate2::read::GzEncoder::new(text, flate2::Compression::fast()))
}

fn bzip2(text: &[u8]) -> Vec<u8> {
    drained(bzip2::read::BzEncoder::new(text, bzip2::Compression::fast()))
}

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    Stored,
    Deflated,
    /// Deflated, with the checksum and the sizes after the data.
    Streamed,
    /// The same with sizes of 8 bytes that the header does not announce, as Java writes large members.
    StreamedWide,
    /// Stored, and only the descriptor after the data tells where it ends.
    StreamedStored,
}

/// The members and an empty directory, which our reader has no use for.
fn zip(members: &[(&str, &[u8])], packing: Packing) -> Vec<u8> {
    let mut archive = Vec::new();
    for &(name, text) in members {
        let deflated = drained(flate2::read::DeflateEncoder::new(text, flate2::Compression::fast()));
        let (method, data) = if matches!(packing, Packing::Stored | Packing::StreamedStored) {
            (0, text)
        } else {
            (8, deflated.as_slice())
        };
        let mut crc = flate2::Crc::new();
        crc.update(text);
        let sizes = [crc.sum(), data.len() as u32, text.len() as u32].map(u32::to_le_bytes).concat();
        let (flags, before, after) = match packing {
            Packing::StreamedWide => {
                (8, vec![0; 12], [b"PK\x07\x08", &sizes[..8], &[0; 4], &sizes[8..], &[0; 4]].concat())
            }
            Packing::Streamed | Packing::StreamedStored => (8, vec![0; 12], [b"PK\x07\x08", &sizes[..]].concat()),
            _ => (0, sizes, Vec::new()),
        };
        let (header, lengths) = ([20, 0, flags, 0, method, 0, 0, 0, 0, 0], [name.len() as u8, 0, 0, 0]);
        archive.extend([b"PK\x03\x04", &header[..], &before, &lengths, name.as_bytes(), data, &after].concat());
    }
    [&archive[..], b"PK\x05\x06", &[0; 18]].concat()
}

fn archives(text: &[u8]) -> [(&'static str, Vec<u8>); 10] {
    let in_members = |pack: fn(&[u8]) -> Vec<u8>| text.chunks(1000).flat_map(pack).collect();
    let zipped =
        |packing| zip(&[("empty", b""), ("README.txt", b"1. h4 PK\x07\x08 *"), ("games/all.PGN", text)], packing);
    [
        ("zstd", in_members(zstd)),
        ("pzstd", pzstd(text, 1000)),
        ("long zstd", zstd_long(text)),
        ("gzip", in_members(gzip)),
        ("bzip2", in_members(bzip2)),
        ("stored zip", zipped(Packing::Stored)),
        ("deflated zip", zipped(Packing::Deflated)),
        ("streamed zip", zipped(Packing::Streamed)),
        ("wide streamed zip", zipped(Packing::StreamedWide)),
        ("stored streamed zip", zipped(Packing::StreamedStored)),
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
        for len in (4..archive.len() - 22).step_by(7) {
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
        check(&ReadOptions::new(), (1..=6).map(|lost| (&archive[..archive.len() - 22 - lost], "<cut-archive>")));
    }
}

#[test]
fn zip_members_are_kept_apart_and_checked() {
    let two = [("a.pgn", &b"[White \"A\"] *"[..]), ("__MACOSX/._a.pgn", b"\0"), ("b.pgn", b"[White \"B\"] *")];
    let mut damaged = zip(&two[..1], Packing::Stored);
    damaged[14] ^= 1;
    let table = [
        (zip(&two, Packing::Deflated), "A: * | B: *"),
        (zip(&[("a.cbh", b"x")], Packing::Stored), "<not-pgn>"),
        (damaged, "A: * | <damaged-archive>"),
        ([gzip(b"[White \"A\"] *\n"), b"these are not gzip".to_vec()].concat(), "A: * | <damaged-archive>"),
        ([zstd(b"[White \"A\"] *\n"), b"these are not zstd".to_vec()].concat(), "A: * | <damaged-archive>"),
    ];
    check(&ReadOptions::new(), table);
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
fn games_in_utf16_amid_others_are_not_passed_over() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let (plain, first, second) = (b"[White \"A\"] *\n", utf16("[White \"B\"] *"), utf16("[White \"C\"] *"));
    let zipped = |one: &[u8], other: &[u8]| zip(&[("1.pgn", one), ("2.pgn", other)], Packing::Deflated);
    check(
        &ReadOptions::new(),
        [
            ([plain, &first[..]].concat(), "A: * | <bad-encoding>"),
            (zipped(plain, &first), "A: * | <not-pgn>"),
            (zipped(&first, plain), "B: * | <not-pgn>"),
            (zipped(&first, &second), "B: * | C: *"),
        ],
    );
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

#[test]
fn an_archive_inside_a_zip_is_named_and_costs_no_other_game() {
    let inner = zip(&[("c.pgn", b"[White \"C\"] *")], Packing::StreamedStored);
    for packing in [Packing::Deflated, Packing::StreamedStored] {
        let members = [("a.pgn.GZ", &gzip(b"1. e4 *")[..]), ("c.zip", &inner), ("b.pgn", b"[White \"B\"]\n\n1. d4")];
        let archive = zip(&members, packing);
        let found = unpack(Reader::new(Cursor::new(archive.clone())), 1);
        assert_eq!(found, ("[White \"B\"]\n\n1. d4\n\n".to_owned(), Some(Code::UnreadMember)));
        let error = Decompressor::new(archive.as_slice()).read_to_end(&mut Vec::new()).unwrap_err();
        assert!(error.to_string().contains("`a.pgn.GZ`, `c.zip`"), "{error}");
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
