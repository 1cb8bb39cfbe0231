//! Tries each change of one move, plays on as the line is written, and ranks the changes that get past the error.

use super::line::BrokenLine;
use super::spelling::{SLIP, Spelling, is_long};
use crate::chess::{Move, Position, San};

const MOST_MENDS: usize = 3;

/// Within this many plies before the error, any change is tried. Further back, only one slip of the pen is.
const NEAR_PLIES: usize = 3;

/// The plies that one search may play, so that its time is bounded whatever the game.
const MOST_PLIES: usize = 20_000;

// Costs, in proportion to a slip of the pen.
const MISSING_ORIGIN: u32 = 10;
const ANY_OTHER_MOVE: u32 = 170;
const MISSING_MOVE: u32 = 130;
const EXTRA_MOVE: u32 = 120;
const DOUBLED_MOVE: u32 = 40;
/// For doubting a move that was legal.
const EARLIER_MOVE: u32 = 35;
/// For each capture or check whose mark does not agree with the board.
const WRONG_MARK: u32 = 60;
const NEEDLESS_ORIGIN: u32 = 30;
/// For a change that makes fewer plies legal than the best one, and for each ply fewer.
const STOPS_SOONER: u32 = 100;
const PLY_SHORT: u32 = 20;
/// A change that costs this much more than the best is not offered.
const MARGIN: u32 = 130;

/// How many more plies a change must make legal if it is no slip of the pen, or of a word that may be no move at all.
const ENOUGH_PLIES: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Change {
    Replace(San),
    Insert(San),
    Remove,
}

pub(super) struct Candidate {
    /// The index of the move that is changed, or before which one is put.
    pub index: usize,
    pub change: Change,
    /// The index of the first move that still cannot be played, or the line's length.
    pub reach: usize,
    cost: u32,
}

struct Search<'a> {
    line: &'a BrokenLine,
    /// Whether the writer marks captures and checks at all.
    marks_captures: bool,
    marks_checks: bool,
    /// For each move up to the error, the cost of the wrong marks before it.
    marks_before: Vec<u32>,
    plies_left: usize,
    found: Vec<Candidate>,
}

/// The likely mends, the likeliest first.
pub(super) fn search(line: &BrokenLine) -> Vec<Candidate> {
    let written = || line.moves.iter().filter_map(|written| written.san);
    let (marks_captures, marks_checks) = (written().any(San::is_capture), written().any(San::is_check));
    let mut search =
        Search { line, marks_captures, marks_checks, marks_before: vec![0], plies_left: MOST_PLIES, found: Vec::new() };
    for (index, san) in written().take(line.fault).enumerate() {
        let cost = search.play(&mut line.positions[index].clone(), san).unwrap_or(0);
        search.marks_before.push(search.marks_before[index] + cost);
    }
    // A word that is no move can only be mended by changing that word.
    let first = if line.word.is_some() { line.fault } else { 0 };
    (first..=line.fault).rev().for_each(|index| search.try_changes(index));

    let mut found = search.found;
    let furthest = found.iter().map(|candidate| candidate.reach).max().unwrap_or(0);
    for candidate in found.iter_mut().filter(|candidate| candidate.reach < furthest) {
        candidate.cost += STOPS_SOONER + PLY_SHORT * (furthest - candidate.reach) as u32;
    }
    found.sort_by_key(|candidate| candidate.cost);
    let most = found.first().map_or(0, |best| best.cost + MARGIN);
    found.into_iter().take_while(|candidate| candidate.cost <= most).take(MOST_MENDS).collect()
}

/// A quick test, which saves spelling most moves: one slip changes the piece, the file or the rank.
fn may_be_one_slip(written: Option<San>, legal: Move) -> bool {
    let Some((written, (to, legal_to))) = written.and_then(|san| Some((san, san.to().zip(legal.to())?))) else {
        return true;
    };
    let other_piece = written.role().is_some() && written.role() != legal.role();
    let differences = [other_piece, to.file() != legal_to.file(), to.rank() != legal_to.rank()];
    legal.castling_side().is_some() || differences.into_iter().filter(|&differs| differs).count() <= 1
}

