//! Gathers the games of a scan into batches.

use std::collections::VecDeque;
use std::sync::Arc;

use notation_core::Diagnostic;

use super::chunk::{Appender, ChunkArrays, GameRows};
use super::fields::StoredSchema;
use super::rows::Batch;
use crate::columns::Row;
use crate::observer::Observer;
use crate::scan::{Event, Keep, Pass, Scan};

/// A batch ends with the game that takes its columns past this.
const BATCH_BYTES: usize = 4 << 20;

/// Where batches end.
#[derive(Clone, Copy)]
pub struct BatchSize {
    /// The bytes of the batch with this number, from 0.
    pub bytes: fn(usize) -> usize,
    /// What a game adds by repeating its columns, from the bytes of one row and of all repeats.
    pub repeated: fn(usize, usize) -> usize,
}

/// Reads at most one chunk into the queue, and says whether there may be more.
type Advance = dyn FnMut(&mut Scan, &mut dyn Observer, &mut Queue) -> Result<bool, Diagnostic> + Send;

/// The batches of a scan, in the order of the input. Make it with [`Scan::batches`].
///
/// Threads work a little ahead of it. Dropping it stops them and waits for them, except for one that is blocked on a
/// stream, which ends when its read returns. An error is the last item.
pub struct BatchReader<O> {
    scan: Scan,
    observer: O,
    queue: BatchQueue,
}

struct Queue {
    size: BatchSize,
    open: Batch,
    open_bytes: usize,
    closed: usize,
    ready: VecDeque<Batch>,
}

/// A batch reader that borrows its scan and observer for each call.
pub struct BatchQueue {
    /// `None` at the end.
    advance: Option<Box<Advance>>,
    queue: Queue,
}

impl Queue {
    fn add(&mut self, chunk: &Arc<ChunkArrays>, game: GameRows) {
        if game.rows.is_empty() {
            return;
        }
        self.open_bytes +=
            game.bytes + (self.size.repeated)(game.shared_bytes, game.repeated_bytes()) + size_of::<GameRows>();
        self.open.add(chunk, game);
        if self.open_bytes >= (self.size.bytes)(self.closed) {
            self.ready.extend(self.open.take());
            (self.open_bytes, self.closed) = (0, self.closed + 1);
        }
    }
}

impl BatchQueue {
    pub fn new(scan: &mut Scan, size: BatchSize) -> Result<BatchQueue, Diagnostic> {
        let stored = Arc::new(StoredSchema::new(scan.add_table_columns())?);
        let mut appender = Appender::new(stored.clone());
        let step = move |row: &mut Row<'_>, _: &mut Vec<u8>, chunk: &mut ChunkArrays| appender.append(row, chunk);
        let mut pass = Pass::new(scan, scan.unread_sources(), Keep::Nothing, step);
        let advance = move |scan: &mut Scan, observer: &mut dyn Observer, queue: &mut Queue| {
            pass.advance(scan, &mut |event, chunk| match event {
                Event::Game(_, game) => {
                    queue.add(chunk, game);
                    Ok(())
                }
                other => other.report_to(observer),
            })
        };
        let queue = Queue { size, open: Batch::new(stored), open_bytes: 0, closed: 0, ready: VecDeque::new() };
        Ok(BatchQueue { advance: Some(Box::new(advance)), queue })
    }

    #[cfg(feature = "parquet")]
    pub fn stored(&self) -> &Arc<StoredSchema> {
        &self.queue.open.stored
    }

    pub fn next(&mut self, scan: &mut Scan, observer: &mut dyn Observer) -> Result<Option<Batch>, Diagnostic> {
        while self.queue.ready.is_empty() {
            // An error leaves `None` here, which stops the threads.
            let Some(mut advance) = self.advance.take() else { break };
            if advance(scan, observer, &mut self.queue)? {
                self.advance = Some(advance);
            } else {
                scan.closing_events::<()>().try_for_each(|event| event.report_to(observer))?;
                self.queue.ready.extend(self.queue.open.take());
            }
        }
        Ok(self.queue.ready.pop_front())
    }
}

impl Scan {
    /// Reads the table in batches of a few megabytes, which are the same for any number of threads.
    ///
    /// The observer hears of a game's findings before the batch that holds, or would have held, the game.
    ///
    /// ```
    /// use notation_table::{Per, Query, Source, Value};
    ///
    /// let query = Query::builder().per(Per::Move).columns(["ply", "uci"]).build()?;
    /// for batch in query.scan([Source::bytes("game", "1. e4 e5 *")])?.batches(|finding| eprintln!("{finding}"))? {
    ///     assert_eq!(batch?.column("uci").unwrap()[1], Value::Text("e7e5".into()));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn batches<O: Observer>(mut self, observer: O) -> Result<BatchReader<O>, Diagnostic> {
        let queue = BatchQueue::new(&mut self, BatchSize { bytes: |_| BATCH_BYTES, repeated: |_, all| all })?;
        Ok(BatchReader { scan: self, observer, queue })
    }
}

impl<O: Observer> Iterator for BatchReader<O> {
    type Item = Result<Batch, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.queue.next(&mut self.scan, &mut self.observer).inspect_err(|_| self.queue.queue.ready.clear()).transpose()
    }
}

notation_core::debug_fields!(BatchReader<O> { scan });
