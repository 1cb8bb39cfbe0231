//! Splits a block whose edges cut games anywhere.

use std::ops::Range;

use crate::input::feed::{End, Feed};
use crate::split::{Cut, Place, Splitter, TagSpan, Window};

/// The games of one block: those that end at its first seam, then those up to its last.
#[derive(Default)]
pub(super) struct Pieces {
    edge_bytes: Vec<u8>,
    edge: Vec<Cut>,
    /// The bytes between the first and the last seam, if the block has a seam.
    seams: Option<Range<usize>>,
    middle: Vec<Cut>,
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
        self.seams = window.first_seam().ok().flatten().and_then(|first| Some(first..window.last_seam()?));
        let Some(seams) = self.seams.clone() else { return };
        let (mut splitter, mut position) = (Splitter::new(max_game_bytes), seams.start);
        splitter.resume_at(Place::default());
        while let Ok(Some(cut)) = splitter.next(Window::whole(&block[..seams.end]), &mut position, &mut self.tags) {
            self.middle.push(cut);
        }
        self.middle_length = splitter.place;
    }

    pub fn for_each(&mut self, block: &[u8], mut visit: impl FnMut(&[u8], &Cut, &[TagSpan])) {
        for cut in &self.edge {
            visit(&self.edge_bytes, cut, &self.tags);
        }
        for cut in &mut self.middle {
            cut.place = cut.place.after(self.middle_base);
            visit(block, cut, &self.tags);
        }
    }
}

/// Carries the unfinished end of each block to the next.
pub(super) struct Stitcher {
    feed: Feed,
}

impl Stitcher {
    pub fn new(feed: Feed) -> Stitcher {
        Stitcher { feed }
    }

    /// The serial part of the work. A block that ends the input, or is a hole, is empty.
    pub fn join(&mut self, block: &[u8], end: End, pieces: &mut Pieces) {
        let head = pieces.seams.as_ref().map_or(block, |seams| &block[..seams.start]);
        self.feed.push(head);
        self.feed.end = if pieces.seams.is_some() { End::Whole } else { end };
        while let Ok(Some(cut)) = self.feed.next(&mut pieces.tags) {
            let start = pieces.edge_bytes.len();
            pieces.edge_bytes.extend_from_slice(&self.feed.window().bytes[cut.bytes.clone()]);
            pieces.edge.push(Cut { bytes: start..pieces.edge_bytes.len(), ..cut });
        }
        if end == End::Hole {
            self.feed.pass_hole();
        }
        pieces.holes = self.feed.holes;
        if let Some(seams) = &pieces.seams {
            pieces.middle_base = self.feed.splitter.place;
            self.feed.resume_at(pieces.middle_length.after(pieces.middle_base));
            self.feed.end = End::Open;
            self.feed.push(&block[seams.end..]);
        }
    }
}
