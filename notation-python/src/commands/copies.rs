//! The commands that write games.

use std::num::NonZero;
use std::path::PathBuf;

use notation_core::collection::{Deduper, Merger, Sorter};
use notation_core::{Code, Diagnostic, Severity};
use notation_table::{DedupeOutputs, Finding, LeftOut, Observer, Rewrite, SortKey, Source, SplitBy};
use pyo3::prelude::*;

use super::figures::Figures;
use super::output::{Destination, GAMES, Output};
use super::{Arguments, Item, Work};
use crate::objects::layout::{edits, layout};
use crate::problems::{mistake, to_exception};
use crate::task::Link;

fn warn(mut link: &Link<Item>, message: impl std::fmt::Display) {
    link.finding(Finding::Summary(Diagnostic::new(Code::BadValue, message).with_severity(Severity::Warning)));
}

fn counts(left_out: LeftOut, link: &Link<Item>, more: &[(&'static str, u64)]) -> Figures {
    if left_out.has_text() {
        warn(link, "the text between games is left out");
    }
    Figures::Counts([more, &[("not_selected", left_out.games())]].concat())
}

fn sorter(arguments: &mut Arguments<'_>) -> PyResult<Sorter> {
    let sorter = arguments.keywords.get("memory")?.into_iter().fold(Sorter::new(), Sorter::memory);
    Ok(arguments.keywords.get::<PathBuf>("temp_dir")?.iter().fold(sorter, Sorter::temp_dir))
}

pub fn sort(arguments: &mut Arguments<'_>) -> PyResult<Work> {
    let keys = match arguments.keywords.get::<Vec<String>>("by")? {
        Some(names) => names.iter().map(|name| name.parse().map_err(mistake)).collect::<PyResult<_>>()?,
        None => vec![SortKey::standard()],
    };
    let (sorter, destination) = (sorter(arguments)?, arguments.games_destination()?);
    Ok(Box::new(move |mut scan, link| {
        let mut out = destination.open(&scan, link);
        let left_out = scan.sort(&keys, sorter, &mut out, link)?;
        out.finish().map(|()| counts(left_out, link, &[]))
    }))
}

pub fn split(arguments: &mut Arguments<'_>) -> PyResult<Work> {
    let keywords = &mut arguments.keywords;
    let by = match (keywords.get("by")?, keywords.get("games")?, keywords.get::<NonZero<usize>>("size")?) {
        (Some(column), None, None) => SplitBy::Column(column),
        (None, Some(games), None) => SplitBy::Games(games),
        (None, None, Some(size)) => SplitBy::Bytes(size.get()),
        _ => return Err(mistake("pass one of by, games and size")),
    };
    let sorter = sorter(arguments)?;
    Ok(Box::new(move |mut scan, link| {
        let mut parts = scan.split(&by, sorter, link)?;
        link.send(Item::FileNames(parts.file_names().into()))?;
        for number in 0..parts.file_names().len() {
            let mut out = Destination { number, compression: None }.open(&scan, link);
            parts.write_next(&mut out)?;
            out.finish()?;
        }
        Ok(counts(parts.left_out(), link, &[("games", parts.games())]))
    }))
}

pub fn dedupe(arguments: &mut Arguments<'_>) -> PyResult<Work> {
    let (mut master, mut findings) = (Vec::new(), Vec::new());
    for path in arguments.keywords.get::<Vec<PathBuf>>("against")?.unwrap_or_default() {
        master.extend(Source::find(path, |finding| findings.push(finding)).map_err(to_exception)?);
    }
    arguments.inputs.extend(master.iter().filter_map(|source| source.path().map(PathBuf::from)));
    let deduper = arguments.keywords.get::<PathBuf>("temp_dir")?.iter().fold(Deduper::new(), Deduper::temp_dir);
    let (unique, near_misses) = (arguments.games_destination()?, arguments.keywords.flag("near_misses")?);
    let others = [arguments.destination(1, GAMES)?, arguments.destination(2, &["jsonl", "ndjson", "json", "txt"])?];
    if near_misses && others[1].is_none() {
        return Err(mistake("near_misses needs report"));
    }
    Ok(Box::new(move |mut scan, mut link| {
        findings.into_iter().for_each(|finding| link.finding(finding));
        let mut unique = unique.open(&scan, link);
        let [mut duplicates, mut report] = others.map(|other| other.map(|other| other.open(&scan, link)));
        let mut outputs = DedupeOutputs::new(&mut unique).near_misses(near_misses);
        outputs = duplicates.iter_mut().fold(outputs, DedupeOutputs::duplicates);
        outputs = report.iter_mut().fold(outputs, DedupeOutputs::report);
        let summary = scan.dedupe_against(master, deduper, outputs, link)?;
        if summary.with_own_notes() > 0 && duplicates.is_none() {
            warn(link, "some duplicates have notes that the kept games lack; duplicates= saves what is removed");
        }
        [Some(unique), duplicates, report].into_iter().flatten().try_for_each(Output::finish)?;
        let figures = [
            ("compared", summary.compared()),
            ("removed", summary.removed()),
            ("with_own_notes", summary.with_own_notes()),
            ("in_master", summary.in_master()),
            ("fuller_than_master", summary.fuller_than_master()),
        ];
        Ok(counts(summary.left_out(), link, &figures))
    }))
}

pub fn merge(arguments: &mut Arguments<'_>) -> PyResult<Work> {
    let merger = Merger::new().chapters(!arguments.keywords.flag("no_chapters")?);
    let merger = merger.max_plies(arguments.keywords.get::<usize>("plies")?);
    let destination = arguments.games_destination()?;
    Ok(Box::new(move |mut scan, link| {
        let mut out = destination.open(&scan, link);
        let summary = scan.merge(merger, &mut out, link)?;
        let figures = [("games", summary.games()), ("trees", summary.trees()), ("conflicts", summary.conflicts())];
        out.finish().map(|()| Figures::Counts(figures.into()))
    }))
}

pub fn unmerge(arguments: &Arguments<'_>) -> PyResult<Work> {
    let destination = arguments.games_destination()?;
    Ok(Box::new(move |mut scan, link| {
        let mut out = destination.open(&scan, link);
        let games = scan.unmerge(&mut out, link)?;
        out.finish().map(|()| Figures::Counts(vec![("games", games)]))
    }))
}

pub fn fmt(arguments: &mut Arguments<'_>) -> PyResult<Work> {
    let rewrite = Rewrite::new().layout(layout(&mut arguments.keywords)?).edits(edits(&mut arguments.keywords)?);
    arguments.inputs.extend(arguments.keywords.get::<PathBuf>("aliases").ok().flatten());
    let destination = arguments.games_destination()?;
    Ok(Box::new(move |mut scan, link| {
        let mut out = destination.open(&scan, link);
        scan.rewrite(&rewrite, &mut out, link)?;
        out.finish().map(|()| Figures::Counts(Vec::new()))
    }))
}
