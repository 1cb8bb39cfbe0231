//! The games that single calls are timed on, in every form that a call takes.

use std::path::Path;

use notation_core::{MainLine, Move, Position, Reader};
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess};

use crate::Fallible;

/// Legal games of standard chess, spread evenly over a file.
pub struct Sample {
    pub games: Vec<SampleGame>,
}

pub struct SampleGame {
    pub pgn: String,
    pub plies: Vec<Ply>,
}

/// A move as text, and with the position before it in each library's types.
pub struct Ply {
    pub fen: String,
    pub san: String,
    pub uci: String,
    pub notation: (Position, Move),
    pub shakmaty: (Chess, shakmaty::Move),
    pub cozy: (cozy_chess::Board, cozy_chess::Move),
}

impl Sample {
    pub fn new(file: &Path, count: usize) -> Fallible<Sample> {
        let (mut reader, mut line, mut games) = (Reader::from_path(file)?, MainLine::new().canonical(true), Vec::new());
        let (spacing, mut next) = (file.metadata()?.len() / count.max(1) as u64, 0);
        while let Some(record) = reader.next_record() {
            let record = record?;
            if record.offset() < next || line.read(&record).is_err() || line.start() != Some(&Position::new()) {
                continue;
            }
            // The peers refuse some of what we read, such as null moves.
            if let Ok(plies) = plies_of(&line) {
                games.push(SampleGame { pgn: record.text().into(), plies });
                next += spacing;
            }
        }
        Ok(Sample { games })
    }

    /// One part of every ply, side by side in memory.
    pub fn list<T>(&self, part: impl Fn(&Ply) -> T) -> Vec<T> {
        self.games.iter().flat_map(|game| &game.plies).map(part).collect()
    }

    /// The same, game by game.
    pub fn lines<T>(&self, part: impl Fn(&Ply) -> T) -> Vec<Vec<T>> {
        self.games.iter().map(|game| game.plies.iter().map(&part).collect()).collect()
    }
}

fn plies_of(line: &MainLine) -> Fallible<Vec<Ply>> {
    let before = [Position::new()].into_iter().chain(line.positions());
    let ply = |((position, &played), san): ((Position, _), _)| {
        let (fen, uci) = (position.to_string(), position.uci(played).to_string());
        let chess: Chess = fen.parse::<Fen>()?.into_position(CastlingMode::Standard)?;
        let board = cozy_chess::Board::from_fen(&fen, false)?;
        let (chess_move, board_move) =
            (uci.parse::<UciMove>()?.to_move(&chess)?, cozy_chess::util::parse_uci_move(&board, &uci)?);
        let (notation, shakmaty, cozy) = ((position, played), (chess, chess_move), (board, board_move));
        Ok(Ply { fen, san: ToString::to_string(san), uci, notation, shakmaty, cozy })
    };
    before.zip(line.moves()).zip(line.sans()).map(ply).collect()
}
