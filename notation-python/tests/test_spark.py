"""The data source: alone, and on a cluster of two executors."""

import gzip
import re
import sys
from pathlib import Path

import notation
import pyarrow
import pytest
from notation.spark import PgnDataSource
from pyspark.sql import SparkSession
from support import ROOT, rows


def partitions(**options):
    source = PgnDataSource(options)
    reader = source.reader(source.schema())
    return [pyarrow.Table.from_batches(reader.read(part), reader.schema) for part in reader.partitions()]


def test_each_file_that_can_be_is_cut_into_shards(sample):
    Path("whole.pgn.gz").write_bytes(gzip.compress(sample))
    parts = partitions(path=".", shards="3")
    assert len(parts) == 4
    table = pyarrow.concat_tables(parts)
    assert table["white"].to_pylist() == notation.read(".").to_list("white")
    assert len(set(zip(*(table[name].to_pylist() for name in ("file", "shard", "game"))))) == 6


def test_options_are_read_from_text():
    (part,) = partitions(path=Path("games.pgn").resolve().as_uri(), columns="black", white="Ash", invert="True")
    assert part.to_pydict() == {"black": ["Cedar, Ana", "Ash, Mira"]}


@pytest.mark.parametrize(
    ("options", "words"),
    [({"limit": "1"}, "each partition"), ({"invert": "yes"}, "cannot be"), ({"path": "s3://a/b.pgn"}, "local path")],
)
def test_what_would_mislead_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        partitions(**{"path": "games.pgn", **options})


@pytest.mark.spark
def test_two_executors_read_a_dump(sample, monkeypatch):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    Path("dump.pgn").write_bytes(sample * 40)
    notation.write("dump.pgn", "dump.pgn.zst")
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.shuffle.partitions": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
    }
    with SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate() as spark:
        columns = "white,date,white_elo,has_clocks,clocks,uci,clock,squares_before"
        moves = spark.read.format("pgn").load("dump.pgn", columns=columns, per="move", shards=6)
        found = moves.selectExpr("*", "spark_partition_id() AS part").collect()
        assert {row.part for row in found} == set(range(6))
        expected = rows(notation.read("dump.pgn", columns, per="move"))
        assert [{name: row[name] for name in moves.columns} for row in found] == expected

        status = spark.sparkContext._jsc.sc().statusStore().executorList(True)
        executors = [status.apply(index) for index in range(status.size())]
        assert len([executor for executor in executors if executor.id() != "driver" and executor.totalTasks()]) == 2

        page = (ROOT / "docs" / "dumps.md").read_text("utf-8")
        exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {"spark": spark})  # noqa: S102
        assert spark.read.parquet("games.parquet").count() == 80
