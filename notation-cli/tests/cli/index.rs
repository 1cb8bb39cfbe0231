use crate::support::{Folder, GAMES};

#[test]
fn each_file_of_a_folder_gets_an_index_that_is_not_taken_for_games() {
    let folder = Folder::new().with("club/a.pgn", GAMES).with("club/2024/b.pgn", GAMES);
    assert_eq!(folder.run("index club").stderr, "indexed 6 games (0.1 MB of index)\n");
    assert_eq!(folder.list("club"), ["2024", "a.pgn", "a.pgn.index"]);
    assert_eq!(folder.run("index club").stderr, "the index of 6 games is up to date\n");
    let counted = folder.run("count club --player Ash -j 1");
    assert_eq!((counted.status, &*counted.stdout, &*counted.stderr), (0, "4\n", ""));
}

#[test]
fn what_is_no_file_of_games_is_refused_and_gets_no_folder() {
    let folder =
        Folder::new().with("games.csv", "white,moves\nAsh,e4\n").with("set.epd", "4k3/8/8/8/8/8/8/4K3 w - -\n");
    let folder = folder.with("games.pgn.index", "my notes").with("cut.pgn.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x8b");
    let before = folder.list(".");
    for file in ["games.csv", "set.epd", "missing.pgn", "games.pgn", "cut.pgn.gz"] {
        let run = folder.run(&format!("index {file}"));
        assert!(run.status == 2 && run.stderr.contains(file), "{run}");
    }
    assert_eq!((folder.list("."), &*folder.read("games.pgn.index")), (before, "my notes"));
}

#[test]
fn a_stale_index_is_named_once_and_passed_over() {
    let folder = Folder::new();
    folder.run("index games.pgn");
    let folder = folder.with("games.pgn", GAMES.replace("Ash", "Elm"));
    let run = folder.run("count games.pgn --player Elm");
    assert_eq!((run.status, &*run.stdout, run.stderr.matches("is out of date").count()), (0, "2\n", 1), "{run}");
    assert_eq!(folder.run("count games.pgn --player Elm --no-index").stderr, "");
}

#[test]
fn an_index_serves_only_the_options_that_it_was_made_with() {
    let folder = Folder::new().with("de.pgn", "[Round \"1\"]\n\n1. Sf3 *\n\n".repeat(9));
    folder.run("index de.pgn --pieces de");
    assert_eq!(folder.run("count de.pgn --pieces de --line '1. Nf3'").stdout, "9\n");
    assert_eq!(folder.run("count de.pgn --line '1. Nf3'").status, 1);
}

#[test]
fn top_games_follow_the_tree() {
    let text = Folder::new().run("tree games.pgn --line '1. e4' --top-games 1").stdout;
    let (_, top) = text.split_once("\n\n").unwrap();
    assert!(top.lines().count() == 2 && top.contains("Ash, Mira") && top.contains("e5"), "{text}");
    assert_eq!(Folder::new().run("tree games.pgn --top-games 1 --to csv").status, 2);
}

#[test]
fn the_reference_is_never_the_output() {
    let folder = Folder::new().with("known.pgn", GAMES);
    let run = folder.run("filter games.pgn --reference known.pgn --where 'novelty_ply > 3' -o known.pgn");
    assert!(run.status == 2 && run.stderr.contains("it is the reference"), "{run}");
}

#[test]
fn a_wildcard_passes_an_index_over() {
    let folder = Folder::new();
    folder.run("index games.pgn");
    assert_eq!(folder.run("count games.pgn games.pgn.index").ok(), "3\n");
    assert_eq!(folder.run("count 'games.*'").ok(), "3\n");
    assert_eq!(folder.run("count games.pgn.index").status, 2);
}

#[test]
fn a_users_own_folder_is_not_taken_for_an_index() {
    let folder = Folder::new().with("games.pgn.index/manifest", "mine").with("games.pgn.index/more.pgn", GAMES);
    assert_eq!(folder.run("index games.pgn").status, 2);
    assert_eq!((&*folder.read("games.pgn.index/manifest"), &*folder.run("count .").stdout), ("mine", "6\n"));
}

#[cfg(unix)]
#[test]
fn an_index_becomes_as_private_as_its_games() {
    use std::fs::{Permissions, metadata, set_permissions};
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.run("index games.pgn");
    set_permissions(folder.path("games.pgn"), Permissions::from_mode(0o600)).unwrap();
    folder.run("index games.pgn");
    assert_eq!(metadata(folder.path("games.pgn.index")).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_reference_in_other_piece_letters_is_refused() {
    let folder = Folder::new().with("de.pgn", "1. e4 e5 2. Sf3 *\n");
    let run = folder.run("convert de.pgn --pieces de --reference de.pgn -c novelty_ply");
    assert!(run.status == 2 && run.stderr.contains("most games of the reference"), "{run}");
}
