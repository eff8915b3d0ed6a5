"""The commands of docs/own-lesson.md, run as they are printed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from meetlab import lessons

PAGE = Path(__file__).parents[2] / "docs" / "own-lesson.md"


def test_a_new_lesson_is_tested_and_reaches_the_site_and_binder(tmp_path, monkeypatch):
    def run(command):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | {"PATH": path}
        return subprocess.run(command, shell=True, cwd=tmp_path, env=environment).returncode

    shutil.copytree(lessons.lessons_folder(), tmp_path / "notebooks")
    commands = "".join(re.findall(r"(?s)```sh\n(.*?)```", PAGE.read_text("utf-8"))).splitlines()
    assert [run(command) for command in commands] == [0] * 4
    assert "<title>A tour" in (tmp_path / "site/my-lesson.html").read_text("utf-8")

    # binder/postBuild makes this call.
    monkeypatch.setattr(lessons, "lessons_folder", lambda: tmp_path / "notebooks")
    assert tmp_path / "binder/my-lesson.ipynb" in lessons.copy_lessons(tmp_path / "binder")

    lesson = tmp_path / "notebooks/my-lesson.ipynb"
    lesson.write_text(lesson.read_text("utf-8").replace("extent: duck", "extent: bat"), "utf-8")
    assert run(f"{commands[2]} -x") == 1
