use insta::assert_snapshot;

use crate::support::{Folder, GAMES};

/// The second game of [`GAMES`] from another source, cut short; and its moves by other players.
const OTHERS: &str = "\
[Event \"Riga m\"]\n[Date \"2024.03.06\"]\n[Round \"2.1\"]\n[White \"Birch,T\"]\n[Black \"Ana Cedar\"]\n\n\
1.e4 c5 2.Nf3 d6 3.d4 cxd4 *\n\n\
[Date \"2024.03.06\"]\n[Round \"2.2\"]\n[White \"Elm,A\"]\n[Black \"Fir,B\"]\n\n\
1.e4 c5 2.Nf3 d6 3.d4 cxd4 *\n";

#[test]
fn the_fullest_copy_stays_and_the_rest_is_accounted_for() {
    let folder = Folder::new().with("others.pgn", OTHERS);
    assert_snapshot!(folder.transcript(&[
        "dedupe others.pgn games.pgn games.pgn -o unique.pgn --duplicates copies.pgn --report -",
        "convert unique.pgn copies.pgn --to csv --columns file,white,black,plies",
    ]));
}

#[test]
fn near_misses_join_the_report_only_when_asked_for() {
    let game = |time| format!("[White \"Ash\"]\n[Black \"Elm\"]\n[EndTime \"{time}\"]\n\n1. e4 e5 *\n\n");
    let folder = Folder::new().with("two.pgn", game("9:00:00") + &game("10:00:00"));
    folder.run("dedupe two.pgn -o out.pgn --report removed.jsonl").exits(0);
    folder.run("dedupe two.pgn -o out.pgn --report all.jsonl --near-misses").exits(0);
    assert_eq!(folder.read("removed.jsonl"), "");
    assert_eq!(
        folder.read("all.jsonl").trim_end(),
        r#"{"file":"two.pgn","game":1,"line":1,"similar_file":"two.pgn","similar_game":2,"similar_line":7,"difference":"time"}"#
    );
}

#[test]
fn games_are_copied_byte_for_byte_on_any_number_of_threads() {
    let games = [b"[White \"H\xfcbner\"]\r\n\r\n1.e2e4  *\r\n\r\n", GAMES.as_bytes()].concat();
    let folder = Folder::new().with("many.pgn", games.repeat(1000));
    for threads in [1, 3] {
        assert_eq!(folder.run(&format!("dedupe many.pgn -j {threads}")).exits(0).bytes, games);
    }
}

#[test]
fn a_file_can_be_replaced_and_keeps_its_broken_games() {
    let broken = "[White \"Elm\"]\n\n1. e4 Ke7 *\n\n[White \"Fir\n[Black \"Oak\"]\n\n1. d4 *\n\n";
    let folder = Folder::new().with("mine.pgn", format!("{GAMES}{broken}{GAMES}"));
    folder.run("dedupe mine.pgn -o mine.pgn").exits(1);
    assert_eq!(folder.read("mine.pgn"), format!("{GAMES}{broken}"));
}

#[test]
fn nothing_but_copies_is_lost_from_an_only_file() {
    let folder = Folder::new().with("text.pgn", format!("My games\n\n{GAMES}"));
    assert_snapshot!(folder.transcript(&[
        "dedupe games.pgn -o games.pgn --player Ash",
        "dedupe text.pgn -o text.pgn",
        "dedupe games.pgn --duplicates games.pgn",
        "dedupe games.pgn -o a.pgn --duplicates ./a.pgn",
        "dedupe games.pgn --report -",
        "dedupe games.pgn --temp-dir missing",
    ]));
    assert_eq!(folder.list("."), ["games.pgn", "text.pgn"]);
    assert_eq!(folder.read("games.pgn"), GAMES);
}

