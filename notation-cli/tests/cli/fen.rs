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

#[test]
fn a_variant_is_played_by_its_rules() {
    let folder = Folder::new();
    for (command, fen) in [
        ("crazyhouse start e4 d5 exd5 Qxd5 P@e4", "rnb1kbnr/ppp1pppp/8/3q4/4P3/8/PPPP1PPP/RNBQKBNR/p b KQkq - 0 3"),
        ("atomic start Nf3 a6 Ne5 a5 Nxf7", "rnbq3r/1pppp1pp/8/p7/8/8/PPPPPPPP/RNBQKB1R b KQ - 0 3"),
        ("'Racing Kings' start Kh3", "8/8/8/8/8/7K/krbnNBR1/qrbnNBRQ b - - 1 1"),
        ("3check 4k3/8/8/8/8/8/8/R3K3 w - - 2+3 0 9 Ra8", "R3k3/8/8/8/8/8/8/4K3 b - - 1 9 +2+0"),
    ] {
        assert_eq!(folder.run(&format!("fen --variant {command}")).exits(0).stdout.trim_end(), fen);
    }
    assert!(folder.run("fen --variant antichess start e4 d5 e5").exits(1).stderr.contains("a capture is possible"));
    assert!(folder.run("fen --variant duck start").exits(2).stderr.contains("Crazyhouse, Atomic"));
}

#[test]
fn a_word_in_place_of_the_move_number_is_no_operation() {
    let run = Folder::new().run("fen '4k3/8/8/8/8/8/8/4K3 w - - 0 x'").exits(1);
    assert!(run.stderr.contains("fullmove"), "{run}");
}
