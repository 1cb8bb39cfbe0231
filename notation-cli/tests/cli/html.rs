//! `convert --to html`

use crate::support::{Folder, MESSY};

#[test]
fn the_name_or_the_flag_asks_for_a_page_from_any_input() {
    let folder = Folder::new();
    let page = folder.run("convert games.pgn --to html -j 1").ok();
    assert_eq!(page.matches("<article id=\"game-").count(), 3);
    folder.run("convert games.pgn -o games.jsonl").ok();
    folder.run("convert games.jsonl -o games.HTML -j 3").ok();
    assert!(folder.read("games.HTML") == page);
}

#[test]
fn flags_reach_the_page() {
    let pgn = "[FEN \"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\"]\n\n1. Ra8# *";
    let page =
        Folder::new().pipe("convert --to html --title Matt --puzzles --move-style long --piece-style de", pgn).ok();
    let (_, solutions) = page.split_once("<h2>Solutions</h2>").unwrap();
    assert!(page.contains("<title>Matt</title>") && solutions.contains("1.Ta1-a8#"), "{solutions}");
}

#[test]
fn what_is_broken_is_reported_and_costs_nothing_else() {
    let run = Folder::new().pipe("convert --to html", MESSY).exits(1);
    assert_eq!((run.stdout.matches("<article id=\"game-").count(), run.stderr.matches("error: ").count()), (5, 2));
    let run = Folder::new().pipe("convert --to html", "4k3/8/8/8/8/8/8/K7 w - - bm Qh8;").exits(1);
    assert!(
        run.stderr.contains("`Qh8` is illegal")
            && run.stdout.contains("A game is missing")
            && !run.stdout.contains("<article id=\"game-"),
        "{}",
        run.stderr
    );
}

#[test]
fn flags_of_another_format_are_refused() {
    for (flags, reason) in [
        ("--to html --columns white", "whole games"),
        ("--to pgn --piece-style de", "for --to html"),
        ("--from html", "possible values"),
    ] {
        let run = Folder::new().run(&format!("convert games.pgn {flags}")).exits(2);
        assert!(run.stdout.is_empty() && run.stderr.contains(reason), "{}", run.stderr);
    }
}

#[test]
fn an_input_is_read_by_its_text_whatever_its_name() {
    let folder = Folder::new().with("saved.html", "1. e4 *");
    assert_eq!(folder.run("convert saved.html --columns plies").ok(), "plies\n1\n");
}

#[test]
fn the_page_says_that_a_game_is_missing_and_names_no_path() {
    let pgn = format!("1. e4 *\n\n[Event \"Long\"]\n\n1. d4 {{{}}} *\n", "word ".repeat(1000));
    let run = Folder::new().with("private.pgn", pgn).run("convert private.pgn --to html --max-game-size 2K").exits(1);
    assert!(run.stdout.contains("A game is missing from this page</summary>Game 2 of the file: "));
    assert!(!run.stdout.contains("private.pgn"));
}

#[test]
fn a_variant_with_letters_of_its_own_is_on_the_page() {
    let page = Folder::new().pipe("convert --to html", "[Variant \"Shogi\"]\n\n1. S@b6 G@c2 *").ok();
    assert!(page.contains("<p class=\"unread\">1. S@b6 G@c2 *</p>"));
}

#[test]
fn standings_are_a_page_with_what_their_text_says() {
    let folder = Folder::new();
    folder
        .pipe("standings --crosstable -o club.html", "[Event \"<Club>\"] [White \"A&B\"] [Black \"Elm\"] 1. e4 e5 1-0")
        .ok();
    let page = folder.read("club.html");
    let row = r#"<td>1</td><td class="name">A&amp;B</td><td class="game own">x</td><td class="game won">1</td>"#;
    assert!(page.contains("<title>&lt;Club&gt;</title>") && page.contains(row) && !page.contains("<script"), "{page}");
    assert!(folder.run("stats games.pgn -o stats.html").exits(2).stderr.contains("this report is written as"));
}
