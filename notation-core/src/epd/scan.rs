//! Finds the parts of a FEN or EPD line, in any encoding that extends ASCII.

use std::borrow::Cow;

use crate::text::{Span, quoted};

/// The standard's opcodes other than `c0` to `c9` and `v0` to `v9`.
const OPCODES: &str = "acd acn acs am bm ce dm draw_accept draw_claim draw_offer draw_reject eco fmvn hmvc id nic noop pm pv rc \
    resign sm tcgs tcri tcsi";

/// Old programs pad lines with NUL, and end files with Ctrl-Z.
#[inline]
pub(crate) fn is_padding(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c | 0x1a | 0)
}

/// Whether this opens as a board does, with a rank and three slashes. No game of PGN opens so.
#[inline]
pub(crate) fn opens_with_board(line: &[u8]) -> bool {
    let mut slashes = 0;
    for (index, &byte) in line.iter().enumerate() {
        match byte {
            b'/' if slashes == 2 => return true,
            b'/' if index > 0 => slashes += 1,
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'~' => {}
            _ => break,
        }
    }
    false
}

/// Whether an operation's operand is a string, by the standard.
pub(super) fn takes_text(opcode: &[u8]) -> bool {
    matches!(opcode, b"id" | b"eco" | b"nic" | [b'c' | b'v', b'0'..=b'9'])
}

pub(super) fn is_opcode(word: &[u8]) -> bool {
    word.first().is_some_and(u8::is_ascii_alphabetic)
        && word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// As a tag, such an operation would hide the position.
pub(super) fn names_position(opcode: &[u8]) -> bool {
    opcode.eq_ignore_ascii_case(b"fen") || opcode.eq_ignore_ascii_case(b"setup")
}

/// Follows a line in its record's text, so that the names and values which the line only implies have a place too.
/// The spaces let a [`TagSelector`](crate::TagSelector) load each name at once.
pub(crate) const SUFFIX: &str = "\nFEN SetUp 1 variant Crazyhouse Three-check c0c1c2c3c4c5c6c7c8c9                *";

const COMMENT_OPCODES: [&str; 10] = ["c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8", "c9"];

/// Where a word of [`SUFFIX`] lies, counted from the start of the line.
fn implied(line: &[u8], word: &str) -> Span {
    let start = line.len() + SUFFIX.find(word).unwrap_or(0);
    start..start + word.len()
}

/// A part of the line, or of its [`SUFFIX`].
fn part<'a>(line: &'a [u8], span: &Span) -> &'a [u8] {
    line.get(span.clone()).unwrap_or_else(|| &SUFFIX.as_bytes()[span.start - line.len()..span.end - line.len()])
}

/// Text that is no operation, and why.
pub(crate) struct Malformed {
    pub span: Span,
    reason: &'static str,
}

impl Malformed {
    pub const HINT: &str = "after the position, write operations like bm Nf3; id \"first\";";

    pub fn describe(&self, line: &str) -> String {
        format!("{} {}", quoted(&line[self.span.clone()]), self.reason)
    }
}

/// Where an operation lies in its line, or in the [`SUFFIX`].
#[derive(Clone)]
pub(crate) struct OperationSpan {
    pub opcode: Span,
    /// The inside of the quotes if there is one operand and it has them; else all operands as written.
    pub value: Span,
    pub is_quoted: bool,
    has_escapes: bool,
}

impl OperationSpan {
    fn unquoted(opcode: Span, value: Span) -> OperationSpan {
        OperationSpan { opcode, value, is_quoted: false, has_escapes: false }
    }

    pub fn opcode<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        part(line, &self.opcode)
    }

    /// The value with `\"` and `\\` undone.
    pub fn unescaped<'a>(&self, line: &'a [u8]) -> Cow<'a, [u8]> {
        let written = part(line, &self.value);
        if !self.has_escapes || !written.contains(&b'\\') {
            return written.into();
        }
        let mut bytes = written.iter().copied().peekable();
        let mut next = || {
            bytes.next().map(|byte| bytes.next_if(|next| byte == b'\\' && matches!(next, b'"' | b'\\')).unwrap_or(byte))
        };
        std::iter::from_fn(&mut next).collect()
    }
}

