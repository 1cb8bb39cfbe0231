//! The analysis in an older output. A stopped run goes on from it, and a game that the engine fails on keeps it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use notation_core::{Color, Entry, Epd, Game, Reader, Record, Variant};
use notation_engine::{copy_analysis, copy_answer, is_analysed, plies_to_analyse};

use crate::guard::holds_all_of_game;

/// The games are held in memory. Engines would need months to annotate this much.
const MAX_BYTES: usize = 256 << 20;

/// The key of all games that cannot be read, such as one that its user has mistyped a move in.
const BROKEN: u64 = 0;

struct OlderGame {
    number: u64,
    text: String,
    is_done: bool,
}

#[derive(Default)]
pub struct EarlierRun {
    /// By their players, start and moves. It is empty unless one of them is analysed.
    games: HashMap<u64, Vec<OlderGame>>,
    /// Whether it has games still to do. A finished output is meant to be made anew, perhaps by a better engine.
    pub is_unfinished: bool,
}

/// Whether an engine has nothing to add to a position.
pub fn is_answered(line: &Epd) -> bool {
    is_analysed(line) || line.position().count_legal_moves() == 0
}

impl EarlierRun {
    pub fn read(path: &Path) -> EarlierRun {
        let (mut games, mut bytes) = (HashMap::<_, Vec<_>>::new(), 0);
        // Opening a named pipe would wait for a writer.
        let Some(mut reader) = path.is_file().then(|| Reader::from_path(path).ok()).flatten() else {
            return EarlierRun::default();
        };
        let (mut analysed_rules, mut waiting_rules) = (HashSet::new(), HashSet::new());
        while let Some(Ok(entry)) = reader.next_entry().filter(|_| bytes < MAX_BYTES) {
            let Some((number, text)) = game_text(&entry) else { continue };
            bytes += text.len();
            let Some((record, game)) = readable(&entry) else {
                games.entry(BROKEN).or_default().push(OlderGame { number, text, is_done: false });
                continue;
            };
            let (is_done, has_work) = match record.is_position().then(|| record.to_epd().ok()).flatten() {
                Some(line) => (is_answered(&line), line.position().count_legal_moves() > 0),
                None => (plies_to_analyse(&game) == 0, !game.movetext().line().nodes().is_empty()),
            };
            if has_work {
                let rules = game.variant().map(|own| if own == Variant::Chess960 { Variant::Standard } else { own });
                (if is_done { &mut analysed_rules } else { &mut waiting_rules }).insert(rules);
            }
            games.entry(key(&record, &game)).or_default().push(OlderGame { number, text, is_done });
        }
        if analysed_rules.is_empty() {
            return EarlierRun::default();
        }
        // The engine may not play a variant of which no game is analysed.
        EarlierRun { games, is_unfinished: !analysed_rules.is_disjoint(&waiting_rules) }
    }

    pub fn is_finished(&self) -> bool {
        !self.is_unfinished && !self.games.is_empty()
    }

    /// The text of a game as it is now, with the analysis that it had in the older output.
    pub fn with_analysis(&self, record: &Record<'_>) -> Option<String> {
        let mut game = (!self.games.is_empty()).then(|| record.to_game().ok())??;
        let analysed = &self.games.get(&key(record, &game))?.iter().find(|older| older.is_done)?.text;
        if record.is_position() {
            let mut line = record.to_epd().ok()?;
            copy_answer(&mut line, &analysed.parse().ok()?).ok()?;
            return is_analysed(&line).then(|| line.to_string());
        }
        copy_analysis(&mut game, &analysed.parse().ok()?).ok()?;
        (plies_to_analyse(&game) == 0).then(|| game.to_string().trim_end().into())
    }

    /// The numbers of its games.
    pub fn numbers(&self) -> BTreeSet<u64> {
        self.games.values().flatten().map(|game| game.number).collect()
    }

    /// Takes out of `numbers` one game of which this text holds all.
    pub fn tick_off(&self, text: &[u8], numbers: &mut BTreeSet<u64>) {
        if numbers.is_empty() {
            return;
        }
        let mut reader = Reader::from_slice(text);
        let Some(Ok(entry)) = reader.next_entry() else { return };
        let Some((_, text)) = game_text(&entry) else { return };
        let alike = self.games.get(&readable(&entry).map_or(BROKEN, |(record, game)| key(&record, &game)));
        let is_held = |game: &&OlderGame| numbers.contains(&game.number) && holds_all_of_game(&game.text, &text);
        if let Some(game) = alike.into_iter().flatten().find(is_held) {
            numbers.remove(&game.number);
        }
    }
}

/// The number and the text of a game, broken or not.
fn game_text(entry: &Entry<'_>) -> Option<(u64, String)> {
    match entry {
        Entry::Game(record) => Some((record.number(), record.text().into())),
        Entry::Unreadable(passage) => Some((passage.game()?, passage.to_text().into())),
        Entry::Text(_) => None,
    }
}

fn readable<'a>(entry: &Entry<'a>) -> Option<(Record<'a>, Game)> {
    let Entry::Game(record) = entry else { return None };
    Some((*record, record.to_game().ok()?))
}

fn key(record: &Record<'_>, game: &Game) -> u64 {
    let mut hasher = DefaultHasher::new();
    (Color::ALL.map(|side| record.player(side)), game.start_position()).hash(&mut hasher);
    game.movetext().line().nodes().iter().for_each(|node| node.san().hash(&mut hasher));
    hasher.finish()
}
