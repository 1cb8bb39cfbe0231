//! Imports PGN, compressed or not, into a new `games` table in SQLite. Broken games are reported and skipped.
//!
//! ```text
//! cargo run --release --example import_sqlite -- examples/games.pgn games.db
//! ```

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;

use notation_serde::{Date, Eco, Outcome, Reader, ReaderBuilder, TimeControl, or_none};
use rusqlite::{Connection, params};
use serde::Deserialize;

const SCHEMA: &str = "CREATE TABLE games (
    white TEXT, black TEXT, white_elo INTEGER, black_elo INTEGER, year INTEGER, date TEXT,
    result TEXT NOT NULL, eco TEXT, speed TEXT, plies INTEGER NOT NULL, moves TEXT NOT NULL, final_fen TEXT NOT NULL
) STRICT";

/// Real files have `[WhiteElo "unknown"]` and `[TimeControl "5|0"]`, which `or_none` keeps from costing the game.
#[derive(Deserialize)]
struct Game {
    white: Option<String>,
    black: Option<String>,
    #[serde(default, deserialize_with = "or_none")]
    white_elo: Option<u16>,
    #[serde(default, deserialize_with = "or_none")]
    black_elo: Option<u16>,
    #[serde(default, deserialize_with = "or_none", alias = "UTCDate")]
    date: Option<Date>,
    result: Outcome,
    #[serde(default, deserialize_with = "or_none")]
    eco: Option<Eco>,
    #[serde(default, deserialize_with = "or_none")]
    time_control: Option<TimeControl>,
    plies: u32,
    moves: String,
    final_fen: String,
}

/// Returns how many games were imported, and how many skipped.
fn import(reader: Reader<File>, database: &mut Connection) -> Result<(u64, u64), Box<dyn Error>> {
    // One transaction is far quicker than one a row, and a failed import leaves no table behind.
    let transaction = database.transaction()?;
    transaction.execute(SCHEMA, [])?;
    let mut insert = transaction.prepare("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let (mut imported, mut skipped) = (0, 0);
    for game in reader.par_deserialize::<Game>(0) {
        let game = match game {
            Ok(game) => game,
            // Going on would pass off a part of the input as all of it.
            Err(error) if error.is_fatal() => return Err(error.into()),
            Err(error) => {
                eprintln!("{error}");
                skipped += 1;
                continue;
            }
        };
        insert.execute(params![
            game.white,
            game.black,
            game.white_elo,
            game.black_elo,
            game.date.and_then(Date::year),
            // SQLite's date functions want a whole date, with dashes.
            game.date.filter(|date| date.is_complete()).map(|date| date.to_string().replace('.', "-")),
            game.result.as_str(),
            game.eco.as_ref().map(Eco::as_str),
            game.time_control.and_then(|control| control.speed()).map(|speed| speed.name()),
            game.plies,
            game.moves,
            game.final_fen,
        ])?;
        imported += 1;
    }
    drop(insert);
    transaction.commit()?;
    Ok((imported, skipped))
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [games, database] = &arguments[..] else { return Err("usage: import_sqlite GAMES DATABASE".into()) };
    // With `replay`, `moves` is canonical SAN however the file spells it.
    let reader = ReaderBuilder::new().replay(true).from_path(games)?;
    let (imported, skipped) = import(reader, &mut Connection::open(database)?)?;
    eprintln!("{imported} games imported, {skipped} skipped");
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn imports_typed_columns() {
    let reader = Reader::from_path(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/games.pgn")).unwrap();
    let mut database = Connection::open_in_memory().unwrap();
    assert_eq!(import(reader, &mut database).unwrap(), (3, 0));

    let row = |white: &str| -> (Option<u16>, u16, Option<String>, String, u32) {
        let query = "SELECT white_elo, year, date, speed, plies FROM games WHERE white = ?";
        database.query_row(query, [white], |row| row.try_into()).unwrap()
    };
    assert_eq!(row("Ash, Mira"), (Some(2310), 2024, Some("2024-03-05".into()), "blitz".into(), 13));
    assert_eq!(row("Cedar, Ana"), (None, 2023, None, "rapid".into(), 18));
}