/// Where the parts of a line lie. Reuse one, and scanning allocates nothing.
#[derive(Default)]
pub(crate) struct LineSpans {
    /// The end of the position's last field.
    pub position_end: usize,
    /// Where the move counters stand or would stand; `None` if an earlier field is missing.
    counters: Option<[Span; 2]>,
    pub operations: Vec<OperationSpan>,
    /// The text that is no operation. Each piece is also among the operations, as a comment.
    pub free_text: Vec<Span>,
}

impl LineSpans {
    /// In place of a scan, for a line that is known to be a whole FEN and nothing else.
    #[inline]
    pub fn set_bare_fen(&mut self, len: usize) {
        (self.position_end, self.counters) = (len, None);
        self.operations.clear();
    }

    /// `line = position { ";" | operation | free-text }`
    #[inline]
    pub fn scan(&mut self, line: &[u8]) -> Result<(), Malformed> {
        self.operations.clear();
        self.free_text.clear();
        let variant = self.position(line);
        let (mut next, has_escapes) = (self.position_end, has_escapes(&line[self.position_end..]));
        while next < line.len() {
            let word = word_after(line, next);
            next = if word.is_empty() { word.end + 1 } else { self.operation(line, word.start, has_escapes)? };
        }
        let is_named = |operation: &OperationSpan| operation.opcode(line).eq_ignore_ascii_case(b"variant");
        if let Some(variant) = variant.filter(|_| !self.operations.iter().any(is_named)) {
            self.operations.push(OperationSpan::unquoted(implied(line, "variant"), implied(line, variant)));
        }
        if self.free_text.is_empty() { Ok(()) } else { self.keep_free_text(line) }
    }

