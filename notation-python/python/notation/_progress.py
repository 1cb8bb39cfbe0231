"""The progress bar: one line of standard error, which terminals and notebooks both redraw at a carriage return."""

from __future__ import annotations

import sys
import time

BAR_WIDTH = 20
REDRAW_SECONDS = 0.1
# A log keeps every line.
LOG_SECONDS = 30.0


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class ProgressBar:
    def __init__(self) -> None:
        self._out = sys.stderr
        self._redraws = "ipykernel" in sys.modules or (self._out is not None and self._out.isatty())
        self._started = self._drawn = time.monotonic()
        self._undrawn: str | None = None
        self._width = 0

    def show(self, read: int, total: int | None, games: int) -> None:
        self.show_share(read, total, f"{read / 1e6:,.1f} MB, {plural(games, 'game')}")

    def show_share(self, done: int, total: int | None, line: str) -> None:
        now = time.monotonic()
        if total:
            share = min(done / total, 1)
            line = f"{share:4.0%} [{'#' * int(share * BAR_WIDTH):{BAR_WIDTH}}] {line}"
            if 0 < share < 1:
                minutes, seconds = divmod(round((now - self._started) * (1 - share) / share), 60)
                line += f", {minutes}:{seconds:02} left"
        self._undrawn = line
        if now - self._drawn >= (REDRAW_SECONDS if self._redraws else LOG_SECONDS):
            self._draw()

    def close(self) -> None:
        """Ends the line. A later report begins another."""
        self._draw()
        if self._width:
            self._width = 0
            self._write("\n")

    def __del__(self) -> None:
        self.close()

    def _draw(self) -> None:
        line, self._undrawn, self._drawn = self._undrawn, None, time.monotonic()
        if line and self._redraws:
            self._write(f"\r{line:{self._width}}")
            self._width = len(line)
        elif line:
            self._write(f"{line}\n")

    def _write(self, text: str) -> None:
        if self._out is not None and not self._out.closed:
            self._out.write(text)
            self._out.flush()
