use insta::assert_snapshot;

use crate::support::Folder;

const REPERTOIRE: &str = "\
[Event \"Mine\"]\n\n1. e4 {main} e5 2. Nf3! *\n\n\
[Event \"Mine\"]\n\n1. e4 {best} c5 (1... e5 2. f4?! {wild}) *\n\n\
[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]\n\n1. Kd2 1-0\n";

#[test]
fn games_become_a_tree_for_each_start_and_come_apart_again() {
    assert_snapshot!(Folder::new().with("lines.pgn", REPERTOIRE).transcript(&[
        "merge lines.pgn",
        "merge games.pgn --plies 3 --where 'not has_clocks'",
        "merge lines.pgn -o tree.pgn",
        "unmerge tree.pgn --limit 1",
    ]));
}

#[test]
fn an_input_is_not_replaced_if_games_would_be_lost() {
    let broken = format!("{REPERTOIRE}\n[Event \"Mine\"]\n\n1. e5 *\n");
    let folder = Folder::new().with("lines.pgn", &broken);
    assert_snapshot!(folder.transcript(&[
        "merge lines.pgn -o lines.pgn",
        "unmerge lines.pgn -o lines.pgn --limit 1",
        "merge lines.pgn -o tree.pgn",
    ]));
    assert_eq!(folder.read("lines.pgn"), broken);
}
