//! An order-free digest of games, to show that a new file holds all that an old one did.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{AddAssign, SubAssign};

use crate::chess::San;
use crate::code::Code;
use crate::epd::scan::{opens_with_board, to_pgn};
use crate::game::{Comment, Game, Line, is_placeholder};
use crate::record::parse::feed;
use crate::record::{Entry, Passage, Record};
use crate::stack::descend;
use crate::syntax::{Parsed, Sink};
use crate::text::Span;
use crate::values::{Nag, Outcome};

/// What some games hold, whatever their order. Add up the digests of what went in and of what
/// reads back: if a game or a note was lost, joined, split or moved to another game, they differ.
///
/// It is blind to what a [`Copier`](crate::Copier) adds: a closing `*`, tags whose value is `?`,
/// and a lone `%`. A line of FEN or EPD counts as the game that a copier makes of it.
/// Of a game that is too large to read, it counts the bytes but not their order.
/// It guards against accidents, not forgery, and is not to be stored.
///
/// ```
/// use notation_core::{Digest, Reader};
///
/// let digest = |pgn: &str| {
///     let (mut reader, mut sum) = (Reader::new(pgn.as_bytes()), Digest::default());
///     while let Some(entry) = reader.next_entry() {
///         sum += Digest::of_meaning(&entry.unwrap());
///     }
///     sum
/// };
/// assert_eq!(digest("1.e2e4! {best} e5 *"), digest("1. e4 $1 {best} 1... e5 *"));
/// assert_ne!(digest("1. e4 {best} e5 *"), digest("1. e4 e5 {best} *"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest {
    games: u64,
    sum: u64,
}

impl Digest {
    /// For a piece of input that is copied byte for byte.
    pub fn of_copy(entry: &Entry<'_>) -> Digest {
        match entry {
            Entry::Game(record) => Digest::of_game_bytes(record.bytes()),
            Entry::Unreadable(passage) => Digest::of_unreadable(passage, passage.bytes()),
            Entry::Text(passage) => Digest::of_text(passage.bytes()),
        }
    }

    /// The digest of a copied game that was set aside, as [`Record::bytes`] gave it.
    pub fn of_game_bytes(game: &[u8]) -> Digest {
        if opens_with_board(game) {
            return Digest::of_game_bytes(&to_pgn(game));
        }
        let mut game = without_placeholders(game).trim_ascii_end();
        while let Some(rest) = game.strip_suffix(b"*") {
            game = rest.trim_ascii_end();
        }
        Digest { games: 1, sum: hash(("game", game)) }
    }

    /// For a piece of input that may be rewritten: layout, spelling and encoding do not count.
    /// A broken game counts by its text.
    pub fn of_meaning(entry: &Entry<'_>) -> Digest {
        match entry {
            Entry::Game(record) => Digest::of_edited(record, |_| {}),
            Entry::Unreadable(passage) => Digest::of_unreadable(passage, passage.to_text().as_bytes()),
            Entry::Text(passage) => Digest::of_text(passage.to_text().as_bytes()),
        }
    }

    /// What [`Digest::of_meaning`] must give for this game once it is edited and written.
    pub fn of_edited(record: &Record<'_>, edit: impl FnOnce(&mut Game)) -> Digest {
        let mut written = Written { text: record.text(), escape_lines: 0, tally: Tally::default() };
        let (Ok(mut game), Ok(())) = (record.to_game(), feed(record, &mut written)) else {
            return Digest::of_game_bytes(record.text().as_bytes());
        };
        let mut held = Tally::default();
        held.add_line(game.movetext().line());
        edit(&mut game);

        let (overruled, results) = (game.tags().overruled(), [game.outcome(), game.closing_result()]);
        let said = game.tags().iter().filter(|tag| !is_placeholder(*tag));
        let head = &record.text()[..record.text().len() - record.movetext().len()];
        let escape_lines = sum(head.split(['\n', '\r']).filter(|line| line.starts_with('%')).map(hash_escape_line));
        let mut hasher = DefaultHasher::new();
        (sum(said.map(hash)), sum(overruled.map(hash)), results.map(Outcome::as_str)).hash(&mut hasher);
        (escape_lines.wrapping_add(written.escape_lines), written.tally.beyond(&held)).hash(&mut hasher);
        hash_line(game.movetext().line(), &mut hasher);
        Digest { games: 1, sum: hasher.finish() }
    }

    /// The number of games, broken ones included.
    pub fn games(&self) -> u64 {
        self.games
    }

