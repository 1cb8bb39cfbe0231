//! One of a command's outputs, which goes to Python chunk by chunk.

use std::io::{self, BufWriter, Write};

use notation_core::Diagnostic;
use notation_table::{Compression, Compressor, Scan, format_extension};
use pyo3::prelude::*;

use super::{Arguments, Item};
use crate::problems::mistake;
use crate::task::Link;

const BUFFER_BYTES: usize = 1 << 20;

pub const GAMES: &[&str] = &["pgn", "epd", "fen", "txt"];

/// An output that is asked for, and not yet open.
#[derive(Clone, Copy)]
pub struct Destination {
    pub number: usize,
    pub compression: Option<Compression>,
}

pub enum Output<'a> {
    Plain(BufWriter<Numbered<'a>>),
    Compressed(Compressor<BufWriter<Numbered<'a>>>),
}

pub struct Numbered<'a>(usize, &'a Link<Item>);

impl Arguments<'_> {
    /// It is an error if the file's name has another extension than these.
    pub fn destination(&self, number: usize, extensions: &[&str]) -> PyResult<Option<Destination>> {
        let Some(Some(path)) = self.outputs.get(number) else { return Ok(None) };
        if let Some(path) = path
            && format_extension(path).is_some_and(|extension| !extensions.contains(&&*extension))
        {
            let (path, usual) = (path.display(), extensions[0]);
            return Err(mistake(format_args!(
                "cannot write {path}: this output is .{usual}, or that and .zst, .gz or .bz2"
            )));
        }
        Ok(Some(Destination { number, compression: path.as_ref().and_then(Compression::from_path) }))
    }

    pub fn games_destination(&self) -> PyResult<Destination> {
        self.destination(0, GAMES)?.ok_or_else(|| mistake("the games need an output"))
    }
}

impl Destination {
    pub fn open<'a>(self, scan: &Scan, link: &'a Link<Item>) -> Output<'a> {
        let out = BufWriter::with_capacity(BUFFER_BYTES, Numbered(self.number, link));
        match self.compression {
            Some(compression) => Output::Compressed(Compressor::new(compression, scan.query().threads(), out)),
            None => Output::Plain(out),
        }
    }
}

impl Output<'_> {
    pub fn finish(self) -> Result<(), Diagnostic> {
        match self {
            Output::Plain(mut out) => Ok(out.flush()?),
            Output::Compressed(compressor) => Ok(compressor.finish()?.flush()?),
        }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Output::Plain(out) => out.write(bytes),
            Output::Compressed(out) => out.write(bytes),
        }
    }

    /// `finish` does it.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Write for Numbered<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.send(Item::Chunk(self.0, bytes.into())).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
