//! `notation fmt`

use std::io::Write;
use std::num::NonZero;
use std::path::Path;

use anyhow::{Result, bail};
use notation_core::{MoveStyle, PieceLetters, Strip, WriteOptions, printable};
use notation_table::{Decoding, Edits, Rewrite, Scan};

use super::aliases::AliasFile;
use crate::input::Input;
use crate::job::Job;
use crate::output::{Destination, Output, ScratchFile};
use crate::report::{Report, describe};
use crate::text::{plural, shown};

const EXAMPLES: &str = "\
Examples:
  notation fmt games.pgn
  notation fmt games.pgn --strip comments,variations --set-tag Annotator=Me -o clean.pgn
  notation fmt games.pgn --keep-plies 20 --move-style long --piece-style de
  notation fmt games.pgn --in-place";

const EDITING: &str = "Editing";
const LAYOUT: &str = "Layout";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    output: Destination,

    /// Replace each file, whole or not at all
    #[arg(short, long, conflicts_with_all = ["output", "check", "shard"])]
    in_place: bool,

    /// Write nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long, conflicts_with_all = ["output", "shard"])]
    check: bool,

    #[command(flatten)]
    edits: EditFlags,

    /// The longest line of movetext; 0 keeps it on one line
    #[arg(long, value_name = "N", default_value_t = 79, help_heading = LAYOUT)]
    width: usize,

    /// Write 1.e4, and leave out Black's move number after a comment or variation
    #[arg(long, help_heading = LAYOUT)]
    compact: bool,

    /// Leave the tags in their order [default: the Seven Tag Roster, then the rest by name]
    #[arg(long, help_heading = LAYOUT)]
    keep_tag_order: bool,

    /// How moves are written: san (Nf3), long (Ng1-f3) or uci (g1f3)
    #[arg(long, value_name = "STYLE", default_value_t, help_heading = LAYOUT)]
    move_style: MoveStyle,

    /// How pieces are written: figurines, or the letters of en, de, fr, es, it, nl or ru
    #[arg(long, value_name = "STYLE", default_value_t, help_heading = LAYOUT)]
    piece_style: PieceLetters,

    #[command(flatten)]
    input: Input,

    // Last, since the heading would also hold for whatever came after.
    #[command(flatten, next_help_heading = EDITING)]
    aliases: AliasFile,
}

#[derive(clap::Args)]
struct EditFlags {
    /// Remove these annotations
    #[arg(long, value_name = "KINDS", value_delimiter = ',', help_heading = EDITING)]
    strip: Vec<Annotation>,

    /// Cut each game and its variations after N plies (half-moves); the result stays
    #[arg(long, value_name = "N", help_heading = EDITING)]
    keep_plies: Option<usize>,

    /// Give every game this tag; repeat it for several
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_tag, help_heading = EDITING)]
    set_tag: Vec<(String, String)>,

    /// Remove these tags; one of the Seven Tag Roster gets its placeholder
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = EDITING)]
    drop_tags: Vec<String>,

    /// Remove all tags but these, the Seven Tag Roster, FEN, SetUp and Variant
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = EDITING)]
    keep_tags: Option<Vec<String>>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Annotation {
    Comments,
    Variations,
    Nags,
    Clocks,
    Evals,
}

impl EditFlags {
    fn to_edits(&self) -> Result<Edits> {
        let stripped = self.strip.iter().map(|annotation| match annotation {
            Annotation::Comments => Strip::Comments,
            Annotation::Variations => Strip::Variations,
            Annotation::Nags => Strip::Nags,
            Annotation::Clocks => Strip::Clocks,
            Annotation::Evals => Strip::Evals,
        });
        let edits = self.keep_tags.iter().fold(stripped.fold(Edits::new(), Edits::strip), Edits::keep_tags);
        let edits = self.keep_plies.into_iter().fold(edits, Edits::keep_plies);
        let edits = self.drop_tags.iter().fold(edits, Edits::drop_tag);
        Ok(self.set_tag.iter().try_fold(edits, |edits, (name, value)| edits.set_tag(name, value))?)
    }
}

