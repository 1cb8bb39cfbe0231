//! The field names that are computed from a game rather than read from a tag.

use std::borrow::Cow;

use notation_core::__private::fields::{GameField, MoveField, Work};
use notation_core::{known_tags, same_name, tag_name};

/// The fields of a line of EPD that are no operation.
pub(crate) const POSITION: &str = "position";
pub(crate) const OTHER_OPERATIONS: &str = "other_tags";

/// A field of a game's struct that is no tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Computed {
    OtherTags,
    Movetext,
    /// `moves`: the moves as they are written, or a struct for each.
    Moves,
    /// A value that the core works out: `$name`, or one of [`WITHOUT_DOLLAR`].
    Derived(GameField),
    /// A `$` before a name that is no derived value.
    Unknown,
}

/// The derived values that need no `$`. The list is closed: a new name would take a tag away from existing programs.
const WITHOUT_DOLLAR: [GameField; 6] =
    [GameField::Plies, GameField::Clocks, GameField::Evals, GameField::UciMoves, GameField::Fens, GameField::FinalFen];

impl Computed {
    pub fn named(field: &str) -> Option<Computed> {
        let plain = |field| {
            let own =
                [("other_tags", Computed::OtherTags), ("movetext", Computed::Movetext), ("moves", Computed::Moves)];
            let derived = || WITHOUT_DOLLAR.into_iter().find(|derived| same_name(derived.name(), field));
            let own = own.into_iter().find(|(name, _)| same_name(name, field));
            own.map(|(_, computed)| computed).or_else(|| derived().map(Computed::Derived))
        };
        let Some(name) = field.strip_prefix('$') else { return plain(field) };
        GameField::from_name(name).map(Computed::Derived).or_else(|| plain(name)).or(Some(Computed::Unknown))
    }

    /// What it needs of the main line that the fields share. `$moves` has a line of its own.
    pub fn work(self) -> Work {
        match self {
            Computed::Moves => Work::PARSE,
            Computed::Derived(field) if field != GameField::Moves => field.work(),
            _ => Work::TAGS,
        }
    }
}

/// A field of the struct of a move.
#[derive(Clone, Copy)]
pub(crate) enum MoveKey {
    Field(MoveField),
    Variations,
}

impl MoveKey {
    /// A writer asks this of every field of every move, so the exact names come first.
    pub fn named(name: &str) -> Option<MoveKey> {
        match MoveField::ALL.iter().find(|field| field.name() == name) {
            Some(&field) => Some(MoveKey::Field(field)),
            None if same_name(name, "variations") => Some(MoveKey::Variations),
            None => MoveField::from_name(name).map(MoveKey::Field),
        }
    }
}

/// Suggests the known names that contain `name` or are part of it, or else all of them.
fn suggestions(name: &str, prefix: &str, all: impl Iterator<Item = &'static str> + Clone) -> String {
    let list = |names: Vec<&str>| names.iter().map(|name| format!("`{prefix}{name}`")).collect::<Vec<_>>().join(", ");
    let near: Vec<_> = all.clone().filter(|known| known.contains(name) || name.contains(known)).collect();
    if near.is_empty() {
        format!("choose from {}", list(all.collect()))
    } else {
        format!("did you mean {}?", list(near))
    }
}

/// The message and the hint for a name that no move has.
pub(crate) fn unknown_move_field(name: &str) -> (String, String) {
    let all = MoveField::ALL.iter().map(|field| field.name()).chain(["variations"]);
    let hint = format!("a field of your own needs #[serde(skip)]; else {}", suggestions(name, "", all));
    (format!("a move has no field `{name}`"), hint)
}

/// The message and the hint for a `$` field that no game has.
pub(crate) fn unknown_derived(field: &str) -> (String, String) {
    let name = field.trim_start_matches('$');
    let hint = if name.starts_with("book_") {
        "look the game up in a `notation_core::search::OpeningBook`".into()
    } else if known_tags().iter().any(|tag| same_name(tag, name)) {
        format!("a tag has no `$`: call the field `{name}`")
    } else if MoveField::from_name(name).is_some() {
        format!("`{name}` is a field of a struct in `moves`")
    } else {
        suggestions(name, "$", GameField::ALL.iter().map(|field| field.name()))
    };
    (format!("`{field}` is no value that can be derived from a game"), hint)
}

/// For a field that stands for a tag but has the name of a derived value, how to get that value.
///
/// A name with a capital letter is taken to mean the tag, and so are `date` and `result`.
pub(crate) fn derived_hint(field: &str) -> Option<String> {
    let derived = GameField::ALL.iter().find(|derived| derived.name() == field)?;
    let is_tag = matches!(derived, GameField::Date | GameField::Result);
    (!is_tag).then(|| format!("for the derived value, give it #[serde(rename = \"${field}\")]"))
}

/// Whether a struct of this name takes tags. serde's forms of the standard library's types do not.
pub(crate) fn takes_tags(struct_name: &str) -> bool {
    !matches!(struct_name, "Duration" | "SystemTime")
}

/// Whether a field of the struct that `path` leads to is the struct's own tag: `white.name` is White.
pub(crate) fn is_own_tag(path: &[&str], field: &str) -> bool {
    !path.is_empty() && field.eq_ignore_ascii_case("name")
}

/// The name that a field of a nested struct would have in a flat one: `white_elo` for `white.elo`.
pub(crate) fn nested_name<'a>(path: &[&str], field: &'a str) -> Cow<'a, str> {
    if path.is_empty() {
        return field.into();
    }
    let names = || path.iter().copied().chain((!is_own_tag(path, field)).then_some(field));
    // A joined name with any capital is taken as the tag's exact name, so every part must be capitalized.
    match names().any(|name| name.contains(char::is_uppercase)) {
        true => names().map(tag_name).collect::<String>().into(),
        false => names().collect::<Vec<_>>().join("_").into(),
    }
}

/// The field that people often mean by a name that is no tag.
pub(crate) fn likely_meant(field: &str) -> Option<&'static str> {
    Some(match field {
        "outcome" => "result",
        "tags" | "headers" => "other_tags",
        "san" | "sans" | "san_moves" | "mainline" | "main_line" => "moves",
        "uci" | "ucis" => "uci_moves",
        "positions" => "fens",
        "final_position" => "final_fen",
        _ => return None,
    })
}
