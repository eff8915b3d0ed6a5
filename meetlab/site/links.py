"""Point a page's links and pictures at the site's own pages and files."""

import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from .earlier import checksum

_ELSEWHERE = re.compile(r"(?!attachment:)[a-z][a-z\d+.-]*:|[/#?]|$", re.IGNORECASE)


class Links:
    """The links of one notebook. Each file that it links to is added to `files`, the site."""

    def __init__(self, notebook: Path, pages: Mapping[Path, str], files: dict[str, bytes]) -> None:
        self.notebook, self._files = notebook, files
        self._pages = {path.resolve(): page for path, page in pages.items()}
        self.linked: set[Path] = set()

    def redirect(self, soup: Any, cell: Any) -> None:
        """Change the addresses in a cell's parsed HTML. A dead link becomes plain text."""
        for attribute in "href", "src":
            for tag in soup.select(f"[{attribute}]"):
                if not _ELSEWHERE.match(tag[attribute]):
                    tag[attribute] = self._target(tag[attribute], cell)
                    if not tag[attribute]:
                        del tag[attribute]

    def publish(self, path: Path) -> str:
        """Copy a file to the site, and return its address, which changes whenever the file does."""
        content = path.read_bytes()
        name = f"files/{checksum(path.name, content)}/{path.name}"
        self._files[name] = content
        return quote(name)

    def _target(self, address: str, cell: Any) -> str | None:
        parts = urlsplit(address)
        name, fragment = unquote(parts.path), f"#{parts.fragment}" if parts.fragment else ""
        path = self.notebook.parent / name
        if parts.scheme and name in cell.get("attachments", {}):
            ((kind, content), *_) = cell.attachments[name].items()
            return f"data:{kind};base64,{content}"
        if path.suffix == ".ipynb":
            # A notebook that was not chosen for the site stays off it.
            page = self._pages.get(path.resolve())
            return page and quote(page) + fragment
        if path.is_file():
            self.linked.add(path)
            return self.publish(path) + fragment
        warnings.warn(f"{self.notebook} links to {name}, which is not a file", stacklevel=1)
        return None
