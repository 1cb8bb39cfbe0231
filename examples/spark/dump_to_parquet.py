"""Turns one PGN dump into Parquet parts, one Spark task a shard, and queries them."""

import argparse
import subprocess
import sys
from functools import partial
from pathlib import Path

from pyspark.sql import SparkSession

COLUMNS = "game,site,date,white,black,winner,min_elo,speed,eco,plies"

QUERY = """
    SELECT speed, count(*) AS games, round(avg(plies), 1) AS mean_plies,
           round(100 * count_if(winner = 'white') / count(*), 1) AS white_wins_percent
    FROM games GROUP BY speed ORDER BY games DESC
"""


def convert(dump: Path, folder: Path, shards: int, shard: int) -> str:
    """Writes one part, and gives the messages. A part appears whole or not at all, so Spark may retry."""
    # Games are numbered within their shard; this name makes the shard a column.
    part = folder / f"shard={shard}" / "part.parquet"
    part.parent.mkdir(exist_ok=True)
    command = ["notation", "convert", str(dump), "--shard", f"{shard}/{shards}", "--threads", "1"]
    command += ["--columns", COLUMNS, "--output", str(part)]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    # At 1, some input was broken and all the rest is in the part.
    if run.returncode not in (0, 1):
        raise RuntimeError(f"shard {shard} failed: {run.stderr}")
    return "".join(f"shard {shard}: {line}\n" for line in run.stderr.splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path, help="a plain or pzstd file that every executor can read")
    parser.add_argument("folder", type=Path, help="a new folder that every executor can write")
    parser.add_argument("--shards", type=int, default=8)
    args = parser.parse_args()
    dump, folder = args.dump.resolve(), args.folder.resolve()
    if folder.exists():
        parser.error(f"{folder} exists, and parts of an earlier run would be counted too")
    folder.mkdir(parents=True)

    spark = SparkSession.builder.appName("notation").getOrCreate()
    shards = spark.sparkContext.parallelize(range(1, args.shards + 1), args.shards)
    sys.stderr.writelines(shards.map(partial(convert, dump, folder, args.shards)).collect())

    spark.read.parquet(f"file://{folder}").createOrReplaceTempView("games")
    spark.sql(QUERY).show()
    spark.stop()


if __name__ == "__main__":
    main()
