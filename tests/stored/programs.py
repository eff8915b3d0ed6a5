"""The programs that a release shows: its manual's examples, and its lessons' code with the output.

This collects them from a release's source: python tests/stored/programs.py SOURCE FOLDER
"""

import gzip
import json
import re
import sys
from pathlib import Path

import nbformat

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
FILE = "programs.json.gz"


def since(version):
    """Return the folders of a release and of all later ones."""
    return RELEASES[[release.name for release in RELEASES].index(version) :]


def of_each_release(kind):
    """Return {"release/name": program} for the "examples", "commands" or "lessons"."""
    return {
        f"{release.name}/{name}": program
        for release in RELEASES
        for name, program in json.loads(gzip.decompress((release / FILE).read_bytes()))[
            kind
        ].items()
    }


def is_in_changelog(words):
    return words in (Path(__file__).parents[2] / "CHANGELOG.md").read_text("utf-8")


def cells(notebook):
    """Return each code cell's source, and the text that it shows."""
    return [
        (
            cell.source,
            "".join(o.get("text") or o["data"].get("text/plain", "") for o in cell.outputs),
        )
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


if __name__ == "__main__":
    source, folder = map(Path, sys.argv[1:])
    paths = [source / "README.md", *sorted(source.glob("docs/**/*.md"))]
    pages = {path.name: path.read_text("utf-8") for path in paths}
    # `lab` and `export` run for minutes, and have tests of their own.
    commands = re.findall(r"(?m)^meetlab (?!lab|export)\w+ .*", pages["commands.md"])
    programs = {
        "examples": {
            name: "\n".join(blocks)
            for name, page in pages.items()
            if (blocks := re.findall(r"(?s)```python\n(>>> .*?)```", page))
        },
        "commands": {f"command {n}": line for n, line in enumerate(commands, 1)},
        "lessons": {
            path.stem: cells(nbformat.read(path, 4))
            for path in sorted(source.glob("notebooks/*.ipynb"))
        },
    }
    (folder / FILE).write_bytes(gzip.compress(json.dumps(programs).encode(), mtime=0))
