import gzip
import io
from pathlib import Path

import chess.pgn
import notation
import pytest
from support import rows

WHITES = ["Ash, Mira", "Birch, Tom", "Cedar, Ana"]


def whites(source, **options):
    return notation.read(source, "white", **options).to_list("white")


def test_each_kind_of_source_gives_the_same_games(sample):
    Path("folder").mkdir()
    Path("folder/games.pgn.gz").write_bytes(gzip.compress(sample))
    with open("games.pgn", "rb") as binary, open("games.pgn", encoding="utf-8") as text:
        paths = ["games.pgn", Path("games.pgn"), "folder", Path("folder").glob("*.gz")]
        memory = [sample, bytearray(sample), memoryview(sample), gzip.compress(sample)]
        files = [binary, text, io.BytesIO(gzip.compress(sample)), io.StringIO(sample.decode())]
        for source in [*paths, *memory, *files, notation.read(sample)]:
            assert whites(source) == WHITES, source


def test_a_list_is_read_in_order_and_names_its_files(sample):
    table = notation.read(["games.pgn", sample, io.BytesIO(sample)])
    assert table.to_list("file") == ["games.pgn"] * 3 + ["<bytes>"] * 3 + ["<stream>"] * 3


@pytest.mark.parametrize("threads", [1, 3])
def test_a_stream_may_give_few_bytes_at_a_time(sample, threads):
    class Slow(io.BytesIO):
        def read(self, size):
            return super().read(7)

    assert rows(notation.read(Slow(sample), threads=threads)) == rows(notation.read(sample))


def test_games_of_python_chess_are_a_source():
    with open("games.pgn", encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert (whites(games), whites(iter(games)), whites(games[0])) == (WHITES, WHITES, WHITES[:1])
    with pytest.raises(TypeError, match="only games"):
        whites([games[0], "games.pgn"])


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl.gz", "t.parquet"])
def test_a_table_is_a_source(name):
    notation.write("games.pgn", name)
    for source in (name, Path(name).read_bytes(), io.BytesIO(Path(name).read_bytes())):
        assert whites(source, where="plies > 13") == WHITES[1:]
    with pytest.raises(ValueError, match="shard= needs PGN"):
        whites(name, shard="1/2")


def test_from_names_the_format():
    assert whites(b"moves,white\ne4,Ash\n", from_="csv") == ["Ash"]


def test_text_is_not_decoded_twice():
    assert whites(io.StringIO('[White "Müller"] *')) == ["Müller"]
    with pytest.raises(ValueError, match="encoding= is for bytes"):
        whites(io.StringIO('[White "Müller"] *'), encoding="latin1")


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        ("nowhere.pgn", FileNotFoundError, "nowhere.pgn"),
        ('[White "Ash"]\n\n1. e4 *', FileNotFoundError, "io.StringIO"),
        (7, TypeError, "not int"),
        (["games.pgn", None], TypeError, "not NoneType"),
        ([], ValueError, "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), notation.NotationError, "PNG|PGN"),
    ],
)
def test_what_is_no_source_is_refused(source, error, words):
    with pytest.raises(error, match=words):
        notation.read(source)


def test_a_file_object_is_not_read_twice_in_silence(sample):
    scan = notation.scan(io.BytesIO(sample))
    assert len(next(iter(scan))) == 3
    with pytest.raises(ValueError, match="read already"):
        list(scan)
