"""A game that is read into Python and written again says all that it said."""

import subprocess
import sys

import notation
import pytest


@pytest.mark.filterwarnings("ignore::notation.NotationWarning")
def test_both_values_of_a_tag_and_both_results_are_written() -> None:
    game = notation.parse('[Annotator "Ash"]\n[Annotator "Elm"]\n[Result "1-0"]\n\n1. e4 0-1')
    assert str(game).endswith('[Result "1-0"]\n[Annotator "Ash"]\n[Annotator "Elm"]\n\n1. e4 0-1')


@pytest.mark.filterwarnings("ignore::notation.NotationWarning")
def test_only_the_last_game_of_an_input_is_cut_off() -> None:
    short = b'[Result "1-0"]\n[PlyCount "40"]\n\n1. e4 e5\n\n'
    [game] = notation.games(short * 2, errors="ignore")
    assert str(game).endswith("1. e4 e5 1-0")


def test_a_deep_game_fits_a_small_stack() -> None:
    script = """
import concurrent.futures, threading, notation
text = "1. e4 " + "(1. d4 " * 255 + ")" * 255 + " *"
threading.stack_size(128 << 10)
written = concurrent.futures.ThreadPoolExecutor().submit(lambda: notation.parse(text).to_pgn(move_style="long"))
assert written.result().count("(") == 255
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
