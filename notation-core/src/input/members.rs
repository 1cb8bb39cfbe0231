//! Reads each member of an archive as a file of its own, and gathers their faults into one closing error.

use super::archive::{Member, Members};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::options::ReadOptions;

/// How many faults the closing error spells out.
const MOST_NAMED: usize = 20;

pub(super) struct OpenArchive {
    members: Members,
    options: ReadOptions,
    /// The member that is being read.
    current: Option<String>,
    has_sound_member: bool,
    /// The first faults, each with its member's name. One about the whole archive has none.
    faults: Vec<(Option<String>, Diagnostic)>,
    more_faults: u64,
}

impl OpenArchive {
    pub fn new(members: Members, options: ReadOptions) -> OpenArchive {
        OpenArchive { members, options, current: None, has_sound_member: false, faults: Vec::new(), more_faults: 0 }
    }

    /// Ends the current member, with the `failure` that cut it short. Gives the next, and the options to read it with.
    pub fn next_member(&mut self, failure: Option<Diagnostic>) -> Option<(Member, ReadOptions)> {
        match (self.current.take(), failure) {
            (name, None) => self.has_sound_member |= name.is_some(),
            (name, Some(fault)) if self.faults.len() < MOST_NAMED => self.faults.push((name, fault)),
            (_, Some(_)) => self.more_faults += 1,
        }
        match self.members.next()? {
            Ok(member) => {
                let name = self.current.insert(member.name.clone());
                let path = self.options.name.as_ref().map_or(name.clone(), |archive| format!("{archive}/{name}"));
                Some((member, self.options.clone().name(path)))
            }
            Err(error) => {
                // A cut or damage has usually been met already, in the member that it falls in.
                let fault = Diagnostic::from(error);
                if self.faults.last().is_none_or(|(_, last)| last.code() != fault.code() || !is_break(&fault)) {
                    self.faults.push((None, fault));
                }
                None
            }
        }
    }

    /// The last item of the input, unless every member was read.
    pub fn closing_error(&self) -> Option<Diagnostic> {
        let faults = || self.faults.iter().map(|(_, fault)| fault);
        let code = match faults().find(|fault| is_break(fault) || fault.code() == Code::Io) {
            Some(fault) => fault.code(),
            None if !self.has_sound_member => Code::NotPgn,
            None => self.faults.first().map(|_| Code::UnreadMember)?,
        };
        let describe = |(name, fault): &(Option<String>, Diagnostic)| match name {
            Some(name) => format!("cannot read `{name}`: {}", fault.message()),
            None => fault.message().to_owned(),
        };
        let mut parts: Vec<_> = self.faults.iter().map(describe).collect();
        parts.extend((self.more_faults > 0).then(|| format!("nor {} more members", self.more_faults)));
        parts.extend(parts.is_empty().then(|| "this archive holds no PGN file".to_owned()));
        let error = Diagnostic::new(code, parts.join("; ")).in_file(&self.options.name);
        Some(match faults().find_map(Diagnostic::hint) {
            Some(hint) => error.with_hint(hint),
            None => error,
        })
    }
}

fn is_break(fault: &Diagnostic) -> bool {
    matches!(fault.code(), Code::CutArchive | Code::DamagedArchive)
}
