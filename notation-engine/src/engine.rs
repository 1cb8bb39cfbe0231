//! An engine that is started again whenever it has failed.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{EngineError, ErrorKind, Result};
use crate::search::{Reply, Search};
use crate::session::Session;
use crate::uci::Declared;

/// The options that follow from each search.
const MANAGED: [&str; 4] = ["MultiPV", "Ponder", "UCI_Chess960", "UCI_Variant"];

/// The options that differ between analysis and play, with their values in analysis. The caller's own values stand.
const FOR_ANALYSIS: [(&str, &str); 2] = [("UCI_AnalyseMode", "true"), ("OwnBook", "false")];

pub(crate) type StopTest = Arc<dyn Fn() -> bool + Send + Sync>;

/// Which engine is run, and how.
#[derive(Clone)]
#[must_use]
pub struct EngineOptions {
    pub(crate) program: PathBuf,
    pub(crate) arguments: Vec<OsString>,
    values: Vec<(String, String)>,
    pub(crate) timeout: Duration,
    pub(crate) stop_if: Option<StopTest>,
}

impl EngineOptions {
    /// The engine at this path, or of this name on the `PATH`. No shell is involved.
    pub fn new(program: impl Into<PathBuf>) -> EngineOptions {
        let (arguments, values, stop_if) = Default::default();
        EngineOptions { program: program.into(), arguments, values, timeout: Duration::from_secs(10), stop_if }
    }

    /// Adds arguments to its command line.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> EngineOptions {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Sets one of the engine's own options, such as `Hash`.
    pub fn option(mut self, name: impl Into<String>, value: impl Into<String>) -> EngineOptions {
        let name = name.into();
        self.values.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
        self.values.push((name, value.into()));
        self
    }

    /// How late an answer may be before the engine counts as hung; by default 10 seconds.
    ///
    /// A search by nodes or depth is not late while the engine keeps reporting.
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> EngineOptions {
        EngineOptions { timeout: timeout.into().unwrap_or(self.timeout), ..self }
    }

    /// Ends any wait for the engine, within a twentieth of a second, once `is_stopped` says so.
    pub fn stop_if(self, is_stopped: impl Fn() -> bool + Send + Sync + 'static) -> EngineOptions {
        EngineOptions { stop_if: Some(Arc::new(is_stopped)), ..self }
    }

    /// The value that [`option`](EngineOptions::option) gave.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.values.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Starts the engine, sets its options, and waits until it is ready.
    pub fn start(self) -> Result<Engine> {
        let mut engine = Engine::unstarted(self);
        engine.ping().map(|()| engine)
    }
}

/// A UCI engine. Dropping it ends its process.
pub struct Engine {
    options: EngineOptions,
    /// `None` after a failure, and before the first call.
    session: Option<Session>,
    /// Whether the next search is of another game than the last.
    is_new_game: bool,
}

impl Engine {
    pub(crate) fn unstarted(options: EngineOptions) -> Engine {
        Engine { options, session: None, is_new_game: true }
    }

    pub(crate) fn options(&self) -> &EngineOptions {
        &self.options
    }

    /// What it says of itself: its `name` and its `author`.
    pub fn id(&mut self) -> Result<Vec<(String, String)>> {
        self.with_session(|session, _| Ok(session.id.clone()))
    }

    /// The options that it has.
    pub fn declared_options(&mut self) -> Result<Vec<Declared>> {
        self.with_session(|session, _| Ok(session.declared.clone()))
    }

    /// Sets one of its options, for this process and any that replaces it.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.with_session(|session, _| set_unmanaged(session, name, value))?;
        self.options = self.options.clone().option(name, value);
        Ok(())
    }

    /// Waits until it is ready.
    pub fn ping(&mut self) -> Result<()> {
        self.with_session(|session, _| session.wait_until_ready())
    }

    /// Makes it forget its earlier searches, so that the next answers do not depend on them.
    pub fn new_game(&mut self) {
        self.is_new_game = true;
    }

    /// Searches one position, and waits for the answer.
    pub fn search(&mut self, search: &Search<'_>) -> Result<Reply> {
        let is_new_game = self.is_new_game;
        let reply = self.with_session(|session, options| {
            session.set_rules(search.start)?;
            for (name, value) in FOR_ANALYSIS.into_iter().filter(|(name, _)| options.value(name).is_none()) {
                if search.is_playing { session.reset(name) } else { session.suggest(name, value) }?;
            }
            if is_new_game {
                session.new_game();
            }
            session.search(search)
        })?;
        self.is_new_game = false;
        Ok(reply)
    }

    /// Starts the engine if it is not running. After a failure nobody knows what state it is in, so it is killed.
    fn with_session<T>(&mut self, talk: impl FnOnce(&mut Session, &EngineOptions) -> Result<T>) -> Result<T> {
        let mut session = match self.session.take() {
            Some(session) => session,
            None => {
                let mut session = Session::start(&self.options)?;
                self.options.values.iter().try_for_each(|(name, value)| set_unmanaged(&mut session, name, value))?;
                session
            }
        };
        let outcome = talk(&mut session, &self.options);
        match &outcome {
            Err(error) if error.kind() != ErrorKind::Refused => self.is_new_game = true,
            _ => self.session = Some(session),
        }
        outcome
    }
}

fn set_unmanaged(session: &mut Session, name: &str, value: &str) -> Result<()> {
    match MANAGED.iter().find(|managed| managed.eq_ignore_ascii_case(name)) {
        Some(name) => Err(EngineError::refusal(format_args!("the engine's option `{name}` is set by each search"))),
        None => session.set(name, value),
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.session.take().into_iter().for_each(Session::quit);
    }
}

notation_core::debug_fields!(EngineOptions { program, values });
notation_core::debug_fields!(Engine { options });
