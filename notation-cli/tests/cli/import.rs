//! From JSON and tables back to PGN.

use std::io::Write;
use std::thread;
use std::time::Duration;

use insta::assert_snapshot;

use crate::support::{Folder, GAMES};

const TABLE: &str = "white,black,white_elo,date,result,moves\nAsh,Birch,2310,2024.03.05,1-0,e4 e5\n";

#[test]
fn trees_and_rows_with_movetext_come_back_unchanged() {
    let folder = Folder::new();
    for name in ["t.json", "t.jsonl", "t.jsonl.zst"] {
        folder.run(&format!("convert games.pgn -o {name}")).ok();
        assert_eq!(folder.run(&format!("convert {name} --to pgn")).ok(), GAMES, "{name}");
    }
    for format in ["csv", "tsv", "json", "jsonl"] {
        let rows = folder.run(&format!("convert games.pgn --to {format} --columns white,date,other_tags,movetext"));
        assert_eq!(folder.pipe("convert --to pgn", rows.ok()).ok(), GAMES, "{format}");
    }
}

#[test]
fn the_deepest_game_comes_back_from_json() {
    let folder = Folder::new();
    let deep = folder.pipe("fmt", format!("1. e4 {}{} *", "(1. d4 ".repeat(256), ")".repeat(256))).ok();
    assert_eq!(folder.pipe("convert --to pgn", folder.pipe("convert --to json", &deep).ok()).ok(), deep);
}

#[test]
fn from_flat_rows() {
    let engine =
        r##"{"white":"Engine","uci_moves":["e2e4","e7e5"],"clocks":[59.5,null],"evals":["0.3","#-4"],"plies":2}"##;
    let folder = Folder::new().with("engine.jsonl", engine).with("sheet.csv", TABLE);
    let folder =
        folder.with("study.tsv", "fen\tWhite Title\tmovetext\n7k/8/8/8/8/8/8/K6R b - - 0 9\tGM\tKg7 {only} 1-0\n");
    assert_snapshot!(folder.transcript(&[
        "convert engine.jsonl --to pgn",
        "convert sheet.csv --to pgn",
        "convert study.tsv --to pgn",
        "convert sheet.csv --to jsonl --columns white,final_fen --where 'white_elo > 2000'",
    ]));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let convert = |bytes: &[u8]| Folder::new().with("t.csv", bytes).run("convert t.csv --to pgn").exits(0);
    let expected = convert(TABLE.as_bytes()).stdout;
    assert!(expected.contains("[Result \"1-0\"]\n[WhiteElo \"2310\"]\n\n1. e4 e5 1-0"));
    let utf16: Vec<_> = format!("\u{feff}{TABLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings = [
        TABLE.replace(',', ";"),
        TABLE.replace(',', "\t"),
        TABLE.replace(',', ", "),
        TABLE.replace('\n', "\r"),
        TABLE.replace('\n', ",\r\n"),
        TABLE.replace("white_elo", "White Elo"),
        TABLE.replace("2310", "2310.0"),
        TABLE.replace("2310", "\"2,310\""),
        TABLE.replace("2024.03.05", "2024-03-05"),
        TABLE.replace("2024.03.05", "5 Mar 2024"),
        TABLE.replace("2024.03.05", "2024-03-05 00:00:00"),
        TABLE.replace("moves\n", "moves,black_elo\n").replace("e5\n", "e5,NA\n"),
        format!("\u{feff}sep=;\n{}", TABLE.replace(',', ";")),
        format!("\n{TABLE}  \n,,,,,\n-,-,,,,\n"),
    ];
    for bytes in spellings.map(String::into_bytes).into_iter().chain([utf16]) {
        let run = convert(&bytes);
        assert_eq!((&*run.stdout, &*run.stderr), (&*expected, ""), "{}", String::from_utf8_lossy(&bytes));
    }
    let titled = convert(format!("Club night,,\nDate,2024.03.05\n{TABLE}").as_bytes());
    assert_eq!(titled.stdout, expected);
    assert!(titled.stderr.contains("`Club night` above the header"));
}

#[test]
fn a_broken_row_costs_no_other() {
    let csv = "Title\nwhite,white_elo,result,moves\nA,,,e4 e4\nB,,\nC,high,Jan-00,d4\n";
    let jsonl = "{\"white\":\"A\",\"moves\":\n{\"version\":3,\"moves\":[]}\n{\"moves\":\"e4\",\"clocks\":[1,2]}\n{\"white\":\"D\"}";
    let folder = Folder::new().with("t.csv", csv).with("t.jsonl", jsonl).with("cut.json", "[{\"white\":\"A\"},");
    let folder = folder.with("prices.csv", "item,price\ntea,2\n").with("plies.csv", "game,san\n1,e4\n");
    assert_snapshot!(folder.transcript(&[
        "convert t.csv --to pgn",
        "convert t.jsonl --columns white",
        "convert cut.json --columns white",
        "convert prices.csv --to pgn",
        "convert plies.csv --to pgn",
    ]));
}

#[test]
fn a_row_of_totals_gets_a_warning() {
    let run =
        Folder::new().pipe("convert --to pgn", "white,black,white_elo,moves\nAsh,Birch,2310,\nTotal,,2310,\n").exits(0);
    assert!(run.stderr.contains(":3: the row has no moves") && !run.stderr.contains(":2:"), "{}", run.stderr);
}

