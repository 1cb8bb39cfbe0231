//! The engine behind `notation.engine.SimpleEngine`. It is given plain values, so any library's board will do.

use std::ffi::OsString;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use notation_core::{Diagnostic, LoosePosition, Move, Position, Uci};
use notation_engine::{self as uci, EngineOptions, ErrorKind, Info, Limit, OptionKind, Search};
use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::problems::{mistake, to_exception};

pyo3::import_exception!(notation.engine, EngineError);
pyo3::import_exception!(notation.engine, EngineTerminatedError);

#[pyclass(module = "notation._native", frozen)]
pub struct Engine {
    /// `None` once it is closed.
    engine: Mutex<Option<uci::Engine>>,
    /// What a signal's handler raised while the engine was waited for.
    interrupt: Arc<Mutex<Option<PyErr>>>,
}

/// `engine._Question`
#[derive(FromPyObject)]
struct Question {
    fen: String,
    variant: String,
    is_chess960: bool,
    moves: Vec<String>,
    limit: Seconds,
    lines: usize,
    candidates: Vec<String>,
    is_playing: bool,
    is_new_game: bool,
}

/// `engine.Limit`, whose times are in seconds.
#[derive(FromPyObject)]
struct Seconds {
    time: Option<f64>,
    depth: Option<u32>,
    nodes: Option<u64>,
    mate: Option<u32>,
    white_clock: Option<f64>,
    black_clock: Option<f64>,
    white_inc: Option<f64>,
    black_inc: Option<f64>,
    remaining_moves: Option<u32>,
}

/// An option's name, type, default, least and greatest value, and choices.
type Declared = (String, &'static str, Option<String>, Option<i64>, Option<i64>, Vec<String>);

/// The best move, the expected reply, and what was reported of each line.
type Answer<'py> = (Option<String>, Option<String>, Vec<Bound<'py, PyDict>>);

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python<'_>, command: Vec<OsString>, timeout: Option<f64>) -> PyResult<Engine> {
        let (program, arguments) = command.split_first().ok_or_else(|| mistake("the engine's command is empty"))?;
        let this = Engine { engine: Mutex::default(), interrupt: Arc::default() };
        let interrupt = this.interrupt.clone();
        let is_stopped = move || {
            let raised = Python::try_attach(|py| py.check_signals().err()).flatten();
            raised.map(|error| *interrupt.lock().unwrap_or_else(PoisonError::into_inner) = Some(error)).is_some()
        };
        let options = EngineOptions::new(program).arguments(arguments).timeout(timeout.map_or(Duration::MAX, duration));
        let engine = py.detach(|| options.stop_if(is_stopped).start()).map_err(|error| this.exception(error))?;
        Ok(Engine { engine: Mutex::new(Some(engine)), ..this })
    }

    fn id(&self, py: Python<'_>) -> PyResult<Vec<(String, String)>> {
        self.call(py, uci::Engine::id)
    }

    fn options(&self, py: Python<'_>) -> PyResult<Vec<Declared>> {
        let describe = |uci::Declared { name, kind, default, .. }| match kind {
            OptionKind::Check => (name, "check", default, None, None, Vec::new()),
            OptionKind::Spin(least, most) => (name, "spin", default, least, most, Vec::new()),
            OptionKind::Combo(words) => (name, "combo", default, None, None, words),
            OptionKind::Button => (name, "button", default, None, None, Vec::new()),
            OptionKind::String => (name, "string", default, None, None, Vec::new()),
        };
        Ok(self.call(py, uci::Engine::declared_options)?.into_iter().map(describe).collect())
    }

    fn set_option(&self, py: Python<'_>, name: &str, value: &str) -> PyResult<()> {
        self.call(py, |engine| engine.set_option(name, value))
    }

    fn ping(&self, py: Python<'_>) -> PyResult<()> {
        self.call(py, uci::Engine::ping)
    }

    fn search<'py>(&self, py: Python<'py>, question: Question) -> PyResult<Answer<'py>> {
        let (start, moves, candidates) = question.read().map_err(to_exception)?;
        let search = Search::new(&start, question.limit.to_limit()).after(&moves).among(&candidates);
        let reply = self.call(py, |engine| {
            if question.is_new_game {
                engine.new_game();
            }
            engine.search(&search.lines(question.lines).playing(question.is_playing))
        })?;
        let lines = reply.lines.iter().map(|line| to_dict(py, line)).collect::<PyResult<_>>()?;
        Ok((reply.best_move.map(|uci| uci.to_string()), reply.ponder.map(|uci| uci.to_string()), lines))
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| drop(self.engine.lock().unwrap_or_else(PoisonError::into_inner).take()));
    }
}

