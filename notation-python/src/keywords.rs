//! Keyword arguments as options. Each becomes a flag, and the parser of the shell's flags reads them, so both front
//! ends have the same options, values and defaults.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, Args, FromArgMatches, Subcommand};
use notation_commands::{Command, Input, Layout, TableColumns};
use notation_core::collection::Aliases;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString, PyTuple};

use crate::problems::mistake;

/// An empty list for one of these changes nothing. For the others it is refused, since passing over it would select
/// every game.
const MAY_BE_EMPTY: [&str; 6] = ["where", "strip", "drop_tags", "set_tag", "by", "engine_option"];

/// The keywords of one call that are no flags.
#[derive(Default)]
pub struct Extras {
    pub errors: Option<String>,
    pub progress: bool,
    pub alias_table: Option<Aliases>,
}

/// The options of `read` and `scan`.
#[derive(Args)]
pub struct TableOptions {
    #[command(flatten)]
    pub table: TableColumns,
    #[command(flatten)]
    pub input: Input,
}

/// The options of `Game.to_pgn`.
#[derive(Args)]
pub struct TextOptions {
    #[command(flatten)]
    pub layout: Layout,
    /// Rename players by this table
    #[arg(long)]
    pub aliases: Option<PathBuf>,
}

/// Fills a struct of options. A keyword whose value is `None` counts as not given.
pub fn parse<T: Args>(keywords: &Bound<'_, PyDict>) -> PyResult<(T, Extras)> {
    let parser = parser_of::<T>();
    let (flags, extras) = to_flags(&parser, keywords)?;
    Ok((read(&mut parser.no_binary_name(true), flags)?, extras))
}

/// The same for the command with this name. `arguments` are those that the shell takes with no flag.
pub fn parse_command(
    name: &str,
    arguments: Vec<OsString>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<(Command, Extras)> {
    thread_local! {
        /// Setting a parser up takes longer than an index needs for an answer, so it is kept.
        static PARSER: RefCell<clap::Command> = RefCell::new(all_commands().clone().no_binary_name(true));
    }
    let command = all_commands().find_subcommand(name);
    let (flags, extras) =
        to_flags(command.ok_or_else(|| mistake(format_args!("there is no command {name:?}")))?, keywords)?;
    let words = [vec![name.into()], flags, vec!["--".into()], arguments].concat();
    Ok((PARSER.with_borrow_mut(|parser| read(parser, words))?, extras))
}

fn parser_of<T: Args>() -> clap::Command {
    T::augment_args(clap::Command::new(""))
}

fn all_commands() -> &'static clap::Command {
    static COMMANDS: std::sync::OnceLock<clap::Command> = std::sync::OnceLock::new();
    COMMANDS.get_or_init(|| Command::augment_subcommands(clap::Command::new("")))
}

fn read<T: FromArgMatches>(parser: &mut clap::Command, words: Vec<OsString>) -> PyResult<T> {
    let matches = parser.try_get_matches_from_mut(words);
    matches.and_then(|mut matches| T::from_arg_matches_mut(&mut matches)).map_err(|error| mistake(in_keywords(&error)))
}

/// `from` is a word of Python's own.
fn keyword_of(flag: &str) -> String {
    if flag == "from" { "from_".into() } else { flag.replace('-', "_") }
}

fn flags_of(parser: &clap::Command) -> impl Iterator<Item = (String, &Arg)> {
    parser.get_arguments().filter_map(|flag| Some((keyword_of(flag.get_long()?), flag)))
}

fn to_flags(parser: &clap::Command, keywords: &Bound<'_, PyDict>) -> PyResult<(Vec<OsString>, Extras)> {
    let (mut words, mut extras) = (Vec::new(), Extras::default());
    for (name, value) in keywords {
        let name: String = name.extract()?;
        // Only a flag that begins like the keyword is worth spelling as one.
        let may_be = |long: &str| long.as_bytes().first() == name.as_bytes().first() && keyword_of(long) == name;
        match (&*name, parser.get_arguments().find(|flag| flag.get_long().is_some_and(may_be))) {
            ("errors", _) => extras.errors = value.extract()?,
            ("progress", _) => extras.progress = value.is_truthy()?,
            (_, None) => return Err(unknown_keyword(keywords.py(), &name, parser)?),
            _ if value.is_none() => {}
            ("aliases", _) if value.is_instance_of::<PyDict>() => extras.alias_table = Some(alias_table(&value)?),
            (_, Some(flag)) => add_flag(&name, flag, &value, &mut words)?,
        }
    }
    Ok((words, extras))
}

fn add_flag(name: &str, flag: &Arg, value: &Bound<'_, PyAny>, words: &mut Vec<OsString>) -> PyResult<()> {
    let bare = OsString::from(format!("--{}", flag.get_long().unwrap_or_default()));
    let values = match flag.get_action() {
        ArgAction::SetTrue => {
            words.extend(value.extract::<bool>().map_err(|_| wrong_type(name, value))?.then_some(bare));
            return Ok(());
        }
        ArgAction::Append if value.is_instance_of::<PyDict>() => {
            let pairs = value.extract::<BTreeMap<String, Bound<'_, PyAny>>>()?;
            if name != "engine_option" && pairs.values().any(|value| !value.is_instance_of::<PyString>()) {
                return Err(PyTypeError::new_err(format!("the values of {name} must be of type str")));
            }
            pairs.iter().map(|(name, value)| format!("{name}={value}").into()).collect()
        }
        ArgAction::Append if !value.is_instance_of::<PyString>() && value.try_iter().is_ok() => {
            value.try_iter()?.map(|item| to_word(name, flag, &item?)).collect::<PyResult<_>>()?
        }
        _ => vec![to_word(name, flag, value)?],
    };
    if values.is_empty() && flag.get_num_args().is_some_and(|count| count.min_values() == 0) {
        words.push(bare.clone());
    } else if values.is_empty() && !MAY_BE_EMPTY.contains(&name) {
        return Err(mistake(format_args!("{name} is empty; to leave it out, pass None")));
    }
    words.extend(values.iter().map(|value| [&*bare, value].join("=".as_ref())));
    Ok(())
}

