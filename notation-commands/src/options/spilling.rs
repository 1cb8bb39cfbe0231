//! The options of the commands that see all games before they write any.

use std::path::PathBuf;

use notation_core::collection::Sorter;

use super::values::parse_size;

/// How much a command holds in memory, and where it puts the rest.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Spilling {
    /// How much to hold in memory before using a temporary file [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = Spilling::HEADING)]
    pub memory: Option<usize>,

    /// Where to put that file [default: the system's folder for them]
    #[arg(long, value_name = "FOLDER", help_heading = Spilling::HEADING)]
    pub temp_dir: Option<PathBuf>,
}

impl Spilling {
    pub(crate) const HEADING: &str = "Memory and disk";

    pub(crate) fn sorter(&self) -> Sorter {
        Sorter::new().memory(self.memory).temp_dir(self.temp_dir.clone())
    }
}
