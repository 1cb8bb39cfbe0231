//! Counts of legal move sequences, which test the move generator.

use std::fs;

use notation_core::Position;

fn position(fen: &str) -> Position {
    let read = fen.parse().or_else(|_| Position::from_fen(fen).map(|(unreachable, _)| unreachable));
    read.unwrap_or_else(|error| panic!("{fen}: {error}"))
}

/// The counts are from the Chess Programming Wiki's "Perft Results" and "Chess960 Perft Results".
#[test]
fn published_counts_agree() {
    for (fen, depth, count) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 4, 197_281),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 3, 97_862),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 3, 62_379),
        ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 4, 326_672),
    ] {
        assert_eq!(position(fen).perft(depth), count, "{fen}");
    }
}

/// Checks the lists in `../shared/perft`: `epd FEN`, then `perft DEPTH COUNT`.
#[test]
#[ignore = "needs ../shared/perft; .ci/run runs it where that exists"]
fn listed_counts_agree() {
    // Depth 3 is 200 million moves, which takes a debug build a minute.
    let deepest = if cfg!(debug_assertions) { 2 } else { 3 };
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/perft")).expect("../shared/perft");
    let mut checked = 0;
    for file in files {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let mut fen = "";
        for line in text.lines() {
            if let Some(next) = line.strip_prefix("epd ") {
                fen = next;
            } else if let Some((depth, count)) = line.strip_prefix("perft ").and_then(|rest| rest.split_once(' ')) {
                let depth = depth.parse().unwrap();
                if depth <= deepest {
                    assert_eq!(position(fen).perft(depth).to_string(), count.trim(), "{fen} to depth {depth}");
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 0, "the lists hold no counts");
}
