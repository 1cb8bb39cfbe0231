//! A row for each player, and how well they played.

use notation_table::{Format, Per, Query, QueryBuilder, Report};

use crate::support::{batches, cells, column, game, ignore, scan, written};

const GAMES: &str = r#"[White "Ash"]
[Black "Birch"]
[Date "2024.03.05"]
[WhiteElo "1500"]

1. f3 {[%eval -0.7]} e5 {[%eval -0.6]} 2. g4 {[%eval #-1]} Qh4# 0-1

[White "Cedar"]
[Black "Ash"]
[Date "2023.11.??"]
[BlackElo "1512"]

1. d4 1/2-1/2

[White "Birch"]
[Black "Cedar"]
[Date "2024.??.??"]

1. c4 *
"#;

fn players(columns: &str) -> QueryBuilder {
    Query::builder().per(Per::Player).columns(columns.split(','))
}

/// The rows, with a space between them. Text and batches must agree.
fn table(query: QueryBuilder, pgn: &str) -> String {
    let csv = String::from_utf8(written(scan(query.clone(), pgn), Format::Csv)).unwrap();
    let (batches, mut lines) = (batches(query, pgn), csv.lines());
    let columns: Vec<_> = lines.next().unwrap().split(',').map(|name| column(&batches, name)).collect();
    let row = |row: usize| columns.iter().map(|column| column[row].to_string()).collect::<Vec<_>>().join(",");
    let rows: Vec<_> = (0..columns[0].len()).map(row).collect();
    assert_eq!(lines.collect::<Vec<_>>(), rows);
    rows.join(" ")
}

fn judgments(evals: &str) -> String {
    let plies = ["Nf3", "Nf6", "Ng1", "Ng8"].into_iter().cycle().zip(evals.split(' '));
    cells(&game(&[], &plies.map(|(san, eval)| format!("{san} {{[%eval {eval}]}} ")).collect::<String>()), "judgment")
}

#[test]
fn each_side_has_a_row() {
    assert_eq!(
        table(players("game,player,side,player_elo,player_score,opponent,opponent_elo,month").limit(2), GAMES),
        "1,Ash,white,1500,0.0,Birch,,2024-03 1,Birch,black,,1.0,Ash,1500,2024-03 \
         2,Cedar,white,,0.5,Ash,1512,2023-11 2,Ash,black,1512,0.5,Cedar,,2023-11"
    );
    assert_eq!(table(players("player,player_score,month").skip(2), GAMES), "Birch,, Cedar,,");
}

#[test]
fn names_and_tests_pick_the_rows() {
    let picked = |query: QueryBuilder| table(query, GAMES);
    let query = || players("game,player");
    assert_eq!(picked(query().player("Ash")), "1,Ash 2,Ash");
    assert_eq!(picked(query().player("Ash").player("Birch")), "1,Ash 1,Birch 2,Ash 3,Birch");
    assert_eq!(picked(query().black("Cedar")), "3,Cedar");
    assert_eq!(picked(query().condition("side == black and month < 2024.01")), "2,Ash");
    assert_eq!(picked(query().condition("any(check and mover == player)")), "1,Birch");
    assert_eq!(picked(query().condition("player_elo > 1000").invert(true)), "1,Birch 2,Cedar 3,Birch 3,Cedar");
}

#[test]
fn a_move_is_judged_by_the_chance_to_win_that_it_lost() {
    assert_eq!(judgments("-0.39 -0.39 -0.96 0.16"), "- - inaccuracy mistake");
    assert_eq!(judgments("-0.40 1.30 9.00 19.00"), "inaccuracy blunder - -");
}

#[test]
fn a_mate_matters_less_in_a_game_that_is_decided() {
    assert_eq!(
        judgments("7.00 #3 7.00 #3 7.01 #3 9.99 #3 10.00"),
        "- blunder blunder blunder mistake mistake mistake mistake inaccuracy"
    );
    assert_eq!(judgments("#2 #1 #9 #8 #-1"), "- - - - blunder");
}

#[test]
fn only_the_usual_start_has_an_evaluation_of_its_own() {
    let columns = "judgment,move_accuracy,cp_loss";
    assert_eq!(cells(&game(&[], "f3 {[%eval -0.7]}"), columns), "inaccuracy,71.327,-");
    let set_up = ["FEN 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"];
    assert_eq!(cells(&game(&set_up, "e4 {[%eval 0]}"), columns), "-,-,-");
    assert_eq!(cells(&game(&set_up, "{[%eval 5]} e4 {[%eval 0]}"), "judgment,cp_loss"), "blunder,500");
}

#[test]
fn accuracy_needs_evaluations_for_half_of_the_moves() {
    let sums = || players("accuracy,acpl,inaccuracies,mistakes,blunders");
    assert_eq!(table(sums().limit(2), GAMES), "26.123,512.5,1,0,1 97.003,10.0,0,0,0 ,,,, ,,,,");
    assert_eq!(table(sums(), &game(&[], "e4 {[%eval 0.3]} e5 Nf3 Nc6 Bb5")), ",,,, ,,,,");
}

#[test]
fn scores_have_an_accuracy_where_there_is_any() {
    let scores = |query, by: &str, pgn| scan(query, pgn).scores_by(by.split(','), ignore).unwrap().table().to_csv();
    assert_eq!(
        scores(Query::builder().player("Ash"), "month", GAMES),
        "month,games,wins,draws,losses,unfinished,score,accuracy\n2023-11,1,0,1,0,0,0.5,\n2024-03,1,0,0,1,0,0.0,26.123\n"
    );
    assert!(scores(Query::builder().player("Ash"), "opponent,side", GAMES).contains("\nCedar,black,1,0,1,"));
    assert!(!scores(Query::builder().skip(1), "player", GAMES).contains("accuracy"));
    let broken = GAMES.replace("Qh4#", "Qh9");
    assert!(scores(Query::builder(), "player", &broken).contains("\nBirch,2,1,"));
}

#[test]
fn a_column_of_other_rows_is_refused_with_what_to_write() {
    for (query, advice) in [
        (Query::builder().columns(["accuracy"]), "tag:accuracy"),
        (Query::builder().condition("blunders > 1"), "`per` as `player`"),
        (Query::builder().per(Per::Move).columns(["player_elo"]), "`mover_elo`"),
        (players("judgment"), "`blunders`"),
        (players("player").condition("check"), "any()"),
        (Query::builder().per(Per::Move).columns(["eval_before"]), "`eval_cp_before`"),
        (Query::builder().per(Per::Move).columns(["clock_after"]), "`clock`"),
        (Query::builder().per(Per::Move).condition("material_before == 'K-K'"), "`material`"),
        (Query::builder().condition("month == 2024"), "2024-03"),
    ] {
        let error =
            query.build().unwrap_err().name_options(|name, value| format!("`{name}` as `{}`", value.unwrap_or("")));
        assert!(error.to_string().contains(advice), "{error}");
    }
    assert!(Query::builder().columns(["tag:eval_before", "tag:Accuracy", "aftermath"]).build().is_ok());
}