#[test]
fn a_file_is_replaced_by_games_with_the_tags_and_notes_of_their_copies() {
    let mine = GAMES.replace("The Najdorf.", "Mine.").replacen("[ECO", "[Remark \"prize\"]\n[ECO", 1);
    let folder = Folder::new().with("notes.pgn", format!("{GAMES}{}", mine.replace("Sample match", "Match")));
    let report = folder.run("dedupe notes.pgn -o notes.pgn --report -").exits(0).stdout;
    assert!(report.contains(r#""conflicts":[{"name":"Event","kept":"Sample match","removed":"Match"}]"#), "{report}");
    assert_eq!(folder.run("count notes.pgn").ok(), folder.run("count games.pgn").ok());
    assert!(["Najdorf.", "Mine.", "prize"].iter().all(|text| folder.read("notes.pgn").contains(text)));
}

#[test]
fn a_guess_at_an_encoding_does_not_replace_an_input() {
    let game = |note: &[u8]| [b"[White \"Ash\"]\n[Black \"Elm\"]\n[Round \"1\"]\n\n1. e4 {", note, b"} *\n\n"].concat();
    let folder =
        Folder::new().with("mixed.pgn", [game(b"sehr sch\xf6n"), game("tr\u{e8}s bien jou\u{e9}".as_bytes())].concat());
    assert!(folder.run("dedupe mixed.pgn -o mixed.pgn").exits(2).stderr.contains("not in one encoding"));
    assert!(folder.run("dedupe mixed.pgn").exits(0).stdout.contains("{très bien joué} {sehr schön}"));
}

#[test]
fn only_what_the_master_lacks_is_written() {
    let master = format!("{GAMES}[White \"Elm\"]\n\n1. e5 *\n");
    let week = format!("{OTHERS}{}", GAMES.replace("The Najdorf.", "Mine."));
    let folder = Folder::new().with("master.pgn", &master).with("week.pgn", week);
    assert_snapshot!(folder.transcript(&[
        "dedupe week.pgn --against master.pgn -o new.pgn --report - --near-misses",
        "convert new.pgn --to csv --columns white,black",
        "dedupe games.pgn --against master.pgn --skip 1 --where 'year == 2024'",
    ]));
    assert_eq!(folder.read("master.pgn"), master);
}

#[test]
fn the_master_is_never_written() {
    let folder = Folder::new().with("old/master.pgn", GAMES).with("week.pgn", OTHERS);
    std::fs::hard_link(folder.path("old/master.pgn"), folder.path("link.pgn")).unwrap();
    for arguments in [
        "week.pgn --against old/master.pgn -o old/../old/master.pgn",
        "week.pgn --against old -o old/new.pgn",
        "week.pgn --against old --duplicates old/master.pgn",
        "week.pgn --against old --report old/master.pgn",
        "old/master.pgn --against old/master.pgn -o old/master.pgn",
        "week.pgn --against . -o new.pgn",
        "week.pgn --against missing.pgn -o new.pgn",
    ] {
        folder.run(&format!("dedupe {arguments}")).exits(2);
    }
    // A hard link is replaced by a new file, and the master keeps its text.
    folder.run("dedupe week.pgn --against old -o link.pgn").ok();
    assert_eq!([folder.read("old/master.pgn"), folder.read("week.pgn")], [GAMES, OTHERS]);
    assert_eq!(folder.list("."), ["games.pgn", "link.pgn", "old", "week.pgn"]);
}

#[test]
fn tags_that_the_master_lacks_are_not_lost_with_their_file() {
    let game = Folder::new().run("filter games.pgn --limit 1").ok();
    let mine = game.replacen("[ECO", "[Remark \"best game prize\"]\n[ECO", 1);
    let folder = Folder::new().with("master.pgn", &game).with("mine.pgn", &mine);
    folder.run("dedupe mine.pgn --against master.pgn -o mine.pgn").exits(2);
    folder.run("dedupe mine.pgn --against master.pgn -o mine.pgn --duplicates old.pgn").exits(0);
    assert_eq!(folder.read("old.pgn"), mine);

    let folder = folder.with("masters/a.pgn", game);
    folder.run("dedupe old.pgn --against masters -o masters/new.pgn").exits(2);
}
