//! What `notation.pgn` asks of the core: where a game ends, what its text holds, and a time control's periods.

use notation_core::{Clock, Diagnostic, Entry, MainLine, Record, TimeControl};
use pyo3::prelude::*;

use super::arguments::value_error;
use super::tree::{Tree, text_options};
use crate::problems::problem;

/// A game, the error that breaks it, and the warnings of text around it.
type OneGame<'py> = (Option<Tree>, Option<Bound<'py, PyAny>>, Vec<Bound<'py, PyAny>>);

/// The moves, and the seconds of time, increment and delay.
type Period = (Option<u32>, f64, f64, f64);

/// The characters of a text that come before its second game; None while that depends on text still to come.
#[pyfunction]
pub fn first_game_len(text: &str, is_complete: bool) -> Option<usize> {
    let len = notation_core::first_game_len(text.as_bytes(), is_complete)?;
    Some(text.get(..len)?.chars().count())
}

/// Whether the first game of a text has a result at its end.
#[pyfunction]
pub fn ends_with_result(text: &str) -> bool {
    let mut reader = text_options().from_reader(text.as_bytes());
    reader.next_record().is_some_and(|record| record.is_ok_and(|record| record.terminator().is_some()))
}

/// Reads a text that has at most one game.
#[pyfunction]
pub fn read_one<'py>(py: Python<'py>, text: &str, validate: bool) -> PyResult<OneGame<'py>> {
    let mut reader = text_options().from_reader(text.as_bytes());
    let (mut tree, mut error, mut warnings) = (None, None, Vec::new());
    while let Some(entry) = reader.next_entry() {
        match entry {
            Ok(Entry::Game(_)) if tree.is_some() => {
                return Err(value_error("the file holds positions and not PGN; `notation.games` reads those"));
            }
            Ok(Entry::Game(record)) if validate => {
                let read = Tree::validated(&record, &mut MainLine::new().replay(true));
                error = read.as_ref().err().map(|error| problem(py, error)).transpose()?;
                tree = Some(read.unwrap_or_else(|_| playable_part(&record)));
            }
            Ok(Entry::Game(record)) => tree = Some(Tree::unread(record.text().into())),
            Ok(Entry::Text(passage) | Entry::Unreadable(passage)) => {
                warnings.extend(passage.diagnostic().map(|found| problem(py, found)).transpose()?);
            }
            Err(failure) => warnings.push(problem(py, &failure)?),
        }
    }
    Ok((tree, error, warnings))
}

/// The main line of a broken game up to its error. A last comment has all the moves as they were written,
/// so that writing the game loses none.
fn playable_part(record: &Record<'_>) -> Tree {
    let salvage = || {
        let mut game = record.legal_part()?;
        game.set_outcome(record.outcome());
        game.edit()?.comment(format!("as written: {}", record.movetext().replace('{', "(")));
        Ok::<_, Diagnostic>(game)
    };
    salvage().map_or_else(|_| Tree::unread(record.text().into()), Tree::from)
}

/// The periods of a TimeControl tag.
#[pyfunction]
pub fn time_periods(text: &str) -> PyResult<Vec<Period>> {
    let control: TimeControl = text.parse().map_err(value_error)?;
    if control.periods().is_empty() && !control.is_untimed() || control.periods().iter().any(|one| one.is_sandclock) {
        return Err(value_error(format!("the time control {text:?} cannot be given as periods")));
    }
    let seconds = |time: Option<Clock>| time.map_or(0.0, Clock::seconds);
    let parts =
        control.periods().iter().map(|one| (one.moves, one.time.seconds(), seconds(one.increment), seconds(one.delay)));
    Ok(parts.collect())
}
