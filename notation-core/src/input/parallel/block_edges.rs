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
}

impl Pieces {
    /// The part of the work that needs nothing from the blocks before.
    pub fn split_middle(&mut self, block: &[u8], max_game_bytes: usize) {
        self.edge_bytes.clear();
        self.edge.clear();
        self.middle.clear();
        self.tags.clear();
        let window = Window { bytes: block, complete: false };
        self.split_points =
            window.first_split_point().ok().flatten().and_then(|first| Some(first..window.last_split_point()?));
        let Some(split_points) = self.split_points.clone() else { return };
        let (mut splitter, mut position) = (Splitter::new(max_game_bytes), split_points.start);
        splitter.resume_at(Place::default());
        while let Ok(Some(segment)) =
            splitter.next(Window::whole(&block[..split_points.end]), &mut position, &mut self.tags)
        {
            self.middle.push(segment);
        }
        self.middle_length = splitter.place;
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

    /// The serial part of the work. A block that ends the input, or is a hole, is empty.
    pub fn join(&mut self, block: &[u8], end: End, pieces: &mut Pieces) {
        let head = pieces.split_points.as_ref().map_or(block, |split_points| &block[..split_points.start]);
        self.buffer.push(head);
        self.buffer.end = if pieces.split_points.is_some() { End::Whole } else { end };
        while let Ok(Some(segment)) = self.buffer.next(&mut pieces.tags) {
            let start = pieces.edge_bytes.len();
            pieces.edge_bytes.extend_from_slice(&self.buffer.window().bytes[segment.bytes.clone()]);
            pieces.edge.push(Segment { bytes: start..pieces.edge_bytes.len(), ..segment });
        }
        if end == End::Hole {
            self.buffer.pass_hole();
        }
        pieces.holes = self.buffer.holes;
        if let Some(split_points) = &pieces.split_points {
            pieces.middle_base = self.buffer.splitter.place;
            self.buffer.resume_at(pieces.middle_length.after(pieces.middle_base));
            self.buffer.end = End::Open;
            self.buffer.push(&block[split_points.end..]);
        }
    }
}
