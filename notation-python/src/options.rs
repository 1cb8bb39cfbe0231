//! Keyword arguments as a query. `python/notation/_options.py` declares their types.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use notation_core::search::{OpeningBook, Repertoire, Search};
use notation_core::{EnPassant, Position, Shard};
use notation_table::{Per, Query, QueryBuilder};
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::problems::{mistake, to_exception};

/// The keywords of one call. A keyword whose value is `None` counts as not given.
pub struct Keywords<'py> {
    given: Bound<'py, PyDict>,
    asked_for: Vec<&'static str>,
}

impl<'py> Keywords<'py> {
    pub fn new(given: &Bound<'py, PyDict>) -> Keywords<'py> {
        Keywords { given: given.clone(), asked_for: Vec::new() }
    }

    fn object(&mut self, name: &'static str) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.asked_for.push(name);
        Ok(self.given.get_item(name)?.filter(|value| !value.is_none()))
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.object(name)?.map(|value| extract(name, &value)).transpose()
    }

    pub fn flag(&mut self, name: &'static str) -> PyResult<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    pub fn parsed<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.get::<String>(name)?.map(|text| parse(name, &text)).transpose()
    }

    /// The value that goes with one of a few words.
    fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> PyResult<Option<T>> {
        let Some(word) = self.get::<String>(name)? else { return Ok(None) };
        let found = choices.iter().find(|(known, _)| *known == word).map(|&(_, value)| Some(value));
        found.ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|(word, _)| format!("{word:?}")).collect();
            mistake(format_args!("{name} is {}, not {word:?}", words.join(" or ")))
        })
    }

    /// One text, or several. An empty collection is refused, since passing over it would select every game.
    fn texts(&mut self, name: &'static str) -> PyResult<Vec<String>> {
        let Some(value) = self.object(name)? else { return Ok(Vec::new()) };
        let Some(items) = value.try_iter().ok().filter(|_| !value.is_instance_of::<PyString>()) else {
            return Ok(vec![extract(name, &value)?]);
        };
        let texts = items.map(|item| extract(name, &item?)).collect::<PyResult<Vec<_>>>()?;
        if texts.is_empty() && name != "where" {
            return Err(mistake(format_args!("{name} is empty; to leave it out, pass None")));
        }
        Ok(texts)
    }

    fn at_most(&mut self, name: &'static str, most: usize) -> PyResult<Option<usize>> {
        match self.get(name)? {
            Some(number) if number > most => Err(mistake(format_args!("{name} is at most {most}"))),
            number => Ok(number),
        }
    }

    pub fn max_game_size(&mut self) -> PyResult<Option<usize>> {
        self.at_most("max_game_size", 1 << 30)
    }

    /// Fails if there is a keyword that nothing has asked for.
    pub fn refuse_unknown(&self) -> PyResult<()> {
        for name in self.given.keys() {
            let name: String = name.extract()?;
            if !self.asked_for.contains(&&*name) {
                let options = self.given.py().import("notation._options")?;
                return Err(PyErr::from_value(options.call_method1("unknown_keyword", (name, &self.asked_for))?));
            }
        }
        Ok(())
    }

    /// The options that say what a table has.
    pub fn table(&mut self) -> PyResult<QueryBuilder> {
        let columns = self.texts("columns")?;
        let query = Query::builder().columns(columns.iter().flat_map(|names| names.split(',')).map(str::trim));
        let query = query.until_error(self.flag("until_error")?);
        let rule = self.choice("en_passant", &[("always", EnPassant::Always), ("legal", EnPassant::Legal)])?;
        let query = query.en_passant(rule.unwrap_or_default());
        Ok(self.choice("per", &[("game", Per::Game), ("move", Per::Move)])?.into_iter().fold(query, QueryBuilder::per))
    }

    /// The options that select games.
    pub fn selecting(&mut self, mut query: QueryBuilder) -> PyResult<QueryBuilder> {
        query = self.texts("where")?.into_iter().fold(query, QueryBuilder::condition);
        query = self.texts("player")?.into_iter().fold(query, QueryBuilder::player);
        query = self.texts("white")?.into_iter().fold(query, QueryBuilder::white);
        query = self.texts("black")?.into_iter().fold(query, QueryBuilder::black);
        query = match (self.get("sample")?, self.get("seed")?) {
            (Some(share), seed) => query.sample(share, seed.unwrap_or(0)),
            (None, Some(_)) => return Err(mistake("seed needs sample")),
            (None, None) => query,
        };
        query = self.get("skip")?.into_iter().fold(query, QueryBuilder::skip);
        query = self.get("limit")?.into_iter().fold(query, QueryBuilder::limit);
        Ok(query.search(self.search()?).invert(self.flag("invert")?))
    }

    fn search(&mut self) -> PyResult<Search> {
        let mut search = Search::new().variations(self.flag("variations")?).either_color(self.flag("either_color")?);
        for fen in self.texts("position")? {
            search = search.position(&if fen == "start" { Position::new() } else { parse("position", &fen)? });
        }
        for pattern in self.texts("pattern")? {
            search = search.pattern(parse("pattern", &pattern)?);
        }
        for material in self.texts("material")? {
            search = search.material(parse("material", &material)?);
        }
        let Some(moves) = self.get::<String>("line")? else { return Ok(search) };
        search.line(&moves).map_err(|error| mistake(format_args!("line: {}", error.message())))
    }

    /// The options that say how input is read.
    pub fn reading(&mut self, mut query: QueryBuilder) -> PyResult<QueryBuilder> {
        query = self.parsed("encoding")?.into_iter().fold(query, QueryBuilder::encoding);
        query = self.parsed("pieces")?.into_iter().fold(query, QueryBuilder::pieces);
        query = query.mover_evals(self.flag("mover_evals")?);
        query = self.get("threads")?.into_iter().fold(query, QueryBuilder::threads);
        query = self.shard()?.into_iter().fold(query, QueryBuilder::shard);
        query = self.max_game_size()?.into_iter().fold(query, QueryBuilder::max_game_bytes);
        query = self.at_most("max_depth", 1000)?.into_iter().fold(query, QueryBuilder::max_depth);
        if let Some(path) = self.get::<PathBuf>("repertoire")? {
            query = query.repertoire(self.given.py().detach(|| Repertoire::from_path(path)).map_err(to_exception)?);
        }
        let Some(path) = self.get::<PathBuf>("openings")? else { return Ok(query) };
        Ok(query.openings(self.given.py().detach(|| OpeningBook::from_path(path)).map_err(to_exception)?))
    }

    /// `"2/8"` or `(2, 8)`.
    pub fn shard(&mut self) -> PyResult<Option<Shard>> {
        match self.object("shard")?.and_then(|shard| shard.extract::<(i64, i64)>().ok()) {
            Some((number, count)) => parse("shard", &format!("{number}/{count}")).map(Some),
            None => self.parsed("shard"),
        }
    }
}

fn extract<'py, T: FromPyObjectOwned<'py>>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract::<T>().map_err(|error| {
        let (error, py): (PyErr, _) = (error.into(), value.py());
        if error.is_instance_of::<PyOverflowError>(py) {
            mistake(format_args!("{name} cannot be {value}"))
        } else if error.is_instance_of::<PyTypeError>(py) {
            PyTypeError::new_err(format!("{name}: {}", error.value(py)))
        } else {
            error
        }
    })
}

fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|error| mistake(format_args!("{name}: {error}")))
}
