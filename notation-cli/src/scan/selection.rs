//! Which games a command works on.

use anyhow::Result;
use notation_core::Diagnostic;
use notation_core::search::Search;

use crate::columns::{Plan, Row};
use crate::input::Input;
use crate::query::Query;

/// The tests that a game must pass, the cheapest first.
#[derive(Clone)]
pub struct Selection {
    sample: Option<Sample>,
    query: Query,
    search: Option<Search>,
}

impl Selection {
    pub fn new(input: &Input, plan: &mut Plan) -> Result<Selection> {
        Ok(Selection {
            sample: input.sample.map(|share| Sample { share, seed: input.seed.unwrap_or(0) }),
            query: Query::new(&input.conditions, &input.players, plan)?,
            search: None,
        })
    }

    pub fn require(&mut self, search: Search) {
        self.search = (!search.is_empty()).then_some(search);
    }

    pub fn admits(&mut self, row: &mut Row<'_>) -> Result<bool, Diagnostic> {
        Ok(self.sample.is_none_or(|sample| sample.picks(row.source(), row.record().number()))
            && self.query.matches(row)?
            && self.search.as_ref().map_or(Ok(true), |search| search.matches(row.record()))?)
    }
}

/// Picks by a hash of where a game stands, which no thread needs another to work out.
#[derive(Clone, Copy)]
struct Sample {
    share: f64,
    seed: u64,
}

impl Sample {
    fn picks(self, source: usize, game: u64) -> bool {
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
