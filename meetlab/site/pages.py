"""A notebook that has been run, as an HTML page that needs no network."""

import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert as to_mathml
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from meetlab.plots.notebook_figure import MIME_TYPE
from meetlab.widgets.standalone import html_page

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_MARKDOWN.use(
    dollarmath_plugin,
    double_inline=True,
    renderer=lambda tex, how: to_mathml(tex, display="block" if how["display_mode"] else "inline"),
)

_NO_KERNEL = (
    "This page runs no Python. You can step through the widgets and answer their questions. To"
    " run cells, use a widget's other controls or have an exercise checked, open the lesson with"
    " <code>meetlab lab</code>."
)


def lesson_title(notebook: Any) -> str:
    """Return the first heading of a notebook."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return next(iter(re.findall(r"(?m)^# (.+)", prose)), "Untitled")


def lesson_page(notebook: Any, page: str, titles: Mapping[str, str]) -> str:
    """Return the page called `page`, in a site whose pages and titles are `titles`."""
    links = "".join(
        f'<li><a href="{escape(name)}"{" aria-current=page" * (name == page)}>{escape(title)}</a>'
        for name, title in titles.items()
    )
    cells = "\n".join(map(_cell, notebook.cells))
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
    if "remove-cell" in tags:
        return ""
    if cell.cell_type == "markdown":
        return re.sub(r'(href="[^":]*)\.ipynb', r"\1.html", _MARKDOWN.render(cell.source))
    if cell.cell_type != "code":
        return ""
    shown = [] if "remove-output" in tags else cell.outputs
    outputs = "".join(f'<div class="output">{_output(one)}</div>' for one in shown)
    return highlight(cell.source, PythonLexer(), HtmlFormatter()) + outputs


def _output(output: Any) -> str:
    data = output.get("data", {})
    plain = escape(output.get("text") or data.get("text/plain", ""))
    if "text/html" in data:
        return data["text/html"]
    if "text/markdown" in data:
        return _MARKDOWN.render(data["text/markdown"])
    if "image/png" in data:
        return _picture(data["image/png"], output.metadata)
    return f"<pre>{plain}</pre>"


def _picture(png: str, metadata: Any) -> str:
    """Return an image. One of meetlab's suits a dark page too; `player.css` says how."""
    width = metadata.get("image/png", {}).get("width", "")
    image = f'<img width="{width}" src="data:image/png;base64,{png}"'
    shown = f'{image} alt="The figure that the code above draws">'
    if MIME_TYPE not in metadata:
        return shown
    for insets in metadata[MIME_TYPE]["bitmaps"]:
        edges = " ".join(f"{share}%" for share in insets)
        shown += f'{image} alt="" style="clip-path: inset({edges})">'
    return f'<div class="ml-picture">{shown}</div>'
