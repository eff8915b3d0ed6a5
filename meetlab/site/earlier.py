"""Recognise the files of a site from 0.1.0 or 0.2.0, which kept no record of what they wrote."""

import os
import re
from hashlib import sha256
from pathlib import Path

# A page of 0.1.0 has this header, with the page's own name.
_FIRST_HEADER = re.compile(
    rb'<header><nav aria-label="Lessons">.*<a href="([^"]+)" aria-current=page>.*</nav>'
    rb"<p>This page runs no Python\. You can step .* To run cells"
)


def checksum(name: str, content: bytes) -> str:
    return sha256(os.fsencode(name) + b"/" + content).hexdigest()[:12]


def was_exported(path: Path) -> bool:
    """In 0.2.0, a linked file's folder is named by its checksum, and a page ends with its own."""
    content = path.read_bytes()
    if path.parent.name == checksum(path.name, content):
        return True
    page, mark, rest = content.replace(b"\r\n", b"\n").rpartition(b"<!-- meetlab export ")
    if mark:
        return rest == f"{checksum(path.name, page)} -->\n".encode()
    header = _FIRST_HEADER.search(content)
    own_name = b"00-start.html" if path.name == "index.html" else os.fsencode(path.name)
    return header is not None and header[1] == own_name
