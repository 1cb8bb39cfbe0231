use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use notation_core::Diagnostic;
use notation_table::{Finding, Format, Observer, Per, Query, ScanProgress, Source};

use crate::support::{ignore, many_games, scan};

/// Gives its text again and again.
struct Endless(io::Cursor<String>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.set_position(self.0.position() % self.0.get_ref().len() as u64);
        self.0.read(buffer)
    }
}

fn endless() -> [Source; 1] {
    [Source::reader("endless", Endless(io::Cursor::new(many_games(100))))]
}

/// Records the progress, and stops the scan after some reports.
struct Watcher<'a>(&'a mut Vec<ScanProgress>, usize);

impl Observer for Watcher<'_> {
    fn finding(&mut self, _: Finding) {}

    fn progress(&mut self, progress: ScanProgress) -> io::Result<()> {
        self.0.push(progress);
        if self.0.len() == self.1 { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }
}

#[test]
fn no_thread_still_works_when_a_stopped_scan_returns() {
    let held = Arc::new(());
    let in_step = held.clone();
    let stopped = scan(Query::builder().threads(4), &many_games(60_000)).for_each(
        move |_, _| Ok(Arc::strong_count(&in_step)),
        |_, _| Err(Diagnostic::from(io::Error::other("enough"))),
        ignore,
    );
    assert_eq!((stopped.unwrap_err().message(), Arc::strong_count(&held)), ("enough", 1));
}

#[test]
fn small_sources_are_read_on_other_threads_and_only_a_little_ahead() {
    let (steps, caller) = (Arc::new(AtomicUsize::new(0)), std::thread::current().id());
    let in_step = steps.clone();
    let sources = (0..5000).map(|_| Source::bytes("game", "1. e4 *"));
    let stopped = Query::builder().threads(3).build().unwrap().scan(sources).unwrap().for_each(
        move |_, _| Ok((in_step.fetch_add(1, Ordering::Relaxed), std::thread::current().id())),
        |_, (_, thread)| Err(Diagnostic::from(io::Error::other(if thread == caller { "inline" } else { "enough" }))),
        ignore,
    );
    assert_eq!((stopped.unwrap_err().message(), Arc::strong_count(&steps)), ("enough", 1));
    assert!((2..1000).contains(&steps.load(Ordering::Relaxed)), "{steps:?}");
}

#[test]
fn batches_of_endless_input_can_be_sent_away_and_dropped() {
    let query = Query::builder().per(Per::Move).threads(3).build().unwrap();
    let mut reader = query.scan(endless()).unwrap().batches(ignore).unwrap();
    assert!(std::thread::spawn(move || reader.next().unwrap().unwrap().num_rows()).join().unwrap() > 0);
}

#[test]
fn a_silent_stream_does_not_hold_up_the_end() {
    struct Silent(mpsc::Receiver<()>);
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Ok(self.0.recv().map_or(0, |()| 0))
        }
    }
    let (_writer, silence) = mpsc::channel();
    let source = Source::reader("pipe", io::Cursor::new(many_games(20_000)).chain(Silent(silence)));
    let mut csv = Vec::new();
    let query = Query::builder().columns(["game"]).limit(1).threads(8).build().unwrap();
    query.scan([source]).unwrap().write(Format::Csv, &mut csv, ignore).unwrap();
    assert_eq!(csv, b"game\n1\n");
}

#[test]
fn an_observer_can_stop_a_scan_that_selects_nothing() {
    let (query, mut reports) = (Query::builder().condition("game < 0").build().unwrap(), Vec::new());
    let mut reader = query.scan(endless()).unwrap().batches(Watcher(&mut reports, 3)).unwrap();
    let error = reader.next().unwrap().unwrap_err();
    assert_eq!(error.io_error().map(io::Error::kind), Some(io::ErrorKind::Interrupted));
    assert!(reader.next().is_none());
}

#[test]
fn progress_rises_to_the_size_of_all_sources() {
    let (pgn, mut reports) = (many_games(10_000), Vec::new());
    let sources = [Source::bytes("a", pgn.clone()), Source::bytes("b", pgn.clone())];
    let mut scan = Query::builder().columns(["game"]).build().unwrap().scan(sources).unwrap();
    scan.write(Format::Csv, io::sink(), Watcher(&mut reports, 0)).unwrap();
    assert!(reports.is_sorted_by_key(|report| (report.is_done, report.bytes, report.games)));
    let (last, size) = (reports.last().unwrap(), 2 * pgn.len() as u64);
    assert_eq!((last.is_done, last.bytes, last.total_bytes, last.games), (true, size, Some(size), 20_000));
}
