use notation_table::arrow_array::Array;
use notation_table::arrow_array::cast::AsArray;
use notation_table::arrow_array::types::{Date32Type, Float64Type, Int64Type};
use notation_table::{Per, Query};

use crate::support::{GAMES, batches};

#[test]
fn arrow_has_the_query_s_schema_and_real_types() {
    let query = Query::builder().per(Per::Move).columns(["white_elo", "date", "clock", "capture", "nags"]);
    let batch = batches(query.clone(), GAMES)[0].to_arrow().unwrap();
    assert_eq!(batch.schema(), query.build().unwrap().schema().to_arrow().unwrap());
    assert!(batch["white_elo"].as_primitive::<Int64Type>().iter().eq([Some(2310), Some(2310), None]));
    assert!(batch["date"].as_primitive::<Date32Type>().iter().eq([Some(19787), Some(19787), None]));
    assert_eq!(batch["date_text"].as_string::<i32>().value(2), "1993.??.??");
    assert!(batch["clock"].as_primitive::<Float64Type>().iter().eq([Some(60.5), None, None]));
    assert!(batch["capture"].as_boolean().iter().eq([Some(false); 3]));
    assert!(batch["nags"].as_list::<i32>().iter().map(|nags| nags.unwrap().len()).eq([0, 1, 0]));
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_holds_the_batches_and_is_the_same_whatever_the_threads() {
    use notation_table::Format;
    use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

    use crate::support::{many_games, scan, written};

    // The long game's `movetext` is repeated across many of the arrays that are encoded.
    let pgn = format!("{}*\n\n", "Nf3 Nf6 Ng1 Ng8 ".repeat(150)) + &many_games(9_000);
    let query = Query::builder().per(Per::Move).columns(["game", "date", "movetext", "clocks", "san"]);
    let [one, four] = [1, 4].map(|threads| written(scan(query.clone().threads(threads), &pgn), Format::Parquet));
    assert!(one == four);

    let reader = ParquetRecordBatchReaderBuilder::try_new(bytes::Bytes::from(one)).unwrap();
    let file = reader.with_batch_size(1 << 20).build().unwrap().next().unwrap().unwrap();
    let mut start = 0;
    for batch in batches(query, &pgn) {
        assert!(file.slice(start, batch.num_rows()) == batch.to_arrow().unwrap());
        start += batch.num_rows();
    }
    assert_eq!(start, file.num_rows());
}
