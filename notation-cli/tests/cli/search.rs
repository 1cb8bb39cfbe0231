//! The options of `filter` that look at the board.

use insta::assert_snapshot;

use crate::support::Folder;

#[test]
fn games_are_found_by_what_happened_on_the_board() {
    let folder = Folder::new();
    let searches = [
        "--position 'rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 1'",
        "--position 'rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq c6 0 2'",
        "--line '1. e4'",
        "--line '1. e4' --where 'speed == \"blitz\"'",
        "--line 'd4 d5 c4 e5 dxe5 d4 e3 Bb4 Bd2 dxe3 fxe3'",
        "--line 'd4 d5 c4 e5 dxe5 d4 e3 Bb4 Bd2 dxe3 fxe3' --variations",
        "--pattern '*/*/*/*/*/*/*/*n*'",
        "--pattern '*N*/*/*/*/*/*/*/*'",
        "--pattern '*N*/*/*/*/*/*/*/*' --either-color",
        "--material 'KRRBBNNP*-KQRRBBNNP*'",
        "--material 'KRRBBNNP*-KQRRBBNNP*' --line d4",
    ];
    let table = searches.map(|search| {
        let found = folder.run(&format!("filter games.pgn {search}")).ok();
        let events = found.lines().filter_map(|line| line.strip_prefix("[Event \"Sample ")?.strip_suffix("\"]"));
        format!("{search}\n  {:?}", events.collect::<Vec<_>>())
    });
    assert_snapshot!(table.join("\n"));
}

#[test]
fn a_wrong_search_says_how_to_write_it() {
    assert_snapshot!(Folder::new().transcript(&[
        "filter games.pgn --position 8/8/8/8/8/8/8/K6k",
        "filter games.pgn --pattern '*/*/*/*/*/*/7/*'",
        "filter games.pgn --material KRP",
        "filter games.pgn --line '1. e4 c4'",
        "filter games.pgn --line ''",
    ]));
}

#[test]
fn a_game_that_cannot_be_searched_is_reported() {
    let pgn = "[Variant \"Duck\"]\n\n1. e4 *\n\n[White \"Ash\"]\n\n1. e4 c4 *\n\n[White \"Elm\"]\n\n1. e4 c5 *\n";
    assert_snapshot!(Folder::new().pipe("filter --line 'e4 c5'", pgn));
}
