//! Tables and JSON, read back into games.

use std::io::{self, Read};

use notation_core::{Code, Diagnostic, Game, WriteOptions};
use notation_table::Format;
use notation_table::read::{Reader, ReaderBuilder};
use serde_json::json;

/// `white,black\nAsh,Birch\n` in gzip.
#[cfg(feature = "gzip")]
const GZIP_CSV: &[u8] = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x2b\xcf\xc8\x2c\x49\xd5\x49\xca\x49\x4c\xce\
    \xe6\x72\x2c\xce\xd0\x71\xca\x2c\x4a\xce\xe0\x02\x00\xd9\x8b\x96\x9d\x16\x00\x00\x00";

fn open(input: &[u8], format: Format) -> Reader<'_> {
    ReaderBuilder::new().name("t").from_reader(input, format).unwrap()
}

fn pgn(reader: Reader<'_>) -> String {
    reader.games().map(|game| game.unwrap().to_string()).collect()
}

/// Gives one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

struct Failing;

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the disk is gone"))
    }
}

#[test]
fn a_row_gives_the_game_that_the_serializer_writes_for_the_same_fields() {
    let rows = [
        json!({"white": "Ash", "moves": "e4 e5", "clocks": "59.5 ?", "evals": "? #-3"}),
        json!({"white": "Ash", "moves": "e4 e5", "clocks": "0:00:59.5 -", "evals": "- #-3"}),
        json!({"uci_moves": ["e2e4", "e7e5"], "clocks": [59.5, null], "evals": ["-", "0.25"]}),
        json!({"moves": "1. e4! {best} e5 1-0"}),
        json!({"movetext": "", "moves": [], "uci_moves": "g1f3"}),
        json!({"white": "Ash", "other_tags": {"White": "gives way", "Board": "3"}, "movetext": "1. d4 (1. c4) *"}),
        json!({"black": "Elm", "other_tags": {"Black": "gives way"}, "fen": "7k/8/8/8/8/8/8/K6R b - - 0 9", "moves": "Kg7"}),
    ];
    for row in rows {
        let read = open(row.to_string().as_bytes(), Format::Json).games().next().unwrap().unwrap();
        assert_eq!(notation_serde::to_string(&read).unwrap(), notation_serde::to_string(&row).unwrap(), "{row}");
    }
}

