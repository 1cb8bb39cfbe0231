//! Reads a dump as Arrow batches, with a row for each move of the games between strong players.
//!
//! It needs only `notation-table` with the feature `arrow`.

use std::error::Error;
use std::path::Path;

use notation_table::arrow_array::RecordBatch;
use notation_table::{Per, Query, Source};

fn read(dump: &Path, mut use_batch: impl FnMut(RecordBatch)) -> Result<(), Box<dyn Error>> {
    let columns = ["game", "ply", "san", "fen_before", "clock"];
    let query = Query::builder().per(Per::Move).columns(columns).condition("min_elo >= 2200").build()?;
    for batch in query.scan([Source::file(dump)?])?.batches(|finding| eprintln!("{finding}"))? {
        use_batch(batch?.to_arrow()?);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let dump = std::env::args_os().nth(1).ok_or("usage: dump_to_arrow GAMES")?;
    read(dump.as_ref(), |batch| println!("{} rows of {} columns", batch.num_rows(), batch.num_columns()))
}

#[test]
fn a_compressed_dump_becomes_batches() {
    use notation_table::arrow_array::cast::AsArray;

    let game = |elo| format!("[WhiteElo \"{elo}\"]\n[BlackElo \"2400\"]\n\n1. e4 c5 2. Nf3 *\n\n");
    let dump = tempfile::NamedTempFile::new().unwrap();
    zstd::stream::copy_encode((game(1500) + &game(2300)).as_bytes(), dump.as_file(), 0).unwrap();
    let mut batches = Vec::new();
    read(dump.path(), |batch| batches.push(batch)).unwrap();
    let sans: Vec<_> = batches.iter().flat_map(|batch| batch["san"].as_string::<i32>()).flatten().collect();
    assert_eq!(sans, ["e4", "c5", "Nf3"]);
}
