//! Every cell of a row is in its game, or follows from it, or is named in an error.

use fastrand::Rng;
use notation_core::{Game, Position};
use notation_table::{Query, Source};
use serde_json::{Value, json};

use super::*;

/// A name of each role, several of them twice over, and names that mean nothing.
const NAMES: [&str; 36] = [
    "white",
    "White",
    "black",
    "event",
    "date",
    "date_text",
    "result",
    "white_elo",
    "eco",
    "variant",
    "round",
    "winner",
    "other_tags",
    "plies",
    "speed",
    "year",
    "final_fen",
    "fens",
    "book_name",
    "game_bucket",
    "game",
    "line",
    "file",
    "",
    "rating",
    "rating",
    "my note (old)",
    "comment",
    "tag:plies",
    "clocks",
    "evals",
    "games",
    "players",
    "id",
    "tcn",
    "analysis",
];

fn random_moves(rng: &mut Rng) -> (Vec<String>, Vec<String>) {
    let (mut position, mut moves) = (Position::new(), (Vec::new(), Vec::new()));
    for _ in 0..rng.usize(1..30) {
        let Some(played) = rng.choice(position.legal_moves()) else { break };
        moves.0.push(position.san(played).unwrap().to_string());
        moves.1.push(position.uci(played).to_string());
        position.play_move(played).unwrap();
    }
    moves
}

/// A row whose cells each hold a mark of their own: `mark0z`, `mark1z` and so on.
fn marked_row(rng: &mut Rng) -> Vec<(&'static str, String)> {
    let (sans, ucis) = random_moves(rng);
    let (sans, ucis) = (sans.join(" "), ucis.join(" "));
    let cell = |index| {
        let mark = format!("mark{index}z");
        match rng.usize(..12) {
            _ if index == 0 => ("white", mark),
            0 => ("pgn", format!("[White \"Ash\"]\n\n{sans} {{{mark}}} 1-0")),
            1 => ("pgn", format!("{sans} 0-1\n\n{mark} was said afterwards.")),
            2 => (["movetext", "moves"][rng.usize(..2)], format!("{sans} {{{mark}}}")),
            3 => ("uci_moves", format!("{{{mark}}} {ucis}")),
            4 => ("other_tags", json!({["White", "Round", "Plies"][rng.usize(..3)]: mark}).to_string()),
            _ => (NAMES[rng.usize(..NAMES.len())], mark),
        }
    };
    (0..8).map(cell).collect()
}

/// The row in each format, and as more fields of each site's game. A name may come twice.
fn saved(row: &[(&str, String)]) -> Vec<(Format, Vec<u8>)> {
    let line = |cells: Vec<&str>| {
        cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect::<Vec<_>>().join(",")
    };
    let csv =
        [line(row.iter().map(|cell| cell.0).collect()), line(row.iter().map(|cell| &*cell.1).collect())].join("\n");
    let fields =
        row.iter().map(|(name, text)| format!("{}:{}", json!(name), json!(text))).collect::<Vec<_>>().join(",");
    let starts = [
        "",
        r#""games":[],"#,
        r#""createdAt":1709251199999,"players":{"white":{"user":{"name":"Ash"}},"black":{"aiLevel":1}},"#,
        r#""time_class":"blitz","white":{"username":"Ash"},"pgn":"[Site \"Chess.com\"] *","#,
    ];
    let mut all = vec![(Format::Csv, csv.into_bytes())];
    all.extend(starts.map(|start| (Format::Json, format!("{{{start}{fields}}}").into_bytes())));
    #[cfg(feature = "parquet")]
    all.push((Format::Parquet, parquet::file_of_text(row)));
    all
}

fn read_one(input: &[u8], format: Format) -> Result<Game, Diagnostic> {
    let mut games: Vec<_> = open(input, format).games().collect();
    assert_eq!(games.len(), 1, "{}", String::from_utf8_lossy(input));
    games.remove(0)
}

