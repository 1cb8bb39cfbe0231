use insta::assert_snapshot;

use crate::support::{Folder, GAMES};

/// The run, and then each file of `parts` with its number of games.
fn split(folder: &Folder, arguments: &str) -> String {
    let run = folder.run(&format!("split {arguments} -o parts"));
    let games = |name: &str| folder.read(&format!("parts/{name}")).matches("[Event ").count();
    run.to_string() + &folder.list("parts").iter().map(|name| format!("{name}: {}\n", games(name))).collect::<String>()
}

#[test]
fn games_are_dealt_out_by_column_player_count_or_size() {
    let rules = ["--by year", "--by white_elo", "--by player", "--games 2", "--size 800", "--games 2 --player Cedar"];
    assert_snapshot!(rules.map(|rule| split(&Folder::new(), &format!("games.pgn {rule}"))).join("\n"));
}

#[test]
fn parts_fit_their_size_and_add_up_to_the_input() {
    let games = GAMES.repeat(200);
    let folder = Folder::new().with("many.pgn", &games);
    folder.run("split many.pgn --size 4K --memory 64K -o parts").exits(0);
    let parts: Vec<_> = folder.list("parts").iter().map(|name| folder.read(&format!("parts/{name}"))).collect();
    assert!(parts.iter().all(|part| part.len() <= 4096));
    assert!(parts.concat() == games);
}

#[test]
fn any_text_gives_a_safe_name_and_broken_games_get_a_file() {
    let events = ["../up", "a/b", "a_b", "Open", "open", "CON", "?", "broken", "Open"];
    let pgn = events.map(|event| format!("[Event \"{event}\"]\n[White \"Ash\"]\n\n*\n\n")).concat();
    let folder = Folder::new().with("odd.pgn", pgn + "[Event \"Open\"]\n[Site \"Riga\n\n*\n");
    assert_snapshot!(split(&folder, "odd.pgn --by event"));
    assert_eq!(folder.list("."), ["games.pgn", "odd.pgn", "parts"]);
}

#[test]
fn nothing_is_overwritten_unasked() {
    let folder = Folder::new().with("parts/002.pgn", "mine");
    assert!(folder.run("split games.pgn --games 1 -o parts").exits(2).stderr.contains("pass --force"));
    assert_eq!((folder.list("parts"), folder.read("parts/002.pgn")), (vec!["002.pgn".into()], "mine".into()));

    folder.run("split games.pgn --games 1 -o parts --force").exits(0);
    assert!(folder.read("parts/002.pgn").contains("Sample match"));
    assert!(folder.run("split parts --games 2 -o parts --force").exits(2).stderr.contains("one of the inputs"));
}
