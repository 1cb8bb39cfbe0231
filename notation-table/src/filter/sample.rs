//! A share of the games, picked by chance.

/// Picks by a hash of where a game stands, which no thread needs another to work out.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub share: f64,
    pub seed: u64,
}

impl Sample {
    pub fn picks(self, source: usize, game: u64) -> bool {
        // Without the source, a folder of one-game files would be taken whole or not at all.
        let hash = mix(mix(mix(self.seed) ^ source as u64) ^ game);
        ((hash >> 11) as f64) < self.share * (1u64 << 53) as f64
    }
}

/// One step of SplitMix64. It is written out because a seed must pick the same games in every release.
fn mix(state: u64) -> u64 {
    let mut bits = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
