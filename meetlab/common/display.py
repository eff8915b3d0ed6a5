"""HTML for the rich notebook display of values. Every cell is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

#: Marks an output for meetlab's JupyterLab extension. Its details are in the output's metadata.
MIME_TYPE = "application/vnd.meetlab+json"


def html_text(text: object) -> str:
    """Escape text for HTML, so that neither the browser nor MathJax interprets it."""
    # MathJax pairs dollar signs only within one text node, so each sign gets its own element.
    return escape(str(text)).replace("$", "<span>$</span>")


def html_table(header: Sequence[object], rows: Iterable[Sequence[object]], note: str = "") -> str:
    """Return a left-aligned table, with `note` below it."""

    def line(tag: str, cells: Sequence[object]) -> str:
        inner = "".join(f'<{tag} style="text-align:left">{html_text(c)}</{tag}>' for c in cells)
        return f"<tr>{inner}</tr>"

    body = "".join(line("td", row) for row in rows)
    table = f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    return table + (f"<p>{html_text(note)}</p>" if note else "")


def html_document(title: str, head: str, body: str) -> str:
    """Return a whole page, in the reader's light or dark scheme. `head` and `body` are HTML."""
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
{head}
</head>
<body>
{body}
</body>
</html>
"""
