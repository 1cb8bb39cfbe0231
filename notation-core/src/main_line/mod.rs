//! A game's main line, read no deeper than is asked.

pub(crate) mod accuracy;
mod codes;
pub(crate) mod fens;
mod play;
pub(crate) mod plies;
mod sinks;
pub(crate) mod timing;
mod variation;

use std::collections::HashMap;

use foldhash::fast::FixedState;

use self::plies::PlyData;
use self::sinks::PlySink;
use crate::chess::{DrawClaim, EnPassant, Move, Position, San, Uci};
use crate::diagnostic::{Diagnostic, Severity};
use crate::record::Record;
use crate::record::locate::locate;
use crate::record::parse::{parse, replay};
use crate::record::setup::playable_start;
use crate::syntax::Fault;
use crate::values::{Clock, Eval, Nag, may_have_readings};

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
    /// Whether FENs name an en passant square only if the capture is legal.
    legal_en_passant: bool,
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

    /// Reads clocks and evaluations, from commands such as `[%clk]` and `[%eval]` and from engines' reports.
    ///
    /// A malformed command is `None`, with a warning.
    pub fn annotations(mut self, annotations: bool) -> MainLine {
        self.plies.wants_annotations = annotations;
        self
    }

    /// Reads comments and NAGs.
    pub fn comments(mut self, comments: bool) -> MainLine {
        self.plies.wants_comments = comments;
        self
    }

    /// When [`fens`](MainLine::fens) name an en passant square. The default is [`EnPassant::Always`].
    pub fn en_passant(self, en_passant: EnPassant) -> MainLine {
        MainLine { legal_en_passant: en_passant == EnPassant::Legal, ..self }
    }

    #[inline]
    pub(crate) fn en_passant_rule(&self) -> EnPassant {
        if self.legal_en_passant { EnPassant::Legal } else { EnPassant::Always }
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

    /// Reads a game as far as its moves can be played, and gives the error that stopped it, if one did.
    ///
    /// Without [`replay`](MainLine::replay), the line of a broken game is empty.
    ///
    /// ```
    /// use notation_core::{MainLine, Reader};
    ///
    /// let mut line = MainLine::new().replay(true);
    /// let error = line.read_until_error(&Reader::new("1. e4 e5 2. Ke3 *".as_bytes()).next_record().unwrap()?);
    /// assert!(error.is_some());
    /// assert_eq!(line.len(), 2);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn read_until_error(&mut self, record: &Record<'_>) -> Option<Diagnostic> {
        let error = self.read(record).err()?;
        if let (true, Ok(start)) = (self.replay || self.canonical, playable_start(record)) {
            (self.start, self.played) = (start, true);
            // This fails at the same fault, but keeps the moves before it.
            let _ = self.play_while_parsing(record);
            self.plies.keep_played();
            self.plies.settle_annotations(record);
            self.end = self.positions().last().unwrap_or_else(|| self.start.clone());
        }
        Some(error)
    }

    fn fill(&mut self, record: &Record<'_>) -> Result<(), Fault> {
        let replays = self.replay || self.canonical;
        if replays {
            self.start = playable_start(record)?;
        }
        self.plies.clear();
        // With no comment to read, the moves can be taken in bulk.
        let has_readings = || may_have_readings(record.movetext().as_bytes());
        let parsed = if self.plies.wants_comments || self.plies.wants_annotations && has_readings() {
            let mut sink = PlySink::new(&mut self.plies, record);
            parse(record, &mut sink).inspect(|_| sink.end_ply())
        } else {
            parse(record, &mut self.plies.sans)
        };
        if !replays {
            parsed?;
        } else if parsed.is_err() || self.play_parsed(record).is_none() {
            // This finds the first fault, which may be an illegal move before the one that stopped the parser.
            self.end = self.play_while_parsing(record)?;
        }
        self.plies.settle_annotations(record);
        Ok(())
    }

    /// This is slower than playing the moves afterwards, but knows where each is written.
    fn play_while_parsing(&mut self, record: &Record<'_>) -> Result<Position, Fault> {
        self.plies.clear();
        let mut sink = PlySink::new(&mut self.plies, record);
        let replayed = replay(record, self.start.clone(), false, &mut sink);
        sink.end_ply();
        Ok(replayed?.1)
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

    /// The [Polyglot key](Position::polyglot_key) of the start, and then after each ply. Empty without replay.
    ///
    /// ```
    /// # let mut reader = notation_core::Reader::new("1. e4 *".as_bytes());
    /// # let mut line = notation_core::MainLine::new().replay(true);
    /// # line.read(&reader.next_record().unwrap()?)?;
    /// // The line is `1. e4`.
    /// assert_eq!(line.polyglot_keys().collect::<Vec<_>>(), [0x463b_9618_1691_fc9c, 0x823c_9b50_fd11_4196]);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn polyglot_keys(&self) -> impl Iterator<Item = u64> {
        let (mut position, mut moves) = (self.start.clone(), self.moves().iter());
        let next = move |&key: &u64| moves.next().map(|&played| position.apply_with_key(played, key));
        std::iter::successors(self.start().map(Position::polyglot_key), next)
    }

    /// How often the position after each ply has stood, that time counted. Empty without replay.
    ///
    /// ```
    /// use notation_core::{DrawClaim, MainLine, Reader};
    ///
    /// let mut reader = Reader::new("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *".as_bytes());
    /// let mut line = MainLine::new().replay(true);
    /// line.read(&reader.next_record().unwrap()?)?;
    /// assert_eq!(line.repetitions().collect::<Vec<_>>(), [1, 1, 1, 2, 2, 2, 2, 3]);
    /// assert_eq!(line.draw_claim(), Some(DrawClaim::Repetition));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn repetitions(&self) -> impl ExactSizeIterator<Item = u32> {
        let (mut position, mut counts) = (self.start.clone(), HashMap::with_hasher(FixedState::default()));
        counts.insert(position.key(), 1);
        self.moves().iter().map(move |&played| {
            position.apply(played);
            if position.reversible_plies() == Some(0) {
                counts.clear();
            }
            *counts.entry(position.key()).and_modify(|count| *count += 1).or_insert(1)
        })
    }

    /// The draw that may be claimed in the last position, repetition first. `None` without replay.
    ///
    /// Only a game whose last moves go back and forth is played again for this.
    pub fn draw_claim(&self) -> Option<DrawClaim> {
        let end = self.end()?;
        let repetitions = if self.may_end_in_repetition(end) { self.repetitions().last() } else { None };
        DrawClaim::of(end, repetitions.unwrap_or(1))
    }

    /// Whether undoing the last moves twice comes to the same occupied squares, which a threefold repetition needs.
    fn may_end_in_repetition(&self, end: &Position) -> bool {
        let Some(plies) = end.reversible_plies() else { return true };
        let (mut changed, mut returns) = (0, 0);
        for played in self.moves().iter().rev().take(plies) {
            changed ^= played.from().zip(played.to()).map_or(0, |(from, to)| from.bit() ^ to.bit());
            returns += usize::from(changed == 0);
        }
        returns >= 2
    }

    /// The time that each ply took, where a comment says so.
    #[inline]
    pub(crate) fn elapsed(&self) -> &[Option<Clock>] {
        &self.plies.annotations.elapsed
    }

    /// The evaluation before the ply at this index.
    #[inline]
    pub(crate) fn eval_before(&self, index: usize) -> Option<Eval> {
        index.checked_sub(1).map_or(self.plies.annotations.start_eval, |last| self.evals().get(last).copied().flatten())
    }

    /// The mover's clock after each ply. Empty without [`annotations`](MainLine::annotations).
    #[inline]
    pub fn clocks(&self) -> &[Option<Clock>] {
        &self.plies.annotations.clocks
    }

    /// The evaluation after each ply, from White's side. Empty without [`annotations`](MainLine::annotations).
    #[inline]
    pub fn evals(&self) -> &[Option<Eval>] {
        &self.plies.annotations.evals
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
