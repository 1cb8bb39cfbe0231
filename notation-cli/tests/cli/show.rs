use insta::assert_snapshot;

use crate::support::Folder;

const MARKED: &str = "\
[White \"<b>Ash & Co</b>\"]\n[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/3p4/R3K3 w - - 0 1\"]\n\n\
{[%csl Yd2]} 1. Kxd2 Kd7 2. Ra7+ {[%cal Ra7d7] [%csl Gd6]} *\n";

#[test]
fn a_game_or_a_fen_is_drawn_as_text() {
    assert_snapshot!(Folder::new().with("marked.pgn", MARKED).transcript(&[
        "show games.pgn --game 2 --ply 12",
        "show games.pgn --flip",
        "show marked.pgn --ply 0",
        "show '7k/5Q2/6K1/8/8/8/8/8 b - - 0 1'",
    ]));
}

#[test]
fn colours_mark_the_last_move_and_the_arrows() {
    assert_snapshot!(Folder::new().pipe("show --to color", MARKED).ok().replace('\x1b', "^"));
}

#[test]
fn an_svg_has_the_marks_and_no_markup_from_a_tag() {
    let folder = Folder::new();
    folder.pipe("show --flip -o board.svg", MARKED).exits(0);
    assert_snapshot!(folder.read("board.svg"));
}

#[test]
fn a_broken_game_stands_in_the_way_of_no_other() {
    let pgn = "[White \"Ash\"]\n[Black \"Birch\n\n*\n\n[White \"Cedar\"]\n[Black \"Elm\"]\n\n1. e4 *\n";
    let folder = Folder::new().with("torn.pgn", pgn);
    assert!(folder.run("show torn.pgn --game 2").ok().starts_with("Cedar - Elm, after 1. e4"));
    folder.run("show torn.pgn --game 1").exits(1);
    folder.run("show torn.pgn --game 3").exits(2);
}

#[test]
fn what_cannot_be_drawn_is_explained() {
    assert_snapshot!(Folder::new().with("duck.pgn", "[Variant \"Duck\"]\n\n1. e4 *").transcript(&[
        "show games.pgn --game 4",
        "show games.pgn --ply 14",
        "show games.pgn -o board.png",
        "show start --ply 1",
        "show '8/8/8/8/8/8/8/7 w - - 0 1'",
        "show duck.pgn",
    ]));
}
