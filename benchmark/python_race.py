"""Times the Python package and its peers on one thread, and prints the ratios as a Markdown table.

docs/performance.md says how to install the peers. One that is missing is left out.
"""

import argparse
import importlib
import io
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import notation

FEWEST_ROUNDS = 3
PLIES = 4
TAGS = ["White", "Black", "Result", "WhiteElo", "BlackElo"]

# python-chess gets this share of the games, and its time is scaled up.
SLOW_SHARE = 0.02

BINDING = "rust_pgn_reader_python_binding"

# A job takes its library's module and the games. It gives a count of what it made.
Job = Callable[[Any, bytes], int]


@dataclass
class Row:
    name: str
    description: str
    ours: Job
    peers: dict[str, Job]
    reads_games: bool = True


def push_and_pop(board: Any, plies: int) -> int:
    if plies == 0:
        return 1
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += push_and_pop(board, plies - 1)
        board.pop()
    return leaves


def apply_and_undo(board: Any, plies: int) -> int:
    """The same for bulletchess."""
    if plies == 0:
        return 1
    leaves = 0
    for move in board.legal_moves():
        board.apply(move)
        leaves += apply_and_undo(board, plies - 1)
        board.undo()
    return leaves


def copy_and_move(board: Any, plies: int) -> int:
    """The same for rust-chess, which cannot take a move back."""
    if plies == 0:
        return 1
    leaves = 0
    for move in board.generate_legal_moves():
        leaves += copy_and_move(board.make_move_new(move, False), plies - 1)
    return leaves


def read(games: bytes, columns: list[str], **options: Any) -> notation.Table:
    return notation.read(games, columns, threads=1, errors="ignore", **options)


def bind(binding: Any, games: bytes) -> Any:
    texts = re.split(r"\n\n+(?=\[Event )", games.decode(errors="replace"))
    return binding.parse_games_from_strings(texts, num_threads=1)


def bind_tags(binding: Any, games: bytes) -> int:
    rows = [tags for chunk in bind(binding, games).chunks for tags in chunk.headers]
    return len(importlib.import_module("pandas").DataFrame(rows, columns=TAGS))


def each_game(pgn: Any, games: bytes) -> Iterator[Any]:
    text = io.StringIO(games.decode(errors="replace"))
    while (game := pgn.read_game(text)) is not None:
        yield game


def fen_loop(games: Iterator[Any]) -> int:
    fens = 0
    for game in games:
        board = game.board()
        for move in game.mainline_moves():
            board.push(move)
            fens += bool(board.fen())
    return fens


ROWS = [
    Row(
        "push-pop",
        f"`push` and `pop` over `legal_moves`, {PLIES} plies deep",
        lambda ours, _: push_and_pop(ours.Board(), PLIES),
        {
            "bulletchess": lambda peer, _: apply_and_undo(peer.Board(), PLIES),
            "rust_chess": lambda peer, _: copy_and_move(peer.Board(), PLIES),
        },
        reads_games=False,
    ),
    Row(
        "tags",
        "five tags to pandas",
        lambda _, games: len(read(games, [tag.lower() for tag in TAGS]).to_pandas()),
        {BINDING: bind_tags},
    ),
    Row(
        "uci",
        "`uci_moves` to Arrow",
        lambda _, games: len(read(games, ["uci_moves"]).to_arrow()),
        {BINDING: lambda peer, games: len([game.moves_uci() for game in bind(peer, games)])},
    ),
    Row(
        "squares",
        "`squares_before` to NumPy",
        lambda _, games: len(read(games, ["squares_before"], per="move").to_numpy("squares_before")),
        {BINDING: lambda peer, games: int(bind(peer, games).num_moves)},
    ),
    Row(
        "fen-table",
        "`fen_after` to pandas",
        lambda _, games: len(read(games, ["fen_after"], per="move").to_pandas()),
        {"chess.pgn": lambda peer, games: fen_loop(each_game(peer, games))},
    ),
    Row(
        "fen-loop",
        "a loop of `push` and `fen`",
        lambda ours, games: fen_loop(ours.games(games, threads=1, errors="ignore")),
        {"chess.pgn": lambda peer, games: fen_loop(each_game(peer, games))},
    ),
]


def whole_games(text: bytes, size: float) -> bytes:
    """The games in so many bytes of the text, which is repeated if it is too short."""
    repeated = (text + b"\n\n") * (int(size) // len(text) + 1)
    return repeated[: int(size)].rpartition(b"\n[Event ")[0]


def race(row: Row, games: bytes, seconds: float) -> dict[str, float]:
    """The ratio to each peer. The sides take turns, and each one's best round counts."""
    sides = {"notation": (row.ours, notation, games)}
    for name, job in row.peers.items():
        try:
            module = importlib.import_module(name)
        except ImportError:
            continue
        sides[name] = (job, module, whole_games(games, len(games) * SLOW_SHARE) if name == "chess.pgn" else games)
    best: dict[str, float] = {}
    start, rounds = time.perf_counter(), 0
    while rounds < FEWEST_ROUNDS or time.perf_counter() - start < seconds:
        counts = set()
        for name, (job, module, given) in sides.items():
            before = time.perf_counter()
            counts.add(job(module, given))
            spent = (time.perf_counter() - before) * len(games) / len(given)
            best[name] = min(spent, best.get(name, spent))
        if 0 in counts or not row.reads_games and len(counts) > 1:
            raise SystemExit(f"{row.name}: the sides counted {sorted(counts)}")
        rounds += 1
    return {name: spent / best["notation"] for name, spent in best.items() if name != "notation"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="plain PGN files")
    parser.add_argument("--only", nargs="+", metavar="ROW", choices=[row.name for row in ROWS])
    parser.add_argument("--megabytes", type=float, default=10, help="cuts or repeats each file to this size")
    parser.add_argument("--seconds", type=float, default=2, help="the least time that a row is raced for")
    settings = parser.parse_args()

    print("| row | job | file | peer | ratio |\n|---|---|---|---|---|")
    for row in (row for row in ROWS if not settings.only or row.name in settings.only):
        for path in settings.files if row.reads_games else settings.files[:1]:
            with path.open("rb") as file:
                games = whole_games(file.read(int(settings.megabytes * 1e6)), settings.megabytes * 1e6)
            for peer, ratio in race(row, games, settings.seconds).items():
                file_name = path.stem if row.reads_games else ""
                print(
                    f"| {row.name} | {row.description} | {file_name} | {peer} | {ratio:.{1 if ratio < 10 else 0}f}x |"
                )


if __name__ == "__main__":
    main()
