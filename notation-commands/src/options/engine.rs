//! The options that choose an engine, and say how long it searches.

use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use notation_core::Diagnostic;
use notation_engine::{EngineError, EngineOptions, ErrorKind, Limit};

const ENGINE: &str = "Engine";
const USUAL_ENGINE: &str = "stockfish";

/// About half a second on one core, and enough for the mistakes that people make.
const USUAL_NODES: u64 = 500_000;

/// An engine, and its limit for each position.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct EngineChoice {
    /// The program of a UCI engine [default: stockfish, from the PATH]
    #[arg(long, value_name = "PROGRAM", help_heading = ENGINE)]
    pub engine: Option<PathBuf>,

    /// Search each position for so many nodes [default: 500000, if no other limit is given]
    #[arg(long, value_name = "N", help_heading = ENGINE)]
    pub nodes: Option<NonZero<u64>>,

    /// Search each position so many plies deep
    #[arg(long, value_name = "N", help_heading = ENGINE)]
    pub depth: Option<NonZero<u64>>,

    /// Search each position for so long; the results then differ from run to run
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = ENGINE)]
    pub time: Option<f64>,

    /// Set one of the engine's own options, such as Hash=256; repeat it for several
    #[arg(long, value_name = "NAME=VALUE", help_heading = ENGINE)]
    pub engine_option: Vec<String>,

    /// How late an answer may be before the engine counts as hung [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = ENGINE)]
    pub engine_timeout: Option<f64>,
}

impl EngineChoice {
    pub(crate) fn limit(&self) -> Limit {
        let limit = Limit {
            nodes: self.nodes.map(NonZero::get),
            depth: self.depth.map(|depth| depth.get().try_into().unwrap_or(u32::MAX)),
            time: duration(self.time),
            ..Limit::default()
        };
        if limit == Limit::default() { Limit::nodes(USUAL_NODES) } else { limit }
    }

    /// Whether the user has named an engine or a limit.
    pub(crate) fn is_given(&self) -> bool {
        self.engine.is_some() || self.nodes.or(self.depth).is_some() || self.time.is_some()
    }

    pub(crate) fn options(&self) -> EngineOptions {
        let program = match &self.engine {
            // The system would look for a bare name on the PATH only.
            Some(path) if path.is_file() && path.parent() == Some(Path::new("")) => Path::new(".").join(path),
            Some(path) => path.clone(),
            None => USUAL_ENGINE.into(),
        };
        let mut options = EngineOptions::new(program).timeout(duration(self.engine_timeout));
        for text in &self.engine_option {
            let (name, value) = text.split_once('=').unwrap_or((text, ""));
            options = options.option(name.trim(), value.trim());
        }
        options
    }
}

/// The error, with advice on the options that may help.
pub fn with_advice(error: EngineError) -> Diagnostic {
    let advice = match error.kind() {
        ErrorKind::Start(io::ErrorKind::NotFound) => {
            "install Stockfish (apt install stockfish, brew install stockfish, or stockfishchess.org/download), and if \
             it is not on the PATH, name it with [[engine]]; Debian puts it in /usr/games"
        }
        ErrorKind::Hung => "if it is a UCI engine and only slow, raise [[engine_timeout]]",
        _ => return error.into(),
    };
    Diagnostic::from(error).with_option_hint(advice)
}

fn duration(seconds: Option<f64>) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds?).ok()
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.ok_or_else(|| "write a number of seconds, like 0.5 or 30".into())
}
