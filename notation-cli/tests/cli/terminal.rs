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
    for command in ["filter", "fmt", "convert", "convert --to jsonl"] {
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

#[cfg(feature = "parquet")]
#[test]
fn parquet_is_not_written_to_a_terminal() {
    assert!(shown_for("convert --to parquet", GAMES).contains("pass -o FILE"));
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
