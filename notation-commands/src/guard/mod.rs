//! The guard on files. Every output of every command is opened and finished here.
//!
//! A file appears whole or not at all. One that the command reads, or that this process has read, is replaced only if
//! the new file is read back and proves to hold all of it, or if the user says to overwrite it.

mod containment;
pub mod inputs;
pub mod ledger;
mod original;
mod proof;

use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use notation_core::PieceLetters;
use notation_table::__private::shown;
use notation_table::{ReportFormat, Rewrite, format_extension};

pub use self::containment::holds_all_of_game;
use self::inputs::Role;
use self::original::Original;
pub use self::proof::left_alone;
use crate::context::Context;
use crate::error::{Result, refusal, refusal_with};
use crate::job::Job;
use crate::options::{Destination, Input};
use crate::output::Output;

const GAME_EXTENSIONS: [&str; 3] = ["pgn", "epd", "fen"];
const TABLE_EXTENSIONS: [&str; 9] = ["csv", "tsv", "json", "jsonl", "ndjson", "parquet", "xlsx", "html", "htm"];

const WAY_OUT: &str = "write to another file, or pass [[overwrite]]";

/// What an output holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// PGN or EPD.
    Games,
    /// A table, a report or a page.
    Other,
    /// Our own text, with colour codes if the host takes them.
    Styled,
    /// A table that the user is meant to edit, so an older one may hold their work.
    Draft,
}

impl Content {
    pub fn of(format: ReportFormat) -> Content {
        if format == ReportFormat::Pgn { Content::Games } else { Content::Other }
    }
}

/// An output, with what must be checked before it takes its name. End it with [`Context::finish`].
pub struct Guarded<'a> {
    output: Output<'a>,
    path: Option<PathBuf>,
    content: Content,
    overwrite: bool,
    /// The input that it replaces, and whether the games are rewritten.
    replaces: Option<(Original, bool)>,
}

impl<'a> Context<'a> {
    /// Opens an output that may hold less than the input, and so may not replace it.
    pub fn create(&self, job: Option<&Job>, destination: &Destination, content: Content) -> Result<Guarded<'a>> {
        if let Some(path) = destination.file().filter(|_| !destination.overwrite) {
            job.map_or(Ok(()), |job| job.inputs.refuse(path))?;
            if content != Content::Games && has_been_read(path) {
                return Err(refusal_with(format_args!("cannot write {}: it has been read", shown(path)), WAY_OUT));
            }
            if content == Content::Draft && has_content(path) && !ledger::is_own(path) {
                return Err(refusal_with(
                    format_args!("{} exists, and may hold your own decisions", shown(path)),
                    WAY_OUT,
                ));
            }
        }
        self.open(job, destination, content)
    }

    /// Opens an output that gets every game of the input, copied or rewritten, and so may replace a named file.
    pub fn create_for_all(
        &self,
        job: &mut Job,
        destination: &Destination,
        rewrite: Option<&Rewrite>,
    ) -> Result<Guarded<'a>> {
        let Some(path) = destination.file().filter(|path| job.inputs.role_of(path) == Some(Role::Named)) else {
            if rewrite.is_some() {
                destination.file().map_or(Ok(()), |path| refuse_name_for(false, path))?;
            }
            return self.create(Some(job), destination, Content::Games);
        };
        // `fmt` copies the games that it does not select.
        let has_all = !job.scan.query().is_sharded() && (rewrite.is_some() || job.scan.query().selects_all());
        match (has_all, destination.overwrite) {
            (true, false) => self.replace(job, path, rewrite),
            (false, false) => Err(left_alone(path, "the games that are not selected would be lost")),
            (_, true) => self.open(Some(job), destination, Content::Games),
        }
    }

    /// Opens an output whose games only gain, and so may replace a named file. Gives that file too, if it does.
    ///
    /// The new file must then prove to hold all that the older one does when it is finished.
    pub fn create_for_additions<'d>(
        &self,
        job: &Job,
        destination: &'d Destination,
        input: &Input,
    ) -> Result<(Guarded<'a>, Option<&'d Path>)> {
        let Some(path) = destination.file().filter(|path| job.inputs.role_of(path) == Some(Role::Named)) else {
            return Ok((self.create(Some(job), destination, Content::Games)?, None));
        };
        if !destination.overwrite {
            Original::open(path).map_err(|cause| left_alone(path, cause))?;
            proof::refuse_other_format(path, false)?;
            if job.scan.query().is_sharded() {
                return Err(left_alone(path, "the games of the other shards would be lost"));
            }
            if job.scan.query().aliases().is_some() || input.pieces.is_some_and(|own| own != PieceLetters::English) {
                return Err(left_alone(path, "its names or piece letters would change"));
            }
        }
        Ok((self.open(Some(job), destination, Content::Games)?, Some(path)))
    }

    /// Opens the file that is to take the place of an input.
    pub fn replace(&self, job: &mut Job, path: &Path, rewrite: Option<&Rewrite>) -> Result<Guarded<'a>> {
        let original = Original::open(path).map_err(|cause| left_alone(path, cause))?;
        proof::refuse_other_format(path, rewrite.is_some())?;
        let destination = Destination { output: Some(path.into()), overwrite: false };
        let output = self.open(Some(job), &destination, Content::Games)?;
        match rewrite {
            Some(rewrite) => job.scan.expect_rewrite(rewrite),
            None => job.scan.expect_copy(),
        }
        Ok(Guarded { replaces: Some((original, rewrite.is_some())), ..output })
    }

    fn open(&self, job: Option<&Job>, destination: &Destination, content: Content) -> Result<Guarded<'a>> {
        let path = destination.file();
        self.refuse_open(path)?;
        if let (None, Some(job), Some(file)) = (path, job, self.host.standard_output_path()) {
            // It would be written while it is read, which no proof can undo.
            job.inputs.refuse(&file)?;
        }
        let output = match path {
            Some(path) => {
                refuse_misleading_name(path, content)?;
                Output::create(path, job.map_or(1, |job| job.scan.query().threads()))?
            }
            None => Output::standard(self.host, content == Content::Styled),
        };
        self.unfinished.borrow_mut().push(path.map(Path::to_owned));
        Ok(Guarded {
            output,
            path: path.map(Path::to_owned),
            content,
            overwrite: destination.overwrite,
            replaces: None,
        })
    }

    /// Refuses an output that is open already. A device such as `/dev/null` can take several.
    fn refuse_open(&self, path: Option<&Path>) -> Result<()> {
        let place = |path: Option<&Path>| path.map(|path| path.canonicalize().or_else(|_| path::absolute(path)).ok());
        let is_device = path.is_some_and(|path| path.exists() && !path.is_file());
        if !is_device && self.unfinished.borrow().iter().any(|other| place(other.as_deref()) == place(path)) {
            let name = path.map_or("standard output".into(), shown);
            return Err(refusal(format_args!("two of the outputs are one file: {name}")));
        }
        Ok(())
    }

    /// Ends an output. A file takes its name unless that would lose what an older one holds.
    pub fn finish(&self, job: Option<&Job>, guarded: Guarded<'_>) -> Result<()> {
        let Guarded { output, path, content, overwrite, replaces } = guarded;
        self.unfinished.borrow_mut().retain(|other| *other != path);
        let Some(path) = path else { return output.finish_if(|_| Ok(())).map(drop) };
        let (is_empty, is_users) = (output.is_empty(), ledger::is_only_copy(&path));
        let side_effects = output.finish_if(|new_file| {
            match (replaces, job) {
                (Some((original, is_rewritten)), Some(job)) => {
                    proof::holds_what_went_in(&job.scan, new_file, original, is_rewritten)?;
                }
                _ if overwrite || !has_content(&path) => {}
                _ if has_been_read(&path) => proof::holds_all_of(&path, new_file, content)?,
                (_, Some(job)) if self.has_read_nothing(job, is_empty) => {
                    let message = format!("{} is left as it was: no game could be read", shown(&path));
                    return Err(refusal_with(message, WAY_OUT));
                }
                _ => {}
            }
            Ok(self.host.confirm()?)
        })?;
        if !is_users {
            ledger::record_made(&path);
        }
        side_effects.iter().for_each(|effect| self.warn(format_args!("replacing {}: {effect}", shown(&path))));
        Ok(())
    }

    fn has_read_nothing(&self, job: &Job, is_output_empty: bool) -> bool {
        match job.scan.usable_games() {
            Some(games) => games == 0 && (is_output_empty || self.has_errors.get()),
            // Tables were written out directly, with no scan.
            None => is_output_empty,
        }
    }
}

