"""The player's JavaScript and CSS, as text."""

import json
from pathlib import Path

from meetlab.scenes.palette import DARK, LIGHT

_FOLDER = Path(__file__).parent


def linked(folder: Path) -> str:
    """Return one module whose ``load(name)`` imports any of a folder's, each in its own scope."""
    sources = {path.name: path.read_text("utf-8") for path in sorted(folder.glob("*.js"))}
    # A "<" could end the script element of an exported page.
    literal = json.dumps(sources, ensure_ascii=False).replace("<", "\\u003c")
    return f"{(_FOLDER / 'loader.js').read_text('utf-8')}\nconst load = loader({literal});\n"


def _variables(selector: str, tones: dict[str, str]) -> str:
    return selector + "{" + "".join(f"--ml-{tone}:{rgb};" for tone, rgb in tones.items()) + "}\n"


PLAYER_JS = linked(_FOLDER)

PLAYER_CSS = (
    _variables(".ml-player", LIGHT)
    + _variables(':is([data-jp-theme-light="false"], .vscode-dark) .ml-player', DARK)
    + (_FOLDER / "player.css").read_text("utf-8")
)
