"""Notebooks that have been run, as HTML pages that need no network."""

import json
import re
import warnings
from collections.abc import Iterator, Mapping
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import Comment
from pygments.formatters import HtmlFormatter

from meetlab.errors import InputError
from meetlab.exercises.web import ELSEWHERE
from meetlab.lessons import asks_prediction, opens_section
from meetlab.notebook.reading import tags
from meetlab.widgets.standalone import html_page

from .cells import cell_html
from .earlier import checksum

# This one file holds all of MathJax and its fonts, so it also works in a page opened from disk.
_MATHJAX = Path(str(files("mathjax") / "static/mathjax/es5/tex-svg-full.js"))
# MathJax uses JupyterLab's delimiters. Its menu is off, since that would fetch more files, and it
# skips the players, whose text is never TeX.
_MATHJAX_OPTIONS = {
    "tex": {"inlineMath": [["$", "$"], ["\\(", "\\)"]]},
    "options": {"enableMenu": False, "ignoreHtmlClass": "ml-standalone"},
}
_SIGN_OF_TEX = re.compile(r"\$|\\[(\[]|\\begin")
_NO_FILE = re.compile(r"(?!attachment:)[a-z][a-z\d+.-]*:|[/#?]|$", re.IGNORECASE)
_WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
_OFFER = "Here you can step through pictures and answer questions."
_FOLD = '<details class="answer"><summary>I have predicted. Show the answer</summary>'


class Pages:
    """A page for each of the `notebooks`, under the name that `names` gives to its path.

    Attributes
    ----------
    files
        What the site holds so far, by name.
    linked
        The files that the notebooks link to.
    """

    def __init__(self, notebooks: Mapping[Path, Any], names: Mapping[Path, str]) -> None:
        self.files: dict[str, bytes] = {}
        self.linked: set[Path] = set()
        self._names = {path.resolve(): name for path, name in names.items()}
        self._cells = {names[path]: list(self._shown(path, notebooks[path])) for path in names}
        self._titles = {n: _title(self._cells[n]) or path.stem for path, n in names.items()}

    def add(self, page: str, live: str) -> None:
        """Add a page to `files`. `live` is its notebook's path in JupyterLite, if there is one."""
        menu = "".join(
            f'<li><a href="{quote(name)}"{" aria-current=page" * (name == page)}>{escape(text)}</a>'
            for name, text in self._titles.items()
        )
        where = "open the lesson with <code>meetlab lab</code>"
        download = ""
        if live:
            where = f'<a href="live/lab/index.html?path={quote(live)}">open the live lesson</a>'
            download = f' or <a href="live/files/{quote(live)}" download>download the notebook</a>'
        main = "\n".join(_folded(self._cells[page]))
        main = main.replace(ELSEWHERE, f'<p class="elsewhere">To try this yourself, {where}.</p>')
        note = f"{_OFFER} To run code, {where}{download}."
        body = f'<header><nav aria-label="Lessons"><ul>{menu}</ul></nav><p>{note}</p></header>'
        body += f"\n<main>{main}</main>"
        if _SIGN_OF_TEX.search(body):
            body += f"<script>MathJax = {json.dumps(_MATHJAX_OPTIONS)}</script>"
            body += f'<script src="{self._publish(_MATHJAX)}"></script>'
        self.files[page] = html_page(self._titles[page], body, _style()).encode(errors="replace")

    def _shown(self, path: Path, notebook: Any) -> Iterator[tuple[Any, Any]]:
        """Yield the cells that a page shows, each with its parsed HTML."""
        widgets = notebook.metadata.get("widgets", {}).get(_WIDGET_STATE, {}).get("state", {})
        for number, cell in enumerate(notebook.cells, 1):
            if "remove-cell" in tags(cell):
                continue
            try:
                self._redirect(soup := cell_html(cell, widgets), path, cell)
            except Exception as error:
                raise InputError(f"{path}: cell {number} cannot be shown: {error}") from error
            for comment in soup.find_all(string=lambda text: isinstance(text, Comment)):
                comment.extract()
            yield cell, soup

    def _redirect(self, soup: Any, notebook: Path, cell: Any) -> None:
        """Point a cell's links and pictures into the site. A dead link becomes plain text."""
        for attribute in "href", "src":
            for tag in soup.select(f"[{attribute}]"):
                if not _NO_FILE.match(tag[attribute]):
                    tag[attribute] = self._target(tag[attribute], notebook, cell)
                    if not tag[attribute]:
                        del tag[attribute]

    def _target(self, address: str, notebook: Path, cell: Any) -> str | None:
        parts = urlsplit(address)
        name, fragment = unquote(parts.path), f"#{parts.fragment}" if parts.fragment else ""
        path = notebook.parent / name
        if parts.scheme and name in cell.get("attachments", {}):
            ((kind, content), *_) = cell.attachments[name].items()
            return f"data:{kind};base64,{content}"
        if path.suffix == ".ipynb":
            # A notebook that was not chosen for the site stays off it.
            page = self._names.get(path.resolve())
            return page and quote(page) + fragment
        if path.is_file():
            self.linked.add(path)
            return self._publish(path) + fragment
        warnings.warn(f"{notebook} links to {name}, which is not a file", stacklevel=1)
        return None

    def _publish(self, path: Path) -> str:
        """Copy a file to the site, and return its address, which changes whenever the file does."""
        content = path.read_bytes()
        name = f"files/{checksum(path.name, content)}/{path.name}"
        self.files[name] = content
        return quote(name)


def _title(cells: list[tuple[Any, Any]]) -> str:
    """Return the words of the first top heading, if there is one."""
    return next((s.h1.get_text() for c, s in cells if c.cell_type == "markdown" and s.h1), "")


def _folded(cells: list[tuple[Any, Any]]) -> Iterator[str]:
    """Fold away what follows each Predict, up to the end of its section."""
    n_open, was_asked = 0, False
    for cell, soup in cells:
        # A widget with predict=True is part of the question, so it stays outside the fold.
        is_quiz = was_asked and cell.cell_type == "code" and "predict=True" in cell.source
        if opens_section(cell):
            yield "</details>" * n_open
            n_open = 0
        elif was_asked and not is_quiz:
            yield _FOLD
            n_open += 1
        yield str(soup)
        was_asked = is_quiz or asks_prediction(cell)
    yield "</details>" * n_open


def _style() -> str:
    css = Path(__file__).with_name("site.css").read_text("utf-8")
    for scheme, colours in ("light", "xcode"), ("dark", "github-dark"):
        rules = HtmlFormatter(style=colours).get_token_style_defs(".highlight")
        css += f"@media (prefers-color-scheme: {scheme}) {{{''.join(rules)}}}"
    return css
