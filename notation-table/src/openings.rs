//! Finds the opening book that a user has installed.

use std::env;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use notation_core::Diagnostic;

use crate::error::invalid;
use crate::text::shown;

const VARIABLE: &str = "NOTATION_OPENINGS";
const LICHESS_FILES: &str = "https://github.com/lichess-org/chess-openings/raw/master/{a,b,c,d,e}.tsv";

/// The user's opening book: the path in `NOTATION_OPENINGS`, else `notation/openings` in the data folder if that exists.
///
/// The data folder is `%APPDATA%` on Windows, and elsewhere `$XDG_DATA_HOME` or `~/.local/share`. A query that is given
/// no [book](crate::QueryBuilder::openings) loads this one for `book_eco`, `book_name` and an
/// [opening tree](crate::Scan::tree), and for nothing else.
///
/// ```no_run
/// use notation_core::search::OpeningBook;
///
/// let book = notation_table::find_openings().map(OpeningBook::from_path).transpose()?;
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
pub fn find_openings() -> Option<PathBuf> {
    let named = env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
    named.or_else(|| usual_folder().filter(|folder| folder.exists()))
}

fn usual_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.data_dir().join("notation").join("openings"))
}

/// The error for a column that needs a book, when there is none.
pub(crate) fn no_book(column: &str) -> Diagnostic {
    let (first, folder) = match usual_folder() {
        Some(folder) => ("", shown(&folder)),
        None => (" for that", "openings".into()),
    };
    invalid(format_args!("`{column}` needs an opening book")).with_option_hint(format_args!(
        "pass [[openings]] or set {VARIABLE}, or get Lichess's book{first} with: \
         curl -fL --create-dirs -o \"{folder}/#1.tsv\" \"{LICHESS_FILES}\""
    ))
}

/// The error for a book that was found and cannot be used. The user did not name it, so this says why it was read.
pub(crate) fn with_origin(error: Diagnostic) -> Diagnostic {
    let is_named = env::var_os(VARIABLE).is_some_and(|path| !path.is_empty());
    let origin = if is_named { format!("that {VARIABLE} names") } else { "in your data folder".into() };
    error.with_option_hint(format_args!("this is the opening book {origin}; mend or remove it, or pass [[openings]]"))
}
