"""What the wheel holds beside the functions: the command, and examples that run."""

import doctest
import importlib.metadata
import re
import shutil
from pathlib import Path

import gridmill
import pytest

ROOT = Path(__file__).parents[2]


def test_the_command_and_the_package_have_one_version(command):
    assert gridmill.__version__ == importlib.metadata.version("gridmill")
    assert command("--version") == f"gridmill {gridmill.__version__}\n"


def test_numpy_is_the_only_dependency():
    assert importlib.metadata.requires("gridmill") == ["numpy>=1.24"]


def test_the_command_breaks_a_wrong_solution(command):
    shutil.copy(ROOT / "data/solutions/count-buggy.c", ".")
    command("stress uva-572 count-buggy.c --seed 1", status=1)
    assert command("count stress-1.in") == "1\n"


def assert_examples_hold(name, text, names):
    examples = doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried and not failed


@pytest.mark.parametrize("name", sorted({*gridmill.__all__} - {"__version__", "read"}))
def test_the_examples_in_a_docstring_hold(name):
    assert_examples_hold(name, getattr(gridmill, name).__doc__, {**vars(gridmill)})


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_hold(page):
    shutil.copytree(ROOT / "data", "data")
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```pycon\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert_examples_hold(page, "\n".join(blocks), {})
