//! The one way in which an input is replaced: the new file is read back, and must hold what went in.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use notation_table::{Rewrite, Verdict};

use super::open::Job;
use crate::output::{Original, Output};
use crate::text::{plural, shown};

/// A replacement that is under way.
pub struct Replacement {
    original: Original,
    name: String,
}

impl Job<'_> {
    /// Opens the file that is to take the place of an input, whose games are copied unless there is a `rewrite`.
    /// End it with [`Job::finish`].
    pub fn replace(&mut self, path: &Path, rewrite: Option<&Rewrite>) -> Result<Output> {
        let name = shown(path);
        let original = Original::open(path).with_context(|| left_alone(&name))?;
        let output = Output::create(path, self.scan.query().threads())
            .map_err(|error| anyhow!("{}: {}", left_alone(&name), error.root_cause()))?;
        match rewrite {
            Some(rewrite) => self.scan.expect_rewrite(rewrite),
            None => self.scan.expect_copy(),
        }
        self.replacement = Some(Replacement { original, name });
        Ok(output)
    }

    /// Finishes the main output. If it replaces an input, it is verified first.
    pub fn finish(&mut self, output: Output) -> Result<()> {
        let Some(Replacement { original, name }) = self.replacement.take() else { return output.finish() };
        let side_effects = output.side_effects().to_vec();
        output.finish_if(|new_file| self.verify(new_file, &original)).with_context(|| left_alone(&name))?;
        side_effects.iter().for_each(|effect| self.report.warning(effect));
        Ok(())
    }

    fn verify(&self, new_file: &Path, original: &Original) -> Result<()> {
        if self.scan.is_incomplete() {
            bail!("it could not be read to its end");
        }
        let verdict = self.scan.verify(new_file)?;
        if !original.is_unchanged() {
            bail!("it changed while it was read; run the command again when nothing writes to it");
        }
        match verdict {
            Verdict::Same => Ok(()),
            Verdict::GameCount { expected, found } => {
                bail!(
                    "the new file would hold {}, not {expected}; write to another file with -o",
                    plural(found, "game")
                )
            }
            _ => bail!(
                "the new file would lose or change some text, such as one of two values of a tag or of a result; \
                 see `notation check`, or write to another file with -o"
            ),
        }
    }
}

fn left_alone(name: &str) -> String {
    format!("{name} is left as it was")
}