fn parse_tag(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write a name and a value, like Event=Club")?;
    Edits::new().set_tag(name, value).map(|_| (name.into(), value.into())).map_err(|error| error.to_string())
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut job = Job::new(&args.input, report)?;
    let layout = WriteOptions::new()
        .width(NonZero::new(args.width).map(NonZero::get))
        .compact(args.compact)
        .keep_tag_order(args.keep_tag_order)
        .move_style(args.move_style)
        .piece_style(args.piece_style);
    let is_language = !matches!(args.piece_style, PieceLetters::English | PieceLetters::Figurines);
    if is_language && (args.in_place || job.is_replaced_by(&args.output)) {
        bail!(
            "nothing is replaced: PGN does not say which language its piece letters are in, so the new file would not \
             read back as the same games; write to another file with -o"
        );
    }
    let edits = args.aliases.read(&args.output)?.into_iter().fold(args.edits.to_edits()?, Edits::aliases);
    let rewrite = Rewrite::new().layout(layout).edits(edits);
    if args.in_place {
        return replace_each(&mut job, &args.input, &rewrite, report);
    }
    if args.check {
        return list_changed(&mut job.scan, &rewrite, report);
    }
    let mut output = job.open_replacement(&args.output, Some(&rewrite))?;
    job.scan.rewrite(&rewrite, &mut output, report)?;
    if let Some(path) = args.output.file().filter(|_| job.is_replaced_by(&args.output)) {
        refuse_bad_reading(&job.scan, &args.input, path)?;
    }
    job.finish(output)
}

fn replace_each(job: &mut Job<'_>, input: &Input, rewrite: &Rewrite, report: &Report) -> Result<()> {
    let paths = job.scan.sources().iter().map(|source| source.size().and(source.path()).map(Path::to_owned));
    let Some(paths) = paths.collect::<Option<Vec<_>>>() else { bail!("--in-place needs files, not a pipe") };
    // An error leaves the file as it was.
    let mut replace = |index, path| {
        let mut output = job.replace(path, Some(rewrite))?;
        job.scan.rewrite_source(index, rewrite, &mut output, report)?;
        refuse_bad_reading(&job.scan, input, path)?;
        job.finish(output)
    };
    let refusals = paths.iter().enumerate().filter_map(|(index, path)| replace(index, path).err());
    let refused = refusals.inspect(|refusal| report.error(describe(refusal))).count();
    job.scan.finish(report)?;
    if refused > 0 {
        bail!("{} not rewritten", plural(refused as u64, "file"));
    }
    Ok(())
}

/// Fails if the file was not read well enough for what was written to replace it.
fn refuse_bad_reading(scan: &Scan, input: &Input, path: &Path) -> Result<()> {
    let reason = match scan.decoding() {
        _ if scan.is_incomplete() => "it could not be read to its end",
        _ if has_positions(path) => "it is a file of positions, and would become PGN; `convert --to epd` tidies it",
        Decoding::Legacy if input.encoding.is_none() => {
            "it is not UTF-8, and a wrong guess would garble it; pass --encoding if all of it is in one, or write to another file with -o"
        }
        Decoding::Utf8 | Decoding::Legacy => return Ok(()),
        _ => "not all of it is in one encoding; write to another file with -o, and without --encoding",
    };
    bail!("{} is left as it was: {reason}", shown(path))
}

fn has_positions(path: &Path) -> bool {
    let Ok(mut reader) = notation_core::Reader::from_path(path) else { return false };
    while let Some(record) = reader.next_record() {
        if let Ok(record) = record {
            return record.is_position();
        }
    }
    false
}

fn list_changed(scan: &mut Scan, rewrite: &Rewrite, report: &Report) -> Result<()> {
    let mut output = Output::stdout();
    for index in 0..scan.sources().len() {
        let source = &mut scan.sources_mut()[index];
        let _copy = source.size().is_none().then(|| ScratchFile::copy_of(source)).transpose()?;
        if scan.rewrite_changes_source(index, rewrite, report)? {
            report.fail();
            writeln!(output, "{}", printable(scan.sources()[index].name()))?;
        }
    }
    scan.finish(report)?;
    output.finish()
}
