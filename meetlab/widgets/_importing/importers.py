"""What each widget reads, and the sentence in which the panel says what was read."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from meetlab import io
from meetlab.common.names import Name, listing, plural
from meetlab.errors import InputError
from meetlab.fca.context import Context
from meetlab.fca.context import as_context as converted
from meetlab.scenes.fonts import fit

from ..controls import MAX_UPLOAD_BYTES, Control

if TYPE_CHECKING:
    from meetlab import Collection, Family, LabelGraph


class Importer(NamedTuple):
    """What a widget reads: a table, or a file with one of `endings`.

    `names` are those of its readers, which are loaded only when the panel is used. A second reader
    is for a column of groups, if there is one. `outcome` says in a sentence what they returned.
    """

    names: str
    outcome: Callable[..., str]
    endings: tuple[str, ...] = ()

    def buttons(self) -> list[Control]:
        """Return the controls that open the import panel."""
        accepted = (*self.endings, ".csv", ".tsv", ".txt", ".xlsx", ".arff", ".gz")
        upload = Control("upload", "upload", "Load a file…", MAX_UPLOAD_BYTES, accepted)
        return [upload, Control("button", "paste", "Paste…")]


def as_context(given: object) -> Context:
    """Read a path, or convert anything that `Context` takes."""
    return io.read_context(given) if isinstance(given, str | PathLike) else converted(given)


def _context(read: Context) -> str:
    if not read.objects:
        raise InputError("there is no row for any object")
    return f"{_counted(read.objects, 'object')} and {_counted(read.attributes, 'attribute', 6)}."


def _graph(read: "LabelGraph") -> str:
    if not read.matrix.nnz:
        raise InputError("no object has a label")
    nodes = f"{_counted(read.objects, 'object')}, {_counted(read.labels, 'label', 6)}"
    return f"{nodes} and {plural(read.matrix.nnz, 'edge')}."


def _collection(read: "Collection") -> str:
    labels = list(dict.fromkeys(label for row in read.labels for label in row))
    bare = sum(not row for row in read.labels)
    unlabelled = f" {bare:,} without a label cannot surprise." if bare else ""
    return f"{_counted(read.names, 'text')} with {_counted(labels, 'label', 6)}.{unlabelled}"


def _families(read: Mapping[Any, "Family"], groups: Mapping[Any, Name] | None = None) -> str:
    kept = [name for name, family in read.items() if family.items]
    if len(kept) < 2:
        raise InputError(f"at least two families with items are needed, not {len(kept)}")
    sets = plural(sum(len(read[name]) for name in kept), "set")
    grouped = f" in {plural(len({groups[name] for name in kept}), 'group')}" if groups else ""
    families = _counted(kept, "family", nouns="families")
    return f"{families}{grouped}, with {sets}. {left_out(read)}".strip()


def left_out(families: Mapping[Any, "Family"]) -> str:
    """Name the families that have no item, if there are any."""
    empty = [name for name, family in families.items() if not family.items]
    have = "has no item and is" if len(empty) == 1 else "have no item and are"
    return f"{len(empty):,} {have} left out: {listing(empty)}." if empty else ""


def _counted(names: Sequence[Name], noun: str, most: int = 3, nouns: str = "") -> str:
    """Write "3 labels (a, b, c)"."""
    short = [fit(str(name), 200, 14) for name in names[:most]]
    return f"{plural(len(names), noun, nouns)} ({listing([*short, *names[most:]], most)})"


CONTEXTS = Importer("read_context", _context, (".cxt", ".ctx", ".cex", ".dat"))
GRAPHS = Importer("read_label_graph", _graph, (".gr", ".cxt", ".ctx", ".cex"))
COLLECTIONS = Importer("read_collection", _collection)
FAMILIES = Importer("read_families", _families)
GROUPED_FAMILIES = Importer("read_families read_groups", _families)
