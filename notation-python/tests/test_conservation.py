"""Mutated games go through every command that writes games. Each tag, move and note comes out, or an error names its game.

Every mutation adds a word that occurs nowhere else, so the search for it needs no parser. Moves are read by python-chess.
"""

import io
import os
import random
import re
from pathlib import Path

import chess.pgn
import notation
import pytest
from support import ROOT, command

ROUNDS = int(os.environ.get("NOTATION_ROUNDS", "3"))
# Any PGN files in UTF-8, with `os.pathsep` between them.
FILES = os.environ.get("NOTATION_GAMES", str(ROOT / "examples/games.pgn")).split(os.pathsep)
GAMES_IN_A_ROUND = 12

NOTES = [
    lambda tags, moves, word: (f'{tags}\n[Note{word} "{word}"]', moves),
    lambda tags, moves, word: (f'[Annotator "{word}a"]\n{tags}\n[Annotator "{word}b"]', moves),
    lambda tags, moves, word: (tags.replace("\n[Round ", f"\n; {word}\n[Round ", 1), moves),
    lambda tags, moves, word: (tags, f"{{{word}}}\n{moves}"),
    lambda tags, moves, word: (tags, f"% {word}\n{moves}"),
    lambda tags, moves, word: (tags, re.sub(r"\s2\.(?![^{]*})", f" ; {word}\n2.", moves, count=1)),
    lambda tags, moves, word: (tags, re.sub(r"\s3\.(?![^{]*})", f" $14 {{{word} [%own 1]}} 3.", moves, count=1)),
    lambda tags, moves, word: (tags, re.sub(r"^(1\. ?\S+)", rf"\1 (1. h3 {{{word}}} h6)", moves)),
    lambda tags, moves, word: (tags, f"{moves} {{{word}}}"),
]
DAMAGE = [
    lambda tags, moves, word: (tags, re.sub(r"\s2\.(?![^{]*})", f" Kh5 {{{word}}} 2.", moves, count=1)),
    lambda tags, moves, word: (tags, f"{{{word} {moves.replace('}', '')}"),
    lambda tags, moves, word: (f'{tags}\n[Variant "Marseillais"]', f"1. e4 e5, d5 {{{word}}} *"),
    lambda tags, moves, word: (f'{tags}\n[Variant "Bughouse"]', f"1A. e4 1a. e5 {{{word}}} *"),
    lambda tags, moves, word: (f'{tags}\n[Torn "{word}', moves),
]
WORD = re.compile(r"zq\d+x\d+z[ab]?")
BETWEEN = re.compile(r"between\d+x")


def real_games():
    texts = (Path(file).read_text("utf-8-sig") for file in FILES)
    games = [game.strip() for text in texts for game in re.split(r"\n\n(?=\[Event )", text)]
    return [game.split("\n\n", 1) for game in games if "[FEN" not in game and "\n\n" in game]


def lines_of(text):
    """Every line of moves in the text, with each of its beginnings."""
    lines = set()
    # Game by game, since in python-chess a comment that is never closed takes the next game with it.
    for part in re.split(r"\n\s*\n(?=\[\w+ )", text):
        nodes = [(chess.pgn.read_game(io.StringIO(part)) or chess.pgn.Game(), "")]
        while nodes:
            node, line = nodes.pop()
            lines.add(line)
            nodes += [(child, line + child.move.uci()) for child in node.variations]
    return lines


def mutated(seed):
    """The file, and for each of its games its text and the lines that it has if it is sound."""
    chance, pool, text, games = random.Random(seed), real_games(), "", []
    original = chance.choice(pool)
    for number in range(1, GAMES_IN_A_ROUND + 1):
        # Some are copies of the game before, with other notes.
        tags, moves = original = original if chance.random() < 0.3 else chance.choice(pool)
        lines, changes = lines_of(moves), chance.sample(NOTES, 3)
        if chance.random() < 0.25:
            lines, changes = set(), [*changes, chance.choice(DAMAGE)]
        for index, change in enumerate(changes):
            tags, moves = change(tags, moves, f"zq{number}x{index}z")
        games.append((f"{tags}\n\n{moves}\n\n", lines))
        text += games[-1][0]
        # After a damaged game, text may belong to it.
        if lines and chance.random() < 0.3:
            text += f"{chance.choice(['% ', 'Round report ', ''])}between{number}x\n\n"
    return text.replace("\n", chance.choice(["\n", "\r\n"])), games


def read_all(name):
    files = sorted(Path(name).iterdir()) if Path(name).is_dir() else [Path(name)]
    return "".join(file.read_text("utf-8") for file in files)


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize(
    ("name", "output", "options"),
    [
        ("fmt", "out.pgn", {}),
        ("fmt", "in.pgn", {"width": 0}),
        ("filter", "out.pgn", {}),
        ("sort", "in.pgn", {"by": "plies"}),
        ("split", "out", {"by": "white"}),
        ("dedupe", "out.pgn", {}),
        ("dedupe", "in.pgn", {}),
        ("merge", "out.pgn", {}),
        ("unmerge", "out.pgn", {}),
        ("convert", "out.pgn", {}),
        ("convert", "out.jsonl", {}),
    ],
)
def test_a_command_keeps_everything_or_names_the_game(name, output, options, seed, monkeypatch):
    text, games = mutated(seed)
    for front_end in ("shell", "python"):
        Path(front_end).mkdir()
        Path(front_end, "in.pgn").write_bytes(text.encode())
    monkeypatch.chdir("shell")
    run = command(name, "in.pgn", "-o", output, *(f"--{key}={value}" for key, value in options.items()), check=False)
    if run.returncode == 2 and output == "in.pgn" and b"never closed" in run.stderr:
        # Text that lands behind an open comment would join that game, so the proof leaves the file alone.
        assert Path(output).read_bytes() == text.encode()
        return
    assert run.returncode in (0, 1), run.stderr
    written, named = read_all(output), re.findall(r"^error: .*\(game (\d+)", run.stderr.decode(), re.MULTILINE)
    monkeypatch.chdir("../python")
    getattr(notation, name)("in.pgn", output, errors="ignore", **options)
    assert read_all(output) == written

    if output.endswith(".jsonl"):
        assert notation.write(output, "back.pgn", errors="ignore") == []
        written = read_all("back.pgn")
    else:
        assert set(BETWEEN.findall(text)) <= set(BETWEEN.findall(written))
    assert_kept(games, written, set(map(int, named)), may_pick_one_value=name == "dedupe")


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_game_objects_keep_everything_or_name_the_game(seed):
    text, games = mutated(seed)
    with notation.games(text.encode(), errors="ignore") as objects:
        notation.write(list(objects), "out.pgn", errors="ignore")
    assert_kept(games, read_all("out.pgn"), {found.game for found in objects.problems if found.severity == "error"})


def assert_kept(games, written, named, may_pick_one_value=False):
    words, lines = set(WORD.findall(written)), lines_of(re.sub(r"^[%;].*\n", "", written, flags=re.MULTILINE))
    for number, (game, own_lines) in enumerate(games, 1):
        if number in named:
            assert not own_lines, f"game {number} is sound"
            continue
        # Where two copies have one tag, the kept game's value stands.
        own_words = {word for word in WORD.findall(game) if word.endswith("z") or not may_pick_one_value}
        assert own_words <= words, game
        assert own_lines <= lines, game
