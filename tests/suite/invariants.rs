//! Reading gives the same games however it is done, loses none, and survives any input.

use std::io::{Cursor, Write};

use fastrand::Rng;
use notation_core::{Entry, Game, ReadOptions, Reader, Shard, WriteOptions};

use crate::compressed::pzstd;
use crate::properties::{self, describe, entries};
use crate::support::{cases, numbered_games, pick, random, roster, summary};

const SPLINTERS: [&[u8]; 44] = [
    b"\n",
    b"\n\n",
    b"\r\n",
    b"\r",
    b" ",
    b"{",
    b"}",
    b"(",
    b")",
    b"[",
    b"]",
    b"\"",
    b"\\",
    b";",
    b"\n%",
    b"*",
    b"1-0",
    b" 1/2",
    b"0-0",
    b"$",
    b"$300",
    b"!?",
    b"1.",
    b"\n1. d4 ",
    b"--",
    b"N@f3",
    b"\xff",
    b"\xe9",
    b"\xc2\xbd",
    b"\0",
    b"\x1a",
    b"\xef\xbb\xbf",
    b"\xe2\x80\x9c",
    b"[%clk ",
    b"[Note \"x\"]",
    b"[Note \"",
    b"\"]\n",
    b"\n[A \"\"]\n[B \"\"]\n",
    b"[Variant \"Atomic\"]",
    b"words",
    b"<br>",
    b" 42 ",
    b"0.5-0.5",
    b" [A \"x] ",
];

fn mutate(text: &mut Vec<u8>, rng: &mut Rng) {
    let start = rng.usize(..=text.len());
    let end = text.len().min(start + rng.usize(..40));
    let (replaced, by) = match rng.u8(..6) {
        0 => (start..end, Vec::new()),
        1 => (start..start, text[rng.usize(start.saturating_sub(80)..=start)..end].to_vec()),
        2 => (start..start, vec![rng.u8(..)]),
        _ => (start..start, pick(rng, &SPLINTERS).to_vec()),
    };
    text.splice(replaced, by);
}

/// About `len` bytes of games, of which many are damaged.
fn messy_file(rng: &mut Rng, len: usize) -> Vec<u8> {
    let games =
        [numbered_games(1), numbered_games(2), random::<Game>(rng).to_string(), random::<Game>(rng).to_string()];
    let mut file = Vec::new();
    while file.len() < len {
        let mut game =
            pick(rng, &games).replace('\n', pick::<&str>(rng, &["\n", "\n", "\n", "\r\n", "\r"])).into_bytes();
        (0..rng.usize(..4)).for_each(|_| mutate(&mut game, rng));
        file.extend(game);
    }
    file
}

#[test]
fn damaged_input_reads_the_same_at_every_depth_and_buffer_size() {
    for mut rng in cases(300) {
        let options = ReadOptions::new().max_game_bytes(*pick(&mut rng, &[usize::MAX, usize::MAX, 300]));
        properties::reads_soundly(&messy_file(&mut rng, 600), &options, *pick(&mut rng, &[3, 17, 64, 500]));
    }
}

#[test]
fn a_slice_reads_as_a_stream_does() {
    for mut rng in cases(300) {
        let len = rng.usize(..600);
        let file = messy_file(&mut rng, len);
        assert_eq!(summary(Reader::from_slice(&file)), summary(Reader::new(&file[..])), "{}", file.escape_ascii());
    }
}

#[test]
fn soup_of_tokens_is_read_soundly() {
    for mut rng in cases(2000) {
        let mut input = pick(&mut rng, &["", "[A \"\"]\n[B \"\"]\n", "1. e4 e5 "]).as_bytes().to_vec();
        (0..rng.usize(..16)).for_each(|_| input.extend(*pick(&mut rng, &SPLINTERS)));
        properties::reads_soundly(&input, &ReadOptions::new(), 1);
    }
}

