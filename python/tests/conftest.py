import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the `gridmill` that the wheel put beside this Python, and gives its output."""

    def run(words, status=0):
        line = [Path(sys.executable).with_name("gridmill"), *words.split()]
        ran = subprocess.run(line, capture_output=True, text=True, check=False)
        assert ran.returncode == status, ran.stderr
        return ran.stdout

    return run
