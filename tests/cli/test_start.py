import sys

import pytest

import start
from meetlab.cli import COMMANDS


@pytest.mark.parametrize(
    ("words", "expected", "extras"),
    [
        ("", "lab", ""),
        ("course --port 9999", "lab course --port 9999", ""),
        ("--ja export site", "export site", "ja"),
        ("export site --live", "export site --live", "live"),
        ("--version", "--version", ""),
        (f"{list(COMMANDS)[-1]} x", f"{list(COMMANDS)[-1]} x", ""),
    ],
)
def test_it_runs_a_command_or_else_opens_the_lessons(monkeypatch, words, expected, extras):
    installed = []
    monkeypatch.setattr(start, "PYTHON", sys.executable)
    monkeypatch.setattr(start, "install", installed.append)
    monkeypatch.setattr(start.signal, "signal", lambda *_: None)
    monkeypatch.setattr(start.os, "execv", lambda _, command: sys.exit(command))
    monkeypatch.setattr(start.subprocess, "call", lambda command, cwd: sys.exit(command))
    with pytest.raises(SystemExit) as ended:
        start.main(words.split())
    assert ended.value.code[1:] == ["-P", "-m", "meetlab", *expected.split()]
    assert installed == [extras]
