//! `notation explore` as a command. What it answers is tested in its own crate, and its page in `tests/browser`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::support::Folder;

const MANUAL: [&str; 2] = [include_str!("../../../README.md"), include_str!("../../../docs/explorer.md")];

#[test]
fn each_example_prints_an_address_at_which_it_answers() {
    let (folder, help) = (Folder::new(), Folder::new().run("explore --help").ok());
    let lines = MANUAL.into_iter().chain([&*help]).flat_map(str::lines);
    let examples: Vec<_> = lines.filter_map(|line| line.trim().strip_prefix("notation explore ")).collect();
    assert!(examples.len() >= 3);
    for example in examples {
        let flags = example.split(" #").next().unwrap().replace("--no-open", "");
        let mut child = folder.command(&format!("explore {flags} --no-open --port 0")).spawn().unwrap();
        let (mut address, mut answer) = (String::new(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let port = address.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix("/\n")?.parse().ok());
        let asked = port.map(|port: u16| {
            let mut stream = TcpStream::connect(("127.0.0.1", port))?;
            stream.write_all(b"GET /masters HTTP/1.0\r\nHost: localhost\r\n\r\n")?;
            stream.read_to_string(&mut answer)
        });
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(answer.contains(r#""san":"e4""#), "{example}: {address} {asked:?} {answer}");
    }
    assert_eq!(folder.list("."), ["games.pgn", "games.pgn.index"]);
    assert_eq!(folder.read("games.pgn"), crate::support::GAMES);
}

#[test]
fn what_cannot_be_served_is_refused_before_an_address_is_printed() {
    let folder = Folder::new().with("club/a.pgn", "1. e4 *").with("page.pgn", "<!DOCTYPE html>\n<html></html>\n");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    for (arguments, reason) in [
        ("none.pgn --port 0", "cannot read none.pgn"),
        ("club --port 0", "is not a file"),
        ("page.pgn --port 0", "PGN"),
        ("games.pgn --port 0 --allow-origin '*'", "name one site"),
        (&format!("games.pgn --port {}", taken.local_addr().unwrap().port()), "cannot listen on port"),
    ] {
        let run = folder.run(&format!("explore --no-open {arguments}")).exits(2);
        assert!(run.stdout.is_empty() && run.stderr.contains(reason), "{arguments}: {}", run.stderr);
    }
}
