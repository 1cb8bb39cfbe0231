//! Parquet, in three stages: a game is shredded into columns on the thread that read it, a row
//! group is encoded on a thread of the pool, and only its finished bytes are written in turn.

mod group;
mod schema;
mod shred;

use std::io::Write;
use std::mem;
use std::sync::Arc;

use anyhow::Result;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use self::group::{Chunk, Encoder, Group};
use self::shred::Shredder;
use super::Per;
use crate::columns::Column;
use crate::output::Output;
use crate::pool::Pool;
use crate::scan::Scan;

/// A row group ends with the game that takes its shredded bytes past this.
const GROUP_BYTES: usize = 8 << 20;

/// The footer describes every group and is held until the end, so groups double after this many.
const GROUPS_OF_ONE_SIZE: usize = 4096;

/// Each thread holds a group, and memory must not grow with the machine.
const MOST_THREADS: usize = 16;

pub fn write(scan: &mut Scan<'_>, columns: Vec<Column>, per: Per, threads: usize, output: &mut Output) -> Result<()> {
    let leaves = schema::leaves(&columns)?;
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_dictionary_page_size_limit(256 << 10)
        .set_created_by(concat!("notation version ", env!("CARGO_PKG_VERSION")).into());
    // It writes to a vector, so that a failed write keeps its kind and the output's name.
    let mut file = SerializedFileWriter::new(Vec::new(), schema::message(&leaves)?, Arc::new(properties.build()))?;
    let encoder = Encoder::new(&leaves, file.schema_descr(), file.properties());
    let mut pool = Pool::new(threads.min(MOST_THREADS), move |group| encoder.encode(group));
    let mut shredder = Shredder::new(&columns, leaves, per);

    let (mut group, mut submitted) = (Group::default(), 0);
    scan.run(
        move |row, _| shredder.shred(row),
        |_, game| {
            group.add(game);
            if group.bytes() >= GROUP_BYTES << (submitted / GROUPS_OF_ONE_SIZE).min(6) {
                submitted += 1;
                if let Some(chunks) = pool.submit(mem::take(&mut group))? {
                    append(chunks?, &mut file, output)?;
                }
            }
            Ok(())
        },
    )?;
    if group.bytes() > 0
        && let Some(chunks) = pool.submit(group)?
    {
        append(chunks?, &mut file, output)?;
    }
    while let Some(chunks) = pool.take()? {
        append(chunks?, &mut file, output)?;
    }
    Ok(output.write_all(&file.into_inner()?)?)
}

fn append(chunks: Vec<Chunk>, file: &mut SerializedFileWriter<Vec<u8>>, output: &mut Output) -> Result<()> {
    let mut group = file.next_row_group()?;
    for (bytes, summary) in chunks {
        group.append_column(&bytes, summary)?;
    }
    group.close()?;
    output.write_all(file.inner())?;
    file.inner_mut().clear();
    Ok(())
}
