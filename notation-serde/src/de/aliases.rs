//! Finds out which of a struct's names are aliases of one field.
//!
//! serde lists a field's names side by side, as if they were separate fields. An alias shows only by the
//! "duplicate field" error of a game that has both tags. That game is then read again with one of them left out.

use notation_core::{Record, is_unknown};

use super::field::{Field, ValueSource};

#[derive(Clone, Default)]
pub(super) struct Aliases {
    /// Whether `arrange` has anything to do.
    pub is_active: bool,
    /// The index of the field whose value was refused.
    pub failed: Option<usize>,
    reordering: Option<Reordering>,
}

/// Another try at a game, with a later field offered before the one whose value was refused.
///
/// A refused value ends the game before its alias can cause a "duplicate field" error. Without this, the result
/// would depend on whether an earlier game had revealed the alias.
#[derive(Clone, Copy)]
struct Reordering {
    game: u64,
    refused: usize,
    /// The field that may be an alias of the refused one.
    candidate: usize,
    /// Whether the candidate has been moved before the refused field.
    is_moved: bool,
}

impl Aliases {
    /// Decides which fields are offered in this game, and in what order.
    #[inline(never)]
    pub fn arrange(&mut self, fields: &mut [Field], record: &Record<'_>) {
        self.restore_order(fields);
        choose_sources(fields, record);
        if let Some(reordering) = self.reordering.as_mut().filter(|reordering| reordering.game == record.number()) {
            fields[reordering.refused..=reordering.candidate].rotate_right(1);
            reordering.is_moved = true;
        }
    }

    fn restore_order(&mut self, fields: &mut [Field]) -> Option<Reordering> {
        let reordering = self.reordering.take_if(|reordering| reordering.is_moved)?;
        fields[reordering.refused..=reordering.candidate].rotate_left(1);
        Some(reordering)
    }

    /// Records that the two fields offered last were both for `primary_name`, and returns whether that is news.
    pub fn note_duplicate(&mut self, fields: &mut [Field], offered: [usize; 2], primary_name: &'static str) -> bool {
        let mut is_news = false;
        for index in offered {
            is_news |= fields.get_mut(index).is_some_and(|field| field.primary_name.replace(primary_name).is_none());
        }
        self.is_active |= is_news;
        is_news
    }

    /// Records any other error, and returns whether to read the game again.
    pub fn note_error(&mut self, fields: &mut [Field], record: &Record<'_>) -> bool {
        let next_candidate = |fields: &[Field], refused, after: usize| {
            let candidate = (after + 1..fields.len())
                .take_while(|&index| fields[index].group == fields[after].group)
                .find(|&index| fields[index].source != ValueSource::Missing)?;
            Some(Reordering { game: record.number(), refused, candidate, is_moved: false })
        };
        self.reordering = match (self.failed.take(), self.restore_order(fields)) {
            (Some(refused), None) => next_candidate(fields, refused, refused),
            // The candidate was refused too. With none left, a last try in the first order repeats the first error.
            (Some(failed), Some(Reordering { game, refused, candidate, .. })) if failed == refused => {
                next_candidate(fields, refused, candidate)
                    .or(Some(Reordering { game, refused, candidate: refused, is_moved: false }))
                    .filter(|_| candidate != refused)
            }
            _ => None,
        };
        self.is_active |= self.reordering.is_some();
        self.reordering.is_some()
    }
}

/// Leaves each field one source: a known value before an unknown, its own name before an alias.
fn choose_sources(fields: &mut [Field], record: &Record<'_>) {
    let rank = |field: &Field| {
        let preference = match field.source {
            ValueSource::Missing => 3,
            ValueSource::Terminator | ValueSource::Nested => 1,
            ValueSource::Tag(index) if record.tag_at(index).is_some_and(|(_, value)| is_unknown(value)) => 2,
            ValueSource::Tag(_) | ValueSource::Computed(_) => 0,
        };
        (preference, field.primary_name != Some(field.name))
    };
    for index in 0..fields.len() {
        let Some(primary_name) = fields[index].primary_name else { continue };
        let is_alias = |other: &Field| other.primary_name == Some(primary_name) && other.group == fields[index].group;
        let names = (0..fields.len()).filter(|&other| is_alias(&fields[other]));
        if names.min_by_key(|&other| rank(&fields[other])) != Some(index) {
            fields[index].source = ValueSource::Missing;
        }
    }
}
