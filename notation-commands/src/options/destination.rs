//! The options that say where a result goes.

use std::path::{Path, PathBuf};

use super::values::one_of;
use crate::error::Result;
use crate::report::{FORMATS, ReportFormat, choose_format};

/// A file, or else standard output.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Destination {
    /// Write to FILE, compressed if it ends in .zst, .gz or .bz2 [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Replace a file that has been read, even if some of its content is lost
    #[arg(long)]
    pub overwrite: bool,
}

impl Destination {
    /// The file to write, unless it is standard output.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !matches!(path.to_str(), Some("-" | "/dev/stdout")))
    }

    /// Another file of the same command.
    pub(crate) fn beside(&self, path: &Path) -> Destination {
        Destination { output: Some(path.into()), overwrite: self.overwrite }
    }
}

/// Where a report goes, and in which format.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct ReportDestination {
    /// The format to write [default: by the extension of --output, else text]
    #[arg(short, long, value_name = "FORMAT", value_parser = one_of(FORMATS))]
    pub to: Option<ReportFormat>,

    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    pub json: bool,

    /// The file.
    #[command(flatten)]
    pub destination: Destination,
}

impl ReportDestination {
    /// The format that is asked for, if it is one of `formats`.
    pub(crate) fn format(&self, formats: &[(&str, ReportFormat)]) -> Result<ReportFormat> {
        choose_format(self.to.or(self.json.then_some(ReportFormat::Json)), self.destination.file(), formats)
    }
}
