use notation_table::{Batch, Finding, Format, QueryBuilder, Scan, Source, Value};

/// The second game has an illegal move, and the third a rating that is no number.
pub const GAMES: &str = r#"[White "Ash"]
[Date "2024.03.05"]
[WhiteElo "2310"]

1. e4 {[%clk 0:01:00.5]} e5 $1 1-0

[White "Birch"]

1. e5 0-1

[White "Cedar"]
[Date "1993.??.??"]
[WhiteElo "high"]

1. d4 1/2-1/2
"#;

/// Enough games for many chunks and batches, of which every seventh is broken.
pub fn many_games(count: usize) -> String {
    let moves = |number: usize| if number.is_multiple_of(7) { "1. e4 Ke4" } else { "1. Nf3 Nf6 2. Ng1 Ng8 3. e4" };
    (1..=count).map(|number| format!("[White \"Player {number}\"]\n\n{} *\n\n", moves(number))).collect()
}

pub fn scan(query: QueryBuilder, pgn: &str) -> Scan {
    query.build().unwrap().scan([Source::bytes("games", pgn.to_owned())]).unwrap()
}

pub fn ignore(_: Finding) {}

pub fn batches(query: QueryBuilder, pgn: &str) -> Vec<Batch> {
    scan(query, pgn).batches(ignore).unwrap().map(Result::unwrap).collect()
}

pub fn column(batches: &[Batch], name: &str) -> Vec<Value> {
    batches.iter().flat_map(|batch| batch.column(name).unwrap()).collect()
}

pub fn written(mut scan: Scan, format: Format) -> Vec<u8> {
    let mut out = Vec::new();
    scan.write(format, &mut out, ignore).unwrap();
    out
}
