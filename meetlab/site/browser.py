"""An IPython extension for JupyterLite, which fetches each of meetlab's libraries on first import.

Pyodide's own loader must be awaited, which an import cannot do. So this one waits for the download,
as a browser allows in the kernel's worker.
"""

import json
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from hashlib import sha256
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

from IPython.display import display

if TYPE_CHECKING or sys.platform == "emscripten":
    import js
    import pyodide_js
    from pyodide.code import find_imports
    from pyodide.ffi import JsException


class Fetcher:
    """Stands last among Python's finders, so it is asked only for what is not there yet."""

    def __init__(self) -> None:
        # `live.py` wrote packages.json. It describes the site's packages as Pyodide's lock file
        # would.
        site = json.loads(Path(__file__).with_name("packages.json").read_bytes())
        self._packages = pyodide_js.lockfile.packages.to_py()
        for package in self._packages.values():
            package["file_name"] = pyodide_js.lockfileBaseUrl + package["file_name"]
        self._packages |= site["own"]
        known = self._packages.keys() & {*site["own"], *site["from_pyodide"]}
        self._providers = {m: name for name in known for m in self._packages[name]["imports"]}

    def find_spec(self, module: str, *_: object) -> ModuleSpec | None:
        return PathFinder.find_spec(module) if self._provide(module) else None

    async def before_cell(self, lines: list[str]) -> list[str]:
        """Fetch what a cell imports. The kernel would do that too, but in silence."""
        for module in find_imports("".join(lines)):
            self._provide(module)
        return lines

    def _provide(self, module: str) -> bool:
        if module not in self._providers:
            return False
        if names := list(dict.fromkeys(self._missing(self._providers[module]))):
            line = display(
                {"text/plain": f"Loading {', '.join(names)}…"}, raw=True, display_id=True
            )
            for name in names:
                self._install(name)
            line.update({"text/plain": f"Loaded {', '.join(names)}."}, raw=True)
        return True

    def _missing(self, name: str) -> Iterator[str]:
        if not hasattr(pyodide_js.loadedPackages, self._packages[name]["name"]):
            for other in self._packages[name]["depends"]:
                yield from self._missing(other.lower().replace("_", "-"))
            yield name

    def _install(self, name: str) -> None:
        package = self._packages[name]
        content = _download(package["file_name"])
        if sha256(content).hexdigest() != package["sha256"]:
            raise ConnectionError(
                f"{name} did not arrive; check the network, and restart the kernel"
            )
        is_library = package.get("install_dir") == "dynlib"
        ZipFile(BytesIO(content)).extractall(
            "/usr/lib" if is_library else sysconfig.get_path("purelib")
        )
        setattr(pyodide_js.loadedPackages, package["name"], "default channel")
        invalidate_caches()


def _download(address: str) -> bytes:
    request = js.XMLHttpRequest.new()
    request.open("GET", address, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except JsException:
        return b""
    return request.response.to_bytes()


def load_ipython_extension(shell: Any) -> None:
    fetcher = Fetcher()
    sys.meta_path.append(fetcher)
    shell.kernel.lite_transform_manager.line_transforms.append(fetcher.before_cell)
    # tqdm and threadpoolctl warn about limits of Pyodide that a student cannot change.
    warnings.filterwarnings("ignore", "tqdm:disabling monitor")
    warnings.filterwarnings("ignore", module="threadpoolctl")
