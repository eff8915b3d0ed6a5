"""Lines such as ``Alien: Horror, SF``, as people type them and the magics take them."""

import csv
import re

from meetlab.errors import Remedy

from ..files import File

# The name ends at the last colon outside quotes, since titles have colons too.
_LINE = re.compile(r'(.+)[:：]((?:[^":：]|"[^"]*")*+)')
_SAMPLE_CHARACTERS = 5000


def split_names(text: str) -> list[str]:
    """Read names typed with commas between them; one that holds a comma stands in quotes."""
    # Japanese commas count too, outside quotes.
    plain = re.sub(r'("[^"]*")|[、，]', lambda found: found[1] or ",", text.strip())
    names = next(csv.reader([plain], skipinitialspace=True), [])
    return [name.strip() for name in names if name.strip()]


def are_named_lines(file: File) -> bool:
    """Say whether the first line and most others start with a name and a colon."""
    lines = list(filter(str.strip, file.text[:_SAMPLE_CHARACTERS].split("\n")))
    named = [line for line in lines if re.match(r"(?:[^,;\t|\"]|, )+(?:: |:$|：)", line)]
    if 2 * len(named) <= len(lines) or named[0] != lines[0]:
        return False
    if delimiter := re.search(r"[;\t|]|,(?=\S)", "\n".join(named)):
        cause = f"cannot tell whether a colon or {delimiter[0]!r} ends each name"
        table = Remedy("{}", "delimiter", delimiter[0])
        raise file.error(cause, Remedy("say {}", "format", "lines"), table)
    return True


def parse(file: File) -> dict[str, list[str]]:
    """Return the names that follow each object's."""
    rows: dict[str, list[str]] = {}
    for number, line in enumerate(map(str.strip, file.text.split("\n")), 1):
        if not line:
            continue
        if not (parts := _LINE.fullmatch(line)):
            raise file.error(f"write 'name: one, another', not {line[:60]!r}", line=number)
        if re.search(r"\S:[0-9.]+$", line) and re.search("[:：]", parts[1]):
            raise file.error("such lines take no weights; use a table of pairs", line=number)
        if (name := parts[1].strip()) in rows:
            raise file.error(f"{name!r} already has a line; merge or rename them", line=number)
        rows[name] = split_names(re.sub(r"^\s*(?:\{(.*)}|\[(.*)])$", r"\1\2", parts[2]))
    return rows
