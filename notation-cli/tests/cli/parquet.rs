use std::fs::File;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::RowAccessor;
use parquet::schema::printer::print_schema;

use crate::support::{Folder, numbered_games};

fn convert(folder: &Folder, flags: &str) -> SerializedFileReader<File> {
    folder.run(&format!("convert games.pgn {flags} -o out.parquet")).ok();
    SerializedFileReader::new(File::open(folder.path("out.parquet")).unwrap()).unwrap()
}

fn schema_and_rows(flags: &str) -> String {
    let folder = Folder::new();
    let (reader, mut schema) = (convert(&folder, flags), Vec::new());
    print_schema(&mut schema, reader.metadata().file_metadata().schema());
    let rows = reader.get_row_iter(None).unwrap().map(|row| format!("{}\n", row.unwrap()));
    String::from_utf8(schema).unwrap() + &rows.collect::<String>()
}

#[test]
fn games_have_real_types() {
    insta::assert_snapshot!(schema_and_rows("--columns white,white_elo,date,has_clocks,clocks,other_tags"));
}

#[test]
fn moves_repeat_their_game_s_columns() {
    insta::assert_snapshot!(schema_and_rows("--per move --skip 2 --columns game,year,san,nags,clock"));
}

#[test]
fn a_table_with_no_rows_still_has_its_columns() {
    assert_eq!(schema_and_rows("--limit 0 --columns plies"), "message schema {\n  OPTIONAL INT64 plies;\n}\n");
}

#[test]
fn a_large_table_is_cut_into_row_groups_in_order() {
    let folder = Folder::new().with("games.pgn", numbered_games(12_000));
    let reader = convert(&folder, "--columns game,fens --threads 2");
    assert!(reader.num_row_groups() > 1);
    let games = reader.get_row_iter(None).unwrap().map(|row| row.unwrap().get_long(0).unwrap());
    assert!(games.eq(1..=12_000));
}

#[test]
fn parquet_is_not_packed_again() {
    let folder = Folder::new();
    for flags in ["-o x.parquet.gz", "--to parquet -o x.zst"] {
        assert!(folder.run(&format!("convert games.pgn {flags}")).exits(2).stderr.contains("compressed inside"));
    }
    assert_eq!(folder.list("."), ["games.pgn"]);
}

#[test]
fn names_that_differ_only_in_case_are_refused() {
    let folder = Folder::new();
    for columns in ["eco,ECO", "Opening,white,opening", "date,Date_Text"] {
        let run = folder.run(&format!("convert games.pgn --columns {columns} -o x.parquet")).exits(2);
        assert!(run.stderr.contains("are one name"), "{}", run.stderr);
    }
    assert_eq!(folder.list("."), ["games.pgn"]);
    convert(&folder, "--columns eco,tag:ECO");
}

#[test]
fn a_game_too_long_to_repeat_for_each_move_costs_only_itself() {
    let game = |rounds| format!("[White \"A\"]\n\n{}*\n\n", "Nf3 Nf6 Ng1 Ng8 ".repeat(rounds));
    let folder = Folder::new().with("games.pgn", game(2500) + &game(10));
    let run = folder.run("convert games.pgn --per move --columns ply,fens -o out.parquet").exits(1);
    assert!(run.stderr.contains("each of its 10000 plies"), "{}", run.stderr);
    let reader = SerializedFileReader::new(File::open(folder.path("out.parquet")).unwrap()).unwrap();
    assert_eq!(reader.metadata().file_metadata().num_rows(), 40);
}

#[test]
fn parquet_is_read_back_by_its_name_or_its_first_bytes() {
    let folder = Folder::new();
    let columns = "--columns white,date,white_elo,result,moves,clocks";
    let csv = folder.run(&format!("convert games.pgn {columns}")).ok();
    convert(&folder, columns);
    std::fs::copy(folder.path("out.parquet"), folder.path("unnamed")).unwrap();
    for file in ["out.parquet", "unnamed", "unnamed --from parquet"] {
        assert_eq!(folder.run(&format!("convert {file} {columns}")).ok(), csv, "{file}");
    }
}