#[test]
fn every_cell_is_in_the_game_or_an_error_names_its_column() {
    let (mut games, mut errors) = (0, 0);
    for seed in 0..150 {
        let row = marked_row(&mut Rng::with_seed(seed));
        for (format, input) in saved(&row) {
            match read_one(&input, format) {
                Ok(game) => {
                    let (pgn, input) = (game.to_string(), String::from_utf8_lossy(&input));
                    assert!((0..row.len()).all(|index| pgn.contains(&format!("mark{index}z"))), "{input}\n{pgn}");
                    games += 1;
                }
                Err(error) => {
                    let is_named = |(name, _): &(&str, _)| error.message().starts_with(&format!("in `{name}`"));
                    assert!(row.iter().any(is_named), "seed {seed}, {format:?}: {error}");
                    errors += 1;
                }
            }
        }
    }
    assert!(games > errors && errors > 0, "{games} games, {errors} errors");
}

/// Copies of a value, in each of which one number, text or truth is another.
fn edits(value: &Value) -> Vec<Value> {
    let with = |index: &dyn Fn(&mut Value) -> &mut Value, inner: &Value| {
        let copies = edits(inner).into_iter().map(|edited| {
            let mut copy = value.clone();
            *index(&mut copy) = edited;
            copy
        });
        copies.collect::<Vec<_>>()
    };
    match value {
        Value::Null => Vec::new(),
        Value::Bool(truth) => vec![json!(!truth)],
        Value::Number(number) => vec![number.as_i64().map_or(json!(1.25), |number| json!(number + 1))],
        Value::String(text) => vec![json!(format!("{text}q")), json!("h2h3")],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(at, item)| with(&|copy| &mut copy[at], item)).collect()
        }
        Value::Object(fields) => fields.iter().flat_map(|(name, field)| with(&|copy| &mut copy[name], field)).collect(),
    }
}

const ANNOTATED: &str = "[White \"Ash\"]\n[Black \"Birch\"]\n[Date \"1993.??.??\"]\n[Result \"0-1\"]\n[Board \"3\"]\n\
    [WhiteElo \"2310\"]\n[BlackElo \"1900\"]\n[TimeControl \"180+2\"]\n\n\
    1. f3 {[%clk 0:03:00] [%eval -0.70]} e5 {[%clk 0:02:59.5]} 2. g4 $4 (2. e4) Qh4# {mate} 0-1\n";

/// Every column of games that needs no other file.
const COLUMNS: &str = "game file line white black date result white_elo black_elo time_control other_tags year speed \
    base_seconds increment_seconds winner min_elo max_elo elo_diff plies has_clocks has_evals clocks evals movetext \
    moves uci_moves fens final_fen ending draw_claim game_bucket";

fn table(pgn: &str, columns: &str, format: Format) -> Vec<u8> {
    let (query, mut table) = (Query::builder().columns(columns.split_whitespace()).build().unwrap(), Vec::new());
    let mut scan = query.scan([Source::bytes("club.pgn", pgn.to_owned())]).unwrap();
    scan.write(format, &mut table, |_| {}).unwrap();
    table
}

#[test]
fn a_table_of_every_column_gives_its_game_back_and_nothing_more() {
    let engines = "[White \"One\"]\n[Date \"2024.03.05\"]\n\n1. e4 {+0.30/12 1.5s} e5 {+0.25/11 0.8s} *\n";
    let formats = [Format::Csv, Format::Tsv, Format::Jsonl]
        .into_iter()
        .chain(cfg!(feature = "parquet").then_some(Format::Parquet));
    for (pgn, format) in formats.flat_map(|format| [(ANNOTATED, format), (engines, format)]) {
        let table = table(pgn, COLUMNS, format);
        let mut games = open(&table, format).games();
        assert_eq!(games.next().unwrap().unwrap().to_string(), pgn.parse::<Game>().unwrap().to_string(), "{format:?}");
        assert!(games.warnings().is_empty() && games.kept_columns().is_empty(), "{format:?}");
    }
}

