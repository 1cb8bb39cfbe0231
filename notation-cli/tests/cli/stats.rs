use insta::assert_snapshot;

use crate::support::Folder;

#[test]
fn the_overview_has_tables_and_histograms() {
    assert_snapshot!(Folder::new().transcript(&["stats games.pgn", "stats games.pgn --top 1 --json"]));
}

#[test]
fn a_score_table_is_by_any_column() {
    assert_snapshot!(Folder::new().transcript(&[
        "stats games.pgn --by player",
        "stats games.pgn --by site",
        "stats games.pgn --by white_elo",
        "stats games.pgn --by year --json",
        "stats games.pgn --by player --top 1 --json --where 'year == 2024'",
        "stats games.pgn --by san",
    ]));
}

#[test]
fn no_games_are_no_error() {
    assert_snapshot!(Folder::new().transcript(&["stats", "stats --json", "stats --by year"]));
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let printed = Folder::new().pipe("stats", "[White \"\x1b[2JAsh\"]\n\n1-0").ok();
    assert!(printed.contains("Ash") && !printed.contains('\x1b'), "{printed}");
}
