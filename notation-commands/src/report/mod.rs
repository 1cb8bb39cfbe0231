//! What a command gives back, and the one way in which that is written.

mod counts;
mod findings;
mod format;
mod snippet;
mod tally;

use std::fmt;
use std::io::Write;

use notation_core::collection::OpeningTree;
pub use notation_table::ReportFormat;
use notation_table::{Report as Figures, ReportTable, Standings};

pub use self::counts::{Counts, Printed};
pub(crate) use self::findings::FindingList;
pub use self::format::{FORMATS, STANDINGS_FORMATS, TREE_FORMATS, choose_format};
pub use self::tally::Tally;
use crate::context::{Context, Host};
use crate::error::{Result, refusal_with};
use crate::guard::{Content, Guarded};
use crate::job::Job;
use crate::options::{Destination, ReportDestination};

/// What a command found or did, as data that can be written as text, CSV or JSON.
pub struct Report(Kind);

enum Kind {
    Figures(Box<dyn Figures + Send + Sync>),
    /// A table for the user to edit.
    Draft(Box<dyn Figures + Send + Sync>),
    Standings(Standings),
    /// With the depth of the tree, if that was not asked for but chosen to suit its first format.
    Tree(Box<OpeningTree>, Option<usize>),
}

impl Report {
    pub(crate) fn new(figures: impl Figures + Send + Sync + 'static) -> Report {
        Report(Kind::Figures(Box::new(figures)))
    }

    pub(crate) fn of_draft(figures: impl Figures + Send + Sync + 'static) -> Report {
        Report(Kind::Draft(Box::new(figures)))
    }

    pub(crate) fn of_standings(standings: Standings) -> Report {
        Report(Kind::Standings(standings))
    }

    pub(crate) fn of_tree(tree: OpeningTree, default_plies: Option<usize>) -> Report {
        Report(Kind::Tree(Box::new(tree), default_plies))
    }

    /// Its figures as one table.
    pub fn table(&self) -> ReportTable {
        self.figures().table()
    }

    /// Writes it in a format, which must be one that it has.
    pub fn write(&self, format: ReportFormat, mut out: impl Write) -> Result<()> {
        let text = match (choose_format(Some(format), None, self.formats())?, &self.0) {
            // A tree can be far larger than a table, so it is written as it is walked.
            (format, Kind::Tree(tree, _)) => return Ok(format.write_tree(tree, out)?),
            (ReportFormat::Html, Kind::Standings(standings)) => standings.to_html(),
            (ReportFormat::Csv, _) => self.table().to_csv(),
            (ReportFormat::Tsv, _) => self.table().to_tsv(),
            (ReportFormat::Json, _) => self.figures().to_json(),
            _ => self.figures().to_text(),
        };
        Ok(out.write_all(text.as_bytes())?)
    }

    /// Writes it to a file or to the host's standard output, under the same guard as a command's own output.
    pub fn save(&self, to: &ReportDestination, host: &dyn Host) -> Result<()> {
        let (context, format) = (Context::new(host), to.format(self.formats())?);
        if let Kind::Tree(_, Some(plies)) = self.0
            && plies < format.usual_plies()
        {
            let message = format!("this tree was counted only {plies} plies deep, which is too few for that format");
            return Err(refusal_with(message, "pass [[output]] or [[plies]] to `tree`"));
        }
        let content = if matches!(self.0, Kind::Draft(_)) { Content::Draft } else { Content::of(format) };
        let mut output = context.create(None, &to.destination, content)?;
        self.write(format, &mut output)?;
        context.finish(None, output)
    }

    fn formats(&self) -> &'static [(&'static str, ReportFormat)] {
        match self.0 {
            Kind::Figures(_) | Kind::Draft(_) => FORMATS,
            Kind::Standings(_) => STANDINGS_FORMATS,
            Kind::Tree(..) => TREE_FORMATS,
        }
    }

    fn figures(&self) -> &dyn Figures {
        match &self.0 {
            Kind::Figures(figures) | Kind::Draft(figures) => &**figures,
            Kind::Standings(standings) => standings,
            Kind::Tree(tree, _) => &**tree,
        }
    }
}

/// The open output of a report. It is opened before the work is done, so that a wrong name fails at once.
pub(crate) struct ReportOutput<'a> {
    context: &'a Context<'a>,
    output: Guarded<'a>,
    /// `None` if the report is only given back.
    format: Option<ReportFormat>,
}

impl<'a> ReportOutput<'a> {
    /// For a report of figures.
    pub fn new(context: &'a Context<'a>, job: Option<&Job>, to: &ReportDestination) -> Result<Self> {
        ReportOutput::with(context, job, &to.destination, to.format(FORMATS)?, Content::Other)
    }

    pub fn with(
        context: &'a Context<'a>,
        job: Option<&Job>,
        destination: &Destination,
        format: ReportFormat,
        content: Content,
    ) -> Result<Self> {
        let is_written = destination.file().is_some() || context.host.standard_output().is_some();
        let output = context.create(job, destination, content)?;
        Ok(ReportOutput { context, output, format: is_written.then_some(format) })
    }

    pub fn finish(mut self, job: Option<&Job>, report: Report) -> Result<Report> {
        if let Some(format) = self.format {
            report.write(format, &mut self.output)?;
        }
        self.context.finish(job, self.output).map(|()| report)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.figures().to_text())
    }
}
