"""Times `notation analyse` beside the engine's own time and the usual python-chess script, at the same nodes.

    python benchmark/analysis.py games.pgn --notation target/release/notation

The engine's own time is that of the commands which `analyse` sent it, played back by a loop that does nothing but wait
for each answer. It includes the engine's start. Run it on a quiet machine with two cores or more; it takes a minute.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

# The last line of the answer to each command that has one.
ANSWERS = {b"uci": b"uciok", b"isready": b"readyok", b"go": b"bestmove"}

USUAL_SCRIPT = """
import sys
import chess.engine
import chess.pgn

path, program, nodes = sys.argv[1:]
with open(path) as games, chess.engine.SimpleEngine.popen_uci(program) as engine:
    while game := chess.pgn.read_game(games):
        board = game.board()
        for node in game.mainline():
            board.push(node.move)
            node.set_eval(engine.analyse(board, chess.engine.Limit(nodes=int(nodes)), game=game)["score"])
        print(game, end="\\n\\n")
"""


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)


def play_back(engine: str, commands: list[bytes]) -> None:
    with subprocess.Popen([engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        for command in commands:
            process.stdin.write(command)
            if answer := ANSWERS.get(command.split()[0]):
                process.stdin.flush()
                next(line for line in process.stdout if line.startswith(answer))


def seconds_on(cores: list[int], job: Callable[[], None]) -> float:
    """A child process inherits the cores."""
    os.sched_setaffinity(0, cores)
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pgn", type=Path, help="a file with games of 60 to 80 plies")
    parser.add_argument("--notation", default="notation")
    parser.add_argument("--engine", default=shutil.which("stockfish") or "/usr/games/stockfish")
    parser.add_argument("--games", type=int, default=4)
    parser.add_argument("--nodes", type=int, default=15_000)
    parser.add_argument("--rounds", type=int, default=2, help="the best time of each row counts")
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]

    with tempfile.TemporaryDirectory() as folder:
        picked, games, log, recorder = (Path(folder, name) for name in ("picked.pgn", "games.pgn", "log", "recorder"))
        selection = ["--where", "plies in 60..80", "--limit", options.games]
        run(options.notation, "-q", "filter", options.pgn, *selection, "-o", picked)
        run(options.notation, "-q", "fmt", picked, "--strip", "comments,variations", "-o", games)

        def analyse(engine: object, threads: int) -> None:
            run(options.notation, "-q", "analyse", games, "--engine", engine, "--nodes", options.nodes, "-j", threads)

        recorder.write_text(f"#!/bin/sh\ntee {shlex.quote(str(log))} | {shlex.quote(options.engine)}\n")
        recorder.chmod(0o755)
        analyse(recorder, 1)
        commands = log.read_bytes().splitlines(keepends=True)

        script = [sys.executable, "-c", USUAL_SCRIPT, games, options.engine, options.nodes]
        rows: dict[str, tuple[int, Callable[[], None]]] = {
            "the engine alone": (1, lambda: play_back(options.engine, commands)),
            "`notation analyse`, one core": (1, lambda: analyse(options.engine, 1)),
            "`notation analyse`, two cores": (2, lambda: analyse(options.engine, 2)),
            "the python-chess script": (1, lambda: run(*script)),
        }
        rounds = [[seconds_on(cores[:count], job) for count, job in rows.values()] for _ in range(options.rounds)]

    best = [min(times) for times in zip(*rounds, strict=True)]
    print(f"{sum(command.startswith(b'go ') for command in commands)} searches of {options.nodes:,} nodes\n")
    print("| | seconds | of the engine's own time |\n|---|---|---|")
    for name, seconds in zip(rows, best, strict=True):
        print(f"| {name} | {seconds:.2f} | {seconds / best[0]:.1%} |")


if __name__ == "__main__":
    main()