    fn of_unreadable(passage: &Passage<'_>, bytes: &[u8]) -> Digest {
        let is_first = match passage.diagnostic() {
            Some(error) if error.code() != Code::GameTooLarge => return Digest::of_game_bytes(bytes),
            error => error.is_some(),
        };
        // Where a large game is cut into pieces depends on where it stands in the file.
        let bytes = if is_first { without_placeholders(bytes) } else { bytes };
        let mut counts = [0u64; 256];
        bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
        let counts = (0..=u8::MAX).zip(counts).filter(|&(byte, _)| !byte.is_ascii_whitespace() && byte != b'*');
        Digest { games: is_first.into(), sum: sum(counts.map(|(byte, count)| hash(byte).wrapping_mul(count))) }
    }

    fn of_text(text: &[u8]) -> Digest {
        let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
        Digest { games: 0, sum: sum(lines.filter(|line| !matches!(line, [] | [b'%'])).map(hash)) }
    }
}

impl AddAssign for Digest {
    fn add_assign(&mut self, other: Digest) {
        *self = Digest { games: self.games.wrapping_add(other.games), sum: self.sum.wrapping_add(other.sum) };
    }
}

impl SubAssign for Digest {
    /// Takes out what was added before, such as a duplicate that is removed.
    fn sub_assign(&mut self, other: Digest) {
        *self = Digest { games: self.games.wrapping_sub(other.games), sum: self.sum.wrapping_sub(other.sum) };
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn sum(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}

fn hash_escape_line(line: &str) -> u64 {
    hash(line.trim_end())
}

/// A game without its opening lines like `[Event "?"]`.
fn without_placeholders(mut game: &[u8]) -> &[u8] {
    loop {
        game = game.trim_ascii_start();
        let Some(tag) = game.strip_prefix(b"[") else { return game };
        let name = tag.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        let Some(rest) = tag[name..].strip_prefix(b" \"?\"]") else { return game };
        game = rest;
    }
}

fn hash_line(line: &Line, hasher: &mut DefaultHasher) {
    (line.comments(), line.nodes().len()).hash(hasher);
    for node in line.nodes() {
        let (san, len) = node.san().spell();
        (node.comments_before(), &san[..len], node.nags(), node.comments(), node.variations().len()).hash(hasher);
        node.variations().iter().for_each(|variation| descend(|| hash_line(variation, hasher)));
    }
    line.comments_after().hash(hasher);
}

/// How much movetext holds. Taken of the text and of the tree, it shows what building the tree drops.
#[derive(Default, Hash)]
struct Tally {
    moves: usize,
    comment_letters: usize,
    /// One bit for each NAG that occurs.
    nags: [u128; 2],
}

impl Tally {
    fn add_comment(&mut self, text: &str) {
        self.comment_letters += text.chars().filter(|c| c.is_alphanumeric()).count();
    }

    fn add_nag(&mut self, nag: Nag) {
        self.nags[usize::from(nag.number() / 128)] |= 1 << (nag.number() % 128);
    }

    fn add_line(&mut self, line: &Line) {
        let beside_moves = line.nodes().iter().flat_map(|node| node.comments_before().iter().chain(node.comments()));
        let comments = line.comments().iter().chain(line.comments_after()).chain(beside_moves);
        comments.map(Comment::as_str).for_each(|text| self.add_comment(text));
        self.moves += line.nodes().len();
        for node in line.nodes() {
            node.nags().iter().for_each(|&nag| self.add_nag(nag));
            node.variations().iter().for_each(|variation| descend(|| self.add_line(variation)));
        }
    }

    fn beyond(&self, other: &Tally) -> Tally {
        Tally {
            moves: self.moves.saturating_sub(other.moves),
            comment_letters: self.comment_letters.saturating_sub(other.comment_letters),
            nags: [0, 1].map(|half| self.nags[half] & !other.nags[half]),
        }
    }
}

/// What the parser finds, with no tree in between.
struct Written<'a> {
    text: &'a str,
    escape_lines: u64,
    tally: Tally,
}

impl Sink for Written<'_> {
    fn san(&mut self, _: San, _: Span, _: usize) -> Parsed {
        self.tally.moves += 1;
        Ok(())
    }

    fn nag(&mut self, nag: Nag, _: usize) {
        self.tally.add_nag(nag);
    }

    fn comment(&mut self, span: Span, _: usize) {
        self.tally.add_comment(&self.text[span]);
    }