    /// `position = board side castling en-passant [ checks ] [ number [ number ] ] [ checks ]`
    ///
    /// Gives the variant, if a pocket or a count of checks shows it.
    #[inline]
    fn position(&mut self, line: &[u8]) -> Option<&'static str> {
        let mut end = memchr::memchr3(b' ', b'\t', b';', line).unwrap_or(line.len());
        if !line[..end].is_ascii() {
            end = word_after(line, 0).end;
        }
        let has_pocket = has_pocket(&line[..end]);
        let mut next = field_after(line, end);
        let mut take = |fits: bool, next: &mut Span| {
            if !fits || next.start == next.end {
                return end..end;
            }
            end = next.end;
            std::mem::replace(next, field_after(line, end))
        };
        let has_fields = (0..3).all(|_| !take(true, &mut next).is_empty());
        let is_number = |word: &Span| line[word.clone()].iter().all(u8::is_ascii_digit);
        // Three-check has the checks that are left before the counters, or those given after them.
        let checks_left = take(matches!(line[next.clone()], [b'0'..=b'9', b'+', b'0'..=b'9']), &mut next);
        let counters = [take(is_number(&next), &mut next), take(is_number(&next), &mut next)];
        let checks_given = take(matches!(line[next.clone()], [b'+', b'0'..=b'9', b'+', b'0'..=b'9']), &mut next);
        (self.position_end, self.counters) = (end, has_fields.then_some(counters));
        let has_checks = !checks_left.is_empty() || !checks_given.is_empty();
        has_pocket.then_some("Crazyhouse").or(has_checks.then_some("Three-check"))
    }

    /// `operation = opcode { string | word }`. Text with no opcode runs to the next `;`. Gives its end.
    fn operation(&mut self, line: &[u8], start: usize, has_escapes: bool) -> Result<usize, Malformed> {
        let word = word_after(line, start);
        let opcode =
            start..line[word.clone()].iter().position(|&byte| byte == b'"').map_or(word.end, |len| start + len);
        let name = &line[opcode.clone()];
        if names_position(name) {
            return Err(Malformed { span: word, reason: "cannot be an opcode, since it names the position" });
        }
        // A comment must not swallow the next position, where a line break is missing.
        if memchr::memchr_iter(b'/', name).count() >= 7 {
            return Err(Malformed { span: word, reason: "is a second position on the line" });
        }
        let is_free = !is_opcode(name);
        let (mut value, mut operands, mut is_quoted) = (opcode.end..opcode.end, 0, false);
        loop {
            let word = word_after(line, value.end);
            // An unquoted comment is prose, in which "am" is no opcode.
            let may_end = (operands > 0 || is_free) && (is_quoted || name == b"id" || !takes_text(name));
            if word.is_empty() || may_end && opens_operation(line, word.clone()) {
                break;
            }
            is_quoted = line[word.start] == b'"';
            let end = if is_quoted { string_end(line, word.start, has_escapes)? } else { word.end };
            (value, operands) = (if operands == 0 { word.start } else { value.start }..end, operands + 1);
        }
        let (end, is_quoted) = (value.end, is_quoted && operands == 1);
        if is_free {
            self.free_text.push(start..end);
        } else {
            let value = if is_quoted { value.start + 1..value.end - 1 } else { value };
            self.operations.push(OperationSpan { opcode, value, is_quoted, has_escapes: has_escapes && is_quoted });
        }
        Ok(end)
    }

    /// Gives each piece of free text the first of `c0` to `c9` that the line does not use.
    #[cold]
    fn keep_free_text(&mut self, line: &[u8]) -> Result<(), Malformed> {
        for text in &self.free_text {
            let is_unused = |opcode: &&str| self.operations.iter().all(|other| other.opcode(line) != opcode.as_bytes());
            let Some(opcode) = COMMENT_OPCODES.into_iter().find(is_unused) else {
                return Err(Malformed { span: text.clone(), reason: "is no operation, and c0 to c9 are all in use" });
            };
            self.operations.push(OperationSpan::unquoted(implied(line, opcode), text.clone()));
        }
        Ok(())
    }

    /// Whether the text up to `position_end` is all that [`LineSpans::append_fen`] would give.
    #[inline]
    pub fn has_whole_fen(&self, line: &[u8]) -> bool {
        self.counters.as_ref().is_none_or(|[_, fullmoves]| !fullmoves.is_empty())
            && (self.operations.is_empty() || self.counter_operations(line) == [None; 2])
    }

    #[inline]
    fn counter_operations<'a>(&self, line: &'a [u8]) -> [Option<&'a [u8]>; 2] {
        let named = |name: &[u8]| self.operations.iter().rfind(|operation| operation.opcode(line) == name);
        let value = |name| named(name).map(|operation| &line[operation.value.clone()]);
        [value(b"hmvc"), value(b"fmvn")]
    }

    /// Appends the FEN, with the counters of `hmvc` and `fmvn`, else those after the position, else `0 1`.
    pub fn append_fen(&self, line: &[u8], out: &mut Vec<u8>) {
        let Some(counters) = &self.counters else { return out.extend_from_slice(&line[..self.position_end]) };
        out.extend_from_slice(line[..counters[0].start].trim_ascii_end());
        for ((given, written), usual) in self.counter_operations(line).into_iter().zip(counters).zip([b"0", b"1"]) {
            let written = &line[written.clone()];
            out.push(b' ');
            out.extend_from_slice(
                [given.unwrap_or_default(), written].into_iter().find(|text| !text.is_empty()).unwrap_or(usual),
            );
        }
        out.extend_from_slice(&line[counters[1].end..self.position_end]);
    }

    /// The line without its counters, before and after them.
    pub(super) fn around_counters<'a>(&self, line: &'a str) -> [&'a str; 2] {
        let [first, last] = self.counters.clone().unwrap_or([line.len()..line.len(), line.len()..line.len()]);
        [line[..first.start].trim_end(), &line[last.end..]]
    }
}

/// Whether a board has Crazyhouse's pocket after it, in brackets or as a ninth rank.
#[inline]
fn has_pocket(board: &[u8]) -> bool {
    let before_letters = board.iter().rposition(|byte| !byte.is_ascii_alphabetic());
    match before_letters.map(|index| board[index]) {
        Some(b']') => true,
        Some(b'/') => memchr::memchr_iter(b'/', board).count() == 8,
        _ => false,
    }
}

