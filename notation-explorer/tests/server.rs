//! The explorer's answers over HTTP. Each test has a server of its own on loopback.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::{fs, thread};

use notation_explorer::Explore;
use serde_json::{Value, json};
use tempfile::TempDir;

struct Server {
    folder: TempDir,
    address: String,
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn new(pgn: &str) -> Server {
        Server::with(pgn, |explore, _| explore)
    }

    fn with(pgn: &str, change: impl FnOnce(Explore, &TempDir) -> Explore) -> Server {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("games.pgn");
        fs::write(&file, pgn).unwrap();
        let explorer = change(Explore { file, port: Some(0), ..Explore::default() }, &folder).start(&|_| {}).unwrap();
        let address = explorer.address().replace("http://", "").replace('/', "");
        thread::spawn(move || explorer.serve());
        Server { folder, address }
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("games.pgn")
    }

    fn connect(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // The server may refuse before it has read all.
        _ = stream.write_all(text.as_bytes());
        stream
    }

    /// `headers` have `\r\n` after each.
    fn send(&self, start: &str, headers: &str) -> Answer {
        let mut bytes = Vec::new();
        _ = self.connect(&format!("{start} HTTP/1.0\r\n{headers}\r\n")).read_to_end(&mut bytes);
        let (head, body) = str::from_utf8(&bytes).unwrap().split_once("\r\n\r\n").unwrap();
        Answer { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn get(&self, target: &str) -> Answer {
        self.send(&format!("GET {}", target.replace(' ', "+").replace('"', "%22").replace('<', "%3C")), HOST)
    }

    #[track_caller]
    fn json(&self, target: &str) -> Value {
        let answer = self.get(target);
        serde_json::from_str(&answer.body).unwrap_or_else(|_| panic!("{target}: {}", answer.body))
    }
}

const HOST: &str = "Host: 127.0.0.1\r\n";

fn game(white: &str, black: &str, [white_elo, black_elo]: [u32; 2], date: &str, movetext: &str) -> String {
    let ratings = format!("[WhiteElo \"{white_elo}\"]\n[BlackElo \"{black_elo}\"]");
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n{ratings}\n[Date \"{date}\"]\n\n{movetext}\n\n")
}

fn games() -> String {
    [
        game("Ash, Mira", "Birch, Tom", [2000, 2100], "2020.03.05", "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O {safe} 1-0"),
        game("Birch, Tom", "Ash,M", [2300, 2200], "2022.??.??", "1. Nf3 Nc6 2. e4 e5 3. Bb5 1/2-1/2"),
        game("Cedar", "Elm", [0, 0], "????.??.??", "1. e4 c5 0-1"),
        game("Cedar", "Ash, Mira", [2500, 2500], "2024.01.01", "1. e4 e5 2. Nf3 Nc6 3. d4 *"),
        game("Elm", "Cedar", [2600, 2600], "2024.01.02", "1. e4 e5 2. Nf3 Nc6 1/2-1/2"),
        game("Elm", "Birch, Tom", [2700, 2700], "2024.01.03", "1. e4 e5 2. Ke3 1-0"),
    ]
    .concat()
}

fn column(rows: &Value, name: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn masters_has_lichesss_form_and_counts_every_move_order() {
    let server = Server::new(&games());
    let answer = server.json("/masters?play=e2e4,e7e5,g1f3,b8c6");
    let ids = column(&answer["topGames"], "id");
    let first = json!({ "id": ids[0], "winner": null, "year": 2022, "month": null,
        "white": { "name": "Birch, Tom", "rating": 2300 }, "black": { "name": "Ash,M", "rating": 2200 } });
    let second = json!({ "id": ids[1], "winner": "white", "year": 2020, "month": "2020-03",
        "white": { "name": "Ash, Mira", "rating": 2000 }, "black": { "name": "Birch, Tom", "rating": 2100 } });
    let with_uci = |game: &Value, uci: &str| {
        let mut game = game.clone();
        game["uci"] = uci.into();
        game
    };
    let mut moves = answer["moves"].as_array().unwrap().clone();
    moves.sort_by_key(|row| row["san"].to_string());
    let expected = json!([
        { "uci": "f1b5", "san": "Bb5", "averageRating": 2300, "white": 0, "draws": 1, "black": 0, "game": first, "opening": null },
        { "uci": "f1c4", "san": "Bc4", "averageRating": 2000, "white": 1, "draws": 0, "black": 0, "game": second, "opening": null },
    ]);
    assert_eq!(Value::from(moves), expected);
    assert_eq!(answer["topGames"], json!([with_uci(&first, "f1b5"), with_uci(&second, "f1c4")]));
    assert_eq!([&answer["white"], &answer["draws"], &answer["black"]], [1, 1, 0]);

    let id = ids[1].as_str().unwrap();
    assert_eq!(id.len(), 8);
    for path in ["masters", "master"] {
        assert_eq!(server.get(&format!("/{path}/pgn/{id}")).body.trim(), games().split("\n\n[").next().unwrap());
    }
}

#[test]
fn masters_takes_lichesss_parameters() {
    let server = Server::new(&games());
    let sans = |query: &str| column(&server.json(&format!("/masters?{query}"))["moves"], "san");
    assert_eq!(sans("moves=1&speeds=blitz"), json!(["e4"]));
    assert_eq!(sans("since=2021&until=2022"), json!(["Nf3"]));
    assert_eq!(sans("fen=rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR_b_KQkq_-_0_1&play="), json!(["e5", "c5"]));
    let castling = "/masters?topGames=0&play=e2e4,e7e5,g1f3,b8c6,f1c4,f8c5";
    let answer = server.json(castling);
    assert_eq!((&answer["moves"][0]["uci"], &answer["topGames"]), (&json!("e1h1"), &json!([])));
    assert_eq!(answer["moves"][0]["game"]["year"], 2020);
    assert_eq!(server.json(&format!("{castling},e1h1")), server.json(&format!("{castling},e1g1")));
    // The best-rated game ends here, and the next takes its place.
    assert_eq!(column(&server.json("/masters?topGames=1&play=e2e4,e7e5,g1f3,b8c6")["topGames"], "year"), json!([2022]));
}

#[test]
fn filters_select_the_games_that_are_counted_listed_and_saved() {
    let server = Server::new(&games());
    for (filters, years) in [
        ("", json!([2024, 2024, 2022, 2020, null])),
        ("player=Mira Ash", json!([2024, 2022, 2020])),
        ("player=Mira Ash&color=black", json!([2024, 2022])),
        ("player=Birch; Elm&color=white", json!([2024, 2022])),
        ("min_elo=2200&max_elo=2500", json!([2024, 2022])),
        ("until=2022&where=plies < 6", json!([2022])),
        ("play=e2e4,c7c5", json!([null])),
        ("player=Nobody", json!([])),
    ] {
        let (answer, saved) =
            (server.json(&format!("/api/played?{filters}")), server.get(&format!("/games.pgn?{filters}")));
        assert_eq!(column(&answer["games"], "year"), years, "{filters}");
        let count = years.as_array().unwrap().len();
        assert_eq!(
            (&answer["total"]["games"], saved.body.matches("[White ").count()),
            (&json!(count), count),
            "{filters}"
        );
    }
    assert_eq!(server.json("/api/played?player=Mira Ash")["spellings"]["matched"], json!(["Ash, Mira", "Ash,M"]));
    assert_eq!(server.json("/api/played?player=Cedar")["spellings"]["matched"], json!(["Cedar"]));
}

#[test]
fn the_saved_games_are_the_listed_ones() {
    let server = Server::new(
        "[Event \"Repertoire\"]\n\n1. d4 (1. e4 e5) d5 *\n\n\
         [Event \"Notes\"]\n[White \"Ash\"]\n[Black \"Elm\"]\n\n1. d4 (1. e4 e5) d5 1-0\n\n\
         [Event \"Atomic\"]\n[Variant \"Atomic\"]\n\n1. e4 e5 1-0\n\n\
         [Event \"Played\"]\n\n1. e4 c5 0-1\n",
    );
    let saved = server.get("/games.pgn?play=e2e4").body;
    let events: Vec<_> = saved.lines().filter_map(|line| line.strip_prefix("[Event \"")?.strip_suffix("\"]")).collect();
    assert_eq!(events, ["Repertoire", "Played"]);
    assert_eq!(column(&server.json("/api/played?play=e2e4")["games"], "event"), json!(events));
}

#[test]
fn the_first_page_says_that_broken_games_are_left_out() {
    let server = Server::new(&games());
    assert_eq!(server.json("/api/played")["notes"], json!(["Left out: 1 broken game. `notation check` says why."]));
    assert_eq!(server.json("/api/played?play=e2e4")["notes"], json!([]));
}

#[test]
fn a_pasted_board_needs_no_other_fields() {
    let server = Server::new(&games());
    for (text, fen) in [("", "w - - 0 1"), (" b", "b - - 0 1"), (" w Q", "w Q - 0 1")] {
        let board = "4k3/8/8/8/8/8/8/R3K3";
        assert_eq!(server.json(&format!("/api/line?text={board}{text}"))["fen"], format!("{board} {fen}"));
    }
}

#[test]
fn pages_hold_each_game_once_with_the_best_rated_first() {
    let ratings = (0..30).map(|index| 1500 + index * 7 % 30);
    let server =
        Server::new(&ratings.map(|elo| game("Ash", "Elm", [elo; 2], "2024.01.01", "1. e4 1-0")).collect::<String>());
    let page = |number| server.json(&format!("/api/played?page={number}"))["games"].as_array().unwrap().clone();
    let listed: Vec<_> =
        [1, 2, 3, 4, 1000].into_iter().flat_map(page).map(|game| game["players"][0][1].clone()).collect();
    assert_eq!(listed, (1500..1530).rev().collect::<Vec<_>>());
}

#[test]
fn openings_are_named_by_a_book_or_by_the_tags_that_games_share() {
    let tagged = |eco, name, moves| format!("[ECO \"{eco}\"]\n[Opening \"{name}\"]\n\n{moves} 1-0\n\n").repeat(3);
    let pgn = tagged("B22", "Sicilian: Alapin", "1. e4 c5 2. c3 d5")
        + &tagged("B23", "Sicilian: Closed", "1. e4 c5 2. Nc3")
        + &tagged("C00", "?", "1. e4 e6 2. d4")
        + &tagged("C20", "Open Game", "1. e4 e5");
    let name = |server: &Server, moves: &str| server.json(&format!("/masters?play={moves}"))["opening"].clone();
    if notation_table::find_openings().is_none() {
        let server = Server::new(&pgn);
        assert_eq!(name(&server, "e2e4"), Value::Null);
        assert_eq!(name(&server, "e2e4,c7c5"), json!({ "eco": "", "name": "Sicilian" }));
        assert_eq!(name(&server, "e2e4,c7c5,c2c3,h7h5"), json!({ "eco": "B22", "name": "Sicilian: Alapin" }));
        assert_eq!(name(&server, "e2e4,e7e6"), json!({ "eco": "C00", "name": "C00" }));
    }
    let server = Server::with(&pgn, |explore, folder| {
        fs::write(folder.path().join("book.tsv"), "B20\tSicilian Defence\t1. e4 c5\n").unwrap();
        Explore { openings: Some(folder.path().join("book.tsv")), ..explore }
    });
    assert_eq!(name(&server, "e2e4,c7c5,c2c3"), json!({ "eco": "B20", "name": "Sicilian Defence" }));
    assert_eq!(server.json("/masters?play=e2e4")["moves"][0]["opening"]["eco"], "B20");
}

#[test]
fn typed_text_is_a_move_or_moves_a_fen_or_a_game() {
    let server = Server::new(&games());
    let fen = "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1";
    for (text, start, moves) in [
        ("c5", None, "e2e4 c7c5"),
        ("1... e7e5 2. Nf3", None, "e2e4 e7e5 g1f3"),
        ("1. d4 d5", None, "d2d4 d7d5"),
        ("c2c4,c7c5", None, "c2c4 c7c5"),
        (fen, Some(fen), ""),
        (&format!("[FEN \"{fen}\"] 1. O-O-O *"), Some(fen), "e1c1"),
    ] {
        let answer = server.json(&format!("/api/line?play=e2e4&text={text}"));
        assert_eq!((&answer["fen"], &answer["moves"]), (&json!(start), &moves.split_whitespace().collect()), "{text}");
    }
    assert_eq!(server.get("/api/line?play=e2e4&text=d4").status, 400);
}

#[test]
fn a_bad_request_is_refused_with_its_reason() {
    let server = Server::new(&games());
    for (target, status, reason) in [
        ("/masters?play=e2e5", 400, "cannot play `e2e5`"),
        ("/masters?play=e2e4,,%FF", 400, "cannot play"),
        ("/masters?fen=8/8", 400, "rank"),
        ("/masters?since=-1", 400, "`since` must be"),
        ("/masters?moves=99999999999999999999999", 400, "`moves` must be"),
        ("/masters?where=whte == 1", 400, "there is no column `whte`"),
        ("/games.pgn?where=plies <", 400, "plies <"),
        ("/api/played?page=1001", 400, "pages go from 1 to 1000"),
        ("/masters?player=Ash&color=red", 400, "white or black"),
        (&format!("/masters?where={}", "(".repeat(3000)), 400, "at most 2000 bytes"),
        (&format!("/masters?where={}", "(".repeat(2000)), 400, ""),
        (&format!("/masters?play={}e2e4", "g1f3,g8f6,f3g1,f6g8,".repeat(500)), 400, "at most 2000 plies"),
        ("/masters/pgn/00099000", 404, "no such game"),
        ("/masters/pgn/zzzzzzzzzzzzzzzz", 404, "no such game"),
        ("/masters/pgn/..%2Fgames.pgn", 404, "no such game"),
        ("/../games.pgn", 404, "no such address"),
        ("/games.pgn.index", 404, "no such address"),
    ] {
        let answer = server.get(target);
        assert!(answer.status == status && answer.body.contains(reason), "{target:.60}: {}", answer.body);
        assert!(answer.head.contains("text/plain") && answer.head.contains("nosniff"));
    }
    assert_eq!(server.send("POST /masters", HOST).status, 405);
    assert_eq!(server.send("GET /masters", &format!("{HOST}Content-Length: 9999999999\r\n")).status, 413);
    assert_eq!(server.send("GET /masters", &format!("{HOST}Cookie: {}\r\n", "a".repeat(70_000))).status, 431);
    assert_eq!(server.get("/masters").status, 200);
}

#[test]
fn another_site_reads_nothing_unless_it_is_named() {
    let allow_origin = vec!["https://Club.example:443/".into()];
    let server = Server::with(&games(), |explore, _| Explore { allow_origin, ..explore });
    for headers in ["", "Host: club.example\r\n", "Host: 127.0.0.1.club.example\r\n"] {
        assert_eq!(server.send("GET /masters", headers).status, 421, "{headers}");
    }
    let from = |start: &str, origin: &str| {
        let answer = server.send(start, &format!("{HOST}Origin: {origin}\r\nSec-Fetch-Site: cross-site\r\n"));
        (answer.status, answer.head.contains(&format!("access-control-allow-origin: {origin}\r\n")))
    };
    for start in ["GET /masters", "OPTIONS /masters", "GET /games.pgn"] {
        assert_eq!(from(start, "https://club.example"), (200, true));
        assert_eq!(from(start, "https://other.example"), (403, false));
        assert_eq!(from(start, "null"), (403, false));
    }
    assert_eq!(
        server.send("GET /", &format!("{HOST}Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n")).status,
        200
    );
}

#[test]
fn a_changed_file_gives_its_new_games_and_no_id_leads_to_another() {
    let server = Server::new(&games());
    let link = format!("/masters/pgn/{}", server.json("/masters?until=2020")["topGames"][0]["id"].as_str().unwrap());
    let added = game("Fir", "Elm", [1800; 2], "2025.01.01", "1. b3 1-0");
    fs::write(server.file(), games() + &added).unwrap();
    assert_eq!(column(&server.json("/masters?since=2025")["moves"], "san"), json!(["b3"]));
    assert!(server.get(&link).body.contains("{safe}"));
    fs::write(server.file(), added + &games()).unwrap();
    assert_eq!(server.get(&link).status, 404);
    fs::remove_file(server.file()).unwrap();
    assert_eq!(server.get("/masters").status, 503);
    fs::write(server.file(), "1. g3 0-1").unwrap();
    assert_eq!(column(&server.json("/masters")["moves"], "san"), json!(["g3"]));
}

#[test]
fn clients_that_stall_hold_up_no_other_and_a_change_of_the_file_breaks_a_download_off() {
    // More than the buffers of a connection hold, so that the server cannot finish a download that is not read.
    let pgn = format!("1. e4 {{{}}} 1-0\n\n", "word ".repeat(20_000)).repeat(160);
    let server = Server::new(&pgn);
    let _halves: Vec<_> = (0..100).map(|_| server.connect("GET /masters HTTP/1.1\r\nHo")).collect();
    let mut download = server.connect(&format!("GET /games.pgn HTTP/1.1\r\n{HOST}Connection: close\r\n\r\n"));
    download.read_exact(&mut [0; 1000]).unwrap();
    assert_eq!(server.json("/masters?topGames=0")["white"], 160);

    fs::File::options().append(true).open(server.file()).unwrap().write_all(b"1. d4 1-0\n").unwrap();
    let mut rest = Vec::new();
    _ = download.read_to_end(&mut rest);
    assert!(!rest.ends_with(b"\r\n0\r\n\r\n"));
}
