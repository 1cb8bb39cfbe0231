use notation_table::{Batch, BuiltIn, Finding, Format, Per, Query, QueryBuilder, Scan, Source, Value};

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

/// A game of these moves. Each tag is its name, a space and its value.
pub fn game(tags: &[&str], moves: &str) -> String {
    let tags = tags.iter().map(|tag| tag.split_once(' ').unwrap());
    tags.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect::<String>() + "\n" + moves + " *\n\n"
}

/// A row for each move if a column is one of moves, else for each game. A null is `-`, and no game may be broken.
pub fn rows(pgn: &str, columns: &str) -> Vec<Vec<String>> {
    let is_per_move = columns.split(',').any(|name| BuiltIn::find(name).unwrap().per() == Per::Move);
    let query = Query::builder().columns(columns.split(',')).per(if is_per_move { Per::Move } else { Per::Game });
    let unbroken =
        |finding: Finding| assert!(matches!(finding, Finding::Warning(_) | Finding::NonStandardSyntax(_)), "{finding}");
    let batches: Vec<_> = scan(query, pgn).batches(unbroken).unwrap().map(Result::unwrap).collect();
    let values: Vec<_> = columns.split(',').map(|name| column(&batches, name)).collect();
    let text = |value: &Value| if *value == Value::Null { "-".into() } else { value.to_string() };
    (0..values[0].len()).map(|row| values.iter().map(|column| text(&column[row])).collect()).collect()
}

/// Those rows as one line, with commas between cells and spaces between rows.
pub fn cells(pgn: &str, columns: &str) -> String {
    rows(pgn, columns).iter().map(|row| row.join(",")).collect::<Vec<_>>().join(" ")
}
