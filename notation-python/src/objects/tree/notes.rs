//! The comments, NAGs and commands of a game's nodes.

use notation_core::{Clock, Comment, Eval, Nag, Node};
use pyo3::prelude::*;

use super::Tree;
use super::place::{Place, node_with};
use crate::objects::arguments::{Mark, is_white, items, value_error};

/// Whether it is a mate, the moves or centipawns, and the depth.
type EvalParts = (bool, i32, Option<u16>);

fn texts<'a>(comments: impl IntoIterator<Item = &'a Comment>) -> Vec<&'a str> {
    comments.into_iter().map(Comment::as_str).collect()
}

impl Tree {
    /// Sets commands by way of a loose node, since the editor sets none at the start of a game, and no `[%emt]`.
    fn change_commands(&mut self, place: &Place, change: impl FnOnce(&mut Node)) -> PyResult<()> {
        let mut node = Node::new(notation_core::San::NULL);
        self.comments_at(place)?.into_iter().for_each(|comment| node.add_comment(comment));
        change(&mut node);
        self.edit(place, |editor| _ = editor.set_comments(node.comments().iter().cloned()))
    }

    fn comments_at(&self, place: &Place) -> PyResult<Vec<&str>> {
        let found = place.find(self.game()?)?;
        // Until the first edit moves them, the comments between the next move's number and that move are still there.
        let next = found.later_nodes().first().filter(|_| !self.has_moved_comments);
        Ok(texts(found.comments().into_iter().chain(next.into_iter().flat_map(Node::comments_before))))
    }
}

#[pymethods]
impl Tree {
    fn comments(&self, place: Place) -> PyResult<Vec<&str>> {
        self.comments_at(&place)
    }

    fn set_comments(&mut self, place: Place, comments: Vec<String>) -> PyResult<()> {
        self.edit(&place, |editor| _ = editor.set_comments(comments))
    }

    fn starting_comments(&self, place: Place) -> PyResult<Vec<&str>> {
        let found = place.find(self.game()?)?;
        Ok(if self.has_moved_comments || found.opens_variation() { texts(found.comments_before()) } else { Vec::new() })
    }

    fn set_starting_comments(&mut self, place: Place, comments: Vec<String>) -> PyResult<()> {
        self.edit(&place, |editor| _ = editor.set_comments_before(comments))
    }

    fn nags(&self, place: Place) -> PyResult<Vec<u32>> {
        Ok(place.find(self.game()?)?.ask(|node| node.nags().iter().map(|nag| nag.number().into()).collect()))
    }

    /// Those that stay keep their order.
    fn set_nags(&mut self, place: Place, numbers: Vec<u8>) -> PyResult<()> {
        if place.plies == 0 && !numbers.is_empty() {
            return Err(value_error("only a move can have a NAG"));
        }
        let new = Vec::from_iter(numbers.into_iter().map(Nag::new));
        self.edit(&place, |editor| {
            let old = editor.node().map_or(Vec::new(), |node| node.nags().to_vec());
            old.iter().filter(|nag| !new.contains(nag)).for_each(|&nag| _ = editor.remove_nag(nag));
            new.iter().filter(|nag| !old.contains(nag)).for_each(|&nag| _ = editor.nag(nag));
        })
    }

    fn clock(&self, place: Place) -> PyResult<Option<f64>> {
        Ok(place.find(self.game()?)?.ask(Node::clock).map(Clock::seconds))
    }

    fn set_clock(&mut self, place: Place, millis: Option<u64>) -> PyResult<()> {
        match millis {
            Some(millis) if place.plies > 0 => self.edit(&place, |editor| _ = editor.clock(Clock::from_millis(millis))),
            Some(millis) => self.change_commands(&place, |node| node.set_clock(Clock::from_millis(millis))),
            None => self.edit(&place, |editor| _ = editor.remove_clock()),
        }
    }

    fn emt(&self, place: Place) -> PyResult<Option<f64>> {
        Ok(place.find(self.game()?)?.ask(Node::elapsed).map(Clock::seconds))
    }

    fn set_emt(&mut self, place: Place, millis: Option<u64>) -> PyResult<()> {
        self.change_commands(&place, |node| match millis {
            Some(millis) => node.set_elapsed(Clock::from_millis(millis)),
            None => {
                let rest: Vec<_> =
                    node.comments().iter().map(|old| old.without_commands(|name| name == "emt")).collect();
                *node = node_with(rest.iter().filter(|comment| !comment.as_str().is_empty()));
            }
        })
    }

    /// The evaluation from White's side, and whether White is to move.
    fn eval(&self, place: Place) -> PyResult<Option<(EvalParts, bool)>> {
        let first = self.start()?.turn();
        let turn = if place.plies.is_multiple_of(2) { first } else { !first };
        let parts = |eval: Eval| Some((eval.mate().is_some(), eval.mate().or(eval.centipawns())?, eval.depth()));
        let eval = place.find(self.game()?)?.ask(Node::eval);
        Ok(eval.and_then(parts).map(|parts| (parts, is_white(turn))))
    }

    fn set_eval(&mut self, place: Place, eval: Option<EvalParts>) -> PyResult<()> {
        let Some((is_mate, score, depth)) = eval else {
            return self.edit(&place, |editor| _ = editor.remove_eval());
        };
        let eval = if is_mate { Eval::from_mate(score) } else { Eval::from_centipawns(score) };
        let eval = depth.map_or(eval, |depth| eval.with_depth(depth));
        match place.plies {
            0 => self.change_commands(&place, |node| node.set_eval(eval)),
            _ => self.edit(&place, |editor| _ = editor.eval(eval)),
        }
    }

    fn arrows(&self, place: Place) -> PyResult<Vec<(usize, usize, &'static str)>> {
        let (arrows, highlights) = place.find(self.game()?)?.ask(|node| (node.arrows(), node.highlights()));
        let marks = highlights.into_iter().map(Mark::Highlight).chain(arrows.into_iter().map(Mark::Arrow));
        Ok(marks.map(Mark::to_tuple).collect())
    }

    fn set_arrows(&mut self, place: Place, arrows: &Bound<'_, PyAny>) -> PyResult<()> {
        let (new, old) =
            (items::<Mark>(arrows)?, place.find(self.game()?)?.ask(|old| (old.arrows(), old.highlights())));
        self.edit(&place, |editor| {
            old.0.into_iter().for_each(|arrow| _ = editor.remove_arrow(arrow));
            old.1.into_iter().for_each(|highlight| _ = editor.remove_highlight(highlight));
            for mark in new {
                match mark {
                    Mark::Arrow(arrow) => editor.arrow(arrow),
                    Mark::Highlight(highlight) => editor.highlight(highlight),
                };
            }
        })
    }
}
