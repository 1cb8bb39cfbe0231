"""Runs both columns of the manual's table of calls."""

import io
import re

import chess.pgn
import notation
import pytest
from support import ROOT


def plain(value):
    """The same for a value of either library."""
    if hasattr(value, "mainline"):
        return [plain(value.board()), [str(move) for move in value.mainline_moves()]]
    return value.fen() if hasattr(value, "fen") else str(value)


def run(cell, namespace):
    name, expression = re.fullmatch(r"`(?:(\w+) = )?(.+)`", cell).groups()
    namespace[name] = eval(expression, namespace)
    return plain(namespace[name])


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning", "ignore::ResourceWarning")
def test_each_quicker_way_gives_the_same():
    page = (ROOT / "docs" / "from-python-chess.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+) \| (`.+`) \| (.+) \|$", page.split("\n## ")[1], re.MULTILINE)
    assert len(rows) == 3
    theirs, ours = {"chess": chess, "io": io}, {"notation": notation}
    for job, their_call, our_call in rows:
        assert run(our_call, ours) == run(their_call, theirs), job
