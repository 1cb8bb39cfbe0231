//! Sources that are tables or JSON. Columns and conditions work on PGN, so each goes through a temporary file.

use std::io::Write;

use notation_core::PieceLetters;
use notation_table::read::ReaderBuilder;
use notation_table::{Format, Observer, Scan, Source};

use crate::error::{Result, refusal_with};
use crate::options::Input;
use crate::output::Scratch;

pub struct Tables {
    /// For each source, the format that its front end vouches for.
    known: Vec<Option<Format>>,
    from: Option<Format>,
    reader: ReaderBuilder,
    /// An option that was given, and that only PGN can follow.
    needs_pgn: Option<&'static str>,
    copies: Vec<Scratch>,
}

impl Tables {
    pub fn new(input: &Input, known: Vec<Option<Format>>, threads: usize) -> Tables {
        let reader = ReaderBuilder::new()
            .raw_cells(input.raw_cells)
            .encoding(input.encoding)
            .max_game_bytes(input.max_game_size)
            .max_depth(input.max_depth)
            .threads(threads);
        let pieces = input.pieces.filter(|&pieces| pieces != PieceLetters::English);
        let needs_pgn = input.shard.map(|_| "shard").or(pieces.map(|_| "pieces"));
        Tables { known, from: input.from, reader, needs_pgn, copies: Vec::new() }
    }

    /// Whether a source is a data frame of the front end's.
    pub fn has_frame(&self) -> bool {
        self.known.contains(&Some(Format::Parquet))
    }

    /// The format of a source, if it is a table.
    pub fn format(&mut self, index: usize, source: &mut Source) -> Result<Option<Format>> {
        let format = self.known[index].or(self.from).map_or_else(|| source.format(), Ok)?;
        self.known[index] = Some(format);
        match (format, self.needs_pgn) {
            (Format::Pgn | Format::Epd, _) => Ok(None),
            (_, Some(option)) => {
                Err(refusal_with(format_args!("{} is not PGN", source.name()), format_args!("[[{option}]] needs PGN")))
            }
            _ => Ok(Some(format)),
        }
    }

    /// Puts a file of PGN in the place of each table, for as long as `self` lives.
    pub fn replace(&mut self, scan: &mut Scan, observer: impl Observer + Copy) -> Result<()> {
        let reader = self.reader.clone().only_tags(scan.query().tags_alone());
        for (index, source) in scan.sources_mut().iter_mut().enumerate() {
            let Some(format) = self.format(index, source)? else { continue };
            let mut copy = Scratch::new()?;
            reader.write_pgn(source, format, copy.file(), observer)?;
            *source = copy.source_for(source)?.in_export_format();
            self.known[index] = Some(Format::Pgn);
            self.copies.push(copy);
        }
        Ok(())
    }

    /// If every source is a table, writes their games with no file in between. Says whether it did.
    pub fn write_pgn(&mut self, scan: &mut Scan, mut out: impl Write, observer: impl Observer + Copy) -> Result<bool> {
        let sources = scan.sources_mut().iter_mut().enumerate();
        let formats = sources.map(|(index, source)| self.format(index, source)).collect::<Result<Option<Vec<_>>>>()?;
        let Some(formats) = formats else { return Ok(false) };
        for (source, format) in scan.sources().iter().zip(formats) {
            self.reader.write_pgn(source, format, &mut out, observer)?;
        }
        Ok(true)
    }
}
