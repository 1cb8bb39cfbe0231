//! Parquet, and the types of its columns.

use std::sync::Arc;

use ::parquet::arrow::ArrowWriter;
use arrow_array::builder::{ListBuilder, MapBuilder, StringBuilder};
use arrow_array::types::{Float32Type, Int8Type};
use arrow_array::*;

use super::*;

fn file(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

pub fn file_of_text(row: &[(&str, String)]) -> Vec<u8> {
    file(row.iter().map(|(name, text)| (*name, Arc::new(StringArray::from(vec![&**text])) as ArrayRef)).collect())
}

fn two_games() -> Vec<u8> {
    let mut moves = ListBuilder::new(StringBuilder::new());
    moves.extend([Some(vec![Some("e4"), Some("e5")]), None]);
    let mut tags = MapBuilder::new(None, StringBuilder::new(), StringBuilder::new());
    tags.keys().append_value("Board");
    tags.values().append_value("3");
    tags.append(true).unwrap();
    tags.append(false).unwrap();
    let clocks = [Some(vec![Some(59.8), None]), Some(vec![])];
    file(vec![
        ("__index_level_0__", Arc::new(Int64Array::from(vec![7, 8]))),
        ("white", Arc::new(DictionaryArray::<Int8Type>::from_iter(["Ash", "Elm"]))),
        ("black", Arc::new(LargeStringArray::from(vec!["Birch", "Fir"]))),
        ("white_elo", Arc::new(Float64Array::from(vec![2310.0, f64::NAN]))),
        ("date", Arc::new(Date32Array::from(vec![Some(11016), None]))),
        ("date_text", Arc::new(StringArray::from(vec!["2000.02.29", "1993.??.??"]))),
        ("utc_date", Arc::new(TimestampNanosecondArray::from(vec![Some(86_400_000_000_000), None]))),
        ("moves", Arc::new(moves.finish())),
        ("clocks", Arc::new(ListArray::from_iter_primitive::<Float32Type, _, _>(clocks))),
        ("other_tags", Arc::new(tags.finish())),
    ])
}

#[test]
fn typed_columns_give_the_games_that_their_text_would() {
    let csv = "white,black,white_elo,date,utc_date,moves,clocks,Board\n\
            Ash,Birch,2310,2000.02.29,1970.01.02,e4 e5,59.8 ?,3\nElm,Fir,,1993.??.??,,,,\n";
    let expected = pgn(open(csv.as_bytes(), Format::Csv));
    assert_eq!(pgn(open(&two_games(), Format::Parquet)), expected);

    let folder = tempfile::tempdir().unwrap();
    for name in ["t.parquet", "part-0"] {
        std::fs::write(folder.path().join(name), two_games()).unwrap();
        assert_eq!(pgn(ReaderBuilder::new().from_path(folder.path().join(name)).unwrap()), expected);
    }
}

#[test]
fn other_tags_may_have_parquet_s_json_type() {
    use ::parquet::data_type::ByteArrayType;
    use ::parquet::file::writer::SerializedFileWriter;
    use ::parquet::schema::parser::parse_message_type;

    let schema = parse_message_type("message schema { OPTIONAL BYTE_ARRAY other_tags (JSON); }").unwrap();
    let mut file = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<ByteArrayType>().write_batch(&[r#"{"Board":"3"}"#.into()], Some(&[1]), None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    assert!(pgn(open(&file.into_inner().unwrap(), Format::Parquet)).contains("[Board \"3\"]"));
}

#[test]
fn a_broken_row_is_reported_by_its_number() {
    let moves = (1..=600).map(|row| if row == 300 { "e5" } else { "e4" });
    let table = file(vec![("moves", Arc::new(StringArray::from_iter_values(moves)))]);
    let (games, errors): (Vec<_>, Vec<_>) = open(&table, Format::Parquet).games().partition(Result::is_ok);
    assert_eq!((games.len(), errors.len()), (599, 1));
    let error = errors[0].as_ref().unwrap_err();
    assert_eq!((error.file(), error.game()), (Some("t"), Some(300)));
}

#[test]
fn a_table_of_moves_or_of_other_things_is_refused() {
    for name in ["san", "price"] {
        let table = file(vec![(name, Arc::new(StringArray::from(vec!["e4"])))]);
        assert!(ReaderBuilder::new().from_reader(&table[..], Format::Parquet).is_err(), "{name}");
    }
}

#[test]
fn a_damaged_file_causes_no_panic_and_a_cut_one_is_refused() {
    let whole = two_games();
    for index in (0..whole.len()).step_by(7) {
        assert!(ReaderBuilder::new().from_reader(&whole[..index], Format::Parquet).is_err());
        let mut damaged = whole.clone();
        damaged[index] ^= 0x14;
        if let Ok(reader) = ReaderBuilder::new().from_reader(&damaged[..], Format::Parquet) {
            assert!(reader.games().count() < 100);
        }
    }
}

#[test]
fn durations_and_time_zones_keep_their_meaning() {
    let mut moves = ListBuilder::new(StringBuilder::new());
    moves.append_value([Some("e4")]);
    let clocks = ListArray::from_iter_primitive::<types::DurationMicrosecondType, _, _>([Some([Some(179_500_000)])]);
    // Half past eleven at night on 4 March 2024, in UTC.
    let night = 1_709_595_000;
    let table = file(vec![
        ("date", Arc::new(TimestampSecondArray::from(vec![night]).with_timezone("Europe/Oslo"))),
        ("utc_date", Arc::new(TimestampSecondArray::from(vec![night]).with_timezone("Europe/Oslo"))),
        ("end_date", Arc::new(TimestampMillisecondArray::from(vec![night * 1000]).with_timezone("+00:30"))),
        ("start_time", Arc::new(Time32SecondArray::from(vec![3723]))),
        ("moves", Arc::new(moves.finish())),
        ("clocks", Arc::new(clocks)),
    ]);
    let expected = r#"[Date "2024.03.05"] [Time "00:30:00+01:00"] [UTCDate "2024.03.04"] [UTCTime "23:30:00"]
        [EndDate "2024.03.05"] [StartTime "01:02:03"] 1. e4 {[%clk 0:02:59.5]} *"#;
    assert_eq!(pgn(open(&table, Format::Parquet)), expected.parse::<Game>().unwrap().to_string());
}

#[test]
fn the_size_limit_holds_for_each_row() {
    let long = format!("1. e4 {{{}}}", "note ".repeat(300));
    let table = file(vec![("movetext", Arc::new(StringArray::from(vec![&*long, "d4", &*long])))]);
    let games = ReaderBuilder::new().max_game_bytes(1000).from_reader(&table[..], Format::Parquet).unwrap().games();
    let codes: Vec<_> = games.map(|game| game.err().map(|error| error.code())).collect();
    assert_eq!(codes, [Some(Code::GameTooLarge), None, Some(Code::GameTooLarge)]);
}

fn games_with(file: &[u8], only_tags: Option<&[String]>) -> Vec<Game> {
    let reader = ReaderBuilder::new().only_tags(only_tags).from_reader(file, Format::Parquet).unwrap();
    reader.games().map(Result::unwrap).collect()
}

#[test]
fn a_tag_is_the_same_when_only_its_columns_are_read() {
    let columns: [(&str, &[&str]); 12] = [
        ("white", &["Ash", "?"]),
        ("result", &["1-0", "*", "?", "+/-"]),
        ("winner", &["black", "Ash", "nobody"]),
        ("movetext", &["1. e4 e5 0-1", "1. e4 e5"]),
        ("date", &["2024-03-05 18:30:00", "?"]),
        ("year", &["1999"]),
        ("plies", &["2", "7"]),
        ("fen", &["rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"]),
        ("other_tags", &[r#"{"White": "Elm", "Board": "3", "Result": "1/2-1/2"}"#, "{}"]),
        ("board", &["4", ""]),
        ("White", &["Fir", ""]),
        ("pgn", &["[White \"Oak\"] 1. e4 e5 *", ""]),
    ];
    let tags = ["White", "White2", "Result", "Date", "Time", "Board", "Plies", "Winner", "SetUp"];
    let (mut random, mut without_moves) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..40 {
        let mut table = Vec::new();
        for (name, values) in columns {
            let cells: Vec<_> = (0..12).map(|_| *random.choice(values).unwrap()).collect();
            if name == "movetext" || random.u8(..if name == "pgn" { 8 } else { 2 }) == 0 {
                table.push((name, Arc::new(StringArray::from(cells)) as ArrayRef));
            }
        }
        let file = file(table);
        let whole = games_with(&file, None);
        for tag in tags {
            let projected = games_with(&file, Some(&[tag.into()]));
            assert!(projected.iter().map(|game| game.tag(tag)).eq(whole.iter().map(|game| game.tag(tag))), "{tag}");
            without_moves += projected.iter().filter(|game| game.movetext().line().nodes().is_empty()).count();
        }
    }
    assert!(without_moves > 500, "only {without_moves} rows were read in part");
}

#[test]
fn a_row_with_no_result_is_read_whole_wherever_it_stands() {
    let results = (0..1000).map(|row| (row % 333 != 1).then_some("1-0"));
    let columns: [(_, ArrayRef); 2] = [
        ("result", Arc::new(StringArray::from_iter(results.clone()))),
        ("movetext", Arc::new(StringArray::from_iter_values((0..1000).map(|row| format!("{{{row}}} 1. e4 0-1"))))),
    ];
    let (batch, mut file) = (RecordBatch::try_from_iter(columns).unwrap(), Vec::new());
    let mut writer = ArrowWriter::try_new(&mut file, batch.schema(), None).unwrap();
    for group in [batch.slice(0, 300), batch.slice(300, 700)] {
        writer.write(&group).and_then(|()| writer.flush()).unwrap();
    }
    writer.close().unwrap();
    let expected = results.zip(0..).map(|(result, row)| result.map_or(format!("{{{row}}} 1. e4 0-1"), String::from));
    assert!(games_with(&file, Some(&["Result".into()])).iter().map(|game| game.movetext().to_string()).eq(expected));
}
