"""The interpreter's lock, Ctrl-C, threads, fork, progress and memory."""

import contextlib
import io
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import notation
import pytest
from support import TIMEOUT, script

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses /proc, fork or a named pipe")


@pytest.fixture
def endless(sample):
    """More games than any test waits for."""
    return [sample * 1000] * 50_000


def thread_ids():
    return set(os.listdir("/proc/self/task"))


def wait_until(is_so):
    deadline = time.monotonic() + TIMEOUT
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@on_linux
def test_other_threads_run_while_rust_waits():
    # If the read held the lock, the writer could never feed it.
    said = script("""
        import os, pathlib, threading, notation

        os.mkfifo("pipe")
        games = pathlib.Path("games.pgn").read_bytes() * 1000
        threading.Thread(target=pathlib.Path("pipe").write_bytes, args=[games]).start()
        print(len(notation.read("pipe", "white")))
    """)
    assert said == "3000"


@on_linux
@pytest.mark.parametrize(
    "call",
    [
        "notation.read(endless, 'final_fen', where='plies > 999', threads=1)",
        "list(notation.scan(endless, 'final_fen', where='plies > 999', threads=4))",
        "notation.write(endless, 'out.pgn', where='plies > 999')",
        "notation.read('silent-pipe')",
    ],
)
def test_ctrl_c_stops_a_call_within_a_second(call):
    os.mkfifo("silent-pipe")
    said = script(f"""
        import os, pathlib, signal, threading, time, notation

        def interrupt():
            global sent
            sent = time.monotonic()
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        endless = [pathlib.Path("games.pgn").read_bytes() * 10_000] * 1000
        threading.Timer(0.5, interrupt).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(time.monotonic() - sent)
    """)
    assert float(said) < 1
    assert sorted(os.listdir()) == ["games.pgn", "silent-pipe"]


@on_linux
@pytest.mark.parametrize("how", ["break", "with", "drop", "arrow"])
def test_leaving_early_stops_the_threads(endless, how):
    import pyarrow

    before = thread_ids()
    scan = notation.scan(endless, "fens", threads=3)
    if how == "break":
        for _ in scan:
            assert thread_ids() - before
            break
    elif how == "with":
        with scan:
            next(scan)
    elif how == "drop":
        next(scan)
        del scan
    else:
        pyarrow.RecordBatchReader.from_stream(scan).read_next_batch()
    wait_until(lambda: not thread_ids() - before)


def test_python_may_exit_in_the_middle_of_a_scan():
    script("""
        import io, pathlib, threading, notation

        games = pathlib.Path("games.pgn").read_bytes() * 20_000
        next(scan := notation.scan(io.BytesIO(games), "fens", threads=3))
        threading.Thread(target=notation.read, args=[[games] * 100, "final_fen"], daemon=True).start()
    """)


@on_linux
def test_a_child_of_fork_reads_and_its_parent_goes_on():
    text = """
        import os, pathlib, sys, notation

        games = pathlib.Path("games.pgn").read_bytes() * 3000
        begun, fresh = notation.scan(games, "fens", threads=3), notation.scan(games, "white", threads=3)
        rows = len(next(begun))
        if os.fork() == 0:
            try:
                next(begun)
            except RuntimeError as error:
                print("fork" in str(error), sum(map(len, fresh)))
            sys.exit()
        print(os.wait()[1], rows + sum(map(len, begun)))
    """
    assert script(text, "-W", "ignore::DeprecationWarning").splitlines() == ["True 9000", "0 9000"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_give_back_tables_and_errors(method, broken):
    path = Path("games.pgn").resolve()
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context(method)) as pool:
        shards = [pool.submit(partial(notation.read, path, "plies", shard=(k, 2), threads=2)) for k in (1, 2)]
        assert [plies for shard in shards for plies in shard.result(TIMEOUT).to_list("plies")] == [13, 18, 18]
        error = pool.submit(partial(notation.read, broken, errors="raise")).exception(TIMEOUT)
    assert error.problem.game == 2


@pytest.mark.parametrize("error", [KeyError("mine"), OSError(5, "mine"), KeyboardInterrupt()])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_file_object_s_exception_comes_out_as_itself(sample, error, threads):
    class Failing(io.BytesIO):
        def read(self, size):
            assert threading.current_thread() is threading.main_thread()
            if self.tell() > 300_000:
                raise error
            return super().read(size)

        def write(self, data):
            raise error

    for call in (partial(notation.read, Failing(sample * 1000)), partial(notation.write, sample, Failing())):
        with pytest.raises(type(error)) as raised:
            call(threads=threads)
        assert raised.value is error


def test_a_file_object_must_give_bytes_or_text():
    class NotReady:
        def read(self, size):
            return None

    with pytest.raises(TypeError, match="NoneType"):
        notation.read(NotReady())


def test_damaged_input_gives_only_our_exceptions(sample):
    chance, files = random.Random(1), [sample]
    for name in ("a.pgn.zst", "a.csv", "a.json", "a.parquet"):
        notation.write(sample, name)
        files.append(Path(name).read_bytes())
    outcomes = set()
    for whole in files * 40:
        data = bytearray(whole)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            table = notation.read(data, "date,white,fen_after,comment", per="move", errors="ignore")
        except (notation.NotationError, OSError):
            outcomes.add("refused")
        else:
            table.to_arrow().validate(full=True)
            outcomes.add("problems" if table.problems else "read")
    assert outcomes == {"refused", "problems", "read"}


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("place", ["terminal", "notebook", "log"])
def test_progress_is_drawn_where_it_is_asked_for(place, monkeypatch):
    if place == "notebook":
        monkeypatch.setitem(sys.modules, "ipykernel", io)
    with contextlib.redirect_stderr(Terminal() if place == "terminal" else io.StringIO()) as screen:
        notation.read("games.pgn")
        assert screen.getvalue() == ""
        notation.read("games.pgn", progress=True)
    assert screen.getvalue().rpartition("\r")[2].rstrip() == "100% [####################] 0.0 MB, 3 games"
    assert screen.getvalue().endswith("\n") and ("\r" in screen.getvalue()) == (place != "log")


@on_linux
def test_a_scan_s_memory_follows_neither_its_input_nor_the_machine():
    said = script("""
        import os, pathlib, re, notation

        os.cpu_count = lambda: 200

        class Dump:
            game = b'[Event "%s"]\\n\\n1. e4 *\\n\\n' % (b"x" * 4000)
            chunks = 800

            def read(self, size):
                self.chunks -= 1
                return self.game * 64 if self.chunks >= 0 else b""

        rows = sum(map(len, notation.scan(Dump(), "event")))
        print(rows, re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
    """)
    rows, peak_kilobytes = map(int, said.split())
    assert rows * 4000 == 204_800_000
    assert peak_kilobytes < 100_000


@on_linux
def test_ctrl_c_ends_the_command():
    os.mkfifo("pipe")
    # A test run in the background may have been started with the signal ignored.
    restore = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    words = [sys.executable, "-m", "notation", "count", "pipe"]
    # Opening the pipe waits until the command has opened it.
    with subprocess.Popen(words, preexec_fn=restore) as process, open("pipe", "wb"):  # noqa: PLW1509
        process.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT) == -signal.SIGINT
