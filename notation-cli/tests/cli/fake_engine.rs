//! A small UCI engine, so that the tests need none installed. It is this test program, run again by a script.
//!
//! It counts material two plies deep, or as deep as it is told. The first move of a game can make it fail:
//! after `h3` it dies, after `a3` it never moves, after `b3` it plays an illegal move, and after `c3` it reports for ever
//! unless it is told to stop.

use std::fs::{self, File};
use std::io::{Write, stdin};
use std::os::unix::fs::PermissionsExt;
use std::{env, process};

use notation_core::{Move, Position, Role};

use crate::support::Folder;

const MATE: i32 = 100_000;

impl Folder {
    /// Adds the engine as `bin/stockfish`. It appends each command to `engine.log`, after its process's id.
    pub fn with_engine(self) -> Folder {
        let (program, log) = (env::current_exe().unwrap(), self.path("engine.log"));
        // With no `exec`, the engine is a child of the script, as engines in wrappers often are.
        let script = format!(
            "#!/bin/sh\nENGINE_LOG='{}' '{}' --exact fake_engine::serve --ignored --nocapture --quiet\n",
            log.display(),
            program.display()
        );
        let folder = self.with("script", script).with("bin/.keep", "").with("engine.log", "");
        // Another process makes the copy that is run. If this one did, a child that another test starts at that moment
        // could hold the file open for writing, and it would be too busy to run.
        assert!(
            process::Command::new("cp")
                .args(["script", "bin/stockfish"].map(|name| folder.path(name)))
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(folder.path("bin/stockfish"), fs::Permissions::from_mode(0o755)).unwrap();
        folder
    }
}

#[test]
#[ignore = "it is the engine that other tests run"]
fn serve() {
    let Some(log) = env::var_os("ENGINE_LOG") else { return };
    let mut log = File::options().append(true).open(log).unwrap();
    let (mut position, mut first_move, mut lines, mut is_chess960) = (Position::new(), String::new(), 1, false);
    for command in stdin().lines().map(Result::unwrap) {
        log.write_all(format!("{} {command}\n", process::id()).as_bytes()).unwrap();
        match (&command.split(' ').collect::<Vec<_>>()[..], &*first_move) {
            (["uci"], _) => println!(
                "\nid name Fake\noption name Hash type spin default 16 min 1 max 1024\n\
                 option name MultiPV type spin default 1 min 1 max 9\n\
                 option name UCI_Chess960 type check default false\nuciok"
            ),
            (["isready"], _) => println!("readyok"),
            (["setoption", "name", "MultiPV", "value", value], _) => lines = value.parse().unwrap(),
            (["setoption", "name", "UCI_Chess960", "value", value], _) => is_chess960 = *value == "true",
            (["position", ..], _) => {
                let (start, moves) = command.split_once(" moves ").unwrap_or((&command, ""));
                position = start.strip_prefix("position fen ").map_or(Position::new(), |fen| fen.parse().unwrap());
                assert_eq!(position.is_chess960(), is_chess960);
                moves.split_whitespace().for_each(|uci| _ = position.play(uci).unwrap());
                first_move = moves.chars().take(4).collect();
            }
            (["go", ..], "h2h3") => {
                eprintln!("out of cheese");
                process::exit(3);
            }
            (["go", ..], "a2a3") => {}
            (["go", ..], "b2b3") => println!("info score cp 0\nbestmove a1h8"),
            (["go", ..], "c2c3") => println!("info depth 99 nodes 999999999 score cp 0"),
            (["go", "depth", depth], _) => answer(&position, depth.parse().unwrap(), lines),
            (["go" | "stop", ..], _) => answer(&position, 2, lines),
            (["quit"], _) => return,
            _ => {}
        }
    }
}

fn answer(position: &Position, depth: u32, lines: usize) {
    let mut choices = choices(position, depth.clamp(2, 3));
    choices.sort_by_key(|(score, _)| -score);
    let text =
        |moves: &[Move]| moves.iter().map(|&played| position.uci(played).to_string()).collect::<Vec<_>>().join(" ");
    for (rank, (score, moves)) in (1..=lines).zip(&choices) {
        let score = match score.abs() > MATE / 2 {
            true => format!("mate {}", score.signum() * (MATE - score.abs() + 1) / 2),
            false => format!("cp {score}"),
        };
        println!("info depth {depth} multipv {rank} score {score} nodes 100 pv {}", text(moves));
    }
    println!("bestmove {}", text(&choices[0].1[..1]));
}

/// Each legal move, with its score for the mover and its line.
fn choices(position: &Position, depth: u32) -> Vec<(i32, Vec<Move>)> {
    let choice = |played: Move| {
        let mut after = position.clone();
        after.play_move(played).unwrap();
        let gain = match played.captured() {
            Some(Role::Queen) => 900,
            Some(Role::Rook) => 500,
            Some(Role::Pawn) => 100,
            other => other.map_or(0, |_| 300),
        };
        let reply =
            (depth > 1).then(|| choices(&after, depth - 1).into_iter().min_by_key(|(score, _)| -score)).flatten();
        match reply {
            _ if after.is_checkmate() => (MATE - 1, vec![played]),
            Some((score, line)) if score.abs() > MATE / 2 => (score.signum() - score, [vec![played], line].concat()),
            Some((score, line)) => (gain - score, [vec![played], line].concat()),
            None => (gain, vec![played]),
        }
    };
    position.legal_moves().into_iter().map(choice).collect()
}
