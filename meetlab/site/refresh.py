"""Run lessons again and store their outputs: python -m meetlab.site.refresh [NOTEBOOK ...]"""

import sys
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path

import nbformat
from PIL import Image

from meetlab.common.atomic import replacing
from meetlab.errors import InputError
from meetlab.lessons import lessons_folder
from meetlab.notebook.reading import read_notebook
from meetlab.notebook.running import run_notebooks

from .slides import mark_slides


def refresh(path: Path) -> None:
    """Rewrite a notebook with fresh outputs that show without a kernel, and with slide marks."""
    notebook = read_notebook(path)
    run_notebooks({path: notebook})
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            # A stored view of a widget would show "model not found".
            data.pop("application/vnd.jupyter.widget-view+json", None)
            if "image/png" in data:
                data["image/png"] = _with_palette(data["image/png"])
    mark_slides(notebook)
    with replacing(path) as draft:
        nbformat.write(notebook, draft)


def _with_palette(png: str) -> str:
    """Shrink a PNG to about a third by giving it 256 colours."""
    smaller = BytesIO()
    picture = Image.open(BytesIO(b64decode(png))).convert("RGB")
    picture.quantize(dither=Image.Dither.NONE).save(smaller, "png", optimize=True)
    return b64encode(smaller.getvalue()).decode()


if __name__ == "__main__":
    for lesson in list(map(Path, sys.argv[1:])) or sorted(lessons_folder().glob("*.ipynb")):
        try:
            refresh(lesson)
        except (InputError, OSError) as error:
            sys.exit(str(error))
        print(f"refreshed {lesson.name}")
