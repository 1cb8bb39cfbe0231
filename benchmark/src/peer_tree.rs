//! A game tree and a writer of PGN, as a user of `pgn-reader` and shakmaty would write them.
//!
//! The visitor plays every move, but keeps it as written. The writer does not wrap a comment.

use std::io::Write;
use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{Nag, RawComment, RawTag, SanPlus, Skip, Visitor};
use shakmaty::{Chess, Position};

use crate::Fallible;
use crate::visitors::read_start;

const WIDTH: usize = 79;

#[derive(Default)]
pub struct Tree {
    tags: Vec<(String, String)>,
    pub line: Line,
}

#[derive(Default)]
pub struct Line {
    comments: Vec<String>,
    pub nodes: Vec<Node>,
}

pub struct Node {
    san: SanPlus,
    nags: Vec<Nag>,
    comments: Vec<String>,
    variations: Vec<Line>,
}

/// A line that is being read, with the positions before and after its last move.
pub struct OpenLine {
    line: Line,
    before: Chess,
    after: Chess,
}

impl OpenLine {
    fn new(start: Chess, capacity: usize) -> OpenLine {
        let line = Line { comments: Vec::new(), nodes: Vec::with_capacity(capacity) };
        OpenLine { line, before: start.clone(), after: start }
    }
}

pub struct OpenTree {
    tags: Vec<(String, String)>,
    current: OpenLine,
    outer: Vec<OpenLine>,
}

pub struct TreeVisitor;

impl Visitor for TreeVisitor {
    type Tags = (Vec<(String, String)>, Option<Chess>);
    type Movetext = OpenTree;
    /// `None` for a game that cannot be played.
    type Output = Option<Tree>;

    fn begin_tags(&mut self) -> ControlFlow<Option<Tree>, Self::Tags> {
        Continue((Vec::with_capacity(16), None))
    }

    fn tag(&mut self, (tags, start): &mut Self::Tags, name: &[u8], value: RawTag<'_>) -> ControlFlow<Option<Tree>> {
        tags.push((String::from_utf8_lossy(name).into(), value.decode_utf8_lossy().into()));
        if name == b"FEN" {
            *start = read_start(value);
        }
        Continue(())
    }

    fn begin_movetext(&mut self, (tags, start): Self::Tags) -> ControlFlow<Option<Tree>, OpenTree> {
        Continue(OpenTree { tags, current: OpenLine::new(start.unwrap_or_default(), 128), outer: Vec::new() })
    }

    fn san(&mut self, tree: &mut OpenTree, san: SanPlus) -> ControlFlow<Option<Tree>> {
        let OpenLine { line, before, after } = &mut tree.current;
        let Ok(played) = san.san.to_move(after) else { return Break(None) };
        before.clone_from(after);
        after.play_unchecked(played);
        line.nodes.push(Node { san, nags: Vec::new(), comments: Vec::new(), variations: Vec::new() });
        Continue(())
    }

    fn nag(&mut self, tree: &mut OpenTree, nag: Nag) -> ControlFlow<Option<Tree>> {
        if let Some(node) = tree.current.line.nodes.last_mut() {
            node.nags.push(nag);
        }
        Continue(())
    }

    fn comment(&mut self, tree: &mut OpenTree, comment: RawComment<'_>) -> ControlFlow<Option<Tree>> {
        let line = &mut tree.current.line;
        let comments = line.nodes.last_mut().map_or(&mut line.comments, |node| &mut node.comments);
        comments.push(String::from_utf8_lossy(comment.as_bytes()).into());
        Continue(())
    }

    fn begin_variation(&mut self, tree: &mut OpenTree) -> ControlFlow<Option<Tree>, Skip> {
        let variation = OpenLine::new(tree.current.before.clone(), 0);
        tree.outer.push(std::mem::replace(&mut tree.current, variation));
        Continue(Skip(false))
    }

    fn end_variation(&mut self, tree: &mut OpenTree) -> ControlFlow<Option<Tree>> {
        let Some(outer) = tree.outer.pop() else { return Break(None) };
        let variation = std::mem::replace(&mut tree.current, outer);
        if let Some(node) = tree.current.line.nodes.last_mut() {
            node.variations.push(variation.line);
        }
        Continue(())
    }

    fn end_game(&mut self, tree: OpenTree) -> Option<Tree> {
        Some(Tree { tags: tree.tags, line: tree.current.line })
    }
}

impl Tree {
    pub fn to_pgn(&self) -> Fallible<String> {
        let mut page = Page::with_tags(self.tags.iter().map(|(name, value)| (&**name, &**value)));
        page.line(&self.line, 0)?;
        page.finish(self.tags.iter().find(|(name, _)| name == "Result").map_or("*", |(_, result)| result))
    }
}

/// A game's text, with its movetext wrapped.
pub struct Page {
    text: Vec<u8>,
    line_start: usize,
}

impl Page {
    pub fn with_tags<'a>(tags: impl IntoIterator<Item = (&'a str, &'a str)>) -> Page {
        let mut text = Vec::with_capacity(1024);
        for (name, value) in tags {
            let escaped = value.contains(['\\', '"']).then(|| value.replace('\\', "\\\\").replace('"', "\\\""));
            for part in ["[", name, " \"", escaped.as_deref().unwrap_or(value), "\"]\n"] {
                text.extend_from_slice(part.as_bytes());
            }
        }
        text.push(b'\n');
        Page { line_start: text.len(), text }
    }

    /// Writes a word and a space. The space before the word becomes a line break if the word does not fit.
    fn word(&mut self, write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Fallible {
        let start = self.text.len();
        write(&mut self.text)?;
        if self.text.len() - self.line_start > WIDTH {
            (self.text[start - 1], self.line_start) = (b'\n', start);
        }
        self.text.push(b' ');
        Ok(())
    }

    pub fn san(&mut self, san: SanPlus, ply: usize, is_first: bool) -> Fallible {
        if ply.is_multiple_of(2) || is_first {
            self.word(|text| {
                text.write_all(itoa::Buffer::new().format(ply / 2 + 1).as_bytes())?;
                text.write_all(if ply.is_multiple_of(2) { b"." } else { b"..." })
            })?;
        }
        self.word(|text| {
            san.append_ascii_to(text);
            Ok(())
        })
    }

    fn comments(&mut self, comments: &[String]) -> Fallible {
        comments.iter().try_for_each(|comment| self.word(|text| write!(text, "{{{comment}}}")))
    }

    fn line(&mut self, line: &Line, first_ply: usize) -> Fallible {
        self.comments(&line.comments)?;
        let mut is_first = true;
        for (node, ply) in line.nodes.iter().zip(first_ply..) {
            self.san(node.san, ply, is_first)?;
            node.nags.iter().try_for_each(|nag| self.word(|text| write!(text, "{nag}")))?;
            self.comments(&node.comments)?;
            for variation in &node.variations {
                self.word(|text| text.write_all(b"("))?;
                self.line(variation, ply)?;
                self.word(|text| text.write_all(b")"))?;
            }
            is_first = !node.comments.is_empty() || !node.variations.is_empty();
        }
        Ok(())
    }

    pub fn finish(mut self, result: &str) -> Fallible<String> {
        self.word(|text| text.write_all(result.as_bytes()))?;
        self.text.pop();
        self.text.extend_from_slice(b"\n\n");
        Ok(String::from_utf8(self.text)?)
    }
}
