use insta::assert_snapshot;

use crate::support::Folder;

const MARKED: &str = "\
[White \"<b>Ash & Co</b>\"]\n[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/3p4/R3K3 w - - 0 1\"]\n\n\
{[%csl Yd2]} 1. Kxd2 Kd7 2. Ra7+ {[%cal Ra7d7] [%csl Gd6]} *\n";

#[test]
fn a_game_or_a_fen_is_drawn_as_text() {
    assert_snapshot!(Folder::new().with("marked.pgn", MARKED).transcript(&[
        "show games.pgn --game 2 --ply 12",
        "show games.pgn --flip",
        "show marked.pgn --ply 0",
        "show '7k/5Q2/6K1/8/8/8/8/8 b - - 0 1'",
    ]));
}

#[test]
fn a_chapter_for_black_is_drawn_from_blacks_side() {
    let (folder, chapter) = (Folder::new(), "[Orientation \"black\"]\n\n1. e4 *");
    assert_eq!(folder.pipe("show", chapter).ok(), folder.pipe("show --flip", "1. e4 *").ok());
}

#[test]
fn colours_mark_the_last_move_and_the_arrows() {
    assert_snapshot!(Folder::new().pipe("show --to color", MARKED).ok().replace('\x1b', "^"));
}

#[test]
fn an_svg_has_the_marks_and_no_markup_from_a_tag() {
    let folder = Folder::new();
    folder.pipe("show --flip -o board.svg", MARKED).exits(0);
    assert_snapshot!(folder.read("board.svg"));
}

#[test]
fn a_broken_game_stands_in_the_way_of_no_other() {
    let pgn = "[White \"Ash\"]\n[Black \"Birch\n\n*\n\n[White \"Cedar\"]\n[Black \"Elm\"]\n\n1. e4 *\n";
    let folder = Folder::new().with("torn.pgn", pgn);
    assert!(folder.run("show torn.pgn --game 2").ok().starts_with("Cedar - Elm, after 1. e4"));
    folder.run("show torn.pgn --game 1").exits(1);
    folder.run("show torn.pgn --game 3").exits(2);
}

#[test]
fn what_cannot_be_drawn_is_explained() {
    assert_snapshot!(Folder::new().with("duck.pgn", "[Variant \"Duck\"]\n\n1. e4 *").transcript(&[
        "show games.pgn --game 4",
        "show games.pgn --ply 14",
        "show games.pgn -o board.jpg",
        "show start --ply 1",
        "show '8/8/8/8/8/8/8/7 w - - 0 1'",
        "show duck.pgn",
    ]));
}

#[test]
fn a_broken_game_is_drawn_up_to_its_error() {
    let pgn = "1. e4 e5 2. Bc5 Nc6 3. Bxf7+ *\n\n1. d4 (1. d5) 1... f5 *\n";
    assert_snapshot!(Folder::new().with("typo.pgn", pgn).transcript(&[
        "show typo.pgn",
        "show typo.pgn --game 2",
        "show typo.pgn --move 2",
        "show '1. e4 e5 2. Bc5 Nc6 3. Bxf7+'",
    ]));
}

#[test]
fn a_move_is_found_by_its_number() {
    let folder =
        Folder::new().with("late.pgn", "[FEN \"4k3/8/8/8/8/8/8/R3K3 b - - 0 40\"]\n\n40... Kd7 41. Ra7+ Kc6 *");
    for (number, ply) in [("40...", 1), ("41", 2), ("41.", 2), ("41b", 3)] {
        assert_eq!(
            folder.run(&format!("show late.pgn --move {number}")).ok(),
            folder.run(&format!("show late.pgn --ply {ply}")).ok()
        );
    }
    for (number, message) in [("40", "starts at Black's move 40"), ("42", "ends at Black's move 41"), ("0", "write 12")]
    {
        assert!(folder.run(&format!("show late.pgn --move {number}")).exits(2).stderr.contains(message), "{number}");
    }
}

#[test]
#[cfg(feature = "pictures")]
fn a_png_is_the_drawing_and_a_gif_has_a_frame_for_the_start_and_each_ply() {
    let folder = Folder::new().with("short.pgn", "1. e4 -- 2. d4 *");
    folder.run("show short.pgn -o board.PNG").ok();
    let png = folder.bytes("board.PNG");
    assert!(png.starts_with(b"\x89PNG") && png[16..24] == [872u32.to_be_bytes(); 2].concat());
    assert_eq!(folder.run("show short.pgn --to png").exits(0).bytes, png);

    // Paints the frames over one another, and gives the colour at the middle of e4 after each.
    let colors = |arguments: &str| {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(std::io::Cursor::new(folder.run(arguments).exits(0).bytes)).unwrap();
        let (mut colors, (x, y)) = (Vec::<[u8; 3]>::new(), (27 + 4 * 75 + 37, 27 + 4 * 75 + 60));
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let place = usize::checked_sub(y, frame.top.into()).map(|row| row * usize::from(frame.width) + x);
            let pixel = place.and_then(|place| frame.buffer.chunks(4).nth(place)).filter(|pixel| pixel[3] > 0);
            colors.push(pixel.map_or_else(|| colors[colors.len() - 1], |pixel| [pixel[0], pixel[1], pixel[2]]));
        }
        colors
    };
    let (square, pawn) = ([0xec, 0xdc, 0xb9], [0xff, 0xfd, 0xf7]);
    assert_eq!(colors("show short.pgn --to gif"), [square, pawn, pawn, pawn]);
    assert_eq!(colors("show short.pgn --to gif --ply 1 --flip"), [square, square]);
    assert_eq!(colors("show start --to gif"), [square]);
}

#[test]
fn a_search_is_drawn_where_it_matched() {
    let folder = Folder::new().with("one.pgn", "1. e4 e5 (1... c5) 2. Nf3 Nc6 *");
    let (knight, sicilian) = ("--pattern '*/*/*/*/*/*N??/*/*'", "--pattern '*/*/*/??p*/*/*/*/*' --variations");
    assert_eq!(folder.run(&format!("show one.pgn {knight}")).ok(), folder.run("show one.pgn --ply 3").ok());
    assert_eq!(folder.run(&format!("show one.pgn {knight} --ply 1")).ok(), folder.run("show one.pgn --ply 1").ok());
    assert!(
        folder
            .run(&format!("show one.pgn {sicilian}"))
            .ok()
            .contains("rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w")
    );
}
