//! The form of a game in serde formats such as JSON.
//!
//! Variations are listed side by side and referred to by number. The data is therefore only a few
//! levels deep, however deep the game, and no parser's recursion limit is met.

use std::fmt;
use std::mem::take;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::line::ply_number;
use super::{Comment, Game, Line, Movetext, Node, Tags};
use crate::chess::{San, Variant};
use crate::syntax::DEPTH_CEILING;
use crate::text::is_unknown;
use crate::values::{Nag, Outcome};

/// Version 2 adds the last two fields. A game that needs neither is stored as version 1, which every release reads.
const FIELDS: &[&str] = &[
    "version",
    "tags",
    "comments",
    "moves",
    "result",
    "comments_after",
    "variations",
    "plies_before",
    "overruled_tags",
    "escape_lines",
];

/// The version field, which refuses a later one before anything else can be misread.
struct Version(u32);

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Version, D::Error> {
        match u32::deserialize(deserializer)? {
            version @ (1 | 2) => Ok(Version(version)),
            other => Err(de::Error::custom(format!(
                "the game tree is of version {other}, and this release reads versions 1 and 2"
            ))),
        }
    }
}

/// Writes a struct. Text formats leave out a field whose `if` fails; binary ones cannot.
/// A field whose `where` fails is left out of both.
macro_rules! write_struct {
    ($serializer:ident, $name:literal,
        $($field:literal: $value:expr $(=> if $wanted:expr $(=> where $exists:expr)?)?),+ $(,)?) => {{
        let _all = !$serializer.is_human_readable();
        let kept = [$(true $(&& (_all || $wanted) $(&& $exists)?)?),+];
        let mut fields = $serializer.serialize_struct($name, kept.iter().filter(|&&is_kept| is_kept).count())?;
        let mut kept = kept.into_iter();
        $(if kept.next() == Some(true) { fields.serialize_field($field, $value)? } else { fields.skip_field($field)? })+
        fields.end()
    }};
}

/// A line, and the number that its first variation has.
#[derive(Clone, Copy)]
struct Numbered<'a>(&'a Line, usize);

/// The main line and every variation, breadth first, so that one line's variations are consecutive.
fn numbered_lines(main_line: &Line) -> Vec<Numbered<'_>> {
    let (mut lines, mut index) = (vec![Numbered(main_line, 0)], 0);
    while let Some(&Numbered(line, _)) = lines.get(index) {
        lines[index].1 = lines.len() - 1;
        lines.extend(line.nodes.iter().flat_map(Node::variations).map(|variation| Numbered(variation, 0)));
        index += 1;
    }
    lines
}

struct Moves<'a>(Numbered<'a>);

struct NumberedNode<'a>(&'a Node, usize);

impl Serialize for Moves<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Numbered(line, mut next) = self.0;
        serializer.collect_seq(line.nodes.iter().map(|node| {
            next += node.variations().len();
            NumberedNode(node, next - node.variations().len())
        }))
    }
}

impl Serialize for NumberedNode<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let NumberedNode(node, first) = *self;
        let variations: Vec<usize> = (first..first + node.variations().len()).collect();
        write_struct!(serializer, "Move",
            "comments_before": node.comments_before() => if !node.comments_before().is_empty(),
            "san": &node.san,
            "nags": node.nags() => if !node.nags().is_empty(),
            "comments": node.comments() => if !node.comments().is_empty(),
            "variations": &variations => if !variations.is_empty(),
        )
    }
}

impl Serialize for Numbered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_struct!(serializer, "Variation",
            "comments": &self.0.comments => if !self.0.comments.is_empty(),
            "moves": &Moves(*self),
            "comments_after": &self.0.comments_after => if !self.0.comments_after.is_empty(),
        )
    }
}

