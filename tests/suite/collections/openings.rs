use std::fs;

use notation_core::search::{Opening, OpeningBook};
use notation_core::{Game, Position};

use super::with_record;
use crate::support::{cases, pick};

fn name<'a>(book: &'a OpeningBook, pgn: &str) -> Option<&'a str> {
    let opening = with_record(pgn, |record| book.classify(record).unwrap());
    assert_eq!(opening, book.classify_game(&pgn.parse().unwrap()));
    opening.map(Opening::name)
}

fn load(files: &[(&str, &str)]) -> Result<OpeningBook, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    OpeningBook::from_path(folder.path()).map_err(|error| error.to_string())
}

#[test]
fn the_last_book_position_names_a_game() {
    let book = OpeningBook::from_tsv("eco\tname\tpgn\nA10\tEnglish\t1. c4\nA50\tIndian\t1. d4 Nf6 2. c4\n").unwrap();
    assert_eq!(name(&book, "1. c4 Nf6 2. d4 e6 *"), Some("Indian"));
    assert_eq!(name(&book, "1. c4 e5 (1... Nf6 2. d4) *"), Some("English"));
    assert_eq!(name(&book, "1. a3 *"), None);
    assert_eq!(name(&book, "[Variant \"Atomic\"]\n1. c4 *"), None);
}

#[test]
fn stopping_early_finds_what_looking_up_every_position_finds() {
    for mut rng in cases(20) {
        let mut random_game = || {
            let (mut position, mut sans, mut positions) = (Position::new(), Vec::new(), Vec::new());
            while let (moves @ [_, ..], ..60) = (&position.legal_moves()[..], sans.len()) {
                let played = *pick(&mut rng, moves);
                sans.push(position.san(played).unwrap().to_string());
                position.play_move(played).unwrap();
                positions.push(position.clone());
            }
            let known = rng.usize(1..=sans.len());
            (sans, positions, known)
        };
        let games: Vec<_> = (0..10).map(|_| random_game()).collect();
        let rows = games[..6].iter().map(|(sans, _, known)| format!("A00\t{known}\t{}\n", sans[..*known].join(" ")));
        let book = OpeningBook::from_tsv(&rows.collect::<String>()).unwrap();
        for (sans, positions, _) in games {
            let last = positions.iter().rev().find_map(|position| book.get(position));
            assert_eq!(name(&book, &format!("1. {} *", sans.join(" "))), last.map(Opening::name));
        }
    }
}

#[test]
fn a_folder_holds_books_of_both_kinds_and_the_first_name_stands() {
    let pgn = "[ECO \"B90\"] [Opening \"Sicilian\"] [Variation \"Open\"]\n1. e4 c5 2. Nf3 *\n\n\
               [ECO \"A10\"] [Opening \"Second\"]\n1. c4 *";
    let book = load(&[("a.tsv", "\u{feff}A10\tEnglish\t1. c4\r\n"), ("b.pgn", pgn), ("README", "no book")]).unwrap();
    assert_eq!(name(&book, "1. Nf3 c5 2. e4 *"), Some("Sicilian: Open"));
    assert_eq!(name(&book, "1. c4 *"), Some("English"));
}

#[test]
fn a_book_of_codes_leaves_a_game_its_name() {
    let book = load(&[("codes.pgn", "[ECO \"A10\"]\n1. c4 *")]).unwrap();
    let mut game: Game = "[Opening \"English\"] [Variation \"Mine\"]\n1. c4 *".parse().unwrap();
    assert!(book.label(&mut game));
    assert_eq!(["ECO", "Opening", "Variation"].map(|tag| game.tag(tag).unwrap()), ["A10", "English", "Mine"]);
}

#[test]
fn a_broken_book_is_refused() {
    for (file, text, complaint) in [
        ("a.tsv", "A10\tEnglish\t1. c4\nA10\tWrong\t1. c5", "line 2 of"),
        ("a.tsv", "A10\tEnglish", "with tabs between them"),
        ("a.tsv", "Z10\tEnglish\t1. c4", "Z10"),
        ("a.pgn", "[Opening \"English\"]\n1. c4 *", "no ECO tag"),
        ("a.txt", "", "holds no openings"),
    ] {
        let error = load(&[(file, text)]).unwrap_err();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_book_reads_the_same_however_it_was_saved() {
    let books = [
        "eco\tname\tpgn\r\nC20\t\"Open Game, Main Line\"\t1. e4 e5\r\n\t\t\r\n",
        "My openings;;\n\nName ;ECO;Moves\nOpen Game, Main Line;C20;1. e4 e5\n",
        "\"\",\"eco\",\"name\",\"pgn\"\n\"1\",\"C20\",\"Open Game, Main Line\",\"1. e4 e5\"\n",
        "pgn, name, eco\r1. e4 e5, \"Open Game, Main Line\", C20\r",
    ];
    for text in books {
        assert_eq!(name(&load(&[("book.csv", text)]).unwrap(), "1. e4 e5 *"), Some("Open Game, Main Line"), "{text}");
    }
    for (text, fault) in [("eco,name,pgn\nC20,Open Game,\n", "no moves"), ("eco,pgn\nC20,e4\n", "must name")] {
        assert!(load(&[("book.csv", text)]).unwrap_err().contains(fault), "{text}");
    }
}
