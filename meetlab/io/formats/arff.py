"""Weka's ARFF, dense or sparse."""

from collections.abc import Sequence

import arff

from ..files import File, check_size


def parse_arff(file: File) -> tuple[list[str], list[Sequence[str]]]:
    """Return the attributes' names and their columns as text. A missing value is blank."""
    text = file.text()
    # A sparse file is small, but is read as a whole table.
    declared = text.lower().count("@attribute")
    check_size(file.name, cells=declared * (text.count("\n") - declared))
    try:
        relation = arff.loads(text)
    except (arff.ArffException, ValueError, IndexError) as error:
        line = getattr(error, "line", None)
        raise file.error(f"this is not valid ARFF ({type(error).__name__})", line=line) from None
    names = [name for name, _ in relation["attributes"]]
    if not names:
        raise file.error("there is no @attribute")
    columns = zip(*relation["data"], strict=True) if relation["data"] else [()] * len(names)
    return names, list(map(_texts, columns))


def _texts(values: Sequence[object]) -> Sequence[str]:
    words = {v: f"{v:.15g}" if isinstance(v, float) else str(v) for v in set(values)} | {None: ""}
    return list(map(words.__getitem__, values))
