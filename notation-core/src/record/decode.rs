//! Turns a game that is not all UTF-8 into text, piece by piece.
//!
//! A tag's value or a comment that is valid UTF-8 stays so. The others share one encoding, which is chosen or guessed.
//! Guessing is slow, so it waits until something asks for such a piece.

use std::cell::{Cell, OnceCell, RefCell};

use crate::chess::PieceLetters;
use crate::encoding::{Encoding, Guesser, Recoding};
use crate::options::ReadOptions;
use crate::simd::as_text;
use crate::split::{Form, TagSpan};
use crate::syntax::{Fault, Problem};

/// A game in UTF-8, with the places of its parts.
#[derive(Clone, Copy, Default)]
pub(crate) struct GameText<'a> {
    pub text: &'a str,
    pub tags: &'a [TagSpan],
    /// By tag, the value of each that is not plain. The other entries mean nothing.
    pub unescaped: &'a [String],
    /// Where the text after the tags starts.
    pub movetext: usize,
}

impl<'a> GameText<'a> {
    #[inline]
    pub fn value_at(self, index: usize) -> &'a str {
        match self.tags[index] {
            TagSpan { form: Form::Plain, value: (start, end), .. } => {
                self.text.get(start as usize..end as usize).unwrap_or_default()
            }
            _ => self.unescaped.get(index).map_or("", String::as_str),
        }
    }
}

/// The buffers behind a [`GameText`] that is not the input's own.
#[derive(Default)]
pub(super) struct Decoded {
    pub text: String,
    pub tags: Vec<TagSpan>,
    pub movetext: usize,
}

/// Bytes that are not valid UTF-8.
#[derive(Clone, Copy)]
struct Piece {
    start: u32,
    end: u32,
    /// A tag's value, a comment or free text, as against moves and the punctuation of tags.
    is_prose: bool,
}

/// Finds the pieces of a text that need decoding.
pub(super) struct Cutter<'a> {
    raw: &'a [u8],
    done: usize,
    pieces: &'a mut Vec<Piece>,
    /// Whether a piece is valid UTF-8 without being ASCII.
    has_utf8: bool,
}

impl Cutter<'_> {
    /// Ends a piece.
    fn cut(&mut self, end: usize, is_prose: bool) {
        let start = std::mem::replace(&mut self.done, end);
        match &self.raw[start..end] {
            bytes if bytes.is_ascii() => {}
            bytes if str::from_utf8(bytes).is_ok() => self.has_utf8 |= is_prose,
            _ => self.pieces.push(Piece { start: start as u32, end: end as u32, is_prose }),
        }
    }

    pub fn game(&mut self, tags: &[TagSpan], movetext: usize) {
        for tag in tags {
            if self.raw[self.done..tag.end as usize].is_ascii() {
                self.done = tag.end as usize;
                continue;
            }
            let ends = [tag.start, tag.name.0, tag.name.1, tag.value.0, tag.value.1, tag.end];
            for (end, is_prose) in ends.into_iter().zip([true, false, false, false, true, false]) {
                self.cut(end as usize, is_prose);
            }
        }
        self.cut(movetext, true);
        let (raw, mut searched) = (self.raw, movetext);
        while let Some(distance) = memchr::memchr3(b'{', b';', b'%', &raw[searched..]) {
            let opener = searched + distance;
            searched = opener + 1;
            let len = match raw[opener] {
                b'{' => memchr::memchr(b'}', &raw[searched..]),
                b'%' if !matches!(raw[..opener].last(), None | Some(b'\n' | b'\r')) => continue,
                _ => memchr::memchr2(b'\n', b'\r', &raw[searched..]),
            };
            self.cut(searched, false);
            searched = len.map_or(raw.len(), |len| searched + len);
            self.cut(searched, true);
        }
        self.cut(raw.len(), false);
    }

    /// For text that is no game: each line is a piece, and so is each operation of EPD.
    pub fn lines(&mut self) {
        for end in memchr::memchr3_iter(b'\n', b'\r', b';', self.raw).chain([self.raw.len()]) {
            self.cut(end, true);
        }
    }
}

/// Decodes one text at a time, and keeps its buffers for the next.
#[derive(Default)]
pub(super) struct Recoder {
    pieces: Vec<Piece>,
    guesser: Guesser,
}

