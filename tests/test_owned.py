"""A folder in which only meetlab's own files are replaced."""

import errno
from pathlib import Path

import pytest

from meetlab.common.owned import RECORD, Folder
from meetlab.errors import InputError


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_only_unchanged_files_are_replaced_or_removed(tmp_path):
    Folder(tmp_path).write({"a": b"1", "edited": b"1", "deep/er/b": b"1\n", "kept": b"1"})
    (tmp_path / "edited").write_bytes(b"hers")
    (tmp_path / "deep/er/b").write_bytes(b"1\r\n")
    with pytest.raises(InputError, match="holds edited"):
        Folder(tmp_path).write({"a": b"2", "edited": b"2"})
    Folder(tmp_path).write({"a": b"3"}, remove=["edited", "deep/er/b", "a"])
    assert {path.name for path in tmp_path.iterdir()} == {"a", "edited", "kept", RECORD}
    assert contents(tmp_path).items() >= {"a": b"3", "edited": b"hers"}.items()
    assert Folder(tmp_path).ours("*") == ["a", "kept"]


def test_a_full_disk_changes_nothing_and_is_named(tmp_path, monkeypatch):
    Folder(tmp_path).write({"a": b"1", "old": b"1"})
    before, write = contents(tmp_path), Path.write_bytes

    def full(path, content):
        if content == b"big":
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="No space left") as raised:
        Folder(tmp_path).write({"a": b"2", "b": b"big"}, remove=["old"])
    assert raised.value.filename == str(tmp_path / "b")
    assert contents(tmp_path) == before


def test_after_an_interruption_old_and_new_files_are_both_ours(tmp_path, monkeypatch):
    Folder(tmp_path).write({"a": b"1", "b": b"1"})
    replace = Path.replace

    def interrupted(path, target):
        if target.name == "b":
            raise KeyboardInterrupt
        replace(path, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        Folder(tmp_path).write({"a": b"2", "b": b"2"})
    assert Folder(tmp_path).ours("*") == ["a", "b"]
