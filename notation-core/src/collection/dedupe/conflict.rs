//! A value of a removed copy that the kept game does not take.

use std::io;

use serde::Serialize;

use crate::collection::spool::{read_bytes, write_bytes};

/// A tag, or a command on one move, to which a removed copy gives another value than the game that stays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// The name of the tag, or that of the command with its `%`.
    pub name: String,
    /// For a command, the number of plies before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ply: Option<usize>,
    /// The value that stands. There is none if a master lacks the tag, or if the tag is true only of a cut copy.
    pub kept: Option<String>,
    /// The value of the removed copy.
    pub removed: String,
}

pub(super) fn encode_conflicts(conflicts: &[Conflict]) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    for Conflict { name, ply, kept, removed } in conflicts {
        let ply = ply.map(|ply| ply.to_string()).unwrap_or_default();
        for field in [name, &ply, kept.as_deref().unwrap_or_default(), removed] {
            write_bytes(&mut out, field.as_bytes())?;
        }
    }
    Ok(out)
}

pub(super) fn decode_conflicts(mut bytes: &[u8]) -> io::Result<Vec<Conflict>> {
    let mut conflicts = Vec::new();
    while !bytes.is_empty() {
        let mut field = || {
            let mut field = Vec::new();
            read_bytes(&mut bytes, &mut field)?;
            String::from_utf8(field).map_err(io::Error::other)
        };
        let (name, ply, kept, removed) = (field()?, field()?, field()?, field()?);
        conflicts.push(Conflict { name, ply: ply.parse().ok(), kept: (!kept.is_empty()).then_some(kept), removed });
    }
    Ok(conflicts)
}
