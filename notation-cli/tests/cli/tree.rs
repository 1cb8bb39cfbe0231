use insta::assert_snapshot;

use crate::support::{Folder, MESSY, numbered_games};

const TRANSPOSING: &str = "\
[White \"Ash\"] [Black \"Birch\"] [BlackElo \"1900\"]\n1. d4 d5 2. Nf3 Nf6 1-0\n\
[White \"Birch\"] [Black \"Ash\"] [WhiteElo \"1920\"]\n1. d4 d5 2. Nf3 c5 0-1\n\
[White \"Cedar\"] [Black \"Ash\"] [WhiteElo \"2100\"]\n1. Nf3 d5 2. d4 Nf6 1/2-1/2\n";

fn folder() -> Folder {
    let book = "A40\tQueen's Pawn Game\t1. d4\nD02\tQueen's Pawn Game: Zukertort\t1. d4 d5 2. Nf3\n";
    Folder::new().with("club.pgn", TRANSPOSING).with("book.tsv", book)
}

#[test]
fn a_tree_shows_moves_by_any_order_in_each_format() {
    assert_snapshot!(folder().transcript(&[
        "tree club.pgn --plies 4 --openings book.tsv",
        "tree club.pgn --line '1. Nf3 d5 2. d4' --player Ash",
        "tree club.pgn --black Ash --min-games 2 --line 'd4 d5 Nf3'",
        "tree club.pgn --line '1. d4' --plies 1 --white Ash --openings book.tsv --json",
        "tree club.pgn --to pgn",
        "tree club.pgn --plies 4 --openings book.tsv --to csv",
        "tree club.pgn --black Ash --to tsv",
        "tree club.pgn --position 'rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1' --line d5 --to pgn",
    ]));
}

#[test]
fn the_name_of_the_output_picks_the_format() {
    let folder = folder();
    ["t.json", "t.pgn", "t.bin", "t.txt"]
        .iter()
        .for_each(|name| _ = folder.run(&format!("tree club.pgn -o {name}")).ok());
    assert!(folder.read("t.json").starts_with("{\"fen\"") && folder.read("t.txt").starts_with("move"));
    assert_eq!(folder.bytes("t.bin").len(), 8 * 16);
    folder.run("check t.pgn").ok();
}

#[test]
fn what_cannot_be_counted_or_written_is_said() {
    let atomic = "[Variant \"Atomic\"]\n\n1. Nf3 f6 1-0\n";
    assert_snapshot!(folder().with("messy.pgn", MESSY).with("atomic.pgn", atomic).transcript(&[
        "tree messy.pgn --plies 1",
        "tree club.pgn --line '1. e4'",
        "tree club.pgn --line '1. e4 e4'",
        "tree club.pgn --position start --position start",
        "tree club.pgn --plies 0",
        "tree club.pgn -o tree.parquet",
        "tree club.pgn -o club.pgn",
        "tree club.pgn atomic.pgn --variant atomic",
        "tree atomic.pgn --variant atomic -o book.bin",
    ]));
}

#[test]
fn the_tree_is_the_same_on_any_number_of_threads() {
    let folder = folder().with("many.pgn", numbered_games(3000) + TRANSPOSING);
    let tree = |threads: usize| folder.run(&format!("tree many.pgn --skip 1500 --plies 4 --json -j {threads}")).ok();
    assert!(tree(1).contains("\"games\":1503"));
    assert_eq!(tree(1), tree(4));
}

#[test]
fn the_users_own_book_names_positions() {
    let folder = folder();
    let output = folder.command("tree club.pgn").env("NOTATION_OPENINGS", "book.tsv").output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("A40 Queen's Pawn Game"));
}

#[test]
fn a_name_that_fits_several_players_gets_a_warning() {
    let games = ["Chen, Li", "Chen,L", "Chen, Wei"].map(|name| format!("[White \"{name}\"]\n\n1. e4 *\n\n")).concat();
    let warning = |name| Folder::new().pipe(&format!("tree --white '{name}'"), &games).exits(0).stderr;
    assert!(warning("Chen").contains("several players are added up: Chen, Li; Chen, Wei"));
    assert!(!warning("Chen, Li").contains("warning"));
}
