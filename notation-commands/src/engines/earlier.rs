//! The analysis in an older output. A stopped run goes on from it, and a game that the engine fails on keeps it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use notation_core::{Entry, Game, Reader, Record};
use notation_engine::{copy_analysis, copy_answer, is_analysed, plies_to_analyse};

/// The games are held in memory. Engines would need months to annotate this much.
const MAX_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct EarlierRun {
    /// The text of each game that is done, by its start and its moves.
    done: HashMap<u64, String>,
    /// Whether it has games still to do. A finished output is meant to be made anew, perhaps by a better engine.
    pub is_unfinished: bool,
}

impl EarlierRun {
    pub fn read(path: &Path) -> EarlierRun {
        let (mut earlier, mut bytes) = (EarlierRun::default(), 0);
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
                earlier.done.insert(key(&game), record.text().into());
            }
            earlier.is_unfinished |= !is_done;
        }
        earlier
    }

    pub fn is_finished(&self) -> bool {
        !self.is_unfinished && !self.done.is_empty()
    }

    /// The text of a game as it is now, with the analysis that it had in the older output.
    pub fn with_analysis(&self, record: &Record<'_>) -> Option<String> {
        let mut game = (!self.done.is_empty()).then(|| record.to_game().ok())??;
        let analysed = self.done.get(&key(&game))?;
        if record.is_position() {
            let mut line = record.to_epd().ok()?;
            copy_answer(&mut line, &analysed.parse().ok()?).ok()?;
            return is_analysed(&line).then(|| line.to_string());
        }
        copy_analysis(&mut game, &analysed.parse().ok()?).ok()?;
        (plies_to_analyse(&game) == 0).then(|| game.to_string().trim_end().into())
    }
}

fn key(game: &Game) -> u64 {
    let mut hasher = DefaultHasher::new();
    game.start_position().hash(&mut hasher);
    game.movetext().line().nodes().iter().for_each(|node| node.san().hash(&mut hasher));
    hasher.finish()
}