impl Serialize for TreeRef<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (movetext, tags, result, escape_lines) = match *self {
            TreeRef::Game(game) => (game.movetext(), Some(game.tags()), game.closing_result(), game.escape_lines()),
            TreeRef::Movetext(movetext) => (movetext, None, movetext.outcome, &[][..]),
        };
        let (line, lines) = (&movetext.line, numbered_lines(&movetext.line));
        let overruled: Vec<_> = tags.into_iter().flat_map(Tags::overruled).collect();
        let version: u32 = if overruled.is_empty() && escape_lines.is_empty() { 1 } else { 2 };
        write_struct!(serializer, "Game",
            "version": &version,
            "tags": tags.unwrap_or(&Tags::new()) => if tags.is_some(),
            "comments": &line.comments => if !line.comments.is_empty(),
            "moves": &Moves(lines[0]),
            "result": &result,
            "comments_after": &line.comments_after => if !line.comments_after.is_empty(),
            "variations": &lines[1..] => if lines.len() > 1,
            "plies_before": &movetext.first_ply => if tags.is_none() && movetext.first_ply > 0,
            "overruled_tags": &overruled => if !overruled.is_empty() => where version == 2,
            "escape_lines": escape_lines => if !escape_lines.is_empty() => where version == 2,
        )
    }
}

/// A game, or a movetext alone, to be written.
#[derive(Clone, Copy)]
pub(crate) enum TreeRef<'a> {
    Game(&'a Game),
    Movetext(&'a Movetext),
}

#[derive(Deserialize)]
#[serde(rename = "Move", deny_unknown_fields, expecting = "a move such as {\"san\": \"e4\"}")]
struct StoredNode {
    #[serde(default)]
    comments_before: Vec<Comment>,
    san: San,
    #[serde(default)]
    nags: Vec<Nag>,
    #[serde(default)]
    comments: Vec<Comment>,
    #[serde(default)]
    variations: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(rename = "Variation", deny_unknown_fields)]
struct StoredLine {
    #[serde(default)]
    comments: Vec<Comment>,
    moves: Vec<StoredNode>,
    #[serde(default)]
    comments_after: Vec<Comment>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredTree {
    #[serde(rename = "version")]
    _version: Version,
    #[serde(default)]
    tags: Tags,
    #[serde(default)]
    comments: Vec<Comment>,
    moves: Vec<StoredNode>,
    #[serde(default)]
    result: Outcome,
    #[serde(default)]
    comments_after: Vec<Comment>,
    #[serde(default)]
    variations: Vec<StoredLine>,
    #[serde(default)]
    plies_before: u64,
    #[serde(default)]
    overruled_tags: Vec<(String, String)>,
    #[serde(default)]
    escape_lines: Vec<String>,
}

/// Binary formats have no names of fields, so only the version tells how many follow.
struct StoredTreeVisitor;

impl<'de> Visitor<'de> for StoredTreeVisitor {
    type Value = StoredTree;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a game tree")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<StoredTree, A::Error> {
        StoredTree::deserialize(de::value::MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<StoredTree, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| de::Error::custom("the game tree lacks a field"))
        }
        let Version(version) = next(&mut fields)?;
        Ok(StoredTree {
            _version: Version(version),
            tags: next(&mut fields)?,
            comments: next(&mut fields)?,
            moves: next(&mut fields)?,
            result: next(&mut fields)?,
            comments_after: next(&mut fields)?,
            variations: next(&mut fields)?,
            plies_before: next(&mut fields)?,
            overruled_tags: if version == 1 { Vec::new() } else { next(&mut fields)? },
            escape_lines: if version == 1 { Vec::new() } else { next(&mut fields)? },
        })
    }
}

impl StoredTree {
    pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<StoredTree, D::Error> {
        deserializer.deserialize_struct("Game", FIELDS, StoredTreeVisitor)
    }

