//! Nothing in a segment can cause a panic, even damage that no hash has caught.

mod questions;

use std::fs;

use notation_core::ReadOptions;

#[test]
fn a_damaged_segment_causes_no_panic() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let game = |number| {
        format!(
            "[White \"{number}\"]\n\n1. e4 d5 (1... c5) 2. exd5 c6 3. dxc6 e6 4. cxb7 Nf6 5. bxa8=Q Be7 6. Nc3 O-O 1-0\n\n"
        )
    };
    let text = (0..70).map(game).collect::<String>() + "Text\n\n1. d4 Ke5 *\n\n[Torn \"tag]\n\n1. c4 *\n";
    // A file in UTF-16 has its text copied into the index.
    fs::write(&path, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    notation_index::build(&path, &ReadOptions::new(), 1, |_| Ok(())).unwrap();
    let mut files = fs::read_dir(notation_index::index_path(&path)).unwrap().map(|entry| entry.unwrap().path());
    let sound = fs::read(files.find(|file| file.extension().is_some()).unwrap()).unwrap();
    assert!(questions::ask_all(sound.clone()).is_some_and(|games| games >= 70));

    let (mut random, mut opened) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let mut bytes = sound.clone();
        for _ in 0..random.usize(1..12) {
            let place = random.usize(..bytes.len());
            bytes[place] = random.choice([0, 1, 0xff, bytes[place] ^ 8, bytes[place].wrapping_add(1)]).unwrap();
        }
        opened += usize::from(questions::ask_all(bytes).is_some());
    }
    assert!(opened > 40, "only {opened} could be opened");
}