pub fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

fn has_been_read(path: &Path) -> bool {
    ledger::is_only_copy(path) || ledger::is_being_read(path)
}

/// Whether the name says that the file holds games, a table or a page.
pub fn promises_format(path: &Path) -> bool {
    format_extension(path)
        .is_some_and(|name| GAME_EXTENSIONS.iter().chain(&TABLE_EXTENSIONS).any(|known| *known == name))
}

/// A name that promises another kind of content is most likely an input and an output in the wrong order.
fn refuse_misleading_name(path: &Path, content: Content) -> Result<()> {
    let extension = format_extension(path).unwrap_or_default();
    let reason = match content {
        Content::Games if TABLE_EXTENSIONS.contains(&&*extension) => {
            "this output is PGN; `convert` writes tables, JSON and web pages"
        }
        Content::Games => return Ok(()),
        _ if GAME_EXTENSIONS.contains(&&*extension) => "its name promises games, and this output has none",
        _ => return Ok(()),
    };
    Err(refusal(format_args!("cannot write {}: {reason}", shown(path))))
}

/// Refuses PGN under a name of EPD, and the reverse.
pub fn refuse_name_for(is_epd: bool, path: &Path) -> Result<()> {
    match (format_extension(path).as_deref(), is_epd) {
        (Some("epd" | "fen"), false) | (Some("pgn"), true) => {
            let message =
                format!("cannot write {}: this output is {}", shown(path), if is_epd { "EPD" } else { "PGN" });
            Err(refusal_with(message, "`convert` turns one into the other"))
        }
        _ => Ok(()),
    }
}

impl Guarded<'_> {
    /// Refuses to replace an input, since `what` would be lost.
    pub fn refuse_loss(&self, what: &str) -> Result<()> {
        let Some((original, _)) = &self.replaces else { return Ok(()) };
        Err(left_alone(original.path(), format_args!("{what} would be lost")))
    }
}

impl Write for Guarded<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.output.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
