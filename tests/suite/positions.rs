//! Files of positions, read as games.

use std::io::Cursor;

use fastrand::Rng;
use notation_core::collection::{Deduper, Fingerprint};
use notation_core::{Copier, Digest, Entry, Epd, Game, Position, ReadOptions, Reader, Shard};

use crate::properties::{describe, entries, reads_soundly};
use crate::support::{cases, check, numbered_games, pick, random};

const ROOK: &str = "6k1/5ppp/8/8/8/8/2P5/R3K3 w Q -";

#[test]
fn a_file_is_told_by_its_first_lines_and_a_broken_line_costs_itself() {
    let table = [
        ("ROOK\n\nROOK 3 20\r\nROOK bm Ra8#;\0\rROOK", "* | * | * | *"),
        ("\u{feff}# a\n% b\n// c\n; d\n  ROOK", "*"),
        ("My tests\nROOK\nsee above\nROOK", "<bad-fen> | * | <bad-fen> | *"),
        ("8/8/8/8 w - -\nROOK id \"open\nROOK", "<bad-fen> | <bad-operation> | *"),
        ("ROOK\n[White \"Ash\"]\n\n1. e4 *\n\nROOK", "* | Ash: 1. e4 * | <free-text>"),
        ("See\nROOK\n[White \"Ash\"]\n\n1. e4 *", "<free-text> | Ash: 1. e4 *"),
    ];
    let table = table.map(|(input, expected)| (input.replace("ROOK", ROOK), expected));
    check(&ReadOptions::new(), table);
    check(
        &ReadOptions::new().max_game_bytes(40),
        [(format!("{ROOK} id {}\n{ROOK}", "x".repeat(200_000)), "<game-too-large> | *")],
    );
}

#[test]
fn operations_are_tags() {
    let input = [format!("\n{ROOK} 1 2 fmvn 7; id \"a \\\"b\\\" ").as_bytes(), b"\xe9\"; noop"].concat();
    let mut reader = Reader::new(&input[..]);
    let record = reader.next_record().unwrap().unwrap();
    let fen = format!("{ROOK} 1 7");
    let tags = [("FEN", fen.as_str()), ("SetUp", "1"), ("fmvn", "7"), ("id", "a \"b\" é"), ("noop", "")];
    assert_eq!(record.tags().collect::<Vec<_>>(), tags);
    assert_eq!((record.line(), record.bytes(), record.movetext()), (2, &input[1..], ""));
    assert_eq!(record.to_epd().unwrap(), record.text().parse().unwrap());
}

/// A line near the end of the input is always scanned word by word, and any other may be known as a bare FEN.
#[test]
fn a_line_of_fen_reads_the_same_wherever_it_stands() {
    let read = |text: &str| {
        let mut reader = Reader::new(text.as_bytes());
        reader.next_record();
        let record = reader.next_entry().map(|entry| match entry.unwrap() {
            Entry::Game(record) => format!("{:?} {:?}", record.tags().collect::<Vec<_>>(), record.start_position()),
            Entry::Text(passage) | Entry::Unreadable(passage) => format!("{:?}", passage.diagnostic()),
        });
        record.unwrap()
    };
    for mut rng in cases(600) {
        let mut fen = random::<Position>(&mut rng).to_string();
        for _ in 0..rng.usize(..3) {
            let start = rng.usize(..fen.len());
            let by = *pick(&mut rng, &["", " ", "/", "-", "7", "Q", "+", ";", ",", "\t", " 5", "[]", "~"]);
            fen.replace_range(start..start + rng.usize(..2), by);
        }
        let text = format!("{ROOK}\n{fen}{}", pick(&mut rng, &["\n", "\r\n"]));
        assert_eq!(read(&format!("{text}# {}", "more ".repeat(30))), read(&text), "{fen}");
    }
}

/// Lines of every kind, with games among them if `has_games`.
fn lines(rng: &mut Rng, count: usize, has_games: bool) -> String {
    let games = [
        "[White \"Ash\"]\n[Black \"?\"]\n\n1. e4 {see\nROOK\n} *",
        "[White \"Elm\"]",
        "1. d4 *",
        "[Event \"?\"]\n[Site \"torn",
    ];
    let others = [
        "ROOK id N",
        "ROOK N 9; c0 \"[a \\\"b\\\"] é\"",
        "ROOK bm Qh5",
        "ROOK \"",
        "8/8/8/ N",
        "",
        "# N",
        "text N",
        "[N]",
        " ROOK;",
    ];
    (0..count).fold(format!("{ROOK}\n"), |text, number| {
        let line = if has_games && rng.u8(..8) == 0 { pick(rng, &games) } else { pick(rng, &others) };
        text + &line.replace("ROOK", ROOK).replace('N', &number.to_string()) + *pick(rng, &["\n", "\n", "\r\n", "\r"])
    })
}

#[test]
fn any_mix_of_lines_is_read_soundly() {
    for mut rng in cases(200) {
        let (count, has_games) = (rng.usize(..12), rng.bool());
        reads_soundly(lines(&mut rng, count, has_games).as_bytes(), &ReadOptions::new(), rng.usize(1..40));
    }
}