impl Engine {
    fn call<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mut uci::Engine) -> Result<T, uci::EngineError> + Send,
    ) -> PyResult<T> {
        let outcome = py.detach(|| self.engine.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map(call));
        outcome
            .ok_or_else(|| EngineTerminatedError::new_err("the engine is closed"))?
            .map_err(|error| self.exception(error))
    }

    fn exception(&self, error: uci::EngineError) -> PyErr {
        let interrupt = self.interrupt.lock().unwrap_or_else(PoisonError::into_inner).take();
        interrupt.unwrap_or_else(|| match error.kind() {
            ErrorKind::Start(kind) => io::Error::new(kind, error.to_string()).into(),
            ErrorKind::Died => EngineTerminatedError::new_err(error.to_string()),
            ErrorKind::Hung => PyTimeoutError::new_err(error.to_string()),
            _ => EngineError::new_err(error.to_string()),
        })
    }
}

impl Question {
    /// The start, the moves from there, and the candidates.
    fn read(&self) -> Result<(Position, Vec<Move>, Vec<Move>), Diagnostic> {
        let start = LoosePosition::from_fen(&self.fen, self.variant.parse()?, self.is_chess960)?.to_position()?.clone();
        let mut now = start.clone();
        let play = |text: &String| Ok(now.play(text)?);
        let moves = self.moves.iter().map(play).collect::<Result<_, Diagnostic>>()?;
        let resolve = |text: &String| Ok(now.resolve_uci(text.parse::<Uci>()?)?);
        Ok((start, moves, self.candidates.iter().map(resolve).collect::<Result<_, Diagnostic>>()?))
    }
}

impl Seconds {
    fn to_limit(&self) -> Limit {
        Limit {
            nodes: self.nodes,
            depth: self.depth,
            time: self.time.map(duration),
            mate: self.mate,
            clocks: [self.white_clock, self.black_clock].map(|clock| clock.map(duration)),
            increments: [self.white_inc, self.black_inc].map(|increment| increment.map(duration)),
            moves_to_go: self.remaining_moves,
        }
    }
}

/// A clock that has run out may be negative.
fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// A value that was not reported is `None`.
fn to_dict<'py>(py: Python<'py>, info: &Info) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    dict.set_item("score", info.score.map(|score| (score.centipawns(), score.mate())))?;
    dict.set_item("lowerbound", (info.bound == Some(uci::Bound::Lower)).then_some(true))?;
    dict.set_item("upperbound", (info.bound == Some(uci::Bound::Upper)).then_some(true))?;
    dict.set_item("pv", (!info.pv.is_empty()).then(|| Vec::from_iter(info.pv.iter().map(Uci::to_string))))?;
    dict.set_item("multipv", info.multipv)?;
    dict.set_item("depth", info.depth)?;
    dict.set_item("seldepth", info.seldepth)?;
    dict.set_item("nodes", info.nodes)?;
    dict.set_item("nps", info.nps)?;
    dict.set_item("time", info.time.map(|time| time.as_secs_f64()))?;
    dict.set_item("hashfull", info.hashfull)?;
    dict.set_item("tbhits", info.tbhits)?;
    dict.set_item("string", &info.string)?;
    Ok(dict)
}
