//! Timing, and the tables of results.

use std::hint::black_box;
use std::time::Instant;

use crate::{Fallible, Settings};

const FEWEST_ROUNDS: usize = 3;

pub type Work<'a> = &'a dyn Fn() -> Fallible;

/// A peer's name, and its way of doing a job.
pub type Peer<'a> = (&'a str, Work<'a>);

/// The seconds of the best rounds.
pub struct Times<'a> {
    pub ours: f64,
    pub peer: f64,
    pub peer_name: &'a str,
}

/// A Markdown table that is printed row by row. One with no rows is not printed.
pub struct Table<'a> {
    settings: &'a Settings,
    name: &'a str,
    unprinted_heading: Option<&'a [&'a str]>,
}

impl<'a> Table<'a> {
    pub fn new(settings: &'a Settings, name: &'a str, heading: &'a [&'a str]) -> Table<'a> {
        Table { settings, name, unprinted_heading: Some(heading) }
    }

    pub fn wants(&self, row: &str) -> bool {
        self.settings.wants(self.name, row)
    }

    pub fn print(&mut self, cells: &[&str]) {
        if let Some(heading) = self.unprinted_heading.take() {
            println!("\n| {} |\n|{}", heading.join(" | "), "---|".repeat(heading.len()));
        }
        println!("| {} |", cells.join(" | "));
    }

    /// Races against the fastest of the peers. Gives `None` if the row is not wanted, or is only being profiled.
    ///
    /// The sides take turns, so that all meet the same noise.
    pub fn race<'p>(&self, row: &str, ours: Work<'_>, peers: &[Peer<'p>]) -> Fallible<Option<Times<'p>>> {
        if !self.wants(row) {
            return Ok(None);
        }
        if let Some(side) = &self.settings.once {
            let mut sides = [("notation", ours)].into_iter().chain(peers.iter().copied());
            sides.find(|(name, _)| name == side).map(|(_, work)| measured(work)).transpose()?;
            return Ok(None);
        }
        let (start, mut rounds) = (Instant::now(), 0);
        let mut best = Times { ours: f64::INFINITY, peer: f64::INFINITY, peer_name: "" };
        while rounds < FEWEST_ROUNDS || start.elapsed().as_secs_f64() < self.settings.seconds {
            best.ours = best.ours.min(measured(ours)?);
            for &(name, work) in peers {
                let seconds = measured(work)?;
                if seconds < best.peer {
                    (best.peer, best.peer_name) = (seconds, name);
                }
            }
            rounds += 1;
        }
        Ok(Some(best))
    }

    /// Races work that makes a call `count` times, and prints the time of one call.
    pub fn call(&mut self, row: &str, call: &str, count: usize, ours: Work<'_>, peers: &[Peer<'_>]) -> Fallible {
        if let Some(Times { ours, peer, peer_name }) = self.race(row, ours, peers)? {
            let nanoseconds = |seconds: f64| figure(seconds * 1e9 / count as f64);
            self.print(&[row, call, &nanoseconds(ours), peer_name, &nanoseconds(peer), &ratio(peer / ours)]);
        }
        Ok(())
    }
}

#[inline(never)]
fn measured(work: Work<'_>) -> Fallible<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

/// Calls a function on each item, in a way that the compiler cannot leave out.
#[inline(always)]
pub fn each<I: IntoIterator, T>(items: I, mut call: impl FnMut(I::Item) -> Fallible<T>) -> Fallible {
    for item in items {
        black_box(&call(item)?);
    }
    Ok(())
}

/// A number with at least two significant digits.
pub fn figure(number: f64) -> String {
    let decimals = usize::from(number < 10.0) + usize::from(number < 1.0);
    format!("{number:.decimals$}")
}

pub fn ratio(number: f64) -> String {
    figure(number) + "x"
}
