//! A game's main line, read no deeper than is asked.

pub(crate) mod sinks;

use self::sinks::{PlyData, PlySink};
use crate::chess::{Move, Position, San, Uci};
use crate::diagnostic::{Diagnostic, Severity};
use crate::record::Record;
use crate::record::locate::locate;
use crate::record::parse::{parse, replay};
use crate::record::setup::playable_start;
use crate::syntax::Fault;
use crate::values::{Clock, Eval, Nag};

/// The main line of a game, read no deeper than was asked. Reuse one, and reading allocates nothing.
///
/// ```
/// use notation_core::{MainLine, Reader};
///
/// let mut reader = Reader::new("1. e4 {[%clk 0:02:59]} c5 (1... e5) 2. g1f3 *".as_bytes());
/// let mut line = MainLine::new().canonical(true).annotations(true);
/// line.read(&reader.next_record().unwrap()?)?;
/// assert_eq!(line.sans()[2].to_string(), "Nf3");
/// assert_eq!(line.clocks()[0].map(|clock| clock.seconds()), Some(179.0));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MainLine {
    replay: bool,
    canonical: bool,
    plies: PlyData,
    /// Whether `start` and `end` are those of the game that was read last.
    played: bool,
    start: Position,
    end: Position,
}

impl MainLine {
    /// A reader of the moves as they are written, with no board.
    pub fn new() -> MainLine {
        MainLine::default()
    }

    /// Plays the moves, so that an illegal one is an error and positions are known.
    pub fn replay(self, replay: bool) -> MainLine {
        MainLine { replay, ..self }
    }

    /// Plays the moves, and also rewrites them as canonical SAN.
    pub fn canonical(self, canonical: bool) -> MainLine {
        MainLine { canonical, ..self }
    }

    /// Reads `[%clk]` and `[%eval]`. A malformed one is `None`, with a warning.
    pub fn annotations(mut self, annotations: bool) -> MainLine {
        self.plies.wants_annotations = annotations;
        self
    }

    /// Reads comments and NAGs.
    pub fn comments(mut self, comments: bool) -> MainLine {
        self.plies.wants_comments = comments;
        self
    }

    /// Reads a game in place of the last. After an error the line is empty.
    pub fn read(&mut self, record: &Record<'_>) -> Result<(), Diagnostic> {
        let filled = self.fill(record);
        self.played = filled.is_ok() && (self.replay || self.canonical);
        filled.map_err(|fault| {
            self.plies.clear();
            locate(record, &fault, Severity::Error)
        })
    }

    fn fill(&mut self, record: &Record<'_>) -> Result<(), Fault> {
        let replays = self.replay || self.canonical;
        if replays {
            self.start = playable_start(record)?;
        }
        self.plies.clear();
        let parsed = if self.plies.wants_annotations || self.plies.wants_comments {
            parse(record, &mut PlySink::new(&mut self.plies, record))
        } else {
            parse(record, &mut self.plies.sans)
        };
        if !replays || parsed.is_ok() && self.play_without_warnings() {
            return parsed.map(drop);
        }
        // Something is off. Playing while parsing is slower, but knows where each move is written.
        let written = std::mem::take(&mut self.plies.sans);
        self.plies.clear();
        let mut collector = PlySink::new(&mut self.plies, record);
        self.end = replay(record, self.start.clone(), false, &mut collector)?.1;
        if !self.canonical {
            self.plies.sans = written;
        }
        Ok(())
    }

    /// Plays the parsed moves, unless one is illegal or deserves a warning.
    fn play_without_warnings(&mut self) -> bool {
        let mut position = self.start.clone();
        let PlyData { sans, moves, .. } = &mut self.plies;
        moves.resize(sans.len(), Move::NULL);
        let mut plies = sans.iter().zip(moves);
        let tidy = if self.canonical {
            plies.all(|(&san, slot)| {
                position.play_canonical(san).is_ok_and(|(played, canonical)| (*slot = played, canonical == san).1)
            })
        } else {
            plies.all(|(&san, slot)| position.play_well_marked(san).map(|played| *slot = played).is_some())
        };
        self.end = position;
        tidy
    }

    /// The number of plies.
    #[inline]
    pub fn len(&self) -> usize {
        self.plies.sans.len()
    }

    /// Whether the game has no moves.
    pub fn is_empty(&self) -> bool {
        self.plies.sans.is_empty()
    }

    /// The moves in SAN: as written, unless [`canonical`](MainLine::canonical) is set.
    #[inline]
    pub fn sans(&self) -> &[San] {
        &self.plies.sans
    }

    /// The moves as played. Empty without replay.
    #[inline]
    pub fn moves(&self) -> &[Move] {
        &self.plies.moves
    }

    /// The moves in UCI. Empty without replay.
    #[inline]
    pub fn uci_moves(&self) -> impl ExactSizeIterator<Item = Uci> {
        self.moves().iter().map(|&played| self.start.uci(played))
    }

    /// The position before the first move. `None` without replay.
    #[inline]
    pub fn start(&self) -> Option<&Position> {
        self.played.then_some(&self.start)
    }

    /// The position after the last move. `None` without replay.
    #[inline]
    pub fn end(&self) -> Option<&Position> {
        self.played.then_some(&self.end)
    }

    /// The position after each ply. Empty without replay.
    #[inline]
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> {
        let mut position = self.start.clone();
        self.moves().iter().map(move |&played| {
            position.apply(played);
            position.clone()
        })
    }

    /// The mover's clock after each ply. Empty without [`annotations`](MainLine::annotations).
    #[inline]
    pub fn clocks(&self) -> &[Option<Clock>] {
        &self.plies.clocks
    }

    /// The evaluation after each ply. Empty without [`annotations`](MainLine::annotations).
    #[inline]
    pub fn evals(&self) -> &[Option<Eval>] {
        &self.plies.evals
    }

    /// The comments after the ply at this index, joined by spaces, with their commands.
    /// `None` without [`comments`](MainLine::comments).
    pub fn comment(&self, index: usize) -> Option<&str> {
        let (text, starts) = (&self.plies.comment_text, &self.plies.starts);
        let comment = text[starts.get(index)?.0..starts.get(index + 1).map_or(text.len(), |next| next.0)].trim_end();
        (!comment.is_empty()).then_some(comment)
    }

    /// The NAGs of the ply at this index. Empty without [`comments`](MainLine::comments).
    pub fn nags(&self, index: usize) -> &[Nag] {
        let (nags, starts) = (&self.plies.nags, &self.plies.starts);
        starts.get(index).map_or(&[], |start| &nags[start.1..starts.get(index + 1).map_or(nags.len(), |next| next.1)])
    }
}
