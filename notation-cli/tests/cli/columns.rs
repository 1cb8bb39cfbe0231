//! The list of columns, and the page that documents it.

use serde_json::Value;

use crate::support::Folder;

fn columns() -> Vec<Value> {
    Folder::new().run("columns --json").ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_documented_table_is_the_command_s() {
    let rows = columns().into_iter().map(|column| {
        let [name, kind, work, about] =
            ["name", "type", "work", "description"].map(|key| column[key].as_str().unwrap());
        let values: Vec<_> = column["values"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let values = if values.is_empty() { String::new() } else { format!(": `{}`", values.join("`, `")) };
        format!("| `{name}` | {kind}{values} | {work} | {about} |\n")
    });
    let page = include_str!("../../../docs/columns.md");
    let (_, tables) = page.split_once("## Columns of games").unwrap();
    let documented = tables.lines().filter(|line| line.starts_with("| `")).map(|line| format!("{line}\n"));
    let rows: String = rows.collect();
    assert!(documented.collect::<String>() == rows, "docs/columns.md should list:\n{rows}");
}

#[test]
fn every_column_holds_its_type() {
    let folder = Folder::new().with("book.tsv", "eco\tname\tpgn\nB00\tKing's Pawn\t1. e4\n");
    let columns = columns();
    let names: Vec<_> = columns.iter().map(|column| column["name"].as_str().unwrap()).collect();
    let command = format!("convert games.pgn --to json --per move --openings book.tsv --columns {}", names.join(","));
    let rows: Vec<Value> = serde_json::from_str(&folder.run(&command).ok()).unwrap();
    assert_eq!(rows.len(), 49);
    for (name, column) in names.iter().zip(&columns) {
        for value in rows.iter().map(|row| row.get(name).unwrap()).filter(|value| !value.is_null()) {
            let fits = match column["type"].as_str().unwrap() {
                "boolean" => value.is_boolean(),
                "integer" => value.is_i64(),
                "seconds" => value.is_f64(),
                "object" => value.is_object(),
                "choice" => column["values"].as_array().unwrap().contains(value),
                kind if kind.starts_with("list of") => value.is_array(),
                _ => value.is_string(),
            };
            assert!(fits, "{name}: {value}");
        }
    }
}
