use std::str::FromStr;

use crate::text::{ParseError, is_unknown};

/// What programs and spreadsheets write where nobody entered a name.
const PLACEHOLDERS: [&str; 9] = ["-", "NN", "N.N.", "Anonymous", "Unknown", "White", "Black", "N/A", "<NA>"];
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#NAME?", "#REF!", "#VALUE!", "#NULL!", "#NUM!", "#DIV/0!"];

/// The name in a White or Black tag, trimmed, as every column and report shows it. `None` for `?` and for no text.
///
/// ```
/// use notation_core::player_name;
///
/// assert_eq!([" Ash ", "-", "?"].map(player_name), [Some("Ash"), Some("-"), None]);
/// ```
#[inline]
pub fn player_name(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|&name| !is_unknown(name) || name == "-")
}

/// Whether a name is missing or is a placeholder such as `NN` or `-`, so that two games with it need not share a player.
pub fn is_anonymous(text: &str) -> bool {
    let is_among = |marks: &[&str], name: &str| marks.iter().any(|mark| mark.eq_ignore_ascii_case(name));
    player_name(text).is_none_or(|name| is_among(&PLACEHOLDERS, name) || is_among(&SPREADSHEET_ERRORS, name))
}

/// Who played one side: a person, a program, or several in consultation, joined by `:`.
///
/// Any text is a player and is kept as written.
///
/// ```
/// let side: notation_core::Player = "van der Wiel, Johan:Woodpusher 2000".parse()?;
/// let names: Vec<_> = side.names().map(|name| (name.family(), name.given())).collect();
/// assert_eq!(names, [("van der Wiel", Some("Johan")), ("Woodpusher 2000", None)]);
/// # Ok::<(), notation_core::ParseError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Player {
    text: Box<str>,
}

/// One of the names in a [`Player`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    text: &'a str,
}

impl Player {
    /// The whole value as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Each name: one as a rule, several for a consultation game, none if the player is unknown.
    pub fn names(&self) -> impl Iterator<Item = Name<'_>> {
        self.text.split(':').filter_map(player_name).map(|text| Name { text })
    }
}

impl<'a> Name<'a> {
    /// The name as it was written.
    pub fn as_str(self) -> &'a str {
        self.text
    }

    /// What comes before the comma; the whole name if there is no comma, as for a program.
    pub fn family(self) -> &'a str {
        self.text.split_once(',').map_or(self.text, |(family, _)| family.trim_end())
    }

    /// The given names or initials after the comma.
    pub fn given(self) -> Option<&'a str> {
        self.text.split_once(',').map(|(_, given)| given.trim_start()).filter(|given| !given.is_empty())
    }
}

impl Default for Player {
    /// `?`
    fn default() -> Player {
        Player { text: "?".into() }
    }
}

impl FromStr for Player {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Player, ParseError> {
        Ok(Player { text: text.trim().into() })
    }
}

crate::text::display_as!(as_str: Player, Name<'_>);
crate::text::debug_as_display!(Player);
