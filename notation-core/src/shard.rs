use std::fmt;
use std::str::FromStr;

use crate::text::{ParseError, whole_number};

/// Share K of N of a file, written `K/N` with K from 1. The N shares are exactly the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// Share `number` of `count`; `None` unless `1 <= number <= count`.
    pub fn new(number: u32, count: u32) -> Option<Shard> {
        (1..=count).contains(&number).then_some(Shard { number, count })
    }

    /// Which share this is, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many shares there are.
    pub fn count(self) -> u32 {
        self.count
    }
}

impl FromStr for Shard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Shard, ParseError> {
        let shard =
            text.split_once('/').and_then(|(number, count)| Shard::new(whole_number(number)?, whole_number(count)?));
        shard.ok_or_else(|| ParseError::new(text, "a shard", "write K/N with K from 1 to N, like 2/8"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
