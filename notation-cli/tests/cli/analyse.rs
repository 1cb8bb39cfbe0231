//! `analyse`, with the engine of `fake_engine`.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, MESSY, Run};

pub const TRAP: &str =
    "[White \"Ash\"]\n[Black \"Birch\"]\n\n1. e4 {my note} e5 (1... c5 $1) 2. Bc4 Nc6 3. Qf3 d6 4. d3 *\n\n";

fn folder(pgn: &str) -> Folder {
    Folder::new().with_engine().with("in.pgn", pgn)
}

fn analyse(folder: &Folder, arguments: &str) -> Run {
    folder.run(&format!("analyse {arguments}"))
}

fn games(first_moves: &str) -> String {
    first_moves.split(' ').map(|san| format!("[White \"{san}\"]\n\n1. {san} e5 *\n\n")).collect()
}

fn evaluated(folder: &Folder, file: &str) -> String {
    folder.run(&format!("convert {file} --columns white --where has_evals --no-header")).ok().trim().replace('\n', " ")
}

/// The commands that the engines got, and how many processes they were.
fn log(folder: &Folder) -> (Vec<String>, usize) {
    let log = folder.read("engine.log");
    let commands: Vec<_> = log.lines().map(|line| line.split_once(' ').unwrap().1.to_owned()).collect();
    let started = commands.iter().filter(|command| *command == "uci").count();
    (commands, started)
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    while !is_so() {
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A killed engine's orphan may stay a zombie where nothing reaps it, as in a container.
fn wait_for_engines_to_end(folder: &Folder) {
    for line in folder.read("engine.log").lines().filter(|line| line.ends_with(" uci")) {
        let id = line.trim_end_matches(" uci");
        let Ok(_) = Command::new("ps").arg("-p").arg(id).output() else { return };
        let state = || Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
        wait_until(|| matches!(state().trim_ascii(), [] | [b'Z', ..]));
    }
}

#[test]
fn a_game_gains_evaluations_glyphs_and_better_lines() {
    let set_up = "[FEN \"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 30\"]\n\n30. Ra7! (30. Ra8#) Kh8 {oh} 31. Ra8# 1-0\n";
    let folder = folder(&format!("% my games\n\n{TRAP}{set_up}"));
    insta::assert_snapshot!(analyse(&folder, "in.pgn"));
    assert!(log(&folder).0.contains(&"position startpos moves e2e4 e7e5 f1c4".into()));
}

#[test]
fn a_second_run_changes_nothing_and_needs_no_engine() {
    let lichess = "[White \"Elm\"]\n\n1. f3 { [%eval -0.7] } e5 { [%eval -0.6] } 2. g4?? { [%eval #-1] } Qh4# 0-1\n\n";
    let folder = folder(&format!("{TRAP}{lichess}"));
    let once = analyse(&folder, "in.pgn").ok();
    assert!(once.ends_with(lichess));
    assert_eq!(folder.pipe("analyse --engine nowhere", &once).ok(), once);
}

#[test]
fn only_the_moves_without_an_evaluation_get_one() {
    let folder = folder("1. e4 {[%eval 0.25]} e5 2. d3 {[%eval soon]} d6 {+0.31/18 1.2s} *");
    let movetext = analyse(&folder, "in.pgn").ok().split("\n\n").nth(1).unwrap().replace('\n', " ");
    let notes: Vec<_> = movetext.split(['{', '}']).skip(1).step_by(2).collect();
    assert_eq!(notes, ["[%eval 0.25]", "[%eval 0.00]", "[%eval soon]", "[%eval 0.00]", "+0.31/18 1.2s"]);
    let turned = folder.with("in.pgn", "1. e4 {[%eval 0.2]} e5 {[%eval -0.2]} 2. d3 *");
    assert!(analyse(&turned, "in.pgn --mover-evals").exits(2).stderr.contains("from the mover's side"));
}

#[test]
fn the_output_is_the_same_for_any_number_of_engines() {
    let folder = folder(&format!("{TRAP}{}{MESSY}{}", games("e4 h3 d4"), games("Nf3 b3 g3")));
    let [one, three] = [1, 3].map(|threads| analyse(&folder, &format!("in.pgn --threads {threads}")).exits(1));
    assert_eq!((one.stdout, one.stderr), (three.stdout, three.stderr));
}

#[test]
fn an_engine_that_fails_costs_that_game_and_is_started_again() {
    let folder = folder(&games("e4 h3 d4 a3 c4 b3 c3 g3"));
    let run = analyse(&folder, "in.pgn -o in.pgn --threads 1 --engine-timeout 3 --engine-option hash=64").exits(1);
    insta::assert_snapshot!(run.stderr);
    assert_eq!(evaluated(&folder, "in.pgn"), "e4 d4 c4 c3 g3");
    assert!(["h3", "a3", "b3"].iter().all(|san| folder.read("in.pgn").contains(&games(san))));
    let (commands, started) = log(&folder);
    assert_eq!((started, commands.iter().filter(|line| *line == "setoption name Hash value 64").count()), (4, 4));
    wait_for_engines_to_end(&folder);
}

#[test]
fn a_stopped_run_keeps_what_is_done_and_loses_nothing() {
    // In a background job SIGINT is ignored, and a child inherits that unless its parent has a handler.
    signal_hook::flag::register_conditional_default(Signal::INT.as_raw(), Arc::new(true.into())).unwrap();
    for signal in [Signal::INT, Signal::TERM] {
        let pgn = format!("Club night\n\n{}", games("e4 d4 a3 c4"));
        let folder = folder(&pgn);
        let child = folder
            .command("analyse in.pgn -o in.pgn --engine bin/stockfish -j 1 --engine-timeout 9999")
            .spawn()
            .unwrap();
        wait_until(|| folder.read("engine.log").contains("moves a2a3"));
        kill_process(Pid::from_child(&child), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal.as_raw()));
        assert!(String::from_utf8_lossy(&output.stderr).contains("stopped with 2 to go"));
        assert_eq!(evaluated(&folder, "in.pgn"), "e4 d4");
        assert!(folder.read("in.pgn").starts_with("Club night") && folder.read("in.pgn").ends_with(&games("a3 c4")));
        assert_eq!(folder.list("."), ["bin", "engine.log", "games.pgn", "in.pgn", "script"]);
        wait_for_engines_to_end(&folder);
    }
}

#[test]
fn a_stopped_search_for_puzzles_leaves_an_older_sheet() {
    let folder = folder(&format!("{TRAP}{}", games("a3"))).with("sheet.html", "older");
    let child = folder
        .command("puzzles in.pgn -o sheet.html --engine bin/stockfish -j 1 --engine-timeout 9999")
        .spawn()
        .unwrap();
    wait_until(|| folder.read("engine.log").contains("moves a2a3"));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    child.wait_with_output().unwrap();
    assert_eq!(folder.read("sheet.html"), "older");
}

#[test]
fn the_same_command_goes_on_from_an_unfinished_output() {
    let folder = folder(&games("e4 d4 c4"));
    let done = analyse(&folder, "in.pgn --limit 2").ok().replace("0.00", "0.07");
    // The second game has gained a note since, which needs no new search.
    let folder = folder.with("in.pgn", games("e4 d4 c4").replace("d4 e5", "d4 {new} e5"));
    let kept = |folder: &Folder, flags| {
        analyse(folder, &format!("in.pgn -o out.pgn {flags}")).ok();
        assert!(evaluated(folder, "out.pgn") == "e4 d4 c4" && folder.read("out.pgn").contains("{new}"));
        folder.read("out.pgn").split("[Event").map(|game| game.contains("0.07")).skip(1).collect::<Vec<_>>()
    };
    let unfinished = done + &games("c4");
    let folder = folder.with("out.pgn", &unfinished);
    assert_eq!(kept(&folder, ""), [true, true, false]);
    assert_eq!(kept(&folder, ""), [false; 3], "a finished output is made anew");
    assert_eq!(kept(&folder.with("out.pgn", &unfinished), "--overwrite"), [false; 3]);
}

#[test]
fn an_older_output_is_replaced_only_if_the_input_has_all_but_its_analysis() {
    let folder = folder(&format!("{TRAP}{}", games("c4")));
    let done = analyse(&folder, "in.pgn --limit 1").ok();
    let unfinished = done.clone() + &games("c4");
    for (older, flags, game) in [
        (unfinished.replace("note", "later note"), "", 1),
        (done.clone() + &games("c4").replace("e5", "e5 $1"), "", 2),
        (unfinished.clone() + &games("d4"), "", 3),
        (unfinished.clone(), "--white c4", 1),
        (unfinished.clone(), "--limit 1", 2),
        (done.clone() + &games("c4").replace("e5", "e5 {mine} 2. Ke3"), "", 2),
        (done.clone() + &games("c4").replace("e5", "e5 {mine"), "", 2),
        (done, "--player Nobody", 1),
    ] {
        let folder = self::folder(&folder.read("in.pgn")).with("out.pgn", &older);
        let run = analyse(&folder, &format!("in.pgn -o out.pgn {flags}")).exits(2);
        assert!(run.stderr.contains(&format!("its game {game} ")), "{}", run.stderr);
        assert_eq!((folder.read("out.pgn"), log(&folder).1), (older, 0));
        analyse(&folder, "in.pgn -o out.pgn --overwrite").ok();
    }
    let whole = analyse(&folder, "in.pgn").ok();
    let folder = folder.with("out.pgn", unfinished);
    assert!(analyse(&folder, "in.pgn -o out.pgn").stderr.contains("kept 1"));
    assert_eq!(folder.read("out.pgn"), whole);
}

#[test]
fn the_broken_games_of_the_input_do_not_bar_a_second_run() {
    let folder = folder(&format!("{TRAP}{MESSY}"));
    let [first, second] = [1, 2].map(|_| (analyse(&folder, "in.pgn -o out.pgn").exits(1), folder.read("out.pgn")).1);
    assert_eq!(first, second);
}

#[test]
fn a_variant_that_the_engine_lacks_leaves_an_output_finished() {
    let folder = folder(&format!("{}[Variant \"Atomic\"]\n\n1. e4 *\n", games("e4")));
    for _ in 0..2 {
        assert!(analyse(&folder, "in.pgn -o out.pgn").exits(1).stderr.contains("analysed 1 game"));
    }
}

#[test]
fn a_game_that_the_engine_fails_on_keeps_its_older_analysis() {
    let folder =
        folder(&games("e4 h3")).with("out.pgn", "[White \"h3\"]\n\n1. h3 {[%eval 0.07]} e5 {[%eval 0.07]} *\n");
    analyse(&folder, "in.pgn -o out.pgn").exits(1);
    assert_eq!((&*evaluated(&folder, "out.pgn"), folder.read("out.pgn").matches("0.07").count()), ("e4 h3", 2));
}

#[test]
fn every_game_of_the_output_has_english_letters() {
    let folder = folder("1. e4 e5 2. Sf3 *\n\n1. Sf3 {[%eval 0.1]} *\n");
    assert_eq!(analyse(&folder, "in.pgn --pieces de").ok().matches("Nf3").count(), 2);
}

#[test]
fn a_name_of_the_other_format_is_refused_before_any_search() {
    let folder = folder(TRAP).with("in.epd", "4k3/8/8/8/8/8/8/R3K3 w - -\n");
    for command in ["analyse in.pgn -o out.epd", "analyse in.epd -o out.pgn", "fmt in.epd -o out.epd"] {
        assert!(folder.run(command).exits(2).stderr.contains("this output is"), "{command}");
    }
    assert_eq!(log(&folder).1, 0);
}

#[test]
fn a_line_with_another_predicted_move_counts_the_same_each_time() {
    let folder = folder("").with("in.epd", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; pm Ra2;\n");
    for _ in 0..2 {
        assert!(analyse(&folder, "in.epd -o in.epd").stderr.contains("solved 1 of 1"));
    }
}

#[test]
fn a_selection_is_written_alone_unless_it_replaces_its_input() {
    let folder = folder(&games("e4 d4 c4"));
    analyse(&folder, "in.pgn --white d4 -o out.pgn").ok();
    analyse(&folder, "in.pgn --skip 1 --limit 1 -o in.pgn").ok();
    assert_eq!(folder.read("in.pgn"), games("e4") + &folder.read("out.pgn") + &games("c4"));
}

#[test]
fn broken_games_and_other_text_stay_in_a_file_that_is_replaced() {
    let folder = folder(MESSY);
    analyse(&folder, "in.pgn -o in.pgn").exits(1);
    assert!(["Club night", "3. Nd2 *", "{never closed"].iter().all(|text| folder.read("in.pgn").contains(text)));
    assert_eq!(folder.read("in.pgn").matches("[%eval #0]").count(), 1);
}

#[test]
fn what_cannot_be_replaced_is_refused_before_any_search() {
    let folder = folder(TRAP).with("old.pgn", b"[White \"M\xfcller\"]\n\n1. e4 *\n").with("rows.csv", "moves\ne4\n");
    for arguments in
        ["old.pgn -o old.pgn", "in.pgn -o in.pgn --shard 1/2", "in.pgn -o in.pgn --pieces de", "rows.csv -o rows.csv"]
    {
        assert!(analyse(&folder, arguments).exits(2).stderr.contains("is left as it was"), "{arguments}");
    }
    assert_eq!(log(&folder).1, 0);
}

#[test]
fn chess960_is_played_and_another_variant_costs_its_game() {
    let folder = folder(&format!(
        "[White \"960\"] [Variant \"Chess960\"] [FEN \"4k3/8/8/8/8/8/8/1K4R1 w K - 0 1\"] 1. O-O Kd7 *\n\n\
         [Variant \"Atomic\"] 1. e4 *\n\n[Variant \"Duck\"] 1. e4 *\n\n{}",
        games("e4")
    ));
    let run = analyse(&folder, "in.pgn -o out.pgn -j 1").exits(1);
    assert!(run.stderr.contains("the engine does not play Atomic") && run.stderr.contains("game 3"), "{}", run.stderr);
    assert_eq!((evaluated(&folder, "out.pgn"), log(&folder).1), ("960 e4".into(), 1));
}

#[test]
fn no_text_of_a_game_reaches_the_engine() {
    let folder =
        folder("[White \"quit\"] [FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"] {\nquit\n} 1. Ra2 {\ngo infinite\n} *");
    analyse(&folder, "in.pgn --nodes 7").ok();
    let start = "position fen 4k3/8/8/8/8/8/8/R3K3 w - - 0 1";
    let searches = [&format!("{start} moves a1a2"), "go nodes 7", start, "go nodes 7"];
    assert_eq!(log(&folder).0, [&["uci", "isready", "ucinewgame", "isready"][..], &searches, &["quit"]].concat());
}

#[test]
fn a_wrong_engine_or_option_stops_the_command() {
    let folder = folder(TRAP);
    let missing = folder.command("analyse in.pgn -o out.pgn").env("PATH", "").output().unwrap();
    assert!(
        String::from_utf8_lossy(&missing.stderr).contains("apt install stockfish") && !folder.path("out.pgn").exists()
    );
    let with = |option| format!("analyse in.pgn --engine-option {option}");
    let commands = ["Hsah=1", "Hash=0", "MultiPV=2"].map(with);
    insta::assert_snapshot!(folder.transcript(&commands.each_ref().map(String::as_str)));
}

#[test]
fn a_test_suite_gains_operations_and_is_counted() {
    let board = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
    let lines = ["; bm a1a8 ; id one", "bm Ra7; ce 12;", "dm 1;", "am Ra8#; pv Ra7 h6;", "bm Rb8;", ""];
    let folder = folder("")
        .with("suite.epd", lines.iter().fold("# mine\n".to_owned(), |all, line| format!("{all}{board} {line}\n")));
    let first = analyse(&folder, "suite.epd -o suite.epd").exits(1);
    let once = folder.read("suite.epd");
    insta::assert_snapshot!(format!("{first}{once}"));
    assert!(analyse(&folder, "suite.epd -o suite.epd").stderr.contains("solved 2 of 4"));
    assert_eq!(folder.read("suite.epd"), once);
}
