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

#[test]
fn a_closed_pipe_that_costs_a_file_is_an_error() {
    let folder = Folder::new().with("many.pgn", numbered_games(2000).replace("1. e4", "1. e5"));
    let mut child = folder.command("check many.pgn --all --rejects broken.pgn").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("broken.pgn is not written"));
}

#[test]
fn a_file_that_shrinks_while_it_is_read_is_an_error() {
    let folder = Folder::new().with("many.pgn", numbered_games(8000));
    let mut child = folder.command("filter many.pgn -j 1").spawn().unwrap();
    // The command now waits for its output to be read.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 10]).unwrap();
    std::fs::write(folder.path("many.pgn"), "").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("became shorter"));
}

#[test]
fn the_cap_on_messages_never_hides_a_fault_of_a_whole_input() {
    let folder = Folder::new().with("bad.pgn", "[White \"Ash\"]\n\n1. e5 *\n\n".repeat(60));
    folder.run("filter games.pgn -o games.pgn.gz").ok();
    let packed = folder.bytes("games.pgn.gz");
    let folder = (0..25).fold(folder, |folder, n| folder.with(&format!("cut/{n}.pgn.gz"), &packed[..packed.len() - 4]));
    for command in ["convert", "check"] {
        let run = folder.run(&format!("{command} bad.pgn cut")).exits(1);
        let shown = run.stdout + &run.stderr;
        assert_eq!(shown.matches("data is cut short").count(), 25, "{shown}");
    }
}

#[cfg(unix)]
#[test]
fn a_descriptor_is_written_to_and_never_replaced() {
    for redirection in ["/dev/stderr 2>>log", "/dev/fd/3 3>>log"] {
        let folder = Folder::new().with("log", "earlier\n").with("bad.pgn", "1. e4 Ke3 *");
        folder.shell(&format!("\"$0\" check bad.pgn --rejects {redirection}")).output().unwrap();
        assert!(folder.read("log").starts_with("earlier\n1. e4 Ke3 *\n"), "{}", folder.read("log"));
    }
    let folder = Folder::new();
    let output = folder.shell("\"$0\" sort games.pgn --by white -o /dev/fd/3 3>>games.pgn").output().unwrap();
    assert_eq!((output.status.code(), folder.read("games.pgn").as_str()), (Some(2), crate::support::GAMES));
}

#[cfg(target_os = "linux")]
#[test]
fn an_unreadable_subfolder_costs_only_itself() {
    let folder = Folder::new().with("club/a/a.pgn", "1. d4 *").with("club/z.pgn", "1. e4 *");
    // Root must first give up its right to read everything.
    let plain_user =
        if rustix::process::geteuid().is_root() { "setpriv --bounding-set=-all --inh-caps=-all" } else { "" };
    let script = format!("chmod 0 club/a; {plain_user} \"$0\" count club; status=$?; chmod 700 club/a; exit $status");
    let output = folder.shell(&script).output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b"1\n"[..]));
    assert!(output.stderr.starts_with(b"error: cannot read club/a"));
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_file_and_gives_its_status() {
    use std::io::Write;
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    // As under `nohup`.
    let mut child = folder.shell("trap '' HUP; exec \"$0\" filter -o out.pgn").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    for signal in [Signal::HUP, Signal::TERM] {
        // This is more than a pipe holds, so the command is well under way afterwards.
        stdin.write_all(numbered_games(4000).as_bytes()).unwrap();
        assert_eq!(folder.list(".").len(), 2);
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    assert_eq!(folder.list("."), ["games.pgn"]);
}

#[cfg(unix)]
#[test]
fn a_limit_on_the_size_of_files_leaves_no_temporary_one() {
    let folder = Folder::new().with("many.pgn", numbered_games(100));
    let output = folder.shell("ulimit -f 4; exec \"$0\" filter many.pgn -o out.pgn").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(folder.list("."), ["games.pgn", "many.pgn"]);
}

#[test]
fn a_pattern_stands_for_its_files() {
    let folder =
        Folder::new().with("[old]/a.pgn", "1. e4 *").with("[old]/b.pgn", "1. d4 *").with("[old]/c.txt", "1. c4 *");
    assert_eq!(folder.run("convert '[old]/*.pgn' --columns moves").ok(), "moves\ne4\nd4\n");
    folder.run("count '*.epd'").exits(2);
}

#[test]
fn every_command_reads_a_table_and_every_report_has_each_format() {
    let folder = Folder::new().with("a.csv", "white,black,result,moves\nAsh,Birch,1-0,e4 e5\nBirch,Ash,0-1,e5\n");
    for command in ["fmt", "filter", "sort", "dedupe", "merge", "unmerge"] {
        assert!(folder.run(&format!("{command} a.csv")).exits(1).stdout.contains("1. e4 e5"), "{command}");
    }
    for command in ["check", "count", "stats", "tree", "standings", "aliases"] {
        let [json, flag] =
            ["--to json", "--json"].map(|to| folder.run(&format!("{command} a.csv {to}")).exits(1).stdout);
        assert!(json == flag && serde_json::from_str::<serde_json::Value>(&json).is_ok(), "{command}: {json}");
        let [csv, tsv] = ["csv", "tsv"].map(|to| folder.run(&format!("{command} a.csv --to {to}")).exits(1).stdout);
        assert_eq!(csv.lines().next().unwrap().replace(',', "\t"), tsv.lines().next().unwrap(), "{command}");
    }
}
