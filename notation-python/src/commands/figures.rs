//! The commands that count, and their results as text, JSON and other formats.

use std::io::Write;
use std::path::PathBuf;

use notation_core::Diagnostic;
use notation_core::collection::{OpeningTree, StandingsBuilder, TieBreak, TreeOptions};
use notation_table::{AliasDraft, Compression, Compressor, Overview, Report, ScoreTable, Standings, TreeFormat};
use pyo3::prelude::*;

use super::{Arguments, Work};
use crate::objects::board_state::{read_fen, read_variant};
use crate::objects::layout::aliases as read_aliases;
use crate::problems::{mistake, to_exception};

pub enum Figures {
    Aliases(AliasDraft),
    Counts(Vec<(&'static str, u64)>),
    Overview(Box<Overview>),
    Scores(ScoreTable),
    Standings(Standings),
    Tree(Box<OpeningTree>),
}

/// A command's result, to be had in any of its formats.
#[pyclass(module = "notation._objects", frozen)]
pub struct Rendering(pub Figures);

impl Figures {
    fn formats(&self) -> &'static str {
        match self {
            Figures::Counts(_) | Figures::Overview(_) => "text or json",
            Figures::Scores(_) => "text, json, csv or tsv",
            Figures::Aliases(_) | Figures::Standings(_) => "text, json or csv",
            Figures::Tree(_) => "text, json, pgn or polyglot",
        }
    }

    /// `None` if they have no such format.
    fn render(&self, format: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        let text = match (self, format) {
            (Figures::Tree(tree), _) => {
                let mut bytes = Vec::new();
                let written = TreeFormat::from_name(format).map(|format| format.write(tree, &mut bytes));
                return Ok(written.transpose()?.map(|()| bytes));
            }
            (Figures::Aliases(draft), "text" | "csv") => draft.to_csv(),
            (Figures::Aliases(draft), "json") => serde_json::to_string(draft).map_err(std::io::Error::from)? + "\n",
            (Figures::Counts(counts), "text") => counts.iter().map(|(name, n)| format!("{name}: {n}\n")).collect(),
            (Figures::Counts(counts), "json") => {
                let pairs: Vec<_> = counts.iter().map(|(name, count)| format!("\"{name}\":{count}")).collect();
                format!("{{{}}}\n", pairs.join(","))
            }
            (Figures::Overview(overview), "text") => overview.to_string(),
            (Figures::Overview(overview), "json") => overview.to_json(),
            (Figures::Scores(scores), "text") => scores.to_string(),
            (Figures::Scores(scores), "json") => scores.to_json(),
            (Figures::Scores(scores), "csv") => scores.table().to_csv(),
            (Figures::Scores(scores), "tsv") => scores.table().to_tsv(),
            (Figures::Standings(standings), "text") => standings.to_string(),
            (Figures::Standings(standings), "json") => standings.to_json(),
            (Figures::Standings(standings), "csv") => standings.table().to_csv(),
            _ => return Ok(None),
        };
        Ok(Some(text.into()))
    }
}

#[pymethods]
impl Rendering {
    /// The format is `to`, or else that of the file's name, or else text. The name also tells the compression.
    #[pyo3(signature = (to, path = None))]
    fn render(&self, py: Python<'_>, to: Option<String>, path: Option<PathBuf>) -> PyResult<Vec<u8>> {
        let format = to.or_else(|| notation_table::format_extension(path.as_ref()?)).filter(|name| name != "txt");
        let format = format.as_deref().unwrap_or("text");
        let unknown = || mistake(format_args!("this is written as {}, not as {format}; see to=", self.0.formats()));
        let bytes = py.detach(|| self.0.render(format)).map_err(to_exception)?.ok_or_else(unknown)?;
        let Some(compression) = path.and_then(Compression::from_path) else { return Ok(bytes) };
        let mut compressor = Compressor::new(compression, 1, Vec::new());
        compressor.write_all(&bytes)?;
        Ok(compressor.finish()?)
    }
}

pub fn aliases() -> Work {
    Box::new(|mut scan, link| scan.draft_aliases(link).map(Figures::Aliases))
}

pub fn stats(arguments: &mut Arguments<'_>) -> PyResult<Work> {
    let (by, top) = (arguments.keywords.get::<Vec<String>>("by")?, arguments.keywords.get::<usize>("top")?);
    Ok(Box::new(move |mut scan, link| {
        Ok(match by {
            Some(by) => Figures::Scores(top.into_iter().fold(scan.scores_by(&by, link)?, ScoreTable::top)),
            None => Figures::Overview(Box::new(top.into_iter().fold(scan.overview(link)?, Overview::top))),
        })
    }))
}

pub fn standings(arguments: &mut Arguments<'_>) -> PyResult<Work> {
    let keywords = &mut arguments.keywords;
    let mut builder = StandingsBuilder::new().combine(keywords.flag("combine")?);
    if let Some(names) = keywords.get::<Vec<String>>("tie_breaks")? {
        let tie_breaks: Result<Vec<TieBreak>, _> = names.iter().map(|name| name.parse()).collect();
        builder = builder.tie_breaks(Some(tie_breaks.map_err(mistake)?));
    }
    let builder = read_aliases(keywords)?.into_iter().fold(builder, StandingsBuilder::aliases);
    let crosstable = keywords.flag("crosstable")?;
    arguments.inputs.extend(keywords.get::<PathBuf>("aliases").ok().flatten());
    Ok(Box::new(move |mut scan, link| Ok(Figures::Standings(scan.standings(builder, link)?.crosstable(crosstable)))))
}

pub fn tree(arguments: &mut Arguments<'_>) -> PyResult<Work> {
    let keywords = &mut arguments.keywords;
    let variant = read_variant(keywords.get::<String>("variant")?.as_deref(), false)?;
    let start = match keywords.get::<String>("position")?.filter(|fen| fen != "start") {
        Some(fen) => read_fen(&fen, variant)?,
        None => notation_core::Position::start_of(variant),
    };
    let mut options = TreeOptions::new().position(&start);
    if let Some(moves) = keywords.get::<String>("line")? {
        options = options.line(&moves).map_err(|error| mistake(format_args!("line: {}", error.message())))?;
    }
    // Here these two say where the tree starts, and select no games.
    ["position", "line"].into_iter().try_for_each(|name| arguments.given.set_item(name, None::<bool>))?;
    options = options.plies(keywords.get::<usize>("plies")?);
    options = options.min_games(keywords.get::<u64>("min_games")?);
    options = options.memory(keywords.get::<usize>("memory")?);
    options = keywords.get::<PathBuf>("temp_dir")?.into_iter().fold(options, TreeOptions::temp_dir);
    Ok(Box::new(move |mut scan, link| Ok(Figures::Tree(Box::new(scan.tree(&options, link)?)))))
}
