//! `puzzles`, with the engine of `fake_engine`, and what makes a puzzle sound.

use crate::analyse::TRAP;
use crate::support::Folder;

pub const TABLE: &str = "PuzzleId,FEN,Moves,Rating,Themes\n\
    ab12C,6k1/4rppp/8/8/8/8/5PPP/R5K1 b - - 0 30,e7e6 a1a8 e6e8 a8e8,812,backRankMate mateIn2\n\
    cd34E,r2k4/8/8/1N6/8/8/8/4K3 b - - 0 1,d8e8 b5c7 e8d7 c7a8,1105,fork short\n\
    ef56G,r2k4/8/8/1N6/8/8/8/5K2 b - - 0 1,d8e8 b5c7 e8d7 c7a8,2010,fork short\n";

fn solutions(folder: &Folder, arguments: &str) -> String {
    let epd = folder.run(&format!("puzzles --to epd {arguments}")).ok();
    folder.pipe("convert --from epd --columns pv --no-header", epd).ok().trim().replace('\n', ", ")
}

#[test]
fn a_missed_chance_is_one_puzzle_of_the_player_who_missed_it() {
    let folder = Folder::new().with_engine().with("in.pgn", TRAP.repeat(2));
    let run = |arguments| format!("puzzles in.pgn {arguments}");
    let commands = ["--player Ash", "--to epd", "--player Birch"].map(run);
    insta::assert_snapshot!(folder.transcript(&commands.each_ref().map(String::as_str)));
    folder.run(&run("-o found.pgn")).ok();
    // They are ready puzzles now, which need no engine.
    let sheet = folder.run("puzzles found.pgn --to html --piece-style en").ok();
    assert!(sheet.contains("White to move and mate in 1") && sheet.contains("was played"));
}

#[test]
fn a_solution_goes_on_while_there_is_one_good_move() {
    let missed = |fen: &str, san: &str| format!("[FEN \"{fen} w - - 0 1\"] {{[%eval 9]}} 1. {san} {{[%eval 0]}} *\n\n");
    let two_mates = missed("6k1/5ppp/8/8/8/8/8/RR2K3", "Ke2");
    let mate_in_two = missed("6k1/5ppp/4r3/8/8/8/5PPP/R5K1", "h3");
    let hanging_queen = missed("6k1/5ppp/8/3q4/8/2N5/5PPP/4K3", "h3");
    let folder = Folder::new().with_engine().with("in.pgn", two_mates + &mate_in_two + &hanging_queen);
    assert_eq!(solutions(&folder, "in.pgn --depth 3"), "Ra8+ Re8 Rxe8#, Nxd5");
}

#[test]
fn lichess_s_table_is_picked_by_rating_and_theme_with_no_engine() {
    let folder = Folder::new().with("table.csv", TABLE);
    insta::assert_snapshot!(folder.transcript(&[
        "puzzles table.csv --rating 800..1200 --to epd",
        "puzzles table.csv --rating 1500.. --theme mate,FORK --to epd",
        "puzzles table.csv --theme 'a|b'",
        "puzzles table.csv -o sheet.csv",
    ]));
    let sheet = folder.run("puzzles table.csv --theme mateIn2 --to html").ok();
    assert!(sheet.contains("White to move and mate in 2") && !sheet.contains("Puzzle 2"));
}

#[test]
fn an_unsound_line_is_an_error_and_not_on_the_page() {
    let board = "6k1/5ppp/4r3/8/8/8/5PPP/R5K1 w - -";
    let tasks = ["bm Rb8;", "bm Ra7; am Ra7;", "bm Ra7; dm 2;", "dm 1;", "dm soon;", "pv Ra8+ Kh8;"];
    let unsound: String = tasks.iter().map(|task| format!("{board} {task} id \"unsound\";\n")).collect();
    let folder = Folder::new().with("week.epd", format!("{unsound}{board} bm Ra8+; dm 2;\n{board} am Kh1;\n"));
    let [sheet, page] =
        ["puzzles", "convert"].map(|command| folder.run(&format!("{command} week.epd --to html")).exits(1));
    for html in [&sheet.stdout, &page.stdout] {
        assert!(html.contains("and mate in 2") && html.contains("and avoid Kh1") && !html.contains("unsound"));
    }
    assert_eq!(page.stderr.matches("error").count(), tasks.len());
    insta::assert_snapshot!(sheet.stderr);
}

#[test]
fn the_engine_solves_a_bare_position_and_checks_a_given_solution() {
    let board = "6k1/5ppp/8/3q4/8/2N5/5PPP/4K3 w - -";
    let folder = Folder::new().with_engine().with("bare.epd", format!("{board}\n"));
    assert_eq!(solutions(&folder, "bare.epd"), "Nxd5");
    let folder = folder.with("wrong.epd", format!("{board} bm g3;\n4k3/8/8/8/8/8/4P3/4K3 w - -\n"));
    let run = folder.run("puzzles wrong.epd --depth 2").exits(1);
    assert!(
        run.stderr.contains("g3 is a blunder") && run.stderr.contains("no one clearly best move"),
        "{}",
        run.stderr
    );
    assert_eq!(run.stdout, "");
}

#[test]
fn a_mistake_with_several_answers_is_counted_and_kept_on_request() {
    let two_mates = "[FEN \"6k1/5ppp/8/8/8/8/8/RR2K3 w - - 0 1\"] {[%eval 9]} 1. Ke2 {[%eval 0]} *\n";
    let folder = Folder::new().with_engine().with("in.pgn", two_mates).with("old.html", "last week's");
    assert!(folder.run("puzzles in.pgn -o old.html").exits(2).stderr.contains("left out 1 mistake"));
    assert_eq!(folder.read("old.html"), "last week's");
    let sheet = folder.run("puzzles in.pgn --all-mistakes --to html --piece-style en").ok();
    assert!(sheet.contains("White to move and avoid Ke2") && sheet.contains("Better is"), "{sheet}");
}
