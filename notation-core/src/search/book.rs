use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use foldhash::fast::FixedState;

use super::files::{files_at, shown, unreadable};
use super::prerequisites::is_irreversible;
use super::reach::Reach;
use crate::__private::delimited::{Table, TableOptions, decode, is_missing};
use crate::chess::{Position, PositionKey};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::game::{Game, same_name};
use crate::input::{Decompressor, Reader};
use crate::record::Record;
use crate::record::parse::visit_positions;
use crate::text::is_unknown;
use crate::values::Eco;

/// What a header may call the code, the name and the moves.
const COLUMNS: [&[&str]; 3] = [&["eco"], &["name", "opening"], &["pgn", "moves"]];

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
    /// Loads a file, or every `.tsv`, `.csv` and `.pgn` file in a folder.
    ///
    /// A file is either in the form that [`from_tsv`](Self::from_tsv) reads, or PGN in which each
    /// game's last position is named by its ECO, Opening, Variation and SubVariation tags. If a
    /// position is named twice, the first name stands. A broken entry is an error.
    pub fn from_path(path: impl AsRef<Path>) -> Result<OpeningBook, Diagnostic> {
        let path = path.as_ref();
        let mut book = OpeningBook::empty();
        let is_book = |file: &Path| {
            file.extension().is_some_and(|end| ["tsv", "csv", "pgn"].iter().any(|own| end.eq_ignore_ascii_case(own)))
        };
        files_at(path, is_book)?.iter().try_for_each(|file| book.add_file(file))?;
        if book.openings.is_empty() {
            return Err(Diagnostic::new(Code::BadValue, format!("{} holds no openings", shown(path))));
        }
        Ok(book.indexed())
    }

    /// Reads Lichess's form: on each line an ECO code, a name and the moves, with tabs between
    /// them. Under a header that names `eco`, `name` and `pgn`, the columns may be in any order, and parted by
    /// commas or semicolons too.
    pub fn from_tsv(text: &str) -> Result<OpeningBook, Diagnostic> {
        let mut book = OpeningBook::empty();
        book.add_table(text.as_bytes(), "the book")?;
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
        let in_reach = game.main_line().ok()?.take_while(|step| self.reach.is_open_from(step.after()));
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
        let mut text = Vec::new();
        decode(bytes.as_slice(), None).read_to_end(&mut text).map_err(|error| unreadable(path, error))?;
        // A book in PGN has tags.
        if !text.split(|byte| matches!(byte, b'\n' | b'\r')).any(|line| line.trim_ascii().starts_with(b"[")) {
            return self.add_table(&text, &shown(path));
        }
        self.add_pgn(crate::options::ReadOptions::new().name(path.display().to_string()).from_reader(bytes.as_slice()))
    }

    fn add_table(&mut self, text: &[u8], file: &str) -> Result<(), Diagnostic> {
        let in_file = |fault: &str| Diagnostic::new(Code::BadValue, format_args!("{file}: {fault}"));
        let on_line =
            |line, fault: &str| Diagnostic::new(Code::BadValue, format_args!("line {line} of {file}: {fault}"));
        let is_one_of = |names: &[&str], name: &str| names.iter().any(|known| same_name(known, name.trim()));
        let options = TableOptions { delimiter: b'\t', may_lack_header: true, ..TableOptions::default() };
        let table = Table::open(text, &options, |name| COLUMNS.iter().any(|names| is_one_of(names, name)));
        let Some(table) = table.map_err(|error| in_file(error.message()))? else { return Ok(()) };
        if let Some(error) = table.above.iter().find(|remark| remark.severity() == Severity::Error) {
            return Err(on_line(error.line().unwrap_or(1), error.message()));
        }
        let columns = match COLUMNS.map(|names| table.names().iter().position(|name| is_one_of(names, name))) {
            [Some(eco), Some(name), Some(moves)] => [eco, name, moves],
            _ if table.names().is_empty() => [0, 1, 2],
            _ => return Err(in_file("the header must name the columns eco, name and pgn")),
        };
        for found in table {
            let (line, row) = found?;
            let row = row.map_err(|error| on_line(line, error.message()))?;
            self.add_row(columns.map(|column| row.get(column))).map_err(|fault| on_line(line, &fault.to_string()))?;
        }
        Ok(())
    }

    fn add_row(&mut self, cells: [Option<&str>; 3]) -> Result<(), Box<dyn std::error::Error>> {
        let [Some(eco), Some(name), Some(moves)] = cells.map(|cell| cell.map(str::trim)) else {
            return Err("expected an ECO code, a name and moves, with tabs between them".into());
        };
        if is_unknown(moves) || is_missing(moves) {
            return Err("the opening has no moves; write * to name the start".into());
        }
        let mut position = Position::new();
        let movetext = moves.parse::<crate::game::Movetext>().map_err(|error| error.message().to_owned())?;
        for node in movetext.line().nodes() {
            position.play_san(node.san())?;
        }
        self.insert(&position, eco.parse()?, if is_unknown(name) || is_missing(name) { "" } else { name });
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

crate::text::debug_fields!(OpeningBook {});
