"""HTML in which the player runs with no kernel and no network."""

import json
from base64 import b64encode

from meetlab.common.display import html_document

from ._player.assets import PLAYER_CSS, PLAYER_JS
from ._player.script import encode

__all__ = ["encode", "html_page", "player_element", "saved_run"]


def saved_run(script: bytes, **state: object) -> dict[str, object]:
    """Return an encoded scene as a notebook or a page stores it. `types.js` describes the state."""
    return {"format": 2, "script": b64encode(script).decode(), **state}


def player_element(run: dict[str, object]) -> str:
    """Return the element that becomes the player of a `saved_run` in an `html_page`."""
    data = f'<script type="application/json">{json.dumps(run)}</script>'
    return f'<div class="ml-standalone">{data}</div>'


def html_page(title: str, body: str, style: str = "") -> str:
    """Return a whole page that starts its players, in the reader's light or dark scheme."""
    head = f"""<style>
html {{ background: Canvas }}
body {{ max-width: 1100px; margin: 1em auto; padding: 0 1em; font-family: Arial, sans-serif }}
h1 {{ font-size: 1.3em }}
{style}
{PLAYER_CSS}
</style>
<script type="module">{PLAYER_JS}
(await load("standalone.js")).startStandalone();
</script>"""
    return html_document(title, head, body)
