//! The deepest, the longest and the largest.

use std::io::{self, Cursor, Read};
use std::thread;

use notation_core::{Code, Entry, Game, Line, MainLine, Node, ReadOptions, Reader, Strip};

use crate::allocator::{allocations, peak_bytes};
use crate::properties;
use crate::support::{check, numbered_games};

fn nested(depth: usize) -> String {
    format!("[Event \"?\"]\n\n1. e4 {}{} *", "(1. d4 {c} ".repeat(depth), ")".repeat(depth))
}

/// Does all that recurses over a tree, on the 2 MiB stack that a thread has by default.
fn handles_nesting(depth: usize, options: ReadOptions) {
    let work = move || {
        properties::reads_soundly(nested(depth).as_bytes(), &options, 4096);
        let mut game = options.from_reader(nested(depth).as_bytes()).next_record().unwrap().unwrap().to_game().unwrap();
        assert_eq!(game.walk().unwrap().map(|step| step.depth()).max(), Some(depth));
        assert!(format!("{game:?}").len() > depth);
        crate::stored::survives_storing(&game.clone());
        game.strip(Strip::Comments);
        check(&options, [(nested(depth + 1), "<too-deep>"), (nested(100_000), "<too-deep>")]);
    };
    thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn the_default_nesting_limit_fits_the_stack() {
    handles_nesting(256, ReadOptions::new());
}

#[test]
fn the_highest_nesting_limit_fits_the_stack() {
    handles_nesting(1000, ReadOptions::new().max_depth(usize::MAX));
}

#[test]
fn a_game_of_the_longest_legal_length_works() {
    let mut game = Game::new();
    ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle().take(17_697).for_each(|san| _ = game.play(san).unwrap());
    let text = game.to_string();
    assert!(text.replace('\n', " ").ends_with(" 8849. Nf3 *  ") && text.lines().all(|line| line.len() <= 79));
    properties::survives_writing(&game, &Default::default());
    check(&ReadOptions::new(), [(text, format!("?: {}", game.movetext()))]);
}

#[test]
fn warnings_are_capped_but_no_kind_is_hidden() {
    let pgn = format!("[Event \"?\"]\n\n1. e4 {} e7e5 *", "± ".repeat(3000));
    let findings = Reader::new(pgn.as_bytes()).next_record().unwrap().unwrap().check();
    assert_eq!((findings.len(), findings[1000].code()), (1001, Code::NonstandardMove));
}

/// The same bytes again and again, without holding them all.
fn repeated(text: &str, times: usize) -> impl Read + Send + use<> {
    struct Repeated(Cursor<String>, usize);
    impl Read for Repeated {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.0.position() == self.0.get_ref().len() as u64 && self.1 > 1 {
                self.0.set_position(0);
                self.1 -= 1;
            }
            self.0.read(buffer)
        }
    }
    Repeated(Cursor::new(text.to_owned()), times)
}

#[test]
fn memory_does_not_depend_on_the_length_of_the_input() {
    let options = ReadOptions::new().max_game_bytes(10_000);
    for (start, endless) in [
        ("", numbered_games(50)),
        ("", "[Event \"?\"] 1. e5 {".to_owned() + &"broken ".repeat(999) + "}\n"),
        ("1. e4 *\n", "free text ".repeat(100) + "\n"),
        ("1. e4 *\n", "one line ".repeat(999)),
        ("1. e4 {", "an unclosed comment\n".repeat(999)),
        ("[Event \"", "an unclosed tag ".repeat(999)),
    ] {
        let peak = peak_bytes(|| {
            let mut reader = options.from_reader(start.as_bytes().chain(repeated(&endless, 2_000_000 / endless.len())));
            while reader.next_record().is_some() {}
        });
        assert!(peak < 1_000_000, "{peak} bytes for {start}{}", &endless[..20]);
    }
}

#[test]
fn threads_read_only_so_far_ahead_of_the_consumer() {
    let reader = Reader::new(repeated(&numbered_games(500), usize::MAX));
    let progress = reader.progress();
    let step = |end: &mut u64, entry: Entry<'_>| {
        if let Entry::Game(record) = entry {
            *end = record.offset();
        }
    };
    for consumed in reader.par_fold(2, step).take(12) {
        assert!(progress.bytes_read() - consumed.unwrap() < 40 << 20);
    }
}

#[test]
fn tags_and_the_main_line_of_tidy_games_need_no_allocation() {
    let count = |games| {
        let pgn = numbered_games(games);
        let (mut reader, mut line) = (Reader::new(pgn.as_bytes()), MainLine::new().canonical(true).annotations(true));
        allocations(|| {
            while let Some(Ok(record)) = reader.next_record() {
                line.read(&record).unwrap();
                assert_eq!((record.tag("Black"), line.len()), (Some("Birch"), 6));
            }
        })
    };
    assert!(count(3000) < 30);
}

/// Work that grew with the square of these lengths would take hours.
#[test]
fn long_stretches_without_a_move_are_read_once() {
    let mut line = MainLine::new();
    for filler in ["100. ", ". ", "{} \t", "$1 "] {
        let pgn = format!("{}1. e4 {} e5 *", "\n".repeat(100_000), filler.repeat(200_000));
        line.read(&Reader::new(pgn.as_bytes()).next_record().unwrap().unwrap()).unwrap();
        assert_eq!(line.len(), 2);
    }
}

#[test]
fn a_tree_cannot_be_built_deeper_than_it_can_be_read() {
    let nest = |variation: Line| {
        let mut node = Node::new("e4".parse().unwrap());
        node.add_variation(variation).map(|()| Line::from_iter([node]))
    };
    let deepest = (0..=1000).try_fold(Line::new(), |line, _| nest(line)).unwrap();
    assert_eq!(nest(deepest).unwrap_err().code(), Code::TooDeep);
}

#[test]
fn a_game_whose_tree_would_exhaust_memory_is_refused_before_it_is_built() {
    let pgn = format!("[Event \"?\"]\n\n1. e4 {} *", "(d4)".repeat(1_200_000));
    let peak = peak_bytes(|| {
        let error = Reader::new(pgn.as_bytes()).next_record().unwrap().unwrap().to_game().unwrap_err();
        assert_eq!(error.code(), Code::GameTooLarge);
    });
    assert!(peak < 4 * pgn.len() as isize, "{peak} bytes");
}
