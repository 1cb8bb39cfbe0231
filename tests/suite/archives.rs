//! The members of zip and 7z archives: each is read as a file of its own, or named in an error.

use std::io::{Cursor, Write};

use notation_core::{Code, Diagnostic, Entry, ReadOptions, Reader, is_pgn_file};

use crate::compressed::{drained, gzip};
use crate::support::{check, numbered_games, summary};

const A: &[u8] = b"[White \"A\"] *";
const B: &[u8] = b"[White \"B\"] *";

/// Made by 7-Zip from `1.pgn`, `2.png` and `3.txt`, as one solid block.
const SEVEN_ZIP: &[u8] = include_bytes!("fixtures/games.7z");

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Stored,
    Deflated,
    /// With the checksum and the sizes after the data, as a program writes them to a pipe.
    Streamed,
    StreamedStored,
}

/// A member whose name starts with `deleted` is left out of the directory, and one with `locked` is marked as encrypted.
pub fn zip(members: &[(&str, &[u8])], packing: Packing) -> Vec<u8> {
    let (mut archive, mut directory, mut count) = (Vec::new(), Vec::new(), 0u16);
    for &(name, text) in members {
        let deflated = drained(flate2::read::DeflateEncoder::new(text, flate2::Compression::fast()));
        let is_stored = matches!(packing, Packing::Stored | Packing::StreamedStored);
        let is_streamed = matches!(packing, Packing::Streamed | Packing::StreamedStored);
        let (method, data) = if is_stored { (0, text) } else { (8, deflated.as_slice()) };
        let mut crc = flate2::Crc::new();
        crc.update(text);
        let sizes = [crc.sum(), data.len() as u32, text.len() as u32].map(u32::to_le_bytes).concat();
        let flags = 8 * u8::from(is_streamed) + u8::from(name.starts_with("locked"));
        let (header, lengths) = ([20, 0, flags, 0, method, 0, 0, 0, 0, 0], [name.len() as u8, 0, 0, 0]);
        if !name.starts_with("deleted") {
            let offset = (archive.len() as u32).to_le_bytes();
            directory.extend([b"PK\x01\x02\x14\0", &header[..], &sizes, &lengths, &[0; 10], &offset].concat());
            directory.extend(name.bytes());
            count += 1;
        }
        let (before, after) =
            if is_streamed { (vec![0; 12], [b"PK\x07\x08", &sizes[..]].concat()) } else { (sizes, Vec::new()) };
        archive.extend([b"PK\x03\x04", &header[..], &before, &lengths, name.as_bytes(), data, &after].concat());
    }
    let (count, place) = (count.to_le_bytes(), [directory.len(), archive.len()].map(|len| (len as u32).to_le_bytes()));
    [&archive[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, place.as_flattened(), &[0; 2]].concat()
}

fn deflated(members: &[(&str, &[u8])]) -> Vec<u8> {
    zip(members, Packing::Deflated)
}

fn utf16(text: &[u8]) -> Vec<u8> {
    [0xff, 0xfe].into_iter().chain(text.iter().flat_map(|&byte| [byte, 0])).collect()
}

fn closing_error(archive: Vec<u8>) -> Diagnostic {
    Reader::new(Cursor::new(archive)).par_fold(2, |(): &mut (), _| {}).last().unwrap().unwrap_err()
}

#[test]
fn a_member_is_read_as_a_file_of_its_own() {
    let table = [
        (
            deflated(&[("1.pgn", b"1. e4 e5"), ("2.pgn", b"{Mine} 1. d4 *")]),
            "1. e4 e5 * <layout> <missing-result> | {Mine} 1. d4 * <layout>",
        ),
        (deflated(&[("1.pgn", b"[White \"A\"]\n"), ("2.pgn", b"[Black \"B\"] *")]), "A: * <missing-result> | *"),
        (deflated(&[("1.pgn", &utf16(A)), ("2.pgn", B), ("3.pgn", &utf16(A))]), "A: * | B: * | A: *"),
        (deflated(&[("1.pgn", b""), ("same.pgn", A), ("same.pgn", B)]), "A: * | B: *"),
        (deflated(&[("deleted.pgn", A), ("b.pgn", B)]), "B: *"),
        (zip(&[("empty", b""), ("a.pgn", A), ("b.pgn", B)], Packing::StreamedStored), "A: * | B: *"),
        (deflated(&[("a.pgn.GZ", &gzip(A)), ("b.zip", &deflated(&[("b.pgn", B)]))]), "A: * | B: *"),
        (SEVEN_ZIP.to_vec(), "A: 1. e4 * <missing-result> | B: 1. d4 *"),
        (deflated(&[("games.7z", SEVEN_ZIP)]), "A: 1. e4 * <missing-result> | B: 1. d4 *"),
    ];
    check(&ReadOptions::new(), table);
}

#[test]
fn a_member_of_another_name_is_judged_by_what_it_holds() {
    let titled = [b"Round 2\n\n", B].concat();
    let quoting = [b"A game is written as tags, and then as moves:\n\n", B].concat();
    let table: [(&str, &[u8], &str); 13] = [
        ("b.txt", &titled, " | <free-text> | B: *"),
        ("b", &utf16(B), " | B: *"),
        ("b.dat", B, " | B: *"),
        ("b.epd", b"4k3/8/8/8/8/8/8/4K3 w - -\n", " | *"),
        ("b.eml", &titled, " | <unread-member>"),
        ("b.csv", b"white,moves\nB,e4\n", " | <unread-member>"),
        ("b.cbv", b"\x08\0", " | <unread-member>"),
        ("b.rar", b"Rar!\x1a\x07", " | <unread-member>"),
        ("README.txt", &quoting, ""),
        ("notes.txt", b"Most games began with\n1. e4 this year.\n", ""),
        ("standings.csv", b"player,points\nB,3\n", ""),
        (".git/config", b"[remote \"origin\"]\n\turl = x\n", ""),
        ("__MACOSX/._a.pgn", b"\0\x05\x16\x07", ""),
    ];
    let table = table.map(|(name, bytes, rest)| (deflated(&[("a.pgn", A), (name, bytes)]), format!("A: *{rest}")));
    check(&ReadOptions::new(), table);
    check(&ReadOptions::new(), [deflated(&[]), deflated(&[("a.png", b"\x89PNG")])].map(|zip| (zip, "<not-pgn>")));
}

#[test]
fn a_member_that_cannot_be_read_is_named_and_costs_no_other() {
    let mut damaged = zip(&[("a.pgn", A), ("b.pgn", B)], Packing::Stored);
    damaged[30 + "a.pgn[White \"".len()] = b'X';
    let nested = (0..5).fold(A.to_vec(), |inner, _| deflated(&[("a.pgn", &inner)]));
    let table = [
        (damaged, "X: * | B: * | <damaged-archive>", "`a.pgn`: the zip data is damaged"),
        (deflated(&[("locked.pgn", A), ("b.pgn", B)]), "B: * | <unread-member>", "`locked.pgn`: it is encrypted"),
        (deflated(&[("a.pgn", b"<html>"), ("b.pgn", B)]), "B: * | <unread-member>", "`a.pgn`: this is not PGN"),
        (deflated(&[("a.zip", &nested), ("b.pgn", B)]), "B: * | <unread-member>", "inside 4 archives"),
    ];
    for (archive, games, message) in table {
        assert_eq!(summary(Reader::new(archive.as_slice())), games);
        let error = closing_error(archive);
        assert!(error.is_fatal() && error.message().contains(message), "{error}");
    }
}

#[test]
fn a_partial_download_is_read_as_far_as_lengths_are_known() {
    let inner = deflated(&[("b.pgn", B)]);
    let cut = |packing| {
        let archive = zip(&[("a.pgn", A), ("b.zip", &inner)], packing);
        archive[..archive.len() - 30].to_vec()
    };
    let table = [
        (cut(Packing::Deflated), "A: * | B: * | <cut-archive>"),
        // The last directory in these bytes is that of the inner archive.
        (cut(Packing::Stored), "A: * | B: * | <cut-archive>"),
        (cut(Packing::Streamed), "A: * | <cut-archive>"),
        (cut(Packing::StreamedStored), "<cut-archive>"),
        ([deflated(&[("first.pgn", A)]), inner.clone()].concat(), "A: * | <cut-archive>"),
        (SEVEN_ZIP[..SEVEN_ZIP.len() - 30].to_vec(), "<cut-archive>"),
    ];
    check(&ReadOptions::new(), table);
    let error = closing_error(cut(Packing::StreamedStored));
    assert!(error.code() == Code::CutArchive && error.message().contains("`a.pgn`"), "{error}");
}

#[test]
fn no_changed_byte_loses_a_game_in_silence() {
    for archive in [deflated(&[("a.pgn", A), ("b.pgn", B)]), SEVEN_ZIP.to_vec()] {
        let whole = summary(Reader::new(archive.as_slice()));
        for index in 0..archive.len() {
            let mut changed = archive.clone();
            changed[index] ^= 0x10;
            let mut reader = Reader::new(changed.as_slice());
            let is_reported = std::iter::from_fn(|| reader.next_record().map(|game| game.is_err())).any(|error| error);
            assert!(is_reported || summary(Reader::new(changed.as_slice())) == whole, "byte {index}");
        }
    }
}

#[test]
fn games_are_numbered_across_members_and_lines_within_each() {
    let long = numbered_games(3000);
    let archive = deflated(&[("a.pgn", A), ("long.pgn", long.as_bytes()), ("b.pgn", B)]);
    for threads in [1, 3] {
        let reader = ReadOptions::new().name("all.zip").from_reader(Cursor::new(archive.clone()));
        let batches = reader.par_fold(threads, |places: &mut Vec<_>, entry| {
            let Entry::Game(record) = entry else { panic!("{entry:?}") };
            places.push((record.number(), format!("{}:{}", record.file().unwrap(), record.line())));
        });
        let places: Vec<_> = batches.flat_map(Result::unwrap).collect();
        assert!(places.iter().map(|place| place.0).eq(1..=3002));
        let named = [0, 2, 3001].map(|index| places[index].1.as_str());
        assert_eq!(named, ["all.zip/a.pgn:1", "all.zip/long.pgn:11", "all.zip/b.pgn:1"]);
    }
}

#[test]
fn a_folder_means_the_files_that_hold_pgn() {
    let table: [(&str, &[u8], bool); 9] = [
        (".pgn", b"", true),
        (".txt.gz", &gzip(A), true),
        (".7z", SEVEN_ZIP, true),
        (".rar", b"Rar!\x1a\x07", true),
        (".zip", &deflated(&[("a.txt", A)]), true),
        (".zip", &deflated(&[("a.png", b"\x89PNG")]), false),
        (".txt", b"Bring a board.", false),
        (".csv", b"white,moves\nB,e4\n", false),
        (".py", b"GAME = '''\n[White \"A\"]\n[Black \"B\"]\n\n1. e4 e5 2. Nf3 *\n'''", false),
    ];
    for (extension, bytes, expected) in table {
        let mut file = tempfile::Builder::new().prefix("file").suffix(extension).tempfile().unwrap();
        file.write_all(bytes).unwrap();
        assert_eq!(is_pgn_file(&file), expected, "{extension}");
    }
}
