//! Plays a main line after it has been parsed, which is quicker than during the parse.

use super::MainLine;
use crate::chess::{Move, Playout, San};
use crate::record::Record;
use crate::record::parse::move_spans;
use crate::syntax::warn_of_respelling;
use crate::text::Span;

impl MainLine {
    /// Gives `None` at an illegal move.
    pub(super) fn play_parsed(&mut self, record: &Record<'_>) -> Option<()> {
        self.plies.moves.resize(self.plies.sans.len(), Move::NULL);
        if self.plies.sans.is_empty() {
            self.end.clone_from(&self.start);
            return Some(());
        }
        let (mut playout, mut respeller) = (Playout::new(self.start.clone()), Respeller { record, spans: Vec::new() });
        let plies = self.plies.sans.iter_mut().zip(&mut self.plies.moves).enumerate();
        if self.canonical {
            for (index, (san, slot)) in plies {
                let (played, canonical) = playout.play_canonical(*san).ok()?;
                if canonical != *san {
                    respeller.warn(index, *san, canonical);
                }
                (*slot, *san) = (played, canonical);
            }
        } else {
            for (index, (&mut san, slot)) in plies {
                *slot = playout.play_usual(san).or_else(|| respeller.play_as_written(&mut playout, index, san))?;
            }
        }
        self.end = playout.into_position();
        Some(())
    }
}

/// Warns of moves that are not canonical. Only the first such move has the game searched for their places.
struct Respeller<'a> {
    record: &'a Record<'a>,
    spans: Vec<Span>,
}

impl Respeller<'_> {
    /// Plays a move, and warns only if its capture mark is wrong.
    #[inline(never)]
    fn play_as_written(&mut self, playout: &mut Playout, index: usize, written: San) -> Option<Move> {
        let played = playout.position().resolve_san(written).ok()?;
        if written.has_wrong_capture_mark(played.captured().is_some()) {
            self.warn(index, written, playout.position().canonical_san(played));
        }
        playout.apply(played);
        Some(played)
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
