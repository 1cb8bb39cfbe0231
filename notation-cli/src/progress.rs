//! The progress bar.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use notation_commands::AnalysisProgress;

/// A short run shows no bar, and neither does one that keeps writing to the screen.
const DELAY: Duration = Duration::from_millis(400);

const WITH_TOTAL: &str = "{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {msg}";
const WITHOUT_TOTAL: &str = "{spinner} {decimal_bytes}, {msg}";
const OF_ANALYSIS: &str = "{wide_bar} {percent}%, {msg}";

/// Draws bytes and games if standard error is a terminal. Dropping it clears the bar.
#[derive(Debug, Default)]
pub struct Progress {
    /// When the first report came, and whether there is a terminal.
    started: Option<(Instant, bool)>,
    template: &'static str,
    hidden_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn show(&mut self, bytes: u64, total: Option<u64>, games: u64) {
        let template = if total.is_some() { WITH_TOTAL } else { WITHOUT_TOTAL };
        self.draw(template, bytes, total, |elapsed| {
            format!("{} games at {}/s", HumanCount(games), HumanCount((games as f64 / elapsed.as_secs_f64()) as u64))
        });
    }

    pub fn show_analysis(&mut self, AnalysisProgress { done, total, games, total_games, .. }: AnalysisProgress) {
        self.draw(OF_ANALYSIS, done, Some(total), |_| {
            format!("{} of {} games", HumanCount(games), HumanCount(total_games))
        });
    }

    /// `games` words how many are done after so much time.
    fn draw(&mut self, template: &'static str, done: u64, total: Option<u64>, games: impl FnOnce(Duration) -> String) {
        // Each kind of work has a bar and an estimate of its own.
        if std::mem::replace(&mut self.template, template) != template {
            (self.bar, self.started) = (None, None);
        }
        let (started, is_terminal) = *self.started.get_or_insert_with(|| (Instant::now(), stderr().is_terminal()));
        if !is_terminal || self.hidden_since.unwrap_or(started).elapsed() < DELAY {
            return;
        }
        let elapsed = started.elapsed();
        let bar = self.bar.get_or_insert_with(|| new_bar(template, total, done));
        let left = total.and_then(|total| time_left(elapsed, done, total));
        let left = left.map(|left| format!(", {:#} left", HumanDuration(left))).unwrap_or_default();
        bar.set_message(games(elapsed) + &left);
        bar.set_position(done);
    }

    pub fn hide(&mut self) {
        (self.bar, self.hidden_since) = (None, Some(Instant::now()));
    }

    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

fn new_bar(template: &str, total: Option<u64>, position: u64) -> ProgressBar {
    let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.with_position(position).with_finish(ProgressFinish::AndClear)
}

/// The bar's own estimate knows nothing of what was read before it appeared.
fn time_left(elapsed: Duration, read: u64, total: u64) -> Option<Duration> {
    Duration::try_from_secs_f64(elapsed.as_secs_f64() * total.saturating_sub(read) as f64 / read as f64).ok()
}
