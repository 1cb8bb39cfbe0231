//! The part of an overview that is seen from the side of the selected player.

use std::collections::HashMap;

use notation_core::collection::Statistics;
use notation_core::{Color, Outcome};

use super::group::{Group, Perspective, named_groups};

#[derive(Debug)]
pub struct OwnScores {
    /// As White, as Black, and in all.
    pub by_color: [Group; 3],
    openings: HashMap<String, Group>,
}

impl OwnScores {
    pub fn new() -> OwnScores {
        OwnScores { by_color: ["White", "Black", "either"].map(Group::named), openings: HashMap::new() }
    }

    pub fn add(&mut self, outcome: Outcome, color: Color, opening: Option<&str>) {
        self.by_color[usize::from(color == Color::Black)].add(outcome, color);
        self.by_color[2].add(outcome, color);
        if let Some(name) = opening {
            self.openings.entry(name.into()).or_insert_with(|| Group::named(name)).add(outcome, color);
        }
    }
}

/// The openings with the most games: the selected player's score in each if there is one, else White's.
pub fn top_openings(statistics: &Statistics, own: Option<&OwnScores>, top: usize) -> (Vec<Group>, Perspective) {
    let ranked = statistics.openings();
    let Some(own) = own else { return (named_groups(ranked, top), Perspective::White) };
    (ranked.iter().take(top).filter_map(|(name, _)| own.openings.get(*name).cloned()).collect(), Perspective::Selected)
}
