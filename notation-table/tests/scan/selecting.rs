//! Tests on moves, and tests that must do what was meant.

use notation_table::{Format, Per, Query, QueryBuilder, Value};

use crate::support::{batches, column, many_games, scan, written};

const GAMES: &str = r#"[White "Ash"] [WhiteElo "2310"] [TimeControl "300+0"] [Board "10"] [Event "?"]
1. e4 {[%clk 0:05:00]} f5 {[%clk 0:04:50] the weak
   diagonal} 2. Qh5+ {[%clk 0:00:09]} g6 $2 1-0

[White "Birch"] [WhiteElo "1800"] [TimeControl "300"] [Board "9"] [Event "Club"]
1. e4 d5 2. exd5 Qxd5 3. Nc3 Qe5+ 0-1

[White "Cedar"] [TimeControl "60+1"] [Board "top"] [Event "Club"]
*
"#;

fn lines(query: QueryBuilder, format: Format) -> Vec<String> {
    String::from_utf8(written(scan(query, GAMES), format)).unwrap().lines().map(String::from).collect()
}

fn games(condition: &str) -> String {
    lines(Query::builder().columns(["game"]).condition(condition), Format::Csv)[1..].concat()
}

fn of_moves(condition: &str) -> QueryBuilder {
    Query::builder().per(Per::Move).condition(condition)
}

fn findings(query: QueryBuilder, pgn: &str) -> Vec<String> {
    let mut findings = Vec::new();
    scan(query, pgn).write(Format::Csv, Vec::new(), |finding| findings.push(format!("{finding}"))).unwrap();
    findings
}

#[track_caller]
fn assert_selects(cases: &[(&str, &str)]) {
    for (condition, selected) in cases {
        assert_eq!(games(condition), *selected, "{condition}");
        assert_eq!(
            games(&format!("not ({condition})")),
            "123".replace(|game| selected.contains(game), ""),
            "{condition}"
        );
    }
}

#[test]
fn any_all_and_count_ask_about_the_main_line() {
    assert_selects(&[
        ("any(capture)", "2"),
        ("any(check and side == white)", "1"),
        ("any(check and side == winner)", "12"),
        ("any(winner != side and capture)", "2"),
        ("any(clock < 10)", "1"),
        ("any(check and white_elo > 2000)", "1"),
        ("any(capture or white_elo > 2000)", "12"),
        ("any(plies <= ply and check)", "2"),
        ("any(check and any(capture))", "2"),
        ("any(nags contains 2)", "1"),
        ("any(nags is not null)", "1"),
        ("all(not capture)", "13"),
        ("count(capture) == 2", "2"),
        ("count(capture) != 2", "13"),
        ("count(piece == pawn) > 2", "12"),
        ("count(piece == queen) < 2", "13"),
        ("count(ply > 0) < 0", ""),
        ("count(ply > 0) in (0, 5..6)", "23"),
        ("count(ply > 0) not in 1..5", "23"),
        ("count is null", "123"),
    ]);
}

