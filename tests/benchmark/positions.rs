//! A list of FENs against shakmaty's parser, on one thread. This job counts thousands of lines a second.

use std::hint::black_box;
use std::path::Path;

use notation_core::{EnPassant, MainLine, Reader};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};

use crate::report::{Runner, race};
use crate::{Outcome, Settings};

const MOST_LINES: usize = 1_000_000;

/// The lines are the positions of the file's first games.
pub fn run(settings: &Settings, file: &Path) -> Outcome {
    if !settings.wants("library", "fen-lines") {
        return Ok(());
    }
    let (text, lines) = fen_lines(file)?;
    let ours = || {
        let mut reader = Reader::new(&text[..]);
        while let Some(record) = reader.next_record() {
            black_box(record?.start_position()?);
        }
        Ok(())
    };
    let peer = || {
        for line in str::from_utf8(&text)?.lines() {
            black_box(Fen::from_ascii(line.as_bytes())?.into_position::<Chess>(CastlingMode::Chess960).is_ok());
        }
        Ok(())
    };
    match settings.once.as_deref() {
        Some(side) => {
            if side == "ours" {
                ours()
            } else {
                peer()
            }
        }
        None => {
            let thousands = lines as f64 / 1e3;
            race(settings.rounds, "fen-lines (1000/s)", Runner(thousands, &ours), "shakmaty", Runner(thousands, &peer))
        }
    }
}

fn fen_lines(file: &Path) -> Outcome<(Vec<u8>, usize)> {
    let (mut reader, mut line) = (Reader::from_path(file)?, MainLine::new().replay(true));
    let (mut text, mut lines) = (Vec::new(), 0);
    while let Some(record) = reader.next_record().filter(|_| lines < MOST_LINES) {
        if line.read(&record?).is_ok() && line.start() == Some(&Default::default()) {
            for position in line.positions() {
                position.append_fen_to(EnPassant::Always, &mut text);
                text.push(b'\n');
                lines += 1;
            }
        }
    }
    Ok((text, lines))
}
