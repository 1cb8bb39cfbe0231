//! The small reports of commands whose main result is elsewhere.

use notation_table::{Report, ReportTable};
use serde_json::Value;

/// Named numbers. They are one row of a table, and one object in JSON.
pub struct Counts(pub Vec<(&'static str, u64)>);

impl Report for Counts {
    fn table(&self) -> ReportTable {
        let mut table = ReportTable::new(self.0.iter().map(|&(name, _)| name));
        table.push_row(self.0.iter().map(|&(_, count)| count.into()));
        table
    }

    fn to_text(&self) -> String {
        self.0.iter().map(|(name, count)| format!("{name}: {count}\n")).collect()
    }

    fn to_json(&self) -> String {
        let pairs: Vec<_> = self.0.iter().map(|(name, count)| format!("\"{name}\":{count}")).collect();
        format!("{{{}}}\n", pairs.join(","))
    }
}

/// A table with a text of its own. Its JSON has a line for each row.
pub struct Printed {
    pub table: ReportTable,
    pub text: String,
}

impl Printed {
    /// One column, whose text is a line for each value.
    pub fn lines<T: Into<Value> + ToString>(name: &str, values: impl IntoIterator<Item = T>) -> Printed {
        let (mut table, mut text) = (ReportTable::new([name]), String::new());
        for value in values {
            text += &(notation_core::printable(&value.to_string()) + "\n");
            table.push_row([value.into()]);
        }
        Printed { table, text }
    }
}

impl Report for Printed {
    fn table(&self) -> ReportTable {
        self.table.clone()
    }

    fn to_text(&self) -> String {
        self.text.clone()
    }

    fn to_json(&self) -> String {
        let line = |row: &Vec<Value>| {
            let names = self.table.columns().iter().map(|name| Value::from(name.as_str()));
            let pairs: Vec<_> = names.zip(row).map(|(name, cell)| format!("{name}:{cell}")).collect();
            format!("{{{}}}\n", pairs.join(","))
        };
        self.table.rows().iter().map(line).collect()
    }
}
