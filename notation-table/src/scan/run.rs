//! A scan with a step of the caller's own.

use std::ops::Range;

use notation_core::{Code, Diagnostic};

use super::event::{Event, GameSelection, Keep};
use super::pass::Pass;
use super::state::Scan;
use crate::columns::Row;
use crate::error::invalid;
use crate::observer::{Finding, Observer};
use crate::text::plural;

impl Scan {
    /// Runs `step` on each selected game, on any thread, and hands the results to `consume` in input order.
    ///
    /// The step gives a value, and may append bytes, which costs no allocation for each game. If it fails, the game is
    /// reported as broken. Each thread has its own clone of it. An error from `consume` stops the scan.
    ///
    /// ```
    /// use notation_table::{Event, Keep, Query, Source, Value};
    ///
    /// let query = Query::builder().columns(["plies"]).build()?;
    /// let mut lengths = Vec::new();
    /// query.scan([Source::bytes("games", "1. e4 e5 *\n1. d4 *")])?.run(
    ///     Keep::Nothing,
    ///     |row, _| row.get("plies"),
    ///     |event| {
    ///         if let Event::Game(_, plies) = event {
    ///             lengths.push(plies);
    ///         }
    ///         Ok::<(), notation_core::Diagnostic>(())
    ///     },
    /// )?;
    /// assert_eq!(lengths, [Value::Integer(2), Value::Integer(1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run<T: Send + 'static, E: From<Diagnostic>>(
        &mut self,
        keep: Keep,
        step: impl FnMut(&mut Row<'_>, &mut Vec<u8>) -> Result<T, Diagnostic> + Clone + Send + 'static,
        mut consume: impl FnMut(Event<'_, T>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.run_sources(self.unread_sources(), keep, step, &mut consume)?;
        self.closing_events().try_for_each(consume)
    }

    /// Like [`Scan::run`] with [`Keep::Nothing`], but findings and progress go to the observer.
    pub fn for_each<T: Send + 'static, E: From<Diagnostic>>(
        &mut self,
        step: impl FnMut(&mut Row<'_>, &mut Vec<u8>) -> Result<T, Diagnostic> + Clone + Send + 'static,
        mut consume: impl FnMut(&[u8], T) -> Result<(), E>,
        mut observer: impl Observer,
    ) -> Result<(), E> {
        self.run(Keep::Nothing, step, |event| match event {
            Event::Game(bytes, value) => consume(bytes, value),
            other => Ok(other.report_to(&mut observer)?),
        })
    }

    /// The number of selected games.
    ///
    /// ```
    /// use notation_table::{Query, Source};
    ///
    /// let query = Query::builder().condition("plies > 1").build()?;
    /// assert_eq!(query.scan([Source::bytes("games", "1. e4 e5 *\n1. d4 *")])?.count(|_| {})?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count(&mut self, observer: impl Observer) -> Result<u64, Diagnostic> {
        let mut games = 0;
        self.sets = Some(Vec::new());
        let count = |_: &[u8], ()| {
            games += 1;
            Ok::<(), Diagnostic>(())
        };
        let (counted, sets) = (self.for_each(|_, _| Ok(()), count, observer), self.sets.take());
        counted.map(|()| games + sets.iter().flatten().map(GameSelection::len).sum::<u64>())
    }

    /// Ends a scan whose sources were read one by one: it reports what holds for all of them.
    pub fn finish(&mut self, mut observer: impl Observer) -> Result<(), Diagnostic> {
        self.closing_events::<()>().try_for_each(|event| event.report_to(&mut observer))
    }

    pub(crate) fn run_sources<T: Send + 'static, E: From<Diagnostic>>(
        &mut self,
        sources: Range<usize>,
        keep: Keep,
        mut step: impl FnMut(&mut Row<'_>, &mut Vec<u8>) -> Result<T, Diagnostic> + Clone + Send + 'static,
        mut consume: impl FnMut(Event<'_, T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let step = move |row: &mut Row<'_>, bytes: &mut Vec<u8>, (): &mut ()| step(row, bytes);
        let mut pass = Pass::new(self, sources, keep, step);
        while pass.advance(self, &mut |event, _| consume(event))? {}
        Ok(())
    }

    pub(crate) fn unread_sources(&self) -> Range<usize> {
        self.next_source..self.sources.len()
    }

    /// The last progress, and the warnings about the query that only the whole input could show.
    pub(crate) fn closing_events<'a, T>(&mut self) -> impl Iterator<Item = Event<'a, T>> + use<'a, T> {
        self.progress.is_done = true;
        let warnings = if self.progress.games > 0 { self.closing_warnings() } else { Vec::new() };
        let warnings = warnings.into_iter().map(invalid).chain(self.guessed_encodings());
        let spellings = self.query.players.as_ref().and_then(|players| self.spellings.finding(players.asked()));
        [Event::Progress(self.progress)]
            .into_iter()
            .chain(spellings.map(Event::Finding))
            .chain(warnings.map(|warning| Event::Finding(Finding::summary(warning))))
    }

    fn guessed_encodings(&self) -> Option<Diagnostic> {
        let describe = |(name, &games): (&String, &u64)| match games {
            0 => format!("{name} between games"),
            _ => format!("{name} in {}", plural(games, "game")),
        };
        let guesses: Vec<_> = self.guessed.iter().map(describe).collect();
        let message = format!("text that is not UTF-8 was guessed to be {}", guesses.join(", "));
        let warning = Diagnostic::new(Code::GuessedEncoding, message);
        (!guesses.is_empty()).then(|| warning.with_option_hint("if that is wrong, pass [[encoding]]"))
    }

    fn closing_warnings(&self) -> Vec<String> {
        let mut warnings = self.query.columns.missing(&self.seen_slots, &self.seen_names);
        warnings.extend(self.not_numbers.iter().map(|(column, (games, text))| {
            format!(
                "`{column}` is compared with a number, but is no number in {}, such as `{text}`",
                plural(*games, "game")
            )
        }));
        let unit = if self.query.conditions.picks_moves() { "move" } else { "game" };
        if self.selected == 0 {
            warnings.push(format!("no {unit} matches, of {} read", plural(self.progress.games, "game")));
        } else if self.selected <= self.query.options.skip.unwrap_or(0) {
            warnings.push(format!("no game is left after skipping {}", plural(self.selected, "game")));
        }
        warnings
    }
}
