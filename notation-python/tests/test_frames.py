"""Tables in other libraries."""

import datetime
import gc
import io
import pickle

import duckdb
import notation
import numpy
import polars
import pyarrow
import pytest
from support import rows, script


@pytest.fixture
def many(sample):
    """Enough for several batches of FENs."""
    return sample * 2000


def test_arrow_and_numpy_share_the_table_s_memory():
    table = notation.read("games.pgn", "game")
    addresses = {table.to_arrow()["game"].chunk(0).buffers()[1].address for _ in range(2)}
    array = table.to_numpy("game")
    assert addresses == {array.ctypes.data} and not array.flags.writeable
    assert table.to_numpy("game", writable=True).flags.writeable
    del table
    gc.collect()
    assert array.tolist() == [1, 2, 3]


def test_pandas_keeps_types_whether_or_not_there_are_gaps():
    for limit in (1, 3):
        frame = notation.read("games.pgn", "white_elo,has_clocks,date", limit=limit).to_pandas()
        assert [dtype.kind for dtype in frame.dtypes[:3]] == ["i", "b", "M"]
    assert frame["white_elo"].isna().tolist() == [False, False, True]
    assert frame["date_text"].tolist() == ["2024.03.05", "2024.03.06", "2023.??.??"]


def test_numpy_marks_or_fills_gaps():
    table = notation.read("games.pgn", "white_elo,date,round,has_clocks,moves")
    numpy.testing.assert_array_equal(table.to_numpy("white_elo"), [2310, 2240, numpy.nan])
    assert table.to_numpy("white_elo", fill=0).dtype == "int64"
    assert table.to_numpy("date").tolist() == [datetime.date(2024, 3, 5), datetime.date(2024, 3, 6), None]
    assert table.to_numpy("round", fill="?").tolist() == ["1", "2", "?"]
    assert table.to_numpy("has_clocks").tolist() == [True, False, False]
    assert table.to_numpy("moves").shape == (3,)
    with pytest.raises(KeyError, match="white_elo, date"):
        table.to_numpy("elo")


def test_a_table_with_no_rows_keeps_its_columns():
    with pytest.warns(notation.NotationWarning, match="no game matches"):
        table = notation.read("games.pgn", "white,plies", where="plies > 999")
    assert table.to_pandas().shape == table.to_polars().shape == table.to_arrow().shape == (0, 2)
    assert (table.to_numpy("plies").dtype, table.to_list("white")) == ("int64", [])


def test_batches_add_up_to_the_table(many):
    options = {"columns": "ply,fen_after", "per": "move"}
    batches, table = list(notation.scan(many, **options)), notation.read(many, **options)
    assert len(batches) > 1 and len(table) == 49 * 2000
    assert pyarrow.concat_tables(map(pyarrow.table, batches)) == table.to_arrow()
    assert table.to_numpy("ply").tolist() == table.to_list("ply")


def test_a_loop_starts_again_but_goes_on_after_next(many):
    with notation.scan(many, "fen_after", per="move") as scan:
        sizes = list(map(len, scan))
        assert [len(next(scan)), *map(len, scan)] == sizes


def test_tables_and_scans_pickle(broken):
    table = notation.read(broken, "white,moves,date", errors="ignore")
    copy = pickle.loads(pickle.dumps(table))
    assert (rows(copy), copy.problems) == (rows(table), table.problems)
    assert list(map(len, pickle.loads(pickle.dumps(notation.scan("games.pgn"))))) == [3]


def test_duckdb_queries_a_table_and_streams_a_scan(sample):
    for games in (notation.read(sample), notation.scan(sample), notation.scan(io.BytesIO(sample))):
        assert duckdb.sql("SELECT max(white_elo), count(*) FROM games").fetchall() == [(2310, 3)], games


def test_an_error_crosses_an_arrow_stream(broken):
    with pytest.raises(pyarrow.ArrowException, match="e5"):
        pyarrow.table(notation.scan(broken, "moves", errors="raise"))


@pytest.mark.parametrize(
    "query",
    [
        lambda frame: frame,
        lambda frame: frame.select("date_text", "black"),
        lambda frame: frame.select(polars.len()),
        lambda frame: frame.filter(polars.col("black_elo") > 2200).select("white"),
        lambda frame: frame.filter(polars.col("black_elo") > 2200).head(2),
        lambda frame: frame.head(2).filter(polars.col("black_elo") > 2200),
        lambda frame: frame.slice(1, 1),
        lambda frame: frame.head(0),
    ],
)
def test_a_lazy_query_gives_what_an_eager_one_does(query):
    lazy = query(notation.scan("games.pgn").to_polars())
    assert lazy.collect().equals(query(notation.read("games.pgn").to_polars()))


@pytest.mark.parametrize("per", ["game", "move"])
@pytest.mark.parametrize(
    "columns", ["white,moves,other_tags", "game,date,plies,has_clocks", "white,movetext,OtherTags"]
)
def test_polars_has_the_same_rows_whichever_column_is_selected(broken, columns, per):
    odd = b'[Variant "Duck"]\n[Board "3"]\n\n1. e4 *\n\n[White "E"]\n\n1. e4 @@ *\n\n'
    lazy = notation.scan(broken + odd, columns, per=per, errors="ignore").to_polars()
    whole = lazy.collect()
    assert lazy.select(polars.len()).collect().item() == len(whole) > 1
    for name in whole.columns:
        assert lazy.select(name).collect().equals(whole.select(name))


def test_polars_pushes_its_limit_down(broken):
    assert len(notation.scan(broken, "moves", errors="raise").to_polars().head(1).collect()) == 1
    lazy = notation.scan(broken * 2, "white,moves", errors="ignore").to_polars()
    assert lazy.head(3).collect()["white"].to_list() == ["A", "C", "A"]


def test_no_other_library_is_needed():
    said = script("""
        import sys
        sys.modules.update(dict.fromkeys(["numpy", "pandas", "polars", "pyarrow", "typing_extensions"]))
        import notation

        table = notation.read("games.pgn", "plies")
        print(table.to_list("plies"), notation.write(notation.read("games.pgn"), "back.pgn"))
        for call in (table.to_pandas, table.to_polars, table.to_arrow, lambda: table.to_numpy("plies")):
            try:
                call()
            except ImportError as error:
                print(error)
    """)
    assert said.splitlines() == [
        "[13, 18, 18] []",
        "to_pandas needs pandas and pyarrow: pip install pandas pyarrow",
        "to_polars needs polars: pip install polars",
        "to_arrow needs pyarrow: pip install pyarrow",
        "to_numpy needs numpy: pip install numpy",
    ]


def test_polars_and_numpy_do_not_need_pyarrow():
    said = script("""
        import sys
        sys.modules["pyarrow"] = None
        import notation

        table = notation.read("games.pgn", "plies")
        print(table.to_polars()["plies"].sum(), table.to_numpy("plies").sum())
    """)
    assert said == "49 49"


def test_only_a_column_that_the_user_named_is_missed():
    usual, named = (notation.scan(b"1. e4 *", columns, errors="ignore") for columns in (None, "eco"))
    for scan in (usual, named):
        scan.to_polars().select("eco").collect()
    assert (len(usual.problems), len(named.problems)) == (0, 1)
