import random
import re
import runpy
import subprocess
import sys
from collections import Counter
from pathlib import Path

import chess
import notation
import numpy
import pytest
from support import ROOT, TIMEOUT

EXAMPLE = ROOT / "examples" / "training_set.py"


@pytest.fixture
def dump():
    """150 games of 10 random moves."""
    chance, games = random.Random(1), []
    for number in range(150):
        board = chess.Board()
        while board.ply() < 10:
            board.push(chance.choice(list(board.legal_moves))) if not board.is_game_over() else board.reset()
        games.append(f'[Event "{number}"]\n\n{chess.Board().variation_san(board.move_stack)} *\n\n')
    Path("dump.pgn").write_text("".join(games))
    return Path("dump.pgn")


def test_planes_and_indexes_agree_with_the_fen_and_the_move():
    table = notation.read("games.pgn", "squares_before,fen_before,policy_index,uci", per="move")
    planes = notation.planes(table.to_numpy("squares_before"))
    assert (planes.shape, planes.dtype) == ((49, 12, 8, 8), "uint8")
    for position, fen in zip(planes, table.to_list("fen_before")):
        found = {8 * rank + file: "PNBRQKpnbrqk"[piece] for piece, rank, file in numpy.argwhere(position)}
        assert found == {square: piece.symbol() for square, piece in chess.Board(fen).piece_map().items()}
    assert [notation.POLICY_MOVES[index] for index in table.to_list("policy_index")] == table.to_list("uci")


def test_the_numbering_is_the_documented_one():
    moves = []
    for origin in chess.SQUARES:
        for target in chess.SQUARES:
            ranks = (chess.square_rank(origin), chess.square_rank(target))
            if chess.ray(origin, target) and origin != target or chess.BB_KNIGHT_ATTACKS[origin] >> target & 1:
                promotes = ranks in [(6, 7), (1, 0)] and chess.square_distance(origin, target) == 1
                moves += [chess.Move(origin, target).uci() + end for end in ["", *("nbrq" if promotes else "")]]
    assert tuple(moves) == notation.POLICY_MOVES


def test_planes_takes_one_position_or_none():
    assert notation.planes([0] * 64).shape == (12, 8, 8)
    none = notation.read("games.pgn", "squares_before", per="move", limit=0).to_numpy("squares_before")
    assert notation.planes(none).shape == (0, 12, 8, 8)


@pytest.mark.parametrize("squares", [[[0] * 63], [[13] * 64], [[-1] * 64], [[0.5] * 64]])
def test_planes_refuses_what_is_no_board(squares):
    with pytest.raises(ValueError, match="square"):
        notation.planes(squares)


def test_the_example_s_workers_and_splits_cover_each_move_once(dump):
    batches = runpy.run_path(str(EXAMPLE))["batches"]
    seen = {"train": Counter(), "test": Counter()}
    for split, counter in seen.items():
        for worker in range(3):
            for planes, _, moves in batches(dump, split, worker, 3, size=100):
                counter.update(zip(map(bytes, planes), moves))
    whole = notation.read(dump, "squares_before,policy_index", per="move")
    planes = notation.planes(whole.to_numpy("squares_before"))
    assert seen["train"] + seen["test"] == Counter(zip(map(bytes, planes), whole.to_list("policy_index")))
    assert 0 < seen["test"].total() < seen["train"].total() and seen["test"].total() % 10 == 0


def test_the_example_runs(dump):
    said = subprocess.run([sys.executable, EXAMPLE, dump], capture_output=True, text=True, check=True, timeout=TIMEOUT)
    assert sum(map(int, re.findall(r"(\d+) moves", said.stdout))) == 1500
