use std::fs;

use notation_core::Reader;
use notation_core::search::Search;
use notation_table::{ColumnType, Format, Per, Query, Source};

use crate::support::{GAMES, ignore, scan, written};

#[test]
fn a_mistake_in_a_condition_has_a_span_and_a_hint() {
    let error = Query::builder().condition("plies > 1").condition("year > 1 && plies > 2").build().unwrap_err();
    assert_eq!((error.condition(), error.span()), (Some("year > 1 && plies > 2"), Some(9..11)));
    assert_eq!(error.to_string(), "`&&` has no meaning here\n  year > 1 && plies > 2\n           ^^ write `and`");
}

#[test]
fn a_hint_names_no_flag_until_a_front_end_words_it() {
    let error = Query::builder().player(" ").build().unwrap_err();
    assert_eq!((error.hint(), error.span()), (Some("the option `player` needs a name"), None));
    assert_eq!(error.name_options(|option, _| format!("{option}=")).hint(), Some("player= needs a name"));
}

#[test]
fn impossible_queries_are_refused() {
    let query = Query::builder;
    for query in
        [query().columns(["san"]), query().columns(["a", "a"]), query().sample(f64::NAN, 0), query().player(" ")]
    {
        assert!(query.clone().build().is_err(), "{query:?}");
    }
    let sharded = query().shard(notation_core::Shard::new(1, 2)).build().unwrap();
    assert!(sharded.scan([Source::bytes("games", GAMES)]).is_err());
    assert!(scan(query().per(Per::Move), GAMES).write(Format::Pgn, Vec::new(), ignore).is_err());
}

#[test]
fn the_schema_is_known_before_anything_is_read() {
    let schema = Query::builder().per(Per::Move).columns(["WhiteElo", "clock", "opening"]).build().unwrap().schema();
    let columns: Vec<_> =
        schema.columns().iter().map(|column| (column.name(), column.column_type(), column.per())).collect();
    let expected = [
        ("WhiteElo", ColumnType::Integer, Per::Game),
        ("clock", ColumnType::Seconds, Per::Move),
        ("opening", ColumnType::Text, Per::Game),
    ];
    assert_eq!(columns, expected);

    let usual = Query::builder().build().unwrap();
    let of_two = usual.scan([Source::bytes("a", ""), Source::bytes("b", "")]).unwrap().schema();
    assert_eq!([usual.schema().columns()[0].name(), of_two.columns()[0].name()], ["game", "file"]);
}

#[test]
fn files_folders_bytes_and_readers_are_read_in_order() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["b.pgn", "a.pgn", "notes.txt"] {
        fs::write(folder.path().join(name), format!("[White \"{name}\"]\n\n*\n")).unwrap();
    }
    let mut sources = Source::find(folder.path(), ignore).unwrap();
    sources.push(Source::bytes("bytes", "[White \"bytes\"]\n\n*\n"));
    sources.push(Source::reader("reader", "[White \"reader\"]\n\n*\n".as_bytes()));
    let query = Query::builder().columns(["white"]).build().unwrap();
    assert_eq!(
        written(query.scan(sources.clone()).unwrap(), Format::Csv),
        b"white\na.pgn\nb.pgn\nnotes.txt\nbytes\nreader\n"
    );

    let mut findings = Vec::new();
    query.scan(sources).unwrap().write(Format::Csv, Vec::new(), |finding| findings.push(format!("{finding}"))).unwrap();
    assert_eq!(findings, ["error: reader is a stream, and has been read already"]);
    assert!(Source::file(folder.path().join("missing.pgn")).is_err());
}

#[test]
fn a_query_s_filter_selects_what_its_scan_does() {
    let builder =
        Query::builder().columns(["white"]).player("ash").player("cedar").search(Search::new().line("1. d4").unwrap());
    let (mut filter, mut reader) = (builder.clone().build().unwrap().filter(), Reader::new(GAMES.as_bytes()));
    let mut matches = Vec::new();
    while let Some(record) = reader.next_record() {
        matches.push(filter.matches(&record.unwrap()).unwrap());
    }
    assert_eq!(matches, [false, false, true]);
    assert_eq!(written(scan(builder, GAMES), Format::Csv), b"white\nCedar\n");
}
