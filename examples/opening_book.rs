//! Builds an opening book on all cores, and prints it as TSV: a position and a move a row, the most played first.
//! Transpositions are merged, and a score is that of the side that moves. Unfinished and set-up games are left out.
//!
//! ```text
//! cargo run --release --example opening_book -- examples/games.pgn
//! ```

use std::cmp::Reverse;
use std::collections::HashMap;
use std::error::Error;
use std::io::{self, BufWriter, Read, Write};
use std::iter;
use std::process::ExitCode;

use notation_serde::notation_core::{EnPassant, MainLine, PositionKey};
use notation_serde::{Outcome, Position, Reader, Record, San};

const PLIES: usize = 12;

/// One move in one position.
struct Entry {
    // A key cannot be printed, so the first position that had it is kept.
    position: Position,
    games: u64,
    points: f64,
}

type Book = HashMap<(PositionKey, San), Entry>;

fn add(book: &mut Book, key: (PositionKey, San), new: Entry) {
    let entry = book.entry(key).or_insert(Entry { games: 0, points: 0.0, ..new });
    entry.games += new.games;
    entry.points += new.points;
}

fn add_game(book: &mut Book, line: &mut MainLine, record: Record) -> notation_serde::Result<()> {
    line.read(&record)?;
    let outcome = record.outcome();
    if outcome == Outcome::Unknown || line.start() != Some(&Position::new()) {
        return Ok(());
    }
    let before_each_move = iter::once(Position::new()).chain(line.positions());
    for (position, &san) in before_each_move.zip(line.sans()).take(PLIES) {
        let points = outcome.winner().map_or(0.5, |winner| f64::from(winner == position.turn()));
        add(book, (position.key(), san), Entry { position, games: 1, points });
    }
    Ok(())
}

fn build(reader: Reader<impl Read + Send + 'static>) -> notation_serde::Result<Book> {
    // Canonical, or `Ngf3` and `Nf3` would be two moves. Each thread gets a copy to reuse.
    let mut line = MainLine::new().canonical(true);
    let batches = reader.par_fold(0, move |batch: &mut Book, record| {
        if let Err(error) = record.and_then(|record| add_game(batch, &mut line, record)) {
            eprintln!("{error}");
        }
    });
    let mut book = Book::new();
    for batch in batches {
        batch?.into_iter().for_each(|(key, entry)| add(&mut book, key, entry));
    }
    Ok(book)
}

fn print(book: &Book, mut out: impl Write) -> io::Result<()> {
    let mut rows: Vec<_> = book.iter().collect();
    rows.sort_by_cached_key(|((key, san), entry)| (Reverse(entry.games), *key, san.to_string()));
    writeln!(out, "position\tmove\tgames\tscore")?;
    for ((_, san), entry) in rows {
        // The counters are cut off, since they differ between move orders.
        let fen = entry.position.to_fen(EnPassant::Legal);
        let position = fen.rsplitn(3, ' ').last().unwrap_or(&fen);
        writeln!(out, "{position}\t{san}\t{}\t{:.3}", entry.games, entry.points / entry.games as f64)?;
    }
    out.flush()
}

fn run() -> Result<(), Box<dyn Error>> {
    let games = std::env::args_os().nth(1).ok_or("usage: opening_book GAMES")?;
    Ok(print(&build(Reader::from_path(games)?)?, BufWriter::new(io::stdout().lock()))?)
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn counts_moves_and_merges_transpositions() {
    let pgn = include_str!("games.pgn").to_owned() + "1. Nf3 c5 2. e4 d6 1-0";
    let mut tsv = Vec::new();
    print(&build(Reader::new(io::Cursor::new(pgn))).unwrap(), &mut tsv).unwrap();
    let tsv = String::from_utf8(tsv).unwrap();
    assert!(tsv.contains("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\te4\t2\t0.750\n"));
    // The sample's Sicilian comes here by 1. e4 c5 2. Nf3.
    assert!(tsv.contains("rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq -\td6\t2\t0.250\n"));
}
