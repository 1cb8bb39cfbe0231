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
    assert_eq!((run.stdout.matches("<article id=\"game-").count(), run.stderr.matches("error: ").count()), (3, 2));
    let run = Folder::new().pipe("convert --to html", "4k3/8/8/8/8/8/8/K7 w - - bm Qh8;").exits(1);
    assert!(run.stderr.contains("`Qh8` is illegal") && !run.stdout.contains("Qh8"), "{}", run.stderr);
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
