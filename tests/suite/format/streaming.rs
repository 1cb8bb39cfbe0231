use std::io::{self, Cursor, Read};

use notation_serde::{Code, Reader, San};
use serde::Deserialize;

#[derive(Debug, PartialEq, Deserialize)]
struct Game {
    round: u32,
    moves: Vec<San>,
    final_fen: String,
}

/// Some megabytes of games, with broken ones, repaired ones and free text among them.
fn mixed_games() -> Vec<u8> {
    let movetexts = ["1. e4 e5 *", "1. e4 e4 *", "1. d4 {open", "1. c4 ½-½\n\nA title", "1. Nf3 *", "1. g3"];
    let padding = "x".repeat(400);
    let game = |round: usize| {
        format!("[Event \"{padding}\"]\n[Round \"{round}\"]\n\n{}\n\n", movetexts[round * round % 7 % 6])
    };
    (0..5000).map(game).collect::<String>().into_bytes()
}

#[test]
fn threads_give_the_games_errors_and_warnings_of_one() {
    let (mut games, mut expected) = (Reader::new(Cursor::new(mixed_games())).deserialize::<Game>(), Vec::new());
    while let Some(game) = games.next() {
        expected.push(format!("{game:?} {:?}", games.warnings()));
    }
    assert_eq!(expected.len(), 5000);
    for threads in [1, 2, 5] {
        let mut games = Reader::new(Cursor::new(mixed_games())).par_deserialize::<Game>(threads);
        for expected in &expected {
            assert_eq!(&format!("{:?} {:?}", games.next().unwrap(), games.warnings()), expected);
        }
        assert!(games.next().is_none());
    }
}

#[test]
fn folded_batches_come_in_input_order() {
    let batches = Reader::new(Cursor::new(mixed_games())).par_fold(3, |numbers: &mut Vec<u64>, record| {
        numbers.push(record.unwrap().number());
    });
    assert!(batches.flat_map(Result::unwrap).eq(1..=5000));
}

#[test]
fn warnings_are_those_of_the_last_game() {
    let mut games =
        Reader::new("A title\n[Round \"1\"] 1. e4 *\n[Round \"2\"] 1. d4 *\n".as_bytes()).deserialize::<Game>();
    games.next().unwrap().unwrap();
    assert_eq!(games.warnings()[0].code(), Code::FreeText);
    games.next().unwrap().unwrap();
    assert!(games.warnings().is_empty());
}

#[test]
fn an_io_error_ends_the_games() {
    struct Unplugged;
    impl Read for Unplugged {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let input = "[Round \"1\"]\n\n1. e4 *\n\n[Round \"2\"]\n\n1. e4".as_bytes().chain(Unplugged);
    let games: Vec<_> = Reader::new(input).deserialize::<Game>().collect();
    assert_eq!((games.len(), games[0].as_ref().unwrap().round), (2, 1));
    assert_eq!(games[1].as_ref().unwrap_err().io_error().unwrap().kind(), io::ErrorKind::ConnectionReset);
}

#[test]
fn a_missing_file_is_named() {
    assert_eq!(Reader::from_path("no such file.pgn").unwrap_err().file(), Some("no such file.pgn"));
}
