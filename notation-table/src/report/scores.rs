//! The names and cells of a score, which are the same in every report.

use notation_core::collection::Score;
use serde::{Serialize, Serializer};
use serde_json::Value;

/// Whose wins and losses a score counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Perspective {
    White,
    Player,
}

/// A score with the names that its perspective gives it. With serde it is a map.
#[derive(Clone, Copy, Debug)]
pub struct Results {
    pub perspective: Perspective,
    pub score: Score,
}

impl Perspective {
    /// The names of [`Results::cells`].
    pub fn columns(self) -> [&'static str; 6] {
        match self {
            Perspective::White => ["games", "white_wins", "draws", "black_wins", "unfinished", "white_score"],
            Perspective::Player => ["games", "wins", "draws", "losses", "unfinished", "score"],
        }
    }

    /// The headings of [`Results::text_cells`].
    pub fn headings(self) -> [String; 5] {
        let headings = match self {
            Perspective::White => ["games", "  1-0", "  1/2", "  0-1", " white"],
            Perspective::Player => ["games", "  won", "drawn", " lost", " score"],
        };
        headings.map(String::from)
    }

    pub fn of(self, score: Score) -> Results {
        Results { perspective: self, score }
    }
}

impl Results {
    pub fn cells(self) -> [Value; 6] {
        let [games, wins, draws, losses] = self.counts().map(Value::from);
        [games, wins, draws, losses, self.score.unfinished.into(), self.score.share().into()]
    }

    pub fn text_cells(self) -> [String; 5] {
        let [games, wins, draws, losses] = self.counts().map(|count| count.to_string());
        [games, wins, draws, losses, self.score.percent().unwrap_or("-".into())]
    }

    fn counts(self) -> [u64; 4] {
        [self.score.games(), self.score.wins, self.score.draws, self.score.losses]
    }
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.perspective.columns().into_iter().zip(self.cells()))
    }
}
