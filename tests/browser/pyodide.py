"""Pyodide's core and NumPy, from npm and PyPI. To fetch them: python -m tests.browser.pyodide"""

import json
import subprocess
import sys
import tarfile
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.utils import canonicalize_name, parse_wheel_filename

CORE = Path(__file__).parents[2] / "node_modules" / "pyodide"
ARCHIVE = Path(sys.prefix, "pyodide.tar.bz2")
KEPT = "ipython jedi micropip numpy packaging threadpoolctl tqdm typing-extensions"


def lock_file():
    return json.loads((CORE / "pyodide-lock.json").read_bytes())


def download(requirements, folder):
    """Fetch wheels that Pyodide can load."""
    info = lock_file()["info"]
    target = f"--platform=pyemscripten_{info['abi_version']}_wasm32"
    options = ["--no-deps", "--only-binary=:all:", target, f"--python-version={info['python']}"]
    command = [sys.executable, "-m", "pip", "download", "-qq", *options, "-d", folder]
    subprocess.run([*command, *requirements], check=True)


def write_archive():
    """Write a Pyodide release whose lock file lists only the packages that it holds."""
    lock, names = lock_file(), KEPT.split()
    for name in names:
        names += {*map(canonicalize_name, lock["packages"][name]["depends"])} - {*names}
    lock["packages"] = {name: lock["packages"][name] for name in names}
    lock["packages"]["numpy"]["version"] = "2.6.0"  # PyPI has no older build for Pyodide.
    with TemporaryDirectory() as folder:
        download([f"{name}=={one['version']}" for name, one in lock["packages"].items()], folder)
        for wheel in Path(folder).iterdir():
            entry = lock["packages"][parse_wheel_filename(wheel.name)[0]]
            entry.update(file_name=wheel.name, sha256=sha256(wheel.read_bytes()).hexdigest())
        Path(folder, "pyodide-lock.json").write_text(json.dumps(lock))
        with tarfile.open(ARCHIVE, "w:bz2", compresslevel=1) as archive:
            for path in [*CORE.glob("*.mjs"), *CORE.glob("*.wasm"), *CORE.glob("*.zip")]:
                archive.add(path, f"pyodide/{path.name}")
            archive.add(folder, "pyodide")


if __name__ == "__main__":
    write_archive()
