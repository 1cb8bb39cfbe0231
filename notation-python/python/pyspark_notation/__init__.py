"""Spark registers the `DefaultSource` of each installed module whose name begins with `pyspark_`."""

from importlib.util import find_spec

# Spark imports this for every job, and a job that reads no games must not fail for the lack of pyarrow.
if find_spec("pyarrow"):
    from notation.spark import PgnDataSource as DefaultSource

    __all__ = ["DefaultSource"]