#[test]
fn a_table_is_decoded_once() {
    let folder = Folder::new().with("t.csv", b"white,black,moves\nM\xfcller,B,e4\n");
    assert_eq!(folder.run("convert t.csv --encoding windows-1252 -c white").ok(), "white\nMüller\n");
    assert_eq!(folder.run("convert t.csv --encoding latin-1 -c white").ok(), "white\nMüller\n");
}

#[test]
fn an_open_quote_costs_its_row_and_is_reported_on_its_line() {
    let later_rows =
        ["Elm,Fir,c4", "Elm,\"Fir, Jo\",c4", "Elm,Fir,\"c4 {a \"\"long\"\"\nnote}\"", "Elm,Fir,c4 {5}\nFir,5\",c4"];
    for (line_break, later) in ["\n", "\r\n", "\r"].into_iter().flat_map(|end| later_rows.map(|later| (end, later))) {
        let table =
            format!("\nwhite,black,movetext\nAsh,Birch,\"e4\ne5\"\n\n\nCedar,Dale,\"d4\n{later}\nGum,Hazel,Nf3\n");
        let run = Folder::new().pipe("convert --from csv --columns white", table.replace('\n', line_break)).exits(1);
        assert_eq!(run.stdout.replace("Fir\n", ""), "white\nAsh\nElm\nGum\n", "{later} {line_break:?}");
        assert!(run.stderr.contains(":7: a quote") && run.stderr.matches("error").count() == 1, "{}", run.stderr);
    }
}

#[test]
fn an_open_quote_is_given_up_at_the_size_limit() {
    let table = format!("white,black,moves\n\"Ash,Birch,e4\n{}", "Elm,Fir,c4\n".repeat(20_000));
    let run = Folder::new().pipe("convert --to pgn --max-game-size 1K", table).exits(1);
    assert_eq!(run.stdout.matches("Elm").count(), 20_000);
    assert!(run.stderr.contains(":2: the row has more than 1024 bytes"), "{}", run.stderr);
}

#[test]
fn the_format_of_a_pipe_does_not_depend_on_its_first_read() {
    let inputs = ["white,black\nAsh,Birch\n", "[\n {\"white\": \"Ash\"}]", "[White \"Ash\"] *"];
    for (input, first) in inputs.into_iter().flat_map(|input| [1, 3, 7].map(|first| (input, first))) {
        let folder = Folder::new();
        let mut child = folder.command("convert --columns white").spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(&input.as_bytes()[..first]).unwrap();
        thread::sleep(Duration::from_millis(60));
        stdin.write_all(&input.as_bytes()[first..]).unwrap();
        drop(stdin);
        assert_eq!(child.wait_with_output().unwrap().stdout, b"white\nAsh\n", "{input} after {first}");
    }
}

#[test]
fn a_result_in_doubt_gets_a_warning() {
    for (table, warning) in [
        ("result,moves\n1-0,1. f3 e5 2. g4 Qh4# 0-1\n", "the moves end with 0-1"),
        ("result,pgn\n1-0,\"[Result \"\"0-1\"\"] 1. e4 0-1\"\n", "`1-0` is kept beside the Result `0-1`"),
        ("white,black,winner,moves\nBlack,Smith,Black,e4\n", "is a colour, and the name"),
    ] {
        let run = Folder::new().pipe("convert --from csv --to pgn", table).exits(0);
        assert!(run.stderr.contains(warning), "{}", run.stderr);
    }
}

#[test]
fn a_provisional_rating_is_imported_with_no_warning() {
    let run = Folder::new().with("t.csv", "white,white_elo,moves\nAsh,1873?,e4\n").run("convert t.csv --to pgn");
    assert_eq!(run.stderr, "");
    assert!(run.stdout.contains("[WhiteElo \"1873?\"]"));
}

#[test]
fn json_with_a_field_for_each_column_is_no_game() {
    for json in [
        r#"{"white":{"0":"Ash","1":"Elm"},"moves":{"0":"e4","1":"d4"}}"#,
        r#"{"white":["Ash","Elm"],"moves":["e4","e5"]}"#,
    ] {
        let run = Folder::new().pipe("convert --to pgn", json);
        assert!(run.status > 0 && run.stdout.is_empty() && run.stderr.contains("each of many games"), "{run}");
    }
}

#[test]
fn a_column_with_any_name_becomes_a_tag() {
    let pgn = Folder::new().pipe("convert --to pgn", "white,moves,Größe,Тур\nAsh,e4,big,first\n").ok();
    assert!(pgn.contains("[Gr_F6_DFe \"big\"]") && pgn.contains("[Column_422_443_440 \"first\"]"), "{pgn}");
}

#[test]
fn a_finding_about_a_table_names_no_line_that_the_table_lacks() {
    let folder = Folder::new().with("t.csv", "white,white_elo,moves\nAsh,2310,e4\nBirch,abc,d4\n");
    let run = folder.run("convert t.csv --columns game,line,white_elo");
    assert_eq!(run.stdout, "game,line,white_elo\n1,,2310\n2,,\n");
    assert!(
        run.stderr.contains("t.csv:3: ") && run.stderr.contains("t.csv: WhiteElo counts as null"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_lowered_size_limit_holds_for_the_columns_that_are_not_asked_for() {
    let folder = Folder::new().with("long.pgn", format!("[White \"Ash\"]\n\n1. e4 {{{}}} *\n", "word ".repeat(999)));
    folder.run("convert long.pgn --columns white,movetext -o t.parquet").ok();
    assert_eq!(folder.run("convert t.parquet --columns white").ok(), "white\nAsh\n");
    assert!(folder.run("convert t.parquet --columns white --max-game-size 1K").stderr.contains("more than 1024 bytes"));
}
