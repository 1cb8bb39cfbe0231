//! The results and ratings of some games.

use std::fmt;

use crate::chess::Color;
use crate::collection::statistics::Score;
use crate::record::Record;
use crate::values::Outcome;

/// Where each group of a tally's numbers starts. Results are wins, draws, losses and unfinished games.
const WHITE_RESULTS: usize = 0;
const PLAYER_RESULTS: usize = 4;
/// The rated games and the sum of their ratings: White's, Black's, and those of the player's opponents.
const RATINGS: usize = 8;
const OPPONENTS: usize = 2;

const RATING_BITS: u32 = 13;

/// What a tally needs to know of one game, in 30 bits: two ratings, the result, and the player's colour.
#[derive(Clone, Copy, Debug)]
pub(super) struct GameFacts(pub u32);

impl GameFacts {
    pub fn new(record: &Record<'_>, player: Option<Color>) -> GameFacts {
        GameFacts::of(record.outcome(), Color::ALL.map(|side| record.rating(side).unwrap_or(0)), player)
    }

    /// A rating of 0 stands for none.
    #[inline]
    pub fn of(outcome: Outcome, [white, black]: [u32; 2], player: Option<Color>) -> GameFacts {
        let result = match outcome {
            Outcome::WhiteWins => 0,
            Outcome::Draw => 1,
            Outcome::BlackWins => 2,
            Outcome::Unknown => 3,
        };
        let player = player.map_or(0, |color| 1 + color as u32);
        GameFacts(white | black << RATING_BITS | (result | player << 2) << (2 * RATING_BITS))
    }

    fn rating(self, color: Color) -> u64 {
        u64::from(self.0 >> (color as u32 * RATING_BITS)) % (1 << RATING_BITS)
    }

    /// Its place among a side's results.
    fn result(self, side: Color) -> usize {
        let of_white = (self.0 >> (2 * RATING_BITS)) as usize % 4;
        if side == Color::White { of_white } else { [2, 1, 0, 3][of_white] }
    }

    fn player(self) -> Option<Color> {
        [None, Some(Color::White), Some(Color::Black), None][(self.0 >> (2 * RATING_BITS + 2)) as usize % 4]
    }
}

/// The results and ratings of the games that had a position, or that played a move there.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally([u64; 14]);

impl Tally {
    /// A packed tally has at least a byte for each number.
    pub(super) const LEAST_PACKED_BYTES: usize = 14;

    /// The games, finished or not.
    pub fn games(&self) -> u64 {
        self.results().games()
    }

    /// The results from White's side.
    pub fn results(&self) -> Score {
        self.score_at(WHITE_RESULTS)
    }

    /// The results from the side of the selected player; `None` if no game has one.
    pub fn player_results(&self) -> Option<Score> {
        Some(self.score_at(PLAYER_RESULTS)).filter(|score| score.games() > 0)
    }

    /// The mean rating of those who had this colour, if any is rated.
    pub fn average_elo(&self, color: Color) -> Option<u32> {
        self.mean(color as usize)
    }

    /// The mean rating of the selected player's opponents, if any is rated.
    pub fn average_opponent_elo(&self) -> Option<u32> {
        self.mean(OPPONENTS)
    }

    fn score_at(&self, start: usize) -> Score {
        Score::from_counts(std::array::from_fn(|index| self.0[start + index]))
    }

    fn mean(&self, group: usize) -> Option<u32> {
        let (games, sum) = (self.0[RATINGS + 2 * group], self.0[RATINGS + 2 * group + 1]);
        (sum + games / 2).checked_div(games).map(|mean| mean as u32)
    }

    /// Counts a game that an index knows. A rating of 0 stands for none.
    #[doc(hidden)]
    #[inline]
    pub fn add_known(&mut self, outcome: Outcome, ratings: [u32; 2], player: Option<Color>) {
        self.add_game(GameFacts::of(outcome, ratings, player));
    }

    #[inline]
    pub(super) fn of(game: GameFacts) -> Tally {
        let mut tally = Tally::default();
        tally.add_game(game);
        tally
    }

    #[inline]
    pub(super) fn add_game(&mut self, game: GameFacts) {
        self.0[WHITE_RESULTS + game.result(Color::White)] += 1;
        Color::ALL.into_iter().for_each(|color| self.add_rating(color as usize, game.rating(color)));
        if let Some(player) = game.player() {
            self.0[PLAYER_RESULTS + game.result(player)] += 1;
            self.add_rating(OPPONENTS, game.rating(!player));
        }
    }

    #[inline]
    fn add_rating(&mut self, group: usize, rating: u64) {
        self.0[RATINGS + 2 * group] += u64::from(rating > 0);
        self.0[RATINGS + 2 * group + 1] += rating;
    }

    pub(super) fn add(&mut self, other: &Tally) {
        self.0.iter_mut().zip(other.0).for_each(|(number, more)| *number += more);
    }

    /// Appends each number at seven bits a byte, since most moves of a tree have one game.
    pub(super) fn pack(&self, out: &mut Vec<u8>) {
        for mut number in self.0 {
            while number >= 0x80 {
                out.push(number as u8 | 0x80);
                number >>= 7;
            }
            out.push(number as u8);
        }
    }

    /// Takes what [`Tally::pack`] wrote from the front of `bytes`.
    pub(super) fn unpack(bytes: &mut &[u8]) -> Tally {
        Tally(std::array::from_fn(|_| {
            let len = bytes.iter().position(|&byte| byte < 0x80).map_or(0, |last| last + 1);
            let digits;
            (digits, *bytes) = bytes.split_at(len);
            digits.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f))
        }))
    }
}

impl fmt::Debug for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tally").field("results", &self.results()).finish_non_exhaustive()
    }
}
