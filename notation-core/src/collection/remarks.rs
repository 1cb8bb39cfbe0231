//! What an annotator added to a game, as against what a clock or an engine recorded.

use super::evidence::hash;
use crate::game::commands::find_commands;
use crate::syntax::{Parsed, Sink, Span};
use crate::{Diagnostic, Nag, Record, San};

/// A measure of a game's words, marks, NAGs and variations, whatever their layout.
#[derive(Default)]
pub(super) struct Remarks {
    /// About the bytes that they take when written.
    pub len: usize,
    /// 0 if there are none.
    pub digest: u64,
    /// How many comments the game has, of any kind.
    pub comments: usize,
    /// How many clocks, evaluations and other such readings.
    pub commands: usize,
}

/// Reads a game's main line as it is written, and measures the rest.
pub(super) fn survey(record: &Record<'_>) -> Result<(Vec<San>, Remarks), Diagnostic> {
    let text = record.text().as_bytes();
    let mut glance = Glance { text, sans: Vec::with_capacity(160), has_remarks: false, has_variations: false };
    record.feed(&mut glance)?;
    // Most games have no comments or only clocks, and need no second, slower reading.
    if let Some(comments) = count_clocks(record.movetext().as_bytes()).filter(|_| !glance.has_remarks) {
        return Ok((glance.sans, Remarks { comments, commands: comments, ..Remarks::default() }));
    }
    // A copy with an illegal variation must not take the place of a sound one.
    if glance.has_variations {
        record.to_game()?;
    }
    let mut scale = Scale { text, remarks: Remarks::default() };
    record.feed(&mut scale)?;
    Ok((glance.sans, scale.remarks))
}

/// The number of `{}` comments, if each is a lone clock.
fn count_clocks(movetext: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'{', movetext).try_fold(0, |count, open| is_lone_clock(&movetext[open..]).then_some(count + 1))
}

/// Whether the text opens with a comment such as `{ [%clk 0:03:00] }`, which has no room for a word.
#[inline]
fn is_lone_clock(text: &[u8]) -> bool {
    let has_form = |open: &[u8], close: &[u8]| {
        text.starts_with(open) && text.get(open.len() + "0:03:00".len()..).is_some_and(|rest| rest.starts_with(close))
    };
    has_form(b"{ [%clk ", b"] }") || has_form(b"{[%clk ", b"]}")
}

/// Takes the main line in bulk, which may pass over `{}` comments but over nothing else.
struct Glance<'a> {
    text: &'a [u8],
    sans: Vec<San>,
    has_remarks: bool,
    has_variations: bool,
}

impl Sink for Glance<'_> {
    #[inline(always)]
    fn bare_moves(&mut self) -> Option<&mut Vec<San>> {
        Some(&mut self.sans)
    }

    #[inline]
    fn san(&mut self, san: San, span: Span, depth: usize) -> Parsed {
        self.sans.san(san, span, depth)
    }

    fn nag(&mut self, _: Nag, _: usize) {
        self.has_remarks = true;
    }

    fn comment(&mut self, span: Span, _: usize) {
        self.has_remarks |= !self.text[..span.start].ends_with(b"{");
    }

    fn enter_variation(&mut self) {
        (self.has_remarks, self.has_variations) = (true, true);
    }
}

/// Weighs everything but the main line.
struct Scale<'a> {
    text: &'a [u8],
    remarks: Remarks,
}

impl Scale<'_> {
    fn add(&mut self, value: u32, len: usize) {
        self.remarks.len += len;
        self.remarks.digest = hash((self.remarks.digest, value));
    }
}

impl Sink for Scale<'_> {
    fn san(&mut self, san: San, _: Span, depth: usize) -> Parsed {
        if depth > 0 {
            self.add(san.bits(), 3);
        }
        Ok(())
    }

    fn nag(&mut self, nag: Nag, _: usize) {
        self.add(nag.number().into(), 2);
    }

    fn comment(&mut self, span: Span, _: usize) {
        self.remarks.comments += 1;
        let (text, mut start) = (self.text, span.start);
        let readings = find_commands(text, span.clone())
            .filter(|command| !matches!(&text[command.name.clone()], b"cal" | b"csl"))
            .map(|command| command.whole);
        for reading in readings.chain(std::iter::once(span.end..span.end)) {
            text[start..reading.start].iter().filter(|&&byte| byte > b' ').for_each(|&byte| self.add(byte.into(), 1));
            self.remarks.commands += usize::from(!reading.is_empty());
            start = reading.end;
        }
    }
}
