use insta::assert_snapshot;

use crate::support::Folder;

const SUITE: &str = "\
# Two drills
6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 30 ; bm a1a8 + ; id one\0\r
4k3/8/8/8/8/8/4P3/4K4 w - -
4k3/8/8/8/8/8/4P3/4K3 w - - am e4; bm Qh5; id \"two\";
6k1/5ppp/8/8/8/8/8/R3K3 w Q - bm Ra8#; id \"one\"; fmvn 30;
";

const LESSON: &str = "[Event \"Pawns\"]\n[FEN \"8/8/4p3/3pP3/3P4/8/8/8 w - - 0 1\"]\n\n{A chain. [%csl Rd4]} *\n";

#[test]
fn every_command_reads_a_file_of_positions() {
    assert_snapshot!(Folder::new().with("suite.epd", SUITE).transcript(&[
        "count suite.epd",
        "check suite.epd",
        "convert suite.epd --columns line,id,best_moves,avoid_moves,final_fen",
        "convert suite.epd --to epd",
        "filter suite.epd --where 'id == \"two\"'",
        "show suite.epd --game 3",
    ]));
}

#[test]
fn lines_are_copied_in_place_but_not_turned_into_pgn() {
    let sound = SUITE.replace("4K4", "4K3");
    let folder = Folder::new().with("suite.epd", &sound);
    assert!(folder.run("fmt --in-place suite.epd").exits(2).stderr.contains("file of positions"));
    assert_eq!(folder.read("suite.epd"), sound);

    let lines: Vec<_> = sound.lines().skip(1).map(|line| line.trim_end_matches(['\0', '\r'])).collect();
    let folder = folder.with("suite.epd", lines.join("\n"));
    folder.run("dedupe suite.epd -o suite.epd").exits(0);
    assert_eq!(folder.read("suite.epd"), lines[..3].join("\n") + "\n");
    folder.run("sort suite.epd games.pgn --by line -o suite.epd").exits(0);
    assert_eq!(folder.run("count suite.epd").ok(), "6\n");
}

#[test]
fn games_and_tables_become_epd() {
    let folder = Folder::new()
        .with("a.pgn", "1. e4 c5 *")
        .with("a.csv", "fen,best_moves\n4k3/8/8/8/8/8/4P3/4K3 w - - 0 1,e4 e3\n");
    assert_snapshot!(folder.transcript(&[
        "convert a.pgn --to epd",
        "convert a.pgn --to epd --per move",
        "convert a.csv --to epd",
        "convert a.pgn --to epd --columns white",
    ]));
}

#[test]
fn a_draw_may_be_claimed() {
    let pgn = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *\n\n[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 99 80\"]\n\n80. Ra2 *\n\n1. e4 *";
    let claims = Folder::new().pipe("convert --columns game,draw_claim", pgn).ok();
    assert_eq!(claims, "game,draw_claim\n1,repetition\n2,fifty_moves\n3,\n");
}

#[test]
fn a_teaching_diagram_is_read_rewritten_and_drawn() {
    let folder = Folder::new().with("lesson.pgn", LESSON).with("moves.pgn", LESSON.replace('*', "1. exd6 *"));
    assert_snapshot!(folder.transcript(&["check lesson.pgn", "fmt lesson.pgn", "show lesson.pgn", "check moves.pgn"]));
    let json = folder.run("convert lesson.pgn --to jsonl").ok();
    assert_eq!(folder.pipe("convert --to pgn", json).ok(), folder.run("fmt lesson.pgn").ok());
    folder.run("fmt --in-place lesson.pgn").exits(0);
}

#[test]
fn positions_and_moves_are_typed_in_place_of_a_file() {
    assert_snapshot!(Folder::new().transcript(&[
        "fen '6k1/5ppp/8/8/8/8/8/R3K3 w KQ - bm Ra8#; fmvn 30;' Ra8",
        "fen '4k3/8/8/8/8/8/8/4K3/Qn w - - variant Crazyhouse' Q@e7",
        "fen '4k3/8/8/8/8/8/8/4K3 w - - id \"open'",
        "show 8/8/4p3/3pP3/3P4/8/8/8",
        "show '8/8/8/8/8/8/8/8 w - - 0 1'",
        "show '1. e4 c5 2. Nf3' --ply 2",
        "show '4k3/8/8/8/8/8/8/4K3/QPPn w - - variant Crazyhouse' Q@e7",
        "show e4 e5 Ke3",
    ]));
}

#[test]
fn lines_of_epd_follow_the_en_passant_rule() {
    let lines = Folder::new().pipe("convert --to epd --per move --en-passant legal", "1. e4 Nf6 2. e5 d5 *").ok();
    assert_eq!(lines.lines().map(|line| line.split(' ').nth(3).unwrap()).collect::<Vec<_>>(), ["-", "-", "-", "d6"]);
    Folder::new().run("fmt games.pgn -o games.html").exits(2);
}
