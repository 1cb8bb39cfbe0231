//! The one way in which an input is replaced: the new file is read back, and must hold what went in.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use notation_core::{Digest, Encoding, Entry, Game, ReadOptions, Record};

use super::Scan;
use crate::output::{Original, Output};
use crate::text::{plural, shown};

/// What a command does to the games that it writes.
#[derive(Clone)]
pub enum Change {
    /// They are copied byte for byte.
    None,
    /// Those that are selected get this edit and are rewritten. All text becomes UTF-8.
    Rewrite(Arc<dyn Fn(&mut Game) + Send + Sync>),
}

/// Works out what the new file must hold for each piece of input.
#[derive(Clone)]
pub struct Expectation {
    change: Change,
    /// How the new file is read.
    options: ReadOptions,
    has_other_letters: bool,
}

impl Expectation {
    /// For a piece that is in the new file, or is copied to it.
    pub fn of_entry(&self, entry: &Entry<'_>) -> Digest {
        match self.change {
            Change::None => Digest::of_copy(entry),
            Change::Rewrite(_) => Digest::of_meaning(entry),
        }
    }

    /// For a game that is copied.
    pub fn of_copied(&self, record: &Record<'_>) -> Digest {
        if self.has_other_letters && matches!(self.change, Change::Rewrite(_)) {
            // The copy keeps its piece letters, in a file that is read in English.
            let mut reader = self.options.from_reader(record.text().as_bytes());
            if let Some(Ok(entry @ Entry::Game(_))) = reader.next_entry() {
                return self.of_entry(&entry);
            }
        }
        self.of_entry(&Entry::Game(*record))
    }

    /// For a game that the command's step took.
    pub fn of_made(&self, record: &Record<'_>) -> Digest {
        match &self.change {
            Change::None => self.of_copied(record),
            Change::Rewrite(edit) => Digest::of_edited(record, &**edit),
        }
    }
}

/// A replacement that is under way.
pub struct Proof {
    original: Original,
    name: String,
    pub(super) expectation: Expectation,
    pub(super) expected: Digest,
}

impl Proof {
    fn check(&self, new_file: &Path, threads: usize) -> Result<()> {
        let (expectation, mut found) = (self.expectation.clone(), Digest::default());
        let reader = expectation.options.clone().name("the new file").from_path(new_file)?;
        for digest in reader.par_fold(threads, move |sum: &mut Digest, entry| *sum += expectation.of_entry(&entry)) {
            found += digest?;
        }
        if !self.original.is_unchanged() {
            bail!("it changed while it was read; run the command again when nothing writes to it");
        }
        if found.games() != self.expected.games() {
            let (found, expected) = (plural(found.games(), "game"), self.expected.games());
            bail!("the new file would hold {found}, not {expected}; write to another file with -o");
        }
        if found != self.expected {
            bail!(
                "the new file would lose or change some text, such as one of two values of a tag or of a result; \
                 see `notation check`, or write to another file with -o"
            );
        }
        Ok(())
    }
}

impl Scan<'_> {
    /// Opens the file that is to take the place of an input. End it with [`Scan::finish`].
    pub fn replace(&mut self, path: &Path, change: Change) -> Result<Output> {
        let name = shown(path);
        let original = Original::open(path).with_context(|| left_alone(&name))?;
        let output = Output::create(path, self.threads)
            .map_err(|fault| anyhow!("{}: {}", left_alone(&name), fault.root_cause()))?;
        let options = match change {
            Change::None => self.limits.clone(),
            Change::Rewrite(_) => self.limits.clone().encoding(Encoding::UTF_8),
        };
        let expectation = Expectation { change, options, has_other_letters: self.has_other_letters };
        self.proof = Some(Proof { original, name, expectation, expected: Digest::default() });
        Ok(output)
    }

    /// Says that a game which was read is left out on purpose, as a duplicate is.
    pub fn leave_out(&mut self, game: &[u8]) {
        if let Some(proof) = &mut self.proof {
            proof.expected -= Digest::of_game_bytes(game);
        }
    }

    /// Finishes the main output. If it replaces an input, it must pass the proof.
    pub fn finish(&mut self, output: Output) -> Result<()> {
        let Some(proof) = self.proof.take() else { return output.finish() };
        let side_effects = output.side_effects().to_vec();
        let check = |new_file: &Path| match self.is_cut {
            true => bail!("it could not be read to its end"),
            false => proof.check(new_file, self.threads),
        };
        output.finish_if(check).with_context(|| left_alone(&proof.name))?;
        side_effects.iter().for_each(|effect| self.report.warning(effect));
        Ok(())
    }
}

fn left_alone(name: &str) -> String {
    format!("{name} is left as it was")
}