fn has_origin(san: San) -> bool {
    san.origin_file().is_some() || san.origin_rank().is_some()
}

/// Whether the written move only leaves out the origin, as `Nd2` does for `Nbd2`.
fn lacks_only_origin(written: San, legal: San) -> bool {
    let parts = |san: San| (san.role(), san.to(), san.promotion());
    parts(written) == parts(legal) && !has_origin(written) && has_origin(legal)
}

impl Search<'_> {
    fn try_changes(&mut self, index: usize) {
        let line = self.line;
        let (position, written) = (&line.positions[index], line.moves[index].san);
        let Some(spelling) = written.map(Spelling::of).or_else(|| line.word.clone()) else { return };
        let is_near = line.fault - index <= NEAR_PLIES && written.is_some();
        let as_written = written.and_then(|san| position.resolve_san(san).ok());
        for legal in position.legal_moves().into_iter().filter(|&legal| is_near || may_be_one_slip(written, legal)) {
            let Ok(san) = position.san(legal) else { continue };
            let mut after = position.clone();
            after.apply(legal);
            let distance = match written.is_some_and(|written| lacks_only_origin(written, san)) {
                true => MISSING_ORIGIN,
                false => spelling.distance(&Spelling::in_style_of(written, legal, san)),
            };
            if Some(legal) != as_written && (is_near || distance <= SLIP) {
                let marks = self.mark_cost(spelling.is_capture, spelling.is_check, san);
                self.play_on(index, Change::Replace(san), after.clone(), distance.min(ANY_OTHER_MOVE), marks);
            }
            if is_near {
                self.play_on(index, Change::Insert(san), after, MISSING_MOVE, 0);
            }
        }
        // Of a move that is written twice, the second goes.
        let is_same = |other: usize| line.moves.get(other).is_some_and(|other| other.san == written);
        if is_near && !is_same(index + 1) {
            let cost = if is_same(index.wrapping_sub(1)) { DOUBLED_MOVE } else { EXTRA_MOVE };
            self.play_on(index, Change::Remove, position.clone(), cost, 0);
        }
    }

    /// Plays the moves after a change, from the position that it leaves.
    fn play_on(&mut self, index: usize, change: Change, mut position: Position, change_cost: u32, mut marks: u32) {
        let line = self.line;
        let mut reach = if matches!(change, Change::Insert(_)) { index } else { index + 1 };
        // Those nearest to the error are tried first, and each is played out, so that they compare fairly.
        if self.plies_left == 0 {
            return;
        }
        while let Some(cost) = line.moves.get(reach).and_then(|written| self.play(&mut position, written.san?)) {
            (reach, marks) = (reach + 1, marks + cost);
        }
        self.plies_left = self.plies_left.saturating_sub(reach - index + 1);
        let needs_support = change_cost > SLIP || line.word.is_some() && reach < line.moves.len();
        if reach > line.fault + if needs_support { ENOUGH_PLIES } else { 0 } {
            let earlier = if index < line.fault { EARLIER_MOVE + (line.fault - index) as u32 } else { 0 };
            self.found.push(Candidate {
                index,
                change,
                reach,
                cost: change_cost + earlier + self.marks_before[index] + marks,
            });
        }
    }

    /// Plays a move if it is legal, and gives the cost of its marks that disagree with the board.
    fn play(&self, position: &mut Position, written: San) -> Option<u32> {
        let (_, canonical) = position.play_canonical(written).ok()?;
        let is_needless = has_origin(written) && !has_origin(canonical) && !is_long(written);
        Some(
            self.mark_cost(written.is_capture(), written.is_check(), canonical)
                + u32::from(is_needless) * NEEDLESS_ORIGIN,
        )
    }

    fn mark_cost(&self, is_capture: bool, is_check: bool, canonical: San) -> u32 {
        let wrong_capture = is_capture != canonical.is_capture() && (is_capture || self.marks_captures);
        let wrong_check = is_check != canonical.is_check() && (is_check || self.marks_checks);
        WRONG_MARK * (u32::from(wrong_capture) + u32::from(wrong_check))
    }
}
