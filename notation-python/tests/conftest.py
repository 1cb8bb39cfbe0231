import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# A background job ignores Ctrl-C, and the tests that send it would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_a_folder_with_games(tmp_path, monkeypatch):
    shutil.copy(ROOT / "examples" / "games.pgn", tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def with_a_fake_stockfish(tmp_path_factory):
    program = tmp_path_factory.mktemp("bin") / "stockfish"
    program.write_text(f"#!/bin/sh\nexec '{sys.executable}' '{Path(__file__).with_name('fake_engine.py')}'\n")
    program.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(program.parent), prepend=os.pathsep)
        yield


@pytest.fixture
def sample():
    """The three games of examples/games.pgn, which have 49 moves."""
    return (ROOT / "examples" / "games.pgn").read_bytes()


@pytest.fixture
def broken():
    """Three games, of which the second has an illegal move."""
    return b"".join(b'[White "%s"]\n\n1. %s *\n\n' % game for game in [(b"A", b"e4"), (b"B", b"e5"), (b"C", b"d4")])
