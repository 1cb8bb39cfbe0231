//! Plays a main line after it has been parsed, which is quicker than during the parse.

use super::MainLine;
use crate::chess::{Move, Position, San};
use crate::record::Record;
use crate::record::parse::move_spans;
use crate::syntax::warn_of_respelling;
use crate::text::Span;

impl MainLine {
    /// Gives `None` at an illegal move.
    pub(super) fn play_parsed(&mut self, record: &Record<'_>) -> Option<()> {
        let (mut position, mut respeller) = (self.start.clone(), Respeller { record, spans: Vec::new() });
        self.plies.moves.resize(self.plies.sans.len(), Move::NULL);
        let plies = self.plies.sans.iter_mut().zip(&mut self.plies.moves).enumerate();
        // The rules are chosen once, so that the loops of standard chess know nothing of variants.
        match (position.has_standard_rules(), self.canonical) {
            (true, false) => {
                for (index, (&mut san, slot)) in plies {
                    let played = position.play_well_marked_standard(san);
                    *slot = played.or_else(|| respeller.play(&mut position, index, san).map(|(played, _)| played))?;
                }
            }
            (true, true) => {
                for (index, (san, slot)) in plies {
                    let (played, canonical) = position.play_canonical_standard(*san).ok()?;
                    if canonical != *san {
                        respeller.warn(index, *san, canonical);
                    }
                    (*slot, *san) = (played, canonical);
                }
            }
            (false, false) => {
                for (index, (&mut san, slot)) in plies {
                    *slot = respeller.play_as_written(&mut position, index, san)?;
                }
            }
            (false, true) => {
                for (index, (san, slot)) in plies {
                    (*slot, *san) = respeller.play(&mut position, index, *san)?;
                }
            }
        }
        self.end = position;
        Some(())
    }
}

/// Warns of moves that are not canonical. Only the first such move has the game searched for their places.
struct Respeller<'a> {
    record: &'a Record<'a>,
    spans: Vec<Span>,
}

impl Respeller<'_> {
    /// Plays a move and gives its canonical SAN.
    #[inline(never)]
    fn play(&mut self, position: &mut Position, index: usize, written: San) -> Option<(Move, San)> {
        let (played, canonical) = position.play_canonical(written).ok()?;
        if canonical != written {
            self.warn(index, written, canonical);
        }
        Some((played, canonical))
    }

    /// Plays a move, and warns only if its capture mark is wrong.
    #[inline(never)]
    fn play_as_written(&mut self, position: &mut Position, index: usize, written: San) -> Option<Move> {
        position.play_well_marked(written).or_else(|| self.play(position, index, written).map(|(played, _)| played))
    }

    #[inline(never)]
    fn warn(&mut self, index: usize, written: San, canonical: San) {
        if self.spans.is_empty() {
            self.spans = move_spans(self.record);
        }
        let span = self.spans.get(index).cloned().unwrap_or_default();
        warn_of_respelling(self.record.warnings, written, canonical, span);
    }
}
