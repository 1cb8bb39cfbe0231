"""Streams positions and the moves played in them, for training a network. Each worker reads a shard of the file."""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import notation
import numpy
from numpy.typing import NDArray

# All positions of a game, and of its copies, fall on one side of the split.
SPLITS = {"train": "game_bucket < 90", "test": "game_bucket >= 90"}

# Planes of shape (n, 12, 8, 8), whether White is to move, and the index of the move.
Batch = tuple[NDArray[numpy.uint8], NDArray[numpy.bool_], NDArray[numpy.int64]]


def batches(
    path: Path, split: str, worker: int = 0, workers: int = 1, size: int = 1024, seed: int = 0
) -> Iterator[Batch]:
    """One worker's share of a split. With several workers, the file must be plain or pzstd."""
    chance = numpy.random.default_rng([seed, worker])
    tables = notation.scan(
        path,
        ["squares_before", "side", "policy_index"],
        per="move",
        # A null move or a drop has no index.
        where=[SPLITS[split], "policy_index >= 0"],
        shard=(worker + 1, workers) if workers > 1 else None,
        threads=1,
    )
    for table in tables:
        squares, moves = table.to_numpy("squares_before"), table.to_numpy("policy_index")
        is_white = table.to_numpy("side") == "white"
        # A table holds hundreds of games, so shuffling within it mixes them.
        order = chance.permutation(len(table))
        for start in range(0, len(order), size):
            rows = order[start : start + size]
            yield notation.planes(squares[rows]), is_white[rows], moves[rows]


def count_moves(path: Path, split: str, workers: int, worker: int) -> NDArray[numpy.int64]:
    """Stands where the training would be."""
    counts = numpy.zeros(len(notation.POLICY_MOVES), numpy.int64)
    for _planes, _is_white, moves in batches(path, split, worker, workers):
        counts += numpy.bincount(moves, minlength=len(counts))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    with ProcessPoolExecutor(args.workers) as pool:
        for split in SPLITS:
            shares = pool.map(partial(count_moves, args.dump, split, args.workers), range(args.workers))
            counts = numpy.sum(list(shares), axis=0)
            commonest = f", most often {notation.POLICY_MOVES[counts.argmax()]}" if counts.any() else ""
            print(f"{split}: {counts.sum()} moves{commonest}")


if __name__ == "__main__":
    main()
