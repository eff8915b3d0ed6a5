"""A notebook that has been run, as an HTML page that needs no network."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import quote

from latex2mathml.converter import convert as to_mathml
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from meetlab.common.display import MIME_TYPE
from meetlab.widgets.standalone import html_page

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# JupyterLab names a heading's anchor so.
_MARKDOWN.use(anchors_plugin, max_level=6, slug_func=lambda title: title.replace(" ", "-"))
_MARKDOWN.use(
    dollarmath_plugin,
    double_inline=True,
    renderer=lambda tex, how: to_mathml(tex, display="block" if how["display_mode"] else "inline"),
)

_NO_KERNEL = (
    "On this page you can step through the pictures and answer the questions. To run the code,"
    " open the lesson with <code>meetlab lab</code>."
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def lesson_title(notebook: Any) -> str:
    """Return the words of a notebook's first top heading, if it has one."""
    prose = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    for opening, words in pairwise(_MARKDOWN.parse(prose)):
        if opening.tag == "h1":
            return "".join(part.content for part in words.children or [])
    return ""


def lesson_page(
    notebook: Any, page: str, titles: Mapping[str, str], redirect: Callable[[str, Any], str]
) -> str:
    """Return the page called `page`, in a site whose pages and titles are `titles`.

    `redirect` takes a cell's HTML and the cell, and points its links at the site.
    """
    links = "".join(
        f'<li><a href="{quote(name)}"{" aria-current=page" * (name == page)}>{escape(title)}</a>'
        for name, title in titles.items()
    )
    cells = "\n".join(redirect(_cell(cell), cell) for cell in notebook.cells)
    header = f'<header><nav aria-label="Lessons"><ul>{links}</ul></nav><p>{_NO_KERNEL}</p></header>'
    return html_page(titles[page], f"{header}\n<main>{cells}</main>", _style())


def _style() -> str:
    light = HtmlFormatter(style="xcode").get_token_style_defs(".highlight")
    dark = HtmlFormatter(style="github-dark").get_token_style_defs(".highlight")
    return (
        Path(__file__).with_name("site.css").read_text("utf-8")
        + f"@media (prefers-color-scheme: light) {{{''.join(light)}}}"
        + f"@media (prefers-color-scheme: dark) {{{''.join(dark)}}}"
    )


def _cell(cell: Any) -> str:
    tags = cell.metadata.get("tags", [])
    if "remove-cell" in tags or not cell.source.strip():
        return ""
    if cell.cell_type == "markdown":
        return _MARKDOWN.render(cell.source)
    if cell.cell_type != "code":
        return ""
    code = "" if "remove-input" in tags else highlight(cell.source, PythonLexer(), HtmlFormatter())
    shown = [] if "remove-output" in tags else cell.outputs
    return code + "".join(f'<div class="output">{_output(one)}</div>' for one in shown)


def _output(output: Any) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return data["text/html"]
    for kind in "text/markdown", "text/latex":
        if kind in data:
            return _MARKDOWN.render(data[kind])
    for kind in "image/png", "image/jpeg", "image/gif":
        if kind in data:
            return _picture(kind, data[kind], output.metadata)
    if (kind := "image/svg+xml") in data:
        return _picture(kind, b64encode(data[kind].encode()).decode(), output.metadata)
    if output.output_type == "error":
        plain = f"{output.ename}: {output.evalue}"
    else:
        plain = output.get("text") or data.get("text/plain", "")
    return f"<pre>{escape(_COLOUR_CODE.sub('', plain))}</pre>"


def _picture(kind: str, encoded: str, metadata: Any) -> str:
    """Return an image. One of meetlab's suits a dark page too; `player.css` says how."""
    width = metadata.get(kind, {}).get("width", "")
    image = f'<img width="{width}" src="data:{kind};base64,{encoded}"'
    shown = f'{image} alt="The figure that the code above draws">'
    if MIME_TYPE not in metadata:
        return shown
    for insets in metadata[MIME_TYPE]["bitmaps"]:
        edges = " ".join(f"{share}%" for share in insets)
        shown += f'{image} alt="" style="clip-path: inset({edges})">'
    return f'<div class="ml-picture">{shown}</div>'
