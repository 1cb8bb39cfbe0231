//! Whether a piece of a game lives long enough for the user's type to borrow it.

use notation_core::Record;

pub(crate) trait Lender<'de, 'r>: Copy {
    fn lend(self, text: &'r str) -> Option<&'de str>;
}

/// The user's value borrows from the record itself.
#[derive(Clone, Copy)]
pub(crate) struct FromRecord;

impl<'de, 'r: 'de> Lender<'de, 'r> for FromRecord {
    #[inline]
    fn lend(self, text: &'r str) -> Option<&'de str> {
        Some(text)
    }
}

/// Text that was made for the occasion.
#[derive(Clone, Copy)]
pub(crate) struct Transient;

impl<'de> Lender<'de, '_> for Transient {
    #[inline]
    fn lend(self, _: &str) -> Option<&'de str> {
        None
    }
}

/// The user's value borrows from the whole input, of which the record is a copy.
#[derive(Clone, Copy)]
pub(crate) struct FromInput<'de> {
    original: &'de [u8],
    copy_address: usize,
}

impl<'de> FromInput<'de> {
    pub fn new(input: &'de [u8], record: &Record<'_>) -> FromInput<'de> {
        let original = usize::try_from(record.offset()).ok().and_then(|offset| input.get(offset..));
        FromInput { original: original.unwrap_or_default(), copy_address: record.text().as_ptr().addr() }
    }
}

impl<'de> Lender<'de, '_> for FromInput<'de> {
    /// The bytes are compared, since decompressing, decoding or unescaping may have changed them.
    fn lend(self, text: &str) -> Option<&'de str> {
        if text.is_empty() {
            return Some("");
        }
        let offset = text.as_ptr().addr().checked_sub(self.copy_address)?;
        let original = self.original.get(offset..)?.get(..text.len())?;
        (original == text.as_bytes()).then(|| str::from_utf8(original).ok())?
    }
}
