"""Runs the examples of the docstrings and of the manual."""

import doctest
import inspect
import re

import notation
import pytest
from support import ROOT

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def docstrings():
    found = {"notation": notation.__doc__}
    for name in notation.__all__:
        value = getattr(notation, name)
        members = vars(value).items() if inspect.isclass(value) else ()
        found[name] = value.__doc__
        found |= {f"{name}.{key}": member.__doc__ for key, member in members}
    return {name: text for name, text in found.items() if isinstance(text, str) and ">>>" in text}


def blocks(page):
    return list(re.finditer(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL))


def run_doctest(text, name, namespace):
    test = doctest.DocTestParser().get_doctest(text, namespace, name, name, 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
    namespace.update(test.globs)


@pytest.mark.parametrize("name", docstrings())
def test_docstring(name):
    run_doctest(docstrings()[name], name, {"notation": notation})


@pytest.mark.parametrize(
    "page",
    [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if blocks(page)],
    ids=lambda p: p.name,
)
def test_page(page):
    """The blocks of a page run in order, in one namespace. Those that need Spark are run by its test."""
    namespace = {"__name__": "example"}
    for block in blocks(page):
        if ">>>" in block[1]:
            run_doctest(block[1], page.name, namespace)
        elif "spark.read" not in block[1]:
            lines_before = "\n" * block.string.count("\n", 0, block.start(1))
            exec(compile(lines_before + block[1], str(page), "exec"), namespace)  # noqa: S102


def test_each_public_function_and_class_has_a_docstring():
    values = {name: getattr(notation, name) for name in notation.__all__}
    assert [name for name, value in values.items() if callable(value) and not value.__doc__] == []
