//! The sink that builds a game tree.

use super::line::ply_number;
use super::{Comment, Line, Movetext, Node};
use crate::chess::San;
use crate::syntax::{Parsed, Sink, Warnings};
use crate::text::Span;
use crate::values::{Nag, Outcome};

pub(crate) struct Builder<'a> {
    text: &'a str,
    warnings: &'a Warnings,
    line: Line,
    outer_lines: Vec<Line>,
    /// A variation grows in one of these, and is then moved to a vector of its size.
    spare_nodes: Vec<Vec<Node>>,
    /// Whether a move number has come and its move has not.
    numbered: bool,
    /// The comments since that number.
    pending: Vec<Comment>,
    after_result: bool,
    first_ply: Option<u64>,
    escape_lines: Vec<String>,
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str, warnings: &'a Warnings) -> Builder<'a> {
        let line = Line { nodes: Vec::with_capacity((text.len() / 8).min(160)), ..Line::default() };
        let (outer_lines, pending, escape_lines) = Default::default();
        Builder {
            text,
            warnings,
            line,
            outer_lines,
            spare_nodes: Vec::new(),
            numbered: false,
            pending,
            after_result: false,
            first_ply: None,
            escape_lines,
        }
    }

    /// The tree, and the `%` lines, which are no part of it.
    pub fn finish(mut self, outcome: Outcome) -> (Movetext, Vec<String>) {
        self.forget_number();
        (Movetext { line: self.line, outcome, first_ply: self.first_ply.unwrap_or(0) }, self.escape_lines)
    }

    #[inline]
    fn attach(&mut self, comment: Comment) {
        match self.line.nodes.last_mut() {
            Some(node) => node.add_last_comment(comment),
            None => self.line.comments.push(comment),
        }
    }

    #[inline(never)]
    fn read_first_number(&mut self, span: Span) {
        let is_first = self.line.nodes.is_empty() && self.outer_lines.is_empty();
        let (digits, periods) = self.text[span].split_once('.').unwrap_or_default();
        let number = digits.parse().ok().filter(|_| is_first);
        self.first_ply = Some(number.map_or(0, |number| ply_number(number, !periods.is_empty())));
    }

    /// No move follows the number after all.
    fn forget_number(&mut self) {
        self.numbered = false;
        if !self.pending.is_empty() {
            std::mem::take(&mut self.pending).into_iter().for_each(|comment| self.attach(comment));
        }
    }
}

impl Sink for Builder<'_> {
    #[inline(always)]
    fn san(&mut self, san: San, _: Span, _: usize) -> Parsed {
        // A node that is changed first is built on the stack, and its copy stalls.
        self.line.nodes.extend([san].into_iter().map(Node::new));
        if let Some(node) = self.line.nodes.last_mut().filter(|_| !self.pending.is_empty()) {
            node.extras().comments_before = std::mem::take(&mut self.pending);
        }
        self.numbered = false;
        Ok(())
    }

    #[inline(always)]
    fn move_number(&mut self, span: Span) {
        self.numbered = true;
        if self.first_ply.is_none() {
            self.read_first_number(span);
        }
    }

    fn nag(&mut self, nag: Nag, _: usize) {
        if let Some(node) = self.line.nodes.last_mut() {
            node.add_nag(nag);
        }
    }

    #[inline]
    fn comment(&mut self, span: Span, _: usize) {
        self.warnings.inspect_comment(self.text, span.clone());
        let comment = Comment::new(&self.text[span]);
        match (self.after_result, self.numbered) {
            (true, _) => self.line.comments_after.push(comment),
            (false, true) => self.pending.push(comment),
            (false, false) => self.attach(comment),
        }
    }

    fn escape_line(&mut self, span: Span) {
        self.escape_lines.push(self.text[span].to_owned());
    }

    fn enter_variation(&mut self) {
        self.forget_number();
        let variation = Line { nodes: self.spare_nodes.pop().unwrap_or_default(), ..Line::default() };
        self.outer_lines.push(std::mem::replace(&mut self.line, variation));
    }

    fn leave_variation(&mut self) {
        self.forget_number();
        let mut variation = std::mem::replace(&mut self.line, self.outer_lines.pop().unwrap_or_default());
        let mut grown = std::mem::take(&mut variation.nodes);
        variation.nodes.reserve_exact(grown.len());
        variation.nodes.append(&mut grown);
        self.spare_nodes.push(grown);
        if let Some(node) = self.line.nodes.last_mut() {
            node.attach_variation(variation);
        }
    }

    fn result(&mut self) {
        self.forget_number();
        self.after_result = true;
    }
}
