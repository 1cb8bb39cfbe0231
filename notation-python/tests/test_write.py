import bz2
import datetime
import io
import os
from pathlib import Path

import duckdb
import notation
import pandas
import polars
import pyarrow
import pytest
from support import command


def written(source, **options):
    text = io.StringIO()
    notation.write(source, text, **options)
    return text.getvalue()


@pytest.mark.parametrize(
    "name", ["o.pgn", "o.pgn.zst", "o.csv.gz", "o.tsv.bz2", "o.json", "o.jsonl", "o.epd", "o.html"]
)
def test_a_file_is_the_command_s(name):
    notation.write("games.pgn", name, where="plies > 13")
    command("convert", "games.pgn", "--where", "plies > 13", "-o", f"their-{name}")
    assert Path(name).read_bytes() == Path(f"their-{name}").read_bytes()


def test_the_options_of_csv():
    game = b'[White "=1+1"] *'
    assert written(game, to="csv", columns="white", errors="ignore") == "white\n'=1+1\n"
    assert written(game, to="csv", columns="white", no_header=True, raw_cells=True) == "=1+1\n"


def test_parquet_holds_what_read_gives():
    notation.write("games.pgn", "moves.parquet", "ply,san,clock", per="move")
    assert polars.read_parquet("moves.parquet").equals(
        notation.read("games.pgn", "ply,san,clock", per="move").to_polars()
    )


def test_a_frame_of_any_library_gives_the_games_back():
    columns = "event,site,date,round,white,black,result,white_elo,black_elo,eco,time_control,movetext"
    table = notation.read("games.pgn", columns)
    pandas_frame = table.to_pandas().astype({"white": "category"}).set_axis([5, 3, 9])
    polars_frame = table.to_polars().cast({"black": polars.Categorical})
    for frame in (table, pandas_frame, polars_frame, table.to_arrow(), duckdb.from_arrow(table.to_arrow())):
        assert written(frame) == written("games.pgn"), type(frame)


def test_a_long_frame_is_written_whole():
    frame = pyarrow.table({"round": range(1, 20_001), "moves": [["e4"]] * 20_000})
    assert notation.read(frame, "round").to_list("round") == [str(number) for number in range(1, 20_001)]


@pytest.mark.parametrize("kind", [pyarrow.date32(), pyarrow.date64(), *map(pyarrow.timestamp, ["s", "ms", "us", "ns"])])
def test_a_date_of_any_type_is_a_date(kind):
    dates = pyarrow.array([datetime.date(2024, 3, 5)]).cast(kind)
    assert '[Date "2024.03.05"]' in written(pyarrow.table({"date": dates}))


def test_durations_and_time_zones_keep_their_meaning():
    frame = {"moves": [["e4"]], "clocks": [[datetime.timedelta(minutes=3)]]}
    assert "[%clk 0:03:00]" in written(pyarrow.table(frame))
    dates = pandas.to_datetime(["2024-03-05"]).tz_localize("Europe/Oslo")
    assert '[Date "2024.03.05"]' in written(pandas.DataFrame({"date": dates}))


def test_a_broken_row_costs_no_other():
    frame = pandas.DataFrame({"white": ["A", "B", "C"], "moves": ["e4", "e5", "d4"]})
    with pytest.warns(notation.NotationWarning, match="e5"):
        problems = notation.write(frame, "out.pgn")
    assert [problem.game for problem in problems] == [2]
    assert notation.read("out.pgn").to_list("white") == ["A", "C"]


def test_no_games_are_an_empty_file():
    assert written([]) == written(notation.read("games.pgn", limit=0)) == ""


def test_a_failure_leaves_the_old_file_and_no_other(broken):
    Path("out.pgn").write_text("old")
    with pytest.raises(ValueError, match="e5"):
        notation.write(broken, "out.pgn", errors="raise")
    assert (Path("out.pgn").read_text(), sorted(os.listdir())) == ("old", ["games.pgn", "out.pgn"])


def test_an_input_is_never_replaced(sample):
    with open("games.pgn", "rb") as file:
        for source in ("games.pgn", ".", file, notation.scan("games.pgn")):
            with pytest.raises(ValueError, match="one of the inputs|has been read"):
                notation.write(source, "./games.pgn", limit=1)
    with pytest.raises(ValueError, match="one of the inputs|has been read"):
        notation.write((game for game in notation.games("games.pgn") if game.headers["Result"] != "1-0"), "games.pgn")
    assert Path("games.pgn").read_bytes() == sample


