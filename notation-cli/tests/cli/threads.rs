//! Threads and shards change nothing.

use crate::support::{Folder, MESSY, numbered_games, numbers};

#[test]
fn output_and_messages_are_the_same_on_any_number_of_threads() {
    let folder = Folder::new().with("many.pgn", (numbered_games(500) + MESSY).repeat(4));
    folder.run("filter many.pgn -o many.pgn.zst").ok();
    folder.run("convert many.pgn -o many.jsonl").exits(1);
    let commands = [
        "check many.pgn --json",
        "fmt many.pgn --strip clocks --skip 700 --limit 600",
        "filter many.pgn.zst --where 'plies < 10 or round < 9'",
        "convert many.pgn --columns game,line,white_elo,final_fen,nosuch --limit 1200",
        "convert many.pgn.zst --per move",
        #[cfg(feature = "parquet")]
        "convert many.pgn --per move --to parquet",
        "convert many.jsonl --to pgn",
    ];
    for command in commands {
        let [one, many] = [1, 5].map(|threads| folder.run(&format!("{command} --threads {threads}")));
        assert!(one.status < 2 && one.bytes.len() > 1000, "{one}");
        assert!(one.bytes == many.bytes, "{command}");
        assert_eq!((one.status, one.stderr), (many.status, many.stderr), "{command}");
    }
}

#[test]
fn a_folder_of_small_files_reads_as_on_one_thread() {
    let mut folder = Folder::new();
    for index in 0..200 {
        let text = match index {
            70 => numbered_games(3000).into_bytes(),
            // Too much text for one job, in a small file.
            140 => zstd::encode_all(numbered_games(6000).as_bytes(), 1).unwrap(),
            _ if index % 50 == 3 => MESSY.into(),
            _ if index % 50 == 4 => b"\x1f\x8b cut".into(),
            _ if index % 50 == 5 => Vec::new(),
            _ => numbered_games(index % 4 + 1).into_bytes(),
        };
        folder = folder.with(&format!("club/{index:03}.pgn"), text);
    }
    let commands = [
        "convert club --columns file,game,line,white_elo,nosuch",
        "convert club --per move --skip 100 --limit 40",
        "convert club --columns file,game --sample 0.3 --seed 7 --skip 20",
        "check club --json --limit 150",
        "filter club --shard 2/3",
    ];
    for command in commands {
        let [one, many] = [1, 5].map(|threads| folder.run(&format!("{command} --threads {threads}")));
        assert!(one.bytes.len() > 500, "{one}");
        assert!(one.bytes == many.bytes, "{command}");
        assert_eq!((one.status, one.stderr), (many.status, many.stderr), "{command}");
    }
}

#[test]
fn a_file_that_threads_write_holds_what_standard_output_gets() {
    let folder = Folder::new().with("many.pgn", numbered_games(4000));
    let command = "convert many.pgn --per move --limit 3900";
    folder.run(&format!("{command} --threads 5 -o moves.csv")).ok();
    let expected = folder.run(&format!("{command} --threads 1")).ok();
    assert!(expected.len() > 2 << 20, "{}", expected.len());
    assert!(folder.read("moves.csv") == expected);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_on_another_thread_leaves_the_old_file() {
    let folder = Folder::new().with("many.pgn", numbered_games(4000)).with("out/moves.csv", "old");
    let script = "trap '' XFSZ; ulimit -f 1200; $0 convert many.pgn --per move --threads 5 -o out/moves.csv";
    let run = folder.shell(script).output().unwrap();
    let stderr = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.code() == Some(2) && stderr.starts_with("error: cannot write out/moves.csv: "), "{stderr}");
    assert_eq!((folder.list("out"), folder.read("out/moves.csv")), (vec!["moves.csv".to_owned()], "old".to_owned()));
}

/// Frames that cut games anywhere, each announced by its length.
fn pzstd(text: &str) -> Vec<u8> {
    let frames = text.as_bytes().chunks(20_000).map(|chunk| zstd::encode_all(chunk, 1).unwrap());
    frames
        .flat_map(|frame| [&b"\x50\x2a\x4d\x18\x04\0\0\0"[..], &(frame.len() as u32).to_le_bytes(), &frame].concat())
        .collect()
}

#[test]
fn the_shards_are_exactly_the_whole() {
    let text = numbered_games(600);
    let folder = Folder::new().with("many.pgn", &text).with("many.pgn.zst", pzstd(&text));
    for (name, count) in [("many.pgn", 1), ("many.pgn", 7), ("many.pgn.zst", 3), ("many.pgn.zst", 23)] {
        let shard = |number| folder.run(&format!("filter {name} --shard {number}/{count}")).ok();
        let shards: Vec<_> = (1..=count).map(shard).collect();
        assert!(shards.concat() == text, "{count} shards of {name}");
        assert!(shards.iter().all(|shard| shard.len() <= text.len() / count + 21_000));
    }
}

#[test]
fn games_and_lines_count_from_one_in_each_shard() {
    let folder = Folder::new().with("many.pgn", numbered_games(10));
    let first = |column| numbers(&folder.run(&format!("convert many.pgn --shard 2/2 --columns {column}")).ok())[0];
    assert_eq!((first("game"), first("line")), (1, 1));
    assert!(first("round") > 5);
}

#[test]
fn what_cannot_be_sharded_is_refused() {
    let folder = Folder::new();
    folder.run("filter games.pgn -o games.pgn.gz").ok();
    insta::assert_snapshot!(folder.transcript(&["count games.pgn.gz --shard 1/2", "count --shard 1/2"]));
    assert!(folder.run("count games.pgn --shard 0/2").exits(2).stderr.contains("K from 1 to N"));
}
