//! Writes PGN from the log of an engine match.
//!
//! ```text
//! cargo run --release --example engine_match -- examples/engine.log
//! ```
//!
//! A game in the log opens with `game WHITE BLACK TIME_CONTROL` and closes with `end RESULT`. Each line
//! between them is a UCI move and the milliseconds left, then `cp N DEPTH` or `mate N DEPTH` if the engine searched.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use notation_serde::{Clock, Eval, Outcome, TimeControl, Uci, Writer};

#[derive(Default, serde::Serialize)]
struct Game<'a> {
    round: u32,
    white: &'a str,
    black: &'a str,
    result: Outcome,
    time_control: TimeControl,
    uci_moves: Vec<Uci>,
    clocks: Vec<Clock>,
    evals: Vec<Option<Eval>>,
}

fn read_line<'a>(line: &'a str, games: &mut Vec<Game<'a>>) -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = line.split_whitespace().collect();
    match (&words[..], games.last_mut()) {
        ([] | ["#", ..], _) => {}
        (&["game", white, black, control], last) => {
            let round = last.map_or(1, |game| game.round + 1);
            games.push(Game { round, white, black, time_control: control.parse()?, ..Game::default() });
        }
        (["end", result], Some(game)) => game.result = result.parse()?,
        ([uci, millis, score @ ..], Some(game)) => {
            let eval = match score {
                [] => None,
                ["cp", n, depth] => Some(Eval::from_centipawns(n.parse()?).with_depth(depth.parse()?)),
                ["mate", n, depth] => Some(Eval::from_mate(n.parse()?).with_depth(depth.parse()?)),
                _ => return Err("expected `cp N DEPTH` or `mate N DEPTH`".into()),
            };
            // An engine scores for itself, and PGN for White.
            game.evals.push(eval.map(|eval| if game.uci_moves.len() % 2 == 0 { eval } else { -eval }));
            game.uci_moves.push(uci.parse()?);
            game.clocks.push(Clock::from_millis(millis.parse()?));
        }
        _ => return Err("expected `game`, and then moves and `end`".into()),
    }
    Ok(())
}

fn convert(log: &str, out: impl Write) -> Result<(), Box<dyn Error>> {
    let mut games = Vec::new();
    for (number, line) in (1..).zip(log.lines()) {
        read_line(line, &mut games).map_err(|error| format!("line {number}: {error}"))?;
    }
    // The writer plays every move, which turns UCI into SAN and refuses an illegal one.
    Ok(Writer::new(out).serialize(&games)?)
}

fn run() -> Result<(), Box<dyn Error>> {
    let log = std::env::args_os().nth(1).ok_or("usage: engine_match LOG")?;
    convert(&std::fs::read_to_string(log)?, io::stdout().lock())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn writes_san_with_clocks_and_whites_evals() {
    let mut pgn = Vec::new();
    convert(include_str!("engine.log"), &mut pgn).unwrap();
    let games: Vec<notation_serde::Game> = notation_serde::from_slice(&pgn).unwrap();
    assert_eq!(games.len(), 3);
    assert_eq!((games[1].tag("Round"), games[1].tag("White")), (Some("2"), Some("Rowan-0.9")));
    assert!(games[1].movetext().to_string().ends_with("2... Qh4# {[%clk 0:00:09.735] [%eval #-1,1]} 0-1"));
}
