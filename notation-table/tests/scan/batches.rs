use notation_core::Clock;
use notation_core::search::Repertoire;
use notation_table::{Batch, BuiltIn, Finding, Format, Per, Query, TableOptions, Value};

use crate::support::{GAMES, batches, column, ignore, many_games, scan};

#[test]
fn values_have_their_types() {
    let table = batches(Query::builder().columns(["white_elo", "date", "has_clocks", "clocks", "moves"]), GAMES);
    let date = |text: &str| Value::Date(text.parse().unwrap());
    assert_eq!(column(&table, "white_elo"), [Value::Integer(2310), Value::Null]);
    assert_eq!(column(&table, "date"), [date("2024.03.05"), date("1993.??.??")]);
    assert_eq!(column(&table, "has_clocks"), [Value::Boolean(true), Value::Boolean(false)]);
    assert_eq!(column(&table, "clocks")[0], Value::List(vec![Value::Seconds(Clock::from_millis(60_500)), Value::Null]));
    assert_eq!(column(&table, "moves")[1], Value::List(vec![Value::Text("d4".into())]));
    assert_eq!(table[0].column("black"), None);
}

#[test]
fn every_column_is_the_same_in_batches_and_in_text() {
    let needs_more =
        |name: &str| ["book_", "novelty_", "reference_", "match_"].iter().any(|start| name.starts_with(start));
    for built_in in BuiltIn::all().iter().filter(|column| !needs_more(column.name())) {
        let (name, (per, rows)) =
            (built_in.name(), if built_in.per() == Per::Player { (Per::Player, 6) } else { (Per::Move, 3) });
        let query = Query::builder()
            .repertoire(Repertoire::from_games([&"1. e4 c5 *".parse().unwrap()]))
            .per(per)
            .columns([name]);
        let mut text = Vec::new();
        scan(query.clone(), GAMES).write(TableOptions::new(Format::Csv).raw_cells(true), &mut text, ignore).unwrap();
        let cells: Vec<_> =
            csv::Reader::from_reader(&text[..]).records().map(|row| row.unwrap()[0].to_owned()).collect();
        let values: Vec<_> = column(&batches(query, GAMES), name).iter().map(Value::to_string).collect();
        assert_eq!((values.len(), values), (rows, cells), "{name}");
    }
}

#[test]
fn findings_come_in_order_and_a_broken_game_costs_only_itself() {
    let mut findings = Vec::new();
    let query = Query::builder().columns(["white", "white_elo", "moves", "opening"]);
    let table: Vec<_> =
        scan(query, GAMES).batches(|finding| findings.push(finding)).unwrap().map(Result::unwrap).collect();
    assert_eq!(column(&table, "white"), ["Ash", "Cedar"].map(|name| Value::Text(name.into())));
    let [Finding::Error(error), Finding::Warning(warning), Finding::Summary(summary)] = &findings[..] else {
        panic!("{findings:?}")
    };
    assert_eq!((error.game(), warning.game()), (Some(2), Some(3)));
    assert!(summary.message().starts_with("no game has `opening`"));
}

#[test]
fn batches_hold_every_selected_row_once_whatever_the_threads() {
    let pgn = many_games(20_000);
    // The last leaves few games in each chunk, which are then copied.
    for (condition, least) in [("game > 0", 1), ("white matches '00$'", 100)] {
        let query = Query::builder()
            .per(Per::Move)
            .columns(["game", "white", "fen_after"])
            .condition(condition)
            .skip(3)
            .limit(19_000);
        let [one, four] = [1, 4].map(|threads| batches(query.clone().threads(threads), &pgn));
        let sizes = |table: &[Batch]| table.iter().map(Batch::num_rows).collect::<Vec<_>>();
        assert_eq!(sizes(&one), sizes(&four));
        assert!(least > 1 || one.len() > 1);

        let games = (least..=20_000).step_by(least).skip(3).take(19_000).filter(|game| game % 7 != 0);
        let rows: Vec<_> = games.flat_map(|game| [game; 5]).collect();
        assert!(column(&four, "game").into_iter().eq(rows.iter().map(|&game| Value::Integer(game as i64))));
        assert!(column(&four, "white").into_iter().eq(rows.iter().map(|game| Value::Text(format!("Player {game}")))));
        assert!(column(&four, "fen_after").chunks(5).all(|game| game[4].to_string().ends_with("e3 0 3")));
    }
}

#[test]
fn input_that_is_not_pgn_is_the_last_item() {
    let mut reader = scan(Query::builder(), "%PDF-1.7\n\0\0\0\0").batches(ignore).unwrap();
    assert!(reader.next().unwrap().is_err());
    assert!(reader.next().is_none());
}