fn lichess_export() -> Value {
    json!({
        "id": "q7Lm2Xa9", "rated": true, "variant": "standard", "speed": "blitz", "perf": "blitz", "source": "arena",
        "createdAt": 1709251100000_u64, "lastMoveAt": 1709251199999_u64, "status": "resign", "winner": "black",
        "players": {
            "white": {
                "user": {"name": "Ash", "id": "ash", "title": "FM", "patron": true}, "rating": 2310, "ratingDiff": -6,
                "analysis": {"blunder": 1, "acpl": 300}, "berserk": true,
            },
            "black": {"user": {"name": "Birch", "id": "birch"}, "rating": 1900, "ratingDiff": 9, "provisional": true},
        },
        "opening": {"eco": "A00", "name": "Barnes Opening", "ply": 1}, "moves": "f3 e5 g4", "division": {},
        "clocks": [18003, 18003, 17810, 17077], "clock": {"initial": 180, "increment": 2, "totalTime": 260},
        "analysis": [{"eval": -70}, {"eval": -65}, {
            "mate": -1, "best": "b1c3", "variation": "Nc3 d5", "judgment": {"name": "Blunder", "comment": "Nc3 was best."},
        }],
        "arenaTour": {"id": "Zx81", "name": "Hourly Arena"},
        "lastFen": "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2",
    })
}

fn chess_com_export() -> Value {
    json!({
        "url": "https://www.chess.com/game/live/1", "time_control": "180", "end_time": 1709251199, "rated": true,
        "pgn": "[White \"Ash\"]\n[Black \"Birch\"]\n[WhiteElo \"1500\"]\n[TimeControl \"180\"]\n\n1. e4 f5 2. exf5 g6 3. fxg6 a6 4. gxh7 a5 5. hxg8=N 1-0\n",
        "tcn": "mC1LCL2ULUWOU3OG3(", "uuid": "a-1", "time_class": "blitz", "rules": "chess", "accuracies": {"white": 91.5},
        "initial_setup": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "fen": "rnbqkbNr/1pppp3/8/p7/8/8/PPPP1PPP/RNBQKBNR b KQkq -", "eco": "https://www.chess.com/openings/Duras-Gambit",
        "white": {"username": "Ash", "rating": 1500, "result": "win", "@id": "https://api.chess.com/pub/player/ash"},
        "black": {"username": "Birch", "rating": 1400, "result": "resigned", "uuid": "b-2"},
    })
}

#[test]
fn no_edit_of_a_field_goes_unseen() {
    let flat = serde_json::from_slice(&table(ANNOTATED, COLUMNS.trim_start_matches("game file line"), Format::Jsonl));
    let tree = serde_json::to_value(ANNOTATED.parse::<Game>().unwrap());
    for row in [flat.unwrap(), tree.unwrap(), lichess_export(), chess_com_export()] {
        let text = row.to_string();
        let mut games = open(text.as_bytes(), Format::Json).games();
        let game = games.next().unwrap().unwrap().to_string();
        assert!(games.warnings().is_empty() && games.kept_columns().is_empty(), "{game}");
        // A tree reads the same in version 2, which only adds fields.
        for edited in edits(&row).into_iter().filter(|edited| edited["version"] == row["version"]) {
            let read = read_one(edited.to_string().as_bytes(), Format::Json);
            assert!(!read.is_ok_and(|read| read.to_string() == game), "{edited}");
        }
    }
}

