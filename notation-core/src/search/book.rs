use std::collections::HashMap;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::{fmt, fs};

use foldhash::fast::FixedState;

use super::files::{files_at, shown, unreadable};
use super::prerequisites::is_irreversible;
use super::reach::Reach;
use crate::chess::{Position, PositionKey};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::input::{Decompressor, Reader};
use crate::record::Record;
use crate::record::parse::visit_positions;
use crate::text::is_unknown;
use crate::values::Eco;

/// A named opening.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opening {
    eco: Eco,
    name: Box<str>,
}

/// Named positions. A game's opening is the last of them that its main line reaches, by any move
/// order.
///
/// ```
/// use notation_core::{Game, search::OpeningBook};
///
/// let book = OpeningBook::from_tsv("B20\tSicilian Defense\t1. e4 c5")?;
/// let game: Game = "1. e4 c5 2. a3 *".parse()?;
/// assert_eq!(book.classify_game(&game).unwrap().name(), "Sicilian Defense");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct OpeningBook {
    openings: HashMap<PositionKey, Opening, FixedState>,
    reach: Reach,
}

impl Opening {
    /// The ECO code.
    pub fn eco(&self) -> Eco {
        self.eco
    }

    /// The name, such as `Sicilian Defense: Najdorf Variation`; the code, if the book gives no name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl OpeningBook {
    /// Loads a file, or every `.tsv` and `.pgn` file in a folder.
    ///
    /// A file is either in the form that [`from_tsv`](Self::from_tsv) reads, or PGN in which each
    /// game's last position is named by its ECO, Opening, Variation and SubVariation tags. If a
    /// position is named twice, the first name stands. A broken entry is an error.
    pub fn from_path(path: impl AsRef<Path>) -> Result<OpeningBook, Diagnostic> {
        let path = path.as_ref();
        let mut book = OpeningBook::empty();
        files_at(path, &["tsv", "pgn"])?.iter().try_for_each(|file| book.add_file(file))?;
        if book.openings.is_empty() {
            return Err(Diagnostic::new(Code::BadValue, format!("{} holds no openings", shown(path))));
        }
        Ok(book.indexed())
    }

    /// Reads Lichess's form: on each line an ECO code, a name and the moves, with tabs between
    /// them. A heading line and further columns are ignored.
    pub fn from_tsv(text: &str) -> Result<OpeningBook, Diagnostic> {
        let mut book = OpeningBook::empty();
        book.add_tsv(text, "the book")?;
        Ok(book.indexed())
    }

    /// The opening of a game; `None` if it reaches no book position or is of another variant.
    ///
    /// It is an error if a move is broken while the book is still within reach.
    pub fn classify(&self, record: &Record<'_>) -> Result<Option<&Opening>, Diagnostic> {
        let mut opening = None;
        let replayed = visit_positions(record, false, |position, played, _| {
            if is_irreversible(played) && !(position.has_standard_rules() && self.reach.is_open_from(position)) {
                return ControlFlow::Break(());
            }
            opening = self.get(position).or(opening);
            ControlFlow::Continue(())
        });
        match replayed {
            Err(error) if error.code() != Code::UnsupportedVariant => Err(error),
            _ => Ok(opening),
        }
    }

    /// The opening of a game that has been read whole.
    pub fn classify_game(&self, game: &Game) -> Option<&Opening> {
        let at_start = self.get(game.start_position()?);
        let in_reach = game.main_line().take_while(|step| self.reach.is_open_from(step.after()));
        in_reach.filter_map(|step| self.get(step.after())).last().or(at_start)
    }

    /// Sets a game's ECO and Opening tags, and says whether the book knew it.
    ///
    /// Variation and SubVariation tags are removed then, since they continue the old name. A book
    /// that has only a code for the position sets only ECO.
    pub fn label(&self, game: &mut Game) -> bool {
        self.classify_game(game).is_some_and(|opening| {
            let is_named = opening.name() != opening.eco.as_str();
            game.retain_tags(|name, _| !is_named || !matches!(name, "Variation" | "SubVariation"));
            let mut tags =
                [("ECO", opening.eco.as_str())].into_iter().chain(is_named.then(|| ("Opening", opening.name())));
            tags.all(|(name, value)| game.set_tag(name, value).is_ok())
        })
    }

