//! Finds the names that do not fit, and yet stand for one player in two copies of a long game.
//!
//! Few games have such a copy, so a game is not played until it has met a lookalike with a name of that kind.

use std::cell::OnceCell;
use std::collections::{BTreeSet, VecDeque};
use std::io;

use super::dedupe::{Fingerprint, LONG_GAME, read_game};
use super::hash::hash;
use super::player::{may_be_respelling, names_fit};
use super::sorter::Sorter;
use crate::chess::{PieceLetters, San};
use crate::options::ReadOptions;
use crate::record::Record;
use crate::record::parse::parse;

/// How many games with the same first moves a game is compared with, so that the time stays linear.
const COMPARED_GAMES: usize = 32;

const SORTER_BYTES: usize = 16 << 20;

/// A game that is long enough to be evidence.
#[derive(Clone, Debug)]
pub(super) struct LongGame {
    /// A hash of the files on which its first moves end, which takes no board to work out.
    outline: u64,
    /// White's name, Black's name and the game, with a zero byte after each name.
    text: Vec<u8>,
}

/// The long games, sorted by their outlines.
#[derive(Debug)]
pub(super) struct LongGames(Sorter);

/// A [`LongGame`] that has come out of the sorter.
struct Lookalike {
    text: Vec<u8>,
    fingerprint: OnceCell<Option<Fingerprint>>,
}

impl LongGame {
    /// `None` for a shorter game, and for one that cannot be parsed.
    pub fn new(record: &Record<'_>, [white, black]: [&str; 2]) -> Option<LongGame> {
        let (record, mut sans) = (Record { warnings: &Default::default(), ..*record }, Vec::<San>::with_capacity(160));
        parse(&record, &mut sans).ok()?;
        let files = sans.first_chunk::<LONG_GAME>()?.map(|san| san.inner_target_file().map_or(0, |file| file.ascii()));
        let in_english = match record.options.parse_options.pieces {
            PieceLetters::English => None,
            _ => Some(record.to_game().ok()?.to_string()),
        };
        let game = in_english.as_deref().unwrap_or(record.text());
        Some(LongGame { outline: hash(files), text: [white, black, game].join("\0").into_bytes() })
    }
}

impl LongGames {
    pub fn add(&mut self, game: &LongGame) -> io::Result<()> {
        self.0.push(&game.outline.to_be_bytes(), &game.text)
    }

    /// The pairs of names.
    pub fn respellings(self) -> io::Result<BTreeSet<[String; 2]>> {
        let (mut games, mut pairs, mut outline) = (self.0.finish()?, BTreeSet::new(), Vec::new());
        let mut earlier = VecDeque::<Lookalike>::new();
        while let Some((key, text)) = games.next_item().transpose()? {
            if key != outline {
                key.clone_into(&mut outline);
                earlier.clear();
            }
            let game = Lookalike { text: text.into(), fingerprint: OnceCell::new() };
            for other in &earlier {
                if let Some(pair) = game.respelled_name(other).filter(|pair| !pairs.contains(pair))
                    && game
                        .fingerprint()
                        .zip(other.fingerprint())
                        .is_some_and(|(one, other)| one.is_same_long_game(other))
                {
                    pairs.insert(pair);
                }
            }
            earlier.truncate(COMPARED_GAMES);
            earlier.push_front(game);
        }
        Ok(pairs)
    }
}

impl Default for LongGames {
    fn default() -> LongGames {
        LongGames(Sorter::new().memory(SORTER_BYTES))
    }
}

impl Lookalike {
    fn parts(&self) -> [&[u8]; 3] {
        let mut parts = self.text.splitn(3, |&byte| byte == 0);
        [(); 3].map(|()| parts.next().unwrap_or_default())
    }

    fn names(&self) -> [&str; 2] {
        let [white, black, _] = self.parts();
        [white, black].map(|name| str::from_utf8(name).unwrap_or_default())
    }

    /// If one player's names fit in both games, and the other's may be respellings, those two.
    fn respelled_name(&self, other: &Lookalike) -> Option<[String; 2]> {
        let (ours, theirs) = (self.names(), other.names());
        let fits = [0, 1].map(|side| ours[side] == theirs[side] || names_fit(ours[side], theirs[side]));
        let side = usize::from(fits[0]);
        (fits[0] != fits[1] && may_be_respelling(ours[side], theirs[side]))
            .then(|| [ours[side].into(), theirs[side].into()])
    }

    /// `None` for a broken game.
    fn fingerprint(&self) -> Option<&Fingerprint> {
        let read = || {
            let options = ReadOptions::new().max_depth(usize::MAX).max_game_bytes(usize::MAX);
            read_game(self.parts()[2], &options, |record| Fingerprint::from_record(record).ok())
        };
        self.fingerprint.get_or_init(read).as_ref()
    }
}
