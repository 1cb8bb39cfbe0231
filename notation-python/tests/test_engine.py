"""`notation.engine` and the commands that run engines. `stockfish` is `fake_engine.py` here."""

import _thread
import threading
import time
from pathlib import Path

import chess
import chess.engine
import notation
import pytest
from notation.engine import EngineError, EngineTerminatedError, Limit, SimpleEngine


def board_after(moves, library=notation):
    board = library.Board()
    for san in moves.split():
        board.push_san(san)
    return board


def interrupt_at(command):
    def watch():
        while not Path("engine.log").exists() or command not in Path("engine.log").read_text():
            time.sleep(0.01)
        _thread.interrupt_main()

    threading.Thread(target=watch, daemon=True).start()


def answers(library):
    def plain(info):
        return info | {"score": str(info["score"].white()), "pv": [move.uci() for move in info.get("pv", ())]}

    board, limit = board_after("f3 e5 g4", library), library.engine.Limit(depth=1, time=5)
    with library.engine.SimpleEngine.popen_uci("stockfish", timeout=60) as engine:
        hash_size = engine.options["hash"]
        return [
            engine.id,
            (hash_size.name, hash_size.type, hash_size.default, hash_size.min, hash_size.max),
            plain(engine.analyse(board, limit)),
            [plain(info) for info in engine.analyse(board, limit, multipv=2)],
            plain(engine.analyse(board, limit, root_moves=[library.Move.from_uci("a7a6")])),
            sorted(engine.analyse(board, limit, info=library.engine.INFO_SCORE)),
            (engine.play(board, limit).move.uci(), engine.play(board, limit).info),
            plain(engine.analyse(board_after("f3 e5 g4 Qh4", library), limit)),
            engine.play(board_after("f3 e5 g4 Qh4", library), limit).move,
        ]


def test_the_answers_are_those_of_python_chess():
    assert answers(notation) == answers(chess)


def test_options_limits_and_games_reach_the_engine():
    with SimpleEngine.popen_uci(["stockfish"], timeout=60) as engine:
        engine.configure({"hash": 32})
        engine.play(board_after("e4", chess), Limit(white_clock=60, black_clock=1.5, black_inc=1), options={"Hash": 8})
        engine.analyse(notation.Board.from_chess960_pos(0), Limit(nodes=5), game="another")
        for wrong in [{"Hash": 65}, {"Hsah": 1}, {"MultiPV": 2}]:
            with pytest.raises(EngineError):
                engine.configure(wrong)
        with pytest.raises(EngineError, match="does not play Atomic"):
            engine.analyse(notation.Board(variant="atomic"), Limit(nodes=5), game="another")
        with pytest.raises(EngineError, match="needs a limit"):
            engine.analyse(notation.Board(), Limit(), game="another")
    log = Path("engine.log").read_text().splitlines()
    assert [line.split()[-1] for line in log if "Hash" in line] == ["32", "8", "32"]
    assert {"go wtime 60000 btime 1500 binc 1000", "setoption name UCI_Chess960 value true"} <= set(log)
    assert (log.count("ucinewgame"), log.count("uci"), log[-1]) == (2, 1, "quit")


def test_an_engine_is_started_again_after_it_died_or_was_interrupted():
    with pytest.raises(FileNotFoundError):
        SimpleEngine.popen_uci("./no such engine")
    with SimpleEngine.popen_uci("stockfish", timeout=None) as engine:
        with pytest.raises(EngineTerminatedError):
            engine.play(board_after("h3"), Limit(depth=1))
        interrupt_at("moves a2a3")
        with pytest.raises(KeyboardInterrupt):
            engine.play(board_after("a3"), Limit(depth=1))
        assert engine.play(board_after("e4"), Limit(depth=1)).move
    with pytest.raises(EngineTerminatedError):
        engine.ping()


def test_ctrl_c_keeps_the_games_that_are_done():
    Path("mine.pgn").write_text("".join(f'[White "{san}"]\n\n1. {san} *\n\n' for san in ["e4", "a3", "d4"]))
    interrupt_at("moves a2a3")
    with pytest.raises(KeyboardInterrupt):
        notation.analyse("mine.pgn", "mine.pgn", threads=1, engine_timeout=9999)
    rows = notation.read("mine.pgn", ["white", "has_evals"]).to_pandas().values.tolist()
    assert rows == [["e4", True], ["a3", False], ["d4", False]]


def test_raw_games_become_accuracy_and_puzzles(capsys):
    source = b'[White "Ash"]\n[Black "Birch"]\n\n1. f3 e5 2. g4 Nc6 *'
    assert notation.analyse(source, "done.pgn", nodes=9, progress=True, engine_timeout=60)["analysed"] == 1
    assert "100%" in capsys.readouterr().err
    table = notation.read("done.pgn", ["player", "blunders"], per="player").to_pandas()
    assert table.values.tolist() == [["Ash", 1], ["Birch", 1]]
    assert notation.puzzles("done.pgn", "found.epd", player="Birch", engine_timeout=60)["puzzles"] == 1
    assert " bm Qh4#;" in Path("found.epd").read_text()
