//! From PGN to tables and JSON.

use insta::assert_snapshot;

use crate::support::{Folder, GAMES, MESSY};

#[test]
fn to_csv_and_tsv() {
    assert_snapshot!(Folder::new().transcript(&[
        "convert games.pgn",
        "convert games.pgn --to tsv --columns White,white_elo,tag:Date,clocks,evals --limit 1",
        "convert games.pgn --columns white_elo",
        "convert games.pgn --columns white,movetext --skip 2",
    ]));
}

#[test]
fn to_json_rows() {
    assert_snapshot!(Folder::new().transcript(&[
        "convert games.pgn --to jsonl --columns white,white_elo,date,round,has_evals,uci_moves,clocks,other_tags",
        "convert games.pgn --to json --columns file,game,line,year,speed,winner,min_elo,elo_diff,plies,ending",
        "convert games.pgn --to json --columns white --limit 0",
    ]));
}

#[test]
fn to_json_trees() {
    let commands = ["convert games.pgn --to jsonl", "convert games.pgn --to json --skip 2"];
    assert_snapshot!(Folder::new().transcript(&commands));
}

#[test]
fn to_a_row_for_each_move() {
    assert_snapshot!(Folder::new().transcript(&[
        "convert games.pgn --per move --limit 1",
        "convert games.pgn --per move --skip 2 --to jsonl --columns result,san,piece,capture,check,nags,comment",
    ]));
}

#[test]
fn to_pgn() {
    assert_snapshot!(Folder::new().with("messy.pgn", MESSY).run("convert messy.pgn --to pgn"));
}

#[test]
fn a_game_is_broken_only_for_the_columns_that_need_its_moves() {
    assert_snapshot!(Folder::new().with("messy.pgn", MESSY).transcript(&[
        "convert messy.pgn --columns game,white,date,white_elo",
        "convert messy.pgn --columns game,plies",
        "convert messy.pgn --columns game,moves",
        "convert messy.pgn --columns game,moves --quiet",
    ]));
}

#[test]
fn mistakes_in_the_arguments() {
    assert_snapshot!(Folder::new().transcript(&[
        "convert games.pgn --columns whte,opening --limit 1",
        "convert games.pgn --columns san",
        "convert games.pgn --columns white,white",
        "convert games.pgn --to pgn --columns white",
        "convert games.pgn -o games.txt",
        "convert games.pgn -o games.csv.xz --to csv",
        "filter games.pgn -o games.csv",
    ]));
}

#[test]
fn time_spent_counts_increments_and_new_periods() {
    let spent = |tags: &str, clocks: [&str; 6]| {
        let moves = ["1. e4", "e5", "2. Nf3", "Nc6", "3. Bb5", "a6"].iter().zip(clocks);
        let moves: String = moves.map(|(san, clock)| format!("{san} {{[%clk {clock}]}} ")).collect();
        let table = Folder::new().pipe("convert --per move --columns time_spent", format!("{tags}\n{moves}*")).ok();
        table.lines().skip(1).collect::<Vec<_>>().join(" ")
    };
    let tenths = ["0:02:00.9", "0:01:58", "0:01:50", "0:01:58.5", "0:01:51", "0:05:00"];
    assert_eq!(spent("[TimeControl \"120+1\"]", tenths), "0.1 3.0 11.9 0.5 0.0 \"\"");
    let periods = ["0:09:00", "0:09:30", "0:13:00", "0:14:00", "0:12:00", "0:13:50"];
    assert_eq!(spent("[TimeControl \"2/600:300\"]", periods), "60.0 30.0 60.0 30.0 60.0 10.0");
    let berserk = ["0:01:30", "0:03:00", "0:01:28", "0:03:01", "0:01:25", "0:03:00"];
    let lichess = "[Site \"https://lichess.org/a\"]\n[TimeControl \"180+2\"]";
    assert_eq!(spent(lichess, berserk), "0.0 0.0 2.0 1.0 3.0 3.0");
}

#[test]
fn a_formula_is_guarded_once_and_unguarded_on_the_way_back() {
    let folder = Folder::new().with("f.pgn", "[White \"=1+1\"]\n[Black \"@A;B\"]\n[WhiteRatingDiff \"-5\"]\n\n*\n");
    let guarded = folder.run("convert f.pgn --columns white,black,white_rating_diff").exits(0);
    assert_eq!(guarded.stdout, "white,black,white_rating_diff\n'=1+1,\"'@A;B\",-5\n");
    assert_eq!(guarded.stderr.matches("--raw-cells").count(), 1);
    assert_eq!(folder.pipe("convert --to pgn", &guarded.stdout).ok(), folder.run("fmt f.pgn").ok());

    let raw = folder.run("convert f.pgn --columns white --raw-cells").exits(0);
    assert_eq!((&*raw.stdout, &*raw.stderr), ("white\n=1+1\n", ""));
    assert!(folder.pipe("convert --to pgn --raw-cells", &guarded.stdout).ok().contains("[White \"'=1+1\"]"));
}

#[test]
fn a_folder_means_the_pgn_files_under_it_in_order() {
    let folder = Folder::new().with("in/b/2.PGN", "1. d4 *").with("in/a.pgn", "1. e4 *").with("in/notes.txt", "hello");
    let table = folder.with("in/.hidden.pgn", GAMES).run("convert in --columns file,game,moves").ok();
    assert_eq!(table.replace('\\', "/"), "file,game,moves\nin/a.pgn,1,e4\nin/b/2.PGN,1,d4\n");
}

#[test]
fn the_reading_flags_reach_the_reader() {
    let folder = Folder::new();
    let german = "1. Sf3 (1. e4 (1. d4)) d5 *";
    assert_eq!(folder.pipe("convert --columns moves --pieces de", german).ok(), "moves\nNf3 d5\n");
    assert!(folder.pipe("convert --columns moves", german).exits(1).stderr.contains("--pieces de"));
    assert!(folder.pipe("fmt --pieces de --max-depth 1", german).exits(1).stderr.contains("more than 1 deep"));
    let czech = b"[White \"Dvo\xf8\xe1k\"]\n\n*";
    assert_eq!(folder.pipe("convert --columns white --encoding cp1250", czech).ok(), "white\nDvořák\n");
    assert_eq!(folder.run("convert games.pgn --columns game --max-game-size 400").exits(1).stdout, "game\n2\n3\n");
}

#[test]
fn commands_with_no_break_spaces_keep_their_values() {
    let game = "1. e4 {[%eval 0.3] [%clk 0:03:00]} e5 {[%clk  0:02:59 ] [%eval #2]} *".replace(' ', "\u{a0}");
    assert_eq!(Folder::new().pipe("convert --columns clocks,evals", game).ok(), "clocks,evals\n180.0 179.0,0.30 #2\n");
}

#[test]
fn the_closing_line_counts_warnings_by_code() {
    let pgn = "[WhiteElo \"high\"]\n\n1. g1f3 g8f6 *\n\n".repeat(12) + "[Date \"2024-03-05\"]\n\n1. g1f3 *\n";
    let run = Folder::new().pipe("convert --to csv --columns white_elo,date,moves", pgn);
    let closing = "2 more warnings not shown (2 bad-value), \
        13 games had non-standard syntax (13 nonstandard-move, 1 nonstandard-value)";
    assert!(run.stderr.contains(closing), "{}", run.stderr);
}