impl Recoder {
    /// Puts the text of `raw` in `out`, and moves the places that `out` has from the one to the other.
    pub fn decode(
        &mut self,
        raw: &[u8],
        cut: impl FnOnce(&mut Cutter<'_>, &Decoded),
        options: &ReadOptions,
        out: &mut Decoded,
    ) -> Recoding {
        self.pieces.clear();
        let mut cutter = Cutter { raw, done: 0, pieces: &mut self.pieces, has_utf8: false };
        cut(&mut cutter, out);
        let (chosen, mut is_doubtful) = (options.encoding, cutter.has_utf8);
        let bytes = |piece: &Piece| &raw[piece.start as usize..piece.end as usize];
        let is_russian = options.parse_options.pieces == PieceLetters::Russian;
        let of_moves = chosen.unwrap_or(if is_russian { Encoding::WINDOWS_1251 } else { Encoding::WINDOWS_1252 });
        let mut prose = self.pieces.iter().filter(|piece| piece.is_prose).map(bytes).peekable();
        let of_prose = if chosen.is_none() && prose.peek().is_some() { self.guesser.guess(prose) } else { of_moves };

        let (text, mut pieces, mut copied) = (&mut out.text, self.pieces.iter().peekable(), 0);
        text.clear();
        // Decodes the pieces before a place. Gives its new place, and where the next piece ends.
        let mut decode_to = |place: u32| {
            while let Some(piece) = pieces.next_if(|piece| piece.end <= place) {
                text.push_str(as_text(&raw[copied..piece.start as usize]).unwrap_or_default());
                copied = piece.end as usize;
                if !piece.is_prose {
                    for chunk in bytes(piece).utf8_chunks() {
                        let (symbols, is_lossy) = of_moves.0.decode_without_bom_handling(chunk.invalid());
                        text.extend([chunk.valid(), &symbols]);
                        is_doubtful |= is_lossy;
                    }
                    continue;
                }
                let (words, is_lossy) = of_prose.0.decode_without_bom_handling(bytes(piece));
                is_doubtful |= is_lossy;
                // A guess goes by a sample, and may not fit the rest. Windows-1252 has a character for every byte.
                text.push_str(&if is_lossy && chosen.is_none() {
                    Encoding::WINDOWS_1252.decode(bytes(piece))
                } else {
                    words
                });
            }
            ((text.len() + (place as usize - copied)) as u32, pieces.peek().map_or(u32::MAX, |piece| piece.end))
        };
        // Up to the end of the next piece, every place moves by the same distance.
        let (mut shift, mut next_end) = (0u32, 0);
        let mut place_of = |place: u32| {
            if place >= next_end {
                let moved;
                (moved, next_end) = decode_to(place);
                shift = moved.wrapping_sub(place);
            }
            place.wrapping_add(shift)
        };
        out.tags.iter_mut().for_each(|tag| *tag = tag.moved(&mut place_of));
        out.movetext = place_of(out.movetext as u32) as usize;
        place_of(raw.len() as u32);
        text.push_str(as_text(&raw[copied..]).unwrap_or_default());
        match chosen {
            Some(chosen) if is_doubtful && (chosen != Encoding::UTF_8 || !self.pieces.is_empty()) => {
                Recoding::Doubtful(chosen)
            }
            _ if self.pieces.is_empty() => Recoding::None,
            Some(chosen) => Recoding::Chosen(chosen),
            None => Recoding::Guessed(of_prose),
        }
    }
}

/// The state of a game whose text is not simply its bytes.
#[derive(Default)]
pub(crate) struct LazyText {
    pub recoding: Cell<Recoding>,
    /// Whether the record was made with its tags only, and must come here for its text.
    pub is_deferred: bool,
    decoded: OnceCell<Decoded>,
    /// With the buffers of the last game.
    recoder: RefCell<(Recoder, Decoded)>,
}

impl LazyText {
    /// Forgets the last game.
    pub fn reset(&mut self, recoding: Recoding) {
        (self.recoding, self.is_deferred) = (recoding.into(), false);
        if let Some(used) = self.decoded.take() {
            self.recoder.get_mut().1 = used;
        }
    }

    pub(super) fn recoder(&mut self) -> &mut Recoder {
        &mut self.recoder.get_mut().0
    }

    /// The text of a deferred game, whose tags have the same places in `draft` as in `raw`.
    #[inline(never)]
    pub fn text(&self, raw: &[u8], draft: GameText<'_>, options: &ReadOptions) -> GameText<'_> {
        let decoded = self.decoded.get_or_init(|| {
            let (recoder, spare) = &mut *self.recoder.borrow_mut();
            let mut out = std::mem::take(spare);
            draft.tags.clone_into(&mut out.tags);
            out.movetext = draft.movetext;
            self.recoding.set(recoder.decode(
                raw,
                |cutter, out| cutter.game(&out.tags, out.movetext),
                options,
                &mut out,
            ));
            out
        });
        GameText { text: &decoded.text, tags: &decoded.tags, unescaped: &[], movetext: decoded.movetext }
    }
}

/// The warning about a game's encoding, placed at the first character that is not as in `raw`.
pub(super) fn encoding_warning(recoding: Recoding, raw: &[u8], text: &str) -> Option<Fault> {
    let message = match recoding {
        Recoding::None | Recoding::Chosen(_) => return None,
        Recoding::Guessed(encoding) => format!("the text is not UTF-8, and is read as {encoding}"),
        Recoding::Doubtful(encoding) => format!("some of the text does not seem to be {encoding}"),
    };
    let hint = match recoding {
        Recoding::Guessed(_) => "if that is wrong, pass [[encoding]]",
        _ => "without [[encoding]], each game's is told by itself",
    };
    let changed = text.bytes().zip(raw).position(|(decoded, raw)| decoded != *raw);
    let first = changed.or_else(|| text.bytes().position(|byte| !byte.is_ascii())).unwrap_or(0);
    Some(Problem::new(recoding.warning()?, first..first, message).hint(hint))
}
