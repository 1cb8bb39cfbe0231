//! Diagnostics: their codes, their places and their words.

use std::fmt::Write;
use std::io::{self, Read};

use notation_core::{Code, Diagnostic, Entry, Game, ReadOptions, Severity};

use crate::support::roster;

fn findings(options: ReadOptions, input: impl Read, strict: bool) -> Vec<Diagnostic> {
    let (mut reader, mut all) = (options.name("club.pgn").from_reader(input), Vec::new());
    while let Some(entry) = reader.next_entry() {
        match entry {
            Ok(Entry::Game(record)) => all.extend(if strict { record.check_strict() } else { record.check() }),
            Ok(Entry::Text(passage) | Entry::Unreadable(passage)) => all.extend(passage.diagnostic().cloned()),
            Err(error) => all.push(error),
        }
    }
    all
}

fn render(findings: &[Diagnostic]) -> String {
    let mut page = String::new();
    for finding in findings {
        writeln!(page, "{finding:?}").unwrap();
        if let Some((line, fault)) = finding.excerpt() {
            let (indent, width) = (line[..fault.start].chars().count(), line[fault].chars().count());
            writeln!(page, "    {line}\n    {}{}", " ".repeat(indent), "^".repeat(width.max(1))).unwrap();
        }
    }
    page
}

fn games(endings: &[&[u8]]) -> Vec<u8> {
    endings.iter().flat_map(|ending| [b"[White \"Ash\"]\n[Black \"Birch\"]\n", *ending, b"\n\n"].concat()).collect()
}

fn errors() -> Vec<Diagnostic> {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    let broken = games(&[
        "1. e4 {Ольхова} e5 2. Ke3 *".as_bytes(),
        b"1. e4 e5 2. Qh5 f6 *",
        b"1. d4 d5 2. Nf3 Nf6 3. Nd2 *",
        b"1. O-O *",
        b"1. Sf3 d5 2. Tg1 *",
        b"1. nf3 *",
        b"1. e4 \x1b[2J *",
        b"1. e4 {open *",
        b"1. e4 (1. d4 *",
        b"1. e4) *",
        b"1. e4 (d4 (c4)) *",
        b"[Event \"open\n*",
        b"[FEN \"8/8 w - - 0 1\"]\n*",
        b"{caf\xe9} *",
        &[b'.'; 200],
    ]);
    let options = ReadOptions::new().max_depth(1).max_game_bytes(200).encoding(notation_core::Encoding::UTF_8);
    let mut all = findings(options, broken.as_slice().chain(Failing), false);
    for input in [&b"<html>"[..], b"\x1f\x8b\x08\0", b"\x1f\x8b and no more of gzip"] {
        all.extend(findings(ReadOptions::new(), input, false));
    }
    all.extend("1. e4 * 1. d4 *".parse::<Game>().err());
    all
}

fn warnings() -> Vec<Diagnostic> {
    let odd = games(&[
        b"{caf\xe9} *\n\nRound two",
        b"[Event \"a \"b\"\"] [site \"?\"]\n[White \"Elm\"]\n*",
        b"[Date \"03/04/2024\"]\n[UTCDate \"2024-3-5\"]\n[PlyCount \"9\"]\n*",
        b"[FEN \"4k3/8/8/8/8/8/8/4K3 w K -\"]\n*",
        b"[Variant \"Duck\"]\n*",
        b"$1 1. e2e4 e5+ 3. d4 +- ; }",
        b"[Result \"1-0\"]\n1. f3 e5 2. g4 Qh4# 0-1",
    ]);
    findings(ReadOptions::new(), odd.as_slice(), false)
}

fn strict_errors() -> Vec<Diagnostic> {
    let tags = roster("Ash,M", "*").replace(" LAT", "").replace("\"1\"", "\"first\"").replace("\n\n", "\n");
    let pgn =
        format!("{tags}[Opening  \"?\"]\n[ECO \"?\"]\n1.e4! e5! 2. d4 {{a}} d5 \n{{{}}} *\n\n", "long ".repeat(17));
    findings(ReadOptions::new(), (pgn + "[Event \"?\"]\n\n*").as_bytes(), true)
}

#[test]
fn errors_say_what_to_mend() {
    assert!(errors().iter().all(|error| error.severity() == Severity::Error));
    insta::assert_snapshot!(render(&errors()));
}

#[test]
fn warnings_say_what_was_assumed() {
    assert!(warnings().iter().all(|warning| warning.severity() == Severity::Warning));
    insta::assert_snapshot!(render(&warnings()));
}

#[test]
fn a_strict_check_says_what_export_format_wants() {
    insta::assert_snapshot!(render(&strict_errors()));
}

#[test]
fn every_code_comes_from_some_input() {
    // These are about users' structs, of which the core knows nothing.
    let of_serde = [Code::MissingTag, Code::UnknownTag, Code::UnsupportedType];
    // The tests of cut and compressed input make these.
    let of_archives = [Code::CutGame, Code::DamagedFrame, Code::UnreadMember];
    // The tests of positions make these.
    let of_positions = [Code::BadOperation, Code::TeachingDiagram];
    // The tests of merging make these.
    let of_merging = [Code::ConflictingLines, Code::ConflictingGlyphs];
    // The tests of `analyse` and of puzzles make these.
    let of_analysis = [Code::Engine, Code::UnsoundPuzzle];
    let elsewhere = [&of_serde[..], &of_analysis, &of_archives, &of_merging, &of_positions].concat();
    let met: Vec<_> = [errors(), warnings(), strict_errors()].iter().flatten().map(Diagnostic::code).collect();
    Code::ALL.iter().for_each(|code| assert!(met.contains(code) || elsewhere.contains(code), "{code}"));
}

#[test]
fn the_table_in_the_docs_lists_every_code_with_its_severity() {
    let table = include_str!("../../docs/input.md").split_once("## Diagnostic codes").unwrap().1;
    let rows: Vec<_> = table.lines().filter_map(|row| row.strip_prefix("| ")?.split_once(" | `")).collect();
    let names = |codes: &'static str| codes.split(['`', ',', ' ', '|']).filter(|name| !name.is_empty());
    let mut listed: Vec<_> = rows.iter().flat_map(|(_, codes)| names(codes)).collect();
    listed.sort_by_key(|name| Code::ALL.iter().position(|code| code.as_str() == *name));
    assert_eq!(listed, Code::ALL.iter().map(|code| code.as_str()).collect::<Vec<_>>());
    for finding in [errors(), warnings()].concat() {
        let row = rows.iter().find(|(_, codes)| names(codes).any(|name| name == finding.code().as_str())).unwrap();
        assert!(row.0.contains(&finding.severity().to_string()), "{finding:?}");
    }
}
