"""Writes `python/notation/_options.py` from the options that the installed package has in Rust."""

from pathlib import Path

from notation import _native

TARGET = Path(__file__).parent / "python/notation/_options.py"

HEAD = '''"""The types of each call's keywords. `declare_keywords.py` writes this file from the options in Rust."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

FilePath: TypeAlias = str | os.PathLike[str]
Texts: TypeAlias = str | Iterable[str]
'''

# These take a form in Python that no flag has.
OWN_TYPES = {
    "aliases": "FilePath | dict[str, str]",
    "engine_option": "Mapping[str, str | int | bool]",
    "move": "int | str",
    "rating": "str | tuple[int, int]",
    "set_tag": "dict[str, str]",
    "shard": "str | tuple[int, int]",
}
DOCS = {
    "Options": "The keywords of every call that reads games. `None` stands for the default.",
    "Layout": "How games are written: the flags of `notation fmt`, as keywords.",
}
REPORTING = {"errors": 'Literal["warn", "raise", "ignore"]', "progress": "bool"}


def type_of(name: str, kind: str, words: list[str], is_list: bool) -> str:
    if name in OWN_TYPES:
        return OWN_TYPES[name]
    one = "FilePath" if kind == "path" else kind
    if words and kind != "bool":
        one = "Literal[" + ", ".join(f'"{word}"' for word in words) + "]"
        return f"Iterable[{one}]" if is_list else one
    return one if not is_list else "Texts" if one == "str" else f"{one} | Iterable[{one}]"


def declarations() -> str:
    calls = {call: {keyword[0]: type_of(*keyword) for keyword in keywords} for call, keywords in _native.keywords()}
    shared = calls.pop("games")

    def declare(name: str, keywords: dict[str, str], but: str = "") -> str:
        base = "Options" if name != "Options" and shared.keys() <= keywords.keys() else "TypedDict"
        left_out = {"output", but, *(shared if base == "Options" else ())}
        lines = [f"    {keyword}: {kind} | None\n" for keyword, kind in keywords.items() if keyword not in left_out]
        doc = f'    """{DOCS[name]}"""\n\n' if name in DOCS else ""
        return f"\n\nclass {name}({base}, total=False):\n{doc}" + "".join(lines)

    calls["index"] |= REPORTING
    text = HEAD + declare("Options", shared | REPORTING) + declare("TableOptions", calls.pop("read"), but="columns")
    text += declare("Layout", calls.pop("to_pgn")) + declare("WriteOptions", calls["convert"], but="columns")
    return text + "".join(declare(f"{call.title()}Options", keywords) for call, keywords in calls.items())


if __name__ == "__main__":
    TARGET.write_text(declarations())
