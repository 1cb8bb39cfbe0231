//! Commands that copy games give exactly those games, from any mix of damaged files.

use fastrand::Rng;

use crate::support::{Folder, GAMES, MESSY};

const SPLINTERS: [&str; 14] =
    ["{", "}", "(", "[", "]", "\"", " * ", "\n\n", "\n%", ";", "\n1. d4 ", "[A \"x\"]", "[A \"", " 42 "];

fn damaged_file(rng: &mut Rng) -> String {
    let mut text = rng.choice([GAMES, MESSY, "d4 d5 c4 *\n1. e4 e5\n"]).unwrap().to_owned();
    text.retain(|c| c.is_ascii());
    for _ in 0..rng.usize(..5) {
        text.insert_str(rng.usize(12.min(text.len())..=text.len()), rng.choice(SPLINTERS).unwrap());
    }
    text.truncate(text.len() - rng.usize(..text.len() / 3));
    // Only the last game of an input counts as cut off at a move number, and joining files changes which that is.
    text.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_whitespace() || c == '.').to_owned()
}

/// How many games `check` finds, and how many of them it rejects.
fn tally(folder: &Folder, files: &str) -> String {
    let messages = folder.run(&format!("check {files}")).stderr;
    messages.lines().find_map(|line| Some(line.split_once(" rejected")?.0.to_owned())).unwrap()
}

#[test]
fn sort_and_fmt_keep_every_game_of_damaged_files_and_fmt_twice_is_fmt_once() {
    for mut rng in (0..40).map(Rng::with_seed) {
        let files = [(); 3].map(|()| damaged_file(&mut rng));
        let folder = Folder::new().with("a.pgn", &files[0]).with("b.pgn", &files[1]).with("c.pgn", &files[2]);
        let expected = tally(&folder, "a.pgn b.pgn c.pgn");
        for command in ["sort --by plies:desc", "fmt"] {
            folder.run(&format!("{command} a.pgn b.pgn c.pgn -o out.pgn"));
            assert_eq!(tally(&folder, "out.pgn"), expected, "{command} of {files:#?}");
        }
        assert_eq!(folder.run("fmt out.pgn").stdout, folder.read("out.pgn"), "{files:#?}");
    }
}
