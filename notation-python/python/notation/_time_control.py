"""The TimeControl tag as a list of periods."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ._objects import time_periods


def _number(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".")


@dataclass
class TimeControlPart:
    """One period, in seconds. With no number of `moves` it lasts for the rest of the game."""

    moves: int | None = None
    time: float = 0
    increment: float = 0
    delay: float = 0


@dataclass
class TimeControl:
    """The periods of a game. A game that is played without a clock has none."""

    parts: list[TimeControlPart] = field(default_factory=list)

    @classmethod
    def from_pgn(cls, pgn: str) -> TimeControl:
        """Reads a TimeControl tag in any spelling that the column `time_control` reads, and a delay as `300+5d`."""
        periods = time_periods(re.sub(r"^([\d/:+.]+)\+([\d.]+)[dD]$", r"\1d\2", pgn))
        control = cls(
            [TimeControlPart(moves, int(time) if time % 1 == 0 else time, *rest) for moves, time, *rest in periods]
        )
        control.pgn()  # This refuses a period after one that has no end.
        return control

    def pgn(self) -> str:
        """As the TimeControl tag has it."""
        if any(not part.moves for part in self.parts[:-1]):
            raise ValueError("every period but the last needs a number of moves")
        if any(part.increment and part.delay for part in self.parts):
            raise ValueError("a period has an increment or a delay, and not both")
        periods = []
        for part in self.parts:
            extra = f"+{_number(part.increment or part.delay)}" if part.increment or part.delay else ""
            periods.append(f"{part.moves}/" * bool(part.moves) + _number(part.time) + extra + "d" * bool(part.delay))
        return ":".join(periods) or "-"

    def __str__(self) -> str:
        return self.pgn()
