//! Undoes the backslashes in the values of tags.

use super::span;
use crate::code::Code;
use crate::split::{Form, TagSpan};
use crate::syntax::Warnings;
use crate::text::quoted;

/// Puts the value of each tag that is not plain at the tag's own place in `values`.
pub(super) fn unescape_all(text: &str, tags: &[TagSpan], warnings: &Warnings, values: &mut Vec<String>) {
    for (index, tag) in tags.iter().enumerate().filter(|(_, tag)| tag.form != Form::Plain) {
        if index >= values.len() {
            values.resize(index + 1, String::new());
        }
        let is_well_escaped = unescape(text.get(span(tag.value)).unwrap_or_default(), &mut values[index]);
        if !is_well_escaped || tag.form == Form::Repaired {
            warnings.deferred(Code::RepairedTag, span((tag.start, tag.end)), describe_repair, [tag.name, tag.value]);
        }
    }
}

fn describe_repair(name: &str, written: &str) -> String {
    let mut value = String::new();
    unescape(written, &mut value);
    format!("the quotes or backslashes of tag {} are wrong; it is read as {}", quoted(name), quoted(&value))
}

/// Undoes `\"` and `\\`, and says whether there is no other backslash. Any other stands for itself.
#[inline(never)]
fn unescape(written: &str, value: &mut String) -> bool {
    value.clear();
    let (mut copied, mut searched, mut is_well_escaped) = (0, 0, true);
    while let Some(distance) = memchr::memchr(b'\\', &written.as_bytes()[searched..]) {
        searched += distance + 1;
        if matches!(written.as_bytes().get(searched), Some(b'"' | b'\\')) {
            value.push_str(&written[copied..searched - 1]);
            (copied, searched) = (searched, searched + 1);
        } else {
            is_well_escaped = false;
        }
    }
    value.push_str(&written[copied..]);
    is_well_escaped
}
