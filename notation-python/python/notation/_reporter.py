"""Does with one call's problems and progress what its caller asked for."""

from __future__ import annotations

import sys
import warnings
from types import FrameType

from ._problems import NotationError, NotationWarning, Problem, QueryError
from ._progress import ProgressBar, plural

# The memory of a stream must not grow with its file.
MAX_STREAMED_PROBLEMS = 10_000


class Reporter:
    """A stream warns at its first error, since its loop may never reach the end. Other calls warn at the end."""

    def __init__(self, errors: str | None, progress: bool, paths: list[str]) -> None:
        if errors not in (None, "warn", "raise", "ignore"):
            raise QueryError(f'errors is "warn", "raise" or "ignore", not {errors!r}')
        self.paths = paths
        self.is_stream = True
        self.leaves_out = True
        self.problems: list[Problem] = []
        self._errors = errors
        self._bar = ProgressBar() if progress else None
        self._recent: list[Problem] = []
        self._summaries: list[Problem] = []
        self._first: dict[str, Problem] = {}
        self._counts = {"error": 0, "warning": 0}
        self._has_warned = False

    def add(self, problem: Problem, is_summary: bool) -> None:
        """A summary is about the result as a whole, as that no game has some tag."""
        if is_summary or not self.is_stream or len(self.problems) < MAX_STREAMED_PROBLEMS:
            self.problems.append(problem)
        if len(self._recent) < MAX_STREAMED_PROBLEMS:
            self._recent.append(problem)
        if is_summary:
            self._summaries.append(problem)
            return
        self._counts[problem.severity] += 1
        self._first.setdefault(problem.severity, problem)
        if problem.severity == "error" and self._errors == "raise":
            raise NotationError(str(problem), problem)
        if problem.severity == "error" and self.is_stream and not self._has_warned:
            self._warn(f"broken input is left out, and listed in `problems`. The first: {problem}")

    def take_recent(self) -> list[Problem]:
        recent, self._recent = self._recent, []
        return recent

    def show_progress(self, read: int, total: int | None, games: int) -> None:
        if self._bar:
            self._bar.show(read, total, games)

    def show_analysis(self, done: int, total: int, games: int, total_games: int) -> None:
        if self._bar:
            self._bar.show_share(done, total, f"{games:,} of {plural(total_games, 'game')}")

    def finish(self, unlisted: str | None = None, has_bad_value: bool = False) -> None:
        """`unlisted` counts the games with non-standard syntax by code. Alone, it warns only if a value was lost."""
        self.close()
        lines = [str(summary) for summary in self._summaries]
        first = self._first.get("error") or self._first.get("warning")
        if first and not self._has_warned:
            counts = " and ".join(plural(count, severity) for severity, count in self._counts.items() if count)
            loss = "; what is broken is left out" if self.leaves_out and first.severity == "error" else ""
            lines.insert(0, f"the input has {counts}, listed in `problems`{loss}. The first: {first}")
        if unlisted and (lines or has_bad_value):
            lines.append(f"{unlisted}; `notation.check` lists each")
        if lines:
            self._warn("\n".join(lines))

    def close(self) -> None:
        if self._bar:
            self._bar.close()

    def _warn(self, message: str) -> None:
        self._has_warned = True
        if self._errors != "ignore":
            self.close()
            warnings.warn(message, NotationWarning, stacklevel=_levels_to_caller())


def _levels_to_caller() -> int:
    frame: FrameType | None = sys._getframe(1)
    levels = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, levels = frame.f_back, levels + 1
    return levels
