//! Tells whether one file of games holds all that another does.
//!
//! Each file is taken apart into facts, such as "this game has this word in the comment on this move". New games,
//! tags, notes and variations only add facts, and order and layout change none.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use notation_core::{Comment, Diagnostic, Digest, Entry, Epd, Game, Line, Reader, Record, is_unknown};

use crate::error::Result;

/// The first thing in `old` that `new` lacks, in words.
pub fn first_loss(old: &Path, new: &Path) -> Result<Option<String>> {
    let (mut available, mut reader) = (HashMap::<u64, u32>::new(), Reader::from_path(new)?);
    while let Some(entry) = reader.next_entry() {
        facts(&entry?).into_iter().for_each(|fact| *available.entry(fact).or_default() += 1);
    }
    let mut take = |fact| available.get_mut(&fact).and_then(|count| count.checked_sub(1).map(|rest| *count = rest));
    let mut reader = Reader::from_path(old)?;
    while let Some(entry) = reader.next_entry() {
        let Ok(entry) = entry else { return Ok(Some("the part that cannot be read".into())) };
        let loss = match &entry {
            // The letters that the caller got are a guess, so only the old bytes are sure to be right.
            Entry::Game(record) if record.bytes() != record.text().as_bytes() => {
                format!("the encoding of game {}, which is not UTF-8,", record.number())
            }
            _ if facts(&entry).into_iter().all(|fact| take(fact).is_some()) => continue,
            Entry::Game(record) => format!("all or part of game {} (line {})", record.number(), record.line()),
            Entry::Unreadable(_) => "a broken game".into(),
            Entry::Text(_) => "the text between its games".into(),
        };
        return Ok(Some(loss));
    }
    Ok(None)
}

/// Whether the text of one game holds all that another text of it does.
pub fn holds_all_of_game(old: &str, new: &str) -> bool {
    let facts_of = |text: &str| Reader::new(text.as_bytes()).next_entry()?.ok().as_ref().map(facts);
    let Some((old, mut new)) = facts_of(old).zip(facts_of(new)) else { return false };
    new.sort_unstable();
    old.iter().all(|fact| new.binary_search(fact).is_ok())
}

fn facts(entry: &Entry<'_>) -> Vec<u64> {
    match entry {
        Entry::Game(record) => match whole_game(record) {
            Ok(Some(game)) => facts_of_game(&game, record),
            _ => vec![hash(Digest::of_meaning(entry))],
        },
        Entry::Unreadable(_) => vec![hash(Digest::of_meaning(entry))],
        Entry::Text(passage) => passage.to_text().split_whitespace().filter(|&word| word != "%").map(hash).collect(),
    }
}

/// The game, if a tree holds all of it. Otherwise it counts as one fact, which only an equal game has.
fn whole_game(record: &Record<'_>) -> Result<Option<Game>, Diagnostic> {
    let game = record.to_game()?;
    let text = game.to_string();
    let written = Reader::new(text.as_bytes()).next_entry().transpose()?.map(|entry| Digest::of_meaning(&entry));
    Ok((written == Some(Digest::of_meaning(&Entry::Game(*record)))).then_some(game))
}

fn facts_of_game(game: &Game, record: &Record<'_>) -> Vec<u64> {
    // A game is known by its players, so that a note does not count if it is in another game.
    let [white, black] = ["White", "Black"].map(|side| game.tag(side).filter(|name| !is_unknown(name)));
    let identity = hash((white, black));
    let tags = game.tags().iter().filter(|&(_, value)| !is_unknown(value) && !matches!(value, "*" | "????.??.??"));
    // How the moves of an operation are spelled is layout, as it is in the movetext.
    let epd = game.tags().iter().any(|(name, _)| Epd::takes_moves(name)).then(|| record.to_epd().ok()).flatten();
    let respelled = |name| epd.as_ref().filter(|_| Epd::takes_moves(name))?.get(name);
    let tags = tags.map(|(name, value)| (name, respelled(name).unwrap_or(value)));
    let escape_lines = record.text().lines().filter(|line| line.starts_with('%')).flat_map(str::split_whitespace);
    let mut facts = vec![identity];
    facts.extend(tags.map(|tag| hash((identity, tag))));
    facts.extend(escape_lines.map(|word| hash((identity, '%', word))));
    add_line(game.movetext().line(), identity, &mut facts);
    facts
}

/// `place` is a hash of the game and of the moves that lead to the line.
fn add_line(line: &Line, mut place: u64, facts: &mut Vec<u64>) {
    add_words(line.comments(), place, facts);
    for node in line.nodes() {
        add_words(node.comments_before(), place, facts);
        node.variations().iter().for_each(|variation| add_line(variation, place, facts));
        place = hash((place, node.san().to_string()));
        facts.push(place);
        facts.extend(node.nags().iter().map(|nag| hash((place, nag.number()))));
        add_words(node.comments(), place, facts);
    }
    add_words(line.comments_after(), place, facts);
}

fn add_words(comments: &[Comment], place: u64, facts: &mut Vec<u64>) {
    let words = comments.iter().flat_map(|comment| comment.as_str().split_whitespace());
    facts.extend(words.map(|word| hash((place, ' ', word))));
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "% mine\n\n[White \"Ash\"]\n[ECO \"C20\"]\n\n1. e4 $1 {best by test} e5 (1... c5) 1-0\n\n\
                       [White \"Elm\"]\n\n1. d4 d4 *\n\n[White \"Fir\"]\n\n1. c4 *\n\n";

    fn loss(new: &str) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        let [old_file, new_file] = ["old.pgn", "new.pgn"].map(|name| folder.path().join(name));
        std::fs::write(&old_file, OLD).and(std::fs::write(&new_file, new)).unwrap();
        first_loss(&old_file, &new_file).unwrap()
    }

    #[test]
    fn additions_and_layout_lose_nothing() {
        for (old, new) in [
            ("1. e4 $1", "1.e2e4! $14"),
            ("by test", "by any test [%clk 0:01:00]"),
            ("(1... c5)", "(1... e6) (1... c5 2. c3)"),
            ("1. c4 *", "1. c4 e5 *"),
            ("[ECO", "[Annotator \"Me\"]\n[ECO"),
            ("1. c4 *", "1. c4 0-1\n\n[White \"Oak\"]\n\n1. f4 *"),
        ] {
            assert_eq!(loss(&OLD.replace(old, new)), None, "{new}");
        }
    }

    #[test]
    fn any_removal_or_change_is_a_loss() {
        for (old, new) in [
            ("% mine", ""),
            ("$1", ""),
            ("by ", ""),
            ("{best by test} e5", "e5 {best by test}"),
            ("(1... c5)", ""),
            ("C20", "C21"),
            ("1-0", "*"),
            ("d4 d4", "d4"),
            ("1. c4", ""),
            ("[White \"Fir\"]\n\n1. c4 *", ""),
        ] {
            assert!(loss(&OLD.replace(old, new)).is_some(), "{old}");
        }
    }
}
