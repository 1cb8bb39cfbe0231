//! Inputs made from the named files: repeated to a size, and as other programs would have saved them.

use std::fs;
use std::path::{Path, PathBuf};

use notation_core::Reader;

use crate::Outcome;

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

/// A copy of the file for each kind.
pub fn of_each_kind(file: &Path, folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for (kind, change) in KINDS {
        let (mut reader, mut text) = (Reader::from_path(file)?, Vec::new());
        while let Some(record) = reader.next_record().transpose()? {
            let tags = &record.text()[..record.text().len() - record.movetext().len()];
            text.extend(change(tags.trim_end(), record.movetext()));
            text.extend(b"\n\n");
        }
        paths.push(folder.join(format!("{kind}-{}", file.file_name().unwrap_or_default().display())));
        fs::write(&paths[paths.len() - 1], text)?;
    }
    Ok(paths)
}

/// The file repeated to at least so many megabytes.
pub fn filled(file: &Path, megabytes: usize, folder: &Path) -> Outcome<PathBuf> {
    if file.metadata()?.len() >= megabytes as u64 * 1_000_000 {
        return Ok(file.to_owned());
    }
    let mut text = fs::read(file)?;
    text.extend(b"\n\n");
    let path = folder.join(file.file_name().unwrap_or_default());
    fs::write(&path, text.repeat((megabytes * 1_000_000).div_ceil(text.len())))?;
    Ok(path)
}
