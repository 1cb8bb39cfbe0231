use crate::support::Folder;

#[test]
fn the_position_after_the_moves_stands_alone_on_standard_output() {
    let run = Folder::new().run("fen start '1. e4 c5' g1f3").exits(0);
    assert_eq!(run.stdout, "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2\n");
    assert_eq!(run.stderr, "");
}

#[test]
fn positions_and_faults() {
    insta::assert_snapshot!(Folder::new().transcript(&[
        "fen start e4",
        "fen start e4 --en-passant legal",
        "fen 4k3/P7/8/8/8/8/8/4K3 w - - 0 40 a8=Q+",
        "fen 4k3/8/8/8/8/8/8/4K3 w K - Kd1",
        "fen '1r2k3/8/8/8/8/8/8/1R2K3 w Bb - 0 1' O-O-O",
        "fen '4k3/8/8/8/8/8/8/4K3 x - - 0 1'",
        "fen '4k3/8/8/8/8/8/8/8 w - - 0 1'",
        "fen start e4 e5 Ke3",
        "fen start Sf3",
    ]));
}
