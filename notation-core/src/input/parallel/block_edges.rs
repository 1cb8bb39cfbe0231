//! Splits one block into games, and joins the games that lie across its edges.

use std::ops::Range;

use crate::input::buffer::{End, SplitBuffer};
use crate::split::{Place, Segment, Splitter, TagSpan, Window};

/// The games of one block: those that end at its first split point, then those up to its last.
#[derive(Default)]
pub(super) struct Pieces {
    edge_bytes: Vec<u8>,
    edge: Vec<Segment>,
    /// The bytes between the first and the last split point, if the block has a split point.
    split_points: Option<Range<usize>>,
    middle: Vec<Segment>,
    middle_length: Place,
    middle_base: Place,
    tags: Vec<TagSpan>,
    /// How many holes the input has had so far.
    pub holes: u64,
    /// How many games it has had, up to the first split point of this block.
    pub games: u64,
    /// Whether the input was a file of positions at the end of the last block that was joined with these pieces.
    is_in_positions: bool,
}

impl Pieces {
    pub fn new(is_in_positions: bool) -> Pieces {
        Pieces { is_in_positions, ..Pieces::default() }
    }

    /// Splits the games between the first and last split point, which needs nothing from the blocks before.
    pub fn split_middle(&mut self, block: &[u8], max_game_bytes: usize) {
        self.edge_bytes.clear();
        self.edge.clear();
        self.middle.clear();
        self.tags.clear();
        let window = Window { bytes: block, complete: false };
        self.split_points = if self.is_in_positions {
            memchr::memchr(b'\n', block).zip(memchr::memrchr(b'\n', block)).map(|(first, last)| first + 1..last + 1)
        } else {
            window.first_split_point().ok().flatten().and_then(|first| Some(first..window.last_split_point()?))
        };
        let Some(split_points) = self.split_points.clone() else { return };
        let (mut splitter, mut position) = (Splitter::new(max_game_bytes), split_points.start);
        splitter.resume_at(Place::default());
        if self.is_in_positions {
            splitter.expect_positions();
        }
        while let Ok(Some(segment)) =
            splitter.next(Window::whole(&block[..split_points.end]), &mut position, &mut self.tags)
        {
            self.middle.push(segment);
        }
        self.middle_length = splitter.place;
        if splitter.is_in_positions() != self.is_in_positions {
            self.forget_middle();
        }
    }

    /// Once games have begun, a line's end is no split point.
    fn forget_middle(&mut self) {
        self.split_points = None;
        self.middle.clear();
    }

    pub fn for_each(&mut self, block: &[u8], mut visit: impl FnMut(&[u8], &Segment, &[TagSpan])) {
        for segment in &self.edge {
            visit(&self.edge_bytes, segment, &self.tags);
        }
        for segment in &mut self.middle {
            segment.place = segment.place.after(self.middle_base);
            visit(block, segment, &self.tags);
        }
    }
}

/// Carries the unfinished end of each block to the next.
pub(super) struct EdgeJoiner {
    buffer: SplitBuffer,
}

impl EdgeJoiner {
    pub fn new(buffer: SplitBuffer) -> EdgeJoiner {
        EdgeJoiner { buffer }
    }

    /// Joins a block to the one before it, which must be done in order. A block that ends the input, or is a hole, is empty.
    pub fn join(&mut self, block: &[u8], end: End, pieces: &mut Pieces) {
        let head = pieces.split_points.as_ref().map_or(block, |split_points| &block[..split_points.start]);
        self.buffer.push(head);
        if pieces.is_in_positions && pieces.split_points.is_some() {
            self.split_edge(pieces);
            if !self.buffer.awaits_position() {
                pieces.forget_middle();
                self.buffer.push(&block[head.len()..]);
            }
        }
        self.buffer.end = if pieces.split_points.is_some() { End::Whole } else { end };
        self.split_edge(pieces);
        if end == End::Hole {
            self.buffer.pass_hole();
        }
        (pieces.holes, pieces.games) = (self.buffer.holes, self.buffer.splitter.place.games);
        if let Some(split_points) = &pieces.split_points {
            pieces.edge.last_mut().into_iter().chain(pieces.middle.last_mut()).for_each(Segment::precede_split_point);
            pieces.middle_base = self.buffer.splitter.place;
            self.buffer.resume_at(pieces.middle_length.after(pieces.middle_base));
            if pieces.is_in_positions {
                self.buffer.splitter.expect_positions();
            }
            self.buffer.end = End::Open;
            self.buffer.push(&block[split_points.end..]);
        }
        pieces.is_in_positions = self.buffer.splitter.is_in_positions();
    }

    fn split_edge(&mut self, pieces: &mut Pieces) {
        while let Ok(Some(segment)) = self.buffer.next(&mut pieces.tags) {
            let (start, end) = (pieces.edge_bytes.len(), segment.bytes.end);
            pieces.edge_bytes.extend_from_slice(&self.buffer.window().bytes[segment.bytes.clone()]);
            pieces.edge.push(Segment { bytes: start..pieces.edge_bytes.len(), ..segment });
            // The strict check looks at the white space after a game.
            pieces.edge_bytes.extend(self.buffer.window().bytes[end..].iter().take(5));
        }
    }
}
