//! Reads the values of options from text.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use notation_table::Format;

/// One of a few words, each of which stands for a value.
pub fn one_of<T: Copy + Send + Sync + 'static>(words: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words.iter().map(|&(word, _)| word))
        .try_map(|given| words.iter().find(|(word, _)| *word == given).map(|&(_, value)| value).ok_or("unknown word"))
}

/// One of the formats with these names.
pub fn format_parser(names: &'static [&str]) -> impl TypedValueParser<Value = Format> {
    let names = names.iter().filter(|&&name| cfg!(feature = "parquet") || name != "parquet");
    let values =
        names.map(|&name| clap::builder::PossibleValue::new(name).aliases((name == "jsonl").then_some("ndjson")));
    PossibleValuesParser::new(values).try_map(|name| Format::from_name(&name).ok_or("unknown format"))
}

/// A name in a list, where a space may follow each comma.
pub fn trimmed(text: &str) -> Result<String, String> {
    Ok(text.trim().to_owned())
}

/// Reads `4096`, `64K`, `512M` or `2GiB`, in powers of 1024.
pub fn parse_size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit: Option<usize> = match &*unit.trim().to_ascii_lowercase() {
        "" | "b" => Some(1),
        "k" | "kb" | "kib" => Some(1 << 10),
        "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    let size = unit.and_then(|unit| unit.checked_mul(number.parse().ok()?));
    size.filter(|&size| size > 0).ok_or_else(|| "write a size like 512K, 64M or 2G".into())
}

pub fn parse_game_size(text: &str) -> Result<usize, String> {
    parse_size(text).and_then(|size| if size <= 1 << 30 { Ok(size) } else { Err("the highest limit is 1G".into()) })
}

pub fn parse_depth(text: &str) -> Result<usize, String> {
    text.parse().ok().filter(|&depth| depth <= 1000).ok_or_else(|| "write a number, at most 1000".into())
}

pub fn parse_share(text: &str) -> Result<f64, String> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.parse().map(|number: f64| number / whole).ok();
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "write a share of the games from 0 to 1, like 0.01 or 1%".into())
}
