"""No package reaches into another's private parts, and every dependency is needed."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).parent.parent
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in sorted((ROOT / "meetlab").rglob("*.py"))
}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def imported(module, tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (f"{base}.{alias.name}" for alias in node.names)


def intrusions(trees):
    """List each use of a private module, name or attribute from outside the package that has it."""
    found, owners = [], defaultdict(set)
    for module, tree in trees.items():
        for node in ast.walk(tree):
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
            if is_stored or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                name = next(
                    getattr(node, f) for f in ("attr", "id", "name", "lineno") if hasattr(node, f)
                )
                owners[name].add(module.split(".")[1])
    for module, tree in trees.items():
        for name in imported(module, tree):
            parts = name.split(".")
            for depth in (i for i, part in enumerate(parts) if is_private(part)):
                if module.split(".")[:depth] != parts[:depth]:
                    found.append(f"{module} imports {name}")
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and is_private(node.attr):
                is_hook = (
                    node.attr.endswith("_") or node.attr == "_fields"
                )  # IPython's, NamedTuple's
                if (
                    not is_hook
                    and owners[node.attr]
                    and module.split(".")[1] not in owners[node.attr]
                ):
                    found.append(f"{module} uses {node.attr}")
    return found


def test_private_parts_stay_private():
    assert intrusions(TREES) == []


@pytest.mark.parametrize(
    "code", ["from meetlab.a._b import c", "from ..a.c import _d", "import meetlab.a._b", "x._e()"]
)
def test_an_intrusion_is_noticed(code):
    trees = {"meetlab.a.c": ast.parse("def _e(): pass"), "meetlab.z.y": ast.parse(code)}
    assert len(intrusions(trees)) == 1


def test_no_modules_import_one_another_in_a_circle():
    edges = (
        (module, name if name in TREES else name.rpartition(".")[0])
        for module, tree in TREES.items()
        for name in imported(module, tree)
    )
    assert [
        part for part in nx.strongly_connected_components(nx.DiGraph(edges)) if len(part) > 1
    ] == []


def test_the_dependencies_are_what_the_source_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    tops = {name.split(".")[0] for module, tree in TREES.items() for name in imported(module, tree)}
    tops -= {
        *sys.stdlib_module_names,
        "meetlab",
        "fugashi",
        "unidic_lite",
        "js",
        "pyodide",
        "pyodide_js",
    }
    providers = packages_distributions()
    used = {providers[top][0].lower().replace("_", "-") for top in tops}
    # These are run or copied, and not imported.
    assert declared - used <= {"jupyterlab", "ipykernel", "django-static-mathjax"}
    assert used <= declared


def test_every_path_in_the_manual_resolves_straight_after_the_import():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    text = " ".join(page.read_text("utf-8") for page in pages)
    paths = sorted(set(re.findall(r"\bml(?:\.\w+)+", text)) - {"ml.name"})
    code = f"import meetlab as ml; {'; '.join(paths)}; ml.io.write_table, ml.__version__"
    subprocess.run([sys.executable, "-c", code], check=True)