/// The standard has no escapes, but python-chess and others write `\"` and `\\`. They are taken as such if each string
/// then closes at the end of a word, as a path that ends in a backslash does not.
#[inline]
fn has_escapes(operations: &[u8]) -> bool {
    if operations.is_empty() || memchr::memchr(b'\\', operations).is_none() {
        return false;
    }
    let mut next = 0;
    loop {
        let word = word_after(operations, next);
        next = match operations.get(word.start) {
            None => return true,
            Some(b'"') => match string_end(operations, word.start, true) {
                Ok(end) if matches!(operations.get(end), None | Some(b';')) || space_len(&operations[end..]) > 0 => end,
                _ => return false,
            },
            Some(_) => word.end.max(word.start + 1),
        };
    }
}

/// The next word, which is empty at a `;` and at the end of the line.
#[inline]
fn word_after(line: &[u8], mut start: usize) -> Span {
    while let len @ 1.. = space_len(&line[start..]) {
        start += len;
    }
    start..(start..line.len()).find(|&end| line[end] == b';' || space_len(&line[end..]) > 0).unwrap_or(line.len())
}

/// The next word as a field of the position. Training sets put a score straight after the last, with a `,` or `|`.
#[inline(always)]
fn field_after(line: &[u8], mut start: usize) -> Span {
    while let len @ 1.. = space_len(&line[start..]) {
        start += len;
    }
    let mut end = start;
    while let Some(&byte) = line.get(end)
        && (matches!(byte, b'-'..=b':' | b'<'..=b'z')
            || !matches!(byte, b';' | b',' | b'|') && space_len(&line[end..]) == 0)
    {
        end += 1;
    }
    start..end
}

/// The length of the space that opens `text`, or 0. Text from a web page has no-break spaces.
#[inline(always)]
fn space_len(text: &[u8]) -> usize {
    match text {
        [0xc2, 0xa0, ..] => 2,
        [first, ..] => usize::from(is_padding(*first)),
        [] => 0,
    }
}

/// Whether a semicolon is missing before this word. `c4` is also a move, so it needs its string.
fn opens_operation(line: &[u8], word: Span) -> bool {
    match &line[word.clone()] {
        [b'c' | b'v', b'0'..=b'9'] => line.get(word_after(line, word.end).start) == Some(&b'"'),
        text @ [b'a'..=b'z', b'a'..=b'z', ..] => OPCODES.split(' ').any(|opcode| opcode.as_bytes() == text),
        _ => false,
    }
}

fn string_end(line: &[u8], open: usize, has_escapes: bool) -> Result<usize, Malformed> {
    let mut index = open + 1;
    while let Some(distance) = line.get(index..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if line[index + distance] == b'"' {
            return Ok(index + distance + 1);
        }
        index += distance + 1 + usize::from(has_escapes);
    }
    Err(Malformed { span: open..line.len(), reason: "has no closing quote" })
}

/// A line as a game of PGN with the same tags. A line that is no EPD becomes the value of FEN, and so stays broken.
pub(crate) fn to_pgn(line: &[u8]) -> Vec<u8> {
    let (mut spans, mut fen, mut pgn) = (LineSpans::default(), Vec::new(), Vec::new());
    if spans.scan(line).is_ok() {
        spans.append_fen(line, &mut fen);
    } else {
        fen.extend_from_slice(line);
        spans.operations.clear();
    }
    let mut push = |name: &[u8], value: &[u8]| {
        pgn.extend([b"[", name, b" \""].concat());
        for &byte in value {
            pgn.extend(matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]));
        }
        pgn.extend(b"\"]\n");
    };
    push(b"FEN", &fen);
    push(b"SetUp", b"1");
    spans.operations.iter().for_each(|operation| push(operation.opcode(line), &operation.unescaped(line)));
    pgn.extend(b"\n*");
    pgn
}
