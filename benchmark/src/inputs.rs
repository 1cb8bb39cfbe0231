//! Inputs made from the named files: cut or repeated to one size, and as other programs would have saved them.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use notation_core::{Reader, Record};

use crate::Fallible;

type Change = fn(tags: &str, movetext: &str) -> Vec<u8>;

/// Each changes every game of a file in ASCII.
const KINDS: [(&str, Change); 12] = [
    ("utf-8", |tags, movetext| accented(tags, movetext).into()),
    ("windows-1252", |tags, movetext| encoding_rs::WINDOWS_1252.encode(&accented(tags, movetext)).0.into()),
    ("cyrillic", |tags, movetext| in_russian(tags, movetext).into()),
    ("windows-1251", |tags, movetext| encoding_rs::WINDOWS_1251.encode(&in_russian(tags, movetext)).0.into()),
    ("no-results", |tags, movetext| format!("{tags}\n\n{}", without_last_word(movetext)).into()),
    ("tags-only", |tags, _| tags.into()),
    ("sloppy-moves", |tags, movetext| {
        format!("{tags}\n\n{}", movetext.replace("O-O-O", "0-0-0").replace("O-O", "0-0").replace('+', "")).into()
    }),
    ("escaped-tags", |tags, movetext| format!("{}\n\n{movetext}", tags.replacen(" \"", " \"\\\"Open\\\" ", 1)).into()),
    ("figurines", |tags, movetext| format!("{tags}\n\n{}", with_figurines(movetext)).into()),
    ("no-periods", |tags, movetext| format!("{tags}\n\n{}", movetext.replace(". ", " ")).into()),
    ("one-line", |tags, movetext| format!("{tags} {movetext}").replace(['\r', '\n'], " ").into()),
    ("short", |tags, movetext| format!("{tags}\n\n{} *", movetext.split(" 5.").next().unwrap_or_default()).into()),
];

fn with_figurines(movetext: &str) -> String {
    movetext.replace('K', "♔").replace('Q', "♕").replace('R', "♖").replace('B', "♗").replace('N', "♘")
}

fn accented(tags: &str, movetext: &str) -> String {
    format!(
        "{}\n\n{{Réti’s idea}} {movetext}",
        tags.replace("[White \"", "[White \"Mü").replace("[Black \"", "[Black \"Å")
    )
}

fn in_russian(tags: &str, movetext: &str) -> String {
    format!("{tags}\n\n{{{}}} {movetext}", "Белые стоят лучше. ".repeat(20))
}

fn without_last_word(text: &str) -> &str {
    text.rsplit_once(char::is_whitespace).map_or("", |(rest, _)| rest)
}

/// A file of games that the benchmark has written.
pub struct Input {
    pub name: String,
    pub path: PathBuf,
    pub megabytes: f64,
}

impl Input {
    /// The first games of a file, repeated if they are too few.
    pub fn new(file: &Path, megabytes: f64, folder: &Path) -> Fallible<Input> {
        Input::write(file, "", megabytes, folder, |record| record.bytes().into())
    }

    /// The same games once for each kind.
    pub fn of_each_kind(file: &Path, megabytes: f64, folder: &Path) -> Fallible<Vec<Input>> {
        let of_kind = |(kind, change): (&str, Change)| {
            Input::write(file, &format!(", {kind}"), megabytes, folder, |record| {
                let tags = &record.text()[..record.text().len() - record.movetext().len()];
                change(tags.trim_end(), record.movetext())
            })
        };
        KINDS.into_iter().map(of_kind).collect()
    }

    /// This holds one game at a time, because a child process starts with its parent's peak memory.
    fn write(
        file: &Path,
        kind: &str,
        megabytes: f64,
        folder: &Path,
        text_of: impl Fn(&Record<'_>) -> Vec<u8>,
    ) -> Fallible<Input> {
        let (out, path) = tempfile::Builder::new().suffix(".pgn").tempfile_in(folder)?.keep()?;
        let (mut out, mut reader, mut written) = (BufWriter::new(out), Reader::from_path(file)?, 0);
        while (written as f64) < megabytes * 1e6 {
            let text = match reader.next_record() {
                Some(Ok(record)) => text_of(&record),
                Some(Err(_)) => continue,
                None if written == 0 => return Err(format!("{} has no games", file.display()).into()),
                None => {
                    reader = Reader::from_path(file)?;
                    continue;
                }
            };
            let gap: &[u8] = if text.contains(&b'\r') { b"\r\n\r\n" } else { b"\n\n" };
            out.write_all(&text)?;
            out.write_all(gap)?;
            written += text.len() + gap.len();
        }
        out.flush()?;
        let name = format!("{}{kind}", file.file_stem().unwrap_or_default().display());
        Ok(Input { name, path, megabytes: written as f64 / 1e6 })
    }
}
