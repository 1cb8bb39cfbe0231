//! Helpers that several topics share.

use std::fmt::Write;
use std::io::Read;

use arbitrary::{Arbitrary, Unstructured};
use fastrand::Rng;
use notation_core::{Diagnostic, ReadOptions, Reader};

/// One generator for each case of a property. A release build tries twenty times as many.
pub fn cases(count: u64) -> impl Iterator<Item = Rng> {
    (0..if cfg!(debug_assertions) { count } else { 20 * count }).map(Rng::with_seed)
}

pub fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

pub fn random<T: for<'a> Arbitrary<'a>>(rng: &mut Rng) -> T {
    let mut bytes = vec![0; rng.usize(..1500)];
    rng.fill(&mut bytes);
    T::arbitrary(&mut Unstructured::new(&bytes)).unwrap()
}

/// The seven tags, with the blank line after them.
pub fn roster(white: &str, result: &str) -> String {
    let place = "[Event \"Open\"]\n[Site \"Riga LAT\"]\n[Date \"2024.03.05\"]\n[Round \"1\"]\n";
    format!("{place}[White \"{white}\"]\n[Black \"Birch\"]\n[Result \"{result}\"]\n\n")
}

/// Tidy games whose White tags count from 0.
pub fn numbered_games(count: usize) -> String {
    (0..count).fold(String::new(), |mut pgn, number| {
        let (tags, clock) = (roster(&number.to_string(), "1-0"), number % 60);
        write!(pgn, "{tags}1. e4 {{ [%clk 0:02:{clock:02}] }} 1... e5 2. Nf3 Nc6 3. Bb5 a6 1-0\n\n").unwrap();
        pgn
    })
}

/// Every game in short, as `White: movetext <codes>`, joined by ` | `. Of a broken one, only the codes.
pub fn summary(mut reader: Reader<impl Read>) -> String {
    let mut games = Vec::new();
    let codes = |findings: &[Diagnostic]| {
        let mut codes: Vec<_> = findings.iter().map(|finding| format!("<{}>", finding.code())).collect();
        codes.dedup();
        codes
    };
    while let Some(entry) = reader.next_entry() {
        let words = match entry {
            Ok(notation_core::Entry::Game(record)) => {
                let game = record.to_game().map(|game| match game.tag("White") {
                    Some(white) => format!("{white}: {}", game.movetext()),
                    None => game.movetext().to_string(),
                });
                game.into_iter().chain(codes(&record.check())).collect()
            }
            Ok(notation_core::Entry::Text(passage) | notation_core::Entry::Unreadable(passage)) => {
                codes(passage.diagnostic().cloned().as_slice())
            }
            Err(error) => codes(&[error]),
        };
        games.extend((!words.is_empty()).then(|| words.join(" ")));
    }
    games.join(" | ")
}

/// Compares each input's [`summary`] with what is expected, and reports all that differ.
#[track_caller]
pub fn check<I: AsRef<[u8]>, E: AsRef<str>>(options: &ReadOptions, table: impl IntoIterator<Item = (I, E)>) {
    let mut wrong = String::new();
    for (input, expected) in table {
        let (input, expected) = (input.as_ref(), expected.as_ref());
        let found = summary(options.from_reader(input));
        if found != expected {
            let input = input[..input.len().min(300)].escape_ascii();
            writeln!(wrong, "   input: {input}\nexpected: {expected}\n   found: {found}\n").unwrap();
        }
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}
