//! What `sort`, `split` and `dedupe` share: they set all games aside before they write any.

use std::path::PathBuf;

use anyhow::Result;
use notation_core::collection::Sorter;
use notation_table::LeftOut;

use crate::input::parse_size;
use crate::job::Job;
use crate::output::{Destination, Output};
use crate::report::Report;
use crate::text::plural;

pub const SPILLING: &str = "Memory and disk";

#[derive(clap::Args)]
pub struct Spilling {
    /// How much to hold in memory before using a temporary file
    #[arg(long, value_name = "SIZE", default_value = "256M", value_parser = parse_size, help_heading = SPILLING)]
    pub memory: usize,

    /// Where to put that file [default: the system's folder for them]
    #[arg(long, value_name = "FOLDER", help_heading = SPILLING)]
    pub temp_dir: Option<PathBuf>,
}

impl Spilling {
    pub fn sorter(&self) -> Sorter {
        self.temp_dir.iter().fold(Sorter::new().memory(self.memory), Sorter::temp_dir)
    }
}

/// Opens the destination, which may be an input only if every game is selected.
pub fn open_for_all(job: &mut Job<'_>, output: &Destination) -> Result<Output> {
    job.refuse_loss(output, (!job.scan.query().selects_all()).then_some("the games that are not selected"))?;
    job.open_replacement(output, None)
}

/// Says what is left out, and gives the loss that it would be to an input, for [`Job::refuse_loss`].
pub fn report_left_out(left_out: LeftOut, report: &Report) -> Option<&'static str> {
    if left_out.games() > 0 {
        report.note(format_args!("{} not selected, and left out", plural(left_out.games(), "game")));
    }
    if left_out.has_text() {
        report.warning("the text between games is left out");
    }
    left_out.has_text().then_some("the text between its games")
}
