"""Lists the commands, flags and columns of the `notation` binary, one fact a line."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

# No help text shows these, so each is tried.
ALIASES = [
    "convert --from ndjson",
    "convert --to ndjson",
    "count --no-colour",
    "filter --either-colour",
    "show --to colour",
]

# A line that starts an argument or a flag, with the more deeply indented lines after it.
ENTRY = re.compile(r"^ {2,6}([-<\[]\S*(?: \S+)*)(.*(?:\n(?: {7,}.*)?$)*)", re.MULTILINE)


def facts(binary: Path) -> set[str]:
    def run(arguments: str) -> str:
        command = [str(binary), *arguments.split()]
        # What is refused prints nothing, and so is missing from the facts.
        return subprocess.run(command, check=False, input="1. e4 *\n", capture_output=True, encoding="utf-8").stdout

    found = {f"notation {alias}" for alias in ALIASES if run(f"{alias} --help")}
    commands = re.findall(r"^  (\w+)", run("-h").partition("Commands:")[2].partition("\n\n")[0], re.MULTILINE)
    for command in ["", *commands]:
        name = f"notation {command}".strip()
        # Only the long help has every flag, and only the short one always has a flag's values on its line.
        for form in ("-h", "--help"):
            found |= {name, *(f"{name} {fact}" for fact in arguments(run(f"{command} {form}")))}
    for column in map(json.loads, run("columns --json").splitlines()):
        name = f"column {column['name']}"
        found.add(f"{name}: {column['type']} per {column['per']}")
        found |= {f"{name} may be {value}" for value in column.get("values") or []}
    for per in ("game", "move"):
        header = run(f"convert --per {per}").partition("\n")[0]
        found.add(f"columns by default per {per}: {header}")
    return found


def arguments(help_text: str) -> Iterator[str]:
    """The names of values are left out, since only people read them."""
    position = 0
    for head, description in ENTRY.findall(help_text.partition("Usage:")[2]):
        description = " ".join(description.split())
        if flags := re.findall(r"(?<!\S)--?[\w-]+", head):
            name = flags[-1]
            yield name + (" VALUE" if "<" in head else "")
            yield from (f"{short} is {name}" for short in flags[:-1])
        else:
            position += 1
            name = f"argument {position}"
            yield f"{name} is {'optional' if head.startswith('[') else 'required'}"
            if head.endswith("..."):
                yield f"{name} repeats"
        for values in re.findall(r"\[possible values: (.*?)\]", description):
            yield from (f"{name} may be {value}" for value in values.split(", "))
        yield from (f"{name} is by default {value}" for value in re.findall(r"\[default: (\S+)\]", description))
