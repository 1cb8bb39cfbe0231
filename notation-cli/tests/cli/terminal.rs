//! What a terminal gets.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::process::ChildStdin;
use std::thread;
use std::time::Duration;

use rustix::fs::OFlags;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::support::{Folder, GAMES, MESSY, numbered_games};

/// All that a command prints on a pseudo-terminal, while `feed` writes its standard input.
fn on_terminal(arguments: &str, feed: impl FnOnce(ChildStdin) + Send) -> String {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, Vec::new()).unwrap().into_string().unwrap();
    let open = || File::options().write(true).custom_flags(OFlags::NOCTTY.bits() as i32).open(&name).unwrap();
    let folder = Folder::new();
    let mut child = folder.command(arguments).env("TERM", "xterm").stdout(open()).stderr(open()).spawn().unwrap();
    let (stdin, mut shown) = (child.stdin.take().unwrap(), Vec::new());
    thread::scope(|scope| {
        scope.spawn(|| feed(stdin));
        // Linux reports the end of a terminal as an error.
        let _ = File::from(screen).read_to_end(&mut shown);
    });
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

fn shown_for(arguments: &str, input: &str) -> String {
    on_terminal(arguments, |mut stdin| _ = stdin.write_all(input.as_bytes()))
}

#[test]
fn no_escape_from_a_game_reaches_a_terminal() {
    let hostile = GAMES.replace("Ash", "\x1b[2J\u{9b}Ash");
    for command in ["filter", "fmt", "convert --to csv", "convert -c white", "convert --to jsonl"] {
        let shown = shown_for(command, &hostile);
        assert!(shown.contains("Ash") && !shown.contains(['\x1b', '\u{9b}']), "{shown:?}");
    }
    assert_eq!(Folder::new().pipe("filter", &hostile).ok(), hostile);
}

#[test]
fn a_terminal_gets_colour_unless_it_is_turned_off() {
    assert!(shown_for("check", MESSY).contains('\x1b'));
    let plain = shown_for("check --no-color", MESSY);
    assert!(plain.contains("error[ambiguous-move]") && !plain.contains('\x1b'), "{plain:?}");
}

#[test]
fn a_terminal_gets_a_table_with_its_columns_lined_up() {
    let pgn = "[White \"丁立人\"]\n\n1. e4 {a \"good\",\nmove} *\n\n[White \"=Ash, M\"]\n\n1. d4 *\n";
    let shown = shown_for("convert --per move -c white,ply,comment", pgn);
    assert_eq!(shown, "white    ply  comment\r\n丁立人     1  a \"good\", move\r\n=Ash, M    1\r\n");
    assert_eq!(shown_for("convert -c game,plies --to csv --limit 1", GAMES), "game,plies\r\n1,13\r\n");
}

#[test]
fn the_usual_columns_are_cut_to_the_screen_and_no_row_is_lost() {
    let shown = shown_for("convert --no-color", &numbered_games(300));
    let (table, warning) = shown.split_once("warning: ").unwrap();
    assert!(table.lines().all(|line| line.chars().count() <= 80) && table.contains("Birch, Tom"), "{table}");
    assert_eq!(table.lines().count(), 301);
    assert!(warning.contains("--to csv"), "{warning}");
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_is_not_written_to_a_terminal() {
    assert!(shown_for("convert --to parquet", GAMES).contains("pass --output"));
}

#[test]
fn a_long_run_shows_its_progress() {
    let shown = on_terminal("filter -o out.pgn", |mut stdin| {
        for _ in 0..4 {
            stdin.write_all(numbered_games(1000).as_bytes()).unwrap();
            thread::sleep(Duration::from_millis(250));
        }
    });
    assert!(shown.contains("B, ") && shown.contains(" games at "), "{shown:?}");
}
