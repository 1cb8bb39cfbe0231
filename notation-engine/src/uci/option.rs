//! The options that an engine declares, and the commands that set them.

use crate::error::{EngineError, Result};

/// One of an engine's options, as the engine declared it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declared {
    /// Its name, in which letter case does not count.
    pub name: String,
    /// The values that it takes.
    pub kind: OptionKind,
    /// Its value when the engine starts.
    pub default: Option<String>,
}

/// The values that an option takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// `true` or `false`.
    Check,
    /// A whole number, with its least and its greatest if the engine gives them.
    Spin(Option<i64>, Option<i64>),
    /// One of these.
    Combo(Vec<String>),
    /// None: setting it makes the engine do something.
    Button,
    /// Any text.
    String,
}

/// How the protocol writes an empty string.
const EMPTY: &str = "<empty>";

impl Declared {
    /// `option = "name" {word} "type" word {("default" | "min" | "max" | "var") {word}}`
    pub(crate) fn parse(words: &[&str]) -> Option<Declared> {
        let words = words.strip_prefix(&["name"])?;
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        let (kind, rest) = rest[1..].split_first()?;
        // A string's default may hold any word.
        let is_key = |word: &str| *kind != "string" && ["default", "min", "max", "var"].contains(&word);
        let values = |key: &str| -> Vec<String> {
            let fields = rest.chunk_by(|_, next| !is_key(next));
            fields.filter(|field| field[0] == key).map(|field| field[1..].join(" ")).collect()
        };
        let number = |key| values(key).pop()?.parse().ok();
        let kind = match *kind {
            "check" => OptionKind::Check,
            "spin" => OptionKind::Spin(number("min"), number("max")),
            "combo" => OptionKind::Combo(values("var")),
            "button" => OptionKind::Button,
            _ => OptionKind::String,
        };
        let default = values("default").pop().map(|value| if value == EMPTY { String::new() } else { value });
        Some(Declared { name: name.join(" "), kind, default })
    }

    /// The value as the engine spells it, if the option takes it.
    pub(crate) fn accept(&self, value: &str) -> Result<String> {
        let one_of = |words: &[&str]| {
            let found = words.iter().find(|word| word.eq_ignore_ascii_case(value));
            found.map(|word| word.to_string()).ok_or_else(|| format!("one of {}", words.join(", ")))
        };
        let accepted = match &self.kind {
            OptionKind::Check => one_of(&["true", "false"]),
            OptionKind::Combo(words) => one_of(&words.iter().map(String::as_str).collect::<Vec<_>>()),
            OptionKind::Spin(least, most) => {
                let (least, most) = (least.unwrap_or(i64::MIN), most.unwrap_or(i64::MAX));
                let number = value.parse().ok().filter(|number| (least..=most).contains(number));
                number.map(|number| number.to_string()).ok_or_else(|| format!("a whole number from {least} to {most}"))
            }
            OptionKind::Button => Ok(String::new()),
            // A line break would start another command.
            OptionKind::String if value.contains(char::is_control) => Err("one line of text".into()),
            OptionKind::String => Ok(value.into()),
        };
        accepted.map_err(|wanted| {
            EngineError::refusal(format_args!("the engine's option `{}` is {wanted}, not `{value}`", self.name))
        })
    }

    /// The command that sets it to an [accepted](Declared::accept) value.
    pub(crate) fn command(&self, value: &str) -> String {
        match self.kind {
            OptionKind::Button => format!("setoption name {}", self.name),
            _ => format!("setoption name {} value {}", self.name, if value.is_empty() { EMPTY } else { value }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared(text: &str) -> Declared {
        Declared::parse(&text.split(' ').collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn names_and_values_may_have_spaces() {
        let style = declared("name Playing Style type combo default Very Solid var Very Solid var Risky");
        assert_eq!(style.default.as_deref(), Some("Very Solid"));
        assert_eq!(
            style.command(&style.accept("very solid").unwrap()),
            "setoption name Playing Style value Very Solid"
        );
        assert_eq!(declared("name Book type string default my min var.bin").default.unwrap(), "my min var.bin");
        assert_eq!(declared("name Path type string default <empty>").default.unwrap(), "");
        assert_eq!(declared("name Clear Hash type button").command(""), "setoption name Clear Hash");
    }

    #[test]
    fn a_value_that_does_not_fit_is_refused() {
        let hash = declared("name Hash type spin default 16 min 1 max 128");
        assert!(hash.accept("129").unwrap_err().to_string().contains("from 1 to 128"));
        assert!(declared("name Ponder type check default false").accept("yes").is_err());
        assert!(declared("name Path type string default").accept("a\nquit").is_err());
    }

    #[test]
    fn a_torn_declaration_is_passed_over() {
        for text in ["", "name", "name Hash", "name Hash type", "type spin"] {
            assert_eq!(Declared::parse(&text.split(' ').collect::<Vec<_>>()), None);
        }
    }
}
