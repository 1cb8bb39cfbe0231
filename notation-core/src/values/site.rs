use std::str::FromStr;

use super::is_ioc_code;
use crate::text::ParseError;

/// Where a game was played: `New York City, NY USA`, `St. Petersburg RUS`.
///
/// Any text is a site and is kept as written. A URL or an unknown site has no parts.
///
/// ```
/// let site: notation_core::Site = "New York City, NY USA".parse()?;
/// assert_eq!((site.city(), site.region(), site.country()), (Some("New York City"), Some("NY"), Some("USA")));
/// # Ok::<(), notation_core::ParseError>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    text: Box<str>,
}

impl Site {
    /// The site as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// What comes before the first comma or the country.
    pub fn city(&self) -> Option<&str> {
        known(self.place_and_country().0.split(',').next()?)
    }

    /// What comes between the first comma and the country.
    pub fn region(&self) -> Option<&str> {
        known(self.place_and_country().0.split_once(',')?.1)
    }

    /// The last word, if it is an IOC or FIDE country code.
    pub fn country(&self) -> Option<&str> {
        self.place_and_country().1
    }

    /// Whether the site is a web address.
    pub fn is_url(&self) -> bool {
        self.text.contains("://") || self.text.starts_with("www.")
    }

    fn place_and_country(&self) -> (&str, Option<&str>) {
        if self.is_url() {
            return ("", None);
        }
        let (place, last_word) = self.text.rsplit_once([' ', ',']).unwrap_or(("", &self.text));
        let code = last_word.strip_prefix('(').and_then(|word| word.strip_suffix(')')).unwrap_or(last_word);
        if is_ioc_code(code) { (place.trim_end_matches([' ', ',']), Some(code)) } else { (&self.text, None) }
    }
}

fn known(part: &str) -> Option<&str> {
    (!crate::text::is_unknown(part)).then(|| part.trim())
}

impl Default for Site {
    /// `?`
    fn default() -> Site {
        Site { text: "?".into() }
    }
}

impl FromStr for Site {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Site, ParseError> {
        Ok(Site { text: text.trim().into() })
    }
}

crate::text::display_as!(as_str: Site);
crate::text::debug_as_display!(Site);
