//! The README's pictures are what the commands print. `UPDATE_PICTURES=1` draws them again.

use std::path::Path;
use std::{env, fs};

use crate::support::Folder;

#[track_caller]
fn assert_picture(name: &str, svg: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/images").join(name);
    if env::var_os("UPDATE_PICTURES").is_some() {
        fs::write(&path, svg).unwrap();
    }
    let stored = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(stored == svg, "docs/images/{name} is out of date: run this test with UPDATE_PICTURES=1");
}

#[test]
fn a_board() {
    let game = "1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 {[%cal Gc4f7,Rg4d1] [%csl Yf7]} *";
    assert_picture("board.svg", &Folder::new().with("trap.pgn", game).run("show trap.pgn --to svg").ok());
}

#[test]
fn a_check_of_a_mistyped_move() {
    let game = "[White \"Ash\"]\n[Black \"Birch\"]\n\n\
                1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6 5. d4 exd4 6. cxd4 Bb5+\n7. Bd2 Bxd2+ 8. Nbxd2 d5 *\n";
    let folder = Folder::new().with("club.pgn", game);
    let output = folder.command("check club.pgn").env("CLICOLOR_FORCE", "1").output().unwrap();
    let screen = format!("$ notation check club.pgn\n{}", String::from_utf8(output.stdout).unwrap().trim_end());
    assert!(screen.contains("illegal-move"), "{screen}");
    let terminal = anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE).min_width_px(0);
    assert_picture("check.svg", &terminal.render_svg(&screen));
}
