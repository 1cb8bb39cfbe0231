//! How long an engine may search.

use std::time::Duration;

use notation_core::Color;

use crate::uci::Info;

/// When a search ends. Of several limits, the first that is reached counts.
///
/// Only `nodes` and `depth` give the same answer in every run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limit {
    /// The positions that it may look at.
    pub nodes: Option<u64>,
    /// The depth in plies.
    pub depth: Option<u32>,
    /// The time.
    pub time: Option<Duration>,
    /// It ends when it has found a mate in so many moves.
    pub mate: Option<u32>,
    /// In a game, White's clock and Black's.
    pub clocks: [Option<Duration>; 2],
    /// What each move adds to those.
    pub increments: [Option<Duration>; 2],
    /// The moves until the next time control.
    pub moves_to_go: Option<u32>,
}

impl Limit {
    /// So many nodes.
    pub fn nodes(nodes: u64) -> Limit {
        Limit { nodes: Some(nodes), ..Limit::default() }
    }

    /// So many plies.
    pub fn depth(depth: u32) -> Limit {
        Limit { depth: Some(depth), ..Limit::default() }
    }

    /// So much time.
    pub fn time(time: Duration) -> Limit {
        Limit { time: Some(time), ..Limit::default() }
    }

    /// The words after `go`; `None` if nothing would end the search of `mover`'s move.
    pub(crate) fn words(&self, mover: Color) -> Option<String> {
        // Engines take a limit of 0 for no limit.
        let millis = |time: Option<Duration>| time.map(|time| time.as_millis().max(1));
        let count = |count: Option<u64>| count.map(|count| u128::from(count.max(1)));
        let increment = |side: usize| self.increments[side].map(|time| time.as_millis()).filter(|&millis| millis > 0);
        let words = [
            ("nodes", count(self.nodes)),
            ("depth", count(self.depth.map(u64::from))),
            ("mate", count(self.mate.map(u64::from))),
            ("movetime", millis(self.time)),
            ("wtime", millis(self.clocks[0])),
            ("btime", millis(self.clocks[1])),
            ("winc", increment(0)),
            ("binc", increment(1)),
            ("movestogo", self.moves_to_go.filter(|&moves| moves > 0).map(u128::from)),
        ];
        let ends = self.nodes.is_some() || self.depth.or(self.mate).is_some() || self.longest(mover).is_some();
        ends.then(|| words.iter().filter_map(|(word, number)| Some(format!(" {word} {}", (*number)?))).collect())
    }

    /// The most time that `mover`'s move may take, if the limit says.
    pub(crate) fn longest(&self, mover: Color) -> Option<Duration> {
        self.time.into_iter().chain(self.clocks[mover as usize]).min()
    }

    /// Whether the engine reports far more than it was allowed. Some know only one kind of limit.
    pub(crate) fn is_overrun_by(&self, info: &Info) -> bool {
        /// An engine looks at its count of nodes only now and then.
        const SPARE_NODES: u64 = 100_000;
        let most_nodes = self.nodes.map(|nodes| nodes.saturating_mul(2).saturating_add(SPARE_NODES));
        let most_depth = self.depth.map(|depth| depth.saturating_add(1));
        info.nodes.zip(most_nodes).is_some_and(|(nodes, most)| nodes > most)
            || info.depth.zip(most_depth).is_some_and(|(depth, most)| depth > most)
    }
}
