use super::Record;
use crate::game::commands::find_commands;
use crate::syntax::{Fault, Notes, Parsed, Sink, Span};
use crate::text::quoted;
use crate::{Clock, Code, Comment, Diagnostic, Eval, Move, Nag, Position, San, Severity, Uci};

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
    plies: Plies,
    /// Whether `start` and `end` are those of the game that was read last.
    played: bool,
    start: Position,
    end: Position,
}

#[derive(Clone, Debug, Default)]
struct Plies {
    wants_annotations: bool,
    wants_comments: bool,
    sans: Vec<San>,
    moves: Vec<Move>,
    clocks: Vec<Option<Clock>>,
    evals: Vec<Option<Eval>>,
    comment_text: String,
    nags: Vec<Nag>,
    /// By ply, where its comment and its NAGs start.
    starts: Vec<(usize, usize)>,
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
            record.locate(&fault, Severity::Error)
        })
    }

    fn fill(&mut self, record: &Record<'_>) -> Result<(), Fault> {
        let replays = self.replay || self.canonical;
        if replays {
            self.start = record.playable_start()?;
        }
        self.plies.clear();
        let parsed = if self.plies.wants_annotations || self.plies.wants_comments {
            record.parse(&mut Collector::new(&mut self.plies, record))
        } else {
            record.parse(&mut self.plies.sans)
        };
        if !replays || parsed.is_ok() && self.play_tidy() {
            return parsed.map(drop);
        }
        // Something is off. Playing while parsing is slower, but knows where each move is written.
        self.plies.clear();
        let mut collector = Collector::new(&mut self.plies, record);
        self.end = record.replay(self.start.clone(), false, &mut collector)?.1;
        Ok(())
    }

    /// Plays the parsed moves, unless one is illegal or deserves a warning.
    fn play_tidy(&mut self) -> bool {
        let mut position = self.start.clone();
        let Plies { sans, moves, .. } = &mut self.plies;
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

impl Plies {
    fn clear(&mut self) {
        self.sans.clear();
        self.moves.clear();
        self.clocks.clear();
        self.evals.clear();
        self.comment_text.clear();
        self.nags.clear();
        self.starts.clear();
    }
}

impl Sink for Vec<San> {
    #[inline(always)]
    fn bare_moves(&mut self) -> Option<&mut Vec<San>> {
        Some(self)
    }

    #[inline(always)]
    fn san(&mut self, san: San, _: Span, depth: usize) -> Parsed {
        if depth == 0 {
            self.push(san);
        }
        Ok(())
    }
}

struct Collector<'a> {
    plies: &'a mut Plies,
    text: &'a str,
    notes: &'a Notes,
    /// As in a tree, the comments between a number and its move describe no earlier move. Until the
    /// move has come, this keeps what the last ply had before them.
    before_number: Option<(Option<Clock>, Option<Eval>)>,
    after_result: bool,
}

impl<'a> Collector<'a> {
    fn new(plies: &'a mut Plies, record: &Record<'a>) -> Collector<'a> {
        Collector { plies, text: record.text, notes: record.notes, before_number: None, after_result: false }
    }
}

impl Sink for Collector<'_> {
    #[inline]
    fn san(&mut self, san: San, _: Span, depth: usize) -> Parsed {
        let plies = &mut *self.plies;
        if depth == 0 {
            if let (Some(kept), Some(clock), Some(eval)) =
                (self.before_number.take(), plies.clocks.last_mut(), plies.evals.last_mut())
            {
                (*clock, *eval) = kept;
            }
            plies.sans.push(san);
            if plies.wants_annotations {
                plies.clocks.push(None);
                plies.evals.push(None);
            }
            if plies.wants_comments {
                plies.starts.push((plies.comment_text.len(), plies.nags.len()));
            }
        }
        Ok(())
    }

    fn played(&mut self, played: Move, _: &Position, _: usize) -> Parsed {
        self.plies.moves.push(played);
        Ok(())
    }

    #[inline]
    fn move_number(&mut self, _: Span) {
        let last = self.plies.clocks.last().copied().zip(self.plies.evals.last().copied());
        self.before_number = self.before_number.or(last);
    }

    fn leave_variation(&mut self) {
        self.before_number = None;
    }

    fn result(&mut self) {
        self.after_result = true;
    }

    fn nag(&mut self, nag: Nag, depth: usize) {
        if depth == 0 && self.plies.wants_comments {
            self.plies.nags.push(nag);
        }
    }

    #[inline]
    fn comment(&mut self, span: Span, depth: usize) {
        let plies = &mut *self.plies;
        if depth > 0 {
            return;
        }
        if let (Some(clock), Some(eval), false) = (plies.clocks.last_mut(), plies.evals.last_mut(), self.after_result) {
            read_annotations(self.text, span.clone(), self.notes, clock, eval);
        }
        if !plies.starts.is_empty() {
            let comment = Comment::new(&self.text[span]);
            plies.comment_text.extend([comment.as_str(), if comment.as_str().is_empty() { "" } else { " " }]);
        }
    }
}

/// Takes the first clock and the first evaluation of a ply.
#[inline]
pub(super) fn read_annotations(
    text: &str,
    comment: Span,
    notes: &Notes,
    clock: &mut Option<Clock>,
    eval: &mut Option<Eval>,
) {
    for command in find_commands(text.as_bytes(), comment) {
        let value = &text.as_bytes()[command.value];
        let is_valid = match &text.as_bytes()[command.name] {
            b"clk" => Clock::from_ascii(value).map(|value| clock.get_or_insert(value)).is_some(),
            b"eval" => Eval::from_ascii(value).map(|value| eval.get_or_insert(value)).is_some(),
            _ => true,
        };
        if !is_valid {
            let message =
                || format!("{} has no valid value, and counts as missing", quoted(&text[command.whole.clone()]));
            notes.warn(Code::BadValue, command.whole.clone(), message);
        }
    }
}