@pytest.mark.parametrize(
    "part",
    [
        lambda: list(notation.games("games.pgn", limit=2)),
        lambda: notation.read("games.pgn").to_pandas(),
        lambda: [notation.parse(game.to_pgn(strip=["nags", "clocks"])) for game in notation.games("games.pgn")],
        lambda: (game for game in notation.games("games.pgn") if "Nothing" in game.headers),
    ],
)
def test_a_file_that_has_been_read_loses_nothing_unless_that_is_asked_for(part, sample):
    with pytest.raises(notation.QueryError, match="would be lost.*overwrite="):
        notation.write(part(), "games.pgn")
    assert Path("games.pgn").read_bytes() == sample
    notation.write(part(), "games.pgn", overwrite=True)
    assert Path("games.pgn").read_bytes() != sample


def test_games_with_additions_replace_their_file_which_stays_guarded():
    games = list(notation.games("games.pgn"))
    for game in games:
        game.headers["Checked"] = "yes"
        game.end().comment += " checked"
    notation.write([*reversed(games), notation.parse("1. f4 *")], "games.pgn")
    assert notation.read("games.pgn", "checked").to_list("checked") == ["yes", "yes", "yes", None]
    with pytest.raises(notation.QueryError, match="game 4"):
        notation.write(games, "games.pgn")


def test_a_file_of_our_own_making_is_replaced_unless_a_loop_is_reading_it():
    for limit in (3, 2):
        notation.write("games.pgn", "out.pgn", limit=limit)
        assert notation.count("out.pgn") == limit
    with notation.games("out.pgn") as games, pytest.raises(notation.QueryError, match="would be lost"):
        notation.write(next(games), "out.pgn")


def test_a_table_that_has_been_read_is_not_replaced():
    Path("mine.csv").write_text("white,moves\nAsh,e4\n")
    assert notation.count("mine.csv") == 1
    with pytest.raises(notation.QueryError, match="has been read"):
        notation.write("games.pgn", "mine.csv")


def test_the_options_of_a_page():
    page = written("games.pgn", to="html", title="Round one", move_style="uci")
    assert "Round one" in page and "g1f3" in page


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_a_link_and_a_mode_are_kept():
    Path("real.pgn").touch(0o640)
    Path("link.pgn").symlink_to("real.pgn")
    notation.write("games.pgn", "link.pgn")
    assert Path("link.pgn").is_symlink() and Path("real.pgn").stat().st_mode & 0o777 == 0o640
    assert len(notation.read("real.pgn")) == 3


def test_a_file_with_no_buffer_gets_every_byte():
    class Narrow(io.RawIOBase):
        data = b""

        def write(self, data):
            self.data += data[:100]
            return min(len(data), 100)

    notation.write("games.pgn", file := Narrow())
    assert file.data.decode() == written("games.pgn")


@pytest.mark.parametrize(
    ("destination", "options", "error", "words"),
    [
        ("out.txt", {}, ValueError, "pass to="),
        ("out.pgn.zip", {"to": "pgn"}, ValueError, ".zst"),
        ("out.parquet.gz", {}, ValueError, "compressed inside"),
        ("out.pgn", {"title": "A"}, ValueError, "no web page"),
        ("out.pgn", {"per": "move"}, ValueError, "per= are for tables"),
        ("nowhere/out.pgn", {}, FileNotFoundError, "nowhere/out.pgn"),
        (io.StringIO(), {"to": "parquet"}, TypeError, "'wb'"),
        (7, {}, TypeError, "not int"),
    ],
)
def test_what_cannot_be_written_is_refused(destination, options, error, words):
    with pytest.raises(error, match=words):
        notation.write("games.pgn", destination, **options)
    assert os.listdir() == ["games.pgn"]


def test_a_frame_s_own_columns_are_not_dropped_in_silence():
    with pytest.raises(ValueError, match="would be lost"):
        notation.write(pandas.DataFrame({"white": ["A"], "score": [0.3]}), "out.csv")


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="the file behind a descriptor")
def test_open_files_are_guarded_too(sample):
    Path("games.pgn.bz2").write_bytes(bz2.compress(sample))
    with bz2.open("games.pgn.bz2", "rt") as file, pytest.raises(notation.QueryError, match="would be lost"):
        notation.write(notation.pgn.read_game(file), "games.pgn.bz2")
    with open("games.pgn", "r+b") as file, pytest.raises(notation.QueryError, match="one of the inputs"):
        notation.filter("games.pgn", file, skip=1)
    assert Path("games.pgn").read_bytes() == sample


def test_a_named_index_is_a_column():
    frame = pandas.DataFrame({"moves": ["e4", "d4"]}, index=pandas.RangeIndex(5, 7, name="round"))
    assert notation.read(frame, "round").to_list("round") == ["5", "6"]
