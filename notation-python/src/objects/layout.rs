//! The keywords that say how games are written: the flags of `notation fmt`.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;

use notation_core::collection::Aliases;
use notation_core::{Strip, WriteOptions};
use notation_table::{Edits, Source, read_aliases};
use pyo3::prelude::*;

use crate::options::Keywords;
use crate::problems::{mistake, to_exception};

pub fn layout(keywords: &mut Keywords<'_>) -> PyResult<WriteOptions> {
    let width = keywords.get("width")?.map(|width| NonZero::new(width).map(NonZero::get));
    let mut layout = width.into_iter().fold(WriteOptions::new(), WriteOptions::width);
    layout = keywords.parsed("move_style")?.into_iter().fold(layout, WriteOptions::move_style);
    layout = keywords.parsed("piece_style")?.into_iter().fold(layout, WriteOptions::piece_style);
    Ok(layout.compact(keywords.flag("compact")?).keep_tag_order(keywords.flag("keep_tag_order")?))
}

pub fn edits(keywords: &mut Keywords<'_>) -> PyResult<Edits> {
    let mut edits = keywords.get("keep_plies")?.into_iter().fold(Edits::new(), Edits::keep_plies);
    edits = keywords.get::<Vec<String>>("keep_tags")?.into_iter().fold(edits, Edits::keep_tags);
    edits = keywords.get::<Vec<String>>("drop_tags")?.into_iter().flatten().fold(edits, Edits::drop_tag);
    for name in keywords.get::<Vec<String>>("strip")?.unwrap_or_default() {
        edits = edits.strip(annotation(&name)?);
    }
    for (name, value) in keywords.get::<BTreeMap<String, String>>("set_tag")?.unwrap_or_default() {
        edits = edits.set_tag(&name, &value).map_err(mistake)?;
    }
    Ok(aliases(keywords)?.into_iter().fold(edits, Edits::aliases))
}

/// From the path of a table, or from a dict of each spelling and the name to give it.
pub fn aliases(keywords: &mut Keywords<'_>) -> PyResult<Option<Aliases>> {
    if let Ok(path) = keywords.get::<PathBuf>("aliases") {
        return path.map(|path| read_aliases(&Source::file(path)?)).transpose().map_err(to_exception);
    }
    let mut aliases = Aliases::new();
    for (alias, name) in keywords.get::<BTreeMap<String, String>>("aliases")?.unwrap_or_default() {
        aliases.insert(Some(&alias), None, &name).map_err(mistake)?;
    }
    Ok(Some(aliases))
}

fn annotation(name: &str) -> PyResult<Strip> {
    Ok(match name {
        "comments" => Strip::Comments,
        "variations" => Strip::Variations,
        "nags" => Strip::Nags,
        "clocks" => Strip::Clocks,
        "evals" => Strip::Evals,
        _ => return Err(mistake(format!("strip takes comments, variations, nags, clocks or evals, not {name:?}"))),
    })
}
