//! Finds out which of a struct's names are aliases of one field.
//!
//! serde lists a field's names side by side, as if they were separate fields. Only the error for a
//! second value gives an alias away, so a game that has both tags is read again without one.

use notation_core::{Record, is_unknown};

use super::plan::{Field, Source};

#[derive(Clone, Default)]
pub(super) struct Aliases {
    /// Whether `arrange` has anything to do.
    pub matter: bool,
    /// The places of the last two fields that were offered, the later one first.
    pub last_offered: [usize; 2],
    /// The place of the field whose value was refused.
    pub failed: Option<usize>,
    probe: Option<Probe>,
}

/// A value that is refused hides the error for its alias. So the game is read again with the next
/// field offered first, or else its result would depend on what earlier games had shown.
#[derive(Clone, Copy)]
struct Probe {
    game: u64,
    suspect: usize,
    rival: usize,
    /// Whether the rival stands before the suspect now.
    is_moved: bool,
}

impl Aliases {
    /// Decides which fields are offered in this game, and in what order.
    #[inline(never)]
    pub fn arrange(&mut self, fields: &mut [Field], record: &Record<'_>) {
        self.put_back(fields);
        choose_sources(fields, record);
        if let Some(probe) = self.probe.as_mut().filter(|probe| probe.game == record.number()) {
            fields[probe.suspect..=probe.rival].rotate_right(1);
            probe.is_moved = true;
        }
    }

    fn put_back(&mut self, fields: &mut [Field]) -> Option<Probe> {
        let probe = self.probe.take_if(|probe| probe.is_moved)?;
        fields[probe.suspect..=probe.rival].rotate_left(1);
        Some(probe)
    }

    /// Takes in a failure, and says whether to try again. `duplicate` is the field that got two values.
    pub fn learn(&mut self, fields: &mut [Field], duplicate: Option<&'static str>, record: &Record<'_>) -> bool {
        let mut is_news = false;
        for place in self.last_offered {
            if let (Some(field), Some(principal)) = (fields.get_mut(place), duplicate) {
                is_news |= field.principal.replace(principal).is_none();
            }
        }
        let next_rival = |fields: &[Field], suspect, after: usize| {
            let rival = (after + 1..fields.len()).find(|&place| fields[place].source != Source::Nowhere)?;
            Some(Probe { game: record.number(), suspect, rival, is_moved: false })
        };
        self.probe = match (self.failed.take(), self.put_back(fields)) {
            (Some(suspect), None) => next_rival(fields, suspect, suspect),
            // The rival was refused too. With none left, a last try in order gives the first error again.
            (Some(failed), Some(Probe { game, suspect, rival, .. })) if failed == suspect => {
                next_rival(fields, suspect, rival)
                    .or(Some(Probe { game, suspect, rival: suspect, is_moved: false }))
                    .filter(|_| rival != suspect)
            }
            _ => None,
        };
        self.matter |= is_news || self.probe.is_some();
        is_news || self.probe.is_some()
    }
}

/// Leaves each field one source: a known value before an unknown, its own name before an alias.
fn choose_sources(fields: &mut [Field], record: &Record<'_>) {
    let rank = |field: &Field| {
        let vagueness = match field.source {
            Source::Nowhere => 3,
            Source::Terminator => 1,
            Source::Tag(index) if record.tag_at(index).is_some_and(|(_, value)| is_unknown(value)) => 2,
            Source::Tag(_) | Source::Computed(_) => 0,
        };
        (vagueness, field.principal != Some(field.name))
    };
    for place in 0..fields.len() {
        let Some(principal) = fields[place].principal else { continue };
        let rivals = (0..fields.len()).filter(|&other| fields[other].principal == Some(principal));
        if rivals.min_by_key(|&other| rank(&fields[other])) != Some(place) {
            fields[place].source = Source::Nowhere;
        }
    }
}
