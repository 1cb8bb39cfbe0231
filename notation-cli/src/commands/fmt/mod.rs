//! `notation fmt`

mod edits;
mod unchanged;

use std::io::Write;
use std::num::NonZero;
use std::sync::Arc;

use anyhow::{Result, bail};
use notation_core::{Copier, Decompressor, WriteOptions, printable};

use self::edits::Edits;
use self::unchanged::Unchanged;
use crate::columns::Row;
use crate::input::Input;
use crate::output::{Destination, Output};
use crate::report::Report;
use crate::scan::{Change, Decoding, Event, Keep, Rest, Scan, Step};
use crate::text::{plural, shown};

const EXAMPLES: &str = "\
Examples:
  notation fmt games.pgn
  notation fmt games.pgn --strip comments,variations --set-tag Annotator=Me -o clean.pgn
  notation fmt games.pgn --in-place";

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
    edits: Edits,

    /// The longest line of movetext; 0 keeps it on one line
    #[arg(long, value_name = "N", default_value_t = 79, help_heading = LAYOUT)]
    width: usize,

    /// Write 1.e4, and leave out Black's move number after a comment or variation
    #[arg(long, help_heading = LAYOUT)]
    compact: bool,

    /// Leave the tags in their order [default: the Seven Tag Roster, then the rest by name]
    #[arg(long, help_heading = LAYOUT)]
    keep_tag_order: bool,

    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let mut scan = Scan::new(&args.input, report)?;
    let options = WriteOptions::new()
        .width(NonZero::new(args.width).map(NonZero::get))
        .compact(args.compact)
        .keep_tag_order(args.keep_tag_order);
    let (edits, book) = (args.edits.clone(), scan.plan().book());
    let change = Change::Rewrite(Arc::new({
        let (edits, book) = (edits.clone(), book.clone());
        // A game whose edit fails is copied, and the proof does not ask for this.
        move |game| _ = edits.apply(game, book.as_deref())
    }));
    let step = move |row: &mut Row<'_>, out: &mut Vec<u8>| {
        let (record, mut edited) = (row.record(), Ok(()));
        record.rewrite(&options, |game| edited = edits.apply(game, book.as_deref()), out)?;
        edited.map_err(|fault| record.error(fault.code(), format_args!("cannot edit the tags: {}", fault.message())))
    };
    if args.in_place {
        return replace_each(&mut scan, &args.input, &step, &change, report);
    }
    if args.check {
        return list_changed(&mut scan, &step, report);
    }
    let mut output = scan.open_replacement(&args.output, change)?;
    let mut copier = Copier::new();
    scan.each_source(|scan, index| rewrite(scan, index, &step, &mut copier, &mut output, report))?;
    let objection = objection(&scan, &args.input).filter(|_| scan.is_replaced_by(&args.output));
    if let Some((path, reason)) = args.output.file().zip(objection) {
        bail!("{} is left as it was: {reason}", shown(path));
    }
    scan.finish(output)
}

/// Writes all of one source: what `step` does not rewrite is copied.
fn rewrite(
    scan: &mut Scan<'_>,
    source: usize,
    step: &impl Step<()>,
    copier: &mut Copier,
    out: &mut impl Write,
    report: &Report,
) -> Result<()> {
    scan.run_source(source, Keep::Text, step.clone(), |event| {
        match event {
            Event::Game(game, ()) => copier.write(game.strip_suffix(b"\n\n").unwrap_or(game), out)?,
            Event::Rest(Rest::Passed | Rest::Broken, game) => copier.write(game, out)?,
            Event::Rest(Rest::Oversized { is_first }, part) => copier.write_part(part, is_first, out)?,
            Event::Rest(Rest::Text, text) => copier.write_text(text, out)?,
            Event::Finding(finding) => report.finding(finding),
        }
        Ok(())
    })
}

fn replace_each(
    scan: &mut Scan<'_>,
    input: &Input,
    step: &impl Step<()>,
    change: &Change,
    report: &Report,
) -> Result<()> {
    if scan.sources().iter().any(|source| source.size().is_none()) {
        bail!("--in-place needs files, not a pipe");
    }
    let mut refused = 0;
    scan.each_source(|scan, index| {
        if let Err(refusal) = replace(scan, index, input, step, change, report) {
            refused += 1;
            report.error(format_args!("{refusal:#}"));
        }
        Ok(())
    })?;
    if refused > 0 {
        bail!("{} not rewritten", plural(refused, "file"));
    }
    Ok(())
}

/// An error leaves the file as it was.
fn replace(
    scan: &mut Scan<'_>,
    index: usize,
    input: &Input,
    step: &impl Step<()>,
    change: &Change,
    report: &Report,
) -> Result<()> {
    let source = scan.sources()[index].clone();
    let Some(path) = source.path() else { return Ok(()) };
    let mut output = scan.replace(path, change.clone())?;
    scan.forget_faults();
    rewrite(scan, index, step, &mut Copier::new(), &mut output, report)?;
    if let Some(reason) = objection(scan, input) {
        bail!("{} is left as it was: {reason}", shown(path));
    }
    scan.finish(output)
}

/// Why what was written must not replace what was read.
fn objection(scan: &Scan<'_>, input: &Input) -> Option<&'static str> {
    Some(match scan.decoding() {
        _ if scan.is_cut() => "it could not be read to its end",
        Decoding::Legacy if input.encoding.is_none() => {
            "it is not UTF-8, and a wrong guess would garble it; pass --encoding, or write to another file with -o"
        }
        Decoding::Misfit => "not all of it is in one encoding; write to another file with -o, and without --encoding",
        Decoding::Needless | Decoding::Legacy => return None,
    })
}

fn list_changed(scan: &mut Scan<'_>, step: &impl Step<()>, report: &Report) -> Result<()> {
    let mut output = Output::stdout();
    scan.each_source(|scan, index| {
        let source = &scan.sources()[index];
        let spooled = source.size().is_none().then(|| source.spool()).transpose()?;
        let source = spooled.as_ref().map_or(source, |(copy, _)| copy).clone();
        let mut unchanged = Unchanged::new(Decompressor::new(source.open()?));
        scan.replace_source(index, source.clone());
        rewrite(scan, index, step, &mut Copier::new(), &mut unchanged, report)?;
        if !unchanged.holds() {
            report.fail();
            writeln!(output, "{}", printable(source.name()))?;
        }
        Ok(())
    })?;
    output.finish()
}
