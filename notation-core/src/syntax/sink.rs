use super::Fault;
use crate::chess::{Move, Position, San};
use crate::text::Span;
use crate::values::Nag;

/// Why parsing stopped early.
#[derive(Debug)]
pub(crate) enum Stop {
    Fault(Fault),
    /// The sink has what it wants.
    Done,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(fault)
    }
}

pub(crate) type Parsed<T = ()> = Result<T, Stop>;

/// Takes what the parser finds, in order. `depth` is 0 in the main line.
#[allow(unused_variables)]
pub(crate) trait Sink {
    /// Where main-line moves may be appended in bulk, if the sink wants nothing else of a stretch.
    fn bare_moves(&mut self) -> Option<&mut Vec<San>> {
        None
    }

    /// The stretch that was taken in bulk may have held glyphs, NAGs or variations.
    fn skipped_annotations(&mut self) {}

    fn san(&mut self, san: San, span: Span, depth: usize) -> Parsed {
        Ok(())
    }

    /// As `san`, for a move that is written exactly as it prints.
    #[inline(always)]
    fn san_as_printed(&mut self, san: San, span: Span, depth: usize) -> Parsed {
        self.san(san, span, depth)
    }

    /// Follows `san` when the game is replayed, with the position after the move.
    fn played(&mut self, played: Move, position: &Position, depth: usize) -> Parsed {
        Ok(())
    }

    fn move_number(&mut self, span: Span) {}

    fn nag(&mut self, nag: Nag, depth: usize) {}

    /// The span is the text alone, without its braces or semicolon.
    fn comment(&mut self, span: Span, depth: usize) {}

    fn escape_line(&mut self, span: Span) {}

    fn enter_variation(&mut self) {}

    fn leave_variation(&mut self) {}

    /// The comments that follow stand after the result.
    fn result(&mut self) {}
}

impl Sink for () {}
