//! Move generation against shakmaty's. These jobs read no file, and count millions of moves a second.

use std::hint::black_box;

use notation_core::Position;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position as _};

use crate::report::{Runner, race};
use crate::{Outcome, Settings};

/// An opening, a middlegame, an ending and a position of promotions, each with a depth of like cost.
const POSITIONS: [(&str, u8); 4] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5),
    ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4),
];

pub fn run(settings: &Settings) -> Outcome {
    let (mut ours, mut peer) = (Vec::new(), Vec::new());
    for (fen, depth) in POSITIONS {
        ours.push((fen.parse::<Position>()?, depth));
        peer.push((fen.parse::<Fen>()?.into_position::<Chess>(CastlingMode::Standard)?, u32::from(depth)));
    }
    job(
        settings,
        "perft",
        || ours.iter().map(|(position, depth)| position.perft(*depth)).sum(),
        || peer.iter().map(|(position, depth)| shakmaty::perft(position, *depth)).sum(),
    )?;

    // Perft only counts the last ply's moves. This job lists them, in every position two plies on.
    let ours: Vec<_> =
        ours.into_iter().map(|(position, _)| position).flat_map(our_replies).flat_map(our_replies).collect();
    let peer: Vec<_> =
        peer.into_iter().map(|(position, _)| position).flat_map(peer_replies).flat_map(peer_replies).collect();
    let list_ours = || {
        let mut moves = Vec::new();
        let list = |position: &Position| {
            moves.clear();
            position.for_each_legal_move(|legal| moves.push(legal));
            black_box(&moves).len() as u64
        };
        (0..50).flat_map(|_| &ours).map(list).sum()
    };
    let list_peer =
        || (0..50).flat_map(|_| &peer).map(|position| black_box(&position.legal_moves()).len() as u64).sum();
    job(settings, "legal-moves", list_ours, list_peer)
}

fn our_replies(position: Position) -> impl Iterator<Item = Position> {
    position.legal_moves().into_iter().filter_map(move |legal| {
        let mut next = position.clone();
        next.play_move(legal).ok().map(|()| next)
    })
}

fn peer_replies(position: Chess) -> impl Iterator<Item = Chess> {
    position.legal_moves().into_iter().filter_map(move |legal| position.clone().play(legal).ok())
}

/// Each side gives the number of moves that it found.
fn job(settings: &Settings, name: &str, ours: impl Fn() -> u64, peer: impl Fn() -> u64) -> Outcome {
    if !settings.wants("board", name) {
        return Ok(());
    }
    if let Some(side) = &settings.once {
        black_box(if side == "peer" { peer() } else { ours() });
        return Ok(());
    }
    let moves = ours();
    let finds_all = |found: u64| if found == moves { Ok(()) } else { Err(format!("{name}: the counts differ").into()) };
    let millions = moves as f64 / 1e6;
    let (ours, peer) = (|| finds_all(ours()), || finds_all(peer()));
    race(
        settings.rounds,
        name,
        Runner(millions, &ours),
        "shakmaty, in millions of moves a second",
        Runner(millions, &peer),
    )
}
