use insta::assert_snapshot;

use crate::support::Folder;

const NAJDORF: &str =
    "[Event \"Najdorf\"]\n\n1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Bg5 (6. Be2) e6 *\n";
const ALBIN: &str = "[Event \"Albin\"]\n\n1. c4 e5 2. d4 d5 *\n";

fn folder() -> Folder {
    Folder::new().with("mine/e4.pgn", NAJDORF).with("mine/c4.pgn", ALBIN).with("mine/notes.txt", "not games")
}

#[test]
fn columns_say_where_each_game_left_and_who_did() {
    let columns = ["status", "ply", "move", "side", "player", "expected", "chapter", "detour_ply", "fen"];
    let columns = columns.map(|name| format!("repertoire_{name}")).join(",");
    assert_snapshot!(folder().transcript(&[
        &format!("convert games.pgn --repertoire mine --columns {columns}"),
        "count games.pgn --repertoire mine --where 'repertoire_side == \"black\"'",
        "stats games.pgn --repertoire mine --by repertoire_status",
    ]));
}

#[test]
fn a_missing_or_broken_repertoire_stops_the_command_and_none_is_overwritten() {
    let folder = folder().with("bad.pgn", "1. e4 (1. e5) *\n").with("empty.pgn", "[Event \"?\"]\n\n*\n");
    assert_snapshot!(folder.transcript(&[
        "convert games.pgn --columns repertoire_ply",
        "count games.pgn --repertoire bad.pgn",
        "count games.pgn --repertoire empty.pgn",
        "filter games.pgn --repertoire mine -o mine/e4.pgn",
    ]));
    assert!(folder.run("count games.pgn --repertoire nowhere.pgn").exits(2).stderr.contains("nowhere.pgn"));
    assert_eq!(folder.read("mine/e4.pgn"), NAJDORF);
}
