"""Builds the manual as a site. In the repository's root: sphinx-build -W -c docs . dist/manual"""

import inspect
from contextlib import redirect_stdout, suppress
from html import escape
from io import StringIO
from pathlib import Path
from typing import Any

import meetlab as ml
from meetlab.cli import COMMANDS, main

project, release = "meetlab", ml.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "docs/index"
include_patterns = ["*.md", "docs/**.md"]
myst_heading_anchors = 3
myst_enable_extensions = ["html_image"]
default_role = "literal"
autodoc_member_order = "bysource"
autodoc_default_options = {
    "exclude-members": "set_fit_request, set_predict_request, set_output, get_metadata_routing"
}
napoleon_use_ivar = True
# A type such as "(objects, labels)" is prose, and need not name one class.
suppress_warnings = ["ref.python"]
html_theme = "furo"
html_show_copyright = False

# The packages whose own names the manual shows, beside those directly under `ml`.
PACKAGES = "datasets", "exercises", "grading", "lessons", "site"
WIDGETS = {
    "MeetExplorer": "meet-explorer",
    "ClusterExplorer": "cluster-explorer",
    "CrossingExplorer": "crossing-explorer",
    "FCFindStepper": "fcfind-stepper",
    "SurpriseExplorer": "surprise-explorer",
    "LatticeExplorer": "lattice-explorer",
    "AttributeExplorer": "attribute-explorer",
}


def reference() -> str:
    """Return an entry for each public name, under the package that defines it."""
    paths = [*ml.__all__, *(f"{p}.{name}" for p in PACKAGES for name in getattr(ml, p).__all__)]
    entries: dict[str, dict[Any, str]] = {}
    for path in [*paths, "widgets.SceneWidget"]:
        package, _, name = f"meetlab.{path}".rpartition(".")
        value = getattr(getattr(ml, package.partition(".")[2], ml), name)
        if inspect.isclass(value) or inspect.isroutine(value):
            kind = "class" if inspect.isclass(value) else "function"
            entry = f".. auto{kind}:: {package}.{name}" + "\n   :members:" * (kind == "class")
            if value is ml.SurpriseSearch:  # Its own bases are documented, but not scikit-learn's.
                entry += "\n   :inherited-members: TransformerMixin, BaseEstimator, object"
            entries.setdefault(value.__module__.split(".")[1], {}).setdefault(value, entry)
    blocks = {package: "\n\n".join(found.values()) for package, found in sorted(entries.items())}
    return "".join(f"\n## {name}\n\n```{{eval-rst}}\n{rst}\n```\n" for name, rst in blocks.items())


def flags() -> str:
    """Return each command's own help."""
    with redirect_stdout(StringIO()) as printed:
        for name in COMMANDS:
            print(f"\n## meetlab {name}\n\n```text")
            with suppress(SystemExit):
                main([name, "--help"])
            print("```")
    return printed.getvalue()


def gallery() -> str:
    """Return a frame for each of the pages that `write_widgets` writes."""
    style = "width:100%;height:760px;border:0"
    return "".join(
        f"\n## {name}\n\n[About it](widgets/{page}.md)\n\n"
        f'<iframe src="{page}.html" title="{escape(name)}" style="{style}"></iframe>\n'
        for name, page in WIDGETS.items()
    )


def add_generated_part(_app: Any, page: str, source: list[str]) -> None:
    parts = {"docs/api": reference, "docs/commands": flags, "docs/gallery": gallery}
    source[0] += parts[page]() if page in parts else ""


def write_widgets(app: Any, error: Exception | None) -> None:
    """Write the gallery's widgets, and a front page that leads to the manual's."""
    if error is None:
        for name, page in WIDGETS.items():
            getattr(ml, name)().to_html(Path(app.outdir, "docs", f"{page}.html"))
        front = '<meta http-equiv="refresh" content="0; url=docs/index.html">'
        Path(app.outdir, "index.html").write_text(front)


def setup(app: Any) -> None:
    app.connect("source-read", add_generated_part)
    app.connect("build-finished", write_widgets)
