//! Reads a record into a game tree.

use super::{Record, span};
use crate::game::{Builder, standard_spelling};
use crate::syntax::Fault;
use crate::text::quoted;
use crate::{Code, Diagnostic, EnPassant, Game, Movetext, Outcome, Position, Severity, Tags, WriteOptions};

/// Parses movetext that is not part of any input.
pub(crate) fn parse_movetext(text: &str) -> Result<Movetext, Diagnostic> {
    let (options, notes) =
        (&crate::ReadOptions::new().max_depth(usize::MAX).max_game_bytes(usize::MAX), &Default::default());
    Record {
        raw: text.as_bytes(),
        text,
        tags: &[],
        unescaped: &[],
        movetext: 0,
        terminated: false,
        place: &Default::default(),
        options,
        notes,
    }
    .to_movetext()
    .map_err(|mut error| {
        error.0.game = None;
        error
    })
}

impl Record<'_> {
    /// The moves, comments and variations as they are written, with no board.
    pub fn to_movetext(&self) -> Result<Movetext, Diagnostic> {
        let mut builder = Builder::new(self.text, self.notes);
        let terminator = self.parse(&mut builder).map_err(|fault| self.locate(&fault, Severity::Error))?;
        Ok(builder.finish(terminator.unwrap_or_default()).0)
    }

    /// The whole game. Every variation is played, and moves become canonical SAN.
    ///
    /// A variant that is not played is only parsed.
    pub fn to_game(&self) -> Result<Game, Diagnostic> {
        self.build().map_err(|fault| self.locate(&fault, Severity::Error))
    }

    /// Reads the game, lets `edit` change it, and appends it in export format with its `%` lines.
    ///
    /// After an error nothing has been appended. The error has [`Severity::Warning`] if the game is
    /// of a variant with a notation of its own, which is not a fault of the game.
    pub fn rewrite(
        &self,
        options: &WriteOptions,
        edit: impl FnOnce(&mut Game),
        out: &mut Vec<u8>,
    ) -> Result<(), Diagnostic> {
        let mut game = self.build().map_err(|fault| match self.setup() {
            Ok(None) if fault.code == Code::UnexpectedText => self.locate(&self.unplayed_variant(), Severity::Warning),
            _ => self.locate(&fault, Severity::Error),
        })?;
        edit(&mut game);
        game.append_to(options, out);
        Ok(())
    }

    fn build(&self) -> Result<Game, Fault> {
        let start = self.setup()?;
        let mut builder = Builder::new(self.text, self.notes);
        self.feed_gaps(&mut builder);
        let terminator = match start.clone() {
            Some(start) => self.replay(start, true, &mut builder)?.0,
            None => self.parse(&mut builder)?,
        };
        self.note_result_mismatch(terminator);
        let (movetext, escape_lines) = builder.finish(terminator.unwrap_or_default());
        let mut game = Game::assemble(self.standard_tags(start.as_ref()), movetext, start);
        game.escape_lines = escape_lines;
        Ok(game)
    }

    /// The tags once each, with the spellings that other programs depend on put right.
    pub(super) fn standard_tags(&self, start: Option<&Position>) -> Tags {
        let mut tags = Tags::with_capacity(self.tags.len());
        for (index, (name, value)) in self.tags().enumerate() {
            let (usual, respelled) = standard_spelling(name, value);
            if usual != name {
                self.notes
                    .warn(Code::TagCase, span(self.tags[index].name), || format!("tag `{name}` is read as `{usual}`"));
            }
            if respelled != value {
                self.note_respelled(index, &respelled);
            }
            if tags.insert(usual, &respelled) {
                self.note_repeated_tag(index);
            }
        }
        if let (Some(index), Some(start)) =
            (self.find_tag("FEN").filter(|&index| !crate::is_unknown(self.value_at(index))), start)
        {
            if Position::read_fen(self.value_at(index), start.is_chess960())
                .is_ok_and(|(_, repairs)| !repairs.is_empty())
            {
                tags.insert("FEN", &start.to_fen(EnPassant::Always));
            }
            if tags.get("SetUp") != Some("1") {
                self.notes.warn(Code::RepairedFen, self.value_span(index), || {
                    "the FEN tag is used although SetUp is not \"1\"".into()
                });
            }
        }
        tags
    }

    pub(super) fn note_respelled(&self, index: usize, respelled: &str) {
        let (name, value) = (self.name_at(index), self.value_at(index));
        if value != respelled && !crate::is_unknown(value) {
            self.notes.warn(Code::NonstandardValue, self.value_span(index), || {
                format!("{name} {} is read as `{respelled}`", quoted(value))
            });
        }
    }

    pub(crate) fn terminator_overrules(&self) -> bool {
        let is_open = self.tag("Result").is_some_and(|tagged| tagged.parse() == Ok(Outcome::Unknown));
        let terminator = is_open.then(|| self.terminator()).flatten().filter(|&ending| ending != Outcome::Unknown);
        self.note_result_mismatch(terminator);
        terminator.is_some()
    }

    pub(super) fn note_result_mismatch(&self, terminator: Option<Outcome>) {
        let (Some(index), Some(terminator)) = (self.find_tag("Result"), terminator) else { return };
        if let Some(tagged) = self.value_at(index).parse().ok().filter(|&tagged: &Outcome| tagged != terminator) {
            let message = || {
                format!(
                    "the Result tag is `{tagged}`, but the movetext ends with `{terminator}`; `{}` counts",
                    self.outcome()
                )
            };
            self.notes.warn(Code::ResultMismatch, self.value_span(index), message);
        }
    }
}
