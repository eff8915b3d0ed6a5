"""The JupyterLab extension that shows saved widgets. Building the wheel writes it, with no Node."""

import json
from hashlib import sha256
from pathlib import Path

from .assets import PLAYER_CSS, PLAYER_JS

# JupyterLab loads an extension as a webpack "container": `init` is given the modules that
# JupyterLab shares, and `get` returns a function that gives the extension.
_CONTAINER = """(() => {
  let shared;
  (window._JUPYTERLAB ??= {}).meetlab = {
    init(scope) { shared = scope; },
    async get() {
      const use = async (name) => (await Object.values(shared[name])[0].get())();
      const modules = await Promise.all(["@lumino/widgets", "@jupyterlab/rendermime"].map(use));
      const module = new Blob([PLAYER], { type: "text/javascript" });
      const player = await import(URL.createObjectURL(module));
      const extension = (await player.load("saved.js")).extension(...modules);
      document.head.appendChild(document.createElement("style")).textContent = STYLE;
      return () => ({ __esModule: true, default: extension });
    },
  };
  const PLAYER = %s;
  const STYLE = %s;
})();
"""


def write_extension(folder: Path, version: str) -> None:
    """Write the extension's two files into a folder."""
    code = _CONTAINER % (json.dumps(f"{PLAYER_JS}export {{ load }};"), json.dumps(PLAYER_CSS))
    # The hash in its name keeps a browser from using the copy that it has of another release.
    entry = f"static/remoteEntry.{sha256(code.encode()).hexdigest()[:16]}.js"
    build = {"load": entry, "extension": "./extension"}
    package = {
        "name": "meetlab",
        "version": version,
        "description": "Shows meetlab's widgets in a saved notebook, with no kernel",
        # JupyterLab compares these with its own, and reports an extension that does not suit it.
        "dependencies": {"@jupyterlab/rendermime": "^4.3.0", "@lumino/widgets": "^2.0.0"},
        "jupyterlab": {"extension": True, "_build": build},
    }
    (folder / "static").mkdir(parents=True)
    (folder / entry).write_text(code, "utf-8")
    (folder / "package.json").write_text(json.dumps(package, indent=2), "utf-8")
