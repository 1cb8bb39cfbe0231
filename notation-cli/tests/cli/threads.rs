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
