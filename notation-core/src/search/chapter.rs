//! The name of a chapter of a study or repertoire, and the command that keeps it in a merged tree.
//!
//! `[%chapter Event="Najdorf"]` on a move says that every line through that move is of this chapter.
//! `[%chapter_end Event="Najdorf"]` says that a line of the chapter ends there, although the tree goes on.

use std::fmt::Write;

use compact_str::CompactString;

use crate::game::{Comment, Game, Tags};
use crate::text::is_unknown;
use crate::values::Outcome;

/// Lichess names a chapter in the first three, and other programs in the last three.
const NAME_TAGS: [&str; 5] = ["ChapterName", "StudyName", "Event", "White", "Black"];

/// The values of [`NAME_TAGS`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Chapter([Option<CompactString>; 5]);

/// Which lines a marker gives to its chapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    AllLines,
    EndsHere,
}

impl Extent {
    fn command(self) -> &'static str {
        match self {
            Extent::AllLines => "chapter",
            Extent::EndsHere => "chapter_end",
        }
    }

    fn of_command(name: &str) -> Option<Extent> {
        [Extent::AllLines, Extent::EndsHere].into_iter().find(|extent| extent.command() == name)
    }
}

/// Whether a game is somebody's analysis, and not only the record of a game that was played.
pub(crate) fn is_chapter(game: &Game) -> bool {
    let has_players = ["White", "Black"].iter().all(|side| game.tag(side).is_some_and(|name| !is_unknown(name)));
    let has_variations = || game.movetext().line().nodes().iter().any(|node| !node.variations().is_empty());
    game.outcome() == Outcome::Unknown || game.tag("ChapterName").is_some() || !has_players && has_variations()
}

impl Chapter {
    pub fn of(tags: &Tags) -> Chapter {
        Chapter(NAME_TAGS.map(|name| tags.get(name).filter(|value| !is_unknown(value)).map(Into::into)))
    }

    /// What to call it; `None` if it has no name.
    pub fn title(&self) -> Option<String> {
        let [own, _, others @ ..] = &self.0;
        let parts: Vec<_> = others.iter().flatten().map(CompactString::as_str).collect();
        own.as_deref().map(Into::into).or_else(|| (!parts.is_empty()).then(|| parts.join(" - ")))
    }

    pub fn set_in(&self, tags: &mut Tags) {
        self.pairs().for_each(|(name, value)| _ = tags.insert(name, value));
    }

    fn pairs(&self) -> impl Iterator<Item = (&'static str, &str)> {
        NAME_TAGS.into_iter().zip(&self.0).filter_map(|(name, value)| Some((name, value.as_deref()?)))
    }

    /// The marker for a tree with these tags; `None` if they say it all.
    pub fn marker(&self, extent: Extent, tags: &Tags) -> Option<Comment> {
        let own = self.pairs().filter(|&(name, value)| tags.get(name) != Some(value));
        let own: Vec<_> = own.map(|(name, value)| format!("{name}=\"{}\"", escape(value))).collect();
        (!own.is_empty()).then(|| format!("[%{} {}]", extent.command(), own.join(" ")).into())
    }

    /// Adds a comment's markers to `found`, and gives the rest of it, if any. They are of a tree that has this name.
    ///
    /// A comment with a marker that cannot be read is kept whole.
    pub fn take_markers(&self, comment: &Comment, found: &mut Vec<(Extent, Chapter)>) -> Option<Comment> {
        if !comment.as_str().contains("[%chapter") {
            return Some(comment.clone());
        }
        let commands = comment.commands().filter_map(|command| Some((Extent::of_command(command.name())?, command)));
        let markers = commands.map(|(extent, command)| Some((extent, self.with_pairs(command.value())?)));
        let Some(markers) = markers.collect::<Option<Vec<_>>>() else { return Some(comment.clone()) };
        found.extend(markers);
        Some(comment.without_commands(|name| Extent::of_command(name).is_some()))
            .filter(|rest| !rest.as_str().is_empty())
    }

    /// `pairs = (name '="' value '"')+`
    fn with_pairs(&self, mut pairs: &str) -> Option<Chapter> {
        let mut chapter = self.clone();
        loop {
            let (name, rest) = pairs.trim_start().split_once("=\"")?;
            let value;
            (value, pairs) = rest.split_once('"')?;
            chapter.0[NAME_TAGS.iter().position(|&known| known == name)?] = Some(unescape(value)?.into());
            if pairs.is_empty() {
                return Some(chapter);
            }
        }
    }
}

/// Writes as in a URL what would end the value, the command or the comment, and the white space that a comment changes.
fn escape(value: &str) -> String {
    let mut text = String::new();
    for c in value.chars() {
        let is_plain = match c {
            ' ' => !text.ends_with(' '),
            '%' | '"' | '[' | ']' | '{' | '}' | '\u{feff}' => false,
            _ => !c.is_whitespace() && !c.is_control(),
        };
        if is_plain {
            text.push(c);
        } else {
            c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(text, "%{byte:02X}"));
        }
    }
    text
}

/// `None` also for a line break, which no tag can hold.
fn unescape(text: &str) -> Option<String> {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok().filter(|value| !value.contains(['\n', '\r']))
}
