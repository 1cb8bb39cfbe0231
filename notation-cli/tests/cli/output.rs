//! Output appears whole or not at all.

use std::io::Read;

use crate::support::{Folder, numbered_games};

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new().with("many.pgn", numbered_games(2000).replace("1. e4", "1. e2e4"));
    for command in ["filter", "fmt", "convert --per move", "check --all", "check --json"] {
        let mut child = folder.command(&format!("{command} many.pgn")).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{command}");
    }
}

#[test]
fn a_run_that_fails_leaves_the_old_output() {
    let folder = Folder::new().with("page.pgn", "<html></html>").with("out.csv", "old");
    for input in ["page.pgn", "games.pgn missing.pgn", "games.pgn --where ="] {
        folder.run(&format!("convert {input} -o out.csv")).exits(2);
        assert_eq!(folder.read("out.csv"), "old");
        assert_eq!(folder.list("."), ["games.pgn", "out.csv", "page.pgn"]);
    }
}

#[test]
fn messages_hold_no_escape_from_a_file_or_its_name() {
    let name = if cfg!(unix) { "\x1b[2J.pgn" } else { "a.pgn" };
    let game = "[White \"\x1b]0;A\x07\"]\n[WhiteElo \"\u{9b}2J\"]\n\n1. e4 {\x1b[31m} \x1b[2J *\n";
    let folder = Folder::new().with(name, game);
    for command in ["check", "convert", "fmt --check"] {
        let run = folder.run(&format!("{command} '{name}'")).exits(1);
        let shown = run.stdout + &run.stderr;
        assert!(shown.contains('␛') && !shown.contains(['\x1b', '\x07', '\u{9b}']), "{shown:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let run = Folder::new().run("fmt games.pgn -o /dev/full").exits(2);
    assert!(run.stderr.starts_with("error: cannot write /dev/full: "), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_file() {
    use std::io::Write;

    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    let mut child = folder.command("filter -o out.pgn").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // This is more than a pipe holds, so the command is well under way afterwards.
    stdin.write_all(numbered_games(4000).as_bytes()).unwrap();
    assert_eq!(folder.list(".").len(), 2);
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let status = child.wait().unwrap();
    assert!(!status.success() && !folder.path("out.pgn").exists());
    // Where a signal is ignored, as under `nohup`, no handler is set and the hidden temporary file stays.
    if status.code().is_some() {
        assert_eq!((status.code(), folder.list(".")), (Some(130), vec!["games.pgn".to_owned()]));
    }
}
