//! Compressed input and output.

use std::io::Read;

use crate::support::{Folder, GAMES, numbered_games, numbers};

fn unpacked(extension: &str, bytes: &[u8]) -> String {
    let mut decoder: Box<dyn Read> = match extension {
        "zst" => Box::new(zstd::Decoder::new(bytes).unwrap()),
        "gz" => Box::new(flate2::read::MultiGzDecoder::new(bytes)),
        _ => Box::new(bzip2::read::MultiBzDecoder::new(bytes)),
    };
    let mut text = String::new();
    decoder.read_to_string(&mut text).unwrap();
    text
}

#[test]
fn output_is_compressed_by_its_extension_and_input_by_its_first_bytes() {
    let folder = Folder::new();
    for extension in ["zst", "gz", "bz2"] {
        folder.run(&format!("filter games.pgn -o out.pgn.{extension}")).ok();
        let packed = folder.bytes(&format!("out.pgn.{extension}"));
        assert_eq!(unpacked(extension, &packed), GAMES);
        assert_eq!(folder.pipe("filter", packed.repeat(2)).ok(), GAMES.repeat(2));

        folder.run(&format!("filter games.pgn --limit 0 -o none.pgn.{extension}")).ok();
        assert_eq!(unpacked(extension, &folder.bytes(&format!("none.pgn.{extension}"))), "");
    }
}

#[test]
fn zstd_output_is_the_same_on_any_number_of_threads_and_can_be_sharded() {
    let text = numbered_games(20_000);
    let folder = Folder::new().with("many.pgn", &text);
    folder.run("filter many.pgn -o one.pgn.zst --threads 1").ok();
    folder.run("filter many.pgn -o two.pgn.zst --threads 2").ok();
    assert!(folder.bytes("one.pgn.zst") == folder.bytes("two.pgn.zst"));
    let shards = [1, 2].map(|number| folder.run(&format!("filter two.pgn.zst --shard {number}/2")).ok());
    assert!(shards.concat() == text && shards.iter().all(|shard| !shard.is_empty()));
}

#[test]
fn a_partial_download_gives_every_complete_game_and_one_message() {
    let text = numbered_games(1500);
    // Between two moves, where the text alone looks sound.
    let (head, tail) = text.split_at(text.rfind("1... e5").unwrap());
    let folder = Folder::new();
    for extension in ["zst", "gz", "bz2"] {
        let cut = [compressed(extension, head), compressed(extension, tail)[..30].to_vec()].concat();
        for threads in [1, 3] {
            let run = folder.pipe(&format!("convert --columns round --threads {threads}"), &cut).exits(1);
            assert_eq!(numbers(&run.stdout), Vec::from_iter(1..1500), "{extension}");
            assert_eq!(run.stderr.lines().count(), 1);
            assert!(run.stderr.contains("download"), "{}", run.stderr);
        }
    }
}

fn compressed(extension: &str, text: &str) -> Vec<u8> {
    let mut encoder: Box<dyn Read> = match extension {
        "zst" => Box::new(zstd::stream::read::Encoder::new(text.as_bytes(), 1).unwrap()),
        "gz" => Box::new(flate2::read::GzEncoder::new(text.as_bytes(), flate2::Compression::fast())),
        _ => Box::new(bzip2::read::BzEncoder::new(text.as_bytes(), bzip2::Compression::fast())),
    };
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_file_with_a_damaged_frame_is_read_on_but_never_replaced() {
    let folder = Folder::new();
    folder.run("filter games.pgn -o sound.pgn.zst").ok();
    let sound = folder.bytes("sound.pgn.zst");
    let mut damaged = sound.repeat(3);
    damaged[sound.len() + 12] ^= 0xff;
    let folder = folder.with("damaged.pgn.zst", &damaged);
    let run = folder.run("convert damaged.pgn.zst --columns game --limit 4").exits(1);
    assert_eq!(numbers(&run.stdout), [1, 2, 3, 4]);
    assert!(run.stderr.contains("damaged"), "{}", run.stderr);
    for command in ["fmt -i", "sort --by white -o damaged.pgn.zst", "dedupe -o damaged.pgn.zst"] {
        assert_ne!(folder.run(&format!("{command} damaged.pgn.zst")).status, 0);
        assert!(folder.bytes("damaged.pgn.zst") == damaged, "{command}");
    }
}

#[cfg(unix)]
#[test]
fn each_member_of_a_tar_archive_is_a_file() {
    let folder = Folder::new().with("a.pgn", "1. e4 e5").with("b.pgn", "1. c4 c5 *\n").with("logo.png", [0x89, 0, 0]);
    folder.run("filter b.pgn -o c.pgn.gz").ok();
    assert!(
        folder.shell("tar -cf all.tar a.pgn logo.png b.pgn c.pgn.gz && gzip -k all.tar").status().unwrap().success()
    );
    for name in ["all.tar", "all.tar.gz"] {
        assert_eq!(folder.run(&format!("convert {name} --columns moves")).ok(), "moves\ne4 e5\nc4 c5\nc4 c5\n");
    }
}