#[test]
fn a_game_of_lichess_gets_the_tags_and_notes_of_its_pgn() {
    let expected = r#"[Event "Hourly Arena"] [Site "https://lichess.org/q7Lm2Xa9"] [Date "2024.02.29"] [Round "-"]
        [White "Ash"] [Black "Birch"] [Result "0-1"] [UTCDate "2024.02.29"] [UTCTime "23:58:20"] [GameId "q7Lm2Xa9"]
        [WhiteElo "2310"] [WhiteRatingDiff "-6"] [WhiteTitle "FM"] [WhiteBerserk "true"] [WhitePatron "true"]
        [WhiteBlunder "1"] [WhiteAcpl "300"] [BlackElo "1900"] [BlackRatingDiff "+9"] [BlackProvisional "true"]
        [TimeControl "180+2"] [ECO "A00"] [Opening "Barnes Opening"] [OpeningPly "1"] [Termination "Normal"]
        [Status "resign"] [Rated "true"] [Source "arena"] [ArenaTourId "Zx81"] [FinalClock "0:02:50.77"]
        [CreatedAt "1709251100000"] [LastMoveAt "1709251199999"]
        1. f3 {[%eval -0.70] [%clk 0:03:00.03]} e5 {[%eval -0.65] [%clk 0:03:00.03]}
        2. g4?? {[%eval #-1] [%clk 0:02:58.1]} {Nc3 was best.} (2. Nc3 d5) 0-1"#;
    assert_eq!(game_of(&lichess_export()).to_string(), expected.parse::<Game>().unwrap().to_string());

    let mut both = lichess_export();
    both["pgn"] =
        json!("[Site \"?\"]\n\n1. f3 {[%eval -0.7] [%clk 0:03:00]} e5 {mine} (1... d5) 2. g4?? (2. Nc3 d5) 0-1");
    let movetext = game_of(&both).movetext().to_string();
    let counts = ["%clk", "%eval", "{mine} (1... d5)", "$4", "(2. Nc3"].map(|part| movetext.matches(part).count());
    assert_eq!(counts, [3, 3, 1, 1, 1], "{movetext}");
}

#[test]
fn a_game_that_was_uploaded_to_lichess_has_its_own_date_or_none() {
    for (import, date) in [(json!({"date": "1987.11.02"}), Some("1987.11.02")), (json!({}), None)] {
        let game = lichess_game(json!({"source": "import", "import": import}));
        assert_eq!((game.tag("Date"), game.tag("UTCDate")), (date, None));
    }
}

#[test]
fn cells_with_no_other_place_are_kept_as_tags() {
    let table = "game,white,rating,rating,plies,speed,year,end_date,moves\n1,Ash,2100,1800,41,blitz,1993,2024-03-05 18:30:00,21\n";
    let mut games = open(table.as_bytes(), Format::Csv).games();
    let expected = r#"[White "Ash"] [Date "1993.??.??"] [Rating "2100"] [Rating2 "1800"] [Plies "41"] [Speed "blitz"]
        [EndDate "2024.03.05"] [EndTime "18:30:00"] [Moves "21"] *"#;
    assert_eq!(games.next().unwrap().unwrap(), expected.parse().unwrap());
    assert_eq!(
        games.kept_columns(),
        [("moves", "Moves"), ("plies", "Plies"), ("rating", "Rating2"), ("speed", "Speed")]
    );
}

#[test]
fn moves_that_disagree_or_break_a_variant_s_rules_are_errors() {
    let table =
        "variant,movetext,moves,uci_moves\n,1. e4 e5 *,e4 c5,\n,,e4 e5,e2e4\nAtomic,,e4 e5 Ke3,\n,e4,['e4'],e2e4\n";
    let found = outcomes(table.as_bytes(), Format::Csv);
    assert!(found[0].contains("in `moves`: ply 2 is not as in `movetext`"), "{found:?}");
    assert!(found[1].contains("in `uci_moves`: ply 2 is not as in `moves`"), "{found:?}");
    assert!(found[2].contains("illegal") && found[3] == "1. e4 *", "{found:?}");
    let no_turns = outcomes(&b"variant,movetext\nProgressive,1. e4 2. e5 Nf6 *\nLosers,1. e4 e5 *\n"[..], Format::Csv);
    assert!(no_turns[0].starts_with("error") && no_turns[1] == "1. e4 e5 *", "{no_turns:?}");
}

#[test]
fn what_stands_beside_a_list_of_games_is_a_game_or_an_error() {
    let found = |json: &str| outcomes(json.as_bytes(), Format::Json);
    assert_eq!(found(r#"{"white":"Ash","games":[{"moves":"d4"}],"moves":"e4"}"#), ["1. d4 *", "1. e4 *"]);
    assert!(found(r#"{"event":"Open","games":[{"moves":"d4"}]}"#)[1].ends_with("beside `games`: `event`"));
    assert!(found(r#"{"event":"Open","rounds":[{"moves":"d4"}]}"#)[0].contains("`rounds` has a game within it"));
    let round = r#"{"fair_play_removals":[],"games":[{"moves":"d4"}],"players":[{"username":"ash"}]}"#;
    assert_eq!(found(round), ["1. d4 *"]);
}

#[test]
fn the_header_is_no_row_of_data_and_no_row_is_lost_above_it() {
    let table =
        "me,you,moves,my_colour,won_by\nAsh,Birch,e4,white,black\nme,you,moves,my_colour,won_by\nElm,Fir,d4,,\n";
    assert_eq!(outcomes(table.as_bytes(), Format::Csv), ["1. e4 *", "1. d4 *"]);
    let no_header = &b"me,you,my_colour,won_by\nAsh,Birch,white,black\n"[..];
    assert!(ReaderBuilder::new().from_reader(no_header, Format::Csv).is_err());
    let sorted = outcomes(&b"Ash,Birch,e4\nwhite,black,moves\nElm,Fir,d4\n"[..], Format::Csv);
    assert_eq!(sorted, ["error: line 1: the row `Ash,Birch,e4` stands above the header", "1. d4 *"]);
}

#[test]
fn rows_obey_the_limits_on_a_game() {
    let deep: Game = "1. e4 (1. d4 d5 (1... e5 2. e4 (2. c4))) *".parse().unwrap();
    let rows = [json!(deep), json!({"pgn": deep.to_string()}), json!({"moves": deep.movetext().to_string()})];
    for (row, depth) in rows.iter().flat_map(|row| [(row.to_string(), 2), (row.to_string(), 3)]) {
        let read =
            ReaderBuilder::new().max_depth(depth).from_reader(row.as_bytes(), Format::Json).unwrap().games().next();
        assert_eq!(read.unwrap().err().map(|error| error.code()), (depth == 2).then_some(Code::TooDeep), "{row}");
    }
    let many = format!("{{\"white\":\"Ash\",\"x\":[{}0]}}\n{{\"moves\":\"e4\"}}", "0,".repeat(1 << 20));
    let found = outcomes(many.as_bytes(), Format::Json);
    assert!(found[0].contains("more than 1048576 values") && found[1] == "1. e4 *", "{found:?}");
}

#[test]
fn lists_read_as_pandas_prints_them() {
    let table = "moves,clocks,fens\n\"['e4' 'e5']\",[300.   nan],\n\"['a3']\",\"[59.5]\",\
        ['rnbqkbnr/pppppppp/8/8/8/P7/1PPPPPPP/RNBQKBNR b KQkq - 0 1']\n";
    let expected = "1. e4 {[%clk 0:05:00]} e5 *".parse::<Game>().unwrap().to_string()
        + &"1. a3 {[%clk 0:00:59.5]} *".parse::<Game>().unwrap().to_string();
    assert_eq!(pgn(open(table.as_bytes(), Format::Csv)), expected);
}

#[test]
fn an_object_with_players_is_not_taken_for_lichess_s() {
    let row = json!({
        "id": "7", "status": "over", "players": {"white": {"name": "Ash", "rating": 2310}, "black": "Birch"},
        "result": "1-0", "moves": "e4", "clocks": [180],
    });
    let expected =
        r#"[White "Ash"] [Black "Birch"] [WhiteElo "2310"] [Id "7"] [Status "over"] 1. e4 {[%clk 0:03:00]} 1-0"#;
    assert_eq!(game_of(&row), expected.parse().unwrap());
}
