//! No command destroys a file that it reads.

use std::fs::File;

use crate::support::{Folder, GAMES, MESSY};

#[track_caller]
fn is_refused(folder: &Folder, arguments: &str, file: &str) {
    let before = folder.bytes(file);
    folder.run(arguments).exits(2);
    assert!(folder.bytes(file) == before, "{arguments}");
}

#[test]
fn an_input_is_no_output_for_a_command_that_may_lose_something() {
    let folder = Folder::new().with("book.tsv", "B20\tSicilian\t1. e4 c5\n").with("club/all.pgn", GAMES);
    for command in
        ["filter", "convert", "convert -t csv", "count", "stats", "check", "merge", "unmerge", "show -t text"]
    {
        is_refused(&folder, &format!("{command} games.pgn -o ./games.pgn"), "games.pgn");
    }
    is_refused(&folder, "fmt games.pgn --shard 1/2 -o games.pgn", "games.pgn");
    is_refused(&folder, "convert games.pgn --openings book.tsv -o book.tsv", "book.tsv");
    is_refused(&folder, "sort club --by date -o club/all.pgn", "club/all.pgn");
    is_refused(&folder, "check games.pgn --rejects book.tsv -o book.tsv", "book.tsv");
}

#[test]
fn standard_input_counts_as_an_input() {
    let folder = Folder::new();
    let mut command = folder.command("sort --by date --limit 1 -o games.pgn");
    let output = command.stdin(File::open(folder.path("games.pgn")).unwrap()).output().unwrap();
    assert_eq!((output.status.code(), folder.read("games.pgn").as_str()), (Some(2), GAMES));
}

#[test]
fn text_is_never_replaced_by_a_doubtful_reading_of_it() {
    let legacy = b"[White \"Wa\xb3\xeasa\"]\n\n*\n\n";
    let folder = Folder::new()
        .with("old.pgn", legacy)
        .with("mixed.pgn", [legacy, "[White \"Müller\"]\n\n*".as_bytes()].concat());
    is_refused(&folder, "fmt old.pgn -o old.pgn", "old.pgn");
    is_refused(&folder, "fmt old.pgn -i --encoding utf-8", "old.pgn");
    is_refused(&folder, "fmt mixed.pgn -i --encoding cp1250", "mixed.pgn");
    assert_eq!(folder.run("fmt old.pgn --encoding utf-8").exits(1).bytes, legacy);
    folder.run("fmt old.pgn -i --encoding cp1250").ok();
    assert!(folder.read("old.pgn").contains("Wałęsa"));
}

#[test]
fn an_archive_under_a_plain_name_is_not_unpacked_in_place() {
    let folder = Folder::new();
    folder.run("filter games.pgn -o games.pgn.gz").ok();
    let packed = folder.bytes("games.pgn.gz");
    is_refused(&folder.with("packed.pgn", packed), "fmt -i packed.pgn", "packed.pgn");
}

#[test]
fn a_zip_archive_is_not_replaced_under_any_name() {
    let (game, mut crc) = (b"1.e4 *", flate2::Crc::new());
    crc.update(game);
    let sizes = [crc.sum(), game.len() as u32, game.len() as u32].map(u32::to_le_bytes).concat();
    let member = [b"PK\x03\x04", &[0; 10][..], &sizes, b"\x05\0\0\0a.pgn", game].concat();
    let directory = [b"PK\x01\x02", &[0; 12][..], &sizes, b"\x05\0", &[0; 16], b"a.pgn"].concat();
    let place = [directory.len(), member.len()].map(|len| (len as u32).to_le_bytes()).concat();
    let zip = [&member[..], &directory, b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &place, &[0; 2]].concat();
    for name in ["a.zip", "a.pgn", "a.pgn.gz"] {
        let folder = Folder::new().with(name, &zip);
        assert_eq!(folder.run(&format!("count {name}")).ok(), "1\n");
        is_refused(&folder, &format!("fmt -i {name}"), name);
    }
}

/// Every command that can write over `a.pgn`.
const REPLACING: [&str; 4] = ["fmt -i", "fmt -o a.pgn", "sort --by white -o a.pgn", "dedupe -o a.pgn"];

