//! The tags of a chapter or a game, and the markers that keep them in a merged tree.
//!
//! `[%chapter Event="Najdorf"]` on a move says that every line through that move is of this chapter.
//! `[%chapter_end Event="Najdorf"]` says that a line of the chapter ends there, although the tree goes on.
//! `[%game White="Ash" Result="1-0"]` says that a game ended there. A marker leaves out the tags that its tree has.

use std::fmt::Write;

use compact_str::CompactString;
use smallvec::SmallVec;

use crate::game::{Comment, Game, ROSTER, Tags};
use crate::text::is_unknown;
use crate::values::{Outcome, player_name};

/// Lichess names a chapter in the first three, and other programs in the last three.
const NAME_TAGS: [&str; 5] = ["ChapterName", "StudyName", "Event", "White", "Black"];

/// The tags that say where a tree starts, and so hold for all of its lines.
pub(crate) const SETUP_TAGS: [&str; 3] = ["FEN", "SetUp", "Variant"];

/// The tags that say how a game ended, and so hold only for its main line.
pub(crate) const ENDING_TAGS: [&str; 3] = ["Result", "PlyCount", "Termination"];

/// The tags of a chapter or game, in one order however they were written: its name first, and its result last.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Chapter(Box<[(CompactString, CompactString)]>);

crate::text::named_enum! {
    command:
    /// Which lines a marker is about.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) enum Extent {
        AllLines = "chapter",
        EndsHere = "chapter_end",
        Game = "game",
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Marker {
    pub extent: Extent,
    /// The tags that it adds to those of its tree.
    pub tags: Chapter,
}

impl Extent {
    fn of_command(name: &str) -> Option<Extent> {
        Extent::ALL.iter().copied().find(|extent| extent.command() == name)
    }
}

/// Whether a game is somebody's analysis, and not only the record of a game that was played.
pub(crate) fn is_chapter(game: &Game) -> bool {
    let has_players = ["White", "Black"].iter().all(|side| game.tag(side).and_then(player_name).is_some());
    let has_variations = || game.movetext().line().nodes().iter().any(|node| !node.variations().is_empty());
    game.outcome() == Outcome::Unknown || game.tag("ChapterName").is_some() || !has_players && has_variations()
}

impl Chapter {
    /// The tags that hold for every line of a game.
    pub fn of(tags: &Tags) -> Chapter {
        Chapter::new(tags.iter().filter(|(name, _)| !ENDING_TAGS.contains(name)))
    }

    /// All of a game's tags; `None` if they do not say how it ended.
    pub fn of_finished(tags: &Tags) -> Option<Chapter> {
        let has_ended = tags.get("Result").is_some_and(|result| result != "*") || tags.get("Termination").is_some();
        has_ended.then(|| Chapter::new(tags.iter()))
    }

    /// Of two tags with one name, the first stays.
    fn new<'a>(tags: impl Iterator<Item = (&'a str, &'a str)>) -> Chapter {
        let place_in = |list: &[&str], name: &str| list.iter().position(|&known| known == name);
        let rank = |name| (place_in(&ENDING_TAGS, name), place_in(&NAME_TAGS, name).unwrap_or(usize::MAX), name);
        let mut ranked = SmallVec::<[_; 32]>::new();
        for (name, value) in tags.filter(|tag| !SETUP_TAGS.contains(&tag.0) && !ROSTER.contains(tag)) {
            ranked.push((rank(name), value));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.dedup_by_key(|&mut ((.., name), _)| name);
        Chapter(ranked.iter().map(|&((.., name), value)| (name.into(), value.into())).collect())
    }

    /// The tags of a tree with those of one of its markers.
    pub fn with(&self, own: &Chapter) -> Chapter {
        Chapter::new(own.tags().chain(self.tags()))
    }

    pub fn without_ending(&self) -> Chapter {
        Chapter::new(self.tags().filter(|(name, _)| !ENDING_TAGS.contains(name)))
    }

    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// What to call it; `None` if it has no name.
    pub fn title(&self) -> Option<String> {
        let known = |wanted: &str| self.tags().find(|&(name, value)| name == wanted && !is_unknown(value));
        let [own, _, others @ ..] = NAME_TAGS.map(|name| known(name).map(|(_, value)| value));
        let parts: Vec<_> = others.into_iter().flatten().collect();
        own.map(Into::into).or_else(|| (!parts.is_empty()).then(|| parts.join(" - ")))
    }

    /// Whether a tree has all of these tags. The number of plies follows from the moves.
    pub fn is_told_by(&self, tree: &Tags) -> bool {
        self.tags().all(|(name, value)| name == "PlyCount" || tree.get(name) == Some(value))
    }

    /// The marker for a tree with these tags; `None` if they say it all. The tree's result is that of its main line
    /// alone, so a marker always has its own.
    pub fn marker(&self, extent: Extent, tree: &Tags) -> Option<Comment> {
        let own = self.tags().filter(|&(name, value)| ENDING_TAGS.contains(&name) || tree.get(name) != Some(value));
        command(extent.command(), own)
    }

    /// `pairs = (name '="' value '"')+`
    fn parse(mut pairs: &str) -> Option<Chapter> {
        let mut tags = Tags::new();
        while tags.is_empty() || !pairs.is_empty() {
            let (name, rest) = pairs.trim_start().split_once("=\"").filter(|(name, _)| !is_setup_tag(name))?;
            let value;
            (value, pairs) = rest.split_once('"')?;
            tags.set(name, &unescape(value)?).ok()?;
        }
        Some(Chapter::new(tags.iter()))
    }
}

/// `[%overruled Result="0-1"]`, with the values that do not count in a game that has two for a tag or for its result.
pub(crate) fn overruled_values(game: &Game) -> Option<Comment> {
    let result = Some(game.closing_result()).filter(|&closing| closing != game.outcome());
    command("overruled", game.tags().overruled().chain(result.map(|result| ("Result", result.as_str()))))
}

fn command<'a>(name: &str, tags: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Comment> {
    let mut tags = tags.peekable();
    tags.peek()?;
    let mut text = String::with_capacity(256) + "[%" + name;
    for (name, value) in tags {
        text = text + " " + name + "=\"";
        push_escaped(&mut text, value);
        text.push('"');
    }
    Some((text + "]").into())
}

