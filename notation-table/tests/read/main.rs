//! Tables and JSON, read back into games.

mod claims;
#[cfg(feature = "parquet")]
mod parquet;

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
        json!({"white": "Ash", "other_tags": {"White": "Ash", "Board": "3"}, "movetext": "1. d4 (1. c4) *"}),
        json!({"black": "Elm", "other_tags": {"Black": "Elm"}, "fen": "7k/8/8/8/8/8/8/K6R b - - 0 9", "moves": "Kg7"}),
    ];
    for row in rows {
        let read = open(row.to_string().as_bytes(), Format::Json).games().next().unwrap().unwrap();
        assert_eq!(notation_serde::to_string(&read).unwrap(), notation_serde::to_string(&row).unwrap(), "{row}");
    }
}

#[test]
fn a_column_that_does_not_follow_from_the_row_becomes_a_tag() {
    let game: Game = pgn(open(b"moves,novelty_ply,match_ply,opponent\ne4,17,3,Ash\n", Format::Csv)).parse().unwrap();
    assert_eq!(["NoveltyPly", "MatchPly", "Opponent"].map(|name| game.tag(name)), ["17", "3", "Ash"].map(Some));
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
        assert!(chunks.len() > 2);
        assert!(chunks.iter().flat_map(|chunk| &chunk.text).eq(&text));
        assert!(chunks.iter().flat_map(|chunk| &chunk.diagnostics).map(Diagnostic::to_string).eq(diagnostics.clone()));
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

/// Each row's game or error, after its warnings.
fn outcomes(input: impl Read + Send, format: Format) -> Vec<String> {
    let (mut games, mut found) = (ReaderBuilder::new().from_reader(input, format).unwrap().games(), Vec::new());
    while let Some(game) = games.next() {
        found.extend(games.warnings().iter().map(|warning| format!("warning: {warning}")));
        found.push(game.map_or_else(|error| format!("error: {error}"), |game| game.movetext().to_string()));
    }
    found
}

fn game_of(row: &serde_json::Value) -> Game {
    open(row.to_string().as_bytes(), Format::Json).games().next().unwrap().unwrap()
}

fn lichess_game(more: serde_json::Value) -> Game {
    let mut game = json!({
        "id": "q7Lm2Xa9", "rated": true, "variant": "standard", "speed": "ultraBullet", "createdAt": 1709251199999_u64,
        "players": {
            "white": {"user": {"name": "Ash", "id": "ash", "title": "FM"}, "rating": 2310, "ratingDiff": -6},
            "black": {"aiLevel": 3},
        },
        "moves": "",
    });
    game.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    game_of(&game)
}

#[test]
fn a_game_of_lichess_with_no_winner_is_a_draw_only_if_it_is_over() {
    for (status, result) in [("outoftime", "1/2-1/2"), ("stalemate", "1/2-1/2"), ("started", "*"), ("aborted", "*")] {
        assert_eq!(lichess_game(json!({"status": status})).outcome().as_str(), result, "{status}");
    }
}

#[test]
fn a_game_of_lichess_keeps_its_variant_its_start_and_its_own_pgn() {
    let drop = lichess_game(json!({"variant": "crazyhouse", "moves": "e4 d5 exd5 Qxd5 P@e4", "daysPerTurn": 2}));
    assert_eq!((drop.tag("Variant"), drop.tag("TimeControl")), (Some("Crazyhouse"), Some("1/172800")));
    assert_eq!(drop.main_line().unwrap().count(), 5);

    let fen = "7k/8/8/8/8/8/8/K6R b - - 0 9";
    let study = lichess_game(json!({"variant": "fromPosition", "initialFen": fen, "moves": "Kg7", "clocks": [100]}));
    assert_eq!(study.movetext().to_string(), "9... Kg7 {[%clk 0:00:01]} *");

    let imported = lichess_game(json!({"moves": null, "pgn": "[Event \"Club night\"]\n\n1. d4 1-0\n"}));
    assert_eq!((imported.tag("Event"), imported.tag("White")), (Some("Club night"), Some("Ash")));
    assert_eq!(imported.movetext().to_string(), "1. d4 1-0");
}

fn chess_com_game(pgn: Option<&str>) -> serde_json::Value {
    json!({
        "url": "https://www.chess.com/game/live/1", "pgn": pgn, "time_class": "blitz", "tcn": "mC",
        "fen": "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -", "accuracies": {"white": 91.5, "black": 80},
        "white": {"username": "ash", "rating": 1500, "result": "win"},
        "black": {"username": "Birch", "rating": 1400, "result": "resigned"},
    })
}

#[test]
fn archives_give_their_games_however_they_are_laid_out() {
    let games = [Some("1. e4 1-0"), None, Some("1. d4 {\"games\": [} 0-1")].map(chess_com_game);
    let archive = json!({"before": [], "games": games, "after": null});
    let (plain, empty) = (archive.to_string(), r#"{"games":[]}"#);
    let layouts = [
        format!("{plain}{empty}{plain}"),
        format!("{archive:#}\n{empty}\n{archive:#}\n"),
        format!("{:#}", json!([archive, archive])),
    ];
    for text in &layouts {
        for found in [outcomes(text.as_bytes(), Format::Json), outcomes(Trickle(text.as_bytes()), Format::Json)] {
            assert_eq!(found.len(), 6, "{found:?}");
            for month in found.chunks(3) {
                assert_eq!([&month[0], &month[2]], ["1. e4 1-0", "1. d4 {\"games\": [} 0-1"]);
                assert!(month[1].contains("the game has no `pgn`"), "{}", month[1]);
            }
        }
    }
    assert!(outcomes(empty.as_bytes(), Format::Json).is_empty());
}

#[test]
fn the_size_limit_is_for_each_game_of_an_archive_and_a_cut_one_says_so() {
    let archive = json!({"games": vec![json!({"pgn": "1. e4 *"}); 50]}).to_string();
    let reader = ReaderBuilder::new().max_game_bytes(40).from_reader(archive.as_bytes(), Format::Json).unwrap();
    assert_eq!(reader.games().map(Result::unwrap).count(), 50);
    for end in 11..60 {
        let found = outcomes(&archive.as_bytes()[..end], Format::Json);
        assert!(found.last().unwrap().contains("cut short"), "{end}: {found:?}");
    }
}

#[test]
fn json_that_holds_no_game_is_refused() {
    let others = [r#"{"error":"Not found"}"#, "{}", r#"[{"price":2},{"price":3}]"#, r#"{"game":{"id":1}}"#, "\"text\""];
    for json in others {
        let error = ReaderBuilder::new().from_reader(json.as_bytes(), Format::Json).unwrap_err();
        assert_eq!((error.code(), error.message()), (Code::NotPgn, "the JSON holds no game"), "{json}");
    }
    let mixed = outcomes(&b"{\"price\":2}\n{\"moves\":\"e4\"}\n"[..], Format::Json);
    assert!(mixed[0].starts_with("error: line 1: the object holds no game") && mixed[1] == "1. e4 *", "{mixed:?}");
}

#[test]
fn a_pgn_column_is_the_game_and_other_columns_add_what_it_lacks() {
    let last = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
    let pgn = "[White \"Ash\"]\n[Black \"?\"]\n[ECO \"B00\"]\n\n1. e4 {best} *";
    let row = json!({"PGN": pgn, "white": "Ash", "black": "Birch", "result": "1-0", "fen": last, "moves": "e4", "eco": "b00"});
    let expected = "[White \"Ash\"] [Black \"Birch\"] [ECO \"B00\"] 1. e4 {best} 1-0";
    assert_eq!(game_of(&row), expected.parse().unwrap());
    assert_eq!(outcomes(row.to_string().as_bytes(), Format::Json).len(), 1);

    let table = format!("pgn,fen\n1... e5,{last}\n\"[Event \"\"A\"\"]\n\n1. d4 *\",\n1. e4 * 1. d4 *,\n1. e5,\n");
    let found = outcomes(table.as_bytes(), Format::Csv);
    assert_eq!(found[..3], ["1... e5 *", "1. d4 *", "error: line 6: in `pgn`: the text holds more than one game"]);
    assert!(found[3].contains("illegal"), "{found:?}");
}

#[test]
fn a_winner_column_gives_a_missing_result() {
    let winners = [("White", "1-0"), ("black", "0-1"), ("Draw", "1/2-1/2"), ("birch", "0-1"), ("", "*"), ("NA", "*")];
    for (winner, result) in winners {
        let table = format!("white,black,winner,moves\nAsh,Birch,{winner},e4\n");
        assert_eq!(outcomes(table.as_bytes(), Format::Csv), [format!("1. e4 {result}")], "{winner}");
    }
    for (winner, result, fault) in [("white", "0-1", "contradicts the result"), ("Elm", "*", "is not white")] {
        let row = json!({"white": "Ash", "winner": winner, "result": result});
        let (game, found) = (game_of(&row), outcomes(row.to_string().as_bytes(), Format::Json));
        assert_eq!((game.outcome().as_str(), game.tag("Winner")), (result, Some(winner)));
        assert!(found[0].contains(fault), "{found:?}");
    }
}

#[test]
fn a_table_in_a_legacy_encoding_is_read_with_one_warning() {
    let table = b"white,black,moves\nM\xfcller,\xc3\x98rn,e4\nM\xfcller,Ash,d4\n";
    let game = open(table, Format::Csv).games().next().unwrap().unwrap();
    assert_eq!((game.tag("White"), game.tag("Black")), (Some("Müller"), Some("Ørn")));
    let found = outcomes(&table[..], Format::Csv);
    assert!(found.len() == 3 && found[0].contains("guessed to be windows-1252"), "{found:?}");
}