#[test]
fn a_tar_archive_is_not_replaced() {
    let mut header = [0; 512];
    header[..5].copy_from_slice(b"b.pgn");
    header[148..156].fill(b' ');
    let sum: u32 = header.iter().map(|&byte| u32::from(byte)).sum();
    header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    let folder = Folder::new().with("a.pgn", [&header, GAMES.as_bytes()].concat());
    for command in REPLACING {
        assert!(folder.run(&format!("{command} a.pgn")).exits(2).stderr.contains("it is a tar archive"));
        assert!(folder.bytes("a.pgn").starts_with(&header));
    }
}

#[test]
fn both_values_of_a_tag_or_result_stay_in_place() {
    for (game, values) in
        [("[ECO \"A00\"]\n[ECO \"B00\"]\n\n1.e4 *", ["A00", "B00"]), ("[Result \"1-0\"]\n\n1.e4 0-1", ["1-0", "0-1"])]
    {
        let folder = Folder::new().with("two.pgn", game);
        folder.run("fmt -i two.pgn").ok();
        let text = folder.read("two.pgn");
        assert!(text.contains("1. e4") && values.iter().all(|value| text.contains(value)), "{text}");
    }
    let folder = Folder::new().with("a.pgn", "[Annotator \"Ash\"]\n[Annotator \"Elm\"]\n\n1.e4 *\n");
    folder.run("fmt -i a.pgn --drop-tags Annotator").ok();
    assert!(!folder.read("a.pgn").contains("Annotator"));
}

#[test]
fn a_forfeit_that_a_table_cannot_hold_gets_a_warning() {
    let run = Folder::new().pipe("convert --columns result", "[Result \"+/-\"]\n\n*\n").exits(0);
    assert!(run.stderr.contains("Result counts as `*`, since `+/-` is not a result"), "{run}");
}

#[test]
fn what_the_user_asks_for_passes_the_proof() {
    let german = "[White \"Ash\"]\n\n1. Sf3 Sf6 *\n\n[White \"Elm\"]\n\n1. Sc3 Sc6 *\n\n";
    let large = format!("{GAMES}[White \"Oak\"]\n[Black \"Fir\"]\n\n1. e4 {{{}}} *\n\n{GAMES}", "long ".repeat(40_000));
    for (command, games) in [
        ("fmt --strip comments,variations,nags --set-tag Result=0-1 --keep-tags ECO", GAMES),
        ("fmt --strip clocks --skip 1 --limit 1 --compact --width 20", GAMES),
        ("fmt --player Ash --set-tag Annotator=Me", MESSY),
        ("fmt --pieces de --limit 1", german),
        ("fmt --max-game-size 4K", &large),
        ("sort --by white --max-game-size 4K", &large),
        ("dedupe", &GAMES.repeat(2)),
    ] {
        let folder = Folder::new().with("a.pgn", games);
        let elsewhere = folder.run(&format!("{command} a.pgn"));
        folder.run(&format!("{command} a.pgn -o a.pgn")).exits(elsewhere.status);
        assert!(elsewhere.status < 2 && folder.bytes("a.pgn") == elsewhere.bytes, "{command}");
    }
}

#[test]
fn a_file_that_changes_meanwhile_is_not_replaced() {
    use std::fs;
    use std::io::Write;

    for command in &REPLACING[1..] {
        for is_swapped in [false, true] {
            let folder = Folder::new().with("a.pgn", GAMES).with("b.pgn", GAMES);
            let path = folder.path("a.pgn");
            let mut child = folder.command(&format!("{command} a.pgn -")).spawn().unwrap();
            // This is more than a pipe holds, so the file has been read afterwards.
            child.stdin.as_mut().unwrap().write_all("\n".repeat(200_000).as_bytes()).unwrap();
            if is_swapped {
                let time = fs::metadata(&path).unwrap().modified().unwrap();
                File::options().write(true).open(folder.path("b.pgn")).unwrap().set_modified(time).unwrap();
                fs::rename(folder.path("b.pgn"), &path).unwrap();
            } else {
                File::options().append(true).open(&path).unwrap().write_all(b"1. d4 *\n").unwrap();
            }
            let (before, output) = (folder.bytes("a.pgn"), child.wait_with_output().unwrap());
            assert!(String::from_utf8_lossy(&output.stderr).contains("it changed while it was read"), "{command}");
            assert!(output.status.code() == Some(2) && folder.bytes("a.pgn") == before);
        }
    }
}

