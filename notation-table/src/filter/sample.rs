//! A share of the games, picked by chance.

use notation_core::__private::fields::mix;

/// Picks by a hash of the game's place in its source, so that threads need not coordinate.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub share: f64,
    pub seed: u64,
}

impl Sample {
    pub fn picks(self, source: usize, game: u64) -> bool {
        // Without the source, a folder of one-game files would be taken whole or not at all.
        let hash = mix(mix(mix(self.seed, 0), source as u64), game);
        ((hash >> 11) as f64) < self.share * (1u64 << 53) as f64
    }
}
