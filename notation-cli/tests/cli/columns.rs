//! The list of columns, and the page that documents it.

use serde_json::Value;

use crate::support::Folder;

const BOOKS: &str = "--openings book.tsv --repertoire mine.pgn --reference mine.pgn";

fn columns() -> Vec<Value> {
    Folder::new().run("columns --json").ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_manual_names_every_column_and_choice() {
    let (_, tables) = include_str!("../../../docs/columns.md").split_once("## Columns of games").unwrap();
    for column in columns().into_iter().filter(|column| column["name"] != "result") {
        let choices = column["values"].as_array().into_iter().flatten();
        for word in choices.chain([&column["name"]]).filter_map(Value::as_str) {
            assert!(tables.contains(&format!("`{word}`")), "docs/columns.md lacks `{word}`");
        }
    }
}

#[test]
fn every_column_holds_its_type() {
    columns_hold_their_types("move", 49);
    columns_hold_their_types("player", 6);
}

fn columns_hold_their_types(per: &str, row_count: usize) {
    let folder =
        Folder::new().with("book.tsv", "eco\tname\tpgn\nB00\tKing's Pawn\t1. e4\n").with("mine.pgn", "1. e4 c5 *");
    let columns: Vec<_> =
        columns().into_iter().filter(|column| column["per"] == "game" || column["per"] == per).collect();
    let names: Vec<_> = columns.iter().map(|column| column["name"].as_str().unwrap()).collect();
    let command = format!(
        "convert games.pgn --to json --per {per} {BOOKS} --pattern */*/*/*/*/*/*/* --columns {}",
        names.join(",")
    );
    let rows: Vec<Value> = serde_json::from_str(&folder.run(&command).ok()).unwrap();
    assert_eq!(rows.len(), row_count);
    for (name, column) in names.iter().zip(&columns) {
        for value in rows.iter().map(|row| row.get(name).unwrap()).filter(|value| !value.is_null()) {
            let fits = match column["type"].as_str().unwrap() {
                "boolean" => value.is_boolean(),
                "integer" => value.is_i64(),
                "seconds" | "number" => value.is_f64(),
                "object" => value.is_object(),
                "choice" => column["values"].as_array().unwrap().contains(value),
                kind if kind.starts_with("list of") => value.is_array(),
                _ => value.is_string(),
            };
            assert!(fits, "{name}: {value}");
        }
    }
}

/// Sloppy games, and games that are broken at each depth.
const AWKWARD: &str = r#"[White "Sloppy"]
[Hall "1"]
[hall "2"]

1. e2e4 {[%clk 0:01:00] [%eval 0.2]} d5 $2 2. ed5 {[%clk soon]} Qd8xd5 3. Nb1c3 Qe5 4. Be2+ *

[White "Illegal"]

1. e4 {[%clk 0:01:00]} e4 *

[White "Illegal aside"]

1. f3 (1. e5) e5 2. g4 Qh4 0-1

[White "Unreadable"]

1. e4 {[%eval 0.2]} what *

[White "Unplayable"]
[Variant "Duck"]

1. e4 e5 *

[White "No position"]
[FEN "8/8"]

1. e4 *

"#;

/// The columns that read moves, and some that do not.
fn columns_of_games() -> Vec<String> {
    let page = include_str!("../../../docs/columns.md");
    let (of_games, _) = page.split_once("## Columns of moves").unwrap();
    let names = columns().into_iter().filter(|column| column["work"] != "tags");
    let names = names.map(|column| column["name"].as_str().unwrap().to_owned());
    // `match_ply` needs a search, which would leave games out.
    let names = names.filter(|name| of_games.contains(&format!("`{name}`")) && name != "match_ply");
    names.chain(["result", "Hall", "hall"].map(String::from)).collect()
}

#[test]
fn a_column_never_depends_on_another() {
    let folder = Folder::new()
        .with("g.pgn", AWKWARD)
        .with("book.tsv", "eco\tname\tpgn\nB00\tKing's Pawn\t1. e4\n")
        .with("mine.pgn", "1. e4 c5 *");
    let rows = |flags: String| -> Vec<Value> {
        let run = folder.run(&format!("convert g.pgn --to jsonl -j 1 {BOOKS} {flags}"));
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let names = columns_of_games();
    let alone: Vec<_> = names.iter().map(|name| rows(format!("-c game,{name}"))).collect();
    for (name, own) in names.iter().zip(&alone) {
        assert!(!own.is_empty(), "{name}");
        for (other, others) in names.iter().zip(&alone).filter(|(other, _)| *other != name) {
            let joined = own.iter().filter_map(|row| {
                let mut row = row.clone();
                row[other] = others.iter().find(|found| found["game"] == row["game"])?[other].clone();
                Some(row)
            });
            assert_eq!(rows(format!("-c game,{name},{other}")), joined.collect::<Vec<_>>(), "{name} with {other}");
            // The first half holds wherever `name` can be read, so the second must not matter.
            let test = format!("{other} is null or {name} is null or {name} is not null");
            assert_eq!(&rows(format!("-c game,{name} --where '{test}'")), own, "{test}");
        }
    }
}

#[test]
fn a_test_fails_only_on_a_game_that_no_other_test_decides() {
    let folder = Folder::new();
    for test in ["plies > 10 and ending == checkmate", "ending == checkmate and (plies > 10 and ending is null)"] {
        let run = folder.pipe(&format!("filter --where '{test}'"), "1. e4 e4 *\n").exits(0);
        assert_eq!((&*run.stdout, &*run.stderr), ("", "warning: no game matches, of 1 game read\n"));
    }
    folder.pipe("filter --where 'plies > 1 and ending == checkmate'", "1. e4 e4 *\n").exits(1);
}

#[test]
fn other_tags_has_the_last_of_a_repeated_tag() {
    let run = Folder::new().pipe("convert --to jsonl -c other_tags", "[Hall \"1\"]\n[A \"2\"]\n[Hall \"3\"]\n\n*\n");
    assert_eq!(run.stdout, "{\"other_tags\":{\"A\":\"2\",\"Hall\":\"3\"}}\n");
    assert!(run.stderr.contains("warning"), "{}", run.stderr);
}

#[test]
fn a_long_column_of_games_is_repeated_for_each_move() {
    let rows = |flags| -> Vec<Value> {
        serde_json::from_str(&Folder::new().run(&format!("convert games.pgn --to json {flags}")).ok()).unwrap()
    };
    let (games, mut moves) = (rows("-c fens"), rows("--per move -c game,san,ply"));
    for row in &mut moves {
        row["fens"] = games[row["game"].as_u64().unwrap() as usize - 1]["fens"].clone();
    }
    assert_eq!(rows("--per move -c san,fens,ply,game"), moves);
    assert_eq!(rows("--per move -c fens").len(), moves.len());
}

#[test]
fn a_game_of_too_many_plies_gets_no_row_for_each() {
    let game = format!("1. {}*\n", "Nf3 Nf6 Ng1 Ng8 ".repeat(62_501));
    for flags in ["--per move", "-c fens"] {
        let run = Folder::new().pipe(&format!("convert {flags}"), &game).exits(1);
        assert!(run.stderr.contains("250004 plies"), "{}", run.stderr);
    }
}
