//! A value of a table or of JSON, in one form for every format.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use notation_core::__private::assemble::words;
use notation_core::__private::delimited::is_missing;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A cell, a field, or a whole row. Numbers and dates are text, as in CSV.
#[derive(Clone, Debug, Default)]
pub enum Cell<'a> {
    #[default]
    Null,
    Text(Cow<'a, str>),
    List(Vec<Cell<'a>>),
    Object(Vec<Field<'a>>),
}

/// A name may occur twice in an object, and each field is then kept.
pub type Field<'a> = (Cow<'a, str>, Cell<'a>);

impl<'a> Cell<'a> {
    pub fn of(value: impl ToString) -> Cell<'a> {
        Cell::Text(value.to_string().into())
    }

    /// Whether it holds no value at any depth.
    pub fn is_blank(&self) -> bool {
        match self {
            Cell::Null => true,
            Cell::Text(text) => text.chars().all(char::is_whitespace),
            Cell::List(items) => items.iter().all(|item| matches!(item, Cell::Null)),
            Cell::Object(fields) => fields.iter().all(|(_, cell)| cell.is_blank()),
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Cell::Text(text) = self { Some(text) } else { None }
    }

    /// The value as CSV would have it: a list has spaces between its items, and an object is JSON.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Cell::Null => "?".into(),
            Cell::Text(text) => Cow::Borrowed(text),
            Cell::List(items) => items.iter().map(Cell::text).collect::<Vec<_>>().join(" ").into(),
            Cell::Object(_) => serde_json::to_string(self).unwrap_or_default().into(),
        }
    }

    /// The items of a list, or of text: `e4 e5`, or `['e4', 'e5']` as pandas and DuckDB save a list in CSV.
    pub fn items(&self) -> impl Iterator<Item = Option<&str>> + Clone {
        let text = self.as_str().unwrap_or_default().trim();
        let inner = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
        let words = words(inner.unwrap_or(text));
        let words = words.map(move |word| if inner.is_some() { unwrapped(word) } else { word });
        let listed = if let Cell::List(items) = self { &items[..] } else { &[] };
        let listed = listed.iter().map(|item| match item {
            Cell::Null => None,
            Cell::Text(text) => Some(&**text),
            Cell::List(_) | Cell::Object(_) => Some("[...]"),
        });
        words.map(|word| Some(word).filter(|&word| word != "None" && !is_missing(word))).chain(listed)
    }

    pub fn fields(&self) -> &[Field<'a>] {
        if let Cell::Object(fields) = self { fields } else { &[] }
    }

    pub fn into_fields(self) -> Vec<Field<'a>> {
        if let Cell::Object(fields) = self { fields } else { Vec::new() }
    }

    /// Adds a field to an object.
    pub fn push(&mut self, name: impl Into<Cow<'a, str>>, cell: Cell<'a>) {
        if let Cell::Object(fields) = self {
            fields.push((name.into(), cell));
        }
    }

    /// The field at a path such as `clock.initial`, unless it is null.
    pub fn get(&self, path: &str) -> Option<&Cell<'a>> {
        path.split('.').try_fold(self, |cell, name| {
            cell.fields().iter().find(|field| is_filled(field, name)).map(|(_, cell)| cell)
        })
    }

    pub fn get_mut(&mut self, path: &str) -> Option<&mut Cell<'a>> {
        path.split('.').try_fold(self, |cell, name| {
            let Cell::Object(fields) = cell else { return None };
            fields.iter_mut().find(|field| is_filled(field, name)).map(|(_, cell)| cell)
        })
    }

    pub fn str_at(&self, path: &str) -> Option<&str> {
        self.get(path)?.as_str()
    }

    pub fn parse_at<T: FromStr>(&self, path: &str) -> Option<T> {
        self.str_at(path)?.parse().ok()
    }

    /// Takes a field out. The caller then answers for it.
    pub fn take(&mut self, path: &str) -> Option<Cell<'a>> {
        self.get_mut(path).map(std::mem::take)
    }

    /// Takes a field out if it reads as a `T`. A field that does not stays, to become a tag.
    pub fn take_as<T: FromStr>(&mut self, path: &str) -> Option<T> {
        self.parse_at(path).inspect(|_| drop(self.take(path)))
    }

    /// Drops a field if it has the value that follows from the rest.
    pub fn drop_if(&mut self, path: &str, expected: &str) {
        if self.str_at(path) == Some(expected) {
            self.take(path);
        }
    }

    /// Moves a field to the top of the object, under another name.
    pub fn rename(&mut self, path: &str, name: &'static str) {
        if let Some(cell) = self.take(path) {
            self.push(name, cell);
        }
    }
}

/// An item of a printed list without its quotes and comma, and without the point that NumPy leaves in `300.`.
fn unwrapped(item: &str) -> &str {
    let item = item.trim_matches([',', '\'', '"']);
    item.strip_suffix('.').filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(item)
}

fn is_filled((own, cell): &Field<'_>, name: &str) -> bool {
    own == name && !matches!(cell, Cell::Null)
}

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Cell::Null => serializer.serialize_none(),
            Cell::Text(text) => serializer.serialize_str(text),
            Cell::List(items) => serializer.collect_seq(items),
            Cell::Object(fields) => serializer.collect_map(fields.iter().map(|(name, cell)| (name, cell))),
        }
    }
}

impl<'de> Deserialize<'de> for Cell<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Cell<'de>, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Cell<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Cell<'de>, E> {
        Ok(Cell::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Cell<'de>, E> {
        Ok(Cell::of(truth))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Cell<'de>, E> {
        Ok(Cell::of(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Cell<'de>, E> {
        Ok(Cell::of(number))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Cell<'de>, E> {
        if number.abs() >= i64::MAX as f64 {
            return Err(E::custom(format_args!("the number {number:e} would lose digits: put it in quotes")));
        }
        Ok(Cell::of(format_args!("{number:?}")))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Cell<'de>, E> {
        Ok(Cell::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Cell<'de>, E> {
        Ok(Cell::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Cell<'de>, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Cell::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Cell<'de>, A::Error> {
        let mut fields = Vec::new();
        while let Some((Cell::Text(name), cell)) = entries.next_entry()? {
            fields.push((name, cell));
        }
        Ok(Cell::Object(fields))
    }
}
