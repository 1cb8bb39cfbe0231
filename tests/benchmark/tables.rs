//! The columns of moves, on one thread, against a table of moves and FENs.

use std::hint::black_box;
use std::io;
use std::path::Path;

use notation_table::{Finding, Format, Per, Query, Scan, Source};

use crate::report::{Runner, megabytes, race};
use crate::{Outcome, Settings};

const PLAIN: &str = "san,uci,fen_after,clock";

pub fn run(settings: &Settings, file: &Path) -> Outcome {
    let scan = |columns: &str| -> Outcome<Scan> {
        let query = Query::builder().per(Per::Move).columns(columns.split(',')).threads(1).build()?;
        Ok(query.scan([Source::file(file)?])?)
    };
    let to_csv =
        |columns: &str| -> Outcome { Ok(scan(columns)?.write(Format::Csv, &mut io::sink(), |_: Finding| {})?) };
    let to_arrow = |columns: &str| -> Outcome<usize> {
        let batches = scan(columns)?.batches(|_: Finding| {})?;
        batches.map(|batch| Ok(black_box(batch?.to_arrow()?).num_rows())).sum()
    };
    if settings.wants("tables", "move-costs") {
        let (size, costs) = (megabytes(file)?, || to_csv("mover_elo,clock_before,cp_loss"));
        race(settings.rounds, "move-costs", Runner(size, &costs), PLAIN, Runner(size, &|| to_csv(PLAIN)))?;
    }
    if settings.wants("tables", "squares") {
        let thousands = to_arrow("ply")? as f64 / 1e3;
        let (squares, plain) = (|| to_arrow("squares_before,uci").map(drop), || to_arrow(PLAIN).map(drop));
        race(settings.rounds, "squares (1000/s)", Runner(thousands, &squares), PLAIN, Runner(thousands, &plain))?;
    }
    Ok(())
}
