//! The files that one command reads.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{self, Path, PathBuf};

use notation_table::__private::shown;
use same_file::Handle;

use crate::error::{Result, refusal};

/// Why a command reads a file. Of several reasons, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    InFolder,
    /// The user named it as an input. No other file can be replaced by what is made of it.
    Named,
    Book,
    Repertoire,
    Reference,
    Aliases,
    Master,
}

impl Role {
    fn describe(self) -> &'static str {
        match self {
            Role::InFolder => "it is in a folder that is read, so it is one of the inputs",
            Role::Named => "it is one of the inputs",
            Role::Book => "it is the opening book",
            Role::Repertoire => "it is the repertoire",
            Role::Reference => "it is the reference",
            Role::Aliases => "it is the table of aliases",
            Role::Master => "it is the master, which is only read",
        }
    }
}

#[derive(Default)]
pub struct Inputs {
    paths: Vec<(PathBuf, Role)>,
    /// The same by canonical path. Thousands take a while to resolve, and few commands need that.
    resolved: OnceCell<HashMap<PathBuf, Role>>,
    pub has_standard_input: bool,
}

impl Inputs {
    /// A folder stands for all that is in it.
    pub fn add<'a>(&mut self, role: Role, paths: impl IntoIterator<Item = &'a Path>) {
        self.paths.extend(paths.into_iter().map(|path| (path.to_owned(), role)));
        self.resolved.take();
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(|(path, _)| path.as_path())
    }

    /// Fails if the command reads the file with this name.
    pub fn refuse(&self, path: &Path) -> Result<()> {
        let Some(role) = self.role_of(path) else { return Ok(()) };
        Err(refusal(format_args!("cannot write {}: {}", shown(path), role.describe())))
    }

    /// Why the command reads the file with this name, if it does.
    pub fn role_of(&self, path: &Path) -> Option<Role> {
        let Some(file) = path.canonicalize().ok().filter(|file| file.is_file()) else {
            // A new file in the master's folder would be part of the master at the next run.
            let folder = path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
            let mut masters = self.paths.iter().filter(|(path, role)| *role == Role::Master && path.is_dir());
            let holds_it = |master: &Path| master.canonicalize().is_ok_and(|master| folder.starts_with(master));
            return masters.any(|(master, _)| holds_it(master)).then_some(Role::Master);
        };
        let resolved = self.resolved.get_or_init(|| {
            let mut paths: Vec<_> = self.paths.iter().collect();
            paths.sort_by_key(|(_, role)| *role);
            paths.into_iter().filter_map(|(path, role)| Some((path.canonicalize().ok()?, *role))).collect()
        });
        let is_stdin = || Handle::stdin().is_ok_and(|stdin| Handle::from_path(&file).is_ok_and(|file| file == stdin));
        let as_stdin = (self.has_standard_input && is_stdin()).then_some(Role::Named);
        file.ancestors().filter_map(|path| resolved.get(path).copied()).chain(as_stdin).max()
    }
}
