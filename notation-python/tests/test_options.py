"""The keywords, held against the command's flags."""

import json
from functools import partial
from pathlib import Path

import notation
import pytest
from notation._options import TableOptions, WriteOptions
from support import command, command_rows, rows


@pytest.mark.parametrize(
    ("call", "declared"), [(notation.read, TableOptions), (partial(notation.write, destination="o.pgn"), WriteOptions)]
)
def test_rust_takes_exactly_the_declared_keywords(call, declared):
    with pytest.raises(TypeError, match="the keywords are") as raised:
        call("games.pgn", zzz=1)
    taken = str(raised.value).partition("the keywords are ")[2].split(", ")
    assert set(taken) == {*declared.__annotations__, "columns", *(["output"] if declared is WriteOptions else [])} - {
        "errors",
        "progress",
    }
    assert len(call("games.pgn", **dict.fromkeys(declared.__annotations__))) == len(call("games.pgn"))


@pytest.mark.parametrize(
    "options",
    [
        {"where": "min_elo >= 2200"},
        {"where": ["plies > 13", "result == '0-1'"]},
        {"player": ["Birch"]},
        {"white": "Ash"},
        {"black": "Ash"},
        {"player": "Ash", "invert": True},
        {"sample": 0.5, "seed": 3},
        {"skip": 1, "limit": 1},
        {"position": "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1"},
        {"pattern": "*/*/*/*/*/*/*/??????n?"},
        {"material": "KQRRBBNNP*-KRRBBNNP*", "either_color": True},
        {"line": "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Bg5", "variations": True},
        {"shard": "2/2", "threads": 2},
    ],
)
def test_a_selection_is_the_command_s(options):
    flags = []
    for name, value in options.items():
        for one in value if isinstance(value, list) else [value]:
            flags += [f"--{name.replace('_', '-')}", *([] if one is True else [one])]
    expected = command_rows("games.pgn", "--columns", "game,white", *flags)
    assert rows(notation.read("games.pgn", "game,white", **options)) == expected
    assert 0 < len(expected) < 3


def test_each_column_is_the_command_s():
    Path("book.tsv").write_text("eco\tname\tpgn\nB20\tSicilian\t1. e4 c5\n")
    Path("mine.pgn").write_text("1. e4 c5 2. c3 *")
    needs = {"openings": "book.tsv", "repertoire": "mine.pgn", "reference": "mine.pgn", "line": "1. e4"}
    flags = [word for name, value in needs.items() for word in (f"--{name}", value)]
    listed = [json.loads(line) for line in command("columns", "--json").stdout.splitlines()]
    for per in ("game", "move", "player"):
        columns = [column for column in listed if column["per"] == per]
        names = [column["name"] for column in columns]
        table = notation.read("games.pgn", names, per=per, errors="ignore", **needs)
        expected = command_rows("games.pgn", "--per", per, "--columns", ",".join(names), *flags)
        for column in columns:
            name = column["name"]
            values = table.to_list(f"{name}_text" if column["type"] == "date" else name)
            if column["type"] == "object":
                values = [json.loads(text) for text in values]
            assert values == [row[name] for row in expected], name
            assert table.to_list(name) == table.to_arrow()[name].to_pylist() == table.to_polars()[name].to_list()
            assert len(table.to_numpy(name)) == len(table.to_pandas()[name]) == len(expected)


def test_the_options_of_reading():
    assert len(notation.read(b"1. e4 e5 2. Ke3 *", "san", per="move", until_error=True, errors="ignore")) == 2
    assert " - " in notation.read(b"1. e4 *", "final_fen", en_passant="legal").to_list("final_fen")[0]
    assert (
        notation.read(b"1. e4 e5 {[%eval 0.3]} *", "eval_cp", per="move", mover_evals=True).to_list("eval_cp")[1] == -30
    )
    assert notation.read('[White "Тал"] *'.encode("koi8-r"), "white", encoding="koi8-r").to_list("white") == ["Тал"]
    assert notation.read(b"1. Sf3 *", "moves", pieces="de").to_list("moves") == [["Nf3"]]
    assert len(notation.read("games.pgn", "game", max_game_size=500, errors="ignore")) == 2
    assert len(notation.read("games.pgn", "movetext", max_depth=0, errors="ignore")) == 1
    assert sum(len(notation.read("games.pgn", shard=(number, 3))) for number in (1, 2, 3)) == 3


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"wher": "rated"}, TypeError, "did you mean 'where'"),
        ({"where": "whte == 'Ash'"}, notation.QueryError, r"\^\^\^\^"),
        ({"columns": ["san"]}, notation.QueryError, 'per="move"'),
        ({"per": "ply"}, notation.QueryError, "game, move"),
        ({"limit": -1}, notation.QueryError, 'limit cannot be "-1"'),
        ({"limit": [3]}, TypeError, "limit"),
        ({"player": []}, notation.QueryError, "player is empty"),
        ({"player": [1]}, TypeError, "player"),
        ({"sample": 2}, notation.QueryError, "from 0 to 1"),
        ({"seed": 2}, notation.QueryError, "needs sample"),
        ({"shard": (0, 2)}, notation.QueryError, "K from 1 to N"),
        ({"position": "8/8"}, notation.QueryError, "position"),
        ({"max_depth": 10**6}, notation.QueryError, "at most 1000"),
        ({"errors": "skip"}, notation.QueryError, '"ignore"'),
        ({"from_": "xlsx"}, notation.QueryError, "parquet"),
        ({"openings": "nowhere.tsv"}, FileNotFoundError, "nowhere.tsv"),
    ],
)
def test_a_mistake_is_explained_at_the_call(options, error, words):
    with pytest.raises(error, match=words):
        notation.scan("games.pgn", **options)
