"""Runs the command, and scripts that need a process of their own."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Only a hang takes this long.
TIMEOUT = 300


def command(*arguments, check=True):
    words = [sys.executable, "-m", "notation", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, check=check, timeout=TIMEOUT)


def command_rows(*arguments):
    return [json.loads(line) for line in command("convert", "--to", "jsonl", *arguments).stdout.splitlines()]


def script(text, *options):
    """Gives its output, and fails if it writes to standard error."""
    words = [sys.executable, *options, "-c", textwrap.dedent(text)]
    run = subprocess.run(words, capture_output=True, text=True, check=False, timeout=TIMEOUT)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.strip()


def rows(table):
    return [dict(zip(table.columns, row)) for row in zip(*map(table.to_list, table.columns))]