#[test]
fn tags_in_any_order_and_spelling_are_read_and_written_soundly() {
    let names: Vec<_> = "Event Site Date Round White Black Result white DATE ECO Eco A A_ AB Ab B fen SetUp WhiteElo \
        Exactly16Letters Exactly16LettersA Exactly16LettersB Exactly16Letter"
        .split(' ')
        .collect();
    let long = "long ".repeat(12);
    let values = ["1-0", "*", "2024.01.02", "2024-01-02", "2024.1.2", "?", "", "é", r#"a \"b\""#, r"c\\", &long];
    for mut rng in cases(600) {
        let mut lines = vec!["[Result \"1-0\"]".to_owned()];
        for _ in 0..rng.usize(..8) {
            let space = pick(&mut rng, &[" ", " ", " ", " ", " ", " ", "  ", "\t"]);
            lines.push(format!("[{}{space}\"{}\"]", pick(&mut rng, &names), pick(&mut rng, &values)));
        }
        lines.extend((0..*pick(&mut rng, &[0, 0, 0, 30])).map(|number| format!("[Extra{number} \"x\"]")));
        rng.shuffle(&mut lines);
        let game = format!("{}\n\n{}", lines.join("\n"), pick(&mut rng, &["1-0", "1. e4 e5 2. Nf3 Nc6 1-0", "*"]));
        properties::reads_soundly(game.as_bytes(), &ReadOptions::new(), 500);
    }
}

#[test]
fn damage_to_a_movetext_spares_the_games_around_it() {
    let (before, after) = (numbered_games(1), format!("{}1. d4 *", roster("last", "*")));
    for mut rng in cases(1000) {
        let mut moves = b"1. e4 {a} e5 (1... c5 $1) 2. Nf3 1-0".to_vec();
        (0..rng.usize(1..4)).for_each(|_| mutate(&mut moves, &mut rng));
        let input = [before.as_bytes(), roster("hurt", "1-0").as_bytes(), &moves, b"\n\n", after.as_bytes()].concat();
        let (mut reader, mut games) = (Reader::new(input.as_slice()), Vec::new());
        while let Some(record) = reader.next_record() {
            games.extend(record.map(|record| record.text().to_owned()));
        }
        assert_eq!(games[0], before.trim_end());
        // A tag pair at the end of the damage is taken for one of the next game's.
        assert!(games.last().unwrap().ends_with(&after), "{}", input.escape_ascii());
    }
}

#[test]
fn copied_games_stay_apart_even_without_results() {
    let games = ["[A \"1\"]", "[B \"2\"]\n[C \"3\"]", "1. e4", "d4 d5 *", "[A \"4\"]\n1. c4 ; *", "{a} 1. f4 * {end}"];
    let broken = [
        "1. e4 {open",
        "1. e4 { [A \"1\"]",
        "[A \"torn",
        "[A \"1\"]\n[Si",
        "1. e4 (1. d4 *",
        "[A \"1\"]\n% 1-0",
        "[Event \"?\"]\n[Site \"?\"]\n; *",
        "7... Nf6 0-0",
    ];
    let all = games.iter().chain(&broken).map(|game| game.as_bytes().to_vec());
    for (first, second) in all.clone().flat_map(|first| all.clone().map(move |second| (first.clone(), second))) {
        properties::copies_are_the_same_games(&[first.clone(), second, first]);
    }
}

#[test]
fn games_copied_from_any_files_in_any_order_read_back_as_those_games() {
    for mut rng in cases(300) {
        let mut games = Vec::new();
        for _ in 0..4 {
            let file = messy_file(&mut rng, 400);
            // A file may be cut anywhere, at either end.
            let (start, end) = (rng.usize(..150) * rng.usize(..2), rng.usize(200..=file.len()));
            let mut reader = Reader::new(&file[start..end]);
            while let Some(Ok(entry)) = reader.next_entry() {
                match entry {
                    Entry::Game(record) => games.push(record.bytes().to_vec()),
                    Entry::Unreadable(passage) => games.push(passage.bytes().to_vec()),
                    Entry::Text(_) => {}
                }
            }
        }
        rng.shuffle(&mut games);
        properties::copies_are_the_same_games(&games);
    }
}

#[test]
fn the_splitter_ends_a_game_where_the_parser_does() {
    let words: Vec<_> = "e4|Nf3|Qg2|O-O|0-0|00|e8(Q)|e8=Q|exd6(e.p.)|--|---|1.|1...|2|12.|(|(|)|)|(1. d4|$1|!?|+-|-/+|+|±|N|.|,\
        |1-0|0-1|1/2|1/2-1/2|½-½|0.5-0.5|*|{a}|{(}|{1-0}|{;}|{[%clk 0:01:00]}|;)\n|;{\n|; 1-0\n|\n%(\n|\n% *\n|\u{a0}|\u{feff}"
        .split('|')
        .collect();
    let mut parsed = 0;
    for mut rng in cases(30_000) {
        let mut movetext = String::from("1. e4 ");
        for _ in 0..rng.usize(..9) {
            movetext.extend([*pick(&mut rng, &words), *pick(&mut rng, &["", " ", " ", " ", "\n", "\r\n", "\n\n"])]);
        }
        parsed += usize::from(movetext.parse::<notation_core::Movetext>().is_ok());
        properties::splitter_agrees_with_parser(&movetext, *pick(&mut rng, &[5, 1000]));
    }
    assert!(parsed > 5_000, "only {parsed} movetexts were valid");
}

#[test]
fn no_layout_or_stray_mark_turns_part_of_a_game_into_text_or_another_game() {
    for mut rng in cases(300) {
        let games: Vec<Game> = (0..3).map(|_| random(&mut rng)).collect();
        let mut file = String::new();
        for game in &games {
            let text =
                properties::written(game, &WriteOptions::new().width(Some(rng.usize(10..200))).compact(rng.bool()));
            let (tags, moves) = text.split_once("]\n\n").unwrap();
            for line in (tags.to_owned() + "]").split('\n') {
                file.extend([line, *pick(&mut rng, &["", "", "", " ", "]", " *"]), "\n"]);
            }
            // On the line of a comment that quotes a tag, the next game's tags could complete a run.
            let gap = *pick(&mut rng, &["\n", "\n\n", if moves.contains('"') { "\n" } else { " " }]);
            // A `*` after the last tag is a result unless White's first move follows.
            file.truncate(file.trim_end_matches(['\n', '*']).len());
            file.extend([*pick(&mut rng, &["\n", "\n\n"]), moves.trim_end(), gap]);
        }
        let mut reader = Reader::new(file.as_bytes());
        for game in &games {
            let Some(Ok(Entry::Game(record))) = reader.next_entry() else { panic!("a game is lost in {file}") };
            assert_eq!(&record.to_game().unwrap(), game, "{file}");
        }
        assert!(reader.next_entry().is_none(), "{file}");
    }
}

#[track_caller]
fn assert_same(found: &[String], expected: &[String], how: &str) {
    found.iter().zip(expected).for_each(|(found, expected)| assert_eq!(found, expected, "{how}"));
    assert_eq!(found.len(), expected.len(), "{how}");
}

#[test]
fn any_number_of_threads_gives_the_entries_of_one() {
    for mut rng in cases(3) {
        let file = messy_file(&mut rng, 600_000);
        let options = ReadOptions::new().max_game_bytes(*pick(&mut rng, &[usize::MAX, 1000]));
        let expected = entries(options.from_reader(file.as_slice()));
        // Small frames make small blocks, and so many edges.
        for (threads, input) in [(1, file.clone()), (2, file.clone()), (7, pzstd(&file, rng.usize(100..3000)))] {
            let step = |batch: &mut Vec<_>, entry: Entry<'_>| batch.push(describe(&entry));
            let batches = options.from_reader(Cursor::new(input)).par_fold(threads, step);
            assert_same(
                &batches.flat_map(Result::unwrap).collect::<Vec<_>>(),
                &expected,
                &format!("{threads} threads"),
            );
        }
    }
}

#[test]
#[should_panic = "in a worker"]
fn a_panic_on_a_thread_reaches_the_consumer() {
    Reader::new(Cursor::new(numbered_games(5000))).par_fold(3, |(), _| panic!("in a worker")).for_each(drop);
}

fn pieces(mut reader: Reader<std::fs::File>) -> Vec<String> {
    let mut all = Vec::new();
    while let Some(entry) = reader.next_entry() {
        all.push(match entry.unwrap() {
            Entry::Game(record) => record.text().to_owned(),
            Entry::Text(passage) | Entry::Unreadable(passage) => passage.to_text().into_owned(),
        });
    }
    all
}

#[test]
fn shards_are_exactly_the_whole() {
    for mut rng in cases(12) {
        let text = [numbered_games(1).into_bytes(), messy_file(&mut rng, 12_000)].concat();
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&if rng.bool() { pzstd(&text, rng.usize(50..2000)) } else { text }).unwrap();
        let whole = pieces(Reader::from_path(&file).unwrap());
        for count in [1, 2, rng.u32(3..60)] {
            let share = |number| ReadOptions::new().shard(Shard::new(number, count).unwrap()).from_path(&file).unwrap();
            assert_same(
                &(1..=count).map(share).flat_map(pieces).collect::<Vec<_>>(),
                &whole,
                &format!("{count} shards"),
            );
        }
    }
}
