use crate::support::Folder;

#[test]
fn the_position_after_the_moves_stands_alone_on_standard_output() {
    let run = Folder::new().run("fen start '1. e4 c5' g1f3").exits(0);
    assert_eq!(run.stdout, "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2\n");
    assert_eq!(run.stderr, "");
}
