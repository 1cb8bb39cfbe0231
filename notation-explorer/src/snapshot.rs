//! The served file, and what is known of it. Another program may change it at any time.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use notation_commands::{Command, Error, Host, Index, Input, Job};
use notation_core::search::OpeningBook;
use notation_core::{MainLine, Severity};
use notation_table::__private::{invalid, io_failure, shown};
use notation_table::notation_index::__private::Stamp;
use notation_table::{Finding, Observer, QueryBuilder, Row, ScanProgress, Source, find_openings};

use crate::names::{Label, Names};
use crate::reply::Refusal;

/// Tags name openings by a sample of the file that has about so many bytes of games, and at most so many games.
const SAMPLED_BYTES: f64 = 15e6;
const SAMPLED_GAMES: u64 = 40_000;

/// How often a question is asked of a file that changes each time.
const ATTEMPTS: usize = 3;

pub struct GameFile {
    path: PathBuf,
    input: Input,
    /// With the aliases, the book and the ways of reading, and no selection.
    query: QueryBuilder,
    book: Option<Arc<OpeningBook>>,
    latest: Mutex<Option<Arc<Snapshot>>>,
}

/// The file as it was at one time.
pub struct Snapshot {
    pub source: Source,
    pub query: QueryBuilder,
    pub names: Names,
    path: PathBuf,
    stamp: Stamp,
    /// If the file is a table, this keeps its games in a temporary file.
    _job: Mutex<Job>,
}

fn stamp_of(path: &Path) -> Result<Stamp, Error> {
    let file = fs::metadata(path).map_err(|cause| io_failure(format_args!("cannot read {}", shown(path)), &cause))?;
    if !file.is_file() {
        let error = invalid(format_args!("{} is not a file", shown(path)));
        return Err(Error::Refusal(error.with_hint("`notation filter` and `dedupe` gather games in one").into()));
    }
    Ok(Stamp::of(&file))
}

#[derive(Clone, Copy)]
struct Watcher<'a>(&'a dyn Host);

impl Observer for Watcher<'_> {
    fn finding(&mut self, finding: Finding) {
        self.0.finding(finding);
    }

    fn progress(&mut self, progress: ScanProgress) -> io::Result<()> {
        self.0.progress(progress)
    }
}

impl GameFile {
    pub fn open(path: PathBuf, mut input: Input, host: &dyn Host) -> Result<GameFile, Error> {
        let book = input.openings.take().or_else(find_openings).map(OpeningBook::from_path).transpose()?.map(Arc::new);
        let query = match &book {
            Some(book) => input.query()?.openings(book.clone()),
            None => input.query()?,
        };
        let file = GameFile { path, input, query, book, latest: Mutex::default() };
        file.snapshot(host)?;
        Ok(file)
    }

    /// Its name, without the folders.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Asks a question of the file as it is now. An answer during which the file changed is not given.
    pub fn ask<T>(&self, question: impl Fn(&Arc<Snapshot>) -> Result<T, Refusal>) -> Result<T, Refusal> {
        for _ in 0..ATTEMPTS {
            let snapshot = self.snapshot(&|_| {})?;
            let answer = question(&snapshot);
            if snapshot.is_current() {
                return answer;
            }
        }
        Err(Refusal::unavailable("the file keeps changing; try again when it is written"))
    }

    fn snapshot(&self, host: &dyn Host) -> Result<Arc<Snapshot>, Error> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(snapshot) = latest.as_ref().filter(|snapshot| snapshot.is_current()) {
            return Ok(snapshot.clone());
        }
        let stamp = stamp_of(&self.path)?;
        let mut job = Job::new(&self.input, self.query.clone())?;
        let source = job.start(Watcher(host))?.sources()[0].clone();
        // Text that is no games fails here, and not at the first question.
        self.query.clone().limit(1).build()?.scan([source.clone()])?.count(|_| {})?;
        let Input { encoding, pieces, .. } = self.input;
        let index = Index { files: vec![self.path.clone()], encoding, pieces, ..Index::default() };
        if let Err(error) = Command::Index(index).run(host) {
            let warning =
                invalid(error).with_hint("each question reads all the games").with_severity(Severity::Warning);
            host.finding(Finding::Summary(warning));
        }
        let names = match &self.book {
            Some(book) => Names::Book(book.clone()),
            None => self.names_from_tags(&source)?,
        };
        let (query, path) = (self.query.clone(), self.path.clone());
        Ok(latest.insert(Arc::new(Snapshot { source, query, names, path, stamp, _job: job.into() })).clone())
    }

    fn names_from_tags(&self, source: &Source) -> Result<Names, Error> {
        let share = source.size().map(|bytes| SAMPLED_BYTES / bytes as f64).filter(|&share| share < 1.0);
        let query = self.query.clone().sample(share, 0).limit(SAMPLED_GAMES).build()?;
        let (mut labels, mut line) = (Vec::new(), MainLine::new().replay(true));
        let step = move |row: &mut Row<'_>, _: &mut Vec<u8>| Label::of(row.record(), &mut line);
        let add = |_: &[u8], label| {
            labels.extend(label);
            Ok::<(), Error>(())
        };
        query.scan([source.clone()])?.for_each(step, add, |_| {})?;
        Ok(Names::from_labels(&labels))
    }
}

impl Snapshot {
    pub fn is_current(&self) -> bool {
        stamp_of(&self.path).is_ok_and(|stamp| stamp == self.stamp)
    }
}