#[test]
fn threads_and_shards_read_what_one_reader_does() {
    let mut rng = Rng::with_seed(1);
    let positions = lines(&mut rng, 20_000, false);
    let games = positions.clone() + &numbered_games(2000);
    let more_positions = games.clone() + &lines(&mut rng, 10_000, true);
    for (text, has_shards) in
        [(positions, true), (games, true), (more_positions, false), (lines(&mut rng, 9, false), true)]
    {
        let batches =
            Reader::new(Cursor::new(text.clone())).par_fold(3, |all: &mut Vec<_>, entry| all.push(describe(&entry)));
        assert!(batches.flat_map(Result::unwrap).eq(entries(Reader::new(text.as_bytes()))));
        if !has_shards {
            continue;
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &text).unwrap();
        let shard = |number| ReadOptions::new().shard(Shard::new(number, 7).unwrap()).from_path(&file).unwrap();
        let shares: Vec<_> = (1..=7).map(|number| games_of(shard(number)).0).collect();
        assert!(text.len() < 10_000 || shares.iter().all(|share| !share.is_empty()));
        assert!(shares.concat() == games_of(Reader::new(text.as_bytes())).0);
    }
}

/// The bytes of the games, broken or not, and their digest.
fn games_of(mut reader: Reader<impl std::io::Read>) -> (Vec<Vec<u8>>, Digest) {
    let (mut games, mut digest) = (Vec::new(), Digest::default());
    while let Some(entry) = reader.next_entry().transpose().unwrap() {
        games.push(match &entry {
            Entry::Game(record) => record.bytes().to_vec(),
            Entry::Unreadable(passage) => passage.bytes().to_vec(),
            Entry::Text(_) => continue,
        });
        digest += Digest::of_copy(&entry);
    }
    (games, digest)
}

#[test]
fn copies_of_positions_and_games_are_the_same_in_any_order() {
    let meanings = |text: &[u8]| {
        let (mut reader, mut games) = (Reader::new(text), Vec::new());
        while let Some(record) = reader.next_record() {
            games.extend(record.and_then(|record| record.to_game()).map(|game| game.to_string()));
        }
        games.sort();
        games
    };
    for mut rng in cases(200) {
        let text = lines(&mut rng, 10, false)
            + "[White \"Ash\"]\n\n1. e4 *\n\n1. d4 *\n\n"
            + &random::<Game>(&mut rng).to_string();
        let (mut games, digest) = games_of(Reader::new(text.as_bytes()));
        rng.shuffle(&mut games);
        let (mut copier, mut copy) = (Copier::new(), Vec::new());
        games.iter().for_each(|game| copier.write(game, &mut copy).unwrap());
        assert_eq!(games_of(Reader::new(&copy[..])).1, digest, "{}", copy.escape_ascii());
        assert_eq!(meanings(&copy), meanings(text.as_bytes()));
    }
}

#[test]
fn a_position_comes_back_from_a_game() {
    let epd: Epd = format!("{ROOK} hmvc 3; bm Ra8#; id \"one\"; noop;").parse().unwrap();
    let pgn = Reader::new(epd.to_string().as_bytes()).next_record().unwrap().unwrap().to_game().unwrap().to_string();
    assert_eq!(Reader::new(pgn.as_bytes()).next_record().unwrap().unwrap().to_epd().unwrap(), epd);
}

#[test]
fn lines_are_copies_only_if_all_that_they_say_is_the_same() {
    let endings =
        [" bm Ra8#; id \"a\";", " 0 1 id a; bm a1a8", " bm Ra8#; id \"b\";", "", " 0 1", " 0 2", " fmvn 2", " resign;"];
    let text = endings.map(|ending| format!("{ROOK}{ending}\n")).concat();
    let (mut reader, mut deduper) = (Reader::new(text.as_bytes()), Deduper::new());
    while let Some(record) = reader.next_record().transpose().unwrap() {
        deduper.push(&Fingerprint::from_record(&record).unwrap(), record.bytes()).unwrap();
    }
    let mut games = deduper.finish().unwrap();
    let kept: Vec<_> =
        (0..endings.len()).map(|index| games.next_game().unwrap().unwrap().copy_of.unwrap_or(index)).collect();
    assert_eq!(kept, [0, 0, 2, 3, 3, 5, 5, 7]);
}

#[test]
fn a_board_that_lacks_a_king_is_a_diagram_unless_it_has_moves() {
    let table = [
        ("[FEN \"8/8/8/8/8/8/8/8 w - - 0 1\"]\n\n{Empty.} *", "{Empty.} * <teaching-diagram>"),
        ("[FEN \"8/8/8/8/8/8/4P3/4K3\"]\n\n*", "* <teaching-diagram>"),
        ("8/8/8/8/8/8/4P3/8 w - - id pawn", "* <teaching-diagram>"),
        ("[FEN \"8/8/8/8/8/8/4P3/4K3 w - - 0 1\"]\n\n1. e4 *", "<bad-fen>"),
        ("[FEN \"8/8/8/8/8/8/4P3/7 w - - 0 1\"]\n\n*", "<bad-fen>"),
        ("[FEN \"kk6/8/8/8/8/8/8/4K3 w - - 0 1\"]\n\n*", "<bad-fen>"),
    ];
    check(&ReadOptions::new(), table);
    table.iter().for_each(|(input, _)| reads_soundly(input.as_bytes(), &ReadOptions::new(), 3));
}

#[test]
fn a_line_names_its_variant() {
    for &variant in notation_core::Variant::ALL {
        let start = notation_core::Position::start_of(variant);
        let line = Epd::new(&start).to_string();
        let read = Reader::new(line.as_bytes()).next_record().unwrap().unwrap().start_position().unwrap();
        assert_eq!((&read, read.variant()), (&start, start.variant()), "{line}");
    }
}
