//! Parquet. Each batch is a row group, which a thread of the pool encodes; only its finished bytes are written in turn.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use notation_core::{Code, Diagnostic};
use parquet::arrow::ArrowSchemaConverter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use crate::batch::{Batch, BatchQueue, BatchSize, StoredField};
use crate::columns::ColumnType;
use crate::error::invalid;
use crate::observer::Observer;
use crate::pool::Pool;
use crate::scan::Scan;

/// A row group ends with the game that takes it past this much memory.
const GROUP_BYTES: usize = 8 << 20;

/// The footer describes every group and is held until the end, so groups double after this many.
const GROUPS_OF_ONE_SIZE: usize = 4096;

/// Repeated for each move, a game's columns take next to no room, unless they are longer than this.
const MAX_SHORT_BYTES: usize = 512;

/// Longer ones are held only compressed, by at least about this factor.
const REPEAT_COMPRESSION: usize = 8;

/// How much of a column is encoded at a time. The encoder may not end a page within it.
const ARRAY_BYTES: usize = 256 << 10;

/// Each thread holds a group, and memory must not grow with the machine.
const MAX_THREADS: usize = 16;

const GROUP_SIZE: BatchSize = BatchSize {
    bytes: |group| GROUP_BYTES << (group / GROUPS_OF_ONE_SIZE).min(6),
    repeated: |row, all| if row > MAX_SHORT_BYTES { all / REPEAT_COMPRESSION } else { 0 },
};

/// The Parquet writer fills a vector, so that an error of the real output keeps its `io::ErrorKind`.
type FileWriter = SerializedFileWriter<Vec<u8>>;

pub fn write(scan: &mut Scan, out: &mut dyn Write, observer: &mut dyn Observer) -> Result<(), Diagnostic> {
    let mut batches = BatchQueue::new(scan, GROUP_SIZE)?;
    check_names(&batches.stored().fields)?;
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_dictionary_page_size_limit(256 << 10)
        .set_created_by(concat!("notation version ", env!("CARGO_PKG_VERSION")).into());
    // Every row group has much the same least and greatest move or position, so no reader could skip one by them.
    for field in &batches.stored().fields {
        if field.column.is_per_move() && matches!(field.column.column_type(), ColumnType::Text | ColumnType::Choice(_))
        {
            properties = properties.set_column_statistics_enabled(field.name.as_str().into(), EnabledStatistics::None);
        }
    }
    let schema = batches.stored().to_arrow();
    let message =
        ArrowSchemaConverter::new().schema_root("schema").convert(&schema).map_err(failure)?.root_schema_ptr();
    let mut file = FileWriter::new(Vec::new(), message, Arc::new(properties.build())).map_err(failure)?;
    let factory = ArrowRowGroupWriterFactory::try_new(&file, schema).map_err(failure)?;
    let mut pool = Pool::new(scan.query().threads().min(MAX_THREADS), move |batch| encode(&batch, &factory));

    let mut write_group = |columns: ParquetResult<_>| {
        append(columns.map_err(failure)?, &mut file).map_err(failure)?;
        out.write_all(file.inner())?;
        file.inner_mut().clear();
        Ok::<(), Diagnostic>(())
    };
    while let Some(batch) = batches.next(scan, observer)? {
        pool.submit(batch)?.map_or(Ok(()), &mut write_group)?;
    }
    while let Some(columns) = pool.take()? {
        write_group(columns)?;
    }
    Ok(out.write_all(&file.into_inner().map_err(failure)?)?)
}

/// Spark and Hive ignore the case of names, and open no file in which two are then the same.
fn check_names(fields: &[StoredField]) -> Result<(), Diagnostic> {
    let mut seen = HashMap::new();
    for StoredField { name, .. } in fields {
        if let Some(first) = seen.insert(name.to_lowercase(), name) {
            let message = format!("`{first}` and `{name}` are one name to readers of Parquet such as Spark");
            return Err(invalid(message).with_hint("leave one out, or write tag: before one that stands for a tag"));
        }
    }
    Ok(())
}

/// One column after the other, so that only one encoder's buffers are in memory.
fn encode(batch: &Batch, factory: &ArrowRowGroupWriterFactory) -> ParquetResult<Vec<ArrowColumnChunk>> {
    // The group's number matters only to encryption.
    let writers = factory.create_column_writers(0)?.into_iter().zip(&batch.stored.fields).enumerate();
    let columns = writers.map(|(index, (mut writer, field))| {
        let field = field.to_arrow();
        for array in batch.arrow_arrays(index, ARRAY_BYTES) {
            compute_leaves(&field, &array?)?.iter().try_for_each(|leaf| writer.write(leaf))?;
        }
        writer.close()
    });
    columns.collect()
}

fn append(columns: Vec<ArrowColumnChunk>, file: &mut FileWriter) -> ParquetResult<()> {
    let mut group = file.next_row_group()?;
    columns.into_iter().try_for_each(|column| column.append_to_row_group(&mut group))?;
    group.close().map(drop)
}

fn failure(error: ParquetError) -> Diagnostic {
    Diagnostic::new(Code::Io, error)
}
