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
fn a_score_table_is_by_several_columns() {
    let folder = Folder::new();
    assert_snapshot!(folder.transcript(&[
        "stats games.pgn --by site,year",
        "stats games.pgn --by year,player",
        "stats games.pgn --by year,speed --top 1 --json",
    ]));
}

#[test]
fn the_name_of_the_output_tells_its_format() {
    let folder = Folder::new().with("odd.pgn", "[White \"=Ash, M\"]\n\n1-0\n\n[White \"?\"]\n\n*\n");
    folder.run("stats odd.pgn --by white,result -o scores.csv").ok();
    let rows = "\"'=Ash, M\",1-0,1,1,0,0,0,1.0\n,*,1,0,0,0,1,\n";
    let header = "white,result,games,white_wins,draws,black_wins,unfinished,white_score\n";
    assert_eq!(folder.read("scores.csv"), format!("{header}{rows}"));
    folder.run("stats odd.pgn --by player -o scores.tsv").ok();
    assert!(folder.read("scores.tsv").starts_with("player\tgames\twins\t"));
    folder.run("stats odd.pgn -o all.json").ok();
    assert_eq!(folder.read("all.json"), folder.run("stats odd.pgn --json").ok());
    folder.run("stats odd.pgn -o all.csv").ok();
    assert_eq!(folder.read("all.csv"), folder.run("stats odd.pgn --to csv").ok());
}

#[test]
fn a_selected_player_gets_their_own_score() {
    let game =
        |white, black, result| format!("[White \"{white}\"]\n[Black \"{black}\"]\n[ECO \"B20\"]\n\n{result}\n\n");
    let games = [game("Ash", "Birch", "1-0"), game("Birch", "Ash", "0-1"), game("Cedar", "Ash", "0-1")].concat();
    assert_snapshot!(Folder::new().with("ash.pgn", games).transcript(&[
        "stats ash.pgn --player ash --by eco",
        "stats ash.pgn --black ash --by eco --json",
        "stats ash.pgn --player cedar --invert --by eco",
        "stats ash.pgn --player ash",
        "stats ash.pgn --player ash --top 1 --json",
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
