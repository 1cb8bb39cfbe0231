use std::fs;

use insta::assert_snapshot;

use crate::support::{Folder, GAMES, MESSY, numbered_games};

#[test]
fn what_is_not_rewritten_is_copied() {
    assert_snapshot!(Folder::new().with("messy.pgn", MESSY).run("fmt messy.pgn"));
}

#[test]
fn edits_and_layout() {
    let game =
        "[ECO \"C20\"]\n[White \"Ash\"]\n[Annotator \"Elm\"]\n\n1. e4! {good [%clk 0:01:00] [%eval 0.3]} (1. d4) e5 *";
    assert_snapshot!(Folder::new().with("g.pgn", game).transcript(&[
        "fmt g.pgn --strip clocks,nags --set-tag white_elo=1500 --set-tag Result=1-0 --drop-tags annotator,white",
        "fmt g.pgn --strip comments,variations --keep-tags eco",
        "fmt g.pgn --strip evals --compact --keep-tag-order --width 20",
        "fmt g.pgn --set-tag 'FEN=4k3/8/8/8/8/8/8/4K3 w - - 0 1'",
    ]));
}

#[test]
fn games_that_are_not_selected_stay_as_they_are() {
    let folder = Folder::new();
    let edited = GAMES.replace("Sample match", "X");
    assert_eq!(folder.run("fmt games.pgn --set-tag Event=X --where 'round == 2'").ok(), edited);
    assert_eq!(folder.run("fmt games.pgn --set-tag Event=X --skip 1 --limit 1").ok(), edited);
    assert_eq!(folder.run("fmt games.pgn --max-game-size 100").exits(1).stdout, GAMES);
}

#[test]
fn check_lists_the_files_that_would_change() {
    let folder = Folder::new().with("loose.pgn", "1.e4 *").with("longer.pgn", format!("{GAMES}\n"));
    assert_eq!(folder.run("fmt --check games.pgn").ok(), "");
    assert_eq!(folder.run("fmt --check loose.pgn games.pgn longer.pgn").exits(1).stdout, "loose.pgn\nlonger.pgn\n");
    assert_eq!(folder.pipe("fmt --check", GAMES).ok(), "");
    assert_eq!(folder.read("loose.pgn"), "1.e4 *");
}

#[test]
fn in_place_keeps_broken_games_and_compression() {
    let folder = Folder::new().with("messy.pgn", MESSY);
    let formatted = folder.run("fmt messy.pgn").stdout;
    folder.run("filter games.pgn -o games.pgn.gz").ok();
    folder.run("fmt --in-place messy.pgn").exits(1);
    folder.run("fmt --in-place games.pgn.gz --set-tag Event=X").ok();
    assert_eq!(folder.read("messy.pgn"), formatted);
    assert!(folder.bytes("games.pgn.gz").starts_with(b"\x1f\x8b"));
    assert_eq!(folder.run("count games.pgn.gz --where 'event == \"X\"'").ok(), "3\n");
    assert_eq!(folder.list("."), ["games.pgn", "games.pgn.gz", "messy.pgn"]);
}

#[test]
fn in_place_leaves_what_it_could_harm_and_goes_on() {
    let whole = zstd::encode_all(numbered_games(1000).as_bytes(), 1).unwrap();
    let files: [(_, &[u8]); 5] = [
        ("in/cut.pgn.zst", &whole[..whole.len() - 50]),
        ("in/latin.pgn", b"[White \"M\xfcller\"]\n\n1.e4 *"),
        ("in/locked.pgn", b"1.e4 *"),
        ("in/page.pgn", b"<html></html>"),
        ("in/packed.zip", b"PK\x03\x04"),
    ];
    let folder = files.iter().fold(Folder::new(), |folder, (name, bytes)| folder.with(name, bytes));
    let folder = folder.with("in/sound.pgn", "1.d4 *");
    let mut permissions = fs::metadata(folder.path("in/locked.pgn")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("in/locked.pgn"), permissions).unwrap();

    assert_snapshot!(folder.run("fmt --in-place in").exits(2).stderr.replace('\\', "/"));
    files.iter().for_each(|(name, bytes)| assert_eq!(folder.bytes(name), *bytes, "{name}"));
    assert!(folder.read("in/sound.pgn").ends_with("\n\n1. d4 *\n\n"));
    assert_eq!(folder.list("in").len(), 6);

    folder.run("fmt --in-place in/latin.pgn --encoding latin1").ok();
    assert!(folder.read("in/latin.pgn").contains("Müller"));
}

#[cfg(unix)]
#[test]
fn in_place_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    fs::set_permissions(folder.path("games.pgn"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("games.pgn", folder.path("link.pgn")).unwrap();
    folder.run("fmt --in-place link.pgn --strip comments").ok();
    assert!(folder.path("link.pgn").is_symlink());
    assert!(!folder.read("games.pgn").contains("Najdorf"));
    assert_eq!(fs::metadata(folder.path("games.pgn")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_tag_that_other_programs_could_not_read_is_refused() {
    for (tag, reason) in [("Result=win", "not a result"), ("date=03/04/2024", "ambiguous"), ("A;B=c", "name of a tag")]
    {
        assert!(Folder::new().run(&format!("fmt games.pgn --set-tag '{tag}'")).exits(2).stderr.contains(reason));
    }
}

#[test]
fn other_styles_replace_a_file_only_if_it_reads_back() {
    let folder = Folder::new();
    for style in ["--move-style uci", "--move-style long --piece-style figurines"] {
        folder.run(&format!("fmt games.pgn --in-place {style}")).ok();
        assert!(folder.read("games.pgn") != GAMES && folder.run("fmt games.pgn").ok() == GAMES, "{style}");
    }
    let folder = Folder::new();
    for destination in ["--in-place", "-o games.pgn"] {
        let refusal = folder.run(&format!("fmt games.pgn --piece-style fr {destination}")).exits(2).stderr;
        assert!(refusal.contains("which language") && folder.read("games.pgn") == GAMES, "{refusal}");
    }
    folder.run("fmt games.pgn --piece-style fr -o french.pgn").ok();
    assert_eq!(folder.run("fmt french.pgn --pieces fr").ok(), GAMES);
}

#[test]
fn games_are_cut_in_place_with_their_ply_count() {
    let folder = Folder::new().with("g.pgn", "[PlyCount \"3\"]\n\n1. e4 e5 {open} 2. Nf3 {usual} 1-0");
    folder.run("fmt g.pgn --in-place --keep-plies 2").ok();
    assert!(folder.read("g.pgn").ends_with("[PlyCount \"2\"]\n\n1. e4 e5 {open} 1-0\n\n"));
}