    /// The name of exactly this position.
    pub fn get(&self, position: &Position) -> Option<&Opening> {
        self.openings.get(&position.key())
    }

    fn empty() -> OpeningBook {
        OpeningBook { openings: HashMap::default(), reach: Reach::new() }
    }

    fn insert(&mut self, position: &Position, eco: Eco, name: &str) {
        self.reach.insert(position);
        let name = if name.is_empty() { eco.as_str() } else { name };
        self.openings.entry(position.key()).or_insert_with(|| Opening { eco, name: name.into() });
    }

    fn indexed(mut self) -> OpeningBook {
        self.reach.finish();
        self
    }

    fn add_file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        // The path may be a pipe, which can be read only once.
        let mut bytes = Vec::new();
        let read = fs::File::open(path).and_then(|file| Decompressor::new(file).read_to_end(&mut bytes));
        read.map_err(|error| unreadable(path, error))?;
        let first_line = bytes.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
        if first_line.contains(&b'\t') && !matches!(first_line, [b'[' | b'{' | b';' | b'%', ..]) {
            let text = str::from_utf8(&bytes)
                .map_err(|_| Diagnostic::new(Code::BadValue, format!("{} is not UTF-8 text", shown(path))))?;
            return self.add_tsv(text, &shown(path));
        }
        self.add_pgn(crate::options::ReadOptions::new().name(path.display().to_string()).from_reader(bytes.as_slice()))
    }

    fn add_tsv(&mut self, text: &str, file: &str) -> Result<(), Diagnostic> {
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            if !line.trim().is_empty() && !line.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("eco\t")) {
                self.add_row(line)
                    .map_err(|fault| Diagnostic::new(Code::BadValue, format!("line {number} of {file}: {fault}")))?;
            }
        }
        Ok(())
    }

    fn add_row(&mut self, line: &str) -> Result<(), Box<dyn std::error::Error>> {
        let mut fields = line.split('\t');
        let (Some(eco), Some(name), Some(moves)) = (fields.next(), fields.next(), fields.next()) else {
            return Err("expected an ECO code, a name and moves, with tabs between them".into());
        };
        let mut position = Position::new();
        let movetext = moves.parse::<crate::game::Movetext>().map_err(|error| error.message().to_owned())?;
        for node in movetext.line().nodes() {
            position.play_san(node.san())?;
        }
        self.insert(&position, eco.parse()?, name.trim());
        Ok(())
    }

    fn add_pgn(&mut self, mut reader: Reader<&[u8]>) -> Result<(), Diagnostic> {
        while let Some(record) = reader.next_record() {
            let record = record?;
            let mut line = crate::main_line::MainLine::new().replay(true);
            line.read(&record)?;
            if line.sans().is_empty() && record.tag("FEN").is_none() {
                continue;
            }
            let eco = record.tag("ECO").ok_or_else(|| record.error(Code::BadValue, "this book line has no ECO tag"))?;
            let eco = eco.parse::<Eco>().map_err(|error| record.error(Code::BadValue, error.to_string()))?;
            let mut name = String::new();
            for (tag, separator) in [("Opening", ""), ("Variation", ": "), ("SubVariation", ", ")] {
                if let Some(part) = record.tag(tag).filter(|part| !is_unknown(part)) {
                    name += if name.is_empty() { "" } else { separator };
                    name += part.trim();
                }
            }
            line.end().into_iter().for_each(|end| self.insert(end, eco, &name));
        }
        Ok(())
    }
}

impl fmt::Debug for OpeningBook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpeningBook").field("positions", &self.openings.len()).finish_non_exhaustive()
    }
}
