//! What an engine reports while it searches.

use std::time::Duration;

use notation_core::{Eval, Uci};

/// What an engine has reported of one line of play. It need not report everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The evaluation, from the side of the player to move.
    pub score: Option<Eval>,
    /// Whether the true score is only known to lie on one side of `score`.
    pub bound: Option<Bound>,
    /// The line that it expects.
    pub pv: Vec<Uci>,
    /// The rank of this line, from 1 for the best.
    pub multipv: Option<usize>,
    /// The depth in plies.
    pub depth: Option<u32>,
    /// The depth of the longest line that it looked at.
    pub seldepth: Option<u32>,
    /// The positions that it looked at.
    pub nodes: Option<u64>,
    /// Nodes a second.
    pub nps: Option<u64>,
    /// The time that it has searched.
    pub time: Option<Duration>,
    /// How full its hash table is, in thousandths.
    pub hashfull: Option<u32>,
    /// The positions that it found in tablebases.
    pub tbhits: Option<u64>,
    /// Its last remark.
    pub string: Option<String>,
}

/// What is known of a score whose search was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true score is at least this.
    Lower,
    /// The true score is at most this.
    Upper,
}

impl Info {
    /// Reads the words after `info`. What is unknown or badly written is passed over.
    pub(crate) fn parse(words: &[&str]) -> Info {
        let (mut info, mut rest) = (Info::default(), words);
        while let [word, after @ ..] = rest {
            rest = after;
            let value = rest.first().copied().unwrap_or_default();
            match *word {
                "cp" => info.score = value.parse().ok().map(Eval::from_centipawns),
                "mate" => info.score = value.parse().ok().map(Eval::from_mate),
                "lowerbound" => info.bound = Some(Bound::Lower),
                "upperbound" => info.bound = Some(Bound::Upper),
                "pv" => info.pv = rest.iter().map_while(|word| word.parse().ok()).collect(),
                "multipv" => info.multipv = value.parse().ok(),
                "depth" => info.depth = value.parse().ok(),
                "seldepth" => info.seldepth = value.parse().ok(),
                "nodes" => info.nodes = value.parse().ok(),
                "nps" => info.nps = value.parse().ok(),
                "time" => info.time = value.parse().ok().map(Duration::from_millis),
                "hashfull" => info.hashfull = value.parse().ok(),
                "tbhits" => info.tbhits = value.parse().ok(),
                "string" => (info.string, rest) = (Some(rest.join(" ")), &[]),
                _ => {}
            }
        }
        info
    }

    /// Takes in a later report of the same line. What that leaves out stays as it was.
    pub(crate) fn update(&mut self, later: Info) {
        let earlier = std::mem::take(self);
        *self = Info {
            bound: if later.score.is_some() { later.bound } else { earlier.bound },
            score: later.score.or(earlier.score),
            pv: if later.pv.is_empty() { earlier.pv } else { later.pv },
            multipv: later.multipv.or(earlier.multipv),
            depth: later.depth.or(earlier.depth),
            seldepth: later.seldepth.or(earlier.seldepth),
            nodes: later.nodes.or(earlier.nodes),
            nps: later.nps.or(earlier.nps),
            time: later.time.or(earlier.time),
            hashfull: later.hashfull.or(earlier.hashfull),
            tbhits: later.tbhits.or(earlier.tbhits),
            string: later.string.or(earlier.string),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::uci::split_message;

    fn parse(line: &str) -> Info {
        Info::parse(&split_message(line).unwrap().1)
    }

    #[test]
    fn words_come_in_any_order_with_any_spacing() {
        let info = parse("joho info\tpv e2e4  e7e8q depth 7 wdl 1 2 997 score mate -3 upperbound time 1500\r");
        assert_eq!(info.pv.iter().map(Uci::to_string).collect::<Vec<_>>(), ["e2e4", "e7e8q"]);
        assert_eq!((info.depth, info.score, info.bound), (Some(7), Some(Eval::from_mate(-3)), Some(Bound::Upper)));
        assert_eq!(info.time, Some(Duration::from_millis(1500)));
    }

    #[test]
    fn a_remark_is_only_text() {
        let info = parse("info string bestmove at depth 3 score cp 10");
        assert_eq!(info, Info { string: Some("bestmove at depth 3 score cp 10".into()), ..Info::default() });
    }

    #[test]
    fn a_bound_lasts_as_long_as_its_score() {
        let mut info = parse("info score cp 5 lowerbound pv e2e4");
        info.update(parse("info nodes 9"));
        assert_eq!((info.bound, info.nodes, info.pv.len()), (Some(Bound::Lower), Some(9), 1));
        info.update(parse("info score cp 7"));
        assert_eq!((info.bound, info.score), (None, Some(Eval::from_centipawns(7))));
    }
}