#[test]
fn a_gap_among_the_moves_is_an_error() {
    let error = open(br#"{"moves": ["e4", null, "e5"]}"#, Format::Json).games().next().unwrap().unwrap_err();
    assert_eq!(error.to_string(), "t:1: in `moves`: ply 2 has no move");
}

#[test]
fn games_and_diagnostics_keep_their_order_on_any_number_of_threads() {
    let row = |number: usize| match number % 7 {
        0 => format!("P{number},,e5\n"),
        1 => format!("P{number},high,e4\n"),
        _ => format!("P{number},2000,d4\n"),
    };
    let table = format!("white,white_elo,moves\n{}", (0..7000).map(row).collect::<String>());
    let open = |threads| ReaderBuilder::new().threads(threads).from_reader(table.as_bytes(), Format::Csv).unwrap();

    let (mut games, mut text, mut diagnostics) = (open(1).games(), Vec::new(), Vec::new());
    while let Some(game) = games.next() {
        diagnostics.extend(games.warnings().iter().map(Diagnostic::to_string));
        match game {
            Ok(game) => game.append_to(&WriteOptions::new(), &mut text),
            Err(error) => diagnostics.push(error.to_string()),
        }
    }
    assert_eq!(diagnostics.len(), 2000);
    assert!(diagnostics[1999].starts_with("line 6996: in `white_elo`"), "{}", diagnostics[1999]);

    for threads in [1, 3] {
        let chunks: Vec<_> = open(threads).pgn(WriteOptions::new()).map(Result::unwrap).collect();
        assert!(chunks.len() > 2 && chunks.iter().map(|chunk| chunk.rows()).sum::<u64>() == 7000);
        assert!(chunks.iter().flat_map(|chunk| chunk.text()).eq(&text));
        assert!(chunks.iter().flat_map(|chunk| chunk.diagnostics()).map(Diagnostic::to_string).eq(diagnostics.clone()));
    }
}

#[test]
fn a_failed_read_comes_after_the_rows_before_it() {
    let input = &b"{\"white\":\"Ash\"}\n{\"white\":\"Elm\"}\n"[..];
    let games: Vec<Result<Game, _>> =
        ReaderBuilder::new().threads(2).from_reader(input.chain(Failing), Format::Json).unwrap().games().collect();
    assert!(matches!(&games[..], [Ok(_), Ok(_), Err(error)] if error.is_fatal()), "{games:?}");
}

#[test]
fn computed_columns_are_named_as_ignored() {
    let mut games = open(b"game,white,plies,speed,moves\n1,Ash,1,,e4\n", Format::Csv).games();
    assert_eq!(games.next().unwrap().unwrap().tags().len(), 1);
    assert_eq!(games.ignored_columns(), ["plies"]);
}

#[test]
fn hints_name_options_and_no_flags() {
    let options = ReaderBuilder::new().max_game_bytes(8);
    let error = options.from_reader(&br#"{"white": "Ash"}"#[..], Format::Json).unwrap().games().next().unwrap();
    let error = error.unwrap_err().name_options(|option, _| option.to_uppercase());
    assert_eq!((error.code(), error.hint()), (Code::GameTooLarge, Some("raise the limit with MAX_GAME_BYTES")));
}

#[test]
fn the_format_is_told_by_the_first_bytes_however_they_arrive() {
    let utf16: Vec<u8> = "\u{feff}white\tblack\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let inputs: &[(&[u8], Format)] = &[
        (b"white,black\nAsh,Birch\n", Format::Csv),
        (b"White;Black", Format::Csv),
        (&utf16, Format::Csv),
        #[cfg(feature = "gzip")]
        (GZIP_CSV, Format::Csv),
        (b"\xef\xbb\xbf[\n {\"white\" : \"Ash\"}]", Format::Json),
        (b"{\"white\":1}", Format::Json),
        (b" [ ]", Format::Json),
        (b"PAR1\x15\x04", Format::Parquet),
        (b"[White \"Ash\"] *", Format::Pgn),
        (b"{\"A quote\" from a book} 1. e4 *", Format::Pgn),
        (b"white to play\n1. e4 *", Format::Pgn),
        (b"\x1f\x8b damaged", Format::Pgn),
        (b"", Format::Pgn),
    ];
    for &(input, expected) in inputs {
        let readers: [Box<dyn Read>; 2] = [Box::new(input), Box::new(Trickle(input))];
        for reader in readers {
            let ((format, mut whole), mut bytes) = (Format::detect(reader).unwrap(), Vec::new());
            whole.read_to_end(&mut bytes).unwrap();
            assert_eq!((format, &bytes[..]), (expected, input), "{}", String::from_utf8_lossy(input));
        }
    }
    assert!(Format::detect(Failing).is_err());
}

#[test]
fn a_file_is_told_by_its_extension_else_by_its_text() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("one.CSV", "white\nAsh\n"), ("export", "white,black\nAsh,Elm\n")] {
        std::fs::write(folder.path().join(name), text).unwrap();
        assert!(pgn(ReaderBuilder::new().from_path(folder.path().join(name)).unwrap()).contains("[White \"Ash\"]"));
    }
    let error = ReaderBuilder::new().from_path(folder.path().join("missing.csv")).unwrap_err();
    assert_eq!(error.io_error().unwrap().kind(), io::ErrorKind::NotFound);
    assert!(error.file().unwrap().ends_with("missing.csv"));
}

#[cfg(feature = "parquet")]
mod parquet {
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
}
