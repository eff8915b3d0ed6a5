"""A cell that has been run, as HTML. Markdown is nbconvert's, and formulas are left to MathJax."""

import re
from base64 import b64encode
from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup
from mistune.plugins import import_plugin
from nbconvert.filters.ansi import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from meetlab.common.display import MIME_TYPE
from meetlab.notebook.reading import tags

# These are nbconvert's plugins without the one for definition lists, which JupyterLab lacks.
_PLUGINS = list(map(import_plugin, ["strikethrough", "table", "url", "task_lists"]))
_HIDDEN_BAR = "\ufdd0"  # Unicode keeps this character for a program's own use.


def cell_html(cell: Any, widgets: Mapping[str, Any] = {}) -> Any:
    """Return a cell, parsed, so that no tag stays open. `widgets` holds their final states."""
    if cell.cell_type == "markdown":
        return _markdown(cell.source, cell.get("attachments", {}))
    if cell.cell_type != "code" or not cell.source.strip():
        return _with_outputs("", [], widgets)
    code = highlight(cell.source, PythonLexer(), HtmlFormatter())
    outputs = [] if "remove-output" in tags(cell) else cell.outputs
    return _with_outputs("" if "remove-input" in tags(cell) else code, outputs, widgets)


def _markdown(source: str, attachments: Mapping[str, Any] = {}) -> Any:
    # nbconvert looks an attachment up by its address, in which a space is %20.
    named = {**attachments, **{quote(name): data for name, data in attachments.items()}}
    renderer = IPythonRenderer(escape=False, attachments=named)
    # In JupyterLab a bar in a formula does not end a table's cell, so it is hidden from nbconvert.
    source = re.sub(r"\$[^$`\n]+\$", lambda tex: tex[0].replace("|", _HIDDEN_BAR), source)
    html = MarkdownWithMath(renderer, plugins=_PLUGINS).render(source)
    soup = BeautifulSoup(html.replace(_HIDDEN_BAR, "|"), "html.parser")
    # JupyterLab runs no script or style in Markdown.
    for tag in soup.select("script, style, .anchor-link"):
        tag.decompose()
    # In a table, JupyterLab reads \| as a bar even inside code.
    for code in soup.select("table code"):
        code.string = code.get_text().replace("\\|", "|")
    return soup


def _with_outputs(html: str, outputs: list[Any], widgets: Mapping[str, Any]) -> Any:
    html += "".join(f'<div class="output">{_output(one)}</div>' for one in outputs)
    soup = BeautifulSoup(html, "html.parser")
    # `display.py` leaves a place for each Output widget, which is filled after it is displayed.
    for place in soup.select("[data-output]"):
        captured = widgets.get(str(place["data-output"]), {}).get("state", {}).get("outputs", [])
        place.replace_with(_with_outputs("", captured, widgets))
    return soup


def _output(output: Any) -> str:
    data, metadata = output.get("data", {}), output.get("metadata", {})
    if "text/html" in data:
        return data["text/html"]
    if "text/markdown" in data:
        return str(_markdown(data["text/markdown"]))
    if "text/latex" in data:
        return escape(data["text/latex"])
    if (kind := "image/svg+xml") in data:
        return _picture(kind, b64encode(data[kind].encode()).decode(), metadata)
    for kind in "image/png", "image/jpeg", "image/gif", "image/webp":
        if kind in data:
            return _picture(kind, data[kind], metadata)
    plain = output.get("text") or data.get("text/plain", "")
    if output["output_type"] == "error":
        plain = f"{output['ename']}: {output['evalue']}"
    return f"<pre>{escape(strip_ansi(plain))}</pre>"


def _picture(kind: str, encoded: str, metadata: Any) -> str:
    """Return an image as HTML. meetlab's figures get the markup that `player.css` darkens."""
    width = metadata.get(kind, {}).get("width", "")
    image = f'<img width="{width}" src="data:{kind};base64,{encoded}"'
    shown = f'{image} alt="The figure that the code above draws">'
    if MIME_TYPE not in metadata:
        return shown
    for insets in metadata[MIME_TYPE]["bitmaps"]:
        edges = " ".join(f"{share}%" for share in insets)
        shown += f'{image} alt="" style="clip-path: inset({edges})">'
    return f'<div class="ml-picture">{shown}</div>'
