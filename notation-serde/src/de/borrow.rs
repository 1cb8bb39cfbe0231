//! Whether a piece of a game lives long enough for the user's type to borrow it.

use notation_core::Record;

/// Where a `&str` field can borrow from.
pub(crate) trait BorrowSource<'de, 'r>: Copy {
    /// The same text with the longer lifetime, if it exists there.
    fn try_borrow(self, text: &'r str) -> Option<&'de str>;
}

/// The user's value borrows from the record itself.
#[derive(Clone, Copy)]
pub(crate) struct FromRecord;

impl<'de, 'r: 'de> BorrowSource<'de, 'r> for FromRecord {
    #[inline]
    fn try_borrow(self, text: &'r str) -> Option<&'de str> {
        Some(text)
    }
}

/// The text is temporary, so the user's value must copy it.
#[derive(Clone, Copy)]
pub(crate) struct NoBorrow;

impl<'de> BorrowSource<'de, '_> for NoBorrow {
    #[inline]
    fn try_borrow(self, _: &str) -> Option<&'de str> {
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

impl<'de> BorrowSource<'de, '_> for FromInput<'de> {
    /// The bytes are compared, since decompressing, decoding or unescaping may have changed them.
    fn try_borrow(self, text: &str) -> Option<&'de str> {
        if text.is_empty() {
            return Some("");
        }
        let offset = text.as_ptr().addr().checked_sub(self.copy_address)?;
        let original = self.original.get(offset..)?.get(..text.len())?;
        (original == text.as_bytes()).then(|| str::from_utf8(original).ok())?
    }
}