#[test]
fn white_space_in_a_comment_is_one_space() {
    assert_selects(&[
        (r#"any(comment contains "WEAK diagonal")"#, "1"),
        (r#"any(comment contains "weak  diagonal")"#, "1"),
        (r#"any(comment matches "weak diagonal$")"#, "1"),
        (r#"movetext contains "weak diagonal""#, "1"),
        (r#"any(comment contains "weakdiagonal")"#, ""),
    ]);
}

#[test]
fn a_test_does_what_was_meant() {
    assert_selects(&[
        (r#"moves contains "Qh5""#, "1"),
        (r#"moves contains "Qh5+""#, "1"),
        (r#"moves contains "Qh5#""#, ""),
        (r#"any(san in (Qe5, "0-0"))"#, "2"),
        (r#"any(san contains "N")"#, "2"),
        (r#"moves == "e4 f5 Qh5+ g6""#, "1"),
        (r#"uci_moves contains "e4d5""#, "2"),
        (r#"fens contains "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1""#, "12"),
        (r#"fens contains "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR w""#, ""),
        (r#"final_fen == "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR""#, "3"),
        (r#"final_fen contains "4q3""#, "2"),
        (r#"final_fen contains "4Q3""#, ""),
        ("any(to_square == H5 and from_square != h4)", "1"),
        ("any(piece == captured)", "2"),
        ("any(clock < base_seconds)", "1"),
        ("any(mover == white and check)", "1"),
        (r#"count(material == "KQRRBBNNP*-KQRRBBNNPPPPPPP") == 4"#, "2"),
        (r#"any(epd_before == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1")"#, "12"),
        ("any(key_before == 823C9B50FD114196)", "12"),
        ("time_control >= 300", "12"),
        ("time_control in 30..90", "3"),
        ("time_control == 300", "12"),
        ("time_control == 300+0", "1"),
        (r#"board <= "9""#, "2"),
        (r#"event == "?""#, "1"),
        ("white_elo != 0", "12"),
        ("clocks is null", "23"),
    ]);
}

#[test]
fn material_is_found_as_it_is_printed_where_a_side_has_no_king() {
    let pgn = "[Variant \"Antichess\"]\n[FEN \"8/8/8/8/8/8/n7/7R w - - 0 1\"]\n\n1. Rh8 *\n";
    let csv = written(scan(of_moves("material == 'R-N'").columns(["material"]), pgn), Format::Csv);
    assert_eq!(csv, b"material\nR-N\n");
}

#[test]
fn a_test_that_cannot_hold_says_what_to_write() {
    let cases = [
        ("moves < 25", "plies <= 48"),
        ("moves == 25", "plies in 49..50"),
        ("clocks < 10", "any(clock < 10)"),
        ("any(nags == 2)", "nags contains"),
        ("moves < uci_moves", "list"),
        (r#"time_control >= "300+0""#, "base_seconds"),
        (r#"moves contains "e2e4""#, "uci_moves"),
        (r#"moves contains "Ng1-f3""#, "canonical"),
        (r#"moves contains "e4 e5""#, "matches"),
        (r#"moves contains "x""#, "matches"),
        (r#"moves contains "e8""#, "e8=Q"),
        (r#"uci_moves contains "Nf3""#, "e2e4"),
        (r#"fens contains "8/8""#, "matches"),
        (r##"evals contains "#""##, "eval_mate"),
        ("any(eval_cp > 1.5)", "150"),
        ("any(material > 20)", "piece_count"),
        (r#"any(material == "rook")"#, "KRP-KR"),
        ("any(to_square == e9)", "e4"),
        ("any(mover == winner)", "type"),
        ("time_control == '-'", "correspondence"),
        ("plies == 2.5", "whole"),
        ("year > 2024.03", "date"),
        ("year in 2020..2010", "lower end"),
        ("date in 2020.05..2020.03", "lower end"),
        ("eco in C00..B00", "lower end"),
        ("white > 2000", "white_elo"),
        (r#"round > "final""#, "3.2"),
        (r#"result contains "draw""#, "1/2-1/2"),
        (r#"date contains "2024-03""#, "2024.03"),
        (r#"eco contains "Sicilian""#, "opening"),
        ("result == winner", "type"),
        ("any(white_elo > 2000)", "clock < 10"),
        ("count(check)", ">= 3"),
        ("count(check) > 1.5", "whole"),
        ("len(moves) > 3", "plies"),
        ("check", "any()"),
        ("elo > 2000", "`white_elo`"),
    ];
    for (condition, advice) in cases {
        let error = Query::builder().condition(condition).build().expect_err(condition);
        assert!(error.span().is_some() && error.hint().unwrap().contains(advice), "{error}");
    }
}

#[test]
fn a_name_that_no_tag_can_have_is_refused() {
    for name in ["white;black", "count(*)", "min_elo>2000", "$speed", "-white", "größe", "tag:"] {
        assert!(Query::builder().columns([name]).build().is_err(), "{name}");
    }
}

#[test]
fn what_only_the_input_shows_is_said_at_the_end() {
    let warned = |query: QueryBuilder| {
        findings(query, GAMES).into_iter().filter(|text| !text.contains("syntax")).collect::<Vec<_>>()
    };
    let query = Query::builder;
    assert_eq!(warned(query().columns(["bord"])), ["warning: no game has `bord`; did you mean `Board`?"]);
    assert_eq!(warned(query().columns(["weather"])), ["warning: no game has `weather`"]);
    assert_eq!(
        warned(query().condition("board in 1..9")),
        ["warning: `board` is compared with a number, but is no number in 1 game, such as `top`"]
    );
    assert_eq!(warned(query().player("Dale")), ["warning: no game matches, of 3 games read"]);
    assert_eq!(warned(of_moves("ply > 9")), ["warning: no move matches, of 3 games read"]);
    assert_eq!(warned(query().skip(3)), ["warning: no game is left after skipping 3 games"]);
    assert!(warned(query().condition("board == 9")).is_empty());
}

#[test]
fn picked_rows_are_those_of_the_whole_table_in_every_output() {
    let names = ["game", "ply", "san", "fen_before", "fen_after", "time_spent"];
    let whole = lines(Query::builder().per(Per::Move).columns(names), Format::Jsonl);
    let positions = lines(Query::builder().per(Per::Move), Format::Epd);
    let cases: [(&str, &[usize]); 5] = [
        ("check", &[2, 9]),
        ("ply > 3 and white_elo < 2000", &[7, 8, 9]),
        ("ply == 1 or white_elo > 2000", &[0, 1, 2, 3, 4]),
        ("any(capture) and side == black", &[5, 7, 9]),
        ("not (ply > 1 or game == 1)", &[4]),
    ];
    for (condition, picked) in cases {
        for invert in [false, true] {
            let of = |rows: &[String]| -> Vec<_> {
                (0..rows.len()).filter(|row| picked.contains(row) != invert).map(|row| rows[row].clone()).collect()
            };
            let query = of_moves(condition).invert(invert);
            assert_eq!(lines(query.clone().columns(names), Format::Jsonl), of(&whole), "{condition}");
            assert_eq!(lines(query.clone(), Format::Epd), of(&positions), "{condition}");
            let plies = column(&batches(query.clone().columns(["ply"]), GAMES), "ply");
            let plies: Vec<_> = plies.iter().map(Value::to_string).collect();
            assert_eq!(plies, lines(query.columns(["ply"]), Format::Csv)[1..], "{condition}");
        }
    }
}

#[test]
fn a_limit_counts_the_games_that_have_a_picked_move() {
    assert_eq!(lines(of_moves("capture").columns(["san"]).limit(1), Format::Csv), ["san", "exd5", "Qxd5"]);
}

#[test]
fn tests_on_tags_spare_the_moves() {
    let pgn = "[White \"Ash\"]\n\n1. e5 *\n\n[White \"Birch\"]\n\n1. e4 *\n";
    for condition in ["ply == 1 and white == 'Birch'", "any(ply == 1 and white == 'Birch')", "not (check or game == 1)"]
    {
        assert_eq!(findings(of_moves(condition), pgn), [""; 0], "{condition}");
    }
    assert_eq!(findings(of_moves("ply == 1"), pgn).len(), 1);
}

#[test]
fn a_broken_game_can_give_the_rows_that_it_would_have_if_it_ended_at_its_error() {
    let game = |rest: &str| format!("[White \"Ash\"]\n\n1. e4 {{[%clk 0:01:00]}} e5 $1 2. Nf3 {{fine}} {rest} *\n\n");
    let names = ["game", "ply", "san", "fen_after", "clock", "nags", "comment", "plies", "final_fen"];
    for rest in ["Ke3 {[%clk 0:00:01]} 3. d4", "xyz 3. d4", ") Nc6"] {
        let (broken, whole) = (game(rest) + &game("Nc6"), game("") + &game("Nc6"));
        for condition in ["game > 0", "ply > 1", "plies == 3", "count(ply > 0) == 3", "ply == 4"] {
            let query = of_moves(condition).columns(names);
            let rows = written(scan(query.clone().until_error(true), &broken), Format::Csv);
            assert_eq!(
                String::from_utf8(rows),
                String::from_utf8(written(scan(query.clone(), &whole), Format::Csv)),
                "{rest}"
            );
            let errors = findings(query.until_error(true), &broken);
            assert_eq!(errors.iter().filter(|finding| finding.starts_with("error")).count(), 1, "{rest} {errors:?}");
        }
    }
    let query = Query::builder().until_error(true);
    assert_eq!(findings(query.clone().per(Per::Move).columns(["plies", "movetext"]), &game("Ke3")).len(), 1);
    assert!(query.build().is_err());
}

#[test]
fn picked_rows_are_the_same_for_any_number_of_threads() {
    let pgn = many_games(20_000);
    let rows = |threads| written(scan(of_moves("piece == pawn").columns(["game"]).threads(threads), &pgn), Format::Csv);
    assert_eq!(rows(1).iter().filter(|&&byte| byte == b'\n').count(), 1 + 20_000 - 20_000 / 7);
    assert_eq!(rows(1), rows(3));
}