fn to_word(name: &str, flag: &Arg, value: &Bound<'_, PyAny>) -> PyResult<OsString> {
    match kind_of(flag) {
        "path" => value.py().import("os.path")?.call_method1("expanduser", (value.extract::<PathBuf>()?,))?.extract(),
        _ if value.is_instance_of::<PyString>() => value.extract(),
        "int" | "float" if !value.is_instance_of::<PyBool>() && value.hasattr("__float__")? => value.str()?.extract(),
        _ if name == "shard" && value.is_instance_of::<PyTuple>() => {
            value.extract::<(i64, i64)>().map(|(number, count)| format!("{number}/{count}").into())
        }
        _ if name == "rating" && value.is_instance_of::<PyTuple>() => {
            value.extract::<(i64, i64)>().map(|(lowest, highest)| format!("{lowest}..{highest}").into())
        }
        _ if name == "move" => value.str()?.extract(),
        _ => Err(wrong_type(name, value)),
    }
}

fn kind_of(flag: &Arg) -> &'static str {
    let is = |types: &[TypeId]| types.iter().any(|id| flag.get_value_parser().type_id() == *id);
    let whole_numbers =
        [TypeId::of::<usize>(), TypeId::of::<u64>(), TypeId::of::<NonZero<usize>>(), TypeId::of::<NonZero<u64>>()];
    match flag.get_action() {
        ArgAction::SetTrue => "bool",
        _ if is(&[TypeId::of::<PathBuf>()]) => "path",
        _ if is(&[TypeId::of::<f64>()]) => "float",
        _ if is(&whole_numbers) => "int",
        _ => "str",
    }
}

fn alias_table(names: &Bound<'_, PyAny>) -> PyResult<Aliases> {
    let mut aliases = Aliases::new();
    for (alias, name) in names.extract::<BTreeMap<String, String>>()? {
        aliases.insert(Some(&alias), None, &name).map_err(mistake)?;
    }
    Ok(aliases)
}

fn wrong_type(name: &str, value: &Bound<'_, PyAny>) -> PyErr {
    let kind = value.get_type().name().map(|kind| kind.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!("{name} cannot be of type {kind}"))
}

fn unknown_keyword(py: Python<'_>, name: &str, parser: &clap::Command) -> PyResult<PyErr> {
    let known: Vec<_> = flags_of(parser).map(|(keyword, _)| keyword).collect();
    Ok(PyErr::from_value(py.import("notation._problems")?.call_method1("unknown_keyword", (name, known))?))
}

/// The parser's error, with keywords in the place of flags.
fn in_keywords(error: &clap::Error) -> String {
    let texts = |kind| match error.get(kind) {
        Some(ContextValue::String(text)) => vec![text.clone()],
        Some(ContextValue::Strings(texts)) => texts.clone(),
        _ => Vec::new(),
    };
    // A flag is shown as `--limit <N>`, and a choice of flags as `<--by <COLUMN>|--games <N>>`.
    let keywords = |kind| {
        let flags = texts(kind).concat();
        let names = flags.split("--").skip(1).filter_map(|flag| flag.split([' ', '|', '>']).next());
        names.map(keyword_of).collect::<Vec<_>>().join(" or ")
    };
    let (name, value) = (keywords(ContextKind::InvalidArg), texts(ContextKind::InvalidValue).concat());
    match (error.kind(), error.source()) {
        (ErrorKind::ArgumentConflict, _) => format!("{name} cannot be used with {}", keywords(ContextKind::PriorArg)),
        (ErrorKind::MissingRequiredArgument, _) => format!("this call also needs {name}"),
        (_, Some(cause)) => format!("{name} cannot be {value:?}: {cause}"),
        _ => match &texts(ContextKind::ValidValue)[..] {
            [] => format!("{name} cannot be {value:?}"),
            words => format!("{name} is one of {}, not {value:?}", words.join(", ")),
        },
    }
}

/// A keyword's name, its kind of value, the words that it may be, and whether it takes a list.
type Keyword = (String, &'static str, Vec<String>, bool);

/// The keywords of each command and of each other call, from which their types are declared.
#[pyfunction]
pub fn keywords() -> Vec<(String, Vec<Keyword>)> {
    let describe = |(keyword, flag): (String, &Arg)| {
        let words = flag.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        (keyword, kind_of(flag), words, matches!(flag.get_action(), ArgAction::Append))
    };
    let calls = [
        parser_of::<Input>().name("games"),
        parser_of::<TableOptions>().name("read"),
        parser_of::<TextOptions>().name("to_pgn"),
    ];
    let parsers = calls.iter().chain(all_commands().get_subcommands());
    parsers.map(|parser| (parser.get_name().into(), flags_of(parser).map(describe).collect())).collect()
}