fn is_setup_tag(name: &str) -> bool {
    SETUP_TAGS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Adds a comment's markers to `found`, and gives the rest of the comment, if any.
///
/// A comment with a marker that cannot be read is kept whole.
pub(crate) fn take_markers(comment: &Comment, found: &mut Vec<Marker>) -> Option<Comment> {
    let commands = comment.commands().filter_map(|command| Some((Extent::of_command(command.name())?, command)));
    let markers = commands.map(|(extent, command)| Some(Marker { extent, tags: Chapter::parse(command.value())? }));
    let Some(markers) = markers.collect::<Option<Vec<_>>>().filter(|markers| !markers.is_empty()) else {
        return Some(comment.clone());
    };
    found.extend(markers);
    Some(comment.without_commands(|name| Extent::of_command(name).is_some())).filter(|rest| !rest.as_str().is_empty())
}

/// Writes as in a URL what would end the value, the command or the comment, and the white space that a comment changes.
fn push_escaped(text: &mut String, value: &str) {
    for c in value.chars() {
        let is_plain = match c {
            ' ' => !text.ends_with(' '),
            '%' | '"' | '[' | ']' | '{' | '}' | '\u{feff}' => false,
            '!'..='~' => true,
            _ => !c.is_whitespace() && !c.is_control(),
        };
        if is_plain {
            text.push(c);
        } else {
            c.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(text, "%{byte:02X}"));
        }
    }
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
