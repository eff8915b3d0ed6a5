"""What the two widgets of families say about a file."""

from collections.abc import Mapping
from typing import Any

from meetlab.common.names import Name, listing, plural
from meetlab.errors import InputError
from meetlab.families import Family

from .draft import counted


def families_outcome(
    families: Mapping[Any, Family], groups: Mapping[Any, Name] | None = None
) -> str:
    """Say what was read, or refuse it if there is nothing to compare."""
    kept = [name for name, family in families.items() if family.items]
    if len(kept) < 2:
        raise InputError(f"at least two families with items are needed, not {len(kept)}")
    sets = plural(sum(len(families[name]) for name in kept), "set")
    grouped = f" in {plural(len({groups[name] for name in kept}), 'group')}" if groups else ""
    read = f"{counted(kept, 'family', 3, 'families')}{grouped}, with {sets}."
    return f"{read} {left_out(families)}".strip()


def left_out(families: Mapping[Any, Family]) -> str:
    """Name the families that have no item, if there are any."""
    empty = [name for name, family in families.items() if not family.items]
    have = "has no item and is" if len(empty) == 1 else "have no item and are"
    return f"{len(empty):,} {have} left out: {listing(empty)}." if empty else ""
