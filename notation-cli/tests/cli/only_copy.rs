//! No command destroys a file that it reads.

use std::fs::File;

use crate::support::{Folder, GAMES};

#[track_caller]
fn is_refused(folder: &Folder, arguments: &str, file: &str) {
    let before = folder.bytes(file);
    folder.run(arguments).exits(2);
    assert!(folder.bytes(file) == before, "{arguments}");
}

#[test]
fn an_input_is_no_output_for_a_command_that_may_lose_something() {
    let folder = Folder::new().with("book.tsv", "B20\tSicilian\t1. e4 c5\n").with("club/all.pgn", GAMES);
    for command in
        ["filter", "convert", "convert -t csv", "count", "stats", "check", "merge", "unmerge", "show -t text"]
    {
        is_refused(&folder, &format!("{command} games.pgn -o ./games.pgn"), "games.pgn");
    }
    is_refused(&folder, "fmt games.pgn --shard 1/2 -o games.pgn", "games.pgn");
    is_refused(&folder, "convert games.pgn --openings book.tsv -o book.tsv", "book.tsv");
    is_refused(&folder, "sort club --by date -o club/all.pgn", "club/all.pgn");
    is_refused(&folder, "check games.pgn --rejects book.tsv -o book.tsv", "book.tsv");
}

#[test]
fn standard_input_counts_as_an_input() {
    let folder = Folder::new();
    let mut command = folder.command("sort --by date --limit 1 -o games.pgn");
    let output = command.stdin(File::open(folder.path("games.pgn")).unwrap()).output().unwrap();
    assert_eq!((output.status.code(), folder.read("games.pgn").as_str()), (Some(2), GAMES));
}

#[test]
fn text_is_never_replaced_by_a_doubtful_reading_of_it() {
    let legacy = b"[White \"Wa\xb3\xeasa\"]\n\n*\n\n";
    let folder = Folder::new()
        .with("old.pgn", legacy)
        .with("mixed.pgn", [legacy, "[White \"Müller\"]\n\n*".as_bytes()].concat());
    is_refused(&folder, "fmt old.pgn -o old.pgn", "old.pgn");
    is_refused(&folder, "fmt old.pgn -i --encoding utf-8", "old.pgn");
    is_refused(&folder, "fmt mixed.pgn -i --encoding cp1250", "mixed.pgn");
    assert_eq!(folder.run("fmt old.pgn --encoding utf-8").exits(1).bytes, legacy);
    folder.run("fmt old.pgn -i --encoding cp1250").ok();
    assert!(folder.read("old.pgn").contains("Wałęsa"));
}

#[test]
fn an_archive_under_a_plain_name_is_not_unpacked_in_place() {
    let folder = Folder::new();
    folder.run("filter games.pgn -o games.pgn.gz").ok();
    let packed = folder.bytes("games.pgn.gz");
    is_refused(&folder.with("packed.pgn", packed), "fmt -i packed.pgn", "packed.pgn");
}

#[test]
fn a_zip_archive_is_not_replaced_under_any_name() {
    let (game, mut crc) = (b"1.e4 *", flate2::Crc::new());
    crc.update(game);
    let sizes = [crc.sum(), game.len() as u32, game.len() as u32].map(u32::to_le_bytes).concat();
    let zip = [b"PK\x03\x04", &[0; 10][..], &sizes, b"\x05\0\0\0a.pgn", game, b"PK\x05\x06", &[0; 18]].concat();
    for name in ["a.zip", "a.pgn", "a.pgn.gz"] {
        let folder = Folder::new().with(name, &zip);
        assert_eq!(folder.run(&format!("count {name}")).ok(), "1\n");
        is_refused(&folder, &format!("fmt -i {name}"), name);
    }
}

#[test]
fn parts_of_an_earlier_split_get_a_warning() {
    let folder = Folder::new();
    folder.run("split games.pgn --games 1 -o parts").ok();
    assert!(
        folder.run("split games.pgn --games 2 -o parts --force").exits(0).stderr.contains("003.pgn and any like it")
    );
}
