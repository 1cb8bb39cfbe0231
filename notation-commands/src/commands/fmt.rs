//! `notation fmt`

use std::io::Write;
use std::path::Path;

use notation_core::PieceLetters;
use notation_table::__private::plural;
use notation_table::{Report as _, Rewrite};

use crate::context::Context;
use crate::error::{Result, refusal, refusal_with};
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Destination, Input, Layout};
use crate::output::Scratch;
use crate::report::{Counts, Printed, Report};

const EXAMPLES: &str = "\
Examples:
  notation fmt games.pgn
  notation fmt games.pgn --strip comments,variations --set-tag Annotator=Me -o clean.pgn
  notation fmt games.pgn --keep-plies 20 --move-style long --piece-style de
  notation fmt games.pgn --in-place";

/// Rewrite games in export format, strip annotations, edit tags
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Fmt {
    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// Replace each file, whole or not at all
    #[arg(short, long, conflicts_with_all = ["output", "overwrite", "check", "shard"])]
    pub in_place: bool,

    /// Write nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long, conflicts_with_all = ["output", "shard"])]
    pub check: bool,

    /// The edits, and the form of the text.
    #[command(flatten)]
    pub layout: Layout,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Fmt {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let mut job = Job::of(&self.input)?;
        let is_language =
            !matches!(self.layout.piece_style, None | Some(PieceLetters::English | PieceLetters::Figurines));
        let replaces_input = self.destination.file().is_some_and(|path| job.inputs.role_of(path).is_some());
        if is_language && (self.in_place || replaces_input && !self.destination.overwrite) {
            return Err(refusal_with(
                "nothing is replaced: PGN does not say which language its piece letters are in, so the new file would \
                 not read back as the same games",
                "write to another file",
            ));
        }
        let mut edits = self.layout.edits()?;
        if let Some(aliases) = job.scan.query().aliases() {
            edits = edits.aliases(aliases);
        }
        let rewrite = Rewrite { layout: self.layout.write_options(), edits };
        if self.check {
            return list_changed(&mut job, &rewrite, context);
        }
        if self.in_place {
            replace_each(&mut job, &rewrite, context)?;
        } else {
            let mut output = context.create_for_all(&mut job, &self.destination, Some(&rewrite))?;
            job.start(context)?.rewrite(&rewrite, &mut output, context)?;
            context.finish(Some(&job), output)?;
        }
        Ok(Report::new(Counts(Vec::new())))
    }
}

/// A file that cannot be replaced is left as it was, and costs no other.
fn replace_each(job: &mut Job, rewrite: &Rewrite, mut context: &Context<'_>) -> Result<()> {
    let paths = job.scan.sources().iter().map(|source| source.size().and(source.path()).map(Path::to_owned));
    let paths = paths
        .collect::<Option<Vec<_>>>()
        .ok_or_else(|| refusal_with("a pipe cannot be replaced", "[[in_place]] needs files"))?;
    job.report_findings(&mut context);
    let mut refused = 0;
    for (index, path) in paths.iter().enumerate() {
        let replaced = context.replace(job, path, Some(rewrite)).and_then(|mut output| {
            job.scan.rewrite_source(index, rewrite, &mut output, context)?;
            context.finish(Some(job), output)
        });
        match replaced {
            Err(error) if paths.len() == 1 => return Err(error),
            Err(error) => {
                context.host.confirm()?;
                context.error(error);
                refused += 1;
            }
            Ok(()) => {}
        }
    }
    job.scan.finish(context)?;
    if refused > 0 { Err(refusal(format_args!("{} not rewritten", plural(refused, "file")))) } else { Ok(()) }
}

fn list_changed(job: &mut Job, rewrite: &Rewrite, context: &Context<'_>) -> Result<Report> {
    let (scan, mut changed) = (job.start(context)?, Vec::new());
    for index in 0..scan.sources().len() {
        let source = &mut scan.sources_mut()[index];
        let _copy = source.size().is_none().then(|| Scratch::copy_of(source)).transpose()?;
        if scan.rewrite_changes_source(index, rewrite, context)? {
            context.host.fail();
            changed.push(scan.sources()[index].name().to_owned());
        }
    }
    scan.finish(context)?;
    let (changed, mut output) =
        (Printed::lines("file", changed), context.create(None, &Destination::default(), Content::Other)?);
    output.write_all(changed.to_text().as_bytes())?;
    context.finish(None, output).map(|()| Report::new(changed))
}
