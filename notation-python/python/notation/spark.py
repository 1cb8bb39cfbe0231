"""A data source for Spark 4: `spark.read.format("pgn").load(path)`.

Spark finds it through the module `pyspark_notation`, wherever this package is installed.
"""

from __future__ import annotations

import inspect
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_type_hints
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pyarrow
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType

from . import _native
from ._options import TableOptions
from ._problems import QueryError
from ._reading import Scan

__all__ = ["PgnDataSource"]

SHARD_BYTES = 128 << 20
# Games are numbered within their shard, so this column tells them apart.
SHARD = "shard"
# Spark gives every option as text, which all keywords take but these.
FLAGS = {name for name, kind in get_type_hints(TableOptions).items() if kind == bool | None}
TRUTHS = {"true": True, "false": False}


@dataclass
class _Shard(InputPartition):
    path: str
    number: int
    count: int


class PgnDataSource(DataSource):
    """Reads a file or a folder, with one partition for each shard of each file.

    Its options are the keywords of `notation.read`, and `shards`: how many each file is cut into.
    """

    @classmethod
    def name(cls) -> str:
        return "pgn"

    def schema(self) -> StructType:
        path, options, has_shard, _ = self._settings()
        fields = [field.with_type(_spark_type(field.type)) for field in pyarrow.schema(Scan(path, options))]
        schema = from_arrow_schema(pyarrow.schema(fields))
        return schema.add(SHARD, "long") if has_shard else schema

    def reader(self, schema: StructType) -> DataSourceReader:
        path, options, _, shards = self._settings()
        whole = _native.Batches(path, options)
        if unknown := set(schema.names) - {*whole.no_rows().names(), SHARD}:
            raise QueryError(f"the schema has {', '.join(sorted(unknown))}, which the option `columns` does not name")
        partitions = []
        for file in whole.reporter.paths:
            count = (shards or -(-os.path.getsize(file) // SHARD_BYTES) or 1) if _native.can_shard(file) else 1
            partitions += [_Shard(file, number, count) for number in range(1, count + 1)]
        return _Reader(partitions, options, whole.columns, _arrow_schema(schema))

    def _settings(self) -> tuple[str, dict[str, Any], bool, int | None]:
        """The path, the keywords, whether the table has the column `shard`, and the number of shards."""
        # Spark runs a task on each core already.
        options: dict[str, Any] = {"threads": 1}
        for name, text in self.options.items():
            if name in ("limit", "skip", "shard"):
                raise QueryError(f"`{name}` would hold for each partition; use the option `shards`, or Spark's limit()")
            try:
                options[name] = TRUTHS[text.lower()] if name in FLAGS else int(text) if name == "shards" else text
            except (KeyError, ValueError):
                raise QueryError(f"the option `{name}` cannot be {text!r}") from None
        path, shards = _local_path(options.pop("path", None)), options.pop("shards", None)
        if shards is not None and shards < 1:
            raise QueryError("the option `shards` is at least 1")
        names = [name.strip() for name in options.pop("columns", "").split(",") if name.strip()]
        options["columns"] = [name for name in names if name != SHARD] or None
        return path, options, not names or SHARD in names, shards


def _local_path(path: str | None) -> str:
    if path is None:
        raise QueryError("give load() one file or one folder")
    if path.startswith("file:"):
        return url2pathname(urlsplit(path).path)
    if "://" in path:
        raise QueryError(f"{path} is not a local path: every executor must have the file under the same path")
    return os.path.abspath(path)


def _arrow_schema(schema: StructType) -> pyarrow.Schema:
    """Spark 4.0 and 4.1 give times in UTC by themselves, and have no keyword for it. Later versions need one."""
    zone: dict[str, Any] = {"timezone": "UTC"} if "timezone" in inspect.signature(to_arrow_schema).parameters else {}
    return to_arrow_schema(schema, **zone)


def _spark_type(arrow_type: pyarrow.DataType) -> pyarrow.DataType:
    """Spark has neither lists of a fixed size nor unsigned numbers, which `squares_before` is."""
    return pyarrow.list_(pyarrow.int8()) if pyarrow.types.is_fixed_size_list(arrow_type) else arrow_type


@dataclass
class _Reader(DataSourceReader):
    shards: list[_Shard]
    options: dict[str, Any]
    columns: list[str]
    schema: pyarrow.Schema

    def partitions(self) -> list[_Shard]:
        return self.shards

    def read(self, partition: InputPartition) -> Iterator[pyarrow.RecordBatch]:
        assert isinstance(partition, _Shard)
        shard = (partition.number, partition.count) if partition.count > 1 else None
        for batch in Scan(partition.path, {**self.options, "shard": shard})._batches(columns=self.columns):
            table = batch.to_arrow().append_column(SHARD, pyarrow.repeat(partition.number, len(batch)))
            yield from table.select(self.schema.names).cast(self.schema).to_batches()
