//! The games that a stopped run left in its output, so that the same command goes on and does not start afresh.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use notation_core::{Entry, Game, Reader, Record};
use notation_engine::{is_analysed, plies_to_analyse};

use crate::guard::holds_all_of_game;

/// The games are held in memory. Engines would need months to annotate this much.
const MAX_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct EarlierRun {
    /// The text of each game that is done, by its start and its moves.
    done: HashMap<u64, Vec<String>>,
}

impl EarlierRun {
    /// Empty unless the file has games that are still to do. A finished one is meant to be made anew, perhaps by
    /// a better engine.
    pub fn read(path: &Path) -> EarlierRun {
        let (mut earlier, mut is_unfinished, mut bytes) = (EarlierRun::default(), false, 0);
        // Opening a named pipe would wait for a writer.
        let Some(mut reader) = path.is_file().then(|| Reader::from_path(path).ok()).flatten() else { return earlier };
        while let Some(Ok(entry)) = reader.next_entry().filter(|_| bytes < MAX_BYTES) {
            let Entry::Game(record) = entry else { continue };
            bytes += record.bytes().len();
            let Ok(game) = record.to_game() else { continue };
            let is_done = match record.is_position() {
                true => record.to_epd().is_ok_and(|line| is_analysed(&line)),
                false => plies_to_analyse(&game) == 0,
            };
            if is_done {
                earlier.done.entry(key(&game)).or_default().push(record.text().into());
            }
            is_unfinished |= !is_done;
        }
        if is_unfinished { earlier } else { EarlierRun::default() }
    }

    /// The analysed text of this game, if there is one that holds all that the game has now.
    pub fn find(&self, record: &Record<'_>) -> Option<&str> {
        let game = (!self.done.is_empty()).then(|| record.to_game().ok())??;
        self.done.get(&key(&game))?.iter().map(String::as_str).find(|text| holds_all_of_game(record.text(), text))
    }
}

fn key(game: &Game) -> u64 {
    let mut hasher = DefaultHasher::new();
    (game.start_position(), ["White", "Black", "id"].map(|name| game.tag(name).filter(|&value| value != "?")))
        .hash(&mut hasher);
    game.movetext().line().nodes().iter().for_each(|node| node.san().hash(&mut hasher));
    hasher.finish()
}