    /// Joins the lines from the last to the first, since each refers only to later ones.
    pub fn into_parts(self) -> Result<(Tags, Movetext), String> {
        let mut waiting: Vec<Option<(Line, usize)>> = self.variations.iter().map(|_| None).collect();
        for (number, stored) in self.variations.into_iter().enumerate().rev() {
            waiting[number] = Some(stored.join(&mut waiting)?);
        }
        let main_line = StoredLine { comments: self.comments, moves: self.moves, comments_after: self.comments_after };
        let (line, _) = main_line.join(&mut waiting)?;
        match waiting.iter().position(Option::is_some) {
            Some(number) => Err(format!("no move refers to variation {number}")),
            None => {
                let first_ply = self.plies_before.min(ply_number(u32::MAX, true));
                Ok((self.tags, Movetext { line, outcome: self.result, first_ply }))
            }
        }
    }

    pub fn into_game(mut self) -> Result<Game, String> {
        let (overruled, escape_lines) = (take(&mut self.overruled_tags), take(&mut self.escape_lines));
        let (mut tags, movetext) = self.into_parts()?;
        for (name, value) in &overruled {
            tags.get(name).ok_or("`overruled_tags` names a tag that `tags` lacks")?;
            tags.keep_overruled(name, value);
        }
        let closing = movetext.outcome;
        let game = match may_be_stored_unplayed(&tags) {
            true => Game::from_parts(tags.clone(), movetext.clone()).or_else(|_| Game::validated(tags, movetext, None)),
            false => Game::from_parts(tags, movetext),
        };
        let mut game = game.map_err(|error| error.to_string())?;
        escape_lines.iter().for_each(|line| game.add_escape_lines(line));
        Ok(game.with_closing_result(closing))
    }
}

/// Release 0.1.0 stored such games even if they broke the rules or had no known start. They open with no positions.
fn may_be_stored_unplayed(tags: &Tags) -> bool {
    match Variant::from_tag(tags.get("Variant")) {
        Some(Variant::Standard) | None => false,
        Some(Variant::Chess960) => tags.get("FEN").is_some_and(is_unknown),
        Some(_) => true,
    }
}

impl StoredLine {
    /// The line with its variations, and how deep they are nested.
    fn join(mut self, waiting: &mut [Option<(Line, usize)>]) -> Result<(Line, usize), String> {
        let (mut nodes, mut depth) = (Vec::with_capacity(self.moves.len()), 0);
        for stored in &mut self.moves {
            let mut node = Node::new(stored.san);
            if stored.comments.len() + stored.nags.len() + stored.comments_before.len() + stored.variations.len() == 0 {
                nodes.push(node);
                continue;
            }
            node.comments.extend(stored.comments.drain(..));
            stored.nags.iter().for_each(|&nag| node.add_nag(nag));
            stored.comments_before.drain(..).for_each(|comment| node.add_comment_before(comment));
            for &number in &stored.variations {
                let missing =
                    || format!("variation {number} is missing, is used twice, or comes before the line that uses it");
                let (variation, nested) = waiting.get_mut(number).and_then(Option::take).ok_or_else(missing)?;
                depth = depth.max(nested + 1);
                node.attach_variation(variation);
            }
            nodes.push(node);
        }
        if depth > DEPTH_CEILING {
            return Err(super::too_deep().to_string());
        }
        Ok((Line { comments: self.comments, nodes, comments_after: self.comments_after }, depth))
    }
}

impl Serialize for Tags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Tags, D::Error> {
        struct InOrder;

        impl<'de> Visitor<'de> for InOrder {
            type Value = Tags;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a map of tag names to strings")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Tags, A::Error> {
                let mut tags = Tags::new();
                while let Some((name, value)) = map.next_entry::<String, String>()? {
                    tags.add(&name, &value).map_err(de::Error::custom)?;
                }
                Ok(tags)
            }
        }

        deserializer.deserialize_map(InOrder)
    }
}

impl Serialize for Comment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Comment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Comment, D::Error> {
        String::deserialize(deserializer).map(Comment::from)
    }
}

impl Serialize for Nag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.number())
    }
}

impl<'de> Deserialize<'de> for Nag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Nag, D::Error> {
        u8::deserialize(deserializer).map(Nag::new)
    }
}
