"""A list and a set that belong to a game, so that `node.nags.add(1)` changes the game and not a copy."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

_T = TypeVar("_T")


class SavedList(list[_T]):
    """A list that is loaded again before each change to it, and saved after."""

    def __init__(self, load: Callable[[], Iterable[_T]], save: Callable[[list[_T]], None]) -> None:
        super().__init__(load())
        self._load, self._save = load, save

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class SavedSet(set[_T]):
    """The same for a set."""

    def __init__(self, load: Callable[[], Iterable[_T]], save: Callable[[set[_T]], None]) -> None:
        super().__init__(load())
        self._load, self._save = load, save

    def __reduce__(self) -> tuple[Any, ...]:
        return set, (set(self),)

    def __repr__(self) -> str:
        return repr(set(self))


def _saving(base: type[Any], name: str) -> Callable[..., Any]:
    @functools.wraps(getattr(base, name))
    def change(view: Any, *args: Any, **kwargs: Any) -> Any:
        changed = base(view._load())
        result = getattr(changed, name)(*args, **kwargs)
        view._save(changed)
        base.__init__(view, view._load())
        return view if result is changed else result

    return change


_CHANGES: dict[type[Any], str] = {
    SavedList: "append clear extend insert pop remove reverse sort __delitem__ __iadd__ __imul__ __setitem__",
    SavedSet: "add clear difference_update discard intersection_update pop remove symmetric_difference_update update "
    "__iand__ __ior__ __isub__ __ixor__",
}

for _view, _names in _CHANGES.items():
    for _name in _names.split():
        setattr(_view, _name, _saving(_view.__mro__[1], _name))