#[cfg(unix)]
#[test]
fn the_owner_stays_and_a_hard_link_gets_a_warning() {
    use std::os::unix::fs::{MetadataExt, chown};

    for command in REPLACING {
        let folder = Folder::new().with("a.pgn", GAMES);
        let path = folder.path("a.pgn");
        std::fs::hard_link(&path, folder.path("link.pgn")).unwrap();
        // Only root can give a file away.
        let _ = chown(&path, Some(12345), Some(12345));
        let owner = || path.metadata().map(|file| (file.uid(), file.gid())).unwrap();
        let before = owner();
        assert!(folder.run(&format!("{command} a.pgn")).exits(0).stderr.contains("hard links keep the old text"));
        assert_eq!(owner(), before);
    }
}

#[test]
fn parts_of_an_earlier_split_get_a_warning() {
    let folder = Folder::new();
    folder.run("split games.pgn --games 1 -o parts").ok();
    assert!(
        folder.run("split games.pgn --games 2 -o parts --force").exits(0).stderr.contains("003.pgn and any like it")
    );
}

#[test]
fn a_name_that_promises_games_gets_nothing_else() {
    let folder = Folder::new().with("keep.pgn", GAMES);
    for command in ["stats", "count", "check", "standings --to csv", "convert --to csv", "aliases", "show -t text"] {
        is_refused(&folder, &format!("{command} games.pgn -o keep.pgn"), "keep.pgn");
    }
    is_refused(&folder, "dedupe games.pgn --report keep.pgn", "keep.pgn");
}

#[test]
fn an_older_file_stays_if_no_game_can_be_read() {
    let folder = Folder::new().with("old.pgn", GAMES).with("old.csv", "white\nAsh\n").with("empty.pgn", "");
    folder.run("filter games.pgn -o games.pgn.gz").ok();
    let packed = folder.bytes("games.pgn.gz");
    let folder =
        folder.with("cut.pgn.gz", &packed[..20]).with("bad.pgn", "1. e5 *").with("bad.csv", "white,moves\nA,e5");
    for command in ["filter cut.pgn.gz", "fmt cut.pgn.gz", "sort empty.pgn", "convert bad.csv", "dedupe bad.csv"] {
        is_refused(&folder, &format!("{command} -o old.pgn"), "old.pgn");
    }
    is_refused(&folder, "convert bad.pgn -o old.csv", "old.csv");
    folder.run("filter games.pgn --player Nobody -o old.pgn").ok();
    assert_eq!(folder.read("old.pgn"), "");
}

#[test]
fn a_table_is_not_replaced_by_its_games() {
    let folder = Folder::new().with("a.pgn.txt", "white,black,moves\nAsh,Birch,e4\n");
    for command in ["fmt -i", "sort -o a.pgn.txt", "dedupe -o a.pgn.txt"] {
        is_refused(&folder, &format!("{command} a.pgn.txt"), "a.pgn.txt");
    }
}

#[test]
fn overwrite_lets_a_part_replace_the_whole() {
    let folder = Folder::new();
    folder.run("filter games.pgn --limit 1 -o games.pgn --overwrite").ok();
    assert_eq!(folder.run("count games.pgn").ok(), "1\n");
}

#[test]
fn text_between_games_goes_with_the_game_after_it() {
    let (b, a) =
        ("Second table\n\n[White \"B\"]\n[Black \"C\"]\n\n1. d4 *\n\n", "[White \"A\"]\n[Black \"C\"]\n\n1. e4 *\n\n");
    let (top, z) = ("% club games\n", "[White \"Z\"]\n[Black \"C\"]\n\n1. c4 *\n\n");
    let folder = Folder::new().with("a.pgn", [top, z, b, a].concat());
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for command in ["filter", "dedupe"] {
        assert_eq!(words(&folder.run(&format!("{command} a.pgn")).ok()), words(&folder.read("a.pgn")));
    }
    folder.run("split a.pgn --by white -o parts").ok();
    assert_eq!(
        [words(&folder.read("parts/B.pgn")), words(&folder.read("parts/Z.pgn"))],
        [words(b), words(&[top, z].concat())]
    );
    folder.run("sort a.pgn --by white -o a.pgn").ok();
    assert_eq!(words(&folder.read("a.pgn")), words(&[top, a, b, z].concat()));
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_is_no_way_to_an_input() {
    let folder = Folder::new();
    let status = folder.shell("\"$0\" filter games.pgn >> games.pgn").status().unwrap();
    assert_eq!((status.code(), folder.read("games.pgn").as_str()), (Some(2), GAMES));
}
