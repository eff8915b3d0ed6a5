"""A notebook that has been run, as an HTML page that needs no network."""

import json
import re
from collections.abc import Iterator, Mapping
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pygments.formatters import HtmlFormatter

from meetlab.errors import InputError
from meetlab.exercises.web import ELSEWHERE
from meetlab.lessons import asks_prediction, opens_section
from meetlab.widgets.standalone import html_page

from .cells import WIDGET_STATE, cell_html, comments, tags
from .links import Links

# This one file holds all of MathJax and its fonts, so it also works in a page opened from disk.
_MATHJAX = Path(str(files("mathjax") / "static/mathjax/es5/tex-svg-full.js"))
# MathJax uses JupyterLab's delimiters. Its menu is off, since that would fetch more files, and it
# skips the players, whose text is never TeX.
_MATHJAX_OPTIONS = {
    "tex": {"inlineMath": [["$", "$"], ["\\(", "\\)"]]},
    "options": {"enableMenu": False, "ignoreHtmlClass": "ml-standalone"},
}
_SIGN_OF_TEX = re.compile(r"\$|\\[(\[]|\\begin")
_FOLD = '<details class="answer"><summary>I have predicted. Show the answer</summary>'


def lesson_cells(notebook: Any, links: Links) -> list[tuple[Any, Any]]:
    """Return the cells that a page shows, each with its parsed HTML."""
    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    shown = []
    for number, cell in enumerate(notebook.cells, 1):
        if "remove-cell" in tags(cell):
            continue
        try:
            links.redirect(soup := cell_html(cell, widgets), cell)
        except Exception as error:
            raise InputError(f"{links.notebook}: cell {number} cannot be shown: {error}") from error
        for comment in comments(soup):
            comment.extract()
        shown.append((cell, soup))
    return shown


def lesson_title(cells: list[tuple[Any, Any]]) -> str:
    """Return the words of the first top heading, if there is one."""
    return next((s.h1.get_text() for c, s in cells if c.cell_type == "markdown" and s.h1), "")


def lesson_page(
    cells: list[tuple[Any, Any]], page: str, titles: Mapping[str, str], links: Links, live: str
) -> str:
    """Return the page called `page`, in a site whose pages and titles are `titles`.

    `live` is the notebook's path in JupyterLite, if the site has that.
    """
    menu = "".join(
        f'<li><a href="{quote(name)}"{" aria-current=page" * (name == page)}>{escape(title)}</a>'
        for name, title in titles.items()
    )
    where = "open the lesson with <code>meetlab lab</code>"
    download = ""
    if live:
        where = f'<a href="live/lab/index.html?path={quote(live)}">open the live lesson</a>'
        download = f' or <a href="live/files/{quote(live)}" download>download the notebook</a>'
    note = (
        f"Here you can step through pictures and answer questions. To run code, {where}{download}."
    )
    main = "\n".join(_folded(cells))
    main = main.replace(ELSEWHERE, f'<p class="elsewhere">To try this yourself, {where}.</p>')
    body = f'<header><nav aria-label="Lessons"><ul>{menu}</ul></nav><p>{note}</p></header>'
    body += f"\n<main>{main}</main>"
    if _SIGN_OF_TEX.search(body):
        body += f"<script>MathJax = {json.dumps(_MATHJAX_OPTIONS)}</script>"
        body += f'<script src="{links.publish(_MATHJAX)}"></script>'
    return html_page(titles[page], body, _style())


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
    light = HtmlFormatter(style="xcode").get_token_style_defs(".highlight")
    dark = HtmlFormatter(style="github-dark").get_token_style_defs(".highlight")
    return (
        Path(__file__).with_name("site.css").read_text("utf-8")
        + f"@media (prefers-color-scheme: light) {{{''.join(light)}}}"
        + f"@media (prefers-color-scheme: dark) {{{''.join(dark)}}}"
    )
