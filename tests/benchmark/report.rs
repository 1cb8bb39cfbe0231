//! Timing and printing.

use std::path::Path;
use std::time::Instant;

use crate::Outcome;

pub fn megabytes(file: &Path) -> Outcome<f64> {
    Ok(file.metadata().map_err(|error| format!("{}: {error}", file.display()))?.len() as f64 / 1e6)
}

pub fn heading(file: &Path, columns: &str) -> Outcome {
    println!(
        "\n{} ({:.0} MB)\n{:<22} {columns}",
        file.file_name().unwrap_or_default().display(),
        megabytes(file)?,
        "job"
    );
    Ok(())
}

/// One side of a race: the megabytes that it gets through, and the work.
pub struct Runner<'a>(pub f64, pub &'a dyn Fn() -> Outcome);

impl Runner<'_> {
    fn speed(&self) -> Outcome<f64> {
        let start = Instant::now();
        (self.1)()?;
        Ok(self.0 / start.elapsed().as_secs_f64())
    }
}

/// The two take turns, so that both meet the same noise, and each one's best round counts.
pub fn race(rounds: usize, job: &str, ours: Runner<'_>, peer_name: &str, peer: Runner<'_>) -> Outcome {
    let (mut our_best, mut peer_best) = (0.0, 0.0);
    for _ in 0..rounds {
        our_best = ours.speed()?.max(our_best);
        peer_best = peer.speed()?.max(peer_best);
    }
    let digits = if peer_best < 10.0 { 2 } else { 0 };
    println!("{job:<22} {our_best:>10.0} {peer_best:>10.digits$} {:>7.2}x  {peer_name}", our_best / peer_best);
    Ok(())
}

pub fn skipped(job: &str, reason: &str) {
    println!("{job:<22} skipped: {reason}");
}