    fn escape_line(&mut self, span: Span) {
        self.escape_lines = self.escape_lines.wrapping_add(hash_escape_line(&self.text[span]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::WriteOptions;
    use crate::options::ReadOptions;

    /// No two words are alike, so that no change can cancel out.
    const PIECES: [&str; 5] = [
        "[White \"Ash\"]\n%first\n[Black \"Birch\"]\n\n1.e2e4! {alpha beta} e5 $14 (1... c5 {gamma}) 2.Nf3 ;delta\n1-0",
        "[White \"Cedar\"]\n[ECO \"A40\"]\n\n{zeta} 1.d4 d5\n%second\n2.c4 $2 {eta theta} e6 0-1",
        "[White \"Elm\"]\n[Round \"3\"]\n\n1.f4 Ke3 {iota} 1/2-1/2",
        "[White \"Fir\"]\n[Site \"torn\n\n1.b3 b6 1-0",
        "[White \"Oak\"]\n[Black \"Pine\"]\n\n1.g3 g6 1-0\n\nkappa lambda",
    ];

    fn digest(pgn: &str, of: fn(&Entry<'_>) -> Digest) -> Digest {
        let (mut reader, mut sum) = (ReadOptions::new().from_reader(pgn.as_bytes()), Digest::default());
        while let Some(entry) = reader.next_entry() {
            sum += of(&entry.unwrap());
        }
        sum
    }

    fn formatted(pgn: &str) -> String {
        let (mut reader, mut out) = (ReadOptions::new().from_reader(pgn.as_bytes()), Vec::new());
        match reader.next_record().unwrap().and_then(|record| record.rewrite(&WriteOptions::new(), |_| {}, &mut out)) {
            Ok(()) => String::from_utf8(out).unwrap() + pgn.split_once("1-0\n\n").map_or("", |(_, text)| text),
            Err(_) => pgn.to_owned(),
        }
    }

    /// Loses or moves a word, loses or repeats a game, or joins or splits two.
    fn mutate(games: &mut Vec<String>, random: &mut fastrand::Rng) {
        let words = "alpha|beta|{gamma}|delta|zeta|theta|iota|kappa|$14|$2|%first|%second|e6|b6|Ash|[ECO \"A40\"]";
        let word = random.choice(words.split('|').collect::<Vec<_>>()).unwrap();
        let (home, any) = (games.iter().position(|game| game.contains(word)).unwrap(), random.usize(..games.len()));
        match random.u8(..6) {
            0 => games[home] = games[home].replace(word, ""),
            1 => {
                games[home] = games[home].replace(word, "");
                games.iter_mut().for_each(|game| *game = game.replace(" g6", &format!(" {{{word}}} g6")));
            }
            2 => drop(games.remove(any)),
            3 => games.push(games[any].clone()),
            4 => {
                let (first, second) = (games.remove(any), games.remove(0));
                let [first, second] = [&first, &second].map(|game| game.split_once("\n\n").unwrap());
                games.push(format!("{}\n{}\n\n{} {}", first.0, second.0, first.1.replace("1-0", ""), second.1));
            }
            _ => games[any] = games[any].replacen("\n\n", "\n\n*\n\n[Event \"?\"]\n[Site \"?\"]\n\n", 1),
        }
    }

    #[test]
    fn order_and_layout_do_not_count_but_any_loss_does() {
        let (input, mut random) = (PIECES.join("\n\n"), fastrand::Rng::with_seed(1));
        for round in 0..2000 {
            let is_copy = round % 2 == 0;
            let of = if is_copy { Digest::of_copy } else { Digest::of_meaning };
            let mut games = PIECES.map(|game| if is_copy { game.to_owned() } else { formatted(game) }).to_vec();
            random.shuffle(&mut games);
            assert_eq!(digest(&games.join("\n\n"), of), digest(&input, of), "{games:#?}");
            mutate(&mut games, &mut random);
            assert_ne!(digest(&games.join("\n\n"), of), digest(&input, of), "{games:#?}");
        }
    }

    #[test]
    fn a_value_that_is_overruled_counts_and_is_written() {
        for (tags, says_more) in [
            ("[White \"Elm\"]\n[white \"Ash\"]", true),
            ("[White \"Ash\"]\n[Result \"0-1\"]", true),
            ("[White \"Ash\"]\n[White \"Ash\"]", false),
            ("[White \"?\"]\n[White \"Ash\"]", false),
            ("[White \"Ash\"]\n[Result \"*\"]", false),
        ] {
            let pgn = format!("{tags}\n\n1. e4 1-0");
            let [before, after] = [&pgn, &formatted(&pgn)].map(|pgn| digest(pgn, Digest::of_meaning));
            assert_eq!(before, after, "{tags}");
            assert_eq!(before != digest("[White \"Ash\"]\n\n1. e4 1-0", Digest::of_meaning), says_more, "{tags}");
        }
    }

    #[test]
    fn what_keeps_copies_apart_does_not_count() {
        for of in [Digest::of_copy, Digest::of_meaning] {
            for moves in ["1. e4 e5", "1. e4 Ke3"] {
                assert_eq!(digest(moves, of), digest(&format!("[Event \"?\"]\n[Site \"?\"]\n\n{moves}\n\n*"), of));
            }
        }
    }
}
